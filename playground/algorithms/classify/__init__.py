"""Classifiers: the position predicts the label."""
