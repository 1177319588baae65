"""The left panel: algorithms by task, the form, and the layers to show."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFrame, QListWidget, QListWidgetItem, QTabBar

from playground.core import registry
from playground.core.tasks import TASKS
from playground.engine import tuning
from playground.engine.scene import MAX_PANES
from playground.gui.panels.form import Form
from playground.gui.state import State
from playground.gui.widgets import (
    BY_TAB,
    Segments,
    button,
    check_box,
    clear,
    column,
    framed,
    label,
    row,
    rule,
    scrolled,
    with_properties,
)

ID = Qt.ItemDataRole.UserRole


class Chooser(QFrame):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.setObjectName("panel")
        self._state = state
        self._last_of_task: dict[str, str] = {}
        self._shown: tuple[object, ...] = ()
        self.tabs = with_properties(QTabBar(usesScrollButtons=False), accessibleName="Task", focusPolicy=BY_TAB)
        for task in TASKS:
            self.tabs.addTab(task.name)
        self.tabs.currentChanged.connect(self._on_task)
        self.list = with_properties(QListWidget(), accessibleName="Algorithm", focusPolicy=BY_TAB)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentItemChanged.connect(self._on_algorithm)

        self.panes = Segments("Pane", {index: str(index + 1) for index in range(MAX_PANES)}, MAX_PANES)
        self.panes.chosen.connect(lambda index: state.look(pane_index=index))
        self._more = button("Add", state.add_pane, "flat", "Compare one more algorithm")
        fewer = button(
            "Close", lambda: state.edit(tuning.without_pane(state.scene, state.pane_index)), "flat", "Close this pane"
        )
        self._pane_row = framed(row(label("Pane"), self.panes, self._more, fewer, spacing=4))
        self.disagreement = check_box(
            "Disagreement",
            lambda on: state.edit(replace(state.scene, disagreement=on)),
            "Shade where the classifiers differ.",
        )

        self.form = Form(state)
        self.boxes: dict[str, QCheckBox] = {}
        self._layers = column(spacing=7)
        reset = button(
            "Reset",
            lambda: state.edit(state.scene.with_pane(state.pane_index, params={})),
            "flat",
            "Back to the defaults for these points",
        )
        self._seed = button("New seed", state.new_seed, "flat")
        body = column(
            row(label("HYPERPARAMETERS", "section"), None, reset, spacing=0),
            self.form,
            row(self._seed, None),
            rule(),
            label("SHOW", "section"),
            self._layers,
            self.disagreement,
            None,
            spacing=8,
            margins=(14, 8),
        )
        self.setLayout(
            column(
                column(self._pane_row, self.tabs, self.list, margins=(10, 4), spacing=4),
                rule(),
                scrolled(body),
                spacing=0,
            )
        )
        state.changed.connect(self._refresh)
        state.mode_changed.connect(self._size_list)
        self._listing = False
        self._refresh()

    def list_algorithms(self) -> None:
        """Loading them all takes a while, so the first picture goes ahead of it."""
        self._listing = True
        self._show_algorithm()

    def _on_task(self, index: int) -> None:
        first = next(algorithm.id for algorithm in registry.algorithms() if algorithm.task == TASKS[index])
        self._state.choose_algorithm(self._last_of_task.get(TASKS[index], first))

    def _on_algorithm(self, item: QListWidgetItem | None) -> None:
        if item and item.data(ID) != self._state.pane.algorithm:
            self._state.choose_algorithm(item.data(ID))

    def _refresh(self) -> None:
        state, scene, algorithm = self._state, self._state.scene, self._state.algorithm
        layers = state.pane.offered_layers(algorithm) if algorithm else {}
        shown = ([pane.algorithm for pane in scene.panes], state.pane_index, layers, scene.disagreement, scene.seed)
        if shown == self._shown:
            return
        self._shown = shown
        self._show_algorithm()
        self._pane_row.setVisible(len(scene.panes) > 1)
        self._more.setEnabled(len(scene.panes) < MAX_PANES)
        for index, each in enumerate(self.panes.buttons.values()):
            each.setVisible(index < len(scene.panes))
        self.panes.show_value(state.pane_index)
        classifiers = [
            found for pane in scene.panes if (found := registry.lookup(pane.algorithm)) and found.task.fits_classes
        ]
        self.disagreement.setVisible(len(classifiers) > 1)
        self.disagreement.setChecked(scene.disagreement)
        self._seed.setToolTip(f"Other random draws. The seed is now {scene.seed}.")
        if list(layers) != list(self.boxes):
            clear(self._layers)
            names = {layer.id: layer.name for layer in algorithm.all_layers.values()} if algorithm else {}
            self.boxes = {key: check_box(names[key], partial(self._switch, key)) for key in layers}
            for box in self.boxes.values():
                self._layers.addWidget(box)
        for name, on in layers.items():
            self.boxes[name].setChecked(on)

    def _switch(self, name: str, on: bool) -> None:
        self._state.edit(
            self._state.scene.with_pane(self._state.pane_index, layers={**self._state.pane.layers, name: on})
        )

    def _show_algorithm(self) -> None:
        algorithm = self._state.algorithm
        task = algorithm.task if algorithm else TASKS[self.tabs.currentIndex()]
        listed = registry.algorithms() if self._listing else [algorithm] if algorithm else []
        peers = [each for each in listed if each.task == task]
        for widget in (self.tabs, self.list):
            widget.blockSignals(True)
        self.tabs.setCurrentIndex(TASKS.index(task))
        if [self.list.item(place).data(ID) for place in range(self.list.count())] != [each.id for each in peers]:
            self.list.clear()
            for each in peers:
                QListWidgetItem(each.name, self.list).setData(ID, each.id)
            self._size_list()
        self.list.setCurrentRow(peers.index(algorithm) if algorithm else -1)
        for widget in (self.tabs, self.list):
            widget.blockSignals(False)
        if algorithm:
            self._last_of_task[task] = algorithm.id

    def _size_list(self) -> None:
        """On a short screen the list scrolls, so that the sliders stay in sight."""
        step = max(self.list.sizeHintForRow(0), 20)
        self.list.setFixedHeight(
            min(self.list.count() if self._listing else 13, max(round(0.43 * self.height() / step), 4)) * step + 4
        )

    def resizeEvent(self, event: object) -> None:
        self._size_list()
