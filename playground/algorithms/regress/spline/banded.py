"""The smoothing spline in linear time: its banded equations, eliminated from each end.

The unknowns are the height and the slope at each knot. What the points to one side say of those two is a quadratic
form, which is carried from knot to knot. The usual five-band matrix divides by the gaps, and loses every digit where
two x nearly tie. Here the form is made of sums of positive terms, and loses none.
"""

from dataclasses import dataclass

import numpy as np

from playground.core import Array
from playground.numerics.work import Work

LEAST_PENALTY, MOST_PENALTY = 1e-20, 1e60
"""With x from 0 to 1. At the least, x that differ only by rounding still count as one."""
BETWEEN_PAUSES = 4000


@dataclass(frozen=True, eq=False)
class Knots:
    """The distinct x in order, with the number of points at each and their mean y."""

    x: Array
    counts: Array
    y: Array

    @staticmethod
    def of(x: Array, y: Array) -> "Knots":
        distinct, places, counts = np.unique(x, return_inverse=True, return_counts=True)
        level = y.mean()
        return Knots(distinct, counts, level + np.bincount(places, y - level) / counts)

    @property
    def span(self) -> float:
        return float(self.x[-1] - self.x[0])

    @property
    def gaps(self) -> Array:
        """As shares of the span."""
        return np.diff(self.x) / self.span

    def curve(self, heights: Array, slopes: Array, x: Array) -> Array:
        """Cubic between the knots and straight beyond them. The last axis is the knots', and slopes are per span."""
        inside = np.clip(x, self.x[0], self.x[-1])
        left = np.minimum(self.x.searchsorted(inside, side="right"), len(self.x) - 1) - 1
        width = self.x[left + 1] - self.x[left]
        t, start, first, second = (
            (inside - self.x[left]) / width,
            heights[..., left],
            slopes[..., left],
            slopes[..., left + 1],
        )
        rise = (heights[..., left + 1] - start) * (t * t * (3 - 2 * t))
        bend = (first * (1 - t) - second * t) * (t * (1 - t) * width / self.span)
        return start + rise + bend + np.where(x < inside, first, second) * ((x - inside) / self.span)


@dataclass(frozen=True, eq=False)
class Smoothed:
    heights: Array
    slopes: Array
    df: float
    roughness: float


def smoothed(knots: Knots, penalty: float) -> Work[Smoothed]:
    gaps, level = knots.gaps, knots.y.mean()
    w, y = knots.counts / np.clip(penalty / knots.span**3, LEAST_PENALTY, MOST_PENALTY), knots.y - level
    a, b, c, det, p, q, u, v = yield from _from_the_left(gaps, w, y)
    # Seen in a mirror, the slope changes its sign.
    a2, b2, c2, det2, p2, q2, u2, v2 = (yield from _from_the_left(gaps[::-1], w[::-1], y[::-1]))[:, ::-1]
    # Both sides together, still without the knot's own points.
    others = det + det2 + a * c2 + a2 * c + 2 * b * b2
    height = u + u2 + c * p2 - b * q2 + c2 * p - b2 * q
    slope = v - v2 + b * p2 - a * q2 - b2 * p + a2 * q
    own = w * (c + c2)
    whole = others + own
    heights, slopes = (height + own * y) / whole, (slope + w * ((b - b2) * y + q - q2)) / whole
    # f‴ jumps at each knot by its weighted residual, and f″ is straight between knots.
    curvature = curvatures(w * (others * y - height) / whole, gaps)
    left, right = curvature[:-1], curvature[1:]
    roughness = float(gaps @ (left * left + left * right + right * right)) / 3 / knots.span**3
    return Smoothed(level + heights, slopes, float((own / whole).sum()), roughness)


def curvatures(jumps: Array, gaps: Array) -> Array:
    """f″ at the knots of a natural spline, from the jumps of f‴."""
    result = np.zeros(jumps.shape)
    (jumps[..., :-1].cumsum(axis=-1) * gaps).cumsum(axis=-1, out=result[..., 1:])
    return result


def _from_the_left(gaps: Array, weights: Array, heights: Array) -> Work[Array]:
    """For each knot, the cost sᵀJs − 2(p, q)·s that all before it put on s = (f, f′).

    J is [[a, −b], [−b, c]]. Its determinant, and (u, v) = det × J⁻¹(p, q), are carried too, to avoid subtracting.
    """
    a = b = c = det = p = q = u = v = 0.0
    forms = [0.0] * 8
    for knot, (h, w, y) in enumerate(zip(gaps.tolist(), weights.tolist(), heights.tolist(), strict=False), start=1):
        # Take in this knot's points.
        pull = w * y
        a += w
        det += w * c
        p += pull
        u += c * pull
        v += b * pull + w * q
        # Cross the gap, with the curve that bends least.
        ha, hdet, hv = h * a, h * det, h * v
        keep = 1.0 / (1.0 + h * (c + h * (b + (ha + 0.25 * h * hdet) / 3.0)))
        c = (c + h * (b + b + ha + h * hdet / 3.0)) * keep
        b = (b + ha + 0.5 * h * hdet) * keep
        a = (a + hdet) * keep
        q = (q - h * (p + h * (0.5 * u + hv / 6.0))) * keep
        p = (p + h * (u + 0.5 * hv)) * keep
        u = (u + hv) * keep
        v *= keep
        det *= keep
        forms += a, b, c, det, p, q, u, v
        if not knot % BETWEEN_PAUSES:
            yield None
    return np.fromiter(forms, float, len(forms)).reshape(-1, 8).T
