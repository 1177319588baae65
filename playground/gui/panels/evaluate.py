"""The Evaluate tab: how well the model generalises."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QFrame, QWidget

from playground.core import Array, Chart, Points, Table, Working, number
from playground.core.layers import EVALUATION
from playground.core.parameters import Number
from playground.draw.charts.chart import chart_plot, paint_chart
from playground.draw.rect import Rect
from playground.engine.arithmetic import typed_number
from playground.engine.compute.jobs import swept_name
from playground.engine.evaluation.diagnostics import RESAMPLES
from playground.engine.frame import PaneFrame
from playground.engine.holdout import FOLDS, MAX_SHARE
from playground.engine.scene import Scene
from playground.engine.sweeps import sweepable, tidy
from playground.gui.widgets.basic import (
    Dropdown,
    Segments,
    Throttle,
    check_box,
    column,
    framed,
    label,
    row,
    scrolled,
    switch,
)
from playground.gui.widgets.fields import Entry, NumberField
from playground.gui.widgets.flow import Flow
from playground.gui.widgets.listening import listen
from playground.gui.widgets.readout import Readout
from playground.gui.widgets.workings import Workings
from playground.interaction.commands.model import set_layer, set_values
from playground.interaction.gestures.points import drag_threshold
from playground.interaction.state import State
from playground.qt.surface import RULER, painting

SHARES = {
    f"{part}_share": Number(
        name=f"{part} share", label=f"{part.capitalize()} share", low=0, high=MAX_SHARE, slider=(0, 0.5), help=words
    )
    for part, words in (
        ("validation", "The share of the points, drawn with a dark edge, on which to choose settings."),
        ("test", "The share of the points, drawn hollow, to look at once when the choice is made."),
    )
}


class ChartView(QWidget):
    picked = Signal(float)

    def __init__(self, state: State, name: str) -> None:
        super().__init__(accessibleName=name)
        self._state = state
        self.chart: Chart | None = None

    def show_chart(self, chart: Chart | None) -> None:
        self.setFixedHeight(round(220 * self._state.display.scale))
        if chart is not self.chart:
            self.chart = chart
            self.update()

    @property
    def cell(self) -> Rect:
        scale = self._state.display.scale
        return Rect(0, 0, self.width() / scale - 12, self.height() / scale)

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self, self._state.display.scale) as surface:
            paint_chart(
                surface, self.chart or Chart("Working it out…", (), axes=False), self.cell, self._state.display.theme
            )

    def _position(self, event: QMouseEvent) -> Array:
        return np.array(event.position().toTuple()) / self._state.display.scale

    def mousePressEvent(self, event: QMouseEvent) -> None:
        position = self._position(event)
        if self.chart and (plot := chart_plot(RULER, self.chart, self.cell)).rect.contains(position):
            self.picked.emit(plot.to_data(position)[0])
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        for mark in self.chart.marks if self.chart else ():
            if self.chart and isinstance(mark, Points) and mark.handle and mark.handle.stops is not None:
                plot = chart_plot(RULER, self.chart, self.cell)
                drag_threshold(self._state, plot, mark.handle.stops, self._position(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._state.commit()


def confusion_working(scene: Scene, counts: Array, part: str) -> Working:
    names = [*scene.data.classes, "none"]
    rows = [index for index in range(len(counts)) if counts[index].any()]
    columns = [index for index in range(len(names)) if counts[:, index].any() or index in rows]
    cells = [[names[true], *counts[true, columns].tolist()] for true in rows]
    table = Table(["true", *(names[index] for index in columns)], cells, rows)
    return Working("Confusion matrix", [f"{part.capitalize()} points, by predicted class:", table])


class Evaluate(QFrame):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.shares = {name: NumberField(parameter) for name, parameter in SHARES.items()}
        for name, field in self.shares.items():
            field.changed.connect(partial(self._split, name))
            field.entry.refused.connect(state.messages.say)
        self.sealed = check_box(
            "Seal the test",
            lambda on: state.edit(replace(state.scene, sealed=on)),
            "Hide its score until you have chosen",
        )
        self.stratify = check_box("Stratify", partial(self._split, "stratify"), "Take the same share of each class")
        self.fold = Segments("Fold", {None: "Off", **{fold: str(fold) for fold in range(1, FOLDS + 1)}}, FOLDS + 1)
        self.fold.setToolTip("Cross-validation, fold by fold: that fold becomes the validation points")
        self.fold.chosen.connect(partial(self._split, "fold"))
        self.positive = Dropdown("Positive class")
        self.positive.chosen.connect(lambda name: state.edit(replace(state.scene, positive=name, threshold=None)))
        self.threshold = Entry("Threshold", self._type_threshold)
        self.threshold.refused.connect(state.messages.say)
        self.threshold.setPlaceholderText("none")
        self._deciding = framed(row(label("Positive"), self.positive, label("Threshold"), self.threshold))
        self.resample = check_box(
            "Resample",
            lambda on: state.edit(replace(state.scene, resample=on)),
            f"Overlay the fits to {RESAMPLES} bootstrap samples, to show the variance.",
        )
        self.swept = Dropdown("Hyperparameter to chart")
        self.swept.chosen.connect(lambda name: state.edit(state.scene.with_pane(state.pane_index, sweep=name)))
        self.sweep = ChartView(state, "Error against the hyperparameter")
        self.sweep.setCursor(Qt.CursorShape.PointingHandCursor)
        self.sweep.picked.connect(self._pick)
        self._sweep_box = framed(
            column(
                row(label("Error against"), self.swept),
                self.sweep,
                label("Click the chart to set the value.", "caption"),
            )
        )
        self.scores, self.matrix = Readout("Scores"), Workings(state, "Confusion matrix")
        self.roc, self.by_step = ChartView(state, "ROC curve"), ChartView(state, "Error as the fit goes on")
        self._diagnosed_era = -1
        self.in_figure = {layer.id: switch(layer.name, partial(set_layer, state, layer.id)) for layer in EVALUATION}
        chips = Flow()
        for part in (label("In the figure", "beside-chips"), *self.in_figure.values()):
            chips.addWidget(part)
        (folding := row(label("Fold"), self.fold)).setStretchFactor(self.fold, 1)
        self._splitting = framed(
            column(*self.shares.values(), row(self.sealed, self.stratify, None), folding, spacing=8)
        )
        parts = (self._splitting, self.scores, self._deciding, self.roc, self.matrix, self._sweep_box, self.by_step)
        self._order = column(*parts, chips, spacing=8)
        self._supervised = framed(self._order)
        self._unsupervised = label(
            "Test scores need a classifier or a regressor. This algorithm's own charts are in the Mechanism tab.",
            "muted",
            wrap=True,
        )
        self.setLayout(
            column(
                scrolled(
                    column(self._supervised, self.resample, self._unsupervised, None, spacing=10, margins=(14, 6)),
                    "paper",
                )
            )
        )
        self._later = Throttle(state, self._refresh)
        listen(self._later.ask, state.changed, state.framed, state.display.changed)

    def showEvent(self, event: object) -> None:
        self._refresh()

    def _split(self, name: str, value: Any, final: bool = True) -> None:
        state = self._state
        state.messages.attempt(lambda: (state.edit if final else state.preview)(replace(state.scene, **{name: value})))
        self._later.ask()

    def _type_threshold(self, text: str) -> None:
        threshold = typed_number(text) if text.strip() else None
        self._state.edit(replace(self._state.scene, threshold=threshold))

    def _pick(self, value: float) -> None:
        if (algorithm := self._state.algorithm) and (
            parameter := sweepable(algorithm, self._state.pane.params).get(str(self.swept.value))
        ):
            set_values(self._state, {parameter.name: tidy(parameter, value)})

    def _refresh(self) -> None:
        state, algorithm, frame = self._state, self._state.algorithm, self._state.pane_frame
        if not self.isVisible():
            return
        supervised = algorithm is not None and algorithm.task.scoring is not None
        self._supervised.setVisible(supervised)
        # A hall has come to see the curve, which would otherwise be cut off by the presenter's bar.
        if (self._order.indexOf(self.roc) == 0) != state.display.presenting:
            self._order.removeWidget(self.roc)
            self._order.insertWidget(0 if state.display.presenting else 3, self.roc)
        self._unsupervised.setVisible(not supervised)
        self.resample.setChecked(state.scene.resample)
        self.resample.setEnabled(algorithm is not None and algorithm.task.has_outline)
        scene = state.scene
        for name, field in self.shares.items():
            field.show_value(getattr(scene, name))
        self.sealed.setChecked(scene.sealed)
        self.stratify.setChecked(scene.stratify)
        self.fold.show_value(scene.fold)
        for part in (self._deciding, self.stratify):
            part.setVisible(bool(algorithm and algorithm.task.fits_classes))
        classes = [name for name, size in zip(scene.data.classes, scene.data.class_counts, strict=True) if size]
        self.positive.offer({name: name for name in classes})
        self.positive.show_value(scene.positive if scene.positive in classes else "".join(classes[1:2]))
        self.threshold.show_text("" if scene.threshold is None else number(scene.threshold))
        if not (algorithm and supervised and frame and state.frame):
            return
        offered = state.pane.offered_layers(algorithm)
        for layer, box in self.in_figure.items():
            box.setVisible(layer in offered)
            box.setChecked(offered.get(layer, False))
        options = sweepable(algorithm, state.pane.params)
        self.swept.offer({name: parameter.label for name, parameter in options.items()})
        self.swept.show_value(swept_name(algorithm, state.pane))
        self._sweep_box.setVisible(bool(options) and not frame.problem)
        if frame.styled_ids is None and not frame.problem:
            return
        self.scores.show_facts(frame.scores, state)
        # While the next diagnostics are on their way, the last ones stay, so that no chart moves under the mouse.
        if frame.is_diagnosed or frame.problem or self._diagnosed_era != state.era:
            self._diagnosed_era = state.era
            self._show_diagnostics(frame, state.frame.scene)

    def _show_diagnostics(self, frame: PaneFrame, scene: Scene) -> None:
        matrix = [] if frame.confusion is None else [confusion_working(scene, frame.confusion, frame.judged_part)]
        self.matrix.show_workings(matrix)
        self.sweep.show_chart(frame.sweep_chart)
        for view, chart in ((self.roc, frame.roc_chart), (self.by_step, frame.step_chart)):
            view.setVisible(chart is not None)
            view.show_chart(chart)
