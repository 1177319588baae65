"""The commands on the points and their classes, which also make the canvas work without a mouse."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from playground.core import SEQUENCE, Array, Dataset, PlaygroundError, registry
from playground.core.standardise import standardised
from playground.engine import pane_edits, point_edits
from playground.engine.markup import escaped, plain
from playground.interaction.commands.view import view_with
from playground.interaction.placing import placed, snapping_grid
from playground.interaction.state import State
from playground.library.sources import Opened

NUDGES_ACROSS = 60


def _selection(state: State) -> Array:
    if not len(rows := state.selected_rows):
        raise PlaygroundError("No point is selected. Use the Select tool, or press . to go from point to point.")
    return rows


def select_next(state: State, direction: int) -> None:
    data, rows = state.data, state.selected_rows
    if len(data):
        row = (int(rows[0]) + direction) % len(data) if len(rows) else min(direction, 0)
        state.set_view(view_with(state, data.points[row]))
        state.select(data.ids[[row]])


def delete_selection(state: State) -> None:
    state.edit_data(point_edits.removed(state.data, _selection(state)))
    state.select([])


def clear_points(state: State) -> None:
    state.edit(replace(state.scene, data=state.data.select(np.empty(0, dtype=int)), ink=()))
    state.set_probe(None)


def clear_ink(state: State) -> None:
    state.edit(replace(state.scene, ink=()))


def nudge(state: State, across: int, up: int) -> None:
    """Moves the selected points, or else the probe."""
    bounds = state.viewport.bounds
    stride = snapping_grid(state) or (bounds.width / NUDGES_ACROSS, bounds.height / NUDGES_ACROSS)
    shift = np.multiply((across, up), stride)
    if state.probe is not None and not len(state.selected_rows):
        state.set_probe(tuple(Dataset([state.probe + shift]).points[0].tolist()))
    else:
        rows = _selection(state)
        state.edit_data(point_edits.moved(state.data, rows, placed(state, state.data.points[rows] + shift)))


def reorder(state: State, direction: int) -> None:
    rows = _selection(state)
    state.edit_data(point_edits.reordered(state.data, rows, int(rows[0]) + direction))


def typed_sequence(state: State, text: str) -> Opened:
    """These symbols, with a model that reads them."""
    data, scene = point_edits.from_symbols(text), state.scene if state.content.building else state.own_scene()
    scene = pane_edits.with_only_pane(scene, min(state.pane_index, len(scene.panes) - 1))
    if not ((algorithm := registry.lookup(scene.panes[0].algorithm)) and algorithm.task.reads_order):
        scene = pane_edits.with_algorithm(scene, 0, SEQUENCE.first_algorithm)
    scene = pane_edits.with_values(scene, 0, registry.find(scene.panes[0].algorithm).for_symbols)
    return Opened(pane_edits.with_new_data(scene, data), "Typed sequence", is_unsaved=True)


def rename(state: State, classes: Sequence[str], x: str, y: str) -> None:
    """The axes' names are markup."""
    markup = (x * (escaped(plain(x)) != x), y * (escaped(plain(y)) != y))
    renamed = state.data.changed(classes=classes, axes=(plain(x), plain(y)))
    state.edit(replace(state.scene, data=renamed, axis_markup=markup))


def choose_class(state: State, label: int) -> None:
    """The class of new points, and of the selected ones. Asking for one past the last makes it."""
    label = min(label, len(state.data.classes))
    state.edit_data(point_edits.relabelled(point_edits.with_classes(state.data, label + 1), state.selected_rows, label))
    state.hand.take_class(label)


def next_class(state: State, direction: int) -> None:
    choose_class(state, (state.hand.label + direction) % max(len(state.data.classes), 1))


def remove_class(state: State) -> None:
    if state.data.classes:
        state.edit_data(point_edits.without_class(state.data, state.hand.label))


def jitter(state: State) -> None:
    state.edit_data(point_edits.jittered(state.data, state.rng))


def flip_labels(state: State) -> None:
    state.edit_data(point_edits.flipped(state.data, state.rng))


def hide_labels(state: State) -> None:
    state.edit_data(point_edits.unlabelled(state.data))


def standardise_axes(state: State) -> None:
    state.set_probe(None)
    state.edit(pane_edits.with_rescaled_data(state.scene, standardised(state.data)))
