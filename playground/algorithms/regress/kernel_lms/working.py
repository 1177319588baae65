"""Kernel LMS, as it is worked on paper."""

import math

import numpy as np

from playground.algorithms.families.kernel_tables import HIGHEST_WRITTEN, curve_equation, kernel_matrix, kernel_rule
from playground.algorithms.regress.kernel_lms.fit import KernelSum, kernel
from playground.algorithms.regress.kernel_lms.outlook import loss
from playground.core import Array, Cell, Drawing, Step, Table, View, Worked, Working, denoised, number, subscript
from playground.plotting import run_so_far

MOST_IN_RUN = 6
"""So many β fit in the table of the run."""


def working(model: KernelSum, view: View) -> Worked:
    params = view.params
    if view.step.iteration:
        yield _update(model, view)
    yield _errors(model, view)
    rule = kernel_rule(params.kernel, params.degree)
    yield kernel_matrix(view.data, lambda few: kernel(few.x, few.x, params), rule)
    yield run_so_far(view, _row)


def _tidy(values: Array, model: KernelSum) -> Array:
    return denoised(values, np.abs(model.outlook.y).max())


def _update(model: KernelSum, view: View) -> Working:
    """The timeline skips most updates of a long run, so the errors are carried up to the one before this."""
    data, t, rate = view.data, view.step.iteration, model.outlook.alpha
    earlier = next(step for step in reversed(view.history) if step.iteration < t)
    errors, old = earlier.model.errors, earlier.model.beta
    if skipped := t - 1 - earlier.iteration:
        errors = model.outlook.errors_after(errors, skipped)
        old = model.beta - rate * errors
    columns = {
        "x": data.x, "y": data.y, "β": denoised(old), "Kβ": _tidy(data.y - errors, model),
        "y − Kβ": _tidy(errors, model), "New β": denoised(model.beta),
    }  # fmt: skip
    table = Table.of_points("update", f"Update {t:,}", data, columns, given=3)
    return Working(table.title, [table, f"New β = β + α(y − Kβ), with α = {number(rate, 6)}."])


def _errors(model: KernelSum, view: View) -> Working:
    data, errors = view.data, _tidy(model.errors, model)
    columns = {"x": data.x, "y": data.y, "h(x)": _tidy(data.y - errors, model), "y − h": errors, "(y − h)²": errors**2}
    total = ("Sum", "", "", "", "", errors @ errors)
    table = Table.of_points("errors", "The errors now", data, columns, given=3, total=total)
    return Working(table.title, [table, "At the points h is Kβ. J is the sum of the squares, divided by 2n."])


def _row(step: Step[KernelSum]) -> dict[str, Cell] | None:
    if step.kind == "end":
        return None
    beta = denoised(step.model.beta).tolist() if len(step.model.beta) <= MOST_IN_RUN else []
    each = {f"β{subscript(i + 1)}": value for i, value in enumerate(beta)}
    return {"Updates": step.iteration, **each, "J": loss(_tidy(step.model.errors, step.model))}


def equation(model: KernelSum, view: View) -> Drawing:
    """Σ βᵢ(1 + xᵢx)ᵈ, multiplied out."""
    if view.params.kernel == "polynomial" and (degree := view.params.degree) <= HIGHEST_WRITTEN:
        ways = [math.comb(degree, power) for power in range(degree + 1)]
        yield curve_equation("h", model.beta @ np.vander(view.data.x, degree + 1, increasing=True) * ways, view.data)
