"""The Kalman filter on all times at once.

The covariances do not depend on what is observed, and soon settle. Given them, the means follow a linear recurrence.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from playground.algorithms.families.tracking.fit import transition
from playground.algorithms.families.tracking.params import Tracking
from playground.core import Array

SETTLED = 4e-16
"""A relative change in a covariance that is only rounding."""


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


def exact(z: Array, times: Array, params: Tracking, first: tuple[Array, Array] | None = None) -> Exact:
    """`first` is m and P after the first observation, if that is not the observation itself, at rest."""
    R, d, steps = params.sigma**2, 1 + (params.motion == "velocity"), np.diff(times)
    start, spread = first or (np.eye(d, 1) * z[0], np.diag([R, params.start_speed**2][:d]))
    P = _covariances(spread, steps, params)
    S = P[:, 0, :1, :1].clip(0) + R
    K = P[:, 0, :, :1] / S
    # m = A m + K z, where A = (I − K H) F.
    A = np.eye(d) - K * np.eye(1, d)
    A[:, :1, :1] = R / S
    if d == 2:
        A[1:, :, 1] += steps[:, None] * A[1:, :, 0]
    # Positions are measured from the first, which keeps their digits.
    origin = np.eye(d, 1) * start[0]
    pulls = K * (z - start[0])[:, None]
    pulls[0] = start - origin
    m = np.empty((len(z), 2, *start.shape))
    m[:, 1] = recurrence(A, pulls, product) + origin
    m[0], m[1:, 0] = start, m[:-1, 1]
    if d == 2:
        m[1:, 0, 0] += steps[:, None] * m[:-1, 1, 1]
    return Exact(m, P)


def _covariances(first: Array, steps: Array, params: Tracking) -> Array:
    """On plain numbers. Once they have settled, they stand for the rest of a stretch of equal steps."""
    R, d = params.sigma**2, len(first)
    starts = np.flatnonzero(np.diff(steps, prepend=-1))
    lengths, Q = np.diff(starts, append=len(steps)), np.zeros((len(starts), 2, 2))
    Q[:, :d, :d] = transition(params, steps[starts])[1]
    xx, xv, vv = [first.item(0), 0.0, 0.0] if d == 1 else first.take([0, 1, 3]).tolist()
    entries, repeats = [xx, xv, vv] * 2, [1]
    for n, length, (Qxx, Qxv, _, Qvv) in zip(
        steps[starts].tolist(), lengths.tolist(), Q.reshape(-1, 4).tolist(), strict=True
    ):
        for left in range(length, 0, -1):
            ax, av, aa = xx + n * (2 * xv + n * vv) + Qxx, xv + n * vv + Qxv, vv + Qvv
            S, was_xx, was_xv, was_vv = (ax + R if ax > 0 else R), xx, xv, vv
            xx, xv, vv = ax / S * R, av / S * R, aa - av / S * av
            entries += ax, av, aa, xx, xv, vv
            if (
                abs(xx - was_xx) <= SETTLED * xx
                and abs(xv - was_xv) <= SETTLED * xv
                and abs(vv - was_vv) <= SETTLED * aa
            ):
                repeats.append(left)
                break
            repeats.append(1)
    return np.array(entries).reshape(-1, 2, 3)[..., np.array([[0, 1], [1, 2]])[:d, :d]].repeat(repeats, axis=0)


def product(left: Array, right: Array) -> Array:
    """`left @ right` for stacks of matrices, which is slow where they are 1 × 1."""
    return left * right if left.shape[-1] == 1 else left @ right


def recurrence(A: Array, b: Array, apply: Callable[[Array, Array], Array]) -> Array:
    """x₀ = b₀ and xₜ = apply(Aₜ, xₜ₋₁) + bₜ, by halving: join neighbours, solve that half, then fill in between."""
    x = b.copy()
    if len(b) > 1:
        x[1::2] = recurrence(product(A[1::2], A[:-1:2]), apply(A[1::2], b[:-1:2]) + b[1::2], apply)
        x[2::2] += apply(A[2::2], x[1:-1:2])
    return x
