"""The same curve for many points: each line from the points within reach, and interpolation between lines."""

import numpy as np
from numpy.polynomial import chebyshev
from numpy.random import Generator

from playground.algorithms.regress.lwr.params import Params
from playground.algorithms.regress.lwr.fit import NEGLIGIBLE, QUERIES, LocalLines
from playground.core import Array, Dataset, Step, Steps
from playground.numerics.kernels import Rbf

FEW = 200
"""Among so few points, nothing is interpolated."""
CACHED = 60_000
"""Weights that are worked out at once, so that they stay in the processor's cache."""
NODES = chebyshev.chebpts1(16)
_TO_SERIES = np.linalg.inv(chebyshev.chebvander(NODES, len(NODES) - 1))


def fit(data: Dataset, params: Params, rng: Generator) -> Steps[LocalLines]:
    X, y = data.points[np.argsort(data.x)].T.copy()
    model = Interpolated(X, y, params.tau)
    if X[0] < X[-1]:
        x = np.linspace(X[0], X[-1], QUERIES)
        for query in zip(x, *model.lines(x), strict=True):
            yield Step(Interpolated(X, y, params.tau, query), kind="query")
    yield Step(model, kind="end")


def _from_sums(near: LocalLines, x: Array) -> Array:
    """The heights and the slopes, from one matrix product. Where that loses digits, they are found the plain way."""
    centre, level = x[len(x) // 2], near.y.mean()
    X, y = near.X - centre, near.y - level
    terms, queries = np.array([np.ones(len(X)), X, X * X, y, X * y]), x - centre
    if max(-X[0], X[-1], -queries[0], queries[-1]) < 100 * near.tau:
        # So near the centre, (x − X)² can be multiplied out.
        exponents = np.array([queries**2, -2 * queries, np.ones(len(x))]).T / (-2 * near.tau**2) @ terms[:3]
        if max(X[-1] - queries[0], queries[-1] - X[0]) > 24 * near.tau:  # Underflow is slow.
            np.maximum(exponents, -300, out=exponents)
        weights = np.exp(exponents, out=exponents)
    else:
        weights = Rbf(near.tau)(x[:, None], near.X[:, None])
    total, *sums = terms @ weights.T
    mean_x, mean_xx, mean_y, mean_xy = sums / total
    variance = mean_xx - mean_x**2
    is_sound = (variance > 1e-4 * mean_xx) & (total * variance > 1e-20 * near.tau**2) & (total > 1e-20)
    slopes = (mean_xy - mean_x * mean_y) / np.where(is_sound, variance, np.inf)
    lines = np.array([level + mean_y + slopes * (queries - mean_x), slopes])
    if not is_sound.all():
        lines[:, ~is_sound] = near.lines(x[~is_sound])
    return lines


class Interpolated(LocalLines):
    """Its points are in order of x."""

    def lines(self, queries: Array) -> tuple[Array, Array]:
        x, place = np.unique(queries, return_inverse=True)
        distinct = np.r_[-np.inf, -np.inf, np.unique(self.X), np.inf, np.inf]
        around = distinct[np.searchsorted(distinct, x)[:, None] + np.arange(-2, 2)]
        second_nearest = np.sort(np.abs(around - x[:, None]), axis=1)[:, 1]
        reach, lines = np.hypot(1.001 * second_nearest, np.sqrt(2 * NEGLIGIBLE) * self.tau), np.empty((2, len(x)))
        first, last = np.searchsorted(self.X, x - reach), np.searchsorted(self.X, x + reach, "right")
        chunk = int(np.clip(CACHED // np.max(last - first, initial=1), 1, 128))
        for rows in (slice(start, start + chunk) for start in range(0, len(x), chunk)):
            near = slice(first[rows].min(), last[rows].max())
            lines[:, rows] = _from_sums(LocalLines(self.X[near], self.y[near], self.tau), x[rows])
        return lines[0, place], lines[1, place]

    def predict(self, queries: Array) -> Array:
        """The curve is smooth, so each stretch of τ is interpolated."""
        panels = np.ptp(queries) // self.tau + 1 if len(queries) else 1
        if len(self.X) <= FEW or 2 * panels * len(NODES) > len(queries) or np.abs(queries).max() > 1e5 * self.tau:
            return self.lines(queries)[0]
        low = queries.min()
        nodes = low + self.tau * (np.arange(panels)[:, None] + (NODES + 1) / 2)
        series = self.lines(nodes.ravel())[0].reshape(nodes.shape) @ _TO_SERIES.T
        panel, within = np.divmod(queries - low, self.tau)
        heights = chebyshev.chebval(2 * within / self.tau - 1, series[panel.astype(int)].T, tensor=False)
        # Across a gap in the data the curve can turn sharply, and the series' tail then fails to vanish.
        rough = (np.abs(series[:, -3:]).max(axis=1) > 1e-9 * np.ptp(self.y))[panel.astype(int)]
        if rough.any():
            heights[rough] = self.lines(queries[rough])[0]
        return heights
