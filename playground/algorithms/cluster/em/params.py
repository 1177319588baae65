"""The settings, with their defaults and limits."""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.cluster.em.covariances import Shape
from playground.algorithms.families.clustering import ring_of_starts
from playground.core import (
    Array, CannotFit, Offer, choice, integer, positions, real,
)  # fmt: skip

MAX_ROUNDS = 500


@dataclass(frozen=True)
class Params:
    k: int = integer(3, low=1, high=20, label="Components k", help="How many Gaussians to mix.")
    covariance: str = choice(
        {"full": "Full", "diagonal": "Diagonal", "spherical": "Spherical", "tied": "Tied"},
        label="Covariance",
        help="Any ellipses, ellipses along the axes, circles, or one ellipse shared by all.",
    )
    init: str = choice(
        {"kmeans": "k-means", "random": "Random", "manual": "By hand"},
        label="Start",
        help="Place the first means by a short run of k-means, on random points, or where you drag them.",
    )
    means: Array = positions(
        ring_of_starts, sized_by="k", settles=True, when={"init": "manual"},
        label="Starting means", help="Drag them on the canvas.",
    )  # fmt: skip
    restarts: int = integer(
        1, low=1, high=50, when={"init": ("kmeans", "random")},
        label="Restarts", help="Run from this many starts, and show the likeliest run that does not collapse.",
    )  # fmt: skip
    tolerance: float = real(
        1e-4, low=1e-10, high=1e-4, log=True,
        label="Stop below", help="Stop when a round adds less than this to the log-likelihood of the average point.",
    )  # fmt: skip


def require_width(points: Array, shape: Shape) -> None:
    if not np.ptp(points, axis=0).any():
        raise CannotFit("All the points are at one place, so a Gaussian would have no width. Add points elsewhere.")
    if shape.nearest(np.cov(points.T, bias=True)[None], np.ones(1))[1].any():
        offer = Offer("Use spherical Gaussians", params={"covariance": "spherical"}, id="spherical")
        mend = None if shape.kind == "spherical" else offer
        raise CannotFit("The points lie on a line, so a Gaussian would have no width. Add points off the line.", mend)
