"""What the user chooses about the model: the algorithms on show, their settings and the seed."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from playground.core import Offer, registry
from playground.engine import pane_edits
from playground.engine.scene import MAX_SEED
from playground.interaction.state import State
from playground.library.sources import next_example


def set_values(state: State, values: Mapping[str, Any], final: bool = True) -> None:
    (state.edit if final else state.preview)(pane_edits.with_values(state.scene, state.pane_index, values))


def set_layer(state: State, layer: str, on: bool) -> None:
    state.edit(state.scene.with_pane(state.pane_index, layers={**state.pane.layers, layer: on}))


def choose_algorithm(state: State, name: str) -> None:
    state.commit()
    if name == state.pane.algorithm:
        return
    document = state.document
    own = document.unsaved or document.path or state.lesson
    if state.origin.opened.is_example and len(state.scene.panes) == 1 and not (own or state.display.presenting):
        state.take_points(next_example(state.scene, registry.find(name)))
    else:
        state.edit(pane_edits.with_algorithm(state.scene, state.pane_index, name), to_last_step=True)


def step_algorithm(state: State, direction: int) -> None:
    """A learner's copies are passed over. From one, it steps as from its original."""
    ids = [each.id for each in registry.algorithms() if not each.copied_from]
    now = (state.algorithm and state.algorithm.copied_from) or state.pane.algorithm
    place = ids.index(now) if now in ids else -direction
    choose_algorithm(state, ids[(place + direction) % len(ids)])


def toggle_compare(state: State) -> None:
    if len(state.scene.panes) == 1:
        add_pane(state)
    else:
        state.edit(pane_edits.with_only_pane(state.scene, 0))


def add_pane(state: State) -> None:
    state.edit(pane_edits.with_another_pane(state.scene))
    state.choose_pane(len(state.scene.panes) - 1)


def new_seed(state: State) -> None:
    state.edit(replace(state.scene, seed=(state.scene.seed + 1) % (MAX_SEED + 1)))


def accept(state: State, offer: Offer) -> None:
    scene = state.scene
    if offer.edit:
        data = offer.edit(state.data, state.rng)
        span, view = np.ptp(data.points, axis=0) if len(data) else np.zeros(2), state.viewport.bounds
        in_view = len(data) and view.contains(data.points).mean() > 0.5 and span[0] > view.width / 20
        scene = (
            replace(scene, data=data)
            if in_view and data.axes == state.data.axes
            else pane_edits.with_rescaled_data(scene, data)
        )
    state.edit(pane_edits.with_values(scene, state.pane_index, offer.params))


def toggle_hidden(state: State) -> None:
    state.edit(replace(state.scene, hide_model=not state.scene.hide_model))
