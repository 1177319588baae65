"""The settings, with their defaults and limits."""

from dataclasses import dataclass
from typing import Any

from playground.core import (
    Array, Dataset, choice, integer, positions, standardising,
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
