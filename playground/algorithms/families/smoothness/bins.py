"""The points in a form whose size is bounded, and in which their order and their units play no part."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from playground.algorithms.families.smoothness import FEWEST
from playground.core import Array, Dataset
from playground.numerics.distances import spread

MOST_POINTS = 20_000
"""More than any smoother will fit."""
CROWD = 20
"""Among fewer points than this, none is called a stray."""
STRAY = 6
"""How many times the usual jump between neighbours a stray lies from those around it."""


@dataclass(frozen=True)
class Bins:
    """The means of runs of neighbouring points."""

    x: Array
    y: Array
    counts: Array
    scatter: float
    """The sum of squares about each bin's own line, which is noise whatever the curve is."""
    spare: int
    """The degrees of freedom in `scatter`."""

    def __len__(self) -> int:
        return len(self.x)

    @property
    def gap(self) -> float:
        return float(np.median(np.diff(self.x)))


@dataclass(frozen=True)
class Sample:
    """Points in order of x, which is in units of `span`. y is in units of `height`."""

    x: Array
    y: Array
    span: float
    height: float

    def binned(self, most: int) -> Bins:
        """Each x has a bin to itself, if there are few enough."""
        distinct, places = np.unique(self.x, return_inverse=True)
        if len(distinct) > most:
            # Half by rank and half by position, so that neither a clump nor a sparse stretch is blurred.
            shares = (np.linspace(0, 1, len(distinct)) + distinct - distinct[0]) / 2
            places = np.unique((shares * (most - 1e-4)).astype(int), return_inverse=True)[1][places]
        counts = np.bincount(places)
        x, y = (np.bincount(places, values) / counts for values in (self.x, self.y))
        across, up = self.x - x[places], self.y - y[places]
        widths = np.bincount(places, across**2)
        sloped = widths > 1e-24
        slopes = np.bincount(places, across * up) / np.where(sloped, widths, np.inf)
        scatter = float(np.square(up - slopes[places] * across).sum())
        return Bins(x, y, counts, scatter, len(self.x) - len(x) - int(sloped.sum()))


def sample_of(data: Dataset, centred: bool = True) -> Sample | None:
    """None if the points say nothing of smoothness: they are too few, or level."""
    points = data.points[:: 1 + len(data) // MOST_POINTS]
    if len(points) < FEWEST:
        return None
    x, y = _without_strays(*points[np.lexsort(points.T[::-1])].T)
    span = float(np.ptp(x))
    if span <= max(1e-13 * np.abs(x).max(), 1e-24) or y.std() <= max(1e-14 * np.abs(y).max(), 1e-24):
        return None
    x, y = ((x - x[len(x) // 2]) / span).round(11), y - y.mean() * centred
    height = spread(np.r_[y, -y])
    return Sample(x, y / height, span, height) if len(np.unique(x)) >= FEWEST else None


def _without_strays(x: Array, y: Array) -> tuple[Array, Array]:
    """One wild point would otherwise outweigh a whole wave."""
    if len(x) < CROWD:
        return x, y
    misses = np.abs(y - np.median(sliding_window_view(np.pad(y, 2, mode="edge"), 5), axis=1))
    jumps = np.abs(np.diff(y))[np.diff(x) > 0]
    usual = np.median(jumps) if len(jumps) else np.inf
    kept = misses <= max(STRAY * usual, y.std())
    return (x[kept], y[kept]) if usual else (x, y)
