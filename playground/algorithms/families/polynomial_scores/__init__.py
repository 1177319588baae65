"""Classifiers whose scores are polynomials of the position."""

from typing import Any

from playground.core import choice, integer
from playground.numerics.monomials import MAX_DEGREE


def degree_parameter() -> Any:
    words = "Use every monomial of x₁ and x₂ up to this degree as a feature."
    return integer(1, low=1, high=MAX_DEGREE, label="Degree", help=words)


def terms_parameter() -> Any:
    words = "With only x₁² and x₂², every boundary is a straight line in the plane of those two features."
    return choice({"all": "All five", "squares": "x₁² and x₂²"}, when={"degree": 2}, label="Features", help=words)
