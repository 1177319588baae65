"""The hyperparameters' form, generated from their declarations."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtWidgets import QCheckBox, QScrollArea, QWidget

from playground.core import Algorithm, Dataset, PlaygroundError
from playground.core.parameters import Choice, Grid, Names, Number, Numbers, Parameter, Positions, Probabilities
from playground.core.settings import resolve
from playground.engine.automatic import training_points
from playground.engine.sweeps import slider_ends
from playground.gui.widgets.basic import Dropdown, Segments, Throttle, check_box, clear, column, framed, label, row
from playground.gui.widgets.fields import Entry, GridField, NumberField
from playground.gui.widgets.listening import listen
from playground.interaction.commands.model import set_values
from playground.interaction.shown.settings import grid_headings
from playground.interaction.state import State


class Form(QWidget):
    def __init__(self, state: State, chosen: Callable[[State], list[str]], across: bool = False) -> None:
        super().__init__()
        self._state, self._chosen = state, chosen
        self._layout = row(spacing=18, margins=(18, 2)) if across else column(spacing=6)
        self.setLayout(self._layout)
        self.controls: dict[str, Any] = {}
        self._rows: dict[str, QWidget] = {}
        self._built_for: tuple[Any, ...] = ()
        self._shown_for: tuple[Any, ...] = ()
        self._resolved: tuple[Any, ...] = ()
        self._grid_shapes: dict[str, tuple[Any, ...]] = {}
        self._later = Throttle(state, self._refresh)
        listen(self._on_change, state.changed)
        listen(self._on_frame, state.framed)
        listen(self._refresh, state.display.changed, state.document_changed)

    def showEvent(self, event: object) -> None:
        self._refresh()

    def _on_frame(self) -> None:
        if not self._state.draft:
            self._later.ask()

    def _on_change(self) -> None:
        if (self._state.pane, self._state.pane_index) != self._shown_for:
            self._refresh()
        elif not self._state.draft:
            self._later.ask()

    def _refresh(self) -> None:
        state, algorithm = self._state, self._state.algorithm
        if not self.isVisible():
            return
        self._shown_for = (state.pane, state.pane_index)
        if self._built_for != (wanted := (algorithm, state.display.theme, state.display.house)):
            self._built_for = wanted
            clear(self._layout)
            self.controls, self._rows, self._grid_shapes = {}, {}, {}
        if algorithm is None:
            return
        if self._resolved[:2] != (state.scene, state.pane_index):
            # This reads every point, and panning or playing changes none of them.
            train = training_points(state.scene, state.pane_index)
            self._resolved = (state.scene, state.pane_index, train, resolve(algorithm, state.pane.params, train))
        train, params = self._resolved[2:]
        in_use = state.pane_frame.in_use if state.pane_frame else {}
        names = self._chosen(state)
        for place, name in enumerate(names):
            if name not in self._rows:
                self._rows[name] = self._build(algorithm.parameters[name])
            if self._layout.indexOf(self._rows[name]) != place:
                self._layout.insertWidget(
                    place, self._rows[name], int(self._layout.direction() == self._layout.Direction.LeftToRight)
                )
            self._show(algorithm, algorithm.parameters[name], params, train, in_use.get(name))
        for name, part in self._rows.items():
            part.setVisible(name in names)

    def _set(self, name: str, value: Any, final: bool = True) -> None:
        algorithm = self._state.algorithm
        if algorithm is None or name not in algorithm.parameters:
            return
        parameter = algorithm.parameters[name]
        try:
            set_values(
                self._state,
                {name: value[0] if isinstance(parameter, Probabilities | Numbers) and not parameter.rows else value},
                final,
            )
        except PlaygroundError as error:
            self._refuse(str(error))

    def _refuse(self, reason: str) -> None:
        self._state.messages.say(reason)

    def _build(self, parameter: Parameter) -> QWidget:
        setter, lettered = partial(self._set, parameter.name), self._state.lettering.text
        parameter = replace(parameter, label=lettered(parameter.label), help=lettered(parameter.help))
        control: Any = None
        whole: QWidget
        if isinstance(parameter, Number):
            control = whole = NumberField(parameter)
            control.changed.connect(setter)
            control.entry.refused.connect(self._refuse)
        elif isinstance(parameter, Choice):
            options, longest = parameter.options, max(map(len, parameter.options.values()))
            per_row = 3 if len(options) == 3 and longest <= 10 else 2
            control = (
                Segments(parameter.label, options, per_row)
                if len(options) <= 4 and longest <= 15
                else Dropdown(parameter.label, options)
            )
            control.chosen.connect(setter)
            whole = framed(column(label(parameter.label), control, spacing=2))
        elif isinstance(parameter, Names):
            control = Entry(parameter.label, setter)
            control.setPlaceholderText("With commas between")
            whole = framed(column(label(parameter.label), control, spacing=2))
        elif isinstance(parameter, Grid):
            whole = framed(column(label(parameter.label, wrap=True), spacing=2))
        else:
            control = whole = check_box(parameter.label, setter)
        whole.setToolTip(whole.toolTip() or parameter.help)
        self.controls[parameter.name] = control
        return whole

    def _show(self, algorithm: Algorithm, parameter: Parameter, params: Any, train: Dataset, in_use: Any) -> None:
        name, control, given = parameter.name, self.controls[parameter.name], self._state.pane.params
        value = getattr(params, name)
        if isinstance(parameter, Grid):
            self._grid(parameter, params, train).show_value(value)
        elif isinstance(control, NumberField):
            if parameter.auto:
                control.set_ends(*slider_ends(algorithm, name, given, train))
            control.show_value(
                self._state.pane.own_params.get(name, parameter.default), in_use if value is None else value
            )
        elif isinstance(parameter, Names):
            control.show_text(", ".join(value))
        elif isinstance(control, QCheckBox):
            control.setChecked(value)
        else:
            control.show_value(value)

    def _grid(self, parameter: Grid, params: Any, train: Dataset) -> GridField:
        """Made anew when its rows or columns change."""
        name, size = parameter.name, len(getattr(params, parameter.name))
        rows, columns = grid_headings(parameter, params, train)
        columns = list(map(self._state.lettering.text, columns))
        if self._grid_shapes.get(name) != (rows, columns):
            self._grid_shapes[name] = (rows, columns)
            holder = self._rows[name].layout()
            assert holder is not None
            if (old := holder.takeAt(1)) and (widget := old.widget()):
                widget.hide()
                widget.deleteLater()
            is_probability = isinstance(parameter, Probabilities)
            grouped = isinstance(parameter, Positions) and bool(parameter.sized_by)
            field = self.controls[name] = GridField(
                parameter.label, rows, columns, is_probability, self._state.display.theme, range(size * grouped)
            )
            field.changed.connect(partial(self._set, name))
            field.refused.connect(self._refuse)
            holder.addWidget(_sideways(field) if len(columns) > 4 else field)
        return self.controls[name]


def _sideways(field: QWidget) -> QScrollArea:
    """A wide grid scrolls by itself, and does not widen the panel."""
    area = QScrollArea(widgetResizable=True)
    area.setWidget(framed(column(field), "panel"))
    area.setFixedHeight(int(np.ceil(field.sizeHint().height() * 1.1)) + 14)
    return area
