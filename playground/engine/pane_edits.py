"""Edits to a scene's algorithms and their settings."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from playground.core import CLASSIFY, Dataset, registry
from playground.core.parameters import Grid, Number
from playground.core.settings import checked, with_defaults
from playground.core.standardise import SETTING
from playground.engine.automatic import (
    settle,
    with_categories_advised,
    with_set_values,
    with_time_advised,
    with_units_advised,
)
from playground.engine.ink import following
from playground.engine.scene import Pane, Scene

_SETTINGS = ("seed", "test_share", "validation_share", "fold", "sealed", "resample", "disagreement", "enlarged")


def with_values(scene: Scene, index: int, values: Mapping[str, Any]) -> Scene:
    algorithm = registry.find(scene.panes[index].algorithm)
    return settle(scene.replacing(index, with_set_values(scene.panes[index], algorithm, checked(algorithm, values))))


def with_default_values(scene: Scene, index: int) -> Scene:
    return _arrived(scene.with_pane(index, params={}), index)


def _arrived(scene: Scene, index: int) -> Scene:
    """The pane meets these points, which may not be those that it was left with."""
    pane = scene.panes[index]
    return settle(_advised(scene.replacing(index, pane.without(pane.automatic)), index))


def _advised(scene: Scene, index: int) -> Scene:
    return with_categories_advised(with_time_advised(with_units_advised(scene, index), index), index)


def with_units_for_window(scene: Scene) -> Scene:
    """For points that come with no settings of their own."""
    for index in range(len(scene.panes)):
        scene = _advised(scene, index)
    return scene


def with_algorithm(scene: Scene, index: int, name: str) -> Scene:
    """Each algorithm comes back with the settings that it was left with."""
    leaving = scene.panes[index]
    if name == leaving.algorithm:
        return scene
    remembered = {**scene.remembered, leaving.algorithm: leaving}
    arriving = remembered.pop(name, Pane(name))
    return _arrived(
        replace(scene.replacing(index, arriving), remembered=remembered, enlarged="", threshold=None), index
    )


def with_another_pane(scene: Scene) -> Scene:
    """The new pane gets the next algorithm of the same task that is not on show."""
    last, shown = registry.lookup(scene.panes[-1].algorithm), [pane.algorithm for pane in scene.panes]
    peers = [each.id for each in registry.algorithms() if each.task == (last.task if last else CLASSIFY)]
    name = next((peer for peer in peers if peer not in shown), shown[-1])
    return _arrived(replace(scene, panes=(*scene.panes, scene.remembered.get(name, Pane(name)))), len(scene.panes))


def without_pane(scene: Scene, index: int) -> Scene:
    remembered = {**scene.remembered, scene.panes[index].algorithm: scene.panes[index]}
    return replace(scene, panes=scene.panes[:index] + scene.panes[index + 1 :], remembered=remembered)


def with_only_pane(scene: Scene, index: int) -> Scene:
    others = {pane.algorithm: pane for place, pane in enumerate(scene.panes) if place != index}
    return replace(scene, panes=(scene.panes[index],), remembered={**scene.remembered, **others})


def with_new_data(scene: Scene, data: Dataset) -> Scene:
    """Other points altogether: what was in the old points' units is chosen afresh, and the rest is kept."""
    remembered = {name: unsettled(pane) for name, pane in scene.remembered.items()}
    fresh = replace(scene, data=data, panes=tuple(map(unsettled, scene.panes)), remembered=remembered, viewport=None)
    fresh = replace(fresh, ink=(), axis_markup=("", ""), ghost=None, positive="", threshold=None)
    fresh = replace(fresh, true_curve=None, recipe=None, show_names=bool(data.name_by_id))
    return settle(with_units_for_window(replace(fresh, viewport=fresh.shown_viewport)))


def without_settings_of(scene: Scene, lent: Scene) -> Scene:
    """The algorithms, with only those settings that the user has changed since the scene was `lent`."""
    theirs = {pane.algorithm: pane for pane in (*lent.remembered.values(), *reversed(lent.panes))}

    def own(pane: Pane) -> Pane:
        if (other := theirs.get(pane.algorithm)) is None:
            return pane
        layers = {key: on for key, on in pane.layers.items() if on != other.layers.get(key)}
        pane = replace(pane, layers=layers, sweep="" if pane.sweep == other.sweep else pane.sweep)
        return pane.without({name for name, value in other.params.items() if pane.params.get(name) == value})

    plain = Scene(scene.data, scene.panes)
    changes = {name: getattr(plain, name) for name in _SETTINGS if getattr(scene, name) == getattr(lent, name)}
    # The panes that a lesson compares are its own doing too.
    panes = scene.panes[:1] if len(lent.panes) > 1 else scene.panes
    remembered = {name: own(pane) for name, pane in scene.remembered.items()}
    return replace(scene, panes=tuple(map(own, panes)), remembered=remembered, **changes)


def with_rescaled_data(scene: Scene, data: Dataset) -> Scene:
    """The same points in other units, or mended. What the user wrote over them goes along."""
    return replace(
        with_new_data(scene, data), ink=following(scene.ink, scene.data, data), axis_markup=scene.axis_markup
    )


def unsettled(pane: Pane) -> Pane:
    """Without the values that belong to one set of points, whoever chose them."""
    if (algorithm := registry.lookup(pane.algorithm)) is None:
        return pane
    tied = {
        name for name, each in algorithm.parameters.items() if isinstance(each, Grid) or each.settles
    } | pane.automatic
    return pane.without(tied | {SETTING} if algorithm.can_standardise else tied)


def part_way(start: Scene, end: Scene, share: float) -> Scene:
    """The end scene, with its first pane's numbers and places only that share of the way from the start's."""
    algorithm, pane = registry.lookup(end.panes[0].algorithm), end.panes[0]
    if algorithm is None or pane.algorithm != start.panes[0].algorithm:
        return end
    before, after, moved = with_defaults(algorithm, start.panes[0].params), with_defaults(algorithm, pane.params), {}
    for name, parameter in algorithm.parameters.items():
        old, new = before[name], after[name]
        if old is None or new is None or old == new or np.shape(old) != np.shape(new):
            continue
        if isinstance(parameter, Number):
            value = old * (new / old) ** share if parameter.log and old * new > 0 else old + share * (new - old)
            moved[name] = round(value) if parameter.whole else min(max(value, min(old, new)), max(old, new))
        elif isinstance(parameter, Grid):
            moved[name] = np.add(old, share * np.subtract(new, old))
    return with_values(end, 0, moved)
