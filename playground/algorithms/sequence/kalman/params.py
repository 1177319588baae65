"""The settings, with their defaults and limits."""

from dataclasses import dataclass

from playground.algorithms.families.tracking.params import Tracking
from playground.core import choice

SMOOTH = {"question": "smooth"}


@dataclass(frozen=True)
class Params(Tracking):
    question: str = choice(
        {"filter": "Filter", "smooth": "Smooth"},
        label="Question",
        help="Each position given the observations so far, or given all of them.",
    )
