"""Markov chains. `transitions[j, k]` is the probability of moving from state j to state k."""

import math
from bisect import bisect_right
from dataclasses import dataclass

import numpy as np

from playground.core import Array


def logs(probabilities: Array) -> Array:
    """Zeros become −∞, which every recursion here carries through."""
    with np.errstate(divide="ignore"):
        return np.log(probabilities)


def count_moves(visited: Array, states: int) -> Array:
    """(states, states) counts of each move. A visit of -1 is unknown, so the moves into and out of it are too."""
    before, after = visited[:-1], visited[1:]
    known = (before >= 0) & (after >= 0)
    return np.bincount(before[known] * states + after[known], minlength=states**2).reshape(states, states)


def row_shares(counts: Array, otherwise: Array) -> Array:
    """Each row divided by its total. A row with nothing in it is taken from `otherwise`."""
    totals = counts.sum(axis=1, keepdims=True)
    return np.where(totals > 0, counts / np.where(totals > 0, totals, 1), otherwise)


def sticky(states: int, stay: float = 0.9) -> Array:
    """Stay with one probability, or else move to any other state alike."""
    if states == 1:
        return np.ones((1, 1))
    return np.where(np.eye(states, dtype=bool), stay, round((1 - stay) / (states - 1), 15))


def thresholds(probabilities: Array) -> Array:
    """Running totals that end at exactly 1, so that a uniform draw never picks what has no probability."""
    totals = np.cumsum(probabilities, axis=-1)
    return totals / totals[..., -1:]


def walk(start: Array, transitions: Array, uniforms: Array) -> Array:
    """The states that one walker visits, one for each uniform number in [0, 1)."""
    row, rows = thresholds(start).tolist(), thresholds(transitions).tolist()
    visited = []
    for uniform in uniforms.tolist():
        visited.append(bisect_right(row, uniform))
        row = rows[visited[-1]]
    return np.array(visited, dtype=int)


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
