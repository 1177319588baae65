"""A hidden Markov model's parameters, and the tables that the passes over a sequence fill in."""

from collections import deque
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import TypeAlias

import numpy as np

from playground.algorithms.families.chains.fit import logs
from playground.algorithms.sequence.hmm.emissions import Emissions
from playground.core import Array
from playground.numerics.exponentials import log_sum_exp

MAX_TIMES = 300
Pass: TypeAlias = Iterator[tuple[str, int]]
logsumexp = np.logaddexp.reduce


@dataclass(frozen=True, eq=False)
class Hmm:
    start: Array
    P: Array
    emissions: Emissions


class Trellis:
    """Each table has a row for each time and a column for each state. A row is written once."""

    def __init__(self, hmm: Hmm, x: Array) -> None:
        self.hmm, self.x, self.T = hmm, x, len(x)
        self.log_start, self.log_P = logs(hmm.start), logs(hmm.P)
        self.log_emitted = hmm.emissions.log_likelihoods(x).T  # p(xₜ | k)
        self.log_b = levelled(self.log_emitted.T).T  # the same, relative to the best state
        # Stored state by state, which suits arithmetic on all times at once.
        tables = np.zeros((5, len(hmm.P), self.T)).transpose(0, 2, 1)
        self.log_p, self.log_q, self.log_beta, self.log_gamma, self.log_delta = tables
        self.came_from, self.path = np.zeros(self.log_b.shape, np.int8), np.zeros(self.T, int)

    @cached_property
    def log_evidence(self) -> Array:
        """log p(xₜ | x₁ … xₜ₋₁), whose sum is the log-likelihood."""
        return log_sum_exp((self.log_p + self.log_emitted).T, axis=0)

    @cached_property
    def states(self) -> dict[str, Array]:
        """The state at each time, by question."""
        return {"filter": self.log_q.argmax(axis=1), "smooth": self.log_gamma.argmax(axis=1), "viterbi": self.path}

    def forecast(self, kind: str, t: int) -> Array:
        """The log belief about the state of the next observation that this step has yet to see."""
        coming = t + (kind != "predict")
        if kind in ("predict", "update", "extend") and coming < self.T:
            return self.log_p[coming]
        return logsumexp(self.log_q[-1, :, None] + self.log_P) if self.T else self.log_start

    def path_up_to(self, last: int) -> Array:
        """The likeliest path given only the observations so far."""
        backwards = self.log_delta[last : last + 1].argmax(axis=1).tolist()
        for t in range(last, 0, -1):
            backwards.append(self.came_from.item(t, backwards[-1]))
        return np.array(backwards[::-1], dtype=int)

    def first_impossible(self) -> Generator[None, None, int | None]:
        """The first time whose observation has probability 0, given those before it."""
        emits, reached, moves = self.log_emitted > -np.inf, self.hmm.start > 0, self.hmm.P > 0
        for t in () if emits.all() else range(self.T):
            if not (reached := reached & emits[t]).any():
                return t
            reached = reached @ moves
            if t % 2000 == 0:
                yield None
        return None


def levelled(log_weights: Array, axis: int | tuple[int, int] = 0) -> Array:
    """Shifted so that the largest is 0, which keeps the digits of the differences. All −∞ stays so."""
    return log_weights - log_weights.max(axis=axis, initial=-1e300)


def finish(*passes: Pass) -> None:
    deque(chain(*passes), maxlen=0)


def times(length: int) -> list[int]:
    """Every time of a short sequence. Of a long one, the opening ones and evenly spaced others up to the last."""
    opening = MAX_TIMES // 3
    if length <= MAX_TIMES:
        return list(range(length))
    return [*range(opening), *np.linspace(opening, length - 1, MAX_TIMES - opening).round().astype(int).tolist()]


def shown(steps: Pass, length: int) -> Pass:
    """The steps at those times. With no observations, one step shows the model."""
    kept = set(times(length))
    return (step for step in steps if step[1] in kept) if length else iter([("done", 0)])
