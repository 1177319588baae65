"""Classifiers whose scores are polynomials of the position."""

from typing import Any

import numpy as np

from playground.core import Array, Dataset, choice, integer, numbers, subscript
from playground.numerics.monomials import MAX_DEGREE, powers_up_to


def init_parameter(by_hand: str) -> Any:
    words = f"Start from θ = 0, or from weights that you type. {by_hand}"
    return choice({"zeros": "θ = 0", "manual": "By hand"}, label="Start", help=words)


def start_parameter(baseline_up_to: float, rows_help: str) -> Any:
    """With up to so many classes, the first has no weights of its own."""

    def rows(data: Dataset, params: Any) -> list[str]:
        names = list(data.classes) if len(data.classes) > 1 else ["A", "B"]
        return names[len(names) <= baseline_up_to :]

    def columns(data: Dataset, params: Any) -> list[str]:
        return [f"θ{subscript(term)}" for term in range(len(powers_up_to(params.degree, params.terms)))]

    def zeros(data: Dataset, params: Any) -> Array:
        return np.zeros((len(rows(data, params)), len(columns(data, params))))

    words = f"The weights of 1, x₁, x₂ and any higher terms, in axis units. {rows_help}"
    return numbers(
        zeros, rows=rows, columns=columns, when={"init": "manual"}, by_hand=True, label="Starting θ", help=words
    )


def unless_by_hand(data: Dataset, params: Any) -> bool:
    return bool(params.init != "manual")


def degree_parameter() -> Any:
    words = "Use every monomial of x₁ and x₂ up to this degree as a feature."
    return integer(1, low=1, high=MAX_DEGREE, label="Degree", help=words)


def terms_parameter() -> Any:
    words = "With only x₁² and x₂², every boundary is a straight line in the plane of those two features."
    return choice({"all": "All five", "squares": "x₁² and x₂²"}, when={"degree": 2}, label="Features", help=words)
