"""Newton's method for a GLM, as it is worked on paper."""

from functools import partial

import numpy as np

from playground.algorithms.families.polynomials.basis import Polynomial, powers
from playground.algorithms.families.polynomials.picture import (
    MOST_TERMS, Written, first_terms_only, matrix_columns, products, theta_names, why_not_unique,
)  # fmt: skip
from playground.algorithms.families.polynomials.uncertainty import coefficients_working, standard_errors
from playground.algorithms.regress.glm.family import family_working
from playground.algorithms.regress.glm.fit import GLM, has_no_maximum, newton, response, variance
from playground.core import Array, Cell, Dataset, Step, Table, View, Worked, Working, denoised, number
from playground.plotting import run_so_far

RULES = {
    "gaussian": "μ = η, and W = 1.",
    "bernoulli": "μ = 1/(1 + exp(−η)), and W = μ(1 − μ) is the variance of y.",
    "poisson": "μ = exp η, and W = μ is the variance of y.",
}


def polynomial(h: GLM, theta: Array) -> Polynomial:
    """The score η(x) that these weights give."""
    return Polynomial(h.phi.coefficients(theta, h.eta_0), h.phi.centre, h.phi.scale)


def errors_of(h: GLM, data: Dataset) -> Array | None:
    """The standard errors, if the model is at the likelihood's one maximum and the noise can be measured."""
    X, freedom = h.phi.columns, len(data) - len(h.theta)
    if not h.phi.unique or has_no_maximum(h.family, data.x, data.y, h.phi.degree):
        return None
    if h.family == "gaussian":
        return standard_errors(h.phi, np.sqrt(h.deviance / freedom) * np.eye(len(h.theta))) if freedom else None
    eta = h.eta_0 + X @ h.theta
    _, sizes, right = np.linalg.svd(np.sqrt(variance(eta, h.family))[:, None] * X, full_matrices=False)
    if sizes[-1] <= 1e-14 * max(sizes[0], 1):
        return None
    root = right.T / sizes
    errors_away = np.abs((data.y - response(eta, h.family)) @ X @ root).max()
    return standard_errors(h.phi, root) if errors_away < 1e-3 * max(np.sqrt(h.deviance), 1) else None


def working(h: GLM, view: View) -> Worked:
    data, size = view.data, np.abs(view.data.y).max()
    eta = denoised(h.eta_0 + h.phi.columns @ h.theta, size if h.family == "gaussian" else 1)
    mu, W = response(eta, h.family), variance(eta, h.family)
    misses = denoised(data.y - mu, size)
    if view.step.converged:
        yield _coefficients(h, view)
    columns = {"x": data.x, "y": data.y, "η": eta, "μ": mu, "y − μ": misses, "W": W}
    total = ("Sum", "", "", "", "", float(denoised(misses.sum(), size)), W.sum())
    table = Table.of_points("means", "The means now", data, columns, given=3, total=total)
    yield Working(table.title, [table, f"η = θᵀφ(x), {RULES[h.family]}"])
    if view.step.kind != "end":
        yield _newton(h, view, mu, W)
    yield run_so_far(view, partial(_row, data))
    yield family_working(h.family)


def _theta(h: GLM, data: Dataset) -> Array:
    return Written(polynomial(h, h.theta), data.x, least=rounding(h, data)).in_axis_units


def rounding(h: GLM, data: Dataset) -> float:
    """A score below this is only rounding error."""
    return 1e-13 * (float(np.abs(data.y).max()) if h.family == "gaussian" else 1.0)


def _newton(h: GLM, view: View, mu: Array, W: Array) -> Working:
    data, terms = view.data, view.params.degree + 1
    X, delta = powers(data.x, min(terms, MOST_TERMS) - 1), newton(h.phi.columns, data.y, mu, W)[1]
    change = Polynomial(h.phi.coefficients(np.clip(delta, -1e150, 1e150), 0), h.phi.centre, h.phi.scale)
    columns = {"Row": theta_names(X.shape[1])} | matrix_columns("XᵀWX", products(X, W[:, None] * X))
    columns["∇ℓ"] = products(X, (data.y - mu)[:, None])[:, 0]
    columns["δ"] = Written(change, data.x, least=rounding(h, data)).in_axis_units[:MOST_TERMS]
    table = Table.of("newton", "The next Newton step", columns)
    halved = "" if view.params.by_hand else ", with δ halved for as long as that would raise the deviance"
    rule = f"∇ℓ = Xᵀ(y − μ), and δ solves XᵀWX δ = ∇ℓ. Then θ becomes θ + δ{halved}."
    return Working(table.title, [table, rule, *first_terms_only(terms)])


def _coefficients(h: GLM, view: View) -> Working:
    errors, freedom, statistic = errors_of(h, view.data), len(view.data) - len(h.theta), "z"
    if not h.phi.unique:
        rule = f"This is one answer of many, so there are no standard errors: {why_not_unique(h.phi)}."
    elif errors is None and h.family == "gaussian":
        rule = "There are no standard errors: with as many coefficients as points, none is left to measure the noise."
    elif errors is None:
        rule = "There are no standard errors: the likelihood is too flat to compute them."
    elif h.family == "gaussian":
        statistic, s = "t", number(np.sqrt(h.deviance / freedom), 4)
        rule = (
            f"s = √(deviance / (n − p)) = {s}. The standard errors are s times the roots of the diagonal of (XᵀX)⁻¹, "
            "and t is estimate ÷ error."
        )
    else:
        rule = "The standard errors are the roots of the diagonal of (XᵀWX)⁻¹, and z is estimate ÷ error."
    return coefficients_working("The coefficients", _theta(h, view.data), errors, statistic, rule)


def _row(data: Dataset, step: Step[GLM]) -> dict[str, Cell] | None:
    if step.kind == "end":
        return None
    theta = _theta(step.model, data)[:MOST_TERMS].tolist()
    return {**dict(zip(theta_names(len(theta)), theta, strict=True)), "Deviance": step.model.deviance}
