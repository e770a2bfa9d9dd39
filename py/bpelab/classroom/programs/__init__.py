"""Running a student's program, and comparing its merges with the engine's."""
