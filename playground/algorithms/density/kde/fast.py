"""The log density on a grid."""

import numpy as np

from playground.algorithms.density.kde.fit import Density
from playground.algorithms.families.kernel_density import kernel_factors
from playground.core import Array


def field(model: Density, xs: Array, ys: Array) -> Array:
    """Beyond 24 bandwidths from every point it levels off, far below any threshold."""
    up, across = kernel_factors(model.X, model.h, xs, ys)
    return (np.log(up @ across) - np.log(2 * np.pi * model.h**2 * model.n))[..., None]
