"""The forward, backward and Viterbi recursions of a hidden Markov model.

All work in logs, so neither long sequences nor zeros trouble them. Arrays over time are (states, n). The functions
are generators that yield None, where a fit can be dropped, and return their answer.
"""

from collections.abc import Generator
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias, TypeVar

import numpy as np

from playground.core import Array
from playground.maths.chains import logs
from playground.maths.emissions import Emissions

T = TypeVar("T")
Work: TypeAlias = Generator[None, None, T]

FEW_STATES = 5
"""Up to here, multiplying matrices in bulk beats a loop over time, although it is cubic in the states."""
BATCH = 300_000
"""The sums between two chances to drop the fit."""


@dataclass(frozen=True, eq=False)
class Hmm:
    start: Array
    transitions: Array
    emissions: Emissions


class Impossible(Exception):
    """The observation at `time` has probability 0, given those before it."""

    def __init__(self, time: int) -> None:
        super().__init__(time)
        self.time = time


@dataclass(frozen=True, eq=False)
class Beliefs:
    log_emitted: Array
    """log p(xₜ | state)"""
    log_filtered: Array
    """log p(state | x₁ … xₜ)"""
    log_later: Array
    """log p(xₜ₊₁ … xₙ | state), scaled so that the largest at each time is 1"""
    predicted: Array
    """p(state | x₁ … xₜ₋₁)"""
    filtered: Array
    smoothed: Array
    log_evidence: Array
    """(n,) log p(xₜ | x₁ … xₜ₋₁)"""

    @property
    def log_likelihood(self) -> float:
        return float(self.log_evidence.sum())


@dataclass(frozen=True, eq=False)
class BestPaths:
    log_scores: Array
    """The log probability of the best path into each state, less that of the best of them."""
    came_from: Array
    """The state before, on that path. The first column means nothing."""
    path: Array
    """(n,) the likeliest sequence of states."""

    def up_to(self, time: int) -> Array:
        """The likeliest path given only the observations so far."""
        return _traced_back(self.log_scores, self.came_from, time)


@dataclass(frozen=True, eq=False)
class Answers:
    """Filtering, smoothing and Viterbi, for one model and one sequence."""

    hmm: Hmm
    beliefs: Beliefs
    best: BestPaths

    @cached_property
    def states(self) -> dict[str, Array]:
        """The state that each method picks at each time."""
        return {
            "Filter": self.beliefs.filtered.argmax(axis=0),
            "Smooth": self.beliefs.smoothed.argmax(axis=0),
            "Viterbi": self.best.path,
        }

    @property
    def forecast(self) -> Array:
        """The belief about the state after the last observation's."""
        filtered = self.beliefs.filtered
        return filtered[:, -1] @ self.hmm.transitions if filtered.size else self.hmm.start


def answer(hmm: Hmm, observed: Array) -> Work[Answers]:
    beliefs = yield from forward_backward(hmm, observed)
    return Answers(hmm, beliefs, (yield from viterbi(hmm, beliefs.log_emitted)))


def forward_backward(hmm: Hmm, observed: Array) -> Work[Beliefs]:
    emitted, moves = hmm.emissions.log_likelihoods(observed), logs(hmm.transitions)

    # Predict: p(k) = Σⱼ Pⱼₖ qₜ₋₁(j).  Update: qₜ(k) ∝ p(xₜ | k) p(k).
    predicted = yield from sweep(logs(hmm.start), moves, emitted, np.logaddexp)
    impossible = np.isneginf(predicted + emitted).all(axis=0)
    if impossible.any():
        raise Impossible(int(impossible.argmax()))
    predicted, _ = normalised(predicted)
    filtered, evidence = normalised(predicted + emitted)

    # βₜ(j) = Σₖ Pⱼₖ p(xₜ₊₁ | k) βₜ₊₁(k) is the same sweep, against the arrows and against time.
    later = (yield from sweep(np.zeros(len(moves)), moves.T, emitted[:, ::-1], np.logaddexp))[:, ::-1]
    smoothed, _ = normalised(filtered + later)
    return Beliefs(emitted, filtered, later, np.exp(predicted), np.exp(filtered), np.exp(smoothed), evidence)


def viterbi(hmm: Hmm, emitted: Array) -> Work[BestPaths]:
    """The filter with max for Σ: δₜ(k) = p(xₜ | k) maxⱼ Pⱼₖ δₜ₋₁(j). Then follow the winners back."""
    moves = logs(hmm.transitions)
    scores = _levelled((yield from sweep(logs(hmm.start), moves, emitted, np.maximum)) + emitted)
    came_from = np.zeros(emitted.shape, dtype=np.int8)
    for state in range(len(moves)):
        came_from[state, 1:] = (scores[:, :-1] + moves[:, state, None]).argmax(axis=0)
        yield None
    return BestPaths(scores, came_from, _traced_back(scores, came_from, emitted.shape[1] - 1))


def _traced_back(scores: Array, came_from: Array, last: int) -> Array:
    backwards = scores[:, last : last + 1].argmax(axis=0).tolist()
    for time in range(last, 0, -1):
        backwards.append(came_from.item(backwards[-1], time))
    return np.array(backwards[::-1], dtype=int)


def expected_moves(hmm: Hmm, beliefs: Beliefs) -> Work[Array]:
    """(states, states) how often each move is expected to have been made, given all the observations."""
    moves = logs(hmm.transitions)[:, :, None]
    before, after = beliefs.log_filtered[:, :-1], _levelled(beliefs.log_emitted + beliefs.log_later)[:, 1:]
    totals, size = np.zeros(hmm.transitions.shape), BATCH // moves.size
    for first in range(0, before.shape[1], size):
        pairs = before[:, None, first : first + size] + moves + after[:, first : first + size]
        pairs = np.exp(pairs - pairs.max(axis=(0, 1)))
        totals += pairs @ (1 / pairs.sum(axis=(0, 1)))
        yield None
    return totals


def normalised(log_weights: Array) -> tuple[Array, Array]:
    """The logs of each column's shares, and of its total."""
    peaks = log_weights.max(axis=0)
    relative = log_weights - peaks
    totals = np.log(np.exp(relative).sum(axis=0))
    return relative - totals, peaks + totals


def sweep(first: Array, moves: Array, emitted: Array, add: np.ufunc) -> Work[Array]:
    """v₀ = first and vₜ₊₁(k) = addⱼ (vₜ(j) + emittedₜ(j) + movesⱼₖ), each shifted so that its largest is 0."""
    states, length = emitted.shape
    few = states <= FEW_STATES
    carry, size = (by_halving, BATCH // (states**3 + 20)) if few else (one_by_one, BATCH // (states**2 + 300))
    emitted, values = _levelled(emitted), np.empty((states, length))
    values[:, :1] = _levelled(first)[:, None]
    for time in range(0, length - 1, size):
        stop = min(time + size, length - 1)
        values[:, time + 1 : stop + 1] = carry(values[:, time], emitted[:, None, time:stop] + moves[:, :, None], add)
        yield None
    return values


def one_by_one(vector: Array, matrices: Array, add: np.ufunc) -> Array:
    """(states, m) products of a vector with the first 1, 2, … m of (states, states, m) matrices, all in logs."""
    products = np.empty(matrices.shape[1:])
    for time in range(matrices.shape[2]):
        products[:, time] = vector = _levelled(add.reduce(vector[:, None] + matrices[:, :, time]))
    return products


def by_halving(vector: Array, matrices: Array, add: np.ufunc) -> Array:
    """`one_by_one` in log m array operations: multiply neighbours, solve that half, then fill in between."""
    states, _, length = matrices.shape
    products = np.empty((states, length + 1))
    products[:, 0] = vector
    if length > 1:
        left, right = matrices[:, :, :-1:2], matrices[:, :, 1::2]
        pairs = add.reduce(left.transpose(1, 0, 2)[:, :, None] + right[:, None])
        products[:, 2::2] = by_halving(vector, _levelled(pairs, axis=(0, 1)), add)
    products[:, 1::2] = _levelled(add.reduce(products[:, None, :-1:2] + matrices[:, :, ::2]))
    return products[:, 1:]


def _levelled(log_weights: Array, axis: int | tuple[int, int] = 0) -> Array:
    """Shifted so that the largest is 0, which keeps the digits of the differences. All −∞ stays so."""
    return log_weights - log_weights.max(axis=axis, initial=-1e300)
