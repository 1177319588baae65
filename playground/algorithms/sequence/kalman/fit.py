"""Kalman filter: predict, then update. The smoother then goes back.

Along an axis the state is [position] or [position, velocity]. The mean m has
a column for each observed axis. The axes are independent and equally noisy,
so one covariance P serves them all.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.tracking import Tracking, observations
from playground.algorithms.sequence.kalman import Params
from playground.core import Array, Dataset, Step, Steps

Gaussian = tuple[Array, Array]


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Belief"]:
    track = Track(observations(data, params), params)
    for belief in forward(track):
        shown = params.question == "filter"
        yield Step(belief, kind=belief.kind) if shown else None
    if params.question == "smooth":
        for belief in backward(track):
            yield Step(belief, kind=belief.kind)


def forward(track: "Track") -> Iterator["Belief"]:
    """The filter: each state, given the observations so far."""
    m, P = track.start
    track.filtered[0] = m, P
    yield Belief("start", 0, m, P, track)
    for t in range(1, len(track.z)):
        m, P = track.predicted[t] = predict(m, P, track.F, track.Q)
        yield Belief("predict", t, m, P, track)
        m, P = track.filtered[t] = update(m, P, track.z[t], track.R)
        yield Belief("update", t, m, P, track)


def predict(m: Array, P: Array, F: Array, Q: Array) -> Gaussian:
    """m⁻ = F m and P⁻ = F P Fᵀ + Q"""
    return F @ m, F @ P @ F.T + Q


def update(m: Array, P: Array, z: Array, R: float) -> Gaussian:
    """K = P Hᵀ / (H P Hᵀ + R). Return m + K (z − H m) and P − K H P.

    H picks out the position, so H m is m[0] and P Hᵀ is P[:, :1].
    """
    K = P[:, :1] / (P[0, 0] + R)
    return m + K * (z - m[0]), P - K * P[0]


def backward(track: "Track") -> Iterator["Belief"]:
    """The smoother: each state, given all the observations."""
    last = len(track.z) - 1
    ms, Ps = track.smoothed[last] = track.filtered[last]
    yield Belief("turn", last, ms, Ps, track)
    for t in reversed(range(last)):
        (m, P), (m_next, P_next) = track.filtered[t], track.predicted[t + 1]
        J = P @ track.F.T @ inverse(P_next)
        ms, Ps = m + J @ (ms - m_next), P + J @ (Ps - P_next) @ J.T
        track.smoothed[t] = ms, Ps
        yield Belief("smooth", t, ms, Ps, track)


def inverse(P: Array) -> Array:
    """Rounding can make a 2 × 2 covariance singular, which pinv allows."""
    return 1 / P if len(P) == 1 else np.linalg.pinv(P)


class Track:
    """The observations z, the model, and the beliefs so far, by time."""

    def __init__(self, z: Array, params: Tracking) -> None:
        d = 2 if params.motion == "velocity" else 1
        self.z, self.R = z, params.sigma**2
        self.F = np.array([[1.0, 1.0], [0.0, 1.0]])[:d, :d]
        # A push to the velocity moves the position by as much.
        self.Q = np.full((d, d), params.process_sigma**2)
        # The first belief is the first observation, with its noise.
        m = np.array([z[0], np.zeros_like(z[0])])
        P = np.diag([self.R, params.start_speed**2])
        self.start = m[:d], P[:d, :d]
        self.predicted: dict[int, Gaussian] = {}
        self.filtered: dict[int, Gaussian] = {}
        self.smoothed: dict[int, Gaussian] = {}


@dataclass(frozen=True)
class Belief:
    kind: str
    t: int
    m: Array
    P: Array
    track: Track
