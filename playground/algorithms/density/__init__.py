"""Algorithms that say how usual a position is."""
