"""Numerics that two or more algorithms share, and fast paths that would clutter an algorithm."""
