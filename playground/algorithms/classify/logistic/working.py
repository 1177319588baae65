"""Logistic regression, as it is worked on paper, and the standard errors of its coefficients."""

import numpy as np

from playground.algorithms.classify.logistic.fit import Logistic
from playground.algorithms.families.log_loss import working as family
from playground.algorithms.families.log_loss.fit import has_converged, hessian
from playground.algorithms.families.log_loss.params import Params
from playground.algorithms.families.polynomial_scores.working import by_weight, in_axis_units
from playground.core import Array, Dataset, View, Worked, Working
from playground.numerics import LogLoss
from playground.numerics.log_loss import separation
from playground.numerics.work import finished

MOST_ERRORS = 60
"""The table of more would take too long to work out."""


def working(model: Logistic, view: View) -> Worked:
    groups = list(range(1, len(model.theta)))
    yield from family.working(model, view, groups)
    if view.step.converged and model.theta[1:].size <= MOST_ERRORS:
        errors = view.remember("standard errors", lambda: standard_errors(model, view.data, view.params))
        if errors is not None:
            yield _errors_working(model, view, groups, errors)
    yield family.run_table(view, groups)


def standard_errors(model: Logistic, data: Dataset, params: Params) -> Array | None:
    """The roots of the diagonal of (nH)⁻¹. There are none unless the fit has reached a single, finite optimum."""
    if model.best is None or not has_converged(model.J, model.best, params):
        return None
    # There, a penalty alone keeps the weights finite, and the errors would say nothing about the data.
    if params.penalty and separation(data, model.phi.powers) != "minimum":
        return None
    loss = finished(LogLoss.of(data, model.phi.powers, params.penalty))
    free, terms = len(model.theta) - 1, len(model.phi.powers)
    if len(loss.Phi) < terms:
        return None
    # H is inverted on decorrelated features, where that is safe in any units.
    H = hessian(model.scores(data.points).T, loss.Phi, loss.L)[1:, :, 1:].reshape(free * terms, -1)
    curvatures, directions = np.linalg.eigh(len(data) * H)
    if curvatures[0] <= 1e-14 * curvatures[-1]:
        return None
    roots = (directions / np.sqrt(curvatures)).T.reshape(-1, free, terms) @ loss.to_phi @ loss.phi.expansion
    return np.hypot.reduce(roots, axis=0)


def _errors_working(model: Logistic, view: View, groups: list[int], errors: Array) -> Working:
    theta = in_axis_units(model.phi, model.theta[1:], view.data.points)
    columns, rule = {"θ": theta, "SE": errors}, "Each SE is the root of an entry on the diagonal of (nH)⁻¹."
    if view.params.penalty:
        rule += (
            " H includes the penalty, so these are approximate posterior deviations under a Gaussian prior of "
            "variance 1/λ. They do not give confidence intervals or tests."
        )
    else:
        columns["θ / SE"] = theta / errors
        rule += " They are approximate, and rough with few points."
    table = by_weight("standard-errors", "Standard errors", model.phi, view, groups, columns, given=1)
    return Working(table.title, [table, rule])
