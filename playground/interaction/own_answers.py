"""A learner's answers to the lesson in hand, which other windows may be adding to at the same time."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from playground.files import progress
from playground.lessons.lesson import Lesson
from playground.lessons.questions import Answer, Sheet


class OwnAnswers:
    def __init__(self, home: Path, lesson: Lesson | None) -> None:
        """With no lesson, nothing is read or written."""
        self._home, self._lesson = home, lesson
        self._changes: dict[str, Any] = {}
        self._answers: dict[str, Answer] = {}
        """These two are what is not on disk yet."""
        self.sheet, self.is_unkept = Sheet(""), False
        self.catch_up()

    def catch_up(self) -> None:
        sheet = replace(progress.kept(self._home, self._lesson) if self._lesson else Sheet(""), **self._changes)
        self.sheet = replace(sheet, answers={**sheet.answers, **self._answers})

    def keep(self, **changes: Any) -> None:
        if "answers" in changes:
            self._answers = {}
        self._changes |= changes
        self._write()

    def file(self, question_id: str, answer: Answer) -> None:
        self._answers[question_id] = answer
        self._write()

    def _write(self) -> None:
        self.catch_up()
        if self._lesson:
            self.is_unkept = bool(self.sheet.answers)
            progress.keep(self._home, self._lesson, self.sheet)
            self._changes, self._answers, self.is_unkept = {}, {}, False
