"""Kalman filter: predict, then update. The smoother then goes back.

Along an axis the state is [position] or [position, velocity]. The mean m has
a column for each observed axis. The axes are independent, and the noises
along x are a multiple of those along y, so y's covariance P serves both.

Where readings are missing, there are predictions with no update between
them. n in a row are one prediction, with Fⁿ and the noise of all n steps.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.tracking import (
    Tracking,
    observations,
    observed_times,
    transition,
)
from playground.algorithms.sequence.kalman.params import Params
from playground.core import Array, Dataset, Step, Steps

Gaussian = tuple[Array, Array]


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Belief"]:
    track = Track(data, params)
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
        F, Q = track.motion_to(t)
        m, P = track.predicted[t] = predict(m, P, F, Q)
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
    m, P = m + K * (z - m[0]), P - K * P[0]
    # The same numbers, without the subtraction that a huge P would spoil.
    P[0] = P[:, 0] = K[:, 0] * R
    return m, P


def backward(track: "Track") -> Iterator["Belief"]:
    """The smoother: each state, given all the observations."""
    last = len(track.z) - 1
    ms, Ps = track.smoothed[last] = track.filtered[last]
    yield Belief("turn", last, ms, Ps, track)
    for t in reversed(range(last)):
        (m, P), (m_next, P_next) = track.filtered[t], track.predicted[t + 1]
        F, _ = track.motion_to(t + 1)
        J = P @ F.T @ inverse(P_next)
        ms, Ps = m + J @ (ms - m_next), P + J @ (Ps - P_next) @ J.T
        track.smoothed[t] = ms, Ps
        yield Belief("smooth", t, ms, Ps, track)


def inverse(P: Array) -> Array:
    """Rounding can make a 2 × 2 covariance singular, which pinv allows."""
    if P.shape[-1] == 1:
        return 1 / P
    # After a long gap, the position's variance would drown the velocity's.
    sd = np.sqrt(np.abs(P.diagonal(0, -2, -1))).clip(1e-100)
    scale = sd[..., None] * sd[..., None, :]
    return np.linalg.pinv(P / scale) / scale


class Track:
    """The observations z, their times, the model, and the beliefs so far."""

    def __init__(self, data: Dataset, params: Tracking) -> None:
        d = 2 if params.motion == "velocity" else 1
        z = observations(data, params)
        self.z, self.R = z, params.sigma**2
        self.times = observed_times(data, params)
        self.steps = np.diff(self.times).tolist()
        counts = sorted(set(self.steps))
        F, Q = transition(params, counts)
        self.motions = {n: (F[i], Q[i]) for i, n in enumerate(counts)}
        # The first belief is the first observation, with its noise.
        m = np.array([z[0], np.zeros_like(z[0])])
        P = np.diag([self.R, params.start_speed**2])
        self.start = m[:d], P[:d, :d]
        self.predicted: dict[int, Gaussian] = {}
        self.filtered: dict[int, Gaussian] = {}
        self.smoothed: dict[int, Gaussian] = {}

    def motion_to(self, t: int) -> tuple[Array, Array]:
        """F and Q from observation t − 1 to observation t.

        For one step, F is [[1]], or with a velocity [[1, 1], [0, 1]], and
        every entry of Q is q².
        """
        return self.motions[self.steps[t - 1]]


@dataclass(frozen=True)
class Belief:
    kind: str
    t: int
    m: Array
    P: Array
    track: Track
