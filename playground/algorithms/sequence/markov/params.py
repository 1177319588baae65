"""The settings, with their defaults and limits."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np

from playground.algorithms.families.chains.names import renamed, typed_names
from playground.core import Array, Dataset, choice, integer, probabilities

BY_HAND = {"source": "manual"}


def state_groups(data: Dataset, params: "Params") -> Array:
    """The class that each state takes its colour from. A class with no points is no state of a counted chain."""
    counted = params.source == "labels" and data.class_counts.any()
    return np.flatnonzero(data.class_counts) if counted else np.arange(params.states)


def state_names(data: Dataset, params: "Params") -> Sequence[str]:
    groups = state_groups(data, params)
    named = groups[-1] < len(data.classes) if params.source == "labels" else len(groups) == len(data.classes)
    usual = [(data.classes if named else ascii_uppercase)[group] for group in groups]
    return renamed(usual, params.names) if params.source == "manual" else usual


def lazy_ring(data: Dataset, params: "Params") -> Array:
    """A chain to start editing from: it mostly stays, so its distribution takes a dozen moves to settle."""
    same = np.eye(params.states)
    stay = np.resize([0.85, 0.75, 0.65, 0.8], params.states)[:, None]
    return (stay * same + (0.95 - stay) * np.roll(same, 1, axis=1) + 0.05 * np.roll(same, -1, axis=1)).round(12)


def first_state(data: Dataset, params: "Params") -> Array:
    groups, labels = state_groups(data, params), data.labels[data.labels >= 0]
    return groups == (labels[0] if params.source == "labels" and len(labels) else 0)


@dataclass(frozen=True)
class Params:
    source: str = choice(
        {"labels": "From labels", "manual": "By hand"},
        label="Transitions",
        help="Count the moves between the labels, in the order placed, or edit the matrix yourself.",
    )
    states: int = integer(
        3, low=1, high=20, when=BY_HAND, by_hand=True, label="States", help="How many states there are."
    )
    names: tuple[str, ...] = typed_names(BY_HAND)
    transitions: Array = probabilities(
        lazy_ring, rows=state_names, columns=state_names, sized_by="states", when=BY_HAND, by_hand=True,
        label="From row to column", help="The probability of each next state.",
    )  # fmt: skip
    start: Array = probabilities(
        first_state, columns=state_names, sized_by="states", by_hand=True,
        label="Start", help="The distribution of the first state.",
    )  # fmt: skip
    moves: int | None = integer(
        None, low=1, high=900, log=True, none="Auto",
        label="Moves", help="How long to follow the chain. Auto goes on until it converges, from 30 to 300 moves.",
    )  # fmt: skip
