"""The charts on which a classifier's threshold is dragged, and the regions that follow it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from playground.core import (
    Areas,
    Array,
    Chart,
    Contours,
    Fact,
    Handle,
    Lines,
    Mark,
    Points,
    Regions,
    Text,
    View,
    number,
)
from playground.core.layers import CONFUSION, HISTOGRAM, PRECISION_RECALL, REGIONS, ROC
from playground.core.marks import THRESHOLD
from playground.core.models import Item
from playground.engine.contours import traced
from playground.engine.evaluation import measures
from playground.engine.evaluation.measures import LARGEST, Judging
from playground.engine.run import Run

BINS, MOST_STOPS, NAME = 20, 2000, 12
_UNIT = (-0.06, 1.08)


class Ranked:
    """The judged points, by the positive class's score."""

    def __init__(self, run: Run, step: int, judging: Judging) -> None:
        self._run, self._step, self._judging = run, step, judging
        self._name, self._part = judging.part(run)
        self._positive = judging.positive_class(run)
        self._truth, self._predicted = run.truth(self._part), judging.predicted(run, self._part, step)
        self._is_positive, self._is_called = self._truth == self._positive, self._predicted == self._positive
        self._class = run.data.classes[self._positive][:NAME]
        self._rates = measures.rates(self._is_positive, self._is_called)
        self._has_both = bool(0 < self._is_positive.sum() < len(self._truth))

    @cached_property
    def _scores(self) -> Array:
        return measures.scores_of(self._run, self._part, self._step)

    @cached_property
    def _evidence(self) -> Array:
        return measures.evidence_for(self._run, self._part, self._step, self._positive, self._scores)

    @property
    def confusion(self) -> Array:
        return measures.confusion(self._run, self._truth, self._predicted)

    def facts(self) -> Iterator[Fact]:
        for key, label in (("precision", "Precision"), ("recall", "Recall"), ("f1", "F₁")):
            if key != "precision" or self._is_called.any():
                yield Fact.share(key, f"{label} of {self._class}", self._rates[key])
        if self._has_both:
            area = measures.auc(self._is_positive, self._evidence)
            yield Fact("AUC", f"{area:.3f}", id="auc", number=area)
        if self._judging.threshold is not None:
            yield Fact.of(THRESHOLD, "Threshold", self._judging.threshold)

    def chart(self, layer: str) -> Chart:
        charts = {ROC.id: self._roc, PRECISION_RECALL.id: self._precision_recall, HISTOGRAM.id: self._histogram}
        if layer == CONFUSION.id:
            return replace(self._matrix(), id=layer)
        return replace(charts[layer]() if self._has_both else Chart("It needs both classes", (), axes=False), id=layer)

    def _grip(self, at: tuple[float, float], stops: Array) -> Mark:
        stops = stops[:: len(stops) // MOST_STOPS + 1]
        return Points(np.array([at]), "grip", handle=Handle(THRESHOLD, stops=stops))

    def _sweep(self) -> tuple[Array, Array, Array]:
        """Thresholds midway between neighbouring scores, with the true and the false positives at each."""
        column = self._scores[:, self._positive]
        rows, hits, alarms = measures.ranking(self._is_positive, column)
        return (column[rows] + np.r_[column[rows][1:], column[rows][-1]]) / 2, hits, alarms

    def _roc(self) -> Chart:
        curve, (levels, hits, alarms) = measures.roc_curve(self._is_positive, self._evidence), self._sweep()
        positives, negatives = self._is_positive.sum(), (~self._is_positive).sum()
        now = ((self._is_called & ~self._is_positive).sum() / negatives, self._rates["recall"])
        area = f"{self._class} against the rest: AUC {measures.auc(self._is_positive, self._evidence):.3f}"
        marks = [
            Lines(np.array([[0, 0], [1, 1.0]]), "faint"),
            Lines(curve, "plain", self._positive, legend=area),
            self._grip(now, np.c_[alarms / negatives, hits / positives, levels]),
        ]
        axes = {"x_label": "false positive rate", "y_label": "true positive rate", "x_range": _UNIT, "y_range": _UNIT}
        return Chart(f"ROC curve, {self._name} points", marks, **axes)  # type: ignore[arg-type]

    def _precision_recall(self) -> Chart:
        levels, hits, alarms = self._sweep()
        curve, chance = np.c_[hits / self._is_positive.sum(), hits / (hits + alarms)], self._is_positive.mean()
        now = (self._rates["recall"], self._rates["precision"] if self._is_called.any() else curve[0, 1])
        marks = [
            Lines(np.array([[0, chance], [1, chance]]), "faint"),
            Lines(np.vstack([[0, curve[0, 1]], curve]), "plain", self._positive, legend=self._class),
            self._grip(now, np.c_[curve, levels]),
        ]
        title = f"Precision and recall, {self._name} points"
        return Chart(title, marks, x_label="recall", y_label="precision", x_range=_UNIT, y_range=_UNIT)

    def _histogram(self) -> Chart:
        column, probabilities = self._scores[:, self._positive], self._run.algorithm.probabilities
        tame = column[np.abs(column) < LARGEST]
        low, high = (0.0, 1.0) if probabilities or not len(tame) else (float(tame.min()), float(tame.max()))
        edges = np.linspace(low, max(high, low + max(abs(low), 1) * 1e-6), BINS + 1)
        marks, tallest = list[Mark](), 1
        for own, group, name in (
            (~self._is_positive, None, "The rest"),
            (self._is_positive, self._positive, self._class),
        ):
            counts = np.histogram(column[own].clip(edges[0], edges[-1]), edges)[0]
            outline, tallest = np.c_[np.repeat(edges, 2), np.r_[0, np.repeat(counts, 2), 0]], max(tallest, counts.max())
            marks.append(Areas(outline, "outlined", group, opacity=0.3, legend=name))
        if (level := self._judging.threshold) is None:
            # With no threshold the largest score wins, which for two classes is a threshold all the same.
            chosen = self._scores[np.arange(len(column)), self._predicted]
            is_overruled = (chosen < self._scores.max(axis=1) - 1e-6)[self._predicted >= 0].any()
            level = 0.5 if probabilities and not is_overruled else float(column[self._is_called].min(initial=edges[-1]))
        level, places = float(np.clip(level, edges[0], edges[-1])), np.linspace(edges[0], edges[-1], 201)
        marks.append(Lines(np.array([[level, 0], [level, 1.05 * tallest]]), "dashed"))
        marks.append(self._grip((level, 0.5 * tallest), np.c_[places, np.full(201, 0.5 * tallest), places]))
        label = f"P({self._class})" if probabilities else f"score for {self._class}"
        return Chart(
            f"Scores, {self._name} points", marks, x_label=label, y_label="points", y_range=(0, 1.08 * tallest)
        )

    def _matrix(self) -> Chart:
        counts, names = self.confusion, [*(name[:8] for name in self._run.data.classes), "none"]
        counts = counts if counts[:, -1].any() else counts[:, :-1]
        marks, square = list[Mark](), np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * 0.47
        for (true, called), amount in np.ndenumerate(counts):
            depth = 0.05 + 0.4 * amount / max(counts[true].sum(), 1)
            marks.append(
                Areas(square + np.array([called, -true]), "fill", true if true == called else None, opacity=depth)
            )
            marks.append(Text((called, -true), f"{amount:,}", "strong"))
        rows, columns = counts.shape
        return Chart(
            f"Confusion matrix, {self._name} points", marks, x_label="predicted", y_label="true",
            x_range=(-0.5, columns - 0.5), y_range=(0.5 - rows, 0.5),
            x_ticks=dict(enumerate(names[:columns])), y_ticks={-at: name for at, name in enumerate(names[:rows])},
        )  # fmt: skip


def at_threshold(items: Iterable[Item], run: Run, view: View, judging: Judging) -> Iterator[Item]:
    """The picture with the regions that the threshold decides. The model's own boundary stays, as a ghost."""
    assert run.split.classes is not None and judging.threshold is not None
    column, scores = (
        run.split.classes.tolist().index(judging.positive_class(run)),
        view.field.astype(float).clip(-1e150, 1e150),
    )
    scores[..., column] += np.delete(scores, column, axis=2).max(axis=2).clip(-1e6) - judging.threshold
    yield Regions(
        view.xs, view.ys, scores, boundary=None, layer=REGIONS.id if REGIONS.id in run.algorithm.layer_ids else ""
    )
    for item in items:
        if isinstance(item, Lines | Contours) and item.role == "main":
            yield replace(item, role="ghost", legend="")
        elif not isinstance(item, Regions):
            yield item
        elif item.boundary:
            yield from (mark for mark in traced(replace(item, boundary="ghost", legend="")) if isinstance(mark, Lines))
    yield Contours(
        view.xs,
        view.ys,
        view.field[..., column],
        [judging.threshold],
        "main",
        legend=f"Threshold {number(judging.threshold)}",
    )
