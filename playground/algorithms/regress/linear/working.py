"""Least squares, as it is worked on paper."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from playground.algorithms.families.descent.fit import ALL
from playground.algorithms.families.polynomials.basis import powers
from playground.algorithms.families.polynomials.picture import (
    MOST_TERMS, Written, first_terms_only, matrix_columns, power, products, shifted, theta_names,
)  # fmt: skip
from playground.algorithms.regress.linear.charts import theta_name
from playground.algorithms.regress.linear.curves import polynomial_of
from playground.algorithms.regress.linear.fit import Hypothesis, gradient
from playground.algorithms.regress.linear.plan import plan
from playground.algorithms.regress.linear.uncertainty import coefficients, estimate_on_show
from playground.core import Array, Cell, Step, Table, View, Worked, Working, denoised, number, subscript
from playground.plotting import run_so_far


def working(h: Hypothesis, view: View) -> Worked:
    solver = view.params.solver
    if view.step.kind == "solve":
        yield _normal_equations(h, view)
        if view.params.degree == 1:
            yield _sums(view)
    if solver == "sgd" and h.before is not None:
        yield _visit(h, h.before, view)
        yield _update(h, h.before, view)
    yield _errors(h, view)
    if solver == "batch" and h.before is not None:
        yield _update(h, h.before, view)
    if estimate := estimate_on_show(h, view):
        yield coefficients(estimate, _theta(h, view), view)
    yield replace(run_so_far(view, partial(_row, view)), active=[view.index])


def _theta(h: Hypothesis, view: View) -> Array:
    """In axis units."""
    return Written(polynomial_of(h.surface.phi, h.theta), view.data.x).in_axis_units


def _is_standardised(h: Hypothesis, view: View) -> bool:
    """Descent then takes other steps, so its working must be in those features."""
    return view.params.solver != "normal" and theta_name(h.surface) != "θ"


def _error_tables(id: str, title: str, h: Hypothesis, rows: Any, view: View) -> list[Table]:
    """The errors at some points, and their products with the features. Those of higher powers get a second table."""
    data, degree, scaled = (
        view.data.select(np.arange(len(view.data))[rows]),
        view.params.degree,
        _is_standardised(h, view),
    )
    size = float(np.abs(view.data.y).max())
    fitted = denoised(h.predict(data.x), size)
    errors = denoised(fitted - data.y, size)
    X = denoised(h.surface.X[rows], 1) if scaled else h.surface.X[rows]
    names = [f"z{subscript(j) * (degree > 1)}" if scaled else power("x", j) for j in range(1, degree + 1)]
    if view.params.solver == "normal":
        summed = {"(h − y)²": errors**2}
    else:
        summed = {f"(h − y){name}": errors * column for name, column in zip(names, X.T[1:], strict=True)}
    plain = {"x": data.x, "y": data.y} | ({"z": X[:, 1]} if scaled and degree == 1 else {}) | {"h": fitted}

    def table(id: str, title: str, plain: dict[str, Array], summed: dict[str, Array], given: int) -> Table:
        sums = [float(denoised(each.sum(), np.abs(each).max())) for each in summed.values()]
        total = ("Sum", *[""] * len(plain), *sums) if len(data) > 1 else ()
        return Table.of_points(id, title, data, plain | summed, given=given, total=total)

    if len(summed) <= 2:
        return [table(id, title, plain, {"h − y": errors} | summed, 3)]
    return [
        table(id, title, plain, {"h − y": errors}, 3),
        table(f"{id}-products", "Each error times each feature", {}, summed, 1),
    ]


def _features(h: Hypothesis, view: View) -> list[str]:
    if not _is_standardised(h, view) or not view.params.degree:
        return []
    z = shifted(h.surface.phi.centre, h.surface.phi.scale, 6)
    meaning = f"z = {z}" if view.params.degree == 1 else f"zⱼ is the jth power of {z}, standardised in its turn"
    return [f"Descent moves θ′, the weights of standardised features: {meaning}. By hand, it uses x itself."]


def _errors(h: Hypothesis, view: View) -> Working:
    tables = _error_tables("errors", "The errors now", h, ALL, view)
    rule = f"J = Σ(h − y)² / 2n = {number(h.J, 4)}, with n = {len(view.data):,}."
    if view.params.solver != "normal":
        rule += " The gradient of J is the sums, each divided by n."
    return Working(tables[0].title, [*tables, rule, *_features(h, view)])


def _visit(h: Hypothesis, before: Array, view: View) -> Working:
    one = len(h.rows) == 1
    title = "This update's point" if one else "This update's points"
    tables = _error_tables("visit", title, replace(h, theta=before), h.rows, view)
    source = "h − y and its products" if one else f"the sums, each divided by {len(h.rows):,}"
    return Working(title, [*tables, f"h uses θ from before the update. The gradient is {source}."])


def _update(h: Hypothesis, before: Array, view: View) -> Working:
    name, X, y = theta_name(h.surface), h.surface.X[h.rows], h.surface.y[h.rows]
    rate = view.remember("descent", lambda: plan(h.surface, view.params)[0]).rate(view.step.iteration)
    slopes = denoised(gradient(X, y, before) / (sizes := np.abs(X).max(axis=0) + 1e-300), np.abs(y).max()) * sizes
    earlier, later = (denoised(each * sizes, np.abs(y).max()) != 0 for each in (before, h.theta))
    columns = {"Term": theta_names(len(before), name), "Before": before * earlier, "Gradient": slopes}
    table = Table.of("update", "The update that led here", columns | {"After": h.theta * later})
    rule = f"After = Before − α × Gradient, with α = {number(rate, 6)}. The gradient is the one at Before."
    return Working(table.title, [table, rule])


def _normal_equations(h: Hypothesis, view: View) -> Working:
    data, terms = view.data, len(h.theta)
    X = powers(data.x, min(terms, MOST_TERMS) - 1)
    columns = {"Row": theta_names(X.shape[1])} | matrix_columns("XᵀX", products(X, X))
    columns |= {"Xᵀy": products(X, data.y[:, None])[:, 0], "θ": _theta(h, view)[:MOST_TERMS]}
    table = Table.of("normal-equations", "XᵀXθ = Xᵀy", columns)
    row = ", ".join(power("x", j) for j in range(min(terms, MOST_TERMS))) + ", …" * (terms > MOST_TERMS)
    solves = "θ solves the equations" if h.surface.is_unique else "XᵀX is singular, and this θ is one of many solutions"
    rule = f"The design matrix X has a row ({row}) for each point. {solves}."
    return Working(table.title, [table, rule, *first_terms_only(terms)])


def _sums(view: View) -> Working:
    x, y = view.data.points.T
    columns = {"x": x, "y": y, "x²": x * x, "xy": x * y}
    total = ("Sum", *(float(denoised(each.sum(), np.abs(each).max())) for each in columns.values()))
    table = Table.of_points("sums", "The sums", view.data, columns, given=3, total=total)
    return Working(table.title, [table, "XᵀX has the rows (n, Σx) and (Σx, Σx²), and Xᵀy is (Σy, Σxy)."])


def _row(view: View, step: Step[Hypothesis]) -> dict[str, Cell]:
    """A long run shows only some of its steps, so each row has the step's own number."""
    h = step.model
    row: dict[str, Cell] = {"Step": step.iteration}
    if view.params.solver == "sgd" and view.params.batch_size == 1:
        row["Point"] = "" if h.rows is None else view.data.name(h.rows[0])
    theta = _theta(h, view)[:MOST_TERMS].tolist()
    return row | dict(zip(theta_names(len(theta)), theta, strict=True)) | {"J": step.metrics["loss"]}
