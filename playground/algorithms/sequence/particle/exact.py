"""The answer that the particles approach: Kalman's recursion on plain numbers, which is several times as quick."""

from typing import NamedTuple

import numpy as np

from playground.algorithms.families.tracking import Tracking
from playground.core import Array


class Exact(NamedTuple):
    """(times, 2, ...) arrays: before each time's observation, and after it."""

    means: Array
    deviations: Array


def exact(z: Array, params: Tracking) -> Exact:
    Q, R, has_velocity = params.process_sigma**2, params.sigma**2, params.motion == "velocity"
    # A position is one complex number, so that both axes go at once.
    x, *later = (z @ np.array([1, 1j])[: z.shape[1]]).tolist()
    v, xx, xv, vv = 0j, R, 0.0, params.start_speed**2 * has_velocity
    rows = [(x, xx), (x, xx)]
    for seen in later:
        x, xx, xv, vv = x + v, xx + 2 * xv + vv + Q, xv + vv + Q * has_velocity, vv + Q * has_velocity
        rows.append((x, xx))
        S, miss = max(xx, 0) + R, seen - x
        x, v, xx, xv, vv = x + xx / S * miss, v + xv / S * miss, xx * R / S, xv * R / S, vv - xv * xv / S
        rows.append((x, xx))
    means, variances = np.array(rows).T.reshape(2, len(z), 2)
    return Exact(np.stack([means.real, means.imag][: z.shape[1]], axis=-1), np.sqrt(variances.real.clip(0)))
