"""What kernel density estimation and mean shift share: the bandwidth, and the kernels on a grid."""

from typing import Any

import numpy as np

from playground.core import Array, Contours, Dataset, View, width
from playground.numerics.distances import rounded, spread
from playground.numerics.kernels import Rbf

LEVELS = np.arange(1, 7) / 7
"""Of the contours, as shares of the peak."""


def scotts_rule(data: Dataset, params: Any) -> float:
    """n^(−1/6) times the deviation along an axis, which suits one round Gaussian."""
    return rounded(spread(data.points) / np.sqrt(2) * max(len(data), 1) ** (-1 / 6))


def bandwidth_setting() -> Any:
    return width(scotts_rule, slider=(1 / 10, 10), label="Bandwidth h", help="The σ of the Gaussian on each point.")


def kernel_factors(points: Array, h: float, xs: Array, ys: Array) -> tuple[Array, Array]:
    """(len(ys), n) and (n, len(xs)). A kernel is a y part times an x part, so their product sums the kernels."""
    return Rbf(h)(ys[:, None], points[:, 1:]), Rbf(h)(points[:, :1], xs[:, None])


def smooth_grid(view: View, h: float) -> tuple[Array, Array]:
    """Over the view. The density has no detail finer than h, so wide kernels need few samples."""
    xs, ys = (
        np.linspace(axis[0], axis[-1], int(np.clip(10 * np.ptp(axis) / h, 80, max(len(axis), 200))))
        for axis in (view.xs, view.ys)
    )
    return xs, ys


def density_contours(xs: Array, ys: Array, share_of_peak: Array) -> Contours:
    return Contours(xs, ys, share_of_peak, LEVELS, "faint", layer="contours", legend="Equal density")
