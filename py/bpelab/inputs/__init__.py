"""Users' files as they really save them: text, count tables and lists of ids."""
