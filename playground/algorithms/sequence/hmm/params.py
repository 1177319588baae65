"""The settings, with their defaults and limits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.algorithms.sequence.hmm import hand_set
from playground.algorithms.sequence.hmm.trellis import Trellis
from playground.core import (
    Array, CannotFit, Dataset, Offer, choice, integer, positions,
    probabilities, width,
)  # fmt: skip
from playground.core.parameters import as_tuples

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


def observations(data: Dataset, params: Params) -> Array:
    labelled = data.class_counts.any()
    if params.source != "manual" and not len(data):
        raise CannotFit("There are no observations to fit. Click to add some.", Offer("Set by hand", params=BY_HAND))
    if params.emission == "gaussian":
        if params.source == "labels" and not labelled:
            mend = Offer("Learn without labels", params={"source": "learn"})
            raise CannotFit("No point has a label to serve as its state. Label some, or learn the parameters.", mend)
        return data.points[:, hand_set.observed_axes(params)]
    if not (labelled or (data.classes and not len(data))):
        mend = Offer("Observe positions", params=GAUSSIAN)
        raise CannotFit("A point's label is its symbol, and none has one. Label them, or observe positions.", mend)
    if params.source == "labels":
        mend = Offer("Learn the parameters", params={"source": "learn"})
        raise CannotFit("The labels are the symbols, so they cannot be the states too. Learn, or set by hand.", mend)
    return data.labels


def require_possible(tab: Trellis, data: Dataset, params: Params) -> Iterator[None]:
    """Only a symbol can be impossible: a Gaussian gives every position some density."""
    if (time := (yield from tab.first_impossible())) is None:
        return
    symbol = data.labels[time]
    emitted = params.emissions[:, symbol].any()
    cause = "no state that can be reached by then emits it" if emitted else "no state emits it"
    names = ("start", "transitions", "emissions") if emitted else ("emissions",)
    raise CannotFit(
        f"Observation {time + 1:,}, “{data.classes[symbol]}”, is impossible: {cause}. Change it, or raise a zero.",
        Offer("Give the zeros a small chance", params={name: _without_zeros(getattr(params, name)) for name in names}),
    )


def _without_zeros(probabilities: Array) -> tuple[Any, ...]:
    zeros = probabilities == 0
    return as_tuples(np.where(zeros, 0.01, probabilities * (1 - 0.01 * zeros.sum(axis=-1, keepdims=True))))
