"""The settings: which algorithm, its hyperparameters, and the layers to show."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy

from playground.core import registry
from playground.core.layers import EVALUATION
from playground.engine import pane_edits
from playground.engine.scene import MAX_PANES
from playground.gui.panels.form import Form
from playground.gui.widgets.basic import Fold, Segments, button, clear, column, framed, label, literal, row, switch
from playground.gui.widgets.flow import Flow
from playground.gui.widgets.icons import icon
from playground.gui.widgets.listening import listen
from playground.interaction.commands.model import add_pane, new_seed, set_layer, step_algorithm
from playground.interaction.shown.settings import main_settings, other_settings
from playground.interaction.state import State

IN_EVALUATE = [layer.id for layer in EVALUATION]


class Picker(QFrame):
    def __init__(self, state: State, open_gallery: Callable[[], None]) -> None:
        super().__init__()
        self.setObjectName("card")
        self._state = state
        self.task, self.name = label(kind="caption"), button("", open_gallery, "picker", "Choose an algorithm (Ctrl+G)")
        self.name.setAccessibleName("Algorithm")
        self.name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._arrows = {
            "back": button("", partial(step_algorithm, state, -1), "small", "The previous algorithm"),
            "forward": button("", partial(step_algorithm, state, 1), "small", "The next algorithm"),
            "gallery": button("", open_gallery, "small", "All the algorithms"),
        }
        self.setLayout(
            column(row(self.task, None, *self._arrows.values(), spacing=0), self.name, margins=(10, 5), spacing=0)
        )

    def refresh(self) -> None:
        algorithm = self._state.algorithm
        self.task.setText(algorithm.task.name if algorithm else "Not installed")
        self.name.setText(literal(self._state.pane.name))
        for name, each in self._arrows.items():
            each.setIcon(icon(name, self._state.display.theme.muted))


class Settings(QFrame):
    def __init__(self, state: State, open_gallery: Callable[[], None], load_example: Callable[[], None]) -> None:
        super().__init__()
        self._state = state
        self._shown: tuple[object, ...] = ()
        self.picker = Picker(state, open_gallery)
        self.panes = Segments("Pane", {index: str(index + 1) for index in range(MAX_PANES)}, MAX_PANES)
        self.panes.chosen.connect(state.choose_pane)
        self._another = button("Add", partial(add_pane, state), "flat", "Compare one more algorithm")
        fewer = button(
            "Close",
            lambda: state.edit(pane_edits.without_pane(state.scene, state.pane_index)),
            "flat",
            "Close this pane",
        )
        self._pane_row = framed(row(label("Pane"), self.panes, self._another, fewer, spacing=4))
        self.main, self.others = Form(state, main_settings), Form(state, other_settings)
        reset = button(
            "Reset",
            lambda: state.edit(pane_edits.with_default_values(state.scene, state.pane_index)),
            "flat",
            "Back to the defaults for these points",
        )
        self._seed = button("New seed", partial(new_seed, state), "flat")
        self.more = Fold(state, "More settings", framed(column(self.others, row(reset, self._seed, None), spacing=6)))
        example = button("Example", load_example, "flat", "Load points and settings that show this algorithm's point")
        self.switches: dict[str, QPushButton] = {}
        self._switches_for: tuple[object, ...] = ()
        self._layers = Flow()
        self.setLayout(
            column(
                self._pane_row, self.picker, self.main, row(self.more, None, example), self.more.content,
                framed(self._layers), spacing=7,
            )
        )  # fmt: skip
        listen(self._refresh, state.changed, state.display.changed)
        self._refresh()

    def _refresh(self) -> None:
        state, scene, algorithm = self._state, self._state.scene, self._state.algorithm
        layers = state.pane.offered_layers(algorithm) if algorithm else {}
        ids = [pane.algorithm for pane in scene.panes]
        if (
            shown := (ids, state.pane_index, layers, scene.disagreement, scene.seed, state.display.theme)
        ) == self._shown:
            return
        self._shown = shown
        self.picker.refresh()
        self._pane_row.setVisible(len(ids) > 1)
        self._another.setEnabled(len(ids) < MAX_PANES)
        for index, each in enumerate(self.panes.buttons.values()):
            each.setVisible(index < len(ids))
        self.panes.show_value(state.pane_index)
        self._seed.setToolTip(f"Other random draws. The seed is now {scene.seed}.")

        names = {layer.id: layer.name for layer in algorithm.all_layers.values()} if algorithm else {}
        wanted: dict[str, tuple[bool, Callable[[bool], None]]] = {
            names[key]: (on, partial(set_layer, state, key)) for key, on in layers.items() if key not in IN_EVALUATE
        }
        if sum(bool(found and found.task.fits_classes) for found in map(registry.lookup, ids)) > 1:
            wanted["Disagreement"] = scene.disagreement, lambda on: state.edit(replace(state.scene, disagreement=on))
        if (list(wanted), algorithm) != self._switches_for:
            self._switches_for = (list(wanted), algorithm)
            clear(self._layers)
            self.switches = {name: switch(name, action) for name, (_, action) in wanted.items()}
            for part in (label("Show", "beside-chips"), *self.switches.values()) if wanted else ():
                self._layers.addWidget(part)
        for name, (on, _) in wanted.items():
            self.switches[name].setChecked(on)
