"""A generated dataset's settings, or a real one's credit, in a strip above the canvas."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QFrame

from playground.core import Dataset
from playground.engine import point_edits
from playground.engine.scene import Recipe, Viewport
from playground.gui.widgets.basic import button, label, row
from playground.gui.widgets.fields import NumberField
from playground.gui.widgets.listening import listen
from playground.interaction.document import Origin
from playground.interaction.state import State
from playground.library.datasets import DATASETS, SETTINGS, dataset, true_curve
from playground.library.sources import Opened


class DatasetBar(QFrame):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.setObjectName("strip")
        self._state = state
        self.fields = {name: NumberField(parameter) for name, parameter in SETTINGS.items()}
        for name, field in self.fields.items():
            field.changed.connect(partial(self._set, name))
            field.entry.refused.connect(state.messages.say)
        self.credit = label(kind="muted", wrap=True)
        layout = row(*self.fields.values(), self.credit, button("Done", self.hide, "flat"), spacing=14, margins=(14, 4))
        for part in (*self.fields.values(), self.credit):
            layout.setStretchFactor(part, 1)
        self.setLayout(layout)
        self.hide()
        listen(self._show_for, state.loaded)
        listen(self._refresh, state.changed)

    def _show_for(self, opened: Opened) -> None:
        self.setVisible(bool(opened.dataset) and not opened.is_example)
        self._refresh()

    def _refresh(self) -> None:
        state, origin = self._state, self._state.origin
        if self.isHidden() or state.in_gesture:
            return
        if not origin.opened.dataset:
            self.hide()
            return
        entry = DATASETS[origin.opened.dataset]
        self.credit.setText(f"{entry.name}: {entry.credit}")
        self.credit.setVisible(bool(entry.credit))
        for name, field in self.fields.items():
            field.setVisible(name in entry.defaults)
            field.show_value({**entry.defaults, **origin.settings}.get(name))

    def _set(self, name: str, value: Any, final: bool, may_discard: bool = False) -> None:
        """The user's own points stay. The view stays put too, until the slider is let go."""
        state, origin = self._state, self._state.origin
        settings, old = {**origin.settings, name: value}, state.content.scene.data
        fresh, given = dataset(origin.opened.dataset, **settings), origin.given.data if origin.given else Dataset()
        data = fresh if may_discard else point_edits.with_other_base(old, given, fresh)
        self.fields[name].show_value(value)
        if data is None:
            if final:
                self._refresh()
                question = "You have edited these points, and new ones would take their place."
                state.messages.say(question, {"Replace them": partial(self._replace, origin, name, value)})
        elif not final:
            state.preview(replace(state.scene, data=data))
        else:
            scene = replace(state.scene, data=data)
            if not state.viewport.bounds.contains(data.points).all():
                scene = replace(scene, viewport=Viewport.around(data, scene.panes))
            recipe = Recipe(origin.opened.dataset, settings)
            scene = replace(scene, true_curve=true_curve(recipe.dataset, **settings), recipe=recipe)
            state.edit(scene, replace(origin, given=replace(scene, data=fresh, ink=()), settings=settings))

    def _replace(self, origin: Origin, name: str, value: Any) -> None:
        if origin is self._state.origin:
            self._set(name, value, final=True, may_discard=True)
