"""Weighted straight lines, one for each query, that stay exact however far the query is from the points."""

import numpy as np
from numpy.polynomial import chebyshev

from playground.core import Array

CHUNK = 64
NEGLIGIBLE = 60.0
"""Points whose log weight is this far below the second-nearest's cannot change a line."""
NODES = chebyshev.chebpts1(16)
_TO_SERIES = np.linalg.inv(chebyshev.chebvander(NODES, len(NODES) - 1))


class LocalLines:
    def __init__(self, x: Array, y: Array, tau: float) -> None:
        self.x, place, self.counts = np.unique(x, return_inverse=True, return_counts=True)
        self.y, self.tau = np.bincount(place, y) / self.counts, tau

    def at(self, queries: Array) -> tuple[Array, Array]:
        """Each query's line, as its height there and its slope. With a single x the line is level."""
        heights, slopes = np.full(len(queries), self.y[0]), np.zeros(len(queries))
        order = np.argsort(queries)
        for first in range(0, len(queries) if len(self.x) > 1 else 0, CHUNK):
            rows = order[first : first + CHUNK]
            heights[rows], slopes[rows] = self._sorted_chunk(queries[rows])
        return heights, slopes

    def _sorted_chunk(self, queries: Array) -> tuple[Array, Array]:
        x, tau = self.x, self.tau
        nearest = np.searchsorted((x[1:] + x[:-1]) / 2, queries)
        padded = np.r_[-np.inf, x, np.inf]
        second = np.where(queries - padded[nearest] < padded[nearest + 2] - queries, nearest - 1, nearest + 1)
        reach = np.sqrt((x[second] - queries) ** 2 + 2 * NEGLIGIBLE * tau**2)
        first = min(np.searchsorted(x, (queries - reach).min()), nearest.min(), second.min())
        last = max(np.searchsorted(x, (queries + reach).max()), nearest.max() + 1, second.max() + 1)

        # Everything is measured from the nearest point, so that no sum cancels when the rest weigh almost nothing.
        across, away = x[first:last] - x[nearest, None], x[nearest] - queries
        weights = across * (across + 2 * away[:, None]) / (-2 * tau**2)
        # Where they would underflow they are lifted together, which leaves the line through the nearest two.
        each = np.arange(len(queries))
        weights[each, nearest - first] = -np.inf
        runner_up = weights.max(axis=1, keepdims=True)
        weights -= runner_up
        weights += np.clip(runner_up, -NEGLIGIBLE, 0)
        weights[each, nearest - first] = 0
        np.exp(np.maximum(weights, -300, out=weights), out=weights)
        weights *= self.counts[first:last]

        level, moments = self.y[nearest], weights * across
        total = weights.sum(axis=1)
        mean_x, mean_y = moments.sum(axis=1) / total, weights @ self.y[first:last] / total - level
        spread = np.einsum("ij,ij->i", moments, across) / total - mean_x**2
        together = moments @ self.y[first:last] / total - mean_x * (level + mean_y)
        slopes = np.divide(together, spread, out=np.zeros(len(queries)), where=spread > 0)
        return level + mean_y - slopes * (away + mean_x), slopes

    def heights(self, queries: Array) -> Array:
        """The same heights, faster for many queries: the curve is smooth, so each stretch of τ is interpolated."""
        panels = np.ptp(queries) // self.tau + 1 if len(queries) else 1
        if 2 * panels * len(NODES) > len(queries) or np.abs(queries).max() > 1e5 * self.tau:
            return self.at(queries)[0]
        low = queries.min()
        nodes = low + self.tau * (np.arange(panels)[:, None] + (NODES + 1) / 2)
        series = self.at(nodes.ravel())[0].reshape(nodes.shape) @ _TO_SERIES.T
        panel, within = np.divmod(queries - low, self.tau)
        heights = chebyshev.chebval(2 * within / self.tau - 1, series[panel.astype(int)].T, tensor=False)
        # Across a gap in the data the curve can turn sharply, and the series' tail then fails to vanish.
        rough = (np.abs(series[:, -3:]).max(axis=1) > 1e-9 * np.ptp(self.y))[panel.astype(int)]
        heights[rough] = self.at(queries[rough])[0]
        return heights
