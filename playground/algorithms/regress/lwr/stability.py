"""Keeps a local line exact, however far its query is from the points."""

import numpy as np

from playground.core import Array

NEGLIGIBLE = 60.0
"""Points whose log weight is this far below the second-nearest's cannot change a line."""


def stabilised(X: Array, x: Array, w: Array, tau: float) -> tuple[Array, Array, Array]:
    """X and x measured from each query's nearest point, so that no sum cancels, and weights that do not vanish."""
    origin = X[np.abs(X - x[:, None]).argmin(axis=1)]
    X, x = X - origin[:, None], x - origin
    faint = ~((w > 1e-100) & (X != 0)).any(axis=1)
    if faint.any():
        # Relative to the nearest, with the rest lifted together: that leaves the line through the nearest two.
        across, w = X[faint], w.copy()
        log_w = across * (2 * x[faint, None] - across) / (2 * tau**2)
        second = log_w.max(axis=1, keepdims=True, where=across != 0, initial=-1e300)
        w[faint] = np.exp(np.where(across == 0, 0, log_w - second + np.clip(second, -NEGLIGIBLE, 0)))
    return X, x, w
