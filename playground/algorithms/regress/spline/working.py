"""Splines, as they are worked on paper."""

import math

import numpy as np

from playground.algorithms.regress.spline.fast import roughness_of, size_of
from playground.algorithms.regress.spline.fit import ONE_BY_ONE, BSplines, NaturalSplines, Spline
from playground.core import Array, Cell, Dataset, Step, Table, View, Worked, Working, denoised, subscript
from playground.plotting import run_so_far

MOST_COLUMNS = 5
"""Of the design matrix, in one table."""


def working(model: Spline, view: View) -> Worked:
    if isinstance(model.basis, BSplines):
        yield _coefficients(model, model.basis)
    else:
        yield _shrinkage(model, model.basis, view)
    yield _residuals(model, view)
    yield _design(model, view.data)
    yield run_so_far(view, lambda step: _row(step, view.data))


def _names(size: int) -> list[str]:
    return [f"B{subscript(j + 1)}" for j in range(size)]


def _tidy(values: Array, data: Dataset) -> Array:
    return denoised(values, 100 * np.abs(data.y).max())


def _coefficients(model: Spline, basis: BSplines) -> Working:
    size, t = len(model.theta), np.pad(basis.edges, basis.degree, mode="edge")
    columns = {"Basis": _names(size), "From x": t[:size], "To x": t[-size:], "θ": denoised(model.theta)}
    table = Table.of("coefficients", "The coefficients", columns, given=3)
    many = " It has many solutions, and this is the one nearest the mean of y." * bool(model.df < size)
    return Working(table.title, [table, f"θ solves BᵀBθ = Bᵀy.{many}"])


def _shrinkage(model: Spline, basis: NaturalSplines, view: View) -> Working:
    size = len(model.theta)
    factors = basis.shares(view.params.penalty)[:size]
    plain = denoised(model.theta / factors)
    columns = {"Basis": _names(size), "∫B″²": basis.roughness[:size], "Bᵀy": plain, "Factor": factors}
    table = Table.of(
        "coefficients", "The coefficients", columns | {"θ": plain * factors}, given=2,
        active=[size - 1] * (view.step.kind == "shrink"), total=("df", "", "", float(model.df), ""),
    )  # fmt: skip
    rule = "The shrinkage factor is 1 / (1 + λ∫B″²), and θ = factor × Bᵀy."
    rule += f" These are the first {size} of {size_of(model):,} rows, and df sums them all." * (size < size_of(model))
    return Working(table.title, [table, rule])


def _residuals(model: Spline, view: View) -> Working:
    data = view.data
    values = _tidy(model.predict(data.x), data)
    misses = _tidy(data.y - values, data)
    rss = float(misses @ misses)
    columns = {"x": data.x, "y": data.y, "f(x)": values, "y − f": misses, "(y − f)²": misses**2}
    table = Table.of_points("residuals", "The residuals", data, columns, given=3, total=("RSS", "", "", "", "", rss))
    lines: list[str | Table] = [table, "f(x) = Σ θⱼBⱼ(x)."]
    if isinstance(model.basis, NaturalSplines):
        penalty, roughness = view.params.penalty, roughness_of(model)
        cells = [[penalty, rss, roughness, rss + penalty * roughness]]
        objective = Table(["λ", "RSS", "∫f″²", "RSS + λ∫f″²"], cells, title="The objective", id="objective")
        lines += [objective, "∫f″² = Σ θⱼ² ∫Bⱼ″²."]
    return Working(table.title, lines)


def _design(model: Spline, data: Dataset) -> Working:
    natural = isinstance(model.basis, NaturalSplines)
    size = min(len(model.theta), ONE_BY_ONE) if natural else len(model.theta)
    B, names = denoised(model.basis.weighted(data.x, np.eye(size)), 100), _names(size)
    tables = [
        Table.of_points(
            f"design-{place + 1}" if place else "design", "The design matrix B" + ", continued" * bool(place), data,
            {"x": data.x} | {names[j]: B[:, j] for j in part}, given=2 + natural * len(part),
        )
        for place, part in enumerate(np.array_split(np.arange(size), math.ceil(size / MOST_COLUMNS)))
    ]  # fmt: skip
    rule = "Each column is a B-spline at the points. Each row of B sums to 1."
    if natural:
        rule = "Each column is a natural cubic spline at the points, and BᵀB = I."
        rule += f" These are the first {size} of {size_of(model):,} columns." * (size < size_of(model))
    return Working(tables[0].title, [*tables, rule])


def _row(step: Step[Spline], data: Dataset) -> dict[str, Cell]:
    model = step.model
    misses = _tidy(data.y - model.predict(data.x), data)
    return {"Functions": size_of(model), "df": float(model.df), "RSS": float(misses @ misses)}
