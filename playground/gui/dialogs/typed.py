"""The small dialogs in which the limits, the probe, a sequence or the names are typed."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from playground.core.scales import worded
from playground.engine.arithmetic import typed_number
from playground.engine.markup import escaped
from playground.gui.widgets.basic import Dropdown
from playground.gui.widgets.prompts import Questions, answer
from playground.interaction.commands.point_table import place_typed
from playground.interaction.commands.points import rename, typed_sequence
from playground.interaction.commands.view import probe_at, set_limits
from playground.interaction.session import Session
from playground.qt.rich_text import bad_formulas

Fields = dict[str, str | Dropdown]


class TypedEntries:
    def __init__(self, window: QWidget, session: Session) -> None:
        self._window, self._state, self._documents = window, session.state, session.documents

    def _ask(self, title: str, fields: Fields, use: Callable[..., object], hint: str = "") -> None:
        self._state.commit()
        answer(Questions(self._window, title, fields, use, hint))

    def limits(self) -> None:
        shown = self._state.grids[0].bounds if self._state.grids else self._state.viewport.bounds
        names = ("x from", "x to", "y from", "y to")
        fields: Fields = {name: f"{edge:.4g}" for name, edge in zip(names, shown, strict=True)}
        self._ask("Axis limits", fields, lambda *edges: set_limits(self._state, list(map(typed_number, edges))))

    def probe(self) -> None:
        state, scales = self._state, self._state.data.scales
        place = state.probe or [
            0 if isinstance(scale, tuple) else at
            for scale, at in zip(scales, state.viewport.bounds.centre, strict=True)
        ]
        x, y = (worded(at, scale) if scale else f"{at:.4g}" for at, scale in zip(place, scales, strict=True))
        self._ask("Probe at", {"x": x, "y": y}, lambda *typed: probe_at(state, place_typed(state.data, typed)))

    def sequence(self) -> None:
        def use(text: str) -> None:
            self._documents.replace(typed_sequence(self._state, text))

        hint = "Single letters, such as HHTHT, or words, such as sun sun rain."
        self._ask("Type a sequence", {"Symbols": ""}, use, hint)

    def names(self) -> None:
        state, data = self._state, self._state.data
        fields: Fields = {f"Class {place + 1}": name for place, name in enumerate(data.classes)}
        for axis, title, name in zip("xy", state.scene.axis_titles, data.axes, strict=True):
            fields[f"{axis} axis"] = title or escaped(name)

        def use(*texts: str) -> None:
            *classes, x, y = (text.strip() for text in texts)
            rename(state, classes, x, y)
            if flaw := next(bad_formulas(f"{x}\n{y}"), ""):
                state.messages.say(flaw)

        dialog = Questions(self._window, "Rename", fields, use, "An axis's name may hold mathematics, such as $x_1$.")
        list(dialog.fields.values())[state.hand.label].setFocus()
        answer(dialog)
