"""Algorithms that give the points new axes."""
