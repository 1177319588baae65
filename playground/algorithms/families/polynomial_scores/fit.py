"""A score for each class that is linear in the features."""

from dataclasses import dataclass

from playground.core import Array
from playground.numerics import Monomials


@dataclass(frozen=True, eq=False)
class PolynomialScores:
    phi: Monomials  # 1, x₁, x₂, x₁², …, which may be centred and scaled
    theta: Array  # (classes, terms)

    @property
    def coefficients(self) -> Array:
        """θ in axis units."""
        return self.theta @ self.phi.expansion

    def linear_scores(self, X: Array) -> Array:
        """θₖᵀφ(x), as (points, classes)."""
        return (self.theta @ self.phi.at(X)).T
