"""Points whose units would defeat even the best α and the most steps."""

import numpy as np

from playground.algorithms.regress.kernel_lms.outlook import Outlook, loss
from playground.algorithms.regress.kernel_lms.params import MOST_ITERATIONS, Params
from playground.algorithms.regress.kernel_lms.spectrum import geometric_sums, spectrum
from playground.core import STANDARDISE, Array, CannotFit, Dataset
from playground.numerics.distances import spread
from playground.numerics.work import finished

OUT_OF_REACH = 0.1
"""The most R² that the units of the axes may still cost after the last step."""


def check(data: Dataset, params: Params) -> None:
    x, y, degree = data.x, data.y, params.degree
    if params.kernel == "polynomial" and np.abs(x).max() > 10 ** (45 / degree):
        raise CannotFit(f"x is too large for degree {degree}. Standardise the axes, or lower it.", STANDARDISE)
    # RBF can always reach a level of y that is within 100 deviations of 0.
    if params.iterations or (params.kernel == "rbf" and abs(y.mean()) < 100 * spread(y)):
        return
    outlook = Outlook(x, y, *finished(spectrum(x, params)), params)
    if params.kernel == "polynomial":
        if outlook.distance_left(_left_of(y, outlook)) ** 2 > OUT_OF_REACH:
            problem = f"The powers of x up to {degree} are so unlike in size that descent would never reach the curve."
            raise CannotFit(f"{problem} Standardise the axes, or lower the degree.", STANDARDISE)
    elif 2 * loss(_left_of(np.full(len(y), y.mean()), outlook)) > OUT_OF_REACH * spread(y) ** 2:
        problem = "Kernel LMS has no intercept, and y varies so little for its size that descent would never follow it."
        raise CannotFit(f"{problem} Standardise the axes.", STANDARDISE)


def _left_of(targets: Array, outlook: Outlook) -> Array:
    """The errors that the longest descent would leave."""
    shrinkage = outlook.lam / outlook.lam.max()
    shares = shrinkage * geometric_sums(shrinkage, MOST_ITERATIONS)
    return targets - outlook.U @ (shares * (targets @ outlook.U))
