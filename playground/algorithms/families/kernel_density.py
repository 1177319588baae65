"""What kernel density estimation and mean shift share: the bandwidth, and the kernels on a grid."""

from collections.abc import Callable
from typing import Any

import numpy as np

from playground.algorithms.families.few_points import by_neighbours
from playground.core import Array, Bounds, Contours, Dataset, View, width
from playground.core.view import in_blocks
from playground.numerics.distances import rounded, spread
from playground.numerics.kernels import Rbf

LEVELS = np.arange(1, 7) / 7
"""Of the contours, as shares of the peak."""
NODE_GAP, NODE_MARGIN = 0.4, 3.6
"""In bandwidths. They keep `kernel_sums` right to twelve digits."""
REACH, FLOOR_MARGIN = 9, 3
"""In bandwidths: beyond which a kernel is lost in rounding, and from the points to the edge of a surface."""
EXPANDABLE, LOWEST = 100, -300.0
"""The longest reach whose square can be expanded to twelve digits, and an exponent short of slow subnormal numbers."""
BLOCK, STRIP = 256, 100
"""Positions at a time, whose kernels then stay in the processor's cache."""


def scotts_rule(data: Dataset, params: Any) -> float:
    """n^(−1/6) times the deviation along an axis, which suits one round Gaussian."""
    return rounded(spread(data.points) / np.sqrt(2) * max(len(data), 1) ** (-1 / 6))


def usual_bandwidth(data: Dataset, params: Any) -> float:
    return by_neighbours(data.points, 1.0, scotts_rule(data, params))


def bandwidth_setting() -> Any:
    return width(usual_bandwidth, slider=(1 / 10, 10), label="Bandwidth h", help="The σ of the Gaussian on each point.")


def _bells(nodes: Array, values: Array, sigma: float) -> Array:
    """exp(−(node − value)² / 2σ²), as (len(nodes), len(values)). It is `Rbf` on a line, in fewer passes."""
    nodes, values = ((each - values[0]) / (np.sqrt(2) * sigma) for each in (nodes, values))
    reach = np.abs(nodes).max() + np.abs(values).max()
    if reach > EXPANDABLE:
        return Rbf(np.sqrt(0.5))(nodes[:, None], values[:, None])
    exponents = np.array([nodes * nodes, nodes, np.ones(len(nodes))]).T @ np.array(
        [np.full(len(values), -1.0), 2 * values, -values * values]
    )
    if exponents[[0, -1]].min() < LOWEST:
        np.maximum(exponents, LOWEST, out=exponents)
    return np.exp(exponents, out=exponents)


def kernel_factors(points: Array, h: float, xs: Array, ys: Array) -> tuple[Array, Array]:
    """(len(ys), n) and (n, len(xs)). A kernel is a y part times an x part, so their product sums the kernels."""
    return _bells(ys, points[:, 1], h), _bells(xs, points[:, 0], h).T


def kernel_sums(points: Array, h: float, terms: Array) -> Callable[[Array], Array] | None:
    """From positions q in the points' box to Σᵢ exp(−‖q − xᵢ‖² / 2h²) termsᵢ. None if a plain sum is as quick.

    A Gaussian is the convolution of two narrower ones, and an even grid integrates that almost exactly. So the points
    are spread onto a grid once, and each position gathers from it.
    """
    corner, sizes = points.min(axis=0), np.ceil((np.ptp(points, axis=0) / h + 2 * NODE_MARGIN) / NODE_GAP) + 1
    if sizes.sum() + sizes.prod() * terms.shape[1] / 20 > len(points) * 0.8:
        return None
    xs, ys = (NODE_GAP * np.arange(size) - NODE_MARGIN for size in sizes)

    def factors(places: Array) -> tuple[Array, Array]:
        return kernel_factors((places - corner) / h, np.sqrt(0.5), xs, ys)

    grid = np.zeros((terms.shape[1], len(ys), len(xs)))
    for start in range(0, len(points), BLOCK):
        up, across = factors(points[start : start + BLOCK])
        for layer, column in zip(grid, terms[start : start + BLOCK].T, strict=True):
            layer += up * column @ across
    grid = grid.reshape(-1, len(xs)) * (2 * NODE_GAP**2 / np.pi)

    def sums(places: Array) -> Array:
        up, across = factors(places)
        return np.einsum("tvq,vq->qt", (grid @ across.T).reshape(-1, *up.shape), up)

    return lambda places: in_blocks(sums, places, BLOCK)


def nearby_sums(points: Array, h: float, terms: Array) -> Callable[[Array], Array]:
    """As `kernel_sums`, for narrow kernels, and for positions where the density is at least that of a lone point."""
    axis = int(np.ptp(points, axis=0).argmax())
    order = points[:, axis].argsort()
    points, terms = np.asfortranarray(points[order]), terms[order]

    def of_strip(places: Array) -> Array:
        first = points[:, axis].searchsorted(places[0, axis] - REACH * h)
        near = slice(first, points[:, axis].searchsorted(places[-1, axis] + REACH * h, side="right"))
        return Rbf(h)(places, points[near]) @ terms[near]

    def sums(places: Array) -> Array:
        rows = places[:, axis].argsort()
        return in_blocks(of_strip, places[rows], STRIP)[rows.argsort()]

    return sums


def kernel_totals(points: Array, h: float) -> Array:
    """Σᵢ exp(−‖x − xᵢ‖² / 2h²) at each point x."""
    ones = np.ones((len(points), 1))
    return (kernel_sums(points, h, ones) or nearby_sums(points, h, ones))(points)[:, 0]


def grid_totals(points: Array, h: float, xs: Array, ys: Array) -> Array:
    """The same sum at each node of a grid, (len(ys), len(xs))."""
    totals = np.zeros((len(ys), len(xs)))
    for start in range(0, len(points), BLOCK):
        totals += np.matmul(*kernel_factors(points[start : start + BLOCK], h, xs, ys))
    return totals


def surface_floor(points: Array, h: float) -> Bounds:
    """With room for the outermost kernels to fall to nothing."""
    box = Bounds.around(points, margin=0)
    low, high = points.min(axis=0) - FLOOR_MARGIN * h, points.max(axis=0) + FLOOR_MARGIN * h
    # A kernel can be too narrow for the coordinates' digits.
    is_flat = (high - low <= 1e-12 * np.abs(high)).any()
    return box if is_flat else Bounds(*np.c_[low, high].ravel().tolist())


def smooth_grid(view: View, h: float) -> tuple[Array, Array]:
    """Over the view. The density has no detail finer than h, so wide kernels need few samples."""
    xs, ys = (
        np.linspace(axis[0], axis[-1], int(np.clip(10 * np.ptp(axis) / h, 80, max(len(axis), 200))))
        for axis in (view.xs, view.ys)
    )
    return xs, ys


def density_contours(xs: Array, ys: Array, share_of_peak: Array) -> Contours:
    return Contours(xs, ys, share_of_peak, LEVELS, "faint", layer="contours", legend="Equal density")
