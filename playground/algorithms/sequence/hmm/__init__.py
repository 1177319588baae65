"""Hidden Markov model: the points, in the order placed, are noisy observations of a state that cannot be seen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.algorithms.families.chains.picture import ORDER
from playground.algorithms.sequence.hmm import hand_set
from playground.algorithms.sequence.hmm.trellis import Trellis
from playground.core import (
    SEQUENCE, Algorithm, Array, CannotFit, Dataset, FastPath, Formula, Layer, Offer, choice, integer, positions,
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


from . import example, fast, fit, picture

ALGORITHM = Algorithm(
    id="hmm",
    name="Hidden Markov model",
    task=SEQUENCE,
    order=20,
    params=Params,
    fit=fit.fit,
    key_function="update",
    picture=picture,
    fast=FastPath(fit=fast.fit, needed=fast.needed, warm=fast.warm, early=lambda params: params.source == "learn"),
    for_symbols={"emission": "categorical", "source": "manual"},
    idea="A hidden state moves with the Markov property, and each point is a noisy sign of it, conditionally "
    "independent of the rest given that state. Predict with the transitions, then update by how well each state "
    "explains the new observation. Smoothing also uses what came later, and so does Viterbi, whose likeliest whole "
    "path can differ from the likeliest state at each time.",
    formulas=[
        Formula(r"q_t(k) \propto p(x_t \mid k) \sum_j P_{jk}\, q_{t-1}(j)", {"question": ("filter", "smooth")}),
        Formula(r"\gamma_t(k) \propto q_t(k)\, \beta_t(k)", {"question": "smooth"}),
        Formula(r"\beta_{t-1}(j) = \sum_k P_{jk}\, p(x_t \mid k)\, \beta_t(k)", {"question": "smooth"}),
        Formula(r"\delta_t(k) = p(x_t \mid k) \max_j P_{jk}\, \delta_{t-1}(j)", {"question": "viterbi"}),
        Formula(r"P_{jk} \propto \sum_t p(s_t = j, s_{t+1} = k \mid x)", {"source": "learn"}),
    ],
    things_to_try=[
        "With parameters set by hand, drag one observation: the filter changes only from that time on.",
        "Make every row of the transitions the same: the filter loses its memory.",
        "Raise σ and show “Compare the answers”: they differ most around the switches.",
        "Sample a new sequence, then choose Learn: does Baum-Welch find the model that drew it?",
    ],
    layers=[
        Layer("Emissions", id="emissions"),
        Layer("Trail", when={"source": ("manual", "labels")}, id="trail"),
        ORDER,
        Layer("Over time", id="over-time"),
        Layer("Likelihood", when={"source": "learn"}, id="likelihood"),
        Layer("Compare the answers", on=False, id="compare"),
        Layer("State graph", on=False, id="state-graph"),
    ],
    example=example.EXAMPLE,
    main_settings=("question", "source", "sigma", "states"),
    main_facts=("log-likelihood", "filter-matches-labels", "smooth-matches-filter"),
    probabilities=True,
    min_points=0,
)
