"""The Edit and Data menus' commands, which also make the canvas work without a mouse."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QApplication, QWidget

from playground.core import SEQUENCE, Array, Dataset, PlaygroundError, registry
from playground.core.standardise import standardised
from playground.draw.rich_text import bad_formulas
from playground.engine import pane_edits, point_edits
from playground.engine.markup import escaped, plain
from playground.engine.scene import Viewport
from playground.files.points_csv import points_text
from playground.gui import choosing
from playground.gui.canvas import Canvas
from playground.gui.fields import typed_number
from playground.gui.prompts import Questions, answer
from playground.gui.state import State
from playground.gui.tools import PlotGestures, set_view
from playground.gui.widgets import Dropdown
from playground.library.sources import Opened

NUDGES_ACROSS = 60


class Editor:
    def __init__(self, window: QWidget, state: State, canvas: Canvas) -> None:
        self._window, self._state, self._canvas = window, state, canvas

    def _ask(self, title: str, fields: dict[str, str | Dropdown], use: Callable[..., None], hint: str = "") -> None:
        self._state.commit()
        answer(Questions(self._window, title, fields, use, hint))

    def _selection(self) -> Array:
        if not len(rows := self._state.selected_rows):
            raise PlaygroundError("No point is selected. Use the Select tool, or press . to go from point to point.")
        return rows

    def _view_with(self, point: Array) -> Viewport:
        """One that shows this place, and all the points that are in view now."""
        state, shown = self._state, self._canvas.figure.panes[0].plot.bounds
        if shown.contains(point):
            return state.viewport
        return Viewport.around(state.data.select(shown.contains(state.data.points)).added([point]), state.scene.panes)

    def select_all(self) -> None:
        self._state.look(selected=self._state.data.ids)

    def select_next(self, direction: int) -> None:
        data, rows = self._state.data, self._state.selected_rows
        if len(data):
            row = (int(rows[0]) + direction) % len(data) if len(rows) else min(direction, 0)
            self._state.look(selected=data.ids[[row]], viewport=self._view_with(data.points[row]))

    def delete(self) -> None:
        self._state.edit_data(point_edits.removed(self._state.data, self._selection()))
        self._state.look(selected=self._state.selected[:0])

    def clear(self) -> None:
        self._state.edit(replace(self._state.scene, data=self._state.data.select(np.empty(0, dtype=int)), ink=()))
        self._state.look(probe=None)

    def clear_ink(self) -> None:
        self._state.edit(replace(self._state.scene, ink=()))

    def nudge(self, across: int, up: int) -> None:
        """Moves the selected points, or else the probe."""
        state, bounds = self._state, self._state.viewport.bounds
        shift = np.multiply(
            (across, up), self._canvas.grid or (bounds.width / NUDGES_ACROSS, bounds.height / NUDGES_ACROSS)
        )
        if state.probe is not None and not len(state.selected_rows):
            state.look(probe=tuple(Dataset([state.probe + shift]).points[0].tolist()))
            return
        rows, gestures = self._selection(), PlotGestures(state, self._canvas.figure.panes[0].plot, self._canvas.grid)
        state.edit_data(point_edits.moved(state.data, rows, gestures.placed(state.data.points[rows] + shift)))

    def reorder(self, direction: int) -> None:
        rows = self._selection()
        self._state.edit_data(point_edits.reordered(self._state.data, rows, int(rows[0]) + direction))

    def copy_points(self) -> None:
        data, rows = self._state.data, self._state.selected_rows
        QApplication.clipboard().setText(points_text(data.select(rows) if len(rows) else data, delimiter="\t"))
        self._state.noticed.emit("Copied the points, to paste into a spreadsheet.", {})

    def cut(self) -> None:
        self.copy_points()
        self.delete()

    def type_point(self, row: int | None = None) -> None:
        """Edit a point, or add one."""
        state, data = self._state, self._state.data
        classes = Dropdown("Class", {**dict(enumerate(data.classes)), -1: "(none)"})
        classes.show_value(
            int(data.labels[row]) if row is not None else state.label if data.classes and state.uses_classes else -1
        )
        x, y = ("", "") if row is None else (repr(value).removesuffix(".0") for value in data.points[row].tolist())
        last = len(data) + (row is None)

        def use(x: str, y: str, label: int, order: str) -> None:
            point, place = np.array([[typed_number(x), typed_number(y)]]), typed_number(order)
            if not (place.is_integer() and 1 <= place <= last):
                raise PlaygroundError(f"The place in the order is a whole number from 1 to {last:,}.")
            if row is None:
                typed = data.added(point, label, before=int(place) - 1)
            else:
                rows = np.array([row])
                typed = point_edits.relabelled(point_edits.moved(data, rows, point), rows, label)
                typed = point_edits.reordered(typed, rows, int(place) - 1)
            viewport = self._view_with(point[0])
            state.edit(replace(state.scene, data=typed, viewport=viewport))
            state.look(viewport=viewport)

        fields: dict[str, str | Dropdown] = {
            "x": x,
            "y": y,
            "Class": classes,
            "Place in the order": str(last if row is None else row + 1),
        }
        self._ask(
            "Add a point" if row is None else "Edit the point",
            fields,
            use,
            "The order is time, for the sequence models.",
        )

    def type_selected(self) -> None:
        rows = self._state.selected_rows
        self.type_point(int(rows[0]) if len(rows) == 1 else None)

    def type_probe(self) -> None:
        def use(x: str, y: str) -> None:
            point = Dataset([[typed_number(x), typed_number(y)]]).points[0]
            self._state.look(probe=tuple(point.tolist()), viewport=self._view_with(point))

        x, y = (f"{value:.4g}" for value in self._state.probe or self._state.viewport.bounds.centre)
        self._ask("Probe at", {"x": x, "y": y}, use)

    def type_sequence(self, take: Callable[[Opened], object]) -> None:
        state = self._state

        def use(text: str) -> None:
            data, scene = point_edits.from_symbols(text), state.scene if state.content.building else state.own_scene()
            scene = pane_edits.with_only_pane(scene, min(state.pane_index, len(scene.panes) - 1))
            if not ((algorithm := registry.lookup(scene.panes[0].algorithm)) and algorithm.task.reads_order):
                scene = pane_edits.with_algorithm(scene, 0, SEQUENCE.first_algorithm)
            scene = pane_edits.with_values(scene, 0, registry.find(scene.panes[0].algorithm).for_symbols)
            take(Opened(pane_edits.with_new_data(scene, data), "Typed sequence", is_unsaved=True))

        self._ask(
            "Type a sequence", {"Symbols": ""}, use, "Single letters, such as HHTHT, or words, such as sun sun rain."
        )

    def rename(self) -> None:
        data = self._state.data
        fields: dict[str, str | Dropdown] = {f"Class {place + 1}": name for place, name in enumerate(data.classes)}

        scene = self._state.scene
        axes = [title or escaped(name) for title, name in zip(scene.axis_titles, data.axes, strict=True)]

        def use(*texts: str) -> None:
            *classes, x, y = (text.strip() for text in texts)
            markup = (x * (escaped(plain(x)) != x), y * (escaped(plain(y)) != y))
            renamed = data.changed(classes=classes, axes=(plain(x), plain(y)))
            self._state.edit(replace(self._state.scene, data=renamed, axis_markup=markup))
            if flaw := next(bad_formulas(f"{x}\n{y}"), ""):
                self._state.noticed.emit(flaw, {})

        hint = "An axis's name may hold mathematics, such as $x_1$."
        dialog = Questions(self._window, "Rename", fields | {"x axis": axes[0], "y axis": axes[1]}, use, hint)
        list(dialog.fields.values())[self._state.label].setFocus()
        answer(dialog)

    def next_class(self, direction: int) -> None:
        choosing.choose_class(self._state, (self._state.label + direction) % max(len(self._state.data.classes), 1))

    def remove_class(self) -> None:
        if self._state.data.classes:
            self._state.edit_data(point_edits.without_class(self._state.data, self._state.label))

    def jitter(self) -> None:
        self._state.edit_data(point_edits.jittered(self._state.data, self._state.rng()))

    def flip(self) -> None:
        self._state.edit_data(point_edits.flipped(self._state.data, self._state.rng()))

    def hide_labels(self) -> None:
        self._state.edit_data(point_edits.unlabelled(self._state.data))

    def standardise(self) -> None:
        self._state.look(probe=None)
        self._state.edit(pane_edits.with_rescaled_data(self._state.scene, standardised(self._state.data)))

    def zoom(self, factor: float) -> None:
        set_view(self._state, self._state.viewport.bounds.scaled(factor, factor))

    def pan(self, across: int, up: int) -> None:
        bounds = self._state.viewport.bounds
        set_view(self._state, bounds.shifted(across * bounds.width / 10, up * bounds.height / 10))
