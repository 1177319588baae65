"""Which version of a question an answer was given to, and what has changed since."""

import json
import re
from dataclasses import replace
from typing import Any

from playground.engine.house_style import ANY_LETTER
from playground.engine.scene import Scene
from playground.lessons.lesson import Lesson, Stage
from playground.lessons.questions import Answer, Question, Sheet, digest

CHANGES = {
    "question": "the question has been changed",
    "choice": "their choice has been reworded or removed",
    "scene": "its points or settings have been changed",
}


def _wording(text: str) -> str:
    """The coefficients' letter is a matter of house style."""
    return ANY_LETTER.sub("θ", " ".join(text.split())).casefold().rstrip(".?!:")


def _of(*parts: Any) -> str:
    # Reading every number as a float makes 1 and 1.0 the same.
    return digest(json.dumps(json.loads(json.dumps(parts, default=str), parse_int=float), sort_keys=True))


def _asked(question: Question) -> str:
    """The key is left out. A digest of it would give it away, and a teacher may mend it after the work is in."""
    aims = [vars(each) for each in question.conditions if question.kind == "goal"]
    target: tuple[str, ...] = (question.target, question.moment) if question.kind == "predict" else ()
    target = (question.table, question.moment, *question.columns) if question.kind == "cells" else target
    return _of(question.kind, _wording(question.prompt), aims, target)


def _fitted(scene: Scene, question: Question) -> str:
    pane, data = scene.panes[0], scene.data
    params = {name: value for name, value in pane.own_params.items() if value is not None}
    points = digest((data.points.astype("<f8").tobytes() + data.labels.astype("<i8").tobytes()).hex())
    split = vars(scene.holdout) if scene.holdout.holds_any else None
    settings = (scene.seed, split, scene.step, scene.threshold, scene.positive, sorted(question.freedoms))
    return _of(points, pane.algorithm, params, settings)


def version_of(stage: Stage) -> dict[str, str]:
    assert stage.question
    return {"question": _asked(stage.question), "scene": _fitted(stage.scene, stage.question)}


def stamped(answer: Answer, stage: Stage) -> Answer:
    """With the version that it answers. Its `choice` is a place among that stage's choices."""
    assert stage.question
    if answer.choice is None:
        return replace(answer, version=version_of(stage))
    option = stage.question.options[answer.choice]
    return replace(answer, choice_id=option.id, version=version_of(stage) | {"choice": _of(_wording(option.text))})


def changed_since(answer: Answer, stage: Stage) -> list[str]:
    """Keys of `CHANGES`. Nothing can be told of an answer that records no version."""
    assert stage.question
    now = stamped(replace(answer, choice=answer.place_among(stage.question.options)), stage).version
    return [part for part in CHANGES if part in answer.version and answer.version[part] != now.get(part)]


def is_still_asked(sheet: Sheet, lesson: Lesson) -> bool:
    """Whether the lesson has every question that was answered, in the same words."""
    stages = {stage.question.id: stage for stage in lesson.stages if stage.question}
    return all(
        key in stages and "question" not in changed_since(each, stages[key]) for key, each in sheet.answers.items()
    )


def are_numbered_alike(title: str, other: str) -> bool:
    """Homework 2 is often made from a copy of Homework 1, and so has its identity."""
    return re.findall(r"\d+", title)[:1] == re.findall(r"\d+", other)[:1]
