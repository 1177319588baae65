"""A generated dataset's settings, or a real one's credit, in a strip above the canvas."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QFrame

from playground.engine import tuning
from playground.gui.fields import NumberField
from playground.gui.state import State
from playground.gui.widgets import button, label, row
from playground.library.datasets import DATASETS, SETTINGS, dataset
from playground.library.sources import Opened


class DatasetBar(QFrame):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.setObjectName("strip")
        self._state = state
        self.fields = {name: NumberField(parameter) for name, parameter in SETTINGS.items()}
        for name, field in self.fields.items():
            field.changed.connect(partial(self._set, name))
            field.entry.refused.connect(lambda reason: state.noticed.emit(reason, {}))
        self.credit = label(kind="muted", wrap=True)
        layout = row(*self.fields.values(), self.credit, button("Done", self.hide, "flat"), spacing=14, margins=(14, 4))
        for part in (*self.fields.values(), self.credit):
            layout.setStretchFactor(part, 1)
        self.setLayout(layout)
        self.hide()
        state.loaded.connect(self._show_for)
        state.changed.connect(self._refresh)

    def _show_for(self, opened: Opened) -> None:
        self.setVisible(bool(opened.dataset) and not opened.is_example)
        self._refresh()

    def _refresh(self) -> None:
        state, origin = self._state, self._state.history.origin
        if self.isHidden() or state.in_gesture:
            return
        if not origin.dataset:
            self.hide()
            return
        entry = DATASETS[origin.dataset]
        self.credit.setText(f"{entry.name}: {entry.credit}")
        self.credit.setVisible(bool(entry.credit))
        for name, field in self.fields.items():
            field.setVisible(name in entry.defaults)
            field.show_value((entry.defaults | origin.settings).get(name))

    def _set(self, name: str, value: Any, final: bool) -> None:
        """The view stays put while a slider moves, and takes in the new points when it is let go."""
        state, origin = self._state, self._state.history.origin
        settings = origin.settings | {name: value}
        data = dataset(origin.dataset, **settings)
        self.fields[name].show_value(value)
        if not final:
            state.preview(replace(state.scene, data=data))
            return
        in_view = state.viewport.bounds.contains(data.points).all()
        scene = tuning.settle(replace(state.scene, data=data)) if in_view else tuning.with_new_data(state.scene, data)
        state.edit(scene, replace(origin, clean=scene, path=None, settings=settings))
