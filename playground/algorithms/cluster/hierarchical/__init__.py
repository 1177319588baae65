"""Agglomerative hierarchical clustering."""

from dataclasses import dataclass
from typing import Any

from playground.core import (
    CLUSTER, Algorithm, Array, Dataset, Example, FastPath, Formula, Layer, choice, integer, positions, standardising,
)  # fmt: skip
from playground.numerics.distances import rounded, spread


def usual_cut(data: Dataset, params: Any) -> list[list[float]]:
    return [[1, rounded(spread(data.points))]]


@dataclass(frozen=True)
class Params:
    linkage: str = choice(
        {"ward": "Ward", "single": "Single", "complete": "Complete", "average": "Average"},
        label="Linkage",
        help="How far apart two clusters are: by the squared error that merging adds, or by their nearest pair of "
        "points, their farthest pair, or the mean over all pairs.",
    )
    cut_by: str = choice(
        {"k": "Number", "height": "Height"},
        label="Cut by",
        help="Cut the dendrogram into a number of clusters, or at a height that you drag.",
    )
    k: int = integer(3, low=1, high=20, when={"cut_by": "k"}, label="Clusters k", help="How many the cut leaves.")
    cut: Array = positions(
        usual_cut, settles=True, in_chart=True, follows=("linkage", "standardise"), when={"cut_by": "height"},
        label="Cut", help="The grip's place in the dendrogram. Its y is the height of the cut.",
    )  # fmt: skip
    standardise: bool = standardising()


from . import dendrogram, example, fast, fit, picture

ALGORITHM = Algorithm(
    id="hierarchical",
    name="Hierarchical clustering",
    task=CLUSTER,
    order=25,
    params=Params,
    fit=fit.fit,
    key_function="linkage",
    picture=picture,
    fast=FastPath(fit=fast.fit, needed=fast.needed),
    example=Example(example.points),
    main_settings=("linkage", "cut_by", "k"),
    main_facts=("clusters", "height"),
    idea="Each point starts as a cluster, and the two closest clusters merge until one is left. The linkage says what "
    "closest means. The dendrogram joins each pair at the height of its distance, so one tree holds a clustering for "
    "every k: cut it, and each branch below the cut is a cluster.",
    formulas=[
        Formula(r"d(A, B) = \sqrt{\frac{2 n_A n_B}{n_A + n_B}} \, \|\mu_A - \mu_B\|", when={"linkage": "ward"}),
        Formula(r"d(A, B) = \min_{a \in A, b \in B} \|a - b\|", when={"linkage": "single"}),
        Formula(r"d(A, B) = \max_{a \in A, b \in B} \|a - b\|", when={"linkage": "complete"}),
        Formula(r"d(A, B) = \frac{1}{n_A n_B} \sum_{a, b} \|a - b\|", when={"linkage": "average"}),
    ],
    things_to_try=[
        "Drag the cut up and down: clusters join and split, but each clustering nests inside the one above.",
        "Try rings: single linkage follows them, and the others cut across.",
        "With single linkage, draw a trail of points between two clusters: they chain into one.",
        "Step back to a late merge, and change the linkage to see which distance decides it.",
    ],
    layers=[
        Layer("Dendrogram", id="dendrogram"),
        Layer("Links", id="links"),
        Layer(f"Numbers, up to {dendrogram.MAX_NUMBERED} points", id="numbers"),
    ],
    uses_distance=True,
    max_points=1000,
)
