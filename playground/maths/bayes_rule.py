"""Bayes' rule on log products, log prior + log likelihood, with the classes along the first axis."""

import numpy as np

from playground.core import Array
from playground.numerics.gaussians import to_shares

UNDECIDED = -1
TIE = 1e-11
"""Log products this close differ only by rounding."""


def log_of(probabilities: Array) -> Array:
    """The logarithm, with 0 going quietly to −∞."""
    with np.errstate(divide="ignore"):
        return np.log(probabilities)


def posteriors(log_products: Array) -> Array:
    """Each product over their sum. Ties are made exact, and where all products are 0 the classes share equally."""
    best = log_products.max(axis=0)
    gaps = log_products - np.where(best > -np.inf, best, 0)
    gaps[log_products >= best - TIE] = 0
    return to_shares(gaps)


def posterior_field(planes: Array) -> Array:
    """(rows, columns, k) posteriors from (k, rows, columns) log products, which are overwritten and not all −∞."""
    if len(planes) > 2:
        return np.moveaxis(to_shares(planes), 0, -1)
    # Two classes need only one exponential. Beyond ±700 it would overflow, or crawl through denormal numbers.
    first, odds = planes
    odds -= first
    np.exp(np.clip(odds, -700, 700, out=odds), out=odds)
    np.reciprocal(np.add(odds, 1, out=first), out=first)
    odds *= first
    return np.moveaxis(planes, 0, -1)


def separable_field(across: Array, up: Array) -> Array:
    """`posterior_field` where each log product is a part for x, (k, columns), plus a part for y, (k, rows)."""
    across, up = across - across.max(axis=0), up - up.max(axis=0)
    if across.min() + up.min() < -700:
        return posterior_field(up[:, :, None] + across[:, None, :])
    # Nothing underflows, so the exponentials can be taken along the axes alone.
    across, up = np.exp(across), np.exp(up)
    planes = np.einsum("kr,kc->krc", up, across)
    planes /= up.T @ across
    return np.moveaxis(planes, 0, -1)


def counted_field(across: Array, up: Array) -> Array:
    """`separable_field` for parts that may be −∞ or tie, and that repeat along a bin."""
    (across, columns), (up, rows) = (np.unique(part, axis=1, return_inverse=True) for part in (across, up))
    cells = posteriors(up[:, :, None] + across[:, None, :])
    return np.moveaxis(cells.take(columns.ravel(), axis=2).take(rows.ravel(), axis=1), 0, -1)


def winners(log_products: Array) -> Array:
    """The class with the largest product, the first of equals, or `UNDECIDED` where all products are 0."""
    best = log_products.max(axis=0)
    return np.where(best > -np.inf, (log_products >= best - TIE).argmax(axis=0), UNDECIDED)


def smoothed_shares(counts: Array, smoothing: float) -> Array:
    """(count + s) / (n + s·k), for each class's counts of k outcomes."""
    padded = counts + smoothing
    return padded / padded.sum(axis=tuple(range(1, counts.ndim)), keepdims=True)


def draw_outcomes(shares: Array, uniforms: Array) -> Array:
    """One outcome for each uniform number, from one row of shares or from a row each."""
    totals = np.cumsum(shares, axis=-1)
    return (totals <= uniforms[:, None] * totals[..., -1:]).sum(axis=1)
