"""Where a point that the user puts down lands."""

import numpy as np

from playground.core import Array, registry
from playground.core.settings import resolve
from playground.draw.axes import round_step
from playground.engine.automatic import training_points
from playground.interaction.state import State


def snapping_grid(state: State) -> tuple[float, float] | None:
    if not state.hand.snaps:
        return None
    view = state.viewport
    across, up = (round_step(span, 24) for span in (view.bounds.width, view.bounds.height))
    return (max(across, up),) * 2 if view.equal else (across, up)


def on_grid(state: State, points: Array) -> Array:
    if not (grid := snapping_grid(state)):
        return points
    # Dividing by 10 gives 0.3 where multiplying by 0.1 would not.
    steps, per_unit = np.round(points / grid), np.round(1 / np.minimum(grid, 1))
    return np.where(per_unit > 1, steps / per_unit, steps * grid) + 0.0


def placed(state: State, points: Array) -> Array:
    """On the grid, on a category, and where each model on show allows."""
    points, scene = on_grid(state, points).copy(), state.scene
    for axis, scale in enumerate(scene.data.scales):
        if isinstance(scale, tuple):
            points[:, axis] = points[:, axis].round().clip(0, len(scale) - 1) + 0.0
    for index, pane in enumerate(scene.panes):
        if (algorithm := registry.lookup(pane.algorithm)) and algorithm.snap:
            points = algorithm.snap(points, resolve(algorithm, pane.params, training_points(scene, index)))
    return points
