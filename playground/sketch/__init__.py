"""Marks and charts that two or more algorithms draw."""
