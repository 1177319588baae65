"""Moving the view and the probe."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from playground.core import Array, Bounds, Dataset, PlaygroundError
from playground.engine.scene import Viewport
from playground.interaction.state import State


def show_bounds(state: State, bounds: Bounds) -> None:
    with suppress(PlaygroundError):  # as far in or out as numbers can go
        state.set_view(Viewport(bounds, state.viewport.equal), draft=True)


def fit_view(state: State) -> None:
    state.set_view(Viewport.around(state.data, state.scene.panes))


def zoom(state: State, factor: float) -> None:
    show_bounds(state, state.viewport.bounds.scaled(factor, factor))


def pan(state: State, across: int, up: int) -> None:
    bounds = state.viewport.bounds
    show_bounds(state, bounds.shifted(across * bounds.width / 10, up * bounds.height / 10))


def toggle_equal_scales(state: State) -> None:
    state.set_view(Viewport(state.viewport.bounds, not state.viewport.equal))


def view_with(state: State, place: Array) -> Viewport:
    """One that shows this place, and all the points that are in view now."""
    shown = state.grids[0].bounds if state.grids else state.viewport.bounds
    if shown.contains(place):
        return state.viewport
    return Viewport.around(state.data.select(shown.contains(state.data.points)).added([place]), state.scene.panes)


def probe_at(state: State, place: Sequence[float]) -> None:
    (point,) = Dataset([place]).points
    state.set_view(view_with(state, point))
    state.set_probe(tuple(point.tolist()))


def toggle_names(state: State) -> None:
    state.edit(replace(state.scene, show_names=not state.scene.show_names))
