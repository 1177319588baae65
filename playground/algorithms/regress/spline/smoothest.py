"""The smoothest of the Demmler–Reinsch basis functions, by Lanczos's method, without the n × n matrix."""

from functools import cached_property

import numpy as np

from playground.algorithms.regress.spline.banded import Knots, curvatures
from playground.algorithms.regress.spline.fit import NaturalSplines
from playground.core import Array

MOST_FUNCTIONS = 40
DIRECTIONS = 72
"""So many settle that many functions."""


class Smoothest(NaturalSplines):
    """It holds only the first `MOST_FUNCTIONS`, and finds them when they are first asked for."""

    def __init__(self, points: Knots) -> None:
        vars(self).update(knots=points.x)
        self.points, self.gaps, self.roots = points, points.gaps, np.sqrt(points.counts)
        self._halves = self.gaps / 2

    @cached_property
    def roughness(self) -> Array:
        return self._found[0] / self.points.span**3

    @cached_property
    def least_squares(self) -> Array:
        """Bᵀy"""
        _, mixtures, directions = self._found
        level = self.points.y.mean()
        weights = mixtures @ (directions @ (self.roots * (self.points.y - level)))
        weights[0] += level * np.linalg.norm(self.roots)
        return weights

    def weighted(self, x: Array, theta: Array) -> Array:
        roughness, mixtures, directions = self._found
        size, lines = len(theta), directions[:2]
        heights, slopes = self._integrated((theta.T * roughness[:size]) @ mixtures[:size] @ directions * self.roots)
        # Integration leaves the line open. The first two weights say what it is.
        line = (theta.T @ mixtures[:size, :2] - (heights * self.roots) @ lines.T) @ (lines / self.roots)
        return self.points.curve(heights + line, slopes + line[..., -1:] - line[..., :1], x).T

    def _integrated(self, jumps: Array) -> tuple[Array, Array]:
        """The heights and the slopes of Σᵢ cᵢ |x − xᵢ|³/12, but for a line."""
        curvature, (heights, slopes) = curvatures(jumps, self.gaps), np.zeros((2, *jumps.shape))
        turns = (curvature[..., :-1] + curvature[..., 1:]) * self._halves
        turns.cumsum(axis=-1, out=slopes[..., 1:])
        rises = (slopes[..., :-1] + (turns + curvature[..., :-1] * self._halves) / 3) * self.gaps
        rises.cumsum(axis=-1, out=heights[..., 1:])
        return heights, slopes

    @cached_property
    def _found(self) -> tuple[Array, Array, Array]:
        """Each function's roughness, and its mixture of some orthonormal directions, which come third."""
        roots, size = self.roots, min(DIRECTIONS, len(self.knots))
        directions, K = np.empty((size, len(roots))), np.zeros((size, size))
        directions[:2] = np.linalg.qr(np.c_[roots, roots * (self.knots - self.knots[0])])[0].T
        rng, new = np.random.default_rng(0), np.zeros(len(roots))
        for k in range(2, size):
            while True:
                before = new @ new
                new -= directions[:k] @ new @ directions[:k]
                if (after := new @ new) > 1e-4 * before:
                    break
                new = rng.normal(size=len(roots))  # at the start, and wherever only rounding is left
                new -= directions[:k] @ new @ directions[:k]
            np.multiply(new, after**-0.5, out=directions[k])
            new = roots * self._integrated(roots * directions[k])[0]
            K[k, : k + 1] = along = directions[: k + 1] @ new
            new -= along @ directions[: k + 1]
        d, V = np.linalg.eigh(K[2:, 2:])
        mixtures = np.eye(size)
        mixtures[2:, 2:] = V.T[::-1]
        mixtures *= np.copysign(1, mixtures @ directions[:, -1])[:, None]
        roughness = np.r_[0, 0, 1 / np.maximum(d[::-1], 1e-16 * d.max(initial=1e-30))]
        return roughness[:MOST_FUNCTIONS], mixtures[:MOST_FUNCTIONS], directions
