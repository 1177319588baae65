"""The values that nobody has set: chosen from the training points, held still while they suit, and chosen again."""

from dataclasses import replace

import numpy as np

from playground.core import Algorithm, Dataset, number, registry
from playground.core.parameters import Grid, Number, applies
from playground.core.scales import DATES
from playground.core.settings import suggested, with_defaults
from playground.core.standardise import SETTING, unlike_axes
from playground.engine.scene import Pane, Scene
from playground.engine.training import split

MANY = 20
"""Among so many points, a change to one is no reason to choose again."""


def training_points(scene: Scene, index: int) -> Dataset:
    algorithm = registry.find(scene.panes[index].algorithm)
    return split(algorithm, scene.data, scene.holdout.parts(scene.data, scene.seed, algorithm.task.fits_classes)).train


def settle(scene: Scene) -> Scene:
    """Choose the widths and positions that are in use and have no value yet."""
    for index, pane in enumerate(scene.panes):
        if (algorithm := registry.lookup(pane.algorithm)) and (new := _settled(scene, index, algorithm)) != pane:
            scene = scene.replacing(index, new)
    return scene


def _settled(scene: Scene, index: int, algorithm: Algorithm) -> Pane:
    pane, parameters = scene.panes[index], algorithm.parameters
    values = with_defaults(algorithm, pane.params)
    in_use = {name for name, each in parameters.items() if each.settles and applies(each.when, values)}
    pane = pane.without(_held(pane) - in_use)
    missing = {name for name in in_use if values[name] is None}
    if not len(scene.data):
        drawn = {name for name in in_use if parameters[name].stays}
        found = suggested(algorithm, pane.params, _corners(scene)) if drawn & missing else {}
        return pane.with_values({name: found.get(name, values[name]) for name in drawn})
    if missing and len(train := training_points(scene, index)) > 1:
        return pane.with_values(suggested(algorithm, pane.params, train), automatic=True)
    return pane


def _corners(scene: Scene) -> Dataset:
    """Two points that stand for an empty plot, so that what is drawn on it is in view."""
    left, right, bottom, top = scene.shown_viewport.bounds.scaled(1 / 1.2, 1 / 1.2)
    return scene.data.added([[left, bottom], [right, top]])


def may_be_automatic(algorithm: Algorithm, name: str) -> bool:
    return algorithm.parameters[name].settles or name in _advised(algorithm)


def _advised(algorithm: Algorithm) -> set[str]:
    """The settings that say how to read the axes. They are advised as the points arrive."""
    return {*algorithm.x_is_time, *algorithm.for_categories, *[SETTING] * algorithm.can_standardise}


def _held(pane: Pane) -> frozenset[str]:
    algorithm = registry.lookup(pane.algorithm)
    return pane.automatic - {SETTING, *(_advised(algorithm) if algorithm else ())}


def _suit(scene: Scene, index: int) -> bool:
    pane, train = scene.panes[index], training_points(scene, index)
    if len(train) < 2:
        return False
    algorithm, held = registry.find(pane.algorithm), _held(pane)
    fresh = suggested(algorithm, pane.without(held).params, train)
    return all(algorithm.parameters[name].suits(pane.params[name], fresh[name], train) for name in held & fresh.keys())


def _is_one_among_many(before: Dataset, after: Dataset) -> bool:
    """One point has been added, removed, moved or relabelled, and no class has come or gone."""
    fewer, more = sorted((before, after), key=len)
    if len(fewer) < MANY or len(more) > len(fewer) + 1:
        return False
    _, old, new = np.intersect1d(before.ids, after.ids, assume_unique=True, return_indices=True)
    same = (before.points[old] == after.points[new]).all(axis=1) & (before.labels[old] == after.labels[new])
    return same.sum() >= len(more) - 1 and np.count_nonzero(before.class_counts) == np.count_nonzero(after.class_counts)


def _reconsidered(scene: Scene, index: int, before: Scene) -> Scene:
    """The pane lets go of its held values if any no longer suits the points. They were chosen together."""
    pane = scene.panes[index]
    if not (_held(pane) and registry.lookup(pane.algorithm) and len(scene.data)) or _suit(scene, index):
        return scene
    if _is_one_among_many(before.data, scene.data) and _suit(replace(scene, data=before.data), index):
        return scene
    return scene.replacing(index, pane.without(_held(pane)))


def follow(before: Scene, scene: Scene) -> Scene:
    """The scene after an edit, with automatic values that suit it."""
    is_split_anew = (scene.seed, scene.holdout) != (before.seed, before.holdout) and (
        scene.holdout.holds_any or before.holdout.holds_any
    )
    for index, pane in enumerate(scene.panes):
        if scene.data.scales != before.data.scales:
            scene = with_categories_advised(scene, index)
        if is_split_anew:
            # No point that is now held out may have had a say.
            scene = scene.replacing(index, scene.panes[index].without(_held(pane)))
        elif scene.data != before.data:
            scene = _reconsidered(
                with_units_advised(scene, index) if SETTING in pane.automatic else scene, index, before
            )
    return settle(scene)


def with_set_values(pane: Pane, algorithm: Algorithm, values: dict[str, object]) -> Pane:
    """They are the user's own from now on. Held values that depend on them are let go."""
    now = with_defaults(algorithm, pane.params)
    changed = {name for name, value in values.items() if value != now[name]}

    def depends(name: str) -> bool:
        parameter = algorithm.parameters[name]
        sizes = parameter.sized_by if isinstance(parameter, Grid) else SETTING
        return bool(changed & {*parameter.follows, sizes})

    return pane.without(set(filter(depends, _held(pane)))).with_values(values)


def with_units_advised(scene: Scene, index: int) -> Scene:
    """The pane measures in deviations where the axes have unlike scales, unless the user has said how to measure.

    On a plot whose axes share a scale, a thin cloud is thin, so it is measured as it looks.
    """
    pane = scene.panes[index]
    algorithm, own = registry.lookup(pane.algorithm), pane.own_params
    if not (algorithm and algorithm.can_standardise) or SETTING in own:
        return scene
    # A width that the user has set is in the units that were in use.
    if any(isinstance(each := algorithm.parameters[name], Number) and each.settles and own[name] for name in own):
        return scene
    wanted = not scene.shown_viewport.equal and bool(unlike_axes(training_points(scene, index)))
    return scene.replacing(
        index, with_set_values(pane, algorithm, {SETTING: wanted}).with_values({SETTING: wanted}, True)
    )


def _x_counts_time(data: Dataset) -> bool:
    """It rises in whole numbers of one step, as years, months or readings do, though some may be missing."""
    if len(gaps := np.diff(data.x)) < 5 or not (gaps > 0).all():
        return False
    steps = gaps / np.median(gaps)
    return data.scales[0] == DATES or bool((np.abs(steps - steps.round()) < 0.02).all())


def with_time_advised(scene: Scene, index: int) -> Scene:
    """A tracker reads x as time where it plainly is, unless the user has said what to observe."""
    algorithm = registry.lookup((pane := scene.panes[index]).algorithm)
    if (
        not (algorithm and algorithm.x_is_time)
        or pane.params.keys() & algorithm.x_is_time
        or not _x_counts_time(scene.data)
    ):
        return scene
    values = dict(algorithm.x_is_time)
    return scene.replacing(index, with_set_values(pane, algorithm, values).with_values(values, automatic=True))


def with_categories_advised(scene: Scene, index: int) -> Scene:
    """Categories are counted, not measured, unless the user has chosen the model."""
    algorithm = registry.lookup((pane := scene.panes[index]).algorithm)
    if not (algorithm and (values := dict(algorithm.for_categories))) or pane.own_params.keys() & values:
        return scene
    if not any(isinstance(scale, tuple) for scale in scene.data.scales):
        return scene.replacing(index, pane.without(set(values)))
    return scene.replacing(index, with_set_values(pane, algorithm, values).with_values(values, automatic=True))


def remark(before: Pane, after: Pane) -> str:
    """A quiet word on the values that have been chosen again, if any have."""
    algorithm = registry.lookup(after.algorithm)
    if algorithm is None or before.algorithm != after.algorithm:
        return ""
    changed = [
        f"{parameter.label} = {number(after.params[name])}" if isinstance(parameter, Number) else parameter.label
        for name, parameter in algorithm.parameters.items()
        if name in before.params.keys() & _held(after) and before.params[name] != after.params[name]
    ]
    return f"Chosen again to suit the points: {', '.join(changed)}." if changed else ""
