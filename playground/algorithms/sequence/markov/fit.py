"""Markov chain: the next state depends on the present one alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.chains.fit import (
    count_moves, row_shares, walk,
)  # fmt: skip
from playground.algorithms.sequence.markov.params import (
    CLOSE, FEWEST_MOVES, MOST_MOVES, Params, require_moves, state_groups,
    state_names,
)  # fmt: skip
from playground.algorithms.sequence.markov.structure import (
    distance, long_run, settles,
)  # fmt: skip
from playground.core import Array, Dataset, Step, Steps


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Walk"]:
    p, P, n = params.start, params.transitions, None
    if params.source == "labels":
        P, n = counted(data, params)
    pi = long_run(p, P)
    chain = Chain(state_names(data, params), P, n, pi, settles(p, P))
    last = params.moves or MOST_MOVES
    s = walk(p, P, rng.random(1 + last))  # one walker's states
    yield Step(Walk(chain, p, s[:1]), kind="start")

    for t in range(1, last + 1):
        p = move(p, P)
        now = Walk(chain, p, s[: t + 1])
        converged = chain.settles and distance(p, pi) < CLOSE
        may_stop = params.moves is None and t >= FEWEST_MOVES
        if t == last or (may_stop and (converged or not chain.settles)):
            yield Step(now, kind="end", converged=converged)
            return
        yield Step(now, kind="move")


def move(p: Array, P: Array) -> Array:
    """pₜ₊₁(k) = Σⱼ pₜ(j) Pⱼₖ"""
    return p @ P


def counted(data: Dataset, params: Params) -> tuple[Array, Array]:
    """Pⱼₖ = nⱼₖ / Σₗ nⱼₗ. A state that is never left is taken to stay."""
    n = count_moves(data.labels, len(data.classes))
    require_moves(n)
    states = state_groups(data, params)
    n = n[np.ix_(states, states)]
    return row_shares(n, otherwise=np.eye(len(n))), n


@dataclass(frozen=True)
class Chain:
    states: Sequence[str]
    P: Array  # the transitions, (K, K)
    n: Array | None  # the moves that were counted, if any were
    pi: Array  # πP = π. Of many such, the one that this start leads to
    settles: bool  # whether pₜ tends to π, or rotates for ever


@dataclass(frozen=True)
class Walk:
    chain: Chain
    distribution: Array  # pₜ, the prediction of the state at time t
    visited: Array  # the walker's states so far
