"""Polynomial scores, term by term, as on paper."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from playground.algorithms.families.feature_names import SYMBOLS
from playground.algorithms.families.polynomial_scores.fit import PolynomialScores
from playground.core import Array, Cell, Table, View, denoised, subscript
from playground.numerics.monomials import Monomials

MOST_WEIGHTS = 9
"""More would not fit as a column each."""


def in_axis_units(phi: Monomials, theta: Array, points: Array) -> Array:
    """With 0 for a weight whose term is only rounding error at these points."""
    weights = theta @ phi.expansion
    reach = Monomials.plain(phi.powers).at(np.abs(points).max(axis=0)[None])[:, 0]
    return np.where((denoised(weights * reach) == 0) & (reach > 0), 0.0, weights)


def weight_names(view: View, groups: Sequence[int], terms: int) -> list[str]:
    """θ₀, θ₁, …, with their class if more than one has weights."""
    owners = [f"({view.data.classes[group]})" * (len(groups) > 1) for group in groups]
    return [f"θ{subscript(term)}{owner}" for owner in owners for term in range(terms)]


def by_weight(
    id: str, title: str, phi: Monomials, view: View, groups: Sequence[int], columns: dict[str, Array], given: int = 0
) -> Table:
    """A row for each weight of the groups. Each column is (groups, terms), and the first `given` are the question's."""
    names = {"Weight": weight_names(view, groups, len(phi.powers))}
    if phi.degree > 1:
        names["Term"] = phi.written(SYMBOLS) * len(groups)
    cells: dict[str, Any] = {heading: np.ravel(column) + 0.0 for heading, column in columns.items()}
    markers = np.repeat(groups, len(phi.powers)) if len(groups) > 1 else None
    return Table.of(id, title, names | cells, groups=markers, given=len(names) + given)


def weight_cells(model: PolynomialScores, view: View, groups: Sequence[int]) -> dict[str, Cell]:
    """For a row of the run so far."""
    if len(groups) * len(model.phi.powers) > MOST_WEIGHTS:
        return {}
    corner = view.remember("far corner", lambda: np.abs(view.data.points).max(axis=0, keepdims=True))
    theta = in_axis_units(model.phi, model.theta[list(groups)], corner)
    return dict(zip(weight_names(view, groups, theta.shape[1]), theta.ravel().tolist(), strict=True))


def products(model: PolynomialScores, at: Array, group: int) -> Table:
    """One class's score at a position, term by term."""
    features, theta = Monomials.plain(model.phi.powers).at(at[None])[:, 0], model.coefficients[group]
    columns = {"Term": model.phi.written(SYMBOLS), "θ": theta, "φ": features, "θ × φ": theta * features}
    total = ("Sum", "", "", float(model.linear_scores(at[None])[0, group]))
    return Table.of("probe-terms", "At the probe", columns, given=3, total=total)
