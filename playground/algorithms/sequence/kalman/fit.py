"""Kalman filter: predict, then update. The smoother then goes back.

Along an axis the state is [position] or [position, velocity]. The mean m has
a column for each observed axis. The axes are independent, and the noises
along x are a multiple of those along y, so y's covariance P serves both.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.tracking.fit import (
    observations, observed_times, transition,
)  # fmt: skip
from playground.algorithms.sequence.kalman.params import Params
from playground.core import Array, Dataset, Step, Steps

Gaussian = tuple[Array, Array]  # a mean m and a covariance P


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Belief"]:
    track = Track(data, params)
    for belief in forward(track, params):
        shown = params.question == "filter"
        yield Step(belief, kind=belief.kind) if shown else None
    if params.question == "smooth":
        for belief in backward(track):
            yield Step(belief, kind=belief.kind)


def forward(track: "Track", params: Params) -> Iterator["Belief"]:
    """The filter: each state, given the observations so far."""
    z, F, Q, R = track.z, track.F, track.Q, track.R
    # The first belief is the first observation, with its noise.
    m, P = z[:1], np.array([[R]])
    if params.motion == "velocity":
        m = np.vstack([m, np.zeros_like(m)])
        P = np.diag([R, params.start_speed**2])
    if params.start == "manual":  # or else one that is set a step earlier
        ahead = predict(*given_start(params), *transition(params, 1))
        track.predicted[0], (m, P) = ahead, update(*ahead, z[0], R)
    track.filtered[0] = m, P
    yield Belief("update" if track.predicted else "start", 0, m, P, track)
    for t in range(1, len(z)):
        m, P = track.predicted[t] = predict(m, P, F[t - 1], Q[t - 1])
        yield Belief("predict", t, m, P, track)
        m, P = track.filtered[t] = update(m, P, z[t], R)
        yield Belief("update", t, m, P, track)


def given_start(params: Params) -> Gaussian:
    m, deviations = params.start_mean, [params.start_sigma, params.start_speed]
    return m, np.diag(deviations[: len(m)]) ** 2


def predict(m: Array, P: Array, F: Array, Q: Array) -> Gaussian:
    """m⁻ = F m and P⁻ = F P Fᵀ + Q"""
    return F @ m, F @ P @ F.T + Q


def update(m: Array, P: Array, z: Array, R: float) -> Gaussian:
    """K = P Hᵀ / (H P Hᵀ + R). Return m + K (z − H m) and P − K H P.

    H picks out the position: H m is m[0], H P is P[0], and P Hᵀ is P[:, :1].
    """
    K = P[:, :1] / (P[0, 0] + R)
    m, P = m + K * (z - m[0]), P - K * P[0]
    # The same numbers, without the subtraction that a huge P would spoil.
    P[0] = P[:, 0] = K[:, 0] * R
    return m, P


def backward(track: "Track") -> Iterator["Belief"]:
    """The smoother: each state's ms and Ps, given all the observations."""
    last = len(track.z) - 1
    ms, Ps = track.smoothed[last] = track.filtered[last]
    yield Belief("turn", last, ms, Ps, track)
    for t in reversed(range(last)):
        (m, P), (m_next, P_next) = track.filtered[t], track.predicted[t + 1]
        J = P @ track.F[t].T @ inverse(P_next)
        ms, Ps = m + J @ (ms - m_next), P + J @ (Ps - P_next) @ J.T
        track.smoothed[t] = ms, Ps
        yield Belief("smooth", t, ms, Ps, track)


def inverse(P: Array) -> Array:
    """P⁻¹. Rounding can make a 2 × 2 P singular, which pinv allows."""
    if P.shape[-1] == 1:
        return 1 / P
    # After a long gap, the position's variance would drown the velocity's.
    sd = np.sqrt(np.abs(P.diagonal(axis1=-2, axis2=-1))).clip(1e-100)
    scale = sd[..., None] * sd[..., None, :]
    return np.linalg.pinv(P / scale) / scale


class Track:
    """The observations z, the model, and the beliefs so far."""

    def __init__(self, data: Dataset, params: Params) -> None:
        self.z, self.R = observations(data, params), params.sigma**2
        self.times = observed_times(data, params)
        # F[t] and Q[t] lead from observation t to the next, across any gap.
        self.F, self.Q = transition(params, np.diff(self.times))
        self.predicted: dict[int, Gaussian] = {}
        self.filtered: dict[int, Gaussian] = {}
        self.smoothed: dict[int, Gaussian] = {}


@dataclass(frozen=True)
class Belief:
    kind: str  # the step that has just been taken
    t: int
    m: Array
    P: Array
    track: Track
