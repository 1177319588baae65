"""The answer that the particles approach: Kalman's recursion on plain numbers, which is several times as quick."""

from typing import NamedTuple

import numpy as np

from playground.algorithms.families.tracking.fit import transition
from playground.algorithms.families.tracking.params import Tracking
from playground.core import Array


class Exact(NamedTuple):
    """(observations, 2, ...) arrays: before each observation, and after it."""

    m: Array
    P: Array

    @property
    def means(self) -> Array:
        return self.m[:, :, 0]

    @property
    def deviations(self) -> Array:
        return np.sqrt(self.P[..., 0, 0].clip(0))


def exact(z: Array, times: Array, params: Tracking) -> Exact:
    R, d, steps = params.sigma**2, 1 + (params.motion == "velocity"), np.diff(times)
    Q = np.pad(transition(params, steps)[1], [(0, 0), (0, 2 - d), (0, 2 - d)]).reshape(-1, 4)
    # A position is one complex number, so that both axes go at once.
    x, *later = (z @ np.array([1, 1j])[: z.shape[1]]).tolist()
    v, xx, xv, vv = 0j, R, 0.0, params.start_speed**2 if d == 2 else 0.0
    states, spreads = [x, v] * 2, [xx, xv, vv] * 2
    for seen, n, Qxx, Qxv, Qvv in zip(later, steps.tolist(), *Q.T[[0, 1, 3]].tolist(), strict=True):
        x, xx, xv, vv = x + n * v, xx + n * (2 * xv + n * vv) + Qxx, xv + n * vv + Qxv, vv + Qvv
        states += x, v
        spreads += xx, xv, vv
        S, miss = max(xx, 0) + R, seen - x
        x, v, xx, xv, vv = x + xx / S * miss, v + xv / S * miss, xx * R / S, xv * R / S, vv - xv * xv / S
        states += x, v
        spreads += xx, xv, vv
    m = np.array(states).view(float).reshape(-1, 2, 2, 2)
    P = np.array(spreads).reshape(-1, 2, 3)[..., [[0, 1], [1, 2]]]
    return Exact(m[:, :, :d, : z.shape[1]], P[..., :d, :d])
