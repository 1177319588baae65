"""Classifiers whose scores are polynomials of the position: their common parameters, regions and arithmetic."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from playground.core import Array, Drawing, Regions, Table, View, choice, integer, number
from playground.numerics.monomials import MAX_DEGREE, Monomials
from playground.plotting.lift import lift

MAX_TABLE_ROWS = 10


def degree_parameter() -> Any:
    words = "Use every monomial of x and y up to this degree as a feature."
    return integer(1, low=1, high=MAX_DEGREE, label="Degree", help=words)


def terms_parameter() -> Any:
    words = "With only x² and y², every boundary is a straight line in the plane of those two features."
    return choice({"all": "All five", "squares": "x² and y²"}, when={"degree": 2}, label="Features", help=words)


@dataclass(frozen=True, eq=False)
class PolynomialScores:
    """One score θᵀφ(x) for each class."""

    basis: Monomials
    weights: Array
    """(classes, terms), for the basis, which may be centred and scaled."""

    @property
    def coefficients(self) -> Array:
        """(classes, terms), in axis units."""
        return self.weights @ self.basis.expansion

    def linear_scores(self, points: Array) -> Array:
        return (self.weights @ self.basis.at(points)).T

    def linear_field(self, xs: Array, ys: Array) -> Array:
        return np.moveaxis(self.basis.planes(self.weights, xs, ys), 0, -1)

    def regions(self, view: View, shading: Literal["flat", "smooth"] = "flat", **options: Any) -> Drawing:
        """Traced from the scores, since probabilities that jump from 0 to 1 within a cell would give stairs."""
        if self.weights.any() and view.shows("Regions"):
            yield Regions(view.xs, view.ys, self.linear_field(view.xs, view.ys), shading, layer="Regions", **options)

    def lifted(self, view: View, at: Array | None = None) -> Drawing:
        if self.basis.degree == 2:
            yield from lift(view, self.linear_scores, at)

    def products(self, at: Array, group: int) -> Table:
        """One class's score at a position, term by term."""
        features = Monomials.plain(self.basis.powers).at(at[None])[:, 0]
        theta = self.coefficients[group]
        return self.by_term({"θ": theta, "φ": features, "θ × φ": theta * features})

    def by_term(self, columns: dict[str, Array]) -> Table:
        rows: list[Sequence[str]] = [
            (name, *(number(value) for value in values))
            for name, *values in zip(self.basis.names[:MAX_TABLE_ROWS], *columns.values(), strict=False)
        ]
        if hidden := len(self.basis.powers) - len(rows):
            rows.append((f"{hidden} more", *["…"] * len(columns)))
        return Table(("Term", *columns), rows)


def short(name: str, room: int = 14) -> str:
    """A class's name, cut to fit a caption or a table."""
    return name if len(name) <= room else name[: room - 1] + "…"
