"""The log density on a grid, and the last step alone for a drag."""

import numpy as np
from numpy.random import Generator

from playground.algorithms.density.kde.params import Params
from playground.algorithms.density.kde.fit import Density
from playground.algorithms.families.kernel_density import kernel_factors, kernel_sums
from playground.core import Array, Dataset, Step, Steps


def field(model: Density, xs: Array, ys: Array) -> Array:
    """Beyond 24 bandwidths from every point it levels off, far below any threshold."""
    up, across = kernel_factors(model.X, model.h, xs, ys)
    return (np.log(up @ across) - np.log(2 * np.pi * model.h**2 * model.n))[..., None]


def warm(data: Dataset, params: Params, rng: Generator, earlier: Density) -> Steps[Density] | None:
    X, n, h = data.points, len(data), params.bandwidth
    if (sums := kernel_sums(X, h, np.ones((n, 1)))) is None:
        return None
    log_p = np.log(sums(X)[:, 0] / (2 * np.pi * h**2 * n))
    model = Density(X, n, h, float(np.quantile(log_p, params.outliers)), log_p)
    return iter([Step(model, kind="threshold", iteration=n)])
