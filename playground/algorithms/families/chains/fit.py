"""Markov chains. Pⱼₖ is the chance of moving from state j to state k."""

from bisect import bisect_right

import numpy as np

from playground.core import Array


def walk(start: Array, P: Array, u: Array) -> Array:
    """s₀ ~ start, and sₜ₊₁ ~ row sₜ of P: one state for each uniform u."""
    row, rows = thresholds(start).tolist(), thresholds(P).tolist()
    s = []
    for u_t in u.tolist():
        s.append(bisect_right(row, u_t))
        row = rows[s[-1]]
    return np.array(s, dtype=int)


def thresholds(p: Array) -> Array:
    """Running totals that end at exactly 1, so no draw picks a p of 0."""
    totals = np.cumsum(p, axis=-1)
    return totals / totals[..., -1:]


def count_moves(s: Array, K: int) -> Array:
    """nⱼₖ = how often state k follows state j. A state of −1 is unknown."""
    j, k = s[:-1], s[1:]
    known = (j >= 0) & (k >= 0)
    return np.bincount(j[known] * K + k[known], minlength=K * K).reshape(K, K)


def row_shares(n: Array, otherwise: Array) -> Array:
    """Pⱼₖ = nⱼₖ / Σₗ nⱼₗ. A row of zeros is taken from `otherwise`."""
    total = n.sum(axis=1, keepdims=True)
    return np.where(total > 0, n / np.where(total > 0, total, 1), otherwise)


def logs(p: Array) -> Array:
    """log p, with log 0 = −∞"""
    with np.errstate(divide="ignore"):
        return np.log(p)
