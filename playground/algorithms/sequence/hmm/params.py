"""The settings, with their defaults and limits."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playground.algorithms.sequence.hmm import hand_set
from playground.core import Array, Dataset, choice, integer, positions, probabilities, width

BY_HAND = {"source": "manual"}
GAUSSIAN, CATEGORICAL = {"emission": "gaussian"}, {"emission": "categorical"}


def named_after_classes(data: Dataset, params: "Params") -> bool:
    """Symbols are not states, and learned states come in no set order."""
    by_hand = params.source == "manual" and params.states == len(data.classes)
    return params.emission == "gaussian" and (params.source == "labels" or by_hand)


def state_names(data: Dataset, params: "Params") -> Sequence[str]:
    return data.classes if named_after_classes(data, params) else [f"S{k + 1}" for k in range(params.states)]


@dataclass(frozen=True)
class Params:
    question: str = choice(
        {"filter": "Filter", "smooth": "Smooth", "viterbi": "Viterbi"},
        label="Question",
        help="Each state given the observations so far, or given all of them, or the one likeliest path.",
    )
    source: str = choice(
        {"manual": "By hand", "labels": "Labels", "learn": "Learn"},
        label="Parameters",
        help="Set them yourself, count them with the labels as the true states, or learn them by Baum-Welch.",
    )
    emission: str = choice(
        {"gaussian": "Position", "categorical": "Symbol"},
        label="A state emits",
        help="A position from a Gaussian, or a symbol: the point's label.",
    )
    observe: str = choice(
        {"both": "x and y", "y": "y alone"}, when=GAUSSIAN, label="Observe", help="Use y alone for a time series."
    )
    states: int = integer(
        None, low=1, high=20, auto=hand_set.suggested_states, none="Auto", when={"source": ("manual", "learn")},
        label="States", help="How many hidden states there are.",
    )  # fmt: skip
    transitions: Array = probabilities(
        lambda data, params: hand_set.sticky(params.states), rows=state_names, columns=state_names, sized_by="states",
        when=BY_HAND, label="Transitions, row to column", help="The probability of each next state.",
    )  # fmt: skip
    start: Array = probabilities(
        lambda data, params: np.full(params.states, 1 / params.states), columns=state_names, sized_by="states",
        when=BY_HAND, label="Start", help="The distribution of the first state.",
    )  # fmt: skip
    means: Array = positions(
        hand_set.suggested_means, sized_by="states", settles=True, stays=True, follows=("observe",),
        when=BY_HAND | GAUSSIAN, label="Means", help="Drag them on the canvas.",
    )  # fmt: skip
    sigma: float = width(
        hand_set.suggested_sigma, stays=True, follows=("observe",), when=BY_HAND | GAUSSIAN,
        label="Noise σ", help="Every state's standard deviation.",
    )  # fmt: skip
    emissions: Array = probabilities(
        hand_set.suggested_emissions, rows=state_names, columns=lambda data, params: data.classes or ("symbol",),
        sized_by="states", when=BY_HAND | CATEGORICAL, label="Emissions", help="Each state's chance of each symbol.",
    )  # fmt: skip
    restarts: int = integer(
        1, low=1, high=50, when={"source": "learn"},
        label="Restarts", help="Learn from this many random starts, and show the run that ends highest.",
    )  # fmt: skip
