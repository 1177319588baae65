"""The mark for one answer. It is right, or it is left to the teacher with the reason."""

import time
from dataclasses import dataclass, replace
from functools import cached_property

from playground.core import PlaygroundError, number
from playground.engine.markup import plain
from playground.lessons import rules
from playground.lessons.judging import Judge, Verdict
from playground.lessons.lesson import Stage
from playground.lessons.questions import Answer
from playground.lessons.versions import CHANGES, changed_since

LONGEST_FIT = 20
"""Seconds for one answer."""


@dataclass(frozen=True)
class Grade:
    marks: float | None
    """None is left to the teacher."""
    note: str = ""
    """For the teacher."""
    feedback: str = ""
    """For the student, as markup."""
    as_now: float | None = None
    """Its marks against the question as it now stands, where that has changed since."""
    comment: str = ""
    is_by_hand: bool = False


class Grader:
    """Of one version of one question. Every mark comes from a new fit, and none from what the file claims."""

    def __init__(self, stage: Stage) -> None:
        assert stage.question
        self.stage, self.question, self._deadline = stage, stage.question, 0.0

    @cached_property
    def _judge(self) -> Judge:
        return Judge(self.stage, pulse=self._watch)

    def _watch(self) -> None:
        if time.monotonic() > self._deadline:
            raise PlaygroundError(f"Its fit took more than {LONGEST_FIT} s.")

    def grade(self, answer: Answer | None) -> Grade:
        if answer is None or not answer.is_given:
            return Grade(0.0, "No answer.")
        if self.question.kind == "write":
            return Grade(
                None, "The question has been changed since." * ("question" in changed_since(answer, self.stage))
            )
        self._deadline = time.monotonic() + LONGEST_FIT
        try:
            return self._judged(answer)
        except PlaygroundError as problem:
            return Grade(None, f"Left to you. {problem}")

    def _judged(self, answer: Answer) -> Grade:
        changes, judge = changed_since(answer, self.stage), self._judge
        doubt = ""
        if answer.scene and judge.objection(answer.scene) and ("scene" in changes or not answer.version):
            # With no version to go by, a changed stage cannot be told from a change that was not allowed.
            doubt = "" if answer.version else "its points or settings are not the lesson's"
            answer = replace(answer, scene=rules.carried_to(self.question, judge.start, answer.scene))
        verdict = judge.verdict(answer)
        marks = round((verdict.score or 0.0) * self.question.weight, 4)
        if doubt := doubt or self._doubt(answer, verdict, changes):
            return Grade(None, f"Left to you: {doubt}. As it stands now, it earns {number(marks)}.", "", marks)
        notes = [f"Marked on the present version: {CHANGES['scene']}."] * bool(changes)
        notes += [plain(objection)] if answer.scene and (objection := judge.objection(answer.scene)) else []
        return Grade(marks, " ".join(notes + ["Saw the solution."] * answer.saw_solution), verdict.feedback)

    def _doubt(self, answer: Answer, verdict: Verdict, changes: list[str]) -> str:
        if weighty := [CHANGES[part] for part in changes if part != "scene" or not verdict.right]:
            return f"since it was answered, {' and '.join(weighty)}"
        was_checked = answer.tries and not answer.is_unchecked
        if not answer.version and was_checked and answer.seemed_right != verdict.right:
            said = "right" if answer.seemed_right else "wrong"
            return f"the student's window called it {said}, so the question may have changed"
        return ""
