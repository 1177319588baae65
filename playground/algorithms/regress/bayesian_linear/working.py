"""Bayesian regression, as it is worked on paper."""

import numpy as np

from playground.algorithms.families.polynomials.picture import (
    MOST_TERMS, first_terms_only, matrix_columns, products, shifted, theta_names,
)  # fmt: skip
from playground.algorithms.regress.bayesian_linear.fit import Belief
from playground.core import Array, Cell, Step, Table, View, Worked, Working, denoised, number, subscript
from playground.plotting import run_so_far


def working(model: Belief, view: View) -> Worked:
    yield _belief(model, view)
    yield _precision(model, view)
    if view.step.kind == "update":
        yield _new_points(model, view)
    yield run_so_far(view, _row)


def _mean(model: Belief) -> Array:
    """Without what is only rounding error beside its own deviation."""
    return np.where(np.abs(model.m) > 1e-12 * np.sqrt(model.S.diagonal()), model.m, 0.0)


def _belief(model: Belief, view: View) -> Working:
    S, deviations = model.S, np.sqrt(model.S.diagonal())
    S = np.where(np.abs(S) > 1e-12 * np.outer(deviations, deviations), S, 0.0)
    columns = {"Term": theta_names(len(S)), "m": _mean(model), "Deviation": deviations}
    title = "The posterior N(m, S)" if view.index else "The prior N(m, S)"
    table = Table.of("belief", title, columns | matrix_columns("S", S[:, :MOST_TERMS]))
    rule = "S is the inverse of S⁻¹ below, m is S times S⁻¹m, and the deviations are the roots of S's diagonal."
    lines = [rule if view.index else f"S = τ²I, with τ = {number(view.params.prior_sigma, 6)}."]
    if view.params.standardise:
        z = shifted(model.phi.centre, model.phi.scale, 8)
        lines.append(f"Standardise puts the prior on the weights of the powers of z = {z}, so these are those weights.")
    return Working(title, [table, *lines, *first_terms_only(len(S))])


def _precision(model: Belief, view: View) -> Working:
    R = model.R[:, :MOST_TERMS]
    columns = {"Row": theta_names(R.shape[1])} | matrix_columns("S⁻¹", _gram(R))
    table = Table.of(
        "precision", "The precision", columns | {"S⁻¹m": products(R, model.R @ _mean(model)[:, None])[:, 0]}
    )
    rule = f"Each point adds φφᵀ/σ² to S⁻¹, and φy/σ² to S⁻¹m, with σ = {number(view.params.noise, 6)}."
    return Working(table.title, [table, rule])


def _gram(R: Array) -> Array:
    """RᵀR. R has rounding errors of its own where it should have zeros."""
    lengths = np.linalg.norm(R, axis=0)
    return denoised(R.T @ R / np.outer(lengths, lengths), 1).astype(bool) * (R.T @ R)


def _new_points(model: Belief, view: View) -> Working:
    data = view.data.select(np.arange(view.steps[view.index - 1].iteration, view.step.iteration))
    Phi, columns = model.phi(data.x)[:, :MOST_TERMS], {"x": data.x, "y": data.y}
    if view.params.standardise and view.params.degree:
        columns["z"] = denoised(Phi[:, 1], 1)
    columns |= {f"φ{subscript(j)}y/σ²": phi * data.y / view.params.noise**2 for j, phi in enumerate(Phi.T)}
    title = "The new point" if len(data) == 1 else "The new points"
    letter = "z" if view.params.standardise else "x"
    return Working(title, [Table.of_points("new-points", title, data, columns, given=3), f"φⱼ is {letter}ʲ."])


def _row(step: Step[Belief]) -> dict[str, Cell] | None:
    if step.kind == "end":
        return None
    means, variances = _mean(step.model)[:2].tolist(), step.model.S.diagonal()[:2].tolist()
    return {
        "Points": step.iteration,
        **{f"m{subscript(j)}": mean for j, mean in enumerate(means)},
        **{f"S{subscript(j) * 2}": each for j, each in enumerate(variances)},
    }
