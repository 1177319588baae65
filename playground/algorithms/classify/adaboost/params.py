"""The settings, with their defaults and limits."""

from dataclasses import dataclass

from playground.algorithms.classify.adaboost.refusals import MAX_DEPTH
from playground.core import choice, integer


@dataclass(frozen=True)
class Params:
    rounds: int = integer(50, low=1, high=500, slider=(1, 200), label="Rounds", help="How many trees to add.")
    max_depth: int = integer(
        1, low=1, high=MAX_DEPTH, label="Tree depth", help="The depth of each tree. A tree of depth 1 is a stump."
    )
    criterion: str = choice(
        {"gini": "Gini", "error": "Least error"},
        label="Cut by",
        help="Libraries cut where the weighted Gini impurity is least. Exams often take the least weighted error.",
    )
