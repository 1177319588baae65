"""The settings, with their defaults and limits."""

from dataclasses import dataclass

from playground.algorithms.families.clustering import ring_of_starts
from playground.core import Array, choice, integer, positions, real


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
