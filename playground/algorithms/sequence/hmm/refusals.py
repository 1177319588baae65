"""The sequences that a hidden Markov model cannot be fitted to, and how to mend each."""

from functools import cache
from typing import Any

import numpy as np

from playground.algorithms.sequence.hmm.params import BY_HAND, GAUSSIAN, Params
from playground.core import Array, CannotFit, Dataset, Offer
from playground.core.parameters import as_tuples


def check(data: Dataset, params: Params) -> None:
    labelled = data.class_counts.any()
    if params.source != "manual" and not len(data):
        raise CannotFit("There are no observations to fit. Click to add some.", Offer("Set by hand", params=BY_HAND))
    if params.emission == "gaussian":
        if params.source == "labels" and not labelled:
            mend = Offer("Learn without labels", params={"source": "learn"})
            raise CannotFit("No point has a label to serve as its state. Label some, or learn the parameters.", mend)
        return
    if not (labelled or (data.classes and not len(data))):
        mend = Offer("Observe positions", params=GAUSSIAN)
        raise CannotFit("A point's label is its symbol, and none has one. Label them, or observe positions.", mend)
    if params.source == "labels":
        mend = Offer("Learn the parameters", params={"source": "learn"})
        raise CannotFit("The labels are the symbols, so they cannot be the states too. Learn, or set by hand.", mend)
    if params.source != "learn":
        _require_possible(data, params)


def first_impossible(start: Array, P: Array, table: Array, symbols: Array) -> int | None:
    """The first time whose symbol has probability 0, given those before it."""
    if table.all():
        return None
    # A set of states is the bits of a number, so that a long sequence is checked in a few milliseconds.
    bits = 1 << np.arange(len(P))
    reached, moves = int((start > 0) @ bits), ((P > 0) @ bits).tolist()
    emitters = [*(bits @ (table > 0)).tolist(), int(bits.sum())]  # the last is for a symbol that was not seen

    @cache
    def after(states: int) -> int:
        first = states & -states
        return states and moves[first.bit_length() - 1] | after(states - first)

    for time, symbol in enumerate(symbols.tolist()):
        if not (reached := after(reached & emitters[symbol])):
            return time
    return None


def _require_possible(data: Dataset, params: Params) -> None:
    if (time := first_impossible(params.start, params.transitions, params.emissions, data.labels)) is None:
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
