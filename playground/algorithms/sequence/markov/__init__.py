"""Markov chain."""

from playground.algorithms.families.chains.fit import count_moves
from playground.algorithms.families.chains.picture import ORDER
from playground.core import SEQUENCE, Algorithm, CannotFit, Dataset, Example, Exercise, Formula, Layer, Offer

from . import fit, picture
from .params import BY_HAND, Params


def _check(data: Dataset, params: Params) -> None:
    if params.source == "labels" and not count_moves(data.labels, len(data.classes)).any():
        mend = Offer("Edit the chain by hand", params=BY_HAND)
        raise CannotFit("There are no moves to count. Add two labelled points in a row, or edit by hand.", mend)


ALGORITHM = Algorithm(
    id="markov",
    name="Markov chain",
    task=SEQUENCE,
    order=10,
    params=Params,
    fit=fit.fit,
    key_function="move",
    exercise=Exercise(
        {"p": "(K,): the probability of each state now", "P": "(K, K): the transitions, from row to column"},
        "(K,): the probability of each state after one move",
        {"p": [0.5, 0.5], "P": [[0.5, 0.5], [1, 0]]},
    ),
    check=_check,
    picture=picture,
    for_symbols={"source": "labels"},
    idea="A walker picks its next state by the arrows out of its present one, whatever came before: the Markov "
    "property. The arrows never change, so the chain is time-homogeneous. The bars give the probability of each "
    "state. If the chain is irreducible (every state leads to every other) and aperiodic, they settle on the same "
    "stationary distribution from any start.",
    formulas=[
        Formula(r"p_{t+1}(k) = \sum_j p_t(j)\, P_{jk}"),
        Formula(r"\pi P = \pi"),
        Formula(r"P_{jk} = n_{jk} \,/\, \sum_l n_{jl}", {"source": "labels"}),
    ],
    things_to_try=[
        "Set one state's chance of staying to 1: a walker that gets there is trapped.",
        "Make a pure cycle A → B → C → A: the bars rotate for ever. Then give one state a self-loop.",
        "Trap the walker in two different states: now the limit depends on the start.",
    ],
    layers=[
        Layer("Walker", id="walker"),
        Layer("Properties", id="properties"),
        Layer("Transition matrix", id="matrix"),
        Layer("Distribution", id="distribution"),
        Layer("Walker's share", on=False, id="walker-share"),
        Layer("Move by move", id="over-time"),
        ORDER,
    ],
    example=Example("sticky", {"size": 80, "noise": 0.2, "seed": 38}),
    main_settings=("source", "transitions", "moves"),
    main_facts=("gap",),
    min_points=0,
)
