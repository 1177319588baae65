"""Regressors: x predicts y, and labels are ignored."""
