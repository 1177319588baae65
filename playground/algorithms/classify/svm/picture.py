"""The SVM in pictures and words."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from playground.algorithms.families.feature_names import feature_names
from playground.algorithms.classify.svm.params import Params
from playground.algorithms.classify.svm.fit import SVM, f
from playground.algorithms.families.smo.fit import TOLERANCE, Machine, intercept
from playground.algorithms.families.smo.gram import FastMachine
from playground.algorithms.families.smo.picture import (
    ending, is_linear, largest, slopes, small, solver_facts, squared_norm, support_marks, textbook_intercept,
)  # fmt: skip
from playground.algorithms.families.kernel_tables import terms_table
from playground.algorithms.classify.svm.surface import surface_chart
from playground.algorithms.classify.svm.working import equation
from playground.algorithms.classify.svm.working import working as working
from playground.algorithms.classify.svm.units import usual_cost
from playground.algorithms.classify.svm.hulls import convex_hull
from playground.core import (
    Areas, Array, Contours, Dataset, Drawing, Fact, Lines, Points, Step, Table, Text, View, Working, number,
)  # fmt: skip
from playground.core.standardise import STANDARDISE
from playground.numerics.distances import squared_distances
from playground.plotting import line_across, progress_chart, segments
from playground.plotting.lift import lift

MAX_SLACK_LINES = 400


def caption(step: Step[SVM], before: Step[SVM] | None, data: Dataset, params: Params) -> str:
    if step.kind == "start":
        return "Start with every α at 0: no point holds up a boundary yet."
    boundary = "boundary" if len(step.model.machines) == 1 else "boundaries"
    result = f"{np.count_nonzero(largest_alpha(step.model)):,} of {len(data):,} points hold up the {boundary}"
    if step.kind == "pair":
        return f"Step {step.iteration:,}: the highlighted points change their α. Now {result}."
    return ending(step, result, f"lower {'the degree' if params.kernel == 'polynomial' else 'C'}")


def summary(model: SVM, data: Dataset, params: Params) -> dict[str, Any]:
    """With more than two classes, what belongs to a machine has one row a class."""
    machines, alpha = model.machines, largest_alpha(model)
    each: dict[str, Any] = {
        "alpha": [machine.alpha[alpha > 0] for machine in machines],
        "intercept": [textbook_intercept(machine) for machine in machines],
        "dual_objective": [machine.W for machine in machines],
    }
    if is_linear(machines[0]):
        normals = [slopes(machine) / data.units.deviation for machine in machines]
        each["intercept"] = [b - w @ data.units.centre for b, w in zip(each["intercept"], normals, strict=True)]
        each["coefficients"] = list(np.column_stack([each["intercept"], normals]))
        each["margin_width"] = [_margin_width(machine) for machine in machines]
    rows = {"support": data.rows[alpha > 0], "at_bound": data.rows[alpha == params.C]}
    return rows | {key: np.array(values) if len(values) > 1 else values[0] for key, values in each.items()}


def draw(model: SVM, view: View) -> Drawing:
    machines, alpha, C = model.machines, largest_alpha(model), view.params.C
    if alpha.any():  # Until then the scores all tie, and no class has a region.
        yield view.regions("smooth", full_lead=4)
    if view.shows("convex-hulls"):
        yield from hulls(machines, view)
    yield from support_marks(view.data.points, alpha, C, "Support, α = C")
    yield from margins(machines, view)
    if view.shows("slack"):
        yield from slack_lines(machines, view)
    if view.shows("surface"):
        yield surface_chart(model, view)
    if view.shows("dual-objective"):
        yield progress_chart(view, "Dual objective", "dual", x_label="SMO step", layer="dual-objective")
    yield from lift(view, model.scores)
    if view.step.converged is None:
        yield Points(view.data.points[[row for each in machines if each.move for row in each.move[:2]]], "active")
    elif not view.step.converged or usual_cost(view.data, view.params) > max(C, 1):
        yield STANDARDISE
    yield Fact.of("support-vectors", "Support vectors", np.count_nonzero(alpha))
    yield Fact.of("at-bound", "At the bound C", np.count_nonzero(alpha == C))
    yield Fact.of("primal-objective", "Primal ½‖w‖² + CΣξ", sum(map(_primal_objective, machines)), 4)
    yield from solver_facts(view.step, machines)
    yield from equation(model, view)
    if len(machines) == 1 and is_linear(machine := machines[0]):
        if view.shows("margin-width"):
            yield from width_label(machine, view)
        width = _margin_width(machine)
        text = number(width) if width < math.inf else "None: w = 0"
        yield Fact("Margin width 2/‖w‖", text, id="margin-width", number=width)
        yield Fact.of("total-slack", "Total slack Σξ", _slack(machine).sum())


def largest_alpha(model: SVM) -> Array:
    return np.max([machine.alpha for machine in model.machines], axis=0)


def _has_boundary(machine: Machine) -> bool:
    if isinstance(machine, FastMachine):
        return bool((machine.signed if machine.k.name == "rbf" else machine.weights).any())
    return bool(machine.alpha.any() and np.ptp(machine.E + machine.t))


def _margin_width(machine: Machine) -> float:
    return 2 / length if (length := math.hypot(*slopes(machine))) else math.inf


def _slack(machine: Machine) -> Array:
    """ξ = 1 − y f(x), where that is more than the solver's tolerance."""
    slack = -machine.y * (machine.E + intercept(machine))
    return np.where(slack > TOLERANCE, slack, 0)


def _primal_objective(machine: Machine) -> float:
    return float(squared_norm(machine) / 2 + machine.C * _slack(machine).sum())


def margins(machines: Sequence[Machine], view: View) -> Drawing:
    """Where each class's score is 1. With two classes, these are the two sides of the one margin."""
    for group in range(len(view.data.classes)):
        if _has_boundary(machines[group % len(machines)]):
            scores = view.field[..., group]
            if view.shows("margins"):
                yield Contours(view.xs, view.ys, scores, [1], "dashed", group, layer="margins", legend="Margin")
            if len(machines) > 1 and view.shows("one-against-rest"):
                yield Contours(view.xs, view.ys, scores, [0], "plain", group, layer="one-against-rest")
                yield Contours(view.xs, view.ys, scores, [-1], "thin", group, layer="one-against-rest")


def slack_lines(machines: Sequence[Machine], view: View) -> Drawing:
    """A line from each point that falls short of its own class's margin to the nearest visible part of it."""
    data = view.data
    for group in range(len(data.classes)):
        machine = machines[group % len(machines)]
        short = data.points[(data.labels == group) & (_slack(machine) > 0)]
        if not _has_boundary(machine):
            continue
        if is_linear(machine):
            normal, side = slopes(machine), -1 if len(machines) == 1 and group == 0 else 1
            ends = short + np.outer((side - f(machine, short)) / np.hypot(*normal), normal / np.hypot(*normal))
        elif len(margin := _crossings(view.xs, view.ys, view.field[..., group] - 1)):
            short, margin = short[:MAX_SLACK_LINES], margin[:: 1 + len(margin) // 2000]
            ends = margin[squared_distances(short / view.pixel, margin / view.pixel).argmin(axis=1)]
        else:
            continue
        # ξ is a shortfall in f, and only a linear f turns it into a length.
        legend = "Slack ξ/‖w‖" if is_linear(machine) else "Way to the margin"
        yield Lines(segments(short, ends), "plain", group, weight=0.6, layer="slack", legend=legend)


def _crossings(xs: Array, ys: Array, values: Array) -> Array:
    """The places on the grid's edges where the values pass through 0."""
    found = []
    for along, other, grid, order in ((xs, ys, values, 1), (ys, xs, values.T, -1)):
        rows, columns = np.nonzero(np.diff(grid > 0, axis=1))
        first, second = grid[rows, columns], grid[rows, columns + 1]
        found.append(
            np.c_[along[columns] + np.diff(along)[columns] * first / (first - second), other[rows]][:, ::order]
        )
    return np.concatenate(found)


def hulls(machines: Sequence[Machine], view: View) -> Drawing:
    """Each class's hull. With a hard margin, the α-weighted means of the two classes are the hulls' nearest points."""
    data, machine = view.data, machines[0]
    members = [data.labels == group for group in range(len(data.classes))]
    for group, hull in enumerate(view.remember("hulls", lambda: [convex_hull(data.points[own]) for own in members])):
        yield Areas(hull, "fill", group, opacity=0.08, layer="convex-hulls")
        yield Lines(hull, "thin", group, layer="convex-hulls")
    if len(machines) == 1 and view.step.converged and not _slack(machine).any():
        ends = np.array([np.average(data.points[own], axis=0, weights=machine.alpha[own]) for own in members])
        # Its ends have no marks, which would cover the support vectors that they often are.
        yield Lines(ends, "accent", layer="convex-hulls", legend="Shortest segment")


def width_label(machine: Machine, view: View) -> Drawing:
    """A linear margin's width, written on its boundary where that is in view and farthest from the points."""
    ends = line_across(view.bounds, slopes(machine), textbook_intercept(machine))
    if not len(ends):
        return
    places, (left, right, bottom, top) = np.linspace(ends[0], ends[1], 80), view.bounds.scaled(0.8, 0.85)
    places = places[((places > (left, bottom)) & (places < (right, top))).all(axis=1)]
    if len(places):
        room = squared_distances(places / view.pixel, view.data.points[:500] / view.pixel).min(axis=1)
        yield Text(places[room.argmax()], f"Width {number(_margin_width(machine))}", "boxed", layer="margin-width")


def probe(model: SVM, at: Array, view: View) -> Drawing:
    """The sum that gives f at the probe. With more than two classes, it is the winner's."""
    machines, scores = model.machines, model.scores(at[None])[0]
    names, winner = view.data.classes, int(scores.argmax())
    machine = machines[winner % len(machines)]
    value, b = float(f(machine, at[None])[0]), textbook_intercept(machine)
    lines: list[str | Table] = []
    if len(machines) > 1:
        table = Table.of("scores", "Each class's score", {"Class": names, "f(x)": scores}, groups=range(len(names)))
        lines += [table, f"{names[winner]} has the largest score. Its sum:"]
    if is_linear(machine):
        normal = slopes(machine)
        features = [name[:10] for name in feature_names(view.data)]
        columns = {"Feature": features, "x": at, "w": normal, "w × x": normal * at}
        lines.append(Table.of("terms", "The sum at the probe", columns, given=2, total=("Sum", "", "", value - b)))
        if normal.any() and len(machines) == 1:
            foot = at - value / np.hypot(*normal) * (normal / np.hypot(*normal))
            yield Lines(segments(at, foot), "accent", legend="Distance |f|/‖w‖")
    else:
        sv = np.flatnonzero(machine.alpha)
        beta, points = (machine.alpha * machine.y)[sv], view.data.points[sv]
        similarity = machine.k(at, points)
        labels, terms = view.data.labels[sv], beta * similarity
        top = largest(terms)
        lines += [terms_table(view.data, sv, {"αy": beta, "k": similarity}, {"αy × k": terms}, True)] * bool(len(sv))
        for index in top[np.abs(terms[top]) > 0.005]:
            weight = 0.2 + abs(terms[index] / terms[top[0]])
            yield Lines(segments(at, points[index]), "accent", int(labels[index]), weight=weight)
    lines.append(f"f = {small(value - b)} {'−' if b < 0 else '+'} {number(abs(b))} (b) = {number(value)}")
    if len(machines) == 1:
        sign = "positive" if value > 0 else "negative" if value else "0, a tie"
        lines.append(f"f is {sign}, so: {names[winner]}" + (", inside the margin." if abs(value) < 1 else "."))
    answer = f"f(x) = {number(value)}, so {names[winner][:20]}"
    if len(machines) > 1:
        answer = f"Largest f(x): {names[winner][:20]}, {number(value)}"
    yield Working("At the probe", [*lines, "A score is not a probability."], answer=answer)
    yield from lift(view, model.scores, at)
