"""The settings, with their defaults and limits."""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.families.polynomial_scores import (
    degree_parameter, init_parameter, start_parameter, terms_parameter, unless_by_hand,
)  # fmt: skip
from playground.core import Array, Dataset, flag, integer, real
from playground.numerics.monomials import Monomials, powers_up_to

TRIAL = 150
"""How many points a trial on the plain features takes, and how many mistakes it may make."""


def would_crawl(data: Dataset, params: "Params") -> bool:
    """Whether the units are far from standard, and a short trial fails. Set epochs or order ask for the textbook."""
    if params.epochs or not params.shuffle or params.init == "manual" or np.count_nonzero(data.class_counts) < 2:
        return False
    if np.linalg.cond(Monomials.around(data.points, powers_up_to(1)).expansion) < (100 if params.degree == 1 else 30):
        return False
    # Sorted first, so that the order of the rows plays no part.
    rows = np.random.default_rng(0).permutation(np.argsort(data.x + np.pi * data.y)[:: len(data) // TRIAL + 1])
    Phi, y = Monomials.plain(powers_up_to(params.degree, params.terms)).at(data.points[rows]).T, data.labels[rows]
    theta, i = np.zeros((len(data.classes), Phi.shape[1])), -1
    is_own = y[:, None] == np.arange(len(theta))
    for _ in range(TRIAL):
        scores = Phi @ theta.T
        rivals = np.where(is_own, -np.inf, scores)
        if not len(wrong := np.flatnonzero(rivals.max(axis=1) >= scores[is_own])):
            return False
        i = int(wrong[np.searchsorted(wrong, i, "right") % len(wrong)])
        theta[[y[i], rivals[i].argmax()]] += Phi[i], -Phi[i]
    return True


@dataclass(frozen=True)
class Params:
    learning_rate: float | None = real(
        None,
        low=1e-6,
        high=1e6,
        none="Auto",
        log=True,
        slider=(0.01, 100),
        label="Learning rate α",
        help="From θ = 0 it only scales the weights, and apart from rounding moves no boundary. So Auto is 1.",
    )
    epochs: int | None = integer(
        None,
        low=1,
        high=100_000,
        none="Auto",
        log=True,
        slider=(1, 1000),
        label="Most epochs",
        help="Passes over the points. Auto gives up early if no boundary can separate the classes.",
    )
    degree: int = degree_parameter()
    terms: str = terms_parameter()
    init: str = init_parameter("By hand, the coordinates are never standardised.")
    start: Array = start_parameter(2, "With more than two classes, each has a row.")
    shuffle: bool = flag(
        None, auto=unless_by_hand, by_hand=True, label="Shuffle",
        help="Visit the points in one random order, not that of their rows. Unless you set it, it is off by hand.",
    )  # fmt: skip
    standardise: bool = flag(
        None, auto=would_crawl, when={"init": "zeros"}, label="Standardise",
        help="Learn on centred, scaled coordinates. Unless it, the epochs or the order are set, it is on where the "
        "units would make learning crawl.",
    )  # fmt: skip
