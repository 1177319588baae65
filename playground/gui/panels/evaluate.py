"""The Evaluate tab: how well the model generalises."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QWidget

from playground.core import Array, Chart, Table, Working
from playground.core.layers import ERROR_BY_SETTING, ERROR_BY_STEP
from playground.core.parameters import Number
from playground.draw.chart import chart_plot, paint_chart
from playground.engine import tuning
from playground.engine.diagnostics import RESAMPLES
from playground.engine.run_cache import swept_name
from playground.engine.scene import MAX_TEST_SHARE, Scene
from playground.engine.sweeps import sweepable, tidy
from playground.gui.fields import NumberField
from playground.gui.readout import Readout
from playground.gui.state import State
from playground.gui.widgets import Dropdown, Throttle, check_box, column, framed, label, row, scrolled

TEST_SHARE = Number(
    name="test share",
    label="Test share",
    low=0,
    high=MAX_TEST_SHARE,
    slider=(0, 0.5),
    help="The share of the points, drawn hollow, that the fit never sees.",
)
WIDEST_MATRIX = 7


class ChartView(QWidget):
    picked = Signal(float)

    def __init__(self, state: State, name: str) -> None:
        super().__init__(accessibleName=name)
        self._state = state
        self.chart: Chart | None = None

    def show_chart(self, chart: Chart | None) -> None:
        self.setFixedHeight(round(220 * self._state.scale))
        if chart is not self.chart:
            self.chart = chart
            self.update()

    @property
    def cell(self) -> QRectF:
        scale = self._state.scale
        return QRectF(0, 0, self.width() / scale - 12, self.height() / scale)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(self._state.scale, self._state.scale)
            paint_chart(painter, self.chart or Chart("Working it out…", (), axes=False), self.cell, self._state.theme)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        position = event.position() / self._state.scale
        if self.chart and (plot := chart_plot(self.chart, self.cell)).rect.contains(position):
            self.picked.emit(plot.to_data(position)[0])


def confusion_working(scene: Scene, counts: Array) -> Working:
    names = [*scene.data.classes, "none"]
    rows = [index for index in range(len(counts)) if counts[index].any()]
    columns = [index for index in range(len(names)) if counts[:, index].any() or index in rows]
    # Many classes would not fit across the panel, so the matrix is cut into blocks of columns.
    tables = [
        Table(
            ["true", *(names[index][:8] for index in block)],
            [[names[true][:8], *(f"{counts[true, index]:,}" for index in block)] for true in rows],
            rows,
        )
        for block in (columns[start : start + WIDEST_MATRIX] for start in range(0, len(columns), WIDEST_MATRIX))
    ]
    return Working(
        "Confusion matrix",
        ["Test points, by predicted class:" if scene.test_share else "Training points, by predicted class:", *tables],
    )


class Evaluate(QFrame):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.share = NumberField(TEST_SHARE)
        self.share.changed.connect(self._set_share)
        self.share.entry.refused.connect(lambda reason: state.noticed.emit(reason, {}))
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
        self.scores, self.matrix = Readout("Scores"), Readout("Confusion matrix")
        self.others = [ChartView(state, "Chart") for _ in range(2)]
        self.in_figure = {
            layer.id: check_box(f"{layer.name}, in the figure", partial(state.set_layer, layer.id))
            for layer in (ERROR_BY_STEP, ERROR_BY_SETTING)
        }
        self._supervised = framed(
            column(
                self.share,
                self.scores,
                self._sweep_box,
                self.matrix,
                *self.others,
                *self.in_figure.values(),
                spacing=10,
            )
        )
        self._unsupervised = label(
            "Test scores need a classifier or a regressor. This algorithm's own charts are in the Mechanism tab.",
            "muted",
            wrap=True,
        )
        self.setLayout(
            column(
                scrolled(
                    column(self.resample, self._supervised, self._unsupervised, None, spacing=10, margins=(14, 6)),
                    "paper",
                )
            )
        )
        self._later = Throttle(state, self._refresh)
        for signal in (state.changed, state.framed, state.mode_changed):
            signal.connect(self._later.ask)

    def showEvent(self, event: object) -> None:
        self._state.look(diagnosing=True)
        self._refresh()

    def hideEvent(self, event: object) -> None:
        self._state.look(diagnosing=False)

    def _set_share(self, share: float, final: bool) -> None:
        state = self._state
        (state.edit if final else state.preview)(tuning.with_test_share(state.scene, share))

    def _pick(self, value: float) -> None:
        if (algorithm := self._state.algorithm) and (
            parameter := sweepable(algorithm, self._state.pane.params).get(str(self.swept.value))
        ):
            self._state.set_values({parameter.name: tidy(parameter, value)})

    def _refresh(self) -> None:
        state, algorithm, frame = self._state, self._state.algorithm, self._state.pane_frame
        if not self.isVisible():
            return
        supervised = algorithm is not None and algorithm.task.scoring is not None
        self._supervised.setVisible(supervised)
        self._unsupervised.setVisible(not supervised)
        self.resample.setChecked(state.scene.resample)
        self.resample.setEnabled(algorithm is not None and not algorithm.task.reads_order)
        self.share.show_value(state.scene.test_share)
        if not (algorithm and supervised and frame and state.frame):
            return
        for layer, box in self.in_figure.items():
            box.setChecked(state.pane.offered_layers(algorithm)[layer])
        options = sweepable(algorithm, state.pane.params)
        self.swept.offer({name: parameter.label for name, parameter in options.items()})
        self.swept.show_value(swept_name(algorithm, state.pane))
        self._sweep_box.setVisible(bool(options) and bool(frame.facts))
        self.sweep.show_chart(frame.sweep_chart)
        self.scores.show_notes(
            frame.scores,
            (),
            state,
        )
        matrix = [] if frame.confusion is None else [confusion_working(state.frame.scene, frame.confusion)]
        self.matrix.show_notes((), matrix, state)
        for place, view in enumerate(self.others):
            view.setVisible(place < len(frame.step_charts))
            if place < len(frame.step_charts):
                view.show_chart(frame.step_charts[place])
                view.setAccessibleName(frame.step_charts[place].title)
