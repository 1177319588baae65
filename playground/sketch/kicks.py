"""What one mistake does to a perceptron: the point, the boundary before it, and the push on the weights."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.core import Array, Contours, Drawing, Lines, Points, Text, View, Working, number
from playground.plotting.shapes import line_across
from playground.sketch.polynomial_scores import PolynomialScores, short

ARROW_SHARE = 0.27
"""The longest arrow, as a share of the plot's shorter side."""


@dataclass(frozen=True, eq=False)
class Kick:
    row: int
    label: int
    guess: int
    before: Array

    def described(self, classes: Sequence[str]) -> str:
        label, guess = short(classes[self.label], 10), short(classes[self.guess], 10)
        if len(classes) == 2:
            effect = "add its features to θ" if self.label else "subtract its features from θ"
        else:
            effect = f"{label} gains and {guess} loses"
        return f"a point of class {label} was taken for {guess}, so {effect}"


def kick_marks(model: PolynomialScores, kick: Kick, view: View) -> Drawing:
    if view.shows("Old boundary") and kick.before.any():
        yield from _old_boundary(replace(model, weights=kick.before), view)
    yield Points(view.data.points[[kick.row]], "active", legend="This step's point")


def _old_boundary(old: PolynomialScores, view: View) -> Drawing:
    layer, legend = "Old boundary", "Before"
    if len(old.weights) == 2 and old.basis.degree == 1:
        yield Lines(
            line_across(view.bounds, old.weights[1, 1:], old.weights[1, 0]), "ghost", layer=layer, legend=legend
        )
        return
    xs, ys = (np.linspace(axis[0], axis[-1], min(len(axis), 160)) for axis in (view.xs, view.ys))
    planes = old.basis.planes(old.weights, xs, ys)
    winner = planes.argmax(axis=0)
    # Each class is traced against the later ones only, so that no edge is drawn twice.
    for group in np.unique(winner)[:-1].tolist():
        lead = np.where(winner < group, np.nan, planes[group] - planes[group + 1 :].max(axis=0))
        yield Contours(xs, ys, lead, [0], "ghost", layer=layer, legend=legend)
        legend = ""


def weight_arrows(model: PolynomialScores, kick: Kick | None, view: View) -> Drawing:
    """The weights of x and y as arrows, with the old arrow and the push laid head to tail."""
    new = model.weights[:, 1:]
    old = kick.before[:, 1:] if kick else new
    longest = np.hypot(*(np.vstack([old, new]) / view.pixel).T).max()
    if not longest:
        return
    scale = ARROW_SHARE * min(view.bounds.width / view.pixel[0], view.bounds.height / view.pixel[1]) / longest
    two, layer, legend = len(new) == 2, "Weight vector", "Push ±αx"
    foot = _on_boundary(model.weights[1], view) if two else np.array(view.bounds.centre)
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


def kick_working(model: PolynomialScores, kick: Kick, view: View) -> Working:
    label, guess = (short(view.data.classes[group]) for group in (kick.label, kick.guess))
    scores = kick.before @ model.basis.at(view.data.points[[kick.row]])[:, 0]
    if len(scores) == 2:
        group, push = 1, "+ αφ" if kick.label else "− αφ"
        words = f"Its score was {number(scores[1])}, so h = {kick.guess} ({guess}), but y = {kick.label} ({label})."
    else:
        group, push = kick.label, "+ αφ"
        words = (
            f"{guess} scored {number(scores[kick.guess])} and {label} {number(scores[kick.label])}. "
            f"{guess} loses what {label} gains:"
        )
    before, after = kick.before[group], model.weights[group]
    return Working("This mistake", [words, model.by_term({"θ": before, push: after - before, "New θ": after})])
