"""Moving the view and the probe."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from playground.core import Array, Bounds, Chart3D, Dataset, PlaygroundError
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
    """One that shows this place or these places, and all the points that are in view now."""
    shown = state.grids[0].bounds if state.grids else state.viewport.bounds
    if shown.contains(places := np.reshape(place, (-1, 2))).all():
        return state.viewport
    return Viewport.around(state.data.select(shown.contains(state.data.points)).added(places), state.scene.panes)


def probe_at(state: State, place: Sequence[float]) -> None:
    (point,) = Dataset([place]).points
    state.set_view(view_with(state, point))
    state.set_probe(tuple(point.tolist()))


def toggle(state: State, switch: str) -> None:
    """One of the scene's switches, such as `show_names`."""
    state.edit(replace(state.scene, **{switch: not getattr(state.scene, switch)}))  # type: ignore[arg-type]


def set_limits(state: State, limits: Sequence[float]) -> None:
    """Typed limits are kept exactly, so the scales need not be equal."""
    state.set_view(Viewport(Bounds(*limits), equal=False))


def turned(camera: tuple[float, float], across: float, down: float) -> tuple[float, float]:
    return (camera[0] + across) % 360, min(max(camera[1] + down, 0), 90)


def turn_surface(state: State, across: float, down: float) -> None:
    if not (state.pane_frame and any(isinstance(chart, Chart3D) for chart in state.pane_frame.charts)):
        raise PlaygroundError("There is no surface to turn. Some algorithms have one among the layers under Show.")
    state.edit(replace(state.scene, camera=turned(state.scene.camera, across, down)))


def swap_chart(state: State) -> None:
    """Each chart in turn changes places with the plot, and then none."""
    keys = ["", *(chart.key for chart in (state.pane_frame.charts if state.pane_frame else ()))]
    place = keys.index(state.scene.enlarged) if state.scene.enlarged in keys else 0
    state.edit(replace(state.scene, enlarged=keys[(place + 1) % len(keys)]))
