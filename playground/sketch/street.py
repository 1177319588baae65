"""An SVM's street: margins, support vectors, slack and hulls, and the arithmetic of a step and of a prediction."""

from collections.abc import Sequence

import numpy as np

from playground.core import Areas, Array, Contours, Drawing, Lines, Points, Table, Text, View, Working, count, number
from playground.maths.hulls import convex_hull
from playground.maths.smo import Machine
from playground.numerics.distances import squared_distances
from playground.plotting.shapes import line_across, segments

CROWD = 150
"""With more support vectors than this, their rings shrink."""
TERMS_LISTED = 5
MAX_SLACK_LINES = 400


def margins(machines: Sequence[Machine], view: View) -> Drawing:
    """Where each class's score is 1. With two classes, these are the two sides of the one street."""
    for group in range(len(view.data.classes)):
        if machines[group % len(machines)].weights.any():
            scores = view.field[..., group]
            if view.shows("Margins"):
                yield Contours(view.xs, view.ys, scores, [1], "dashed", group, layer="Margins", legend="Margin")
            if len(machines) > 1 and view.shows("Each against the rest"):
                yield Contours(view.xs, view.ys, scores, [0], "plain", group, layer="Each against the rest")
                yield Contours(view.xs, view.ys, scores, [-1], "thin", group, layer="Each against the rest")


def support_vectors(points: Array, alpha: Array, cost: float) -> Drawing:
    size = 1.0 if np.count_nonzero(alpha) <= CROWD else 0.7
    free, bound = points[(alpha > 0) & (alpha < cost)], points[alpha == cost]
    yield Points(free, "ring", size=size, layer="Support vectors", legend="Support vector")
    yield Points(bound, "box", size=size, layer="Support vectors", legend="Support, α = C")


def slack(machines: Sequence[Machine], view: View) -> Drawing:
    """A line from each point that falls short of its own class's margin to the nearest visible part of it."""
    data = view.data
    for group in range(len(data.classes)):
        machine = machines[group % len(machines)]
        short = data.points[(data.labels == group) & (machine.slack > 0)]
        if not machine.weights.any():
            continue
        if machine.is_linear:
            normal, side = machine.normal, -1 if len(machines) == 1 and group == 0 else 1
            ends = short + np.outer((side - machine.values(short)) / np.hypot(*normal), normal / np.hypot(*normal))
        elif len(margin := _crossings(view.xs, view.ys, view.field[..., group] - 1)):
            short, margin = short[:MAX_SLACK_LINES], margin[:: 1 + len(margin) // 2000]
            ends = margin[squared_distances(short / view.pixel, margin / view.pixel).argmin(axis=1)]
        else:
            continue
        yield Lines(segments(short, ends), "plain", group, weight=0.6, layer="Slack", legend="Slack")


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
        yield Areas(hull, "fill", group, opacity=0.08, layer="Convex hulls")
        yield Lines(hull, "thin", group, layer="Convex hulls")
    if len(machines) == 1 and view.step.converged and not machine.slack.any():
        ends = np.array([np.average(data.points[own], axis=0, weights=machine.alpha[own]) for own in members])
        yield Lines(ends, "accent", layer="Convex hulls", legend="Shortest segment")
        yield Points(ends, "dot", size=1.3, layer="Convex hulls")


def width_label(machine: Machine, view: View) -> Drawing:
    """A linear street's width, written on its boundary where that is in view and farthest from the points."""
    ends = line_across(view.bounds, machine.normal, machine.intercept)
    if not len(ends):
        return
    places, (left, right, bottom, top) = np.linspace(ends[0], ends[1], 80), view.bounds.scaled(0.8, 0.85)
    places = places[((places > (left, bottom)) & (places < (right, top))).all(axis=1)]
    if len(places):
        room = squared_distances(places / view.pixel, view.data.points[:500] / view.pixel).min(axis=1)
        yield Text(places[room.argmax()], f"Width {number(machine.street_width)}", "boxed", layer="Street width")


def moved_pairs(machines: Sequence[Machine], view: View) -> Drawing:
    """The pairs that this step optimised, and the arithmetic of the first."""
    moves = [(group, machine, machine.move) for group, machine in enumerate(machines) if machine.move]
    if not moves:
        return
    yield Points(view.data.points[[index for *_, move in moves for index in (move.i, move.j)]], "active")
    group, machine, move = moves[0]
    rows = []
    for index, change in ((move.i, move.length), (move.j, -move.length)):
        before = abs(machine.beta[index] - change)
        before = before if before > 1e-9 * move.length else 0
        rows.append((str(view.data.rows[index] + 1), number(before), number(machine.alpha[index])))
    best = move.gap / move.curvature
    yield Working(
        "This step" if len(machines) == 1 else f"This step, for {view.data.classes[group]} against the rest",
        [
            f"The pair's errors differ by {number(move.gap)}.",
            f"η = kᵢᵢ + kⱼⱼ − 2kᵢⱼ = {number(move.curvature)}",
            f"Best move = difference / η = {number(best)}",
            *([f"0 ≤ α ≤ C cuts it to {number(move.length)}."] if move.length < best else []),
            Table(("Point", "α before", "α after"), rows, view.data.labels[[move.i, move.j]].tolist()),
        ],
    )


def explain_prediction(machines: Sequence[Machine], scores: Array, at: Array, view: View) -> Drawing:
    """The sum that gives f at the probe. With more than two classes, it is the winner's."""
    names, winner = view.data.classes, int(scores.argmax())
    machine = machines[winner % len(machines)]
    value = float(machine.values(at[None])[0])
    lines: list[str | Table] = []
    if len(machines) > 1:
        leaders = np.argsort(-scores, kind="stable")[:TERMS_LISTED].tolist()
        lines += [
            Table(("Class", "Score f"), [(names[group], number(scores[group])) for group in leaders], leaders),
            f"{names[winner]} has the largest score. Its sum:",
        ]
    if machine.is_linear:
        normal = machine.normal
        rows = [(name[:10], *map(number, (w, x, w * x))) for name, w, x in zip(view.data.axes, normal, at, strict=True)]
        lines.append(Table(("Axis", "w", "x", "w × x"), rows))
        if normal.any() and len(machines) == 1:
            yield Lines(segments(at, at - value / np.hypot(*normal) * (normal / np.hypot(*normal))), "accent")
    else:
        support = np.flatnonzero(machine.beta)
        beta, points = machine.beta[support], view.data.points[support]
        similarity = machine.space.kernel(at[None], points)[0]
        terms = beta * similarity
        top = np.argsort(-np.abs(terms))[:TERMS_LISTED]
        groups = view.data.labels[support[top]].tolist()
        for index, group in zip(top, groups, strict=True):
            if abs(terms[index]) > 0.005:
                weight = 0.2 + abs(terms[index] / terms[top[0]])
                yield Lines(segments(at, points[index]), "accent", group, weight=weight)
        rows = [tuple(_small(part[index]) for part in (beta, similarity, terms)) for index in top]
        lines += [Table(("αy", "k", "αy × k"), rows, groups)] if rows else []
        if len(support) > len(top):
            rest = value - machine.intercept - terms[top].sum()
            lines.append(f"{count(len(support) - len(top), 'smaller term')}: {_small(rest)}")
    lines.append(f"f = {_small(value - machine.intercept)} {'−' if machine.intercept < 0 else '+'} "
                 f"{number(abs(machine.intercept))} (b) = {number(value)}")  # fmt: skip
    if len(machines) == 1:
        sign = "positive" if value > 0 else "negative" if value else "0, a tie"
        lines.append(f"f is {sign}, so: {names[winner]}" + (", inside the street." if abs(value) < 1 else "."))
    yield Working("At the probe", [*lines, "A score is not a probability."])


def _small(value: float) -> str:
    return number(value) if abs(value) > 1e-99 else "0"
