"""Reading and writing tables, scenes and lessons."""
