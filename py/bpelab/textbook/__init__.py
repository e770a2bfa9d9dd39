"""Each algorithm in about a page, for reading. Tests hold the fast code equal to these."""
