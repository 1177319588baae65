"""A lesson's pages: as slides, with each question before its answer, or as a copy to read."""

from dataclasses import replace
from string import ascii_uppercase

from playground.core import number
from playground.draw.figure import Banner
from playground.engine.markup import escaped
from playground.export.contents import Page
from playground.lessons import rules
from playground.lessons.course import Course
from playground.lessons.following import Following
from playground.lessons.judging import Judge
from playground.lessons.lesson import ASSIGNMENT, Lesson, Stage
from playground.lessons.questions import Question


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


def to_read(lesson: Lesson) -> list[Page]:
    """Each stage with its whole derivation, and once more if there is something to reveal. A goal stays unsolved."""
    pages = []
    for index, stage in enumerate(lesson.stages):
        opening = replace(_opening(lesson, index), lines=len(stage.derivation))
        page = opening if stage.question and lesson.handout == ASSIGNMENT else _revealed(opening, stage)
        is_same = (page.scene, page.step, page.table) == (opening.scene, opening.step, opening.table)
        pages += [page] if is_same else [replace(opening, is_asking=True), page]
    return pages


def of_course(course: Course) -> list[Page]:
    return [page for entry in course.entries for page in stages(entry.lesson)]
