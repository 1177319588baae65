"""The softmax on a grid, (rows, columns, k), in single precision, since the time goes into writing the answer.

A matrix product fills a plane several times faster than broadcasting does.
"""

import numpy as np

from playground.core import Array

LOWEST = -80.0
"""Below this, an exponential in single precision crawls through denormal numbers."""
FAINT = 1e-2
"""Log-odds that vary by less than this over a grid would round to a staircase."""
BAND = 1 << 16
"""How many numbers are worked at once, so that they stay in the processor's cache."""


def softmax_of_sums(across: Array, up: Array) -> Array | None:
    """For scores that are a part for x, (k, columns), plus a part for y, (k, rows). None if out of range.

    The exponentials are then needed along the axes alone.
    """
    across, up = across - across.max(axis=0), up - up.max(axis=0)
    if not across.min() + up.min() > LOWEST:
        return None
    if np.abs(across[:, -1] - across[:, 0]).max() + np.abs(up[:, -1] - up[:, 0]).max() < FAINT:
        return None
    across, up = np.exp(across).astype(np.float32), np.exp(up).astype(np.float32)
    planes, bands = _planes(len(up), up.shape[1], across.shape[1])
    if len(planes) == 2:
        across, up = across / across[1], (up / up[1]).T
        for band in bands:
            _two_shares(np.matmul(up[band], across, out=planes[1, band]), planes[0, band])
    else:
        for band in bands:
            np.multiply(up[:, band, None], across[:, None], out=planes[:, band])
            planes[:, band] /= up[:, band].T @ across
    return planes.transpose(1, 2, 0)


def softmax_of_products(up: Array, across: Array) -> Array:
    """For the scores `up @ across`, (k, rows, terms) by (k, terms, columns). Terms may cancel, so sums are double."""
    planes, bands = _planes(len(up), up.shape[1], across.shape[2])
    if len(planes) == 2:
        left, right = np.hstack([up[0], -up[1]]), np.vstack([across[0], across[-1]])
        with np.errstate(over="ignore"):
            for band in bands:
                odds = planes[1, band]
                odds[...] = left[band] @ right
                np.exp(odds.clip(LOWEST, np.inf, out=odds), out=odds)
                _two_shares(np.add(odds, 1, out=odds), planes[0, band])
    else:
        with np.errstate(over="ignore"):
            for band in bands:
                scores = up[:, band] @ across
                scores -= scores.max(axis=0)
                shares = scores.astype(np.float32)
                np.exp(shares.clip(LOWEST, 0, out=shares), out=shares)
                np.divide(shares, shares.sum(axis=0), out=planes[:, band])
    return planes.transpose(1, 2, 0)


def _planes(count: int, rows: int, columns: int) -> tuple[Array, list[slice]]:
    height = max(1, BAND // ((1 if count == 2 else count) * columns))
    return np.empty((count, rows, columns), np.float32), [slice(row, row + height) for row in range(0, rows, height)]


def _two_shares(second: Array, first: Array) -> None:
    """From 1 + the odds on the first, which `second` holds, to both probabilities."""
    np.subtract(1, np.divide(1, second, out=second), out=first)
