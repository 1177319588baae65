"""The settings, with their defaults and limits."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playground.algorithms.families.chains.names import renamed, typed_names
from playground.algorithms.sequence.hmm import hand_set
from playground.core import Array, Dataset, choice, integer, positions, probabilities, width

BY_HAND = {"source": "manual"}
TYPED, LEARNED = {"source": ("manual", "refine")}, {"source": ("learn", "refine")}
GAUSSIAN, CATEGORICAL = {"emission": "gaussian"}, {"emission": "categorical"}


def named_after_classes(data: Dataset, params: "Params") -> bool:
    """Symbols are not states, and learned states come in no set order."""
    by_hand = params.source == "manual" and params.states == len(data.classes)
    return params.emission == "gaussian" and (params.source == "labels" or by_hand)


def state_names(data: Dataset, params: "Params") -> Sequence[str]:
    usual = data.classes if named_after_classes(data, params) else [f"S{k + 1}" for k in range(params.states)]
    return renamed(usual, params.names) if params.source in TYPED["source"] else usual


def state_colours(data: Dataset, params: "Params") -> Array:
    """The symbols have the first colours, so states that emit them take the next."""
    return np.arange(len(state_names(data, params))) + len(data.classes) * (params.emission == "categorical")


@dataclass(frozen=True)
class Params:
    question: str = choice(
        {"filter": "Filter", "smooth": "Smooth", "viterbi": "Viterbi"},
        label="Question",
        help="Each state given the observations so far, or given all of them, or the one likeliest path.",
    )
    source: str = choice(
        {"manual": "By hand", "labels": "Labels", "learn": "Learn", "refine": "By hand, then learn"},
        label="Parameters",
        help="Set them yourself, count them with the labels as the true states, or learn them by Baum-Welch, from a "
        "random start or from your own.",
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
        None, low=1, high=20, auto=hand_set.suggested_states, none="Auto",
        when={"source": ("manual", "learn", "refine")}, label="States", help="How many hidden states there are.",
    )  # fmt: skip
    names: tuple[str, ...] = typed_names(TYPED)
    transitions: Array = probabilities(
        lambda data, params: hand_set.sticky(params.states), rows=state_names, columns=state_names, sized_by="states",
        when=TYPED, by_hand=True, label="Transitions, row to column", help="The probability of each next state.",
    )  # fmt: skip
    start: Array = probabilities(
        lambda data, params: np.full(params.states, 1 / params.states), columns=state_names, sized_by="states",
        when=TYPED, by_hand=True, label="Start", help="The distribution of the first state.",
    )  # fmt: skip
    means: Array = positions(
        hand_set.suggested_means, sized_by="states", settles=True, stays=True, follows=("observe",),
        when=TYPED | GAUSSIAN, label="Means", help="Drag them on the canvas.",
    )  # fmt: skip
    sigma: float = width(
        hand_set.suggested_sigma, stays=True, follows=("observe",), when=TYPED | GAUSSIAN, by_hand=True,
        label="Noise σ", help="Every state's standard deviation.",
    )  # fmt: skip
    emissions: Array = probabilities(
        hand_set.suggested_emissions, rows=state_names, columns=lambda data, params: data.classes or ("symbol",),
        sized_by="states", when=TYPED | CATEGORICAL, by_hand=True,
        label="Emissions", help="Each state's chance of each symbol.",
    )  # fmt: skip
    restarts: int = integer(
        1, low=1, high=50, when={"source": "learn"},
        label="Restarts", help="Learn from this many random starts, and show the run that ends highest.",
    )  # fmt: skip

    @property
    def learns(self) -> bool:
        return self.source in LEARNED["source"]
