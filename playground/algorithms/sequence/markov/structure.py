"""What a Markov chain does in the long run: its classes, periods and stationary distribution."""

import math
from dataclasses import dataclass

import numpy as np

from playground.algorithms.families.chains.fit import logs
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


def long_run(start: Array, transitions: Array) -> Array:
    """The long-run average of the distribution from this start. It is stationary, and with one closed class unique."""
    closed = structure_of(transitions).closed
    arrived, moves = logs(start), logs(transitions)
    for passing in np.setdiff1d(np.arange(len(start)), np.concatenate(closed)):
        moves[passing, passing] = -np.inf
        exits = moves[passing] - np.logaddexp.reduce(moves[passing])
        arrived, moves = np.logaddexp(arrived, arrived[passing] + exits), _bypassed(moves, passing, exits)
    shares = np.zeros(len(start))
    for members in closed:
        shares[members] = np.exp(arrived[members]).sum() * _stationary(transitions[np.ix_(members, members)])
    return shares / shares.sum()


def _bypassed(moves: Array, state: int, exits: Array) -> Array:
    """Log transitions in which a move into the state goes straight on to where it would come out."""
    moves = np.logaddexp(moves, moves[:, state, None] + exits)
    moves[:, state] = -np.inf
    return moves


def _stationary(transitions: Array) -> Array:
    """Grassmann, Taksar and Heyman's elimination. It never subtracts, so a bridge of 10⁻²⁰ is no trouble."""
    moves = logs(transitions)
    for last in range(len(moves) - 1, 0, -1):
        moves[:last, last] -= np.logaddexp.reduce(moves[last, :last])
        moves[:last, :last] = np.logaddexp(moves[:last, :last], moves[:last, last, None] + moves[last, :last])
    weights = np.zeros(len(moves))
    for state in range(1, len(moves)):
        weights[state] = np.logaddexp.reduce(weights[:state] + moves[:state, state])
    return np.exp(weights - np.logaddexp.reduce(weights))


def distance(first: Array, second: Array) -> float:
    """Total variation: the probability that must be moved to turn one distribution into the other."""
    return float(np.abs(first - second).sum() / 2)


def settles(start: Array, transitions: Array) -> bool:
    """Whether the distribution has a limit. A periodic chain's has one too, from a start that is evenly spread."""
    structure = structure_of(transitions)
    cycle = math.lcm(*(structure.periods[members[0]] for members in structure.closed))
    if cycle == 1:
        return True
    every_cycle = np.linalg.matrix_power(transitions, cycle)
    return distance(long_run(start, every_cycle), long_run(start, transitions)) < 1e-9
