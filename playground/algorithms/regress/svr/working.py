"""Support vector regression, as it is worked on paper."""

import numpy as np

from playground.algorithms.families.kernel_tables import HIGHEST_WRITTEN, curve_equation
from playground.algorithms.families.smo import degree_of
from playground.algorithms.families.smo.fit import intercept
from playground.algorithms.families.smo.picture import is_linear, plain_weights, slopes, textbook_intercept
from playground.algorithms.families.smo.working import (
    before_move, fitted, matrix_working, move_cells, pair_rows, pair_working, tidy,
)  # fmt: skip
from playground.algorithms.regress.svr.fit import Tube
from playground.core import Cell, Dataset, Drawing, Step, Table, View, Worked, Working
from playground.plotting import run_so_far


def intercept_of(model: Tube) -> float:
    return textbook_intercept(model.machine) + model.level


def working(model: Tube, view: View) -> Worked:
    m, data = model.machine, view.data
    yield _multipliers(model, view)
    if m.move:
        old = before_move(m)
        columns = {"Its": np.where(m.y > 0, "α", "α*"), "E": tidy(old.E + intercept(old), m.unit)}
        rule = "Before the step, E is f(x) − y + ε for an α, and f(x) − y − ε for an α*. βᵢ gains δ and βⱼ loses it."
        yield pair_working(m, data, columns, rule)
    if is_linear(m) and model.beta.any():
        yield _weights(model, data)
    yield matrix_working(m, data)
    yield run_so_far(view, lambda step: _row(step, data))


def _multipliers(model: Tube, view: View) -> Working:
    m, data = model.machine, view.data
    values = tidy(fitted(m)[: len(data)] + model.level, m.unit)
    residuals = tidy(data.y - values, m.unit)
    slack = tidy(np.maximum(np.abs(residuals) - view.params.epsilon, 0), m.unit)
    table = Table.of_points(
        "multipliers", "Lagrange multipliers", data,
        {"x": data.x, "y": data.y, "β": model.beta, "f(x)": values, "y − f": residuals, "ξ": slack},
        given=3, active=pair_rows(m, data), total=("Sum", "", "", 0, "", "", slack.sum()),
    )  # fmt: skip
    cells = [[float(tidy(intercept_of(model), m.unit)), m.W]]
    dual = Table(["b", "Dual W"], cells, title="Intercept and objective", id="dual", given=0)
    rule = "β = α − α*, f(x) = Σ βᵢ k(xᵢ, x) + b, and the slack is ξ = max(0, |y − f| − ε)."
    how = "b is the middle of the values with the least Σξ. W = Σβy − εΣ(α + α*) − ½ΣΣ βᵢβⱼKᵢⱼ."
    return Working(table.title, [table, rule, dual, how])


def _weights(model: Tube, data: Dataset) -> Working:
    held, beta = data.select(np.flatnonzero(model.beta)), model.beta[model.beta != 0]
    table = Table.of_points(
        "weights", "w from the support vectors", held, {"x": held.x, "β": beta, "βx": beta * held.x + 0.0}, given=2,
        total=("Sum", "", 0, float(slopes(model.machine)[0])),
    )  # fmt: skip
    return Working(table.title, [table, "The slope is w = Σ βᵢxᵢ."])


def _row(step: Step[Tube], data: Dataset) -> dict[str, Cell]:
    m = step.model.machine
    b = float(tidy(intercept_of(step.model), m.unit))
    return {"Updates": step.iteration, **move_cells(m, data), "b": b, "Dual W": step.metrics["dual"]}


def equation(model: Tube, view: View) -> Drawing:
    if view.params.kernel != "rbf" and degree_of(view.params) <= HIGHEST_WRITTEN:
        yield curve_equation("f", np.r_[intercept_of(model), plain_weights(model.machine)], view.data)
