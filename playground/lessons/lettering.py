"""A built-in lesson in the house style's letter."""

from dataclasses import replace

from playground.core import registry
from playground.engine.house_style import Lettering
from playground.lessons.lesson import Lesson, Stage


def _lettering(stage: Stage, letter: str) -> Lettering:
    algorithm = registry.lookup(stage.scene.panes[0].algorithm)
    return Lettering(algorithm.weight_letter if algorithm else "θ", letter, stage.scene.data)


def _lettered(stage: Stage, letter: str) -> Stage:
    swap, question = _lettering(stage, letter), stage.question
    lines = (
        replace(line, math=swap.text(line.math, latex=True), why=swap.markup(line.why)) for line in stage.derivation
    )
    if question:
        options = (
            replace(each, text=swap.markup(each.text), feedback=swap.markup(each.feedback)) for each in question.options
        )
        prompt, hint, solution = map(swap.markup, (question.prompt, question.hint, question.solution))
        question = replace(question, options=tuple(options), prompt=prompt, hint=hint, solution=solution)
    words, title, notes = map(swap.markup, (stage.words, stage.title, stage.notes))
    return replace(stage, words=words, title=title, notes=notes, derivation=tuple(lines), question=question)


def in_letter(lesson: Lesson, letter: str) -> Lesson:
    if not letter:
        return lesson
    stages = tuple(_lettered(stage, letter) for stage in lesson.stages)
    return replace(lesson, stages=stages, recap=_lettering(lesson.stages[-1], letter).markup(lesson.recap))
