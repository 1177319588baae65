"""The perceptron, as it is worked on paper."""

from functools import partial
from typing import Any

import numpy as np

from playground.algorithms.classify.perceptron.fit import Mistake, Perceptron
from playground.algorithms.families.polynomial_scores.working import by_weight, weight_cells, weight_names
from playground.core import Array, Cell, Dataset, Step, Table, View, Worked, Working, denoised, number
from playground.plotting import run_so_far, shortened


def working(model: Perceptron, view: View) -> Worked:
    groups = [1] if len(model.theta) == 2 else list(range(len(model.theta)))
    if view.step.kind == "start":
        yield by_weight("weights", "The starting weights", model.phi, view, groups, {"θ": model.theta[groups]}, given=1)
    elif len(visits := _visits(model)):
        # A point can be visited twice, which a dataset cannot hold.
        rows, repeats = np.unique(visits, return_inverse=True)
        data = view.data.select(rows)
        yield _guesses(model, view, data, repeats)
        if model.theta.shape == (2, 3):
            yield _changes(model, view, data, repeats)
        elif model.mistake:
            yield _update(model, model.mistake, view)
    if is_standardised(view.params):
        yield _scaling(model)
    yield run_so_far(view, partial(_row, view, groups))


def is_standardised(params: Any) -> bool:
    return bool(params.standardise and params.init != "manual")


def _visits(model: Perceptron) -> Array:
    """The rows visited since the mistake before. An older editable copy knows only of its mistake."""
    if not hasattr(model, "visits"):
        return np.array([model.mistake.row] if model.mistake else [], dtype=int)
    return model.order[np.arange(model.visits.start, model.visits.stop) % len(model.order)]


def _by_visit(
    id: str, title: str, model: Perceptron, data: Dataset, repeats: Array, columns: dict[str, Any], given: int
) -> Table:
    names = np.array([data.name(row) for row in range(len(data))]) if data.name_by_id else data.rows + 1
    return Table.of(
        id, title, {"Point": names[repeats], **columns}, groups=data.labels[repeats], points=data.ids[repeats],
        active=[len(repeats) - 1] * bool(model.mistake), given=given,
    )  # fmt: skip


def _guesses(model: Perceptron, view: View, data: Dataset, repeats: Array) -> Working:
    theta, classes = model.mistake.before if model.mistake else model.theta, view.data.classes
    points, y, h = data.points[repeats], data.labels[repeats], data.labels[repeats]
    if model.mistake:
        h[-1] = model.mistake.guess
    scores = theta @ model.phi.at(points)
    scores[np.abs(scores) <= getattr(model, "tie", 0)] = 0
    x1, x2 = ((points - model.phi.centre) / model.phi.scale).T
    score, one = "θᵀx" if model.phi.degree == 1 else "θᵀφ", shortened(classes[1])
    if len(theta) == 2:
        columns = {"y": y, score: scores[1], "h": h, "y − h": y - h}
        rule = f"h = 1 if {score} ≥ 0, and 0 otherwise. θ₀ multiplies 1, and class {one} has y = 1."
    else:
        by_class = {f"{score}({name})": row for name, row in zip(classes, scores, strict=True)}
        columns = {"y": np.array(classes)[y], **by_class, "h": np.array(classes)[h]}
        rule = "h is the class with the largest score, or the first of those that tie."
    title = "The visits up to this mistake" if model.mistake else "The last visits"
    table = _by_visit("visits", title, model, data, repeats, {"x₁": x1, "x₂": x2, **columns}, given=4)
    return Working(title, [table, rule])


def _changes(model: Perceptron, view: View, data: Dataset, repeats: Array) -> Working:
    before, after = (model.mistake.before if model.mistake else model.theta)[1], model.theta[1]
    changes, thetas = np.zeros((len(repeats), 3)), np.tile(_as_on_paper(before, view), (len(repeats), 1))
    changes[-1], thetas[-1] = after - before, _as_on_paper(after, view)
    names = weight_names(view, [1], 3)
    columns = dict(zip([*(f"Δ{name}" for name in names), *names], np.c_[changes, thetas].T, strict=True))
    table = _by_visit("update", "θ after each visit", model, data, repeats, columns, given=1)
    features = "(1, x₁, x₂)" if model.phi.degree == 1 else "(1, x₁², x₂²)"
    return Working(table.title, [table, f"Δθ = α(y − h){features}, with α = {_rate(view)}."])


def _update(model: Perceptron, mistake: Mistake, view: View) -> Working:
    y, classes = int(view.data.labels[mistake.row]), view.data.classes
    groups = [1] if len(classes) == 2 else [y, mistake.guess]
    before, after = mistake.before[groups], model.theta[groups]
    features = np.tile(model.phi.at(view.data.points[[mistake.row]]).T, (len(groups), 1))
    columns = {"θ": _as_on_paper(before, view), "φ": features, "Δθ": after - before, "New θ": _as_on_paper(after, view)}
    table = by_weight("update", "The new weights", model.phi, view, groups, columns, given=1)
    rule = f"{shortened(classes[y])} gains αφ and {shortened(classes[mistake.guess])} loses it"
    return Working(table.title, [table, f"{'Δθ = α(y − h)φ' if len(groups) == 1 else rule}, with α = {_rate(view)}."])


def _as_on_paper(theta: Array, view: View) -> Array:
    """Tenths that should cancel leave a speck."""
    return denoised(theta, 1e-3 * (view.params.learning_rate or 1.0) * min(np.abs(view.data.points).max(), 100))


def _rate(view: View) -> str:
    return number(view.params.learning_rate or 1.0, 4)


def _scaling(model: Perceptron) -> Working:
    columns = {"Axis": ["x₁", "x₂"], "Centre": model.phi.centre, "Scale": model.phi.scale}
    table = Table.of("scaling", "The points are standardised", columns)
    rule = "Above, each x is (x − centre) / scale, and θ is for those. The run so far has θ in axis units."
    return Working(table.title, [table, rule])


def _row(view: View, groups: list[int], step: Step[Perceptron]) -> dict[str, Cell] | None:
    model = step.model
    point = view.data.name(model.mistake.row) if model.mistake else ""
    wrong = step.metrics.get("wrong", "")
    return {"Epoch": model.epoch, "Point": point, **weight_cells(model, view, groups), "Wrong": wrong}
