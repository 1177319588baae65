"""A start that is typed by hand. Copies gather from here."""

import numpy as np

from playground.algorithms.families.polynomials.basis import powers
from playground.core import Array


def typed_scores(x: Array, start: Array) -> Array:
    """η = θ₀ + θ₁x + … at each x."""
    return powers(x, len(start) - 1) @ start


def is_flat(X: Array, W: Array) -> bool:
    """Whether the Hessian is too near singular for a whole Newton step."""
    curvatures = np.linalg.eigvalsh(X.T @ (W[:, None] * X))
    return bool(curvatures[0] < 1e-12 * max(curvatures[-1], 1))
