"""A question's points, drawn afresh for each student."""

from dataclasses import replace

import numpy as np

from playground.core import PlaygroundError
from playground.engine.scene import Scene, Viewport
from playground.lessons.lesson import Lesson
from playground.lessons.questions import digest
from playground.library.datasets import DATASETS, dataset


def is_generated(scene: Scene) -> bool:
    """Whether its points are just as one of the generators made them."""
    if not (scene.recipe and (entry := DATASETS.get(scene.recipe.dataset)) and entry.generate):
        return False
    try:
        made = entry.make(**scene.recipe.settings)
    except PlaygroundError:
        return False
    return np.array_equal(made.points, scene.data.points) and np.array_equal(made.labels, scene.data.labels)


def drawn_afresh(scene: Scene, token: str) -> Scene:
    """The same token always gives the same points."""
    if scene.recipe is None:
        return scene
    seed = int(digest(f"{token} {scene.recipe.settings.get('seed', 0)}", 8), 16)
    made = dataset(scene.recipe.dataset, **{**scene.recipe.settings, "seed": seed})
    names = scene.data.classes if len(scene.data.classes) >= len(made.classes) else made.classes
    data, panes = made.changed(axes=scene.data.axes, classes=names), tuple(p.without(p.automatic) for p in scene.panes)
    viewport = replace(Viewport.around(data, panes), equal=scene.shown_viewport.equal)
    return replace(scene, data=data, panes=panes, viewport=viewport)


def normal_id(student_id: str) -> str:
    """Capitals, spaces and the zeros that a spreadsheet drops make no difference."""
    return "".join(student_id.split()).casefold().lstrip("0") or student_id.strip()


def for_student(lesson: Lesson, student_id: str) -> Lesson:
    if not (lesson.varies and student_id.strip()):
        return lesson
    token = f"{lesson.id} {normal_id(student_id)}"
    stages = (
        replace(stage, scene=drawn_afresh(stage.scene, token), keep_axes=False)
        if stage.question and stage.question.varies
        else stage
        for stage in lesson.stages
    )
    return replace(lesson, stages=tuple(stages))
