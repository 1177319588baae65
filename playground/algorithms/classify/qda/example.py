"""Points that no straight line can part."""

import numpy as np

from playground.core import Dataset


def tight_beside_wide() -> Dataset:
    """A narrow, tilted class on the flank of a wide one, so that the boundary wraps round it."""
    rng = np.random.default_rng(0)
    wide = rng.multivariate_normal((-1, 0), [[4.2, 0.6], [0.6, 2.6]], 70)
    tight = rng.multivariate_normal((2.4, -0.6), [[0.55, -0.3], [-0.3, 0.5]], 50)
    return Dataset(np.round(np.r_[wide, tight], 4), ["A"] * len(wide) + ["B"] * len(tight))
