"""Coordinate descent, as it is worked on paper."""

from functools import partial

import numpy as np

from playground.algorithms.families.polynomials.picture import MOST_TERMS, power, theta_names
from playground.algorithms.regress.elastic_net.fast import PreciseNet
from playground.algorithms.regress.elastic_net.fit import ElasticNet, soft_threshold
from playground.algorithms.regress.elastic_net.problem import Problem
from playground.core import Cell, Step, Table, View, Worked, Working, denoised, number, subscript
from playground.plotting import run_so_far


def problem_of(h: ElasticNet, view: View) -> Problem:
    if isinstance(h, PreciseNet):
        return h.terms
    return view.remember("problem", lambda: Problem(view.data, view.params.degree, view.params.standardise))


def working(h: ElasticNet, view: View) -> Worked:
    j = _solved(view.step)
    yield _thresholds(h, j, view)
    yield _errors(h, view) if j is None else _pull(h, j, view)
    yield run_so_far(view, partial(_row, view.params.degree))


def _solved(step: Step[ElasticNet]) -> int | None:
    """The one coefficient that this step is about."""
    return (step.iteration - 1) % len(step.model.beta) if step.kind == "update" else None


def _thresholds(h: ElasticNet, j: int | None, view: View) -> Working:
    problem = problem_of(h, view)
    rho = problem.negative_gradient(h.beta, 0) + 2 * problem.squares * h.beta
    rho[np.abs(rho) <= 1e-12 * np.sqrt(problem.squares * problem.total)] = 0
    shrunk, divisors = np.array([soft_threshold(each, h.l1) for each in rho]), 2 * problem.squares + h.l2
    shrunk[np.abs(shrunk) <= 1e-12 * h.l1] = 0
    columns = {"Term": theta_names(len(rho) + 1, "β")[1:], "Now": h.beta, "ρ": rho, "S(ρ, λα)": shrunk}
    columns |= {"Divisor": divisors, "Best": shrunk / np.where(divisors > 0, divisors, np.inf)}
    table = Table.of("thresholds", "The soft thresholds", columns, active=[] if j is None else [j])
    scaled = "less its mean, and divided by its deviation" if view.params.standardise else "less its mean"
    lines = [
        f"S moves ρ = 2Σzr toward 0 by λα = {number(h.l1, 6)}, and stops at 0. The divisor is 2Σz² + λ(1 − α), and "
        "S ÷ divisor is the best value while the others stay as they are now.",
        f"For βⱼ, z is xʲ {scaled}, and r is the residual without that term. β₀ is ȳ = {number(h.beta_0, 6)}.",
    ]
    return Working(table.title, [table, *lines])


def _pull(h: ElasticNet, j: int, view: View) -> Working:
    data, name = view.data, f"β{subscript(j + 1)}"
    z = denoised(problem_of(h, view).term(j)(data.x))
    r = denoised(data.y - h.predict(data.x) + h.beta[j] * z, np.abs(data.y).max())
    columns = {"x": data.x, "y": data.y, "z": z, "r": r, "zr": z * r, "z²": z * z}
    total = ("Sum", "", "", "", "", float(denoised(z @ r, np.abs(z * r).max())), z @ z)
    table = Table.of_points("pull", f"The pull on {name}", data, columns, given=3, total=total)
    return Working(table.title, [table, f"z comes from {power('x', j + 1)}, r = y − (h − {name}z), and ρ = 2Σzr."])


def _errors(h: ElasticNet, view: View) -> Working:
    data, size = view.data, np.abs(view.data.y).max()
    fitted = denoised(h.predict(data.x), size)
    r = denoised(data.y - fitted, size)
    columns = {"x": data.x, "y": data.y, "h": fitted, "y − h": r, "(y − h)²": r * r}
    table = Table.of_points("errors", "The errors now", data, columns, given=3, total=("Sum", "", "", "", "", r @ r))
    return Working(table.title, [table, "The objective is this sum, plus the penalty λαΣ|β| + ½λ(1 − α)Σβ²."])


def _row(degree: int, step: Step[ElasticNet]) -> dict[str, Cell]:
    j, beta, names = _solved(step), step.model.beta.tolist(), theta_names(degree + 1, "β")[1:]
    row: dict[str, Cell] = {"Solves": names[j] if j is not None else "all" if step.kind in ("sweep", "skip") else ""}
    if degree <= MOST_TERMS:
        row |= dict(zip(names, beta, strict=True))
    else:
        row |= {"New value": "" if j is None else beta[j], "In use": int(np.count_nonzero(beta))}
    return row | {"Objective": step.metrics["loss"]}
