"""What has changed since the earlier versions of the file format, so that their scenes open as they were."""

from dataclasses import replace

from playground.core import registry
from playground.core.settings import resolve
from playground.engine.automatic import training_points
from playground.engine.markup import escaped
from playground.engine.scene import Pane, Scene
from playground.lessons.lesson import PRACTICE

_RENAMED_LAYERS = {
    "Says": "estimator-weights",
    "Street width": "margin-width",
    "Bumps": "basis-functions",
    "90% contour": "contour",
}
_FIXED_DEFAULTS: dict[str, dict[str, object]] = {
    "svm": {"C": 1.0},
    "elastic-net": {"penalty": 1.0},
    "perceptron": {"standardise": False},
    "bayesian-linear": {"standardise": False},
}
"""Since version 3, these follow the points."""


def text_from(version: int, text: str) -> str:
    """Version 1 had no markup, so all of its text stays as it was typed."""
    return escaped(text) if version < 2 else text


def handout_from(lesson: dict[str, object]) -> str:
    """Version 2 had one kind of students' copy, which gave feedback."""
    return PRACTICE if lesson.get("is_students_copy") else ""


def scene_from(version: int, scene: Scene) -> Scene:
    if version >= 3:
        return scene
    remembered = {name: _with_renamed_layers(pane) for name, pane in scene.remembered.items()}
    panes = tuple(_with_renamed_layers(_with_fixed_defaults(scene, index)) for index in range(len(scene.panes)))
    return replace(scene, panes=panes, remembered=remembered)


def _with_renamed_layers(pane: Pane) -> Pane:
    if not registry.is_built_in(pane.algorithm):
        return pane
    return replace(pane, layers={_RENAMED_LAYERS.get(name, name): on for name, on in pane.layers.items()})


def _with_fixed_defaults(scene: Scene, index: int) -> Pane:
    """An old default is set only where the automatic value would differ, so that most scenes gain no setting."""
    pane = scene.panes[index]
    unset = {name: old for name, old in _FIXED_DEFAULTS.get(pane.algorithm, {}).items() if name not in pane.params}
    if not unset:
        return pane
    now = resolve(registry.find(pane.algorithm), pane.params, training_points(scene, index))
    return pane.with_values({name: old for name, old in unset.items() if getattr(now, name) != old})
