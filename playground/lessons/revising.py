"""What a learner had right the first time, and a lesson made of what they missed."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from playground.lessons.following import Following
from playground.lessons.lesson import ASSIGNMENT, MAX_STAGES, Lesson, Stage
from playground.lessons.questions import Answer, Sheet
from playground.lessons.versions import changed_since

REVIEW = Lesson("Review", (), "These are questions that you missed the first time.", id="review")


class Tally(NamedTuple):
    asked: int = 0
    right: int = 0
    at_once: int = 0
    is_begun: bool = False

    def __str__(self) -> str:
        done = f"{'✓ ' * (self.right == self.asked)}{self.right} of {self.asked}"
        return f"{done}, {self.at_once} first time" if self.is_begun else ""


def tally(work: Iterable[tuple[Lesson, Sheet]]) -> Tally:
    answers = [sheet.answers.get(question.id) for lesson, sheet in work for question in lesson.questions]
    right = [answer for answer in answers if answer and answer.seemed_right]
    return Tally(len(answers), len(right), sum(not answer.missed for answer in right), any(answers))


def is_mastered(answer: Answer | None) -> bool:
    return bool(answer and answer.seemed_right and not answer.missed)


def missed(lesson: Lesson, sheet: Sheet, reviewed: Sheet) -> Iterator[Stage]:
    """Each can stand alone. One that has since been right at once in a review is left out."""
    for index, stage in enumerate(lesson.stages if lesson.handout != ASSIGNMENT and lesson.id != REVIEW.id else ()):
        if (question := stage.question) and (answer := sheet.answers.get(question.id)) and answer.missed:
            key = f"{lesson.id}-{question.id}"
            if not is_mastered(reviewed.answers.get(key)):
                yield replace(Following(lesson).alone(index), title=lesson.title, question=replace(question, id=key))


def review_of(stages: Iterable[Stage]) -> Lesson:
    return replace(REVIEW, stages=tuple(stages)[:MAX_STAGES])


def outcome(stage: Stage, answer: Answer | None, is_for_marks: bool) -> str:
    question = stage.question
    assert question
    if answer and changed_since(answer, stage):
        return "Has changed"
    if is_for_marks:
        return "Answered" if answer and answer.is_given else "Not answered"
    if answer and answer.seemed_right:
        return "Written" if question.kind == "write" else "Right in the end" if answer.missed else "✓ Right first time"
    if answer and answer.saw_solution:
        return "Solution seen"
    if answer and answer.is_unchecked:
        return "Not checked"
    return "× Not yet" if answer and answer.tries and question.kind != "write" else "Not answered"
