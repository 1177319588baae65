"""Where a hidden Markov model's parameters come from: the form, the labels, or Baum-Welch from a random start."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from playground.algorithms.families.chains.fit import count_moves, row_shares
from playground.algorithms.sequence.hmm.params import Params
from playground.algorithms.sequence.hmm.emissions import Gaussians, Symbols, axis_units
from playground.algorithms.sequence.hmm.hand_set import SAMPLE, nearest_mean, observed_axes, sticky
from playground.algorithms.sequence.hmm.trellis import Hmm, Trellis
from playground.core import Array, Dataset, Step
from playground.numerics.seeding import kmeans_plus_plus

MAX_ROUNDS = 300
TOLERANCE = 1e-5
"""The gain in log-likelihood, for each observation, below which the rounds stop."""
GUESSES = 4
"""A start is the tightest of this many guesses, which cost far less than a restart."""
Rounds: TypeAlias = Iterator[tuple[str, Trellis] | None]
Learning: TypeAlias = Generator[Step["Round"] | None, None, Step[Any]]


@dataclass(frozen=True, eq=False)
class Round:
    hmm: Hmm
    gamma: Array
    """(states, n) from the latest E step. It is only drawn, so it is kept small."""
    ends: Sequence[float]
    """The log-likelihood at which each restart ends."""


def learn(
    data: Dataset, x: Array, params: Params, rng: np.random.Generator, baum_welch: Callable[[Hmm, Array], Rounds]
) -> Learning:
    """The rounds from the start that ends highest. A collapsed state's likelihood is spurious, so it loses."""
    starts, ends = [], []
    for _ in range(params.restarts):
        starts.append(random_start(data, x, params.states, rng))
        yield None
    for start in starts if len(starts) > 1 else ():
        end = yield from until_converged(baum_welch(start, x), None)
        ends.append((not end.model.hmm.emissions.collapsed, end.metrics["log-likelihood"]))
    # Ends that differ by less than the stopping rule can tell are one answer; the first keeps the colours steady.
    sound, highest = max(ends, default=(True, 0))
    close = (i for i, end in enumerate(ends) if end[0] == sound and end[1] >= highest - 10 * TOLERANCE * len(x))
    start = starts[next(close, 0)]
    first = Round(start, np.zeros((params.states, len(x)), np.float16), [end[1] for end in ends])
    return (yield from until_converged(baum_welch(start, x), first))


def until_converged(rounds: Rounds, now: Round | None) -> Learning:
    """Shows the rounds, if given a first, and returns the step that ends them, with its tables as the model."""
    number, before = 0, -np.inf
    while True:
        while (half := next(rounds)) is None:
            yield None
        kind, tab = half
        metrics = {"log-likelihood": (score := float(tab.log_evidence.sum()))}
        if now:
            gamma = np.exp(tab.log_gamma.T).astype(np.float16) if kind == "expect" else now.gamma
            now = Round(tab.hmm, gamma, now.ends)
        yield Step(now, kind=kind, iteration=number, metrics=metrics) if now else None
        if kind == "expect":
            number, before = number + 1, score
        elif (converged := score - before < TOLERANCE * tab.T) or number == MAX_ROUNDS:
            return Step(tab, kind="done", iteration=number, metrics=metrics, converged=converged)


def random_start(data: Dataset, observed: Array, states: int, rng: np.random.Generator) -> Hmm:
    emissions: Gaussians | Symbols
    if observed.ndim == 1:
        table = data.class_counts * rng.gamma(2, size=(states, len(data.classes)))
        emissions = Symbols(table / table.sum(axis=1, keepdims=True))
    else:
        units = axis_units(observed)
        rows = np.argsort(data.ids)[:: 1 + len(data) // SAMPLE]
        scaled = (observed[rows] - observed[0]) / units
        plane = np.pad(scaled, ((0, 0), (2 - scaled.shape[1], 0)))
        guesses = [scaled[kmeans_plus_plus(plane, data.ids[rows], states, rng)] for _ in range(GUESSES)]
        means = min(guesses, key=lambda guess: ((scaled - guess[nearest_mean(scaled, guess)]) ** 2).sum())
        order = colour_order(nearest_mean(scaled, means), data.labels[rows], states)
        emissions = Gaussians(observed[0] + means[order] * units, np.tile(np.diag(units**2) / states, (states, 1, 1)))
    return Hmm(np.full(states, 1 / states), sticky(states, 0.8), emissions)


def colour_order(nearest: Array, labels: Array, states: int) -> Array:
    """States have no order of their own, so number each like the label that it mostly covers."""
    known = (labels >= 0) & (labels < states)
    overlap = np.bincount(labels[known] * states + nearest[known], minlength=states**2).reshape(states, states)
    order = np.zeros(states, dtype=int)
    for _ in range(states):
        label, state = divmod(int(overlap.argmax()), states)
        order[label] = state
        overlap[label] = overlap[:, state] = -1
    return order


def given_parameters(data: Dataset, x: Array, params: Params) -> Hmm:
    if params.source == "labels":
        return counted(data, x)
    gaussians = Gaussians.round(params.means[:, observed_axes(params)], params.sigma)
    emissions = gaussians if params.emission == "gaussian" else Symbols(params.emissions)
    return Hmm(params.start, params.transitions, emissions)


def counted(data: Dataset, observed: Array) -> Hmm:
    """The labels are the states. A class with no points is a state that is never entered."""
    states, shares = len(data.classes), data.class_counts / data.class_counts.sum()
    members = (data.labels == np.arange(states)[:, None]).astype(float)
    wide = np.tile(np.diag(axis_units(observed) ** 2) / 4, (states, 1, 1))
    fitted = Gaussians(np.tile(observed[0], (states, 1)), wide).refitted(observed, members)
    # Too few points, or points in a line, give no width: such a class borrows that of the others.
    weights = shares.copy()
    weights[list(fitted.collapsed)] = 0
    covariances = fitted.covariances.copy()
    covariances[list(fitted.collapsed)] = np.average(covariances, 0, weights) if weights.any() else wide[0]
    return Hmm(shares, row_shares(count_moves(data.labels, states), shares), replace(fitted, covariances=covariances))
