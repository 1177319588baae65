"""The perceptron in pictures and words: the mistaken point, the boundary before it, and the update of the weights."""

from dataclasses import replace
from typing import Any

import numpy as np

from playground.algorithms.classify.perceptron.params import Params
from playground.algorithms.classify.perceptron.fit import Mistake, Perceptron
from playground.algorithms.families.polynomial_scores.picture import by_term, lifted, products
from playground.core import (
    REGIONS, Array, Contours, Dataset, Drawing, Fact, InUse, Lines, Points, Step, Table, Text, View, Working, count,
    number,
)  # fmt: skip
from playground.core.standardise import STANDARDISE
from playground.numerics.monomials import centre_and_spread
from playground.plotting import line_across, progress_chart, shortened

ARROW_SHARE = 0.27
"""The longest arrow, as a share of the plot's shorter side."""


def caption(step: Step[Perceptron], before: Step[Perceptron] | None, data: Dataset, params: Params) -> str:
    model = step.model
    if step.kind == "end":
        return _last_words(model, bool(step.converged), params)
    if model.mistake is None:
        return f"Start from θ = 0, which draws no boundary yet.{' The features are standardised.' * params.standardise}"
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
        remedy = "Allow more" if params.standardise else "Allow more, or standardise the axes"
        return f"Not converged after {spent}, but it will: the classes are separable. {remedy}."
    if model.verdict == "unknown":
        return f"Not converged after {spent} and {mistakes}."
    features = "linearly separable" if model.phi.degree == 1 else "separable with these features"
    return f"It will never converge: the classes are not {features}. Stopped after {spent}."


def summary(model: Perceptron, data: Dataset, params: Params) -> dict[str, Any]:
    return {
        "coefficients": model.coefficients[1] if len(model.theta) == 2 else model.coefficients,
        "terms": model.phi.names,
        "standardise": params.standardise,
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
        yield _working(model, mistake, view)
    if model.phi.degree == 1:
        yield from _weight_arrows(model, view)
    yield from lifted(model, view)
    yield progress_chart(view, "Points on the wrong side", "wrong", x_label="mistakes so far", layer="errors")
    yield InUse({"learning_rate": view.params.learning_rate or 1.0})
    yield Fact.of("mistakes-so-far", "Mistakes so far", model.mistakes)
    yield Fact.of("epoch", "Epoch", model.epoch)
    if model.verdict != "unknown":
        yield Fact("Separable", "Yes" if model.verdict == "separable" else "No", id="separable")
    centre, spread = centre_and_spread(view.data.points)
    # Far from the origin, the intercept's updates of ±α are tiny beside the others, and learning crawls.
    if view.steps[-1].converged is False and not view.params.standardise and (np.abs(centre) > 3 * spread).any():
        yield STANDARDISE


def probe(model: Perceptron, at: Array, view: View) -> Drawing:
    yield from lifted(model, view, at)
    scores, names = model.scores(at[None])[0], [shortened(name) for name in view.data.classes]
    winner = int(model.predict(at[None])[0])
    if len(scores) == 2:
        side = "0 or more" if winner else "below 0"
        table, reason = products(model, at, 1), f"Their sum is {number(scores[1])}, which is {side}"
    else:
        rows = [(name, number(score)) for name, score in zip(names, scores, strict=True)]
        table = Table(("Class", "Score θᵀφ"), rows, range(len(rows)))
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
    two, layer, legend = len(new) == 2, "weight-vector", "Push" if view.params.standardise else "Push ±αx"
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
                beyond = tip + 16 * new[group] / np.hypot(*(new[group] / view.pixel))
                yield Text(beyond, "w", "strong", layer=layer)


def _on_boundary(theta: Array, view: View) -> Array:
    """The middle of the visible line, or of the plot if the line is out of sight."""
    line = line_across(view.bounds, theta[1:], theta[0])
    if len(line) and view.bounds.contains(middle := line.mean(axis=0)):
        return middle
    return np.array(view.bounds.centre)


def _working(model: Perceptron, mistake: Mistake, view: View) -> Working:
    y = int(view.data.labels[mistake.row])
    label, guess = (shortened(view.data.classes[group]) for group in (y, mistake.guess))
    scores = mistake.before @ model.phi.at(view.data.points[[mistake.row]])[:, 0]
    if len(scores) == 2:
        group, change = 1, "+ αφ" if y else "− αφ"
        words = f"Its score was {number(scores[1])}, so h = {mistake.guess} ({guess}), but y = {y} ({label})."
    else:
        group, change = y, "+ αφ"
        words = (
            f"{guess} scored {number(scores[mistake.guess])} and {label} {number(scores[y])}. "
            f"{guess} loses what {label} gains:"
        )
    before, after = mistake.before[group], model.theta[group]
    table = by_term(model, {"θ": before, change: after - before, "New θ": after})
    scaled = ["These are the weights of the standardised features."] if view.params.standardise else []
    return Working("This mistake", [words, table, *scaled])
