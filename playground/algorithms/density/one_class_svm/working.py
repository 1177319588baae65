"""The one-class SVM, as it is worked on paper."""

import numpy as np

from playground.algorithms.density.one_class_svm.fit import Enclosure
from playground.algorithms.families.kernel_tables import without_underflow
from playground.algorithms.families.smo.working import (
    before_move, matrix_working, move_cells, pair_rows, pair_working, tidy,
)  # fmt: skip
from playground.core import Cell, Dataset, Step, Table, View, Worked, Working
from playground.plotting import run_so_far


def working(model: Enclosure, view: View) -> Worked:
    m, data = model.machine, view.data
    yield _multipliers(model, view)
    if m.move:
        rule = "s is the score before the step. αᵢ gains δ and αⱼ loses it, so Σα stays 1."
        yield pair_working(m, data, {"s": tidy(before_move(m).E, m.unit)}, rule)
    yield matrix_working(m, data)
    yield run_so_far(view, lambda step: _row(step, data))


def _multipliers(model: Enclosure, view: View) -> Working:
    m, data = model.machine, view.data
    outside = model.threshold > m.E
    slack = np.where(outside, model.rho - m.E, 0.0)
    columns = {"x": data.x, "y": data.y, "α": m.alpha, "s(x)": without_underflow(m.E), "ξ": slack}
    table = Table.of_points(
        "multipliers", "Lagrange multipliers", data, columns | {"Outlier": np.where(outside, "yes", "no")},
        given=3, active=pair_rows(m, data), total=("Sum", "", "", 1, "", slack.sum(), int(outside.sum())),
    )  # fmt: skip
    cells = [[model.nu_n, m.C, model.rho, m.W]]
    dual = Table(["νn", "C = 1/νn", "ρ", "Dual W"], cells, title="Threshold and objective", id="dual", given=0)
    rule = "s(x) = Σ αᵢ k(xᵢ, x), and the slack is ξ = max(0, ρ − s). A point with slack is an outlier."
    rule += " Here x and y are standardised." * view.params.standardise
    how = "ρ is the ⌈νn⌉-th lowest score, or half-way to the next if νn is whole. W = −½ Σ αᵢ s(xᵢ)."
    return Working(table.title, [table, rule, dual, how])


def _row(step: Step[Enclosure], data: Dataset) -> dict[str, Cell]:
    move = move_cells(step.model.machine, data)
    return {"Updates": step.iteration, **move, "ρ": step.model.rho, "Dual W": step.metrics["dual"]}
