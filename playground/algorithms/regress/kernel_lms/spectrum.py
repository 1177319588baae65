"""K = U diag(λ) Uᵀ, found without K itself: on a line, only a few eigenvalues rise above rounding."""

import numpy as np

from playground.algorithms.regress.kernel_lms.params import MAX_RANK, Params
from playground.core import Array, CannotFit, number
from playground.numerics.kernels import Polynomial, Rbf
from playground.numerics.work import Work


def spectrum(x: Array, params: Params) -> Work[tuple[Array, Array]]:
    """λ and U. Refused if σ is so small, and the points are so many, that too many eigenvalues matter."""
    if params.kernel == "polynomial":
        features = Polynomial(params.degree).features(x[:, None])
    elif (factor := (yield from Rbf(params.sigma).factor(x[:, None], 1e-13, MAX_RANK))) is not None:
        features = factor
    else:
        raise CannotFit(f"σ = {number(params.sigma)} is too narrow for {len(x):,} points. Widen σ, or take a sample.")
    vectors, roots, _ = np.linalg.svd(features, full_matrices=False)
    return roots**2, vectors


def geometric_sums(shrinkage: Array, steps: int) -> Array:
    """1 + q + … + q^(steps − 1) for q = 1 − shrinkage, accurate where the shrinkage is tiny."""
    slow = np.clip(shrinkage, 1e-200, 0.5)
    fast = np.maximum(shrinkage, 0.5)
    return np.where(shrinkage < 0.5, -np.expm1(steps * np.log1p(-slow)) / slow, (1 - (1 - fast) ** steps) / fast)
