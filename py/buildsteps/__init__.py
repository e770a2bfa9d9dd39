"""The steps of build.py. None of this is installed, or sent to a browser."""
