"""Sequence models: the order of the points is time."""
