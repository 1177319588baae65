"""A lesson's pages: as slides, with each question before its answer, or with its controls at sampled values."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from string import ascii_uppercase
from typing import Any

from playground.core import number, registry
from playground.core.parameters import Choice, applies
from playground.core.settings import with_defaults
from playground.draw.figure import Banner
from playground.engine import automatic, pane_edits
from playground.engine.markup import escaped
from playground.engine.sweeps import slider_ends, spaced, sweepable, thinned
from playground.export.contents import Page
from playground.export.renderer import Renderer
from playground.lessons import rules
from playground.lessons.course import Course
from playground.lessons.following import Following
from playground.lessons.judging import Judge
from playground.lessons.lesson import ASSIGNMENT, Lesson, Stage
from playground.lessons.questions import Question

SAMPLED_VALUES = {1: 7, 2: 4}
"""For each control, by how many there are."""
SAMPLED_STEPS = 12


def asked(question: Question) -> str:
    options = zip(ascii_uppercase, question.options if question.kind == "choose" else (), strict=False)
    return "\n".join([question.prompt, *(f"**{letter}.** {option.text}" for letter, option in options)])


def answered(stage: Stage) -> str:
    question, lines = stage.question, []
    assert question
    solution = question.solution
    if question.kind == "choose":
        options = zip(ascii_uppercase, question.options, strict=False)
        # A solution often restates the right choice and its feedback.
        for letter, each in ((letter, each) for letter, each in options if each.right):
            lines += [f"**✓ {letter}.** {each.text}", each.feedback]
            solution = solution.removeprefix(f"{each.text}. ").removeprefix(each.feedback).strip()
    elif question.kind == "number":
        judge = Judge(stage)
        lines.append(
            f"**✓ {escaped(judge.fact(judge.start).value if question.fact else number(question.value or 0, 6))}**"
        )
    return "\n".join(filter(None, [*lines, solution]))


def _opening(lesson: Lesson, index: int) -> Page:
    stage = lesson.stages[index]
    page = Page(
        Following(lesson).scene(index),
        stage.scene.step,
        Banner(stage.title, stage.words),
        lesson,
        index,
        scores=stage.scores,
    )
    return replace(page, table=Judge(stage).cells.blank) if stage.question and stage.question.kind == "cells" else page


def _revealed(page: Page, stage: Stage) -> Page:
    question, page = stage.question, replace(page, scene=replace(page.scene, hide_model=False))
    if question and question.kind == "cells":
        return replace(page, step=(judge := Judge(stage)).step_of_truth, table=judge.cells.table)
    return replace(page, step=Judge(stage).step_of_truth) if question and question.kind == "predict" else page


def stages(lesson: Lesson) -> list[Page]:
    """A stage that asks a question or hides its model is followed by the same stage with the answer shown.

    Each line of a derivation has a page before those.
    """
    pages = []
    for index, stage in enumerate(lesson.stages):
        page, question = _opening(lesson, index), stage.question
        for place, line in enumerate(stage.derivation, start=1):
            page = replace(page, lines=place, step=page.step if line.step is None else line.step)
            pages += [replace(page, table=None)] * bool(place < len(stage.derivation) or question)
        if question or stage.scene.hide_model:
            pages.append(replace(page, is_asking=True, aside=asked(question) if question else ""))
        if question and lesson.handout:
            continue
        page = _revealed(page, stage)
        if question and question.kind == "goal" and question.solved:
            page = replace(page, scene=rules.with_fit_of(page.scene, question.solved))
        pages.append(replace(page, aside=f"{question.prompt}\n\n{answered(stage)}".strip() if question else ""))
    return pages


def _sampled(page: Page, stage: Stage) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Each pinned control's name and label, and its values by their words, the stage's own among them."""
    scene = automatic.settle(page.scene)
    algorithm, given = registry.find(scene.panes[0].algorithm), scene.panes[0].params
    values, numbers = with_defaults(algorithm, given), sweepable(algorithm, given)
    pinned = [
        algorithm.parameters[name]
        for name in (algorithm.main_settings if stage.controls is None else stage.controls)
        if name in numbers
        or (isinstance(each := algorithm.parameters.get(name), Choice) and applies(each.when, values))
    ][: max(SAMPLED_VALUES)]
    for parameter in pinned:
        name, own = parameter.name, values[parameter.name]
        if isinstance(parameter, Choice):
            yield name, parameter.label, {words: value for value, words in parameter.options.items()}
            continue
        ends = slider_ends(algorithm, name, given, automatic.training_points(scene, 0))
        solved = stage.question and stage.question.solved and stage.question.solved.panes[0].params.get(name)
        some = {*spaced(numbers[name], *ends, SAMPLED_VALUES[len(pinned)]), own, solved or own} - {None}
        options = {number(value): value for value in [*sorted(some), *([] if own is None else [own])]}
        yield name, parameter.label, options | ({numbers[name].none or "Auto": None} if own is None else {})


def live_stages(lesson: Lesson, renderer: Renderer) -> list[Page]:
    """A stage with no controls to pin gets its timeline."""
    pages = []
    for index, stage in enumerate(lesson.stages):
        opening = _opening(lesson, index)
        if stage.question and lesson.handout == ASSIGNMENT:
            pages.append(replace(opening, opens=True))
            continue
        page = _revealed(opening, stage)
        if (page.scene, page.step) != (opening.scene, opening.step):
            pages.append(replace(opening, is_asking=True))
        scene = automatic.settle(replace(page.scene, viewport=page.scene.shown_viewport))
        if controls := list(_sampled(page, stage)):
            own = with_defaults(registry.find(scene.panes[0].algorithm), scene.panes[0].params)
            for chosen in product(*(options.items() for *_, options in controls)):
                values = {name: value for (name, *_), (_, value) in zip(controls, chosen, strict=True)}
                settings = tuple((label, words) for (_, label, _), (words, _) in zip(controls, chosen, strict=True))
                opens = all(own[name] == value for name, value in values.items())
                pages.append(
                    replace(page, scene=pane_edits.with_values(scene, 0, values), settings=settings, opens=opens)
                )
            continue
        renderer.fit(scene)
        last = renderer.cache.step_count - 1
        now = last if page.step is None else min(page.step, last)
        for step in sorted({*thinned(last + 1, SAMPLED_STEPS), now}):
            pages.append(replace(page, scene=scene, step=step, settings=(("Step", str(step)),), opens=step == now))
    return pages


def of_course(course: Course) -> list[Page]:
    return [page for entry in course.entries for page in stages(entry.lesson)]
