"""What kernel density estimation and mean shift share: the bandwidth, and the kernels on a grid."""

from collections.abc import Callable
from typing import Any

import numpy as np

from playground.algorithms.families.few_points import by_neighbours
from playground.core import Array, Contours, Dataset, View, width
from playground.core.view import in_blocks
from playground.numerics.distances import rounded, spread
from playground.numerics.kernels import Rbf

LEVELS = np.arange(1, 7) / 7
"""Of the contours, as shares of the peak."""
NODE_GAP, NODE_MARGIN = 0.4, 3.6
"""In bandwidths. They keep `kernel_sums` right to twelve digits."""


def scotts_rule(data: Dataset, params: Any) -> float:
    """n^(−1/6) times the deviation along an axis, which suits one round Gaussian."""
    return rounded(spread(data.points) / np.sqrt(2) * max(len(data), 1) ** (-1 / 6))


def usual_bandwidth(data: Dataset, params: Any) -> float:
    return by_neighbours(data.points, 1.0, scotts_rule(data, params))


def bandwidth_setting() -> Any:
    return width(usual_bandwidth, slider=(1 / 10, 10), label="Bandwidth h", help="The σ of the Gaussian on each point.")


def kernel_factors(points: Array, h: float, xs: Array, ys: Array) -> tuple[Array, Array]:
    """(len(ys), n) and (n, len(xs)). A kernel is a y part times an x part, so their product sums the kernels."""
    return Rbf(h)(ys[:, None], points[:, 1:]), Rbf(h)(points[:, :1], xs[:, None])


def kernel_sums(points: Array, h: float, terms: Array) -> Callable[[Array], Array] | None:
    """From positions q in the points' box to Σᵢ exp(−‖q − xᵢ‖² / 2h²) termsᵢ. None if a plain sum is as quick.

    A Gaussian is the convolution of two narrower ones, and an even grid integrates that almost exactly. So the points
    are spread onto a grid once, and each position gathers from it.
    """
    corner, sizes = points.min(axis=0), np.ceil((np.ptp(points, axis=0) / h + 2 * NODE_MARGIN) / NODE_GAP) + 1
    if sizes.sum() + sizes.prod() * terms.shape[1] / 20 > len(points) * 0.8:
        return None
    nodes = [NODE_GAP * np.arange(size)[:, None] - NODE_MARGIN for size in sizes]

    def factors(places: Array) -> list[Array]:
        scaled = (places - corner) / h
        return [Rbf(np.sqrt(0.5))(scaled[:, [axis]], nodes[axis]) for axis in (0, 1)]

    across, up = factors(points)
    grid = np.hstack([across.T * column @ up for column in terms.T]) * (2 * NODE_GAP**2 / np.pi)

    def sums(places: Array) -> Array:
        across, up = factors(places)
        return np.einsum("qtv,qv->qt", (across @ grid).reshape(len(places), -1, up.shape[1]), up)

    return sums


def kernel_totals(points: Array, h: float) -> Array:
    """Σᵢ exp(−‖x − xᵢ‖² / 2h²) at each point x."""
    sums = kernel_sums(points, h, np.ones((len(points), 1)))
    return sums(points)[:, 0] if sums else in_blocks(lambda block: Rbf(h)(block, points).sum(axis=1), points, 200)


def smooth_grid(view: View, h: float) -> tuple[Array, Array]:
    """Over the view. The density has no detail finer than h, so wide kernels need few samples."""
    xs, ys = (
        np.linspace(axis[0], axis[-1], int(np.clip(10 * np.ptp(axis) / h, 80, max(len(axis), 200))))
        for axis in (view.xs, view.ys)
    )
    return xs, ys


def density_contours(xs: Array, ys: Array, share_of_peak: Array) -> Contours:
    return Contours(xs, ys, share_of_peak, LEVELS, "faint", layer="contours", legend="Equal density")
