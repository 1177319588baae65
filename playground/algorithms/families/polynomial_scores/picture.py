"""Polynomial scores, lifted and worked out term by term."""

from collections.abc import Sequence

from playground.algorithms.families.feature_names import SYMBOLS
from playground.algorithms.families.polynomial_scores.fit import PolynomialScores
from playground.core import Array, Drawing, Table, View, number
from playground.numerics.monomials import Monomials
from playground.plotting.lift import lift

MAX_TABLE_ROWS = 10


def lifted(model: PolynomialScores, view: View, at: Array | None = None) -> Drawing:
    if model.phi.degree == 2:
        yield from lift(view, model.linear_scores, at)


def products(model: PolynomialScores, at: Array, group: int) -> Table:
    """One class's score at a position, term by term."""
    features = Monomials.plain(model.phi.powers).at(at[None])[:, 0]
    theta = model.coefficients[group]
    return by_term(model, {"θ": theta, "φ": features, "θ × φ": theta * features})


def by_term(model: PolynomialScores, columns: dict[str, Array]) -> Table:
    rows: list[Sequence[str]] = [
        (name, *(number(value) for value in values))
        for name, *values in zip(model.phi.written(SYMBOLS)[:MAX_TABLE_ROWS], *columns.values(), strict=False)
    ]
    if hidden := len(model.phi.powers) - len(rows):
        rows.append((f"{hidden} more", *["…"] * len(columns)))
    return Table(("Term", *columns), rows)
