"""Bayes' rule on log p(c) + log p(x | c), with a column for each class."""

import numpy as np

from playground.core import Array
from playground.numerics.exponentials import softmax

UNDECIDED = -1
TIE = 1e-11  # logs this close differ only by rounding


def posterior(log_joint: Array) -> Array:
    """p(c | x) = p(c) p(x | c) / Σⱼ p(j) p(x | j). 0 / 0 is shared out."""
    best = log_joint.max(axis=-1, keepdims=True)
    gaps = log_joint - np.where(best > -np.inf, best, 0)
    return softmax(np.where(log_joint >= best - TIE, 0, gaps))


def most_probable(log_joint: Array) -> Array:
    """argmax p(c) p(x | c): the first of equals, or none if all are 0."""
    best = log_joint.max(axis=-1)
    first = (log_joint >= best[..., None] - TIE).argmax(axis=-1)
    return np.where(best > -np.inf, first, UNDECIDED)


def log(p: Array) -> Array:
    """log p, with log 0 = −∞"""
    with np.errstate(divide="ignore"):
        return np.log(p)


def mean(X: Array) -> Array:
    """μ = (1/n) Σᵢ xᵢ, taken from x₁ so that equal points give it exactly"""
    return X[0] + (X - X[0]).mean(axis=0)
