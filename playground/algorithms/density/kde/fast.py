"""The density at the points without every pair of them, the log density on a grid, and a drag's last step."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.algorithms.density.kde.params import Params
from playground.algorithms.density.kde.fit import Density
from playground.algorithms.families.kernel_density import grid_totals, kernel_totals
from playground.core import Array, Dataset, Step, Steps, worth_showing


@dataclass(frozen=True, kw_only=True)
class Summed(Density):
    totals: Array
    """The `kernel_totals` of the points."""


def needed(data: Dataset, params: Params) -> bool:
    return len(data) > 200


def fit(data: Dataset, params: Params, rng: Generator) -> Steps[Density]:
    n = len(data)
    for m in (*filter(worth_showing, range(1, n)), n):
        yield Step(Density(data.points[:m], n, params.bandwidth), kind="add", iteration=m - 1)
    yield _threshold(data.points, params)


def warm(data: Dataset, params: Params, rng: Generator, earlier: Density) -> Steps[Density] | None:
    return iter([_threshold(data.points, params)]) if needed(data, params) else None


def _threshold(X: Array, params: Params) -> Step[Density]:
    n, h = len(X), params.bandwidth
    totals = kernel_totals(X, h)
    # Lone points tie in the plain fit, and rounding must not make outliers of some.
    totals[totals < 1 + 1e-11] = 1
    log_p = np.log(totals) - np.log(2 * np.pi * h**2) - np.log(n)
    model = Summed(X, n, h, float(np.quantile(log_p, params.outliers)), log_p, totals=totals)
    return Step(model, kind="threshold", iteration=n)


def field(model: Density, xs: Array, ys: Array) -> Array:
    """Beyond 24 bandwidths from every point it levels off, far below any threshold."""
    return (np.log(grid_totals(model.X, model.h, xs, ys)) - np.log(2 * np.pi * model.h**2 * model.n))[..., None]
