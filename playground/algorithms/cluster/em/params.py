"""The settings, with their defaults and limits."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.algorithms.families.clustering import ring_of_starts
from playground.algorithms.families.clustering.fit import nearest_centres
from playground.core import Array, Dataset, choice, integer, numbers, positions, probabilities, real


def gaussians(data: Dataset, params: Any) -> list[str]:
    return [f"Gaussian {j + 1}" for j in range(params.k)]


def equal_weights(data: Dataset, params: Any) -> Array:
    return np.full(params.k, 1 / params.k)


def scatter_round_means(data: Dataset, params: Any) -> Array:
    """Upright, and alike for all. Only a start by hand has a use for them."""
    x, y = 1.0, 1.0
    if params.init == "manual" and len(data):
        x, y = np.mean((data.points - params.means[nearest_centres(data.points, params.means)]) ** 2, axis=0)
    return np.tile([x, 0, y], (params.k, 1))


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
        ring_of_starts, sized_by="k", settles=True, by_hand=True, when={"init": "manual"},
        label="Starting means", help="Type them, or drag them on the canvas.",
    )  # fmt: skip
    weights: Array = probabilities(
        equal_weights, columns=gaussians, sized_by="k", by_hand=True, when={"init": "manual"},
        label="Starting weights φ", help="Each Gaussian's prior probability. Left alone, they are equal.",
    )  # fmt: skip
    covariances: Array = numbers(
        scatter_round_means, rows=gaussians, columns=lambda data, params: ["Var x", "Cov", "Var y"], sized_by="k",
        by_hand=True, when={"init": "manual"}, label="Starting covariances Σ",
        help="A row for each Gaussian, which is then made to fit the kind of covariance. Left alone, they are as wide "
        "as the scatter round the means.",
    )  # fmt: skip
    restarts: int = integer(
        1, low=1, high=50, when={"init": ("kmeans", "random")},
        label="Restarts", help="Run from this many starts, and show the likeliest run that does not collapse.",
    )  # fmt: skip
    tolerance: float = real(
        1e-4, low=1e-10, high=1e-4, log=True,
        label="Stop below", help="Stop when a round adds less than this to the log-likelihood of the average point.",
    )  # fmt: skip
