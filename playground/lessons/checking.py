"""Proves that a lesson's stages fit, and that its questions can be answered but are not answered already."""

from collections.abc import Callable, Iterator

from playground.core import PlaygroundError, registry
from playground.engine.compose import SampleGrid
from playground.engine.compute.run_cache import RunCache
from playground.engine.markup import plain
from playground.engine.run import Run
from playground.lessons import guesses
from playground.lessons.derivation import names_to_light
from playground.lessons.following import Following
from playground.lessons.judging import Judge
from playground.lessons.lesson import Lesson, Stage
from playground.lessons.questions import FREEDOMS, Answer


def flaws(lesson: Lesson, progress: Callable[[float], None] = lambda share: None) -> Iterator[str]:
    cache, following = RunCache(), Following(lesson)
    for index, stage in enumerate(lesson.stages):
        progress(index / len(lesson.stages))
        cache.open(scene := following.scene(index))
        for _ in cache.fitting():
            pass
        problems = [run.problem if isinstance(run, Run) else run for run in cache.runs]
        starts_empty = not len(scene.data) and len(cache.fitted) == len(cache.runs)
        found = [str(problem) for problem in problems if problem and not starts_empty]
        found += [] if found else _unlit(stage, cache)
        if stage.question and not found:
            try:
                found += question_flaws(Judge(stage, cache.fitted), stage)
            except PlaygroundError as problem:
                found.append(str(problem))
        yield from (f"Stage {index + 1}: {flaw}" for flaw in found)


def _unlit(stage: Stage, cache: RunCache) -> Iterator[str]:
    step, cache.worked = stage.scene.step, True
    for place, line in enumerate(stage.derivation, start=1):
        step = step if line.step is None else line.step
        if line.lights:
            cache.finish()
            known = names_to_light(cache.frame([SampleGrid(cache.scene.shown_viewport.bounds, cell=25)], step).panes[0])
            for name in (name for name in line.lights if name not in known):
                yield f"Line {place} lights “{name}”, which is not on show. These are: {', '.join(known)}."


def question_flaws(judge: Judge, stage: Stage) -> Iterator[str]:
    question, algorithm = judge.question, registry.find(stage.scene.panes[0].algorithm)
    for name in question.freedoms:
        if name not in (*FREEDOMS, *algorithm.parameters):
            yield f"It allows “{name}”, which {algorithm.name} does not have."
    if question.kind == "choose":
        for option in question.options:
            if not (option.right or option.feedback.strip()):
                yield f"The wrong choice “{plain(option.text)}” has no feedback."
    elif question.kind in ("number", "cells"):
        judge.model_answer()
    elif question.kind == "predict":
        yield from _prediction_flaws(judge)
    elif question.kind == "goal":
        if judge.verdict(Answer()).right:
            yield "The goal is met at its start."
        if question.solved is None:
            yield "The goal has no solution to prove it by."
        elif not (verdict := judge.verdict(judge.model_answer())).right:
            yield f"The solution does not meet the goal. {' '.join(plain(verdict.feedback).split())}"


def _prediction_flaws(judge: Judge) -> Iterator[str]:
    question, start, _ = judge.question, judge.start, judge.truth
    if start.hide_model:
        return
    shown = guesses.truth_among(judge.frame(start, start.step, cell=3).marks, question.target)
    if not len(shown):
        return
    copied = [shown.tolist()] if question.target == "line" else [[place] for place in shown.tolist()]
    if guesses.score(copied, judge.truth, question.target, start) >= question.pass_mark:
        yield "Copying what is on screen would pass. Hide the model, or ask about a step at which more changes."
