"""k-nearest neighbours."""

from dataclasses import dataclass

from playground.core import (
    CLASSIFY,
    REGIONS,
    Algorithm,
    CannotFit,
    Dataset,
    Example,
    FastPath,
    Formula,
    Layer,
    standardising,
)
from playground.core import Offer, choice, integer

MAX_POINTS_WITH_NOISE = 5000
"""A k-d tree is no help in many dimensions, so every pair of points is compared."""


@dataclass(frozen=True)
class Params:
    k: int = integer(
        5,
        low=1,
        high=1000,
        log=True,
        slider=(1, 200),
        label="Neighbours k",
        help="How many of the nearest points vote.",
    )
    metric: str = choice(
        {"euclidean": "Euclidean", "manhattan": "Manhattan", "chebyshev": "Chebyshev"},
        label="Distance",
        help="In a straight line, summed over the axes, or the largest along any one axis.",
    )
    weights: str = choice(
        {"uniform": "Equal", "distance": "1 / distance"},
        label="Votes",
        help="One vote for each neighbour, or more weight for the nearer ones.",
    )
    noise_dimensions: int = integer(
        0,
        low=0,
        high=100,
        label="Noise dimensions",
        help="Give each point this many hidden coordinates, which are random and about as spread out as x₁ and x₂.",
    )
    standardise: bool = standardising()


def require_enough_points(data: Dataset, params: Params) -> None:
    if params.k > len(data):
        fewer = max(1, len(data) // 2 - 1) | 1
        mend = Offer(f"Set k to {fewer}", params={"k": fewer}, id="lower-k")
        raise CannotFit(f"k = {params.k} needs at least {params.k} points. Add points, or lower k.", mend)
    if params.noise_dimensions and len(data) > MAX_POINTS_WITH_NOISE:
        mend = Offer("Remove the noise dimensions", params={"noise_dimensions": 0}, id="remove-noise")
        raise CannotFit(f"Noise dimensions work with up to {MAX_POINTS_WITH_NOISE:,} points. Take a sample.", mend)


from . import curse, fast, fit, picture

ALGORITHM = Algorithm(
    id="knn",
    name="k-nearest neighbours",
    task=CLASSIFY,
    order=10,
    params=Params,
    fit=fit.fit,
    key_function="vote",
    picture=picture,
    fast=FastPath(field=fast.field, fit=fast.fit, needed=fast.needed, warm=lambda *given: fast.fit(*given[:3])),
    idea="Keep every point. To classify a position, find the k nearest and let them vote. A small k follows each "
    "stray point; a larger k lowers the variance and raises the bias. That is the bias–variance trade-off, so choose "
    "k by validation.",
    formulas=[
        Formula(r"\hat{y} = \arg\max_c \sum_{i \in N_k(x)} [y_i = c]", when={"weights": "uniform"}),
        Formula(r"\hat{y} = \arg\max_c \sum_{i \in N_k(x)} \frac{[y_i = c]}{d_i}", when={"weights": "distance"}),
        Formula(r"d = \sqrt{\sum_j (x_j - z_j)^2}", when={"metric": "euclidean"}),
        Formula(r"d = \sum_j |x_j - z_j|", when={"metric": "manhattan"}),
        Formula(r"d = \max_j |x_j - z_j|", when={"metric": "chebyshev"}),
    ],
    things_to_try=[
        "Move the probe: its circle grows where points are few.",
        "Set k to 1: each stray point gets an island. Raise k and they vanish.",
        "Add noise dimensions: the neighbours scatter and the test error rises.",
    ],
    layers=[REGIONS, Layer("Curse of dimension", on=False, study=curse.curse_of_dimension, id="curse-of-dimension")],
    example=Example("moons", {"noise": 0.5}, probe=(2.6, 1.4)),
    main_settings=("k", "metric", "weights"),
    main_facts=("training-accuracy", "leave-one-out-accuracy"),
    probabilities=True,
    uses_distance=True,
)
