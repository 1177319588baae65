"""The passes of fit.py on all times at once. A step is made only where the timeline stops."""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.chains.timeline import times_tracked
from playground.algorithms.families.tracking.exact import exact, product, recurrence
from playground.algorithms.sequence.kalman.fit import Belief, Gaussian, Track, forward, inverse
from playground.algorithms.sequence.kalman.params import Params
from playground.core import Array, Dataset, Step, Steps


class Beliefs(Mapping[int, Gaussian]):
    """Those from the time `first` on, in arrays with a row for every time."""

    def __init__(self, m: Array, P: Array, first: int = 0) -> None:
        self.m, self.P, self.times = m, P, range(first, len(m))

    def __getitem__(self, t: int) -> Gaussian:
        if not self.times.start <= t < self.times.stop:
            raise KeyError(t)
        return self.m[t], self.P[t]

    def __iter__(self) -> Iterator[int]:
        return iter(self.times)

    def __len__(self) -> int:
        return len(self.times)


def stacked(beliefs: Mapping[int, Gaussian], rows: Array) -> Gaussian:
    """From the tables of either fit."""
    if isinstance(beliefs, Beliefs):
        return beliefs.m[rows], beliefs.P[rows]
    chosen = [beliefs[t] for t in rows.tolist()]
    if not chosen:
        return np.empty((0, 1, 1)), np.empty((0, 1, 1))
    return np.array([m for m, _ in chosen]), np.array([P for _, P in chosen])


def needed(data: Dataset, params: Params) -> bool:
    return len(data) > 200


def fit(data: Dataset, params: Params, rng: Generator) -> Steps[Belief]:
    return _steps(data, params, sorted(times_tracked(len(data))))


def warm(data: Dataset, params: Params, rng: Generator, earlier: Belief) -> Steps[Belief]:
    """Only the time at which the timeline ends."""
    return _steps(data, params, [0 if params.question == "smooth" else len(data) - 1])


def _steps(data: Dataset, params: Params, times: list[int]) -> Steps[Belief]:
    track, last = Track(data, params), len(data) - 1
    first = next(forward(track, params))
    m, P = exact(track.z, track.times, params, (first.m, first.P))
    if by_hand := bool(track.predicted):
        m[0, 0], P[0, 0] = track.predicted[0]
    ahead, after = Beliefs(m[:, 0], P[:, 0], int(not by_hand)), Beliefs(m[:, 1], P[:, 1])
    vars(track).update(predicted=ahead, filtered=after)
    if params.question == "smooth":
        yield None
        vars(track).update(smoothed=(back := hindsight(track)))
        for t in reversed(times):
            kind = "turn" if t == last else "smooth"
            yield Step(Belief(kind, t, back.m[t], back.P[t], track), kind=kind, iteration=last - t)
        return
    for t in times:
        if t:
            yield Step(Belief("predict", t, ahead.m[t], ahead.P[t], track), kind="predict", iteration=2 * t - 1)
        kind = "update" if t else first.kind
        yield Step(Belief(kind, t, after.m[t], after.P[t], track), kind=kind, iteration=2 * t)


def hindsight(track: Track) -> Beliefs:
    """What hindsight adds to a belief is J times what it and the update add to the next."""
    times = np.arange(len(track.z))
    m, P = stacked(track.filtered, times)
    if len(times) == 1:
        return Beliefs(m, P)
    m_next, P_next = stacked(track.predicted, times[1:])
    J = product(product(P[:-1], track.F.swapaxes(1, 2)), _inverses(P_next))[::-1]
    more_m = recurrence(J, product(J, (m[1:] - m_next)[::-1]), product)[::-1]
    more_P = recurrence(J, _on_both_sides(J, (P[1:] - P_next)[::-1]), _on_both_sides)[::-1]
    return Beliefs(np.r_[m[:-1] + more_m, m[-1:]], np.r_[P[:-1] + more_P, P[-1:]])


def _on_both_sides(J: Array, P: Array) -> Array:
    return product(product(J, P), J.swapaxes(1, 2))


def _inverses(P: Array) -> Array:
    """By the formula for 2 × 2, except where that would lose digits."""
    if P.shape[-1] == 1:
        return inverse(P)
    diagonal = P[:, 0, 0] * P[:, 1, 1]
    determinant = diagonal - P[:, 0, 1] * P[:, 1, 0]
    is_sound = determinant > 1e-3 * np.abs(diagonal)
    inverses = P[:, ::-1, ::-1] * [[1, -1], [-1, 1]] / np.where(is_sound, determinant, 1)[:, None, None]
    inverses[~is_sound] = inverse(P[~is_sound])
    return inverses
