"""The model that logistic and softmax regression share, and its picture."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.core import (
    Areas,
    Array,
    Chart,
    Contours,
    Dataset,
    Drawing,
    Fact,
    InUse,
    Lines,
    Mark,
    Offer,
    Points,
    Table,
    Text,
    View,
    Working,
    number,
    percent,
)
from playground.maths.log_loss import Verdict, finished, separation, softmax
from playground.plotting.progress import progress_chart
from playground.plotting.shapes import rectangles
from playground.sketch.polynomial_scores import PolynomialScores, short

NO_MAXIMUM = ("separable", "partly separable")
MAX_CHART_POINTS = 1000
CONTOUR_SAMPLES = 110


@dataclass(frozen=True, eq=False)
class Move:
    """How a solver came to its weights."""

    before: Array
    rate: float | None
    """None for Newton's method."""
    row: int | None
    """The point that SGD used."""


@dataclass(frozen=True, eq=False)
class LogOddsModel(PolynomialScores):
    """The probabilities are the softmax of the scores."""

    data: Dataset
    loss: float
    """The mean negative log-likelihood."""
    objective: float
    """The same with the penalty."""
    verdict: Verdict
    """On the unpenalised likelihood, as far as the fit knows."""
    move: Move | None
    in_use: dict[str, Any]

    @property
    def norm(self) -> float:
        return math.hypot(*self.coefficients[:, 1:].ravel().tolist())

    def scores(self, points: Array) -> Array:
        return softmax(self.linear_scores(points).T).T

    def predict(self, points: Array) -> Array:
        return self.linear_scores(points).argmax(axis=1)

    def field(self, xs: Array, ys: Array) -> Array:
        if len(self.weights) > 2:
            return np.moveaxis(softmax(self.basis.planes(self.weights, xs, ys)), 0, -1)
        planes = np.empty((2, len(ys), len(xs)), dtype=np.float32)
        first, second = planes
        with np.errstate(over="ignore"):
            # The terms may cancel, so they are summed in double precision, a band of rows at a time.
            for start in range(0, len(ys), 64):
                rows = slice(start, start + 64)
                second[rows] = self.basis.planes(self.weights[:1] - self.weights[1:], xs, ys[rows])[0]
            np.exp(second, out=second)
        second += 1
        np.divide(1.0, second, out=second)
        np.subtract(1.0, second, out=first)
        return np.moveaxis(planes, 0, -1)

    def summary(self) -> dict[str, Any]:
        verdict = self.verdict if self.verdict != "unknown" else finished(separation(self.data, self.basis.powers))
        return {
            "coefficients": self.coefficients,
            "terms": self.basis.names,
            "loss": self.loss,
            "penalised_loss": self.objective,
            "separable": None if verdict == "unknown" else verdict in NO_MAXIMUM,
        }

    def draw(self, view: View) -> Drawing:
        yield from self.regions(view, "smooth", full_lead=5)
        if self.weights.any() and view.shows("Contours"):
            yield from probability_contours(self, view)
        if self.move and self.move.row is not None and view.step.converged is None:
            yield Points(view.data.points[[self.move.row]], "active", legend="This step's point")
        yield from self.lifted(view)
        x_label = "update" if view.params.solver == "sgd" else "step"
        title = "Loss J, with the penalty" if view.params.penalty else "Loss J: the mean of −log p"
        yield progress_chart(view, title, "loss", x_label=x_label, layer="Loss")
        if view.shows("Weight size"):
            yield progress_chart(view, "Size of the weights ‖w‖", "norm", x_label=x_label, layer="Weight size")

        yield InUse(self.in_use)
        yield Fact("Loss J", number(self.objective, 4))
        yield Fact("Weights ‖w‖", number(self.norm))
        yield Fact("Log-likelihood", number(-self.loss * len(view.data), 4))
        if not view.params.penalty and (verdict := view.steps[-1].model.verdict) in NO_MAXIMUM:
            yield Fact("Maximum likelihood", f"None: {verdict}")
            yield Offer("Add a penalty, λ = 1", params={"penalty": 1.0})

    def step_working(self, view: View, group: int) -> Working:
        """What the last update did to one class's θ, in axis units."""
        title = "The weights" if len(self.weights) == 2 else "The weights of one class"
        after, lines = self.coefficients[group], [f"θ for {short(view.data.classes[group])}, in axis units:"]
        if self.move is None:
            return Working(title, [*lines, self.by_term({"θ": after})])
        before = self.move.before[group] @ self.basis.expansion
        if self.move.rate is not None and view.params.standardise:
            lines.insert(0, "The step is taken on standardised features.")
        if (row := self.move.row) is not None:
            at, own = view.data.points[[row]], int(view.data.labels[row] == group)
            guess = softmax(self.move.before @ self.basis.at(at))[group, 0]
            lines.insert(0, f"The point's error is y − p = {own} − {number(guess)} = {number(own - guess)}.")
        return Working(title, [*lines, self.by_term({"Before": before, "Change": after - before, "After": after})])

    def softmax_working(self, at: Array, view: View) -> Working:
        scores, shares = self.linear_scores(at[None])[0], self.scores(at[None])[0]
        best, names = int(scores.argmax()), [short(name, 8) for name in view.data.classes]
        shift = scores[best] if np.abs(scores).max() > 12 else 0.0
        powers = np.exp(scores - shift)
        rows = [
            (name, number(score), number(power), probability(share))
            for name, score, power, share in zip(names, scores, powers, shares, strict=True)
        ]
        lines: list[str | Table] = [Table(("Class", "Score s", "exp", "P"), rows, range(len(rows)))]
        if shift:
            lines.append("The top score is subtracted before exp, which changes no ratio.")
        if self.weights.any():
            lines.append(f"P({names[best]}) = {number(powers[best])} / {number(powers.sum())} is the largest.")
        return Working("At the probe", lines)


def probability(share: float) -> str:
    """A probability that is never rounded to the 0 or 1 that the model cannot reach."""
    return "< 0.001" if share < 0.001 else "> 0.999" if share > 0.999 else f"{share:.3f}"


def probability_contours(model: LogOddsModel, view: View) -> Iterator[Mark]:
    """For two classes, the second one's probability. For more, where each class passes 0.9."""
    xs, ys = (np.linspace(axis[0], axis[-1], min(len(axis), CONTOUR_SAMPLES)) for axis in (view.xs, view.ys))
    planes = model.basis.planes(model.weights, xs, ys)
    if len(planes) == 2:
        odds, name = planes[1] - planes[0], short(view.data.classes[1])
        yield from _label(xs, ys, odds, 0.5, None, f"P({name}) = 0.5")
        for level in (0.1, 0.9, 0.25, 0.75):
            yield Contours(xs, ys, odds, [_logit(level)], "thin", int(level > 0.5), layer="Contours")
            yield from _label(xs, ys, odds, level, int(level > 0.5), str(level))
        return
    for group in np.unique(planes.argmax(axis=0)).tolist():
        others = np.delete(planes, group, axis=0)
        top = others.max(axis=0)
        odds = planes[group] - top - np.log(np.exp(others - top).sum(axis=0))
        yield Contours(xs, ys, odds, [_logit(0.9)], "thin", group, layer="Contours")
        yield from _label(xs, ys, odds, 0.9, group, "0.9")


def _logit(share: float) -> float:
    return math.log(share / (1 - share))


def _label(xs: Array, ys: Array, odds: Array, level: float, group: int | None, words: str) -> Iterator[Text]:
    """Names a contour at a point on it, clear of the plot's edges: the highest for the boundary, else the lowest."""
    inner = (slice(len(ys) // 18, -(len(ys) // 18) or None), slice(len(xs) // 10, -(len(xs) // 10) or None))
    xs, ys, gaps = xs[inner[1]], ys[inner[0]], odds[inner] - _logit(level)
    above, crossings = gaps > 0, []
    for down, right in ((0, 1), (1, 0)):
        rows, columns = np.nonzero(above[down:, right:] != above[: len(ys) - down, : len(xs) - right])
        share = gaps[rows, columns] / (gaps[rows, columns] - gaps[rows + down, columns + right])
        crossings.append(np.c_[columns + right * share, rows + down * share])
    if len(found := np.concatenate(crossings)):
        column, row = found[found[:, 1].argmax() if group is None else found[:, 1].argmin()]
        at = (xs[0] + column * (xs[1] - xs[0]), ys[0] + row * (ys[1] - ys[0]))
        yield Text(at, words, "boxed", group, layer="Contours")


def sigmoid_chart(model: LogOddsModel, view: View, at: Array | None = None) -> Chart:
    """The points of one class and of the baseline at their log-odds, each tied to the curve by its error."""
    group = len(model.weights) - 1 if at is None else 1 + int(model.linear_scores(at[None])[0, 1:].argmax())
    rows = np.flatnonzero((view.data.labels == 0) | (view.data.labels == group))
    rows = rows[:: -(-len(rows) // MAX_CHART_POINTS)]
    points, labels = view.data.points[rows], view.data.labels[rows]
    odds, heights = model.linear_scores(points)[:, group], (labels == group).astype(float)
    at_end = view.steps[-1].model.linear_scores(points)[:, group]
    reach = 1.05 * max(5.0, np.abs(odds).max(), np.abs(at_end).max())
    curve = np.union1d(np.linspace(-reach, reach, 9), np.linspace(-1, 1, 81) * min(reach, 10))
    marks: list[Mark] = [
        Lines(np.array([[0, 0], [0, 1.0]]), "dashed", weight=0.6),
        Lines(np.stack([np.c_[odds, heights], np.c_[odds, _sigmoid(odds)]], axis=1), "faint", glide="errors"),
        Lines(np.c_[curve, _sigmoid(curve)], "main", weight=0.8),
        Points(np.c_[odds, heights], "data", labels, size=0.7, glide=f"log-odds {group}"),
    ]
    if at is not None:
        probed = np.clip(model.linear_scores(at[None])[:, group], -reach, reach)
        marks.append(Points(np.c_[probed, _sigmoid(probed)], "active"))
    name, baseline = short(view.data.classes[group]), short(view.data.classes[0])
    return Chart(
        "The sigmoid",
        marks,
        x_label=f"log-odds of {name} against {baseline}",
        y_label=f"P({name})" if len(model.weights) == 2 else "P, of these two",
        x_range=(-reach, reach),
        y_range=(-0.12, 1.12),
        y_ticks={0: "0", 0.5: "0.5", 1: "1"},
        layer="Sigmoid",
    )


def _sigmoid(odds: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(odds / 2)


def probability_bars(model: LogOddsModel, view: View, at: Array | None = None) -> Chart:
    """Each class's probability at the probe, or until there is one, at the mean of the points."""
    shares = model.scores((view.data.points.mean(axis=0) if at is None else at)[None])[0]
    marks: list[Mark] = []
    for group, share in enumerate(shares.tolist()):
        bar = rectangles(group - 0.35, group + 0.35, 0, share)
        marks.append(Areas(bar, "fill", group, opacity=0.85, glide=f"probability {group}"))
        if len(shares) <= 6 or share >= 0.1:
            words = "< 0.1%" if share < 0.001 else "> 99.9%" if share > 0.999 else percent(share)
            marks.append(Text((group, share), words, side="above"))
    return Chart(
        "Each class's probability",
        marks,
        x_label="at the mean of the points" if at is None else "at the probe",
        x_range=(-0.6, len(shares) - 0.4),
        y_range=(0, 1.3),
        x_ticks={group: short(name, max(3, 36 // len(shares))) for group, name in enumerate(view.data.classes)},
        y_ticks={0: "0", 0.5: "0.5", 1: "1"},
        layer="Probabilities",
    )
