"""A Markov chain's communicating classes and periods."""

import math
from dataclasses import dataclass

import numpy as np

from playground.core import Array


@dataclass(frozen=True, eq=False)
class Structure:
    """What follows from which moves are possible, whatever their probabilities."""

    reaches: Array
    """(states, states) whether a row's state leads to a column's, in no moves or more."""
    closed: list[Array]
    """The states of each communicating class that cannot be left."""
    periods: list[int]
    """Each state's greatest common divisor of return times; 0 where it never returns."""

    @property
    def irreducible(self) -> bool:
        return bool(self.reaches.all())

    @property
    def unique(self) -> bool:
        return len(self.closed) == 1

    @property
    def period(self) -> int | None:
        """The period of every state that can return, if they share one. An irreducible chain's always do."""
        periods = set(self.periods) - {0}
        return periods.pop() if len(periods) == 1 else None


def structure_of(transitions: Array) -> Structure:
    possible, states = transitions > 0, len(transitions)
    moves = np.where(np.eye(states, dtype=bool), 0, np.where(possible, 1, np.inf))
    for via in range(states):
        moves = np.minimum(moves, moves[:, via, None] + moves[via])
    reaches = np.isfinite(moves)
    together = reaches & reaches.T
    closed, periods = [], np.zeros(states, dtype=int)
    for first in np.unique(together.argmax(axis=1)):
        members = np.flatnonzero(together[first])
        # Every cycle's length is a sum of these detours from the shortest routes, and they share its divisors.
        depths = moves[first, members].astype(int)
        detours = depths[:, None] + 1 - depths
        periods[members] = math.gcd(*detours[possible[np.ix_(members, members)]].tolist())
        if reaches[first].sum() == len(members):
            closed.append(members)
    return Structure(reaches, closed, periods.tolist())
