"""A question's points, drawn afresh for each student."""

import secrets
from contextlib import suppress
from dataclasses import replace

import numpy as np

from playground.core import PlaygroundError
from playground.engine.scene import Scene, Viewport
from playground.lessons.checking import question_flaws
from playground.lessons.judging import Judge
from playground.lessons.lesson import Lesson, Stage
from playground.lessons.questions import digest
from playground.library.datasets import DATASETS, dataset

BY_HAND, TRIES = 20, 5


def is_generated(scene: Scene) -> bool:
    """Whether its points are just as one of the generators made them."""
    if not (scene.recipe and (entry := DATASETS.get(scene.recipe.dataset)) and entry.generate):
        return False
    try:
        made = entry.make(**scene.recipe.settings)
    except PlaygroundError:
        return False
    return np.array_equal(made.points, scene.data.points) and np.array_equal(made.labels, scene.data.labels)


def is_whole_numbered(scene: Scene) -> bool:
    """A few points, as an exercise on paper has."""
    data = scene.data
    return 0 < len(data) <= BY_HAND and not any(data.scales) and bool((data.points == data.points.round()).all())


def can_vary(scene: Scene) -> bool:
    return is_generated(scene) or is_whole_numbered(scene)


def _nudged(scene: Scene, seed: int) -> Scene:
    """Some coordinates move by 1. No two points meet, and their order along x stays."""
    rng, points = np.random.default_rng(seed), scene.data.points.copy()
    for _ in range(10 * len(points)):
        trial, row, axis = points.copy(), rng.integers(len(points)), rng.integers(2)
        trial[row, axis] = scene.data.points[row, axis] + rng.choice([-1, 1])
        keeps_order = np.array_equal(*(np.sign(each[:, None, 0] - each[:, 0]) for each in (trial, points)))
        if keeps_order and len(np.unique(trial, axis=0)) == len(trial) and trial.min() >= min(points.min(), 0):
            points = trial
    data = scene.data.changed(points=points)
    is_in_view = scene.shown_viewport.bounds.scaled(0.96, 0.96).contains(points).all()
    return replace(scene, data=data, viewport=scene.viewport if is_in_view else Viewport.around(data, scene.panes))


def drawn_afresh(scene: Scene, token: str) -> Scene:
    """The same token always gives the same points."""
    if scene.recipe is None or is_whole_numbered(scene):
        return _nudged(scene, int(digest(token, 8), 16)) if is_whole_numbered(scene) else scene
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


def for_second_try(stage: Stage) -> Stage:
    """On other points, if its author allows that or it is a prediction on generated ones, and it can be answered."""
    question = stage.question
    if not (question and question.uses_model and question.kind != "goal"):
        return stage
    if (question.varies and can_vary(stage.scene)) or (question.kind == "predict" and is_generated(stage.scene)):
        for _ in range(TRIES):
            fresh = replace(stage, scene=drawn_afresh(stage.scene, secrets.token_hex(4)))
            with suppress(PlaygroundError):
                if not any(question_flaws(Judge(fresh), fresh)):
                    return fresh
    return stage
