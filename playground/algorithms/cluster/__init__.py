"""Clusterers: groups are found from the positions alone."""
