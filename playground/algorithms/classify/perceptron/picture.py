"""The perceptron in pictures and words: the mistaken point, the boundary before it, and the update of the weights."""

from dataclasses import replace
from typing import Any

import numpy as np

from playground.algorithms.classify.perceptron.params import Params
from playground.algorithms.classify.perceptron.fit import Perceptron
from playground.algorithms.classify.perceptron.working import is_standardised
from playground.algorithms.classify.perceptron.working import working as working
from playground.algorithms.families.polynomial_scores.picture import lifted, written_score
from playground.algorithms.families.polynomial_scores.working import products
from playground.core import (
    REGIONS, Array, Chart, Contours, Dataset, Drawing, Equation, Fact, InUse, Lines, Mark, Points, Step, Table, Text,
    View, Working, count, number,
)  # fmt: skip
from playground.core.standardise import STANDARDISE
from playground.numerics.monomials import centre_and_spread
from playground.plotting import few_rows, line_across, progress_chart, shortened

ARROW_SHARE = 0.27
"""The longest arrow, as a share of the plot's shorter side."""


def caption(step: Step[Perceptron], before: Step[Perceptron] | None, data: Dataset, params: Params) -> str:
    model = step.model
    if step.kind == "end":
        return _last_words(model, bool(step.converged), params)
    if model.mistake is None and model.theta.any():
        return "Start from the weights that were given, and visit the points in turn."
    if model.mistake is None:
        scaled = " The features are standardised." * is_standardised(params)
        return f"Start from θ = 0, which draws no boundary yet.{scaled}"
    y = data.labels[model.mistake.row]
    label, guess = shortened(data.classes[y], 10), shortened(data.classes[model.mistake.guess], 10)
    effect = f"{label} gains and {guess} loses"
    if len(data.classes) == 2:
        effect = "add its features to θ" if y else "subtract its features from θ"
    when = f"Mistake {model.mistakes:,}, in epoch {model.epoch:,}"
    return f"{when}: a point of class {label} was taken for {guess}, so {effect}."


def _last_words(model: Perceptron, converged: bool, params: Params) -> str:
    spent, mistakes = count(model.epoch, "epoch"), count(model.mistakes, "mistake")
    if converged:
        return f"Converged after {mistakes}: every point is on its own side, so nothing moves again."
    if model.verdict == "separable":
        remedy = (
            "Allow more" if params.standardise or params.init == "manual" else "Allow more, or standardise the axes"
        )
        return f"Not converged after {spent}, but it will: the classes are separable. {remedy}."
    if model.verdict == "unknown":
        return f"Not converged after {spent} and {mistakes}."
    features = "linearly separable" if model.phi.degree == 1 else "separable with these features"
    return f"It will never converge: the classes are not {features}. Stopped after {spent}."


def summary(model: Perceptron, data: Dataset, params: Params) -> dict[str, Any]:
    return {
        "coefficients": model.coefficients[1] if len(model.theta) == 2 else model.coefficients,
        "terms": model.phi.names,
        "standardise": is_standardised(params),
        "mistakes": model.mistakes,
        "epochs": model.epoch,
        "separable": None if model.verdict == "unknown" else model.verdict == "separable",
    }


def draw(model: Perceptron, view: View) -> Drawing:
    if model.theta.any() and view.shows(REGIONS.id):
        yield view.regions()
    if mistake := model.mistake:
        if view.shows("old-boundary") and mistake.before.any():
            yield from _old_boundary(replace(model, theta=mistake.before), view)
        yield Points(view.data.points[[mistake.row]], "active", legend="This step's point")
    if model.phi.degree == 1:
        yield from _weight_arrows(model, view)
    yield from lifted(model, view)
    if score := written_score(model, view, least_digits=4):
        yield Equation(f"h(x) = 1 if {score} ≥ 0")
    if view.shows("scores"):
        yield _scores_chart(model, view)
    yield progress_chart(view, "Points on the wrong side", "wrong", x_label="mistakes so far", layer="errors")
    yield InUse({"learning_rate": view.params.learning_rate or 1.0})
    yield Fact.of("mistakes-so-far", "Mistakes so far", model.mistakes)
    yield Fact.of("epoch", "Epoch", model.epoch)
    if model.verdict != "unknown":
        yield Fact("Separable", "Yes" if model.verdict == "separable" else "No", id="separable")
    centre, spread = centre_and_spread(view.data.points)
    # Far from the origin, the intercept's updates of ±α are tiny beside the others, and learning crawls.
    if view.steps[-1].converged is False and not is_standardised(view.params) and (np.abs(centre) > 3 * spread).any():
        yield STANDARDISE


def probe(model: Perceptron, at: Array, view: View) -> Drawing:
    yield from lifted(model, view, at)
    scores, names = model.scores(at[None])[0], [shortened(name) for name in view.data.classes]
    winner = int(model.predict(at[None])[0])
    if len(scores) == 2:
        side = "0 or more" if winner else "below 0"
        table, reason = products(model, at, 1), f"Their sum is {number(scores[1])}, which is {side}"
    else:
        table = Table.of(
            "probe-classes", "At the probe", {"Class": names, "Score θᵀφ": scores}, groups=range(len(names))
        )
        reason = "The largest score wins" if np.ptp(scores) else "The first class wins a tie"
    answer = f"Score {number(scores[1 if len(scores) == 2 else winner])}, so {names[winner]}"
    yield Working("At the probe", [table, f"{reason}, so the answer is {names[winner]}."], answer=answer)


def _old_boundary(old: Perceptron, view: View) -> Drawing:
    layer, legend = "old-boundary", "Before"
    if len(old.theta) == 2 and old.phi.degree == 1:
        weights = old.coefficients[1]
        yield Lines(line_across(view.bounds, weights[1:], weights[0]), "ghost", layer=layer, legend=legend)
        return
    xs, ys = (np.linspace(axis[0], axis[-1], min(len(axis), 160)) for axis in (view.xs, view.ys))
    planes = old.phi.planes(old.theta, xs, ys)
    winner = planes.argmax(axis=0)
    # Each class is traced against the later ones only, so that no edge is drawn twice.
    for group in np.unique(winner)[:-1].tolist():
        lead = np.where(winner < group, np.nan, planes[group] - planes[group + 1 :].max(axis=0))
        yield Contours(xs, ys, lead, [0], "ghost", layer=layer, legend=legend)
        legend = ""


def _weight_arrows(model: Perceptron, view: View) -> Drawing:
    """The weights of x and y as arrows, with the old arrow and the update laid head to tail."""
    new = model.theta[:, 1:] / model.phi.scale
    old = model.mistake.before[:, 1:] / model.phi.scale if model.mistake else new
    longest = np.hypot(*(np.vstack([old, new]) / view.pixel).T).max()
    if not longest:
        return
    scale = ARROW_SHARE * min(view.bounds.width / view.pixel[0], view.bounds.height / view.pixel[1]) / longest
    two, layer, legend = len(new) == 2, "weight-vector", "Push" if is_standardised(view.params) else "Push ±αx"
    foot = _on_boundary(model.coefficients[1], view) if two else np.array(view.bounds.centre)
    for group in range(int(two), len(new)):
        tip, old_tip = foot + scale * new[group], foot + scale * old[group]
        if old[group].any() and (old[group] != new[group]).any():
            yield Lines(np.array([foot, old_tip]), "ghost", arrow=True, layer=layer)
            yield Lines(np.array([old_tip, tip]), "accent", arrow=True, layer=layer, legend=legend)
            legend = ""
        if new[group].any():
            arrow = np.array([foot, tip])
            yield Lines(arrow, "main", None if two else group, arrow=True, layer=layer, glide=f"weights {group}")
            if two:
                beyond = tip + 30 * new[group] / np.hypot(*(new[group] / view.pixel))
                yield Text(beyond, "(θ₁, θ₂)", "strong", layer=layer)


def _on_boundary(theta: Array, view: View) -> Array:
    """The middle of the visible line, or of the plot if the line is out of sight."""
    line = line_across(view.bounds, theta[1:], theta[0])
    if len(line) and view.bounds.contains(middle := line.mean(axis=0)):
        return middle
    return np.array(view.bounds.centre)


def _scores_chart(model: Perceptron, view: View) -> Chart:
    """Each point at its score, on its class's level. With more classes, the score is its own class's lead."""
    classes, mistake = view.data.classes, model.mistake
    rows = np.r_[np.arange(len(view.data))[few_rows(view)], [mistake.row] if mistake else []].astype(int)
    scores, labels = model.linear_scores(view.data.points[rows]), view.data.labels[rows]
    own, two = labels[:, None] == np.arange(len(classes)), len(classes) == 2
    leads = scores[:, 1] if two else scores[own] - np.where(own, -np.inf, scores).max(axis=1)
    # The size of θ means nothing, so the scale follows it.
    reach, places, top = 1.1 * np.abs(leads).max() or 1.0, np.c_[leads, labels], len(classes) - 1
    line = [(-reach, 0), (0, 0), (0, 1), (reach, 1)] if two else [(0, -0.4), (0, top + 0.4)]
    marks: list[Mark] = [Lines(np.array(line), "main", weight=0.8), Points(places, "data", labels, size=0.8)]
    if mistake:
        marks.append(Points(places[-1:], "active", size=0.8))
    return Chart(
        "The step h(x), and each label y" if two else "Each point's lead for its own class",
        marks,
        x_label="score θᵀφ(x)" if two else "its class's score − the best other",
        x_range=(-reach, reach),
        y_range=(-0.4, top + 0.4),
        y_ticks={group: str(group) if two else shortened(name, 6) for group, name in enumerate(classes)},
        layer="scores",
        id="scores",
    )
