"""Markov chain: the next state depends on the present one alone.

Pⱼₖ is the chance of moving from state j to state k.
"""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.chains.fit import (
    count_moves, row_shares, walk,
)  # fmt: skip
from playground.algorithms.sequence.markov.params import Params
from playground.core import Array, Dataset, Step, Steps

CLOSE = 0.001  # within this distance of π, the distribution has converged
FEWEST_MOVES, MOST_MOVES = 30, 300


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Walk"]:
    p, P, n = params.start, params.transitions, None
    if params.source == "labels":
        used = np.flatnonzero(data.class_counts)  # an empty class is no state
        n = count_moves(data.labels, len(data.classes))[np.ix_(used, used)]
        P = row_shares(n, otherwise=np.eye(len(n)))  # never left, so it stays
    chain = Chain(P, n, long_run(p, P), settles(p, P))
    last = params.moves or MOST_MOVES
    s = walk(p, P, rng.random(1 + last))  # one walker's states
    yield Step(Walk(chain, p, s[:1]), kind="start")

    for t in range(1, last + 1):
        p = move(p, P)
        now = Walk(chain, p, s[: t + 1])
        converged = chain.settles and distance(p, chain.pi) < CLOSE
        may_stop = params.moves is None and t >= FEWEST_MOVES
        if t == last or (may_stop and (converged or not chain.settles)):
            yield Step(now, kind="end", converged=converged)
            return
        yield Step(now, kind="move")


def move(p: Array, P: Array) -> Array:
    """pₜ₊₁(k) = Σⱼ pₜ(j) Pⱼₖ"""
    return p @ P


def distance(p: Array, q: Array) -> float:
    """Total variation: the probability to be moved to turn p into q."""
    return float(np.abs(p - q).sum() / 2)


def long_run(p: Array, P: Array) -> Array:
    """The π with πP = π that p leads to, by squaring the matrix."""
    # Staying put half of the time keeps π, and breaks every cycle.
    Q = (P + np.eye(len(P))) / 2
    for _ in range(1100):  # 2¹¹⁰⁰ moves outlast the smallest probability
        before, Q = Q, power(Q, 2)
        if (np.abs(Q - before) <= 1e-12 * Q).all():
            break
    return p @ Q


def settles(p: Array, P: Array) -> bool:
    """Whether pₜ tends to π. If not, it rotates for ever."""
    cycle = P  # it becomes K! moves, which is a multiple of every period
    for k in range(2, len(P) + 1):
        cycle = power(cycle, k)
    return distance(long_run(p, cycle), long_run(p, P)) < 1e-9


def power(P: Array, k: int) -> Array:
    """Pᵏ. Its rows are scaled to sum to 1, or rounding would build up."""
    Q = np.linalg.matrix_power(P, k)
    return Q / Q.sum(axis=1, keepdims=True)


@dataclass(frozen=True)
class Chain:
    P: Array  # the transitions, (K, K)
    n: Array | None  # the moves that were counted, if any were
    pi: Array  # the stationary distribution that this start leads to
    settles: bool


@dataclass(frozen=True)
class Walk:
    chain: Chain
    distribution: Array  # pₜ, the prediction of the state at time t
    visited: Array  # the walker's states so far
