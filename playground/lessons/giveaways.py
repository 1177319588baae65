"""Finds the questions whose answer can be read off the screen."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from playground.core import Fact, PlaygroundError, Table, Text
from playground.core.table import cell_text
from playground.engine.arithmetic import typed_number
from playground.engine.frame import PaneFrame
from playground.engine.ink import Note
from playground.engine.markup import plain, with_figures
from playground.lessons.judging import Judge, Key
from playground.lessons.lesson import Lesson, Stage

_NUMBER = re.compile(r"(?<![\w.])[−-]?\d+(?:,\d{3})*(?:\.\d+)?%?")


def _on_screen(stage: Stage, judge: Judge) -> Iterator[tuple[str, str]]:
    """Each place, and its text."""
    frame = None if stage.scene.hide_model else judge.frame(judge.start, judge.start.step)
    yield "the stage's words", plain(with_figures(f"{stage.title} {stage.words}", frame.values if frame else {}))
    yield from (("a note on the plot", plain(each.text)) for each in stage.scene.ink if isinstance(each, Note))
    if frame and judge.question.kind == "number":
        yield from ((f"the figure “{fact.label}”", fact.value) for fact in _facts_in_sight(stage, frame))
        yield "the headline", frame.caption * (not stage.scene.hide_headline)
        yield "the equation", frame.equation * (not stage.scene.hide_equation)
        yield from (("the plot", mark.text) for mark in frame.marks if isinstance(mark, Text))
        for working in frame.workings:
            for line in working.lines:
                cells = (cell for row in line.rows[:50] for cell in row) if isinstance(line, Table) else [line]
                yield f"“{working.title}”", " ; ".join(map(cell_text, cells))


def _facts_in_sight(stage: Stage, frame: PaneFrame) -> list[Fact]:
    return [fact for fact in frame.facts if fact.listed or fact.id in (stage.scores or ())]


def _holds(text: str, key: Key) -> bool:
    return any(key.fits(typed_number(found.replace(",", ""))) for found in _NUMBER.findall(text))


def _place_of_answer(stage: Stage) -> str:
    question = (judge := Judge(stage)).question
    if question.kind == "choose":
        for place, text in _on_screen(stage, judge):
            named = [each.right for each in question.options if plain(each.text).casefold() in text.casefold()]
            if named == [True] and min(len(each.text) for each in question.options if each.right) > 3:
                return place
    elif question.kind == "number":
        if question.fact and not stage.scene.hide_model:
            return f"the figure “{judge.fact(judge.start).label}”"
        key = judge.key(judge.start)
        # A wide tolerance, or a small whole number, would be met by chance.
        key = replace(key, tolerance=min(key.tolerance, abs(key.values[0]) / 100))
        if not (float(key.values[0]).is_integer() and abs(key.values[0]) < 10):
            return next((place for place, text in _on_screen(stage, judge) if _holds(text, key)), "")
    return ""


def giveaways(lesson: Lesson) -> Iterator[str]:
    for index, stage in enumerate(lesson.stages):
        with suppress(PlaygroundError):  # which is a flaw, and is reported as one
            if stage.question and (place := _place_of_answer(stage)):
                yield f"Stage {index + 1}: The answer is on screen, in {place}."
