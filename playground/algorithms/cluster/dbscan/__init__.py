"""DBSCAN."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.algorithms.families.few_points import MANY, fewness, group_size
from playground.core import (
    CLUSTER,
    Algorithm,
    Array,
    Dataset,
    Example,
    FastPath,
    Formula,
    Layer,
    integer,
    point_order,
    standardising,
    width,
)
from playground.numerics.distances import rounded, spread


def kd_tree(points: Array) -> Any:
    from scipy.spatial import cKDTree

    return cKDTree(points, balanced_tree=False)


def usual_min_points(data: Dataset, params: Any) -> int:
    """Among a few clicks, three make a group. In a large sample's thin tails, even five might huddle by chance."""
    if 0 < len(data) < MANY:
        return group_size(data.points)
    return int(np.clip(round(np.sqrt(len(data)) / 2.5), 5, 50))


def usual_eps(data: Dataset, params: Any) -> float:
    """A radius at which about nine points in ten are core points. Among a few, chance leaves wider gaps."""
    if len(data) > 1:
        sample = data.points[point_order(data.ids, np.random.default_rng(0))[:1000]]
        distances = kd_tree(data.points).query(sample, [min(max(params.min_points, 2), len(data))])[0]
        # Repeated points are 0 apart, which says nothing of the scale.
        if (distances > 1e-25).any():
            # Interpolating among a few distances would give a lone stray a say.
            reach = np.quantile(distances[distances > 1e-25], 0.9, method="lower" if len(data) < MANY else "linear")
            return rounded(float(reach) * (1 + 0.8 * math.sqrt(fewness(len(data))) * (params.min_points <= 3)))
    return rounded(spread(data.points) / 4)


@dataclass(frozen=True)
class Params:
    min_points: int = integer(
        None, low=1, high=200, log=True, auto=usual_min_points, settles=True,
        label="Min. points m", help="How many points a core point has within ε, itself included.",
    )  # fmt: skip
    eps: float = width(usual_eps, slider=(1 / 8, 8), label="Radius ε", help="Points this close are neighbours.")
    standardise: bool = standardising()


from . import example, fast, fit, picture

ALGORITHM = Algorithm(
    id="dbscan",
    name="DBSCAN",
    task=CLUSTER,
    order=40,
    params=Params,
    fit=fit.fit,
    key_function="expand",
    picture=picture,
    fast=FastPath(field=fast.field, fit=fast.fit, needed=fast.needed),
    example=Example(example.points, params={"eps": 0.65, "min_points": 5}),
    main_settings=("eps", "min_points"),
    main_facts=("clusters", "noise"),
    idea="A core point has at least m points within ε, itself included. A cluster starts at one and spreads to all "
    "within ε of it, and on from each core point that it meets. Other points that it reaches are its border, and those "
    "that no cluster reaches are noise. Clusters can take any shape, and their number is not set beforehand.",
    formulas=[
        Formula(r"N(p) = \{q : \|p - q\| \leq \varepsilon\}"),
        Formula(r"p \text{ is core if } |N(p)| \geq m"),
    ],
    things_to_try=[
        "Shrink ε until the clusters crumble into noise, then raise it until they merge.",
        "Draw a dense trail of points between two clusters: one bridge makes them one.",
        "Probe a ringed point: its circle holds too few points, but one of them is a core point.",
        "Put two tight blobs close together and a loose one apart: one ε may not suit them all.",
    ],
    layers=[Layer("Reach", id="reach"), Layer("Links", id="links"), Layer("Radius needed", id="k-distance")],
    uses_distance=True,
)
