"""Agglomerative hierarchical clustering."""

import math

from playground.algorithms.families.clustering import require_places
from playground.core import CLUSTER, Algorithm, Dataset, Example, Exercise, FastPath, Formula, Layer

from . import dendrogram, example, fast, fit, picture
from .params import Params


def check(data: Dataset, params: Params) -> None:
    if params.cut_by == "k":
        require_places(data.points, params.k)


ALGORITHM = Algorithm(
    id="hierarchical",
    name="Hierarchical clustering",
    task=CLUSTER,
    order=25,
    params=Params,
    fit=fit.fit,
    key_function="linkage",
    exercise=Exercise(
        {
            "D": "(n, n): the distances between clusters. It is inf on the diagonal, and for those that are gone",
            "size": "(n,): how many points each cluster has",
            "a": "a number: the row of A",
            "b": "a number: the row of B",
            "method": 'a text: "single", "complete", "average" or "ward"',
        },
        "(n,): the distances from the union. The entries for A and B are not used",
        {
            "D": [[math.inf, 1, 6], [1, math.inf, 3], [6, 3, math.inf]],
            "size": [2.0, 1, 1],
            "a": 0,
            "b": 1,
            "method": "average",
        },
    ),
    check=check,
    picture=picture,
    fast=FastPath(fit=fast.fit, needed=fast.needed, warm=fast.warm),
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
        Layer("Hulls", id="hulls", when={"linkage": ("ward", "complete", "average")}),
        Layer("Links", id="links", when={"linkage": "single"}),
        Layer(f"Numbers, up to {dendrogram.MAX_NUMBERED} points", id="numbers"),
    ],
    uses_distance=True,
    max_points=2500,
)
