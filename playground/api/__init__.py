"""The functions that a script calls."""
