"""Built-in datasets and lessons."""
