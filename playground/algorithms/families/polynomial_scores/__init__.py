"""Classifiers whose scores are polynomials of the position."""

from typing import Any

from playground.core import choice, integer
from playground.numerics.monomials import MAX_DEGREE


def degree_parameter() -> Any:
    words = "Use every monomial of x and y up to this degree as a feature."
    return integer(1, low=1, high=MAX_DEGREE, label="Degree", help=words)


def terms_parameter() -> Any:
    words = "With only x² and y², every boundary is a straight line in the plane of those two features."
    return choice({"all": "All five", "squares": "x² and y²"}, when={"degree": 2}, label="Features", help=words)
