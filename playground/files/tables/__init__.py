"""Reads points out of other programs' tables."""
