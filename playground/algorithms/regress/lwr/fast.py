"""The same curve for many points: each line from the points within reach, and interpolation between lines."""

from dataclasses import replace

import numpy as np
from numpy.polynomial import chebyshev
from numpy.random import Generator

from playground.algorithms.regress.lwr.params import Params
from playground.algorithms.regress.lwr.fit import NEGLIGIBLE, LocalLines, fit as plain_fit
from playground.core import Array, Dataset, Steps

NODES = chebyshev.chebpts1(16)
_TO_SERIES = np.linalg.inv(chebyshev.chebvander(NODES, len(NODES) - 1))


def fit(data: Dataset, params: Params, rng: Generator) -> Steps[LocalLines]:
    for step in plain_fit(data.select(np.argsort(data.x)), params, rng):
        yield step and replace(step, model=Interpolated(**vars(step.model)))


class Interpolated(LocalLines):
    """Its points are in order of x."""

    def _heights(self, queries: Array) -> Array:
        x, place = np.unique(queries, return_inverse=True)
        distinct = np.r_[-np.inf, -np.inf, np.unique(self.X), np.inf, np.inf]
        around = distinct[np.searchsorted(distinct, x)[:, None] + np.arange(-2, 2)]
        second_nearest = np.sort(np.abs(around - x[:, None]), axis=1)[:, 1]
        reach, heights = np.hypot(1.001 * second_nearest, np.sqrt(2 * NEGLIGIBLE) * self.tau), np.empty(len(x))
        first, last = np.searchsorted(self.X, x - reach), np.searchsorted(self.X, x + reach, "right")
        chunk = int(np.clip(30_000 // np.max(last - first, initial=1), 1, 64))  # small enough to stay in the cache
        for rows in (slice(start, start + chunk) for start in range(0, len(x), chunk)):
            near = slice(first[rows].min(), last[rows].max())
            heights[rows] = LocalLines(self.X[near], self.y[near], self.tau).predict(x[rows])
        return heights[place]

    def predict(self, queries: Array) -> Array:
        """The curve is smooth, so each stretch of τ is interpolated."""
        panels = np.ptp(queries) // self.tau + 1 if len(queries) else 1
        if 2 * panels * len(NODES) > len(queries) or np.abs(queries).max() > 1e5 * self.tau:
            return self._heights(queries)
        low = queries.min()
        nodes = low + self.tau * (np.arange(panels)[:, None] + (NODES + 1) / 2)
        series = self._heights(nodes.ravel()).reshape(nodes.shape) @ _TO_SERIES.T
        panel, within = np.divmod(queries - low, self.tau)
        heights = chebyshev.chebval(2 * within / self.tau - 1, series[panel.astype(int)].T, tensor=False)
        # Across a gap in the data the curve can turn sharply, and the series' tail then fails to vanish.
        rough = (np.abs(series[:, -3:]).max(axis=1) > 1e-9 * np.ptp(self.y))[panel.astype(int)]
        heights[rough] = self._heights(queries[rough])
        return heights
