"""Kernel density estimation, as it is worked on paper."""

import numpy as np

from playground.algorithms.density.kde.fit import Density, log_kernels
from playground.algorithms.families.clustering.working import (
    WHOLE_MATRIX, affordable_rows, between_points, explained, run_table,
)  # fmt: skip
from playground.core import Array, Cell, Step, Table, View, Worked, Working, number, percent
from playground.core.wording import from_log
from playground.numerics import squared_distances

MOST_SUMS = 1000


def working(model: Density, view: View) -> Worked:
    if model.log_p is None:
        yield _newest_kernel(model, view)
    else:
        yield _densities(model, model.log_p, view)
        rule = f"{_kernel(model)} A point's density is the mean of its whole row."
        yield between_points(view, "matrix", "The kernels", lambda A, B: np.exp(log_kernels(A, B, model.h)), rule)
    yield run_table(view, _row)


def _kernel(model: Density) -> str:
    return f"K = exp(−d² / 2h²) / 2πh², with h = {number(model.h, 4)}."


def _terms(squares: Array, model: Density) -> dict[str, Array]:
    kernels = np.exp(squares / (-2 * model.h**2)) / (2 * np.pi * model.h**2)
    return {"d²": squares, "K": kernels, "K / n": kernels / model.n}


def _newest_kernel(model: Density, view: View) -> Working:
    newest = len(model.X) - 1
    rows, left_out = affordable_rows(view.data, MOST_SUMS, [newest])
    data = view.data.select(rows)
    columns = _terms(squared_distances(model.X[-1:], data.points)[0], model)
    table = Table.of_points(
        "kernel", "The newest kernel at each point", data,
        columns | {"Sum so far": np.exp(model.score_samples(data.points))}, active=[int(rows.searchsorted(newest))],
    )  # fmt: skip
    rule = f"d is the distance from point {view.data.name(newest)}, and {_kernel(model)} Each kernel adds its K / n."
    return explained(table, view, rule, left_out)


def _densities(model: Density, log_p: Array, view: View) -> Working:
    data, flagged = view.data, log_p < model.threshold
    columns = {
        "x": data.x,
        "y": data.y,
        "p(x)": np.exp(log_p),
        "log p(x)": log_p,
        "Outlier": np.where(flagged, "yes", "no"),
    }
    table = Table.of_points(
        "densities", "The density at each point", data, columns,
        given=3, active=np.flatnonzero(flagged).tolist(), total=("Mean", "", "", "", log_p.mean(), ""),
    )  # fmt: skip
    own = from_log(-np.log(2 * np.pi * model.h**2 * model.n))
    return explained(
        table,
        view,
        f"An outlier has p(x) < τ = {from_log(model.threshold)}. Log τ is the {percent(view.params.outliers)} "
        "quantile of log p(x), interpolated, so about that proportion falls below it, however usual the points are.",
        f"The density at a point includes {own} from its own kernel. The leave-one-out figure is the mean log density "
        "by the other points alone, so it is the one to choose h by.",
    )


def _row(step: Step[Density]) -> dict[str, Cell]:
    return {"Does": step.kind, "Kernels": len(step.model.X), "Mass": len(step.model.X) / step.model.n}


def at_probe(model: Density, at: Array, view: View) -> Working:
    """Among many points, the nearest come first."""
    squares, total = squared_distances(at[None], model.X)[0], float(model.score_samples(at[None])[0])
    rows = np.arange(len(squares)) if model.n <= WHOLE_MATRIX else np.argsort(squares, kind="stable")
    columns = _terms(squares[rows], model)
    sums = ("Sum", "", columns["K"].sum(), float(np.exp(total)))
    table = Table.of_points("probe", "At the probe", view.data.select(rows), columns, total=sums)
    answer, verdict = f"Sum so far: {from_log(total)}", f"The terms so far add up to {from_log(total)}."
    if model.log_p is not None:
        is_outlier = total < model.threshold
        answer = f"Density {from_log(total)}" + ": an outlier" * is_outlier
        verdict = (
            f"They add up to p = {from_log(total)} {'<' if is_outlier else '≥'} τ = {from_log(model.threshold)}, so a "
            f"point here is {'an' if is_outlier else 'not an'} outlier."
        )
    return explained(table, view, _kernel(model), verdict, answer=answer)
