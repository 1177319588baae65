"""The parameters of a hidden Markov model from data: counted where the states are known, else by Baum-Welch."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from playground.core import Array, Dataset, point_uniforms
from playground.maths.chains import count_moves, row_shares, sticky
from playground.maths.emissions import Gaussians, Symbols, axis_units
from playground.maths.recursions import Beliefs, Hmm, Work, expected_moves, forward_backward

MAX_ROUNDS = 300
TOLERANCE = 1e-5
"""The gain in log-likelihood, for each observation, below which the rounds stop."""
SAMPLE = 2000
"""A guess at the means looks at about this many observations."""
GUESSES = 4
"""A start is the tightest of this many guesses, which cost far less than a restart."""


@dataclass(frozen=True, eq=False)
class Round:
    """Parameters, and the E step's beliefs under them."""

    number: int
    hmm: Hmm
    beliefs: Beliefs
    converged: bool

    @property
    def last(self) -> bool:
        return self.converged or self.number == MAX_ROUNDS


def baum_welch(hmm: Hmm, observed: Array) -> Iterator[Round | None]:
    before = -np.inf
    for number in range(MAX_ROUNDS + 1):
        beliefs = yield from forward_backward(hmm, observed)
        now = Round(number, hmm, beliefs, beliefs.log_likelihood - before < TOLERANCE * len(observed))
        yield now
        if now.last:
            return
        moves = yield from expected_moves(hmm, beliefs)
        emissions = hmm.emissions.refitted(observed, beliefs.smoothed)
        hmm = Hmm(beliefs.smoothed[:, 0].copy(), row_shares(moves, hmm.transitions), emissions)
        before = beliefs.log_likelihood


def best_start(starts: list[Hmm], observed: Array) -> Work[tuple[Hmm, list[float]]]:
    """The start that ends highest, and where each ends. A collapsed state's likelihood is spurious, so it loses."""
    if len(starts) == 1:
        return starts[0], []
    ends = []
    for start in starts:
        for now in baum_welch(start, observed):
            if now and now.last:
                ends.append((not now.hmm.emissions.collapsed, now.beliefs.log_likelihood))
            yield None
    # Ends that differ by less than the stopping rule can tell are one answer; the first keeps the colours steady.
    sound, highest = max(ends)
    close = [end[0] == sound and end[1] >= highest - 10 * TOLERANCE * len(observed) for end in ends]
    return starts[close.index(True)], [log_likelihood for _, log_likelihood in ends]


def random_start(data: Dataset, observed: Array, states: int, rng: Generator) -> Hmm:
    emissions: Gaussians | Symbols
    if observed.ndim == 1:
        table = data.class_counts * rng.gamma(2, size=(states, len(data.classes)))
        emissions = Symbols(table / table.sum(axis=1, keepdims=True))
    else:
        units = axis_units(observed)
        rows = np.argsort(data.ids)[:: 1 + len(data) // SAMPLE]
        scaled = (observed[rows] - observed[0]) / units
        guesses = [_spread_out(scaled, -np.log(point_uniforms(data.ids[rows], rng, states))) for _ in range(GUESSES)]
        means = min(guesses, key=lambda guess: ((scaled - guess[nearest_mean(scaled, guess)]) ** 2).sum())
        order = colour_order(nearest_mean(scaled, means), data.labels[rows], states)
        emissions = Gaussians(observed[0] + means[order] * units, np.tile(np.diag(units**2) / states, (states, 1, 1)))
    return Hmm(np.full(states, 1 / states), sticky(states, 0.8), emissions)


def nearest_mean(observed: Array, means: Array) -> Array:
    return ((observed[:, None] - means) ** 2).sum(axis=2).argmin(axis=1)


def _spread_out(observed: Array, clocks: Array) -> Array:
    """k-means++, by a race of exponential clocks that stay with their points."""
    chosen, gaps = [clocks[:, 0].argmin()], np.full(len(observed), np.inf)
    for clock in clocks.T[1:]:
        gaps = np.minimum(gaps, ((observed - observed[chosen[-1]]) ** 2).sum(axis=1))
        chosen.append((gaps / clock).argmax())
    return observed[chosen]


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
