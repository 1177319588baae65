"""Regressors whose curve is a polynomial in x."""
