"""Polynomial scores, lifted and written out."""

import numpy as np

from playground.algorithms.families.feature_names import SYMBOLS
from playground.algorithms.families.polynomial_scores.fit import PolynomialScores
from playground.algorithms.families.polynomial_scores.working import in_axis_units
from playground.core import Array, Drawing, View, signed_sum
from playground.numerics.monomials import Monomials, centre_and_spread
from playground.plotting import few_rows
from playground.plotting.lift import lift


def lifted(model: PolynomialScores, view: View, at: Array | None = None) -> Drawing:
    if model.phi.degree == 2:
        yield from lift(view, model.linear_scores, at)


def written_score(model: PolynomialScores, view: View, least_digits: int = 3) -> str:
    """The second of two classes' lead, as a sum. It is empty, throughout a run, if that would not be short."""
    points, terms = view.data.points[few_rows(view)], len(model.phi.powers)
    if len(model.theta) != 2 or terms > 6:
        return ""
    centre, spread = centre_and_spread(points)
    if terms > 3 and (np.abs(centre) > 3 * spread).any():
        return ""
    theta = in_axis_units(model.phi, model.theta[1:] - model.theta[:1], points)[0]
    features = Monomials.plain(model.phi.powers).at(points)
    scores = theta @ features
    # Far from the origin the terms nearly cancel, so they need more digits.
    for digits in range(least_digits, 16):
        rounded = np.array([float(f"{weight:.{digits}g}") for weight in theta])
        if np.abs(rounded @ features - scores).max() <= 0.003 * np.abs(scores).max():
            break
    return signed_sum(zip(theta.tolist(), ["", *model.phi.written(SYMBOLS)[1:]], strict=True), digits)
