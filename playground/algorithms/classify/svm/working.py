"""The SVM, as it is worked on paper."""

import math

import numpy as np

from playground.algorithms.classify.svm.fit import SVM
from playground.algorithms.families.feature_names import SYMBOLS, feature_names
from playground.algorithms.families.kernel_tables import sum_equation
from playground.algorithms.families.smo.fit import Machine, intercept
from playground.algorithms.families.smo.picture import is_linear, quadratic, slopes, textbook_intercept
from playground.algorithms.families.smo.working import (
    before_move, fitted, matrix_working, move_cells, pair_rows, pair_working, tidy,
)  # fmt: skip
from playground.core import Cell, Dataset, Drawing, Step, Table, View, Worked, Working
from playground.plotting import run_so_far

LONGEST_NAME = 16


def working(model: SVM, view: View) -> Worked:
    data = view.data
    for group, m in enumerate(model.machines):
        suffix, whose = (f"-{group + 1}", f": {data.classes[group]} against the rest")
        if len(model.machines) == 1:
            suffix = whose = ""
        yield _multipliers(m, data, suffix, whose)
        if m.move:
            old = before_move(m)
            rule = "E = f(x) − y, before the step. αᵢ gains yᵢδ and αⱼ loses yⱼδ, so Σαy stays 0."
            yield pair_working(m, data, {"y": m.y, "E": tidy(old.E + intercept(old), 1)}, rule, suffix, whose)
        if is_linear(m) and m.alpha.any():
            yield _weights(m, view, suffix, whose)
    yield matrix_working(model.machines[0], data)
    yield run_so_far(view, lambda step: _row(step, data))


def _intercept(m: Machine) -> float:
    return float(tidy(textbook_intercept(m), 1))


def _multipliers(m: Machine, data: Dataset, suffix: str, whose: str) -> Working:
    values = tidy(fitted(m), 1)
    margins = m.y * values + 0.0
    slack = tidy(np.maximum(1 - margins, 0), 1)
    table = Table.of_points(
        f"multipliers{suffix}", f"Lagrange multipliers{whose}", data,
        {"y": m.y, "α": m.alpha, "f(x)": values, "y·f": margins, "ξ": slack},
        groups=data.labels, given=2, active=pair_rows(m, data), total=("Sum", "", m.alpha.sum(), "", "", slack.sum()),
    )  # fmt: skip
    dual = Table(
        ["b", "Σα", "½‖w‖²", "Dual W"], [[_intercept(m), float(m.alpha.sum()), float(m.alpha.sum() - m.W), m.W]],
        title=f"Intercept and objective{whose}", id=f"dual{suffix}", given=0,
    )  # fmt: skip
    rule = "f(x) = Σ αᵢyᵢ k(xᵢ, x) + b, and the slack is ξ = max(0, 1 − y·f)."
    how = "b is the middle of the values with the least Σξ."
    if m.solved and ((m.alpha > 0) & (m.alpha < m.C)).any():
        how = "b makes y·f = 1 wherever 0 < α < C."
    return Working(table.title, [table, rule, dual, f"{how} ‖w‖² = ΣΣ αᵢαⱼyᵢyⱼKᵢⱼ, and W = Σα − ½‖w‖²."])


def _weights(m: Machine, view: View, suffix: str, whose: str) -> Working:
    held, signed = view.data.select(np.flatnonzero(m.alpha)), (m.alpha * m.y)[m.alpha > 0]
    w = tidy(slopes(m), float(np.abs(slopes(m)).max()))
    columns = {"x₁": held.x, "x₂": held.y, "αy": signed, "αy·x₁": signed * held.x + 0.0, "αy·x₂": signed * held.y + 0.0}
    table = Table.of_points(
        f"weights{suffix}", f"w from the support vectors{whose}", held, columns, groups=held.labels, given=3,
        total=("Sum", "", "", 0, *w.tolist()),
    )  # fmt: skip
    length = math.hypot(*w)
    margin = Table(
        ["w₁", "w₂", "b", "‖w‖", "2/‖w‖"], [[*w.tolist(), _intercept(m), length, 2 / length if length else "∞"]],
        title=f"The margin{whose}", id=f"margin{suffix}", given=0,
    )  # fmt: skip
    units = " Here x is standardised, so w and b are for those units." * view.params.standardise
    return Working(table.title, [table, f"w = Σ αᵢyᵢxᵢ.{units}", margin, "The margin is 2/‖w‖ wide."])


def _row(step: Step[SVM], data: Dataset) -> dict[str, Cell]:
    first, *others = step.model.machines
    own = {} if others else move_cells(first, data) | {"b": _intercept(first)}
    return {"Updates": step.iteration, **own, "Dual W": step.metrics["dual"]}


def equation(model: SVM, view: View) -> Drawing:
    """In axis units. Far from the origin, a conic's six terms need too many digits for a headline."""
    (m, *others), data = model.machines, view.data
    points = data.units.on_axes(data.points)
    reach = np.abs(points).max(axis=0)
    is_conic = m.k.name == "polynomial" and m.k.degree == 2 and (reach <= 2 * np.ptp(points, axis=0)).all()
    if others or not (is_linear(m) or is_conic):
        return
    centre, deviation = np.array(data.units.centre), np.array(data.units.deviation)
    A, w = quadratic(m) if is_conic else (np.zeros((2, 2)), slopes(m))
    A, w = A / np.outer(deviation, deviation), w / deviation
    b, w = textbook_intercept(m) - w @ centre + centre @ A @ centre, w - 2 * A @ centre
    x, y = feature_names(data)
    are_plain = x != y and all(name[:1].isalpha() and len(name) <= LONGEST_NAME for name in (x, y))
    # The names of standardised axes say so, and the equation is not in their units.
    if is_conic or view.params.standardise or not are_plain:
        x, y = SYMBOLS
    terms = {f"{x}²": A[0, 0], x + y: 2 * A[0, 1], f"{y}²": A[1, 1]} if is_conic else {}
    sizes = np.r_[[reach[0] ** 2, reach.prod(), reach[1] ** 2] * bool(is_conic), reach, 1]
    yield sum_equation("f", terms | {x: w[0], y: w[1], "": b}, sizes, max(float(np.ptp(m.E + m.t)), 2))
