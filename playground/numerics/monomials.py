"""Polynomial features of the plane, in the order 1, x, y, x², xy, y², x³ and so on."""

from dataclasses import dataclass
from functools import cached_property
from math import comb

import numpy as np

from playground.core import Array, superscript

MAX_DEGREE = 8
Powers = tuple[tuple[int, int], ...]


def powers_up_to(degree: int, terms: str = "all") -> Powers:
    """The powers of x and y in each feature. At degree 2, "squares" keeps only 1, x² and y²."""
    if degree == 2 and terms == "squares":
        return (0, 0), (2, 0), (0, 2)
    return tuple((total - up, up) for total in range(degree + 1) for up in range(total + 1))


def centre_and_spread(points: Array) -> tuple[Array, Array]:
    """The mean and deviation of each axis. An axis that does not vary gets a spread that is safe to divide by."""
    axes = np.ascontiguousarray(points.T)
    centre = axes.sum(axis=1) / len(points)
    spread = np.sqrt(np.square(axes - centre[:, None]).sum(axis=1) / len(points))
    flat = axes.max(axis=1) - axes.min(axis=1) <= 1e-14 * np.abs(centre)
    return np.where(flat, points[0], centre), np.maximum(np.where(flat, np.abs(centre) + 1, spread), 1e-15)


@dataclass(frozen=True, eq=False)
class Monomials:
    """The monomials of (position − centre) / scale. Weights for them are (groups, terms) arrays."""

    powers: Powers
    centre: Array
    scale: Array

    @classmethod
    def plain(cls, powers: Powers) -> "Monomials":
        return cls(powers, np.zeros(2), np.ones(2))

    @classmethod
    def around(cls, points: Array, powers: Powers) -> "Monomials":
        """The same polynomials as the plain monomials span, but well scaled at these points."""
        centre, spread = centre_and_spread(points)
        if (1, 0) in powers:
            return cls(powers, centre, spread)
        # Without the linear terms, moving the origin would change the model.
        return cls(powers, np.zeros(2), np.hypot(centre, spread))

    @property
    def degree(self) -> int:
        return sum(self.powers[-1])

    @property
    def names(self) -> list[str]:
        return self.written(("x", "y"))

    def written(self, letters: tuple[str, str]) -> list[str]:
        def factor(letter: str, power: int) -> str:
            return "" if power == 0 else letter if power == 1 else letter + superscript(power)

        return [factor(letters[0], across) + factor(letters[1], up) or "1" for across, up in self.powers]

    def at(self, points: Array) -> Array:
        """(terms, m) features."""
        xs, ys = self._ladder(points[:, 0], 0), self._ladder(points[:, 1], 1)
        features = np.empty((len(self.powers), len(points)))
        for row, (across, up) in zip(features, self.powers, strict=True):
            np.multiply(xs[across], ys[up], out=row)
        return features

    def planes(self, weights: Array, xs: Array, ys: Array) -> Array:
        """(groups, len(ys), len(xs)) values on a grid."""
        return np.matmul(*self.factors(weights, xs, ys))

    def factors(self, weights: Array, xs: Array, ys: Array) -> tuple[Array, Array]:
        """Each monomial factors, so the planes are the product of a matrix for the ys and one for the xs."""
        across, up = np.transpose(self.powers)
        table = np.zeros((len(weights), self.degree + 1, self.degree + 1))
        table[:, up, across] = weights
        return self._ladder(ys, 1).T @ table, self._ladder(xs, 0)

    @cached_property
    def expansion(self) -> Array:
        """`weights @ expansion` are the weights of the plain monomials, by the binomial theorem."""
        size = self.degree + 1
        shares = np.zeros((2, size, size))
        for axis, (centre, scale) in enumerate(zip(self.centre.tolist(), self.scale.tolist(), strict=True)):
            for power in range(size):
                for part in range(power + 1):
                    shares[axis, power, part] = comb(power, part) * (-centre / scale) ** (power - part) / scale**part
        across, up = np.transpose(self.powers)
        return shares[0][across[:, None], across] * shares[1][up[:, None], up]

    def _ladder(self, values: Array, axis: int) -> Array:
        """(degree + 1, m) rising powers of one scaled coordinate."""
        ladder = np.ones((self.degree + 1, len(values)))
        ladder[1] = (values - self.centre[axis]) / self.scale[axis]
        for power in range(2, len(ladder)):
            np.multiply(ladder[power - 1], ladder[1], out=ladder[power])
        return ladder
