"""A class's answers to one lesson, with the marks that follow from them and from the teacher's own."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from playground.core import PlaygroundError, number
from playground.engine.markup import plain
from playground.lessons.lesson import PRACTICE, Lesson, Stage, require_teachers
from playground.lessons.questions import Answer, digest
from playground.lessons.versions import are_numbered_alike, is_still_asked, version_of
from playground.library.variants import for_student, normal_id
from playground.marking.book import Book
from playground.marking.grading import Grade, Grader
from playground.marking.roster import name_key, site_id, site_name
from playground.marking.submissions import Submission

RESUBMITTED = "You marked an earlier answer of theirs, and this one is new."
FEWEST_WORDS = 3
"""Shorter essays are alike by chance."""


@dataclass(eq=False)
class Script:
    """One file. Its lists have an entry for each question."""

    submission: Submission
    stages: list[Stage]
    """With this student's own points."""
    answers: list[Answer | None]
    grades: list[Grade]
    """Before the teacher has had a say."""
    other_lesson: str = ""
    """The title of the lesson that it seems to answer, if not this one."""
    notes: list[str] = field(default_factory=list)
    owner: str = ""
    """It tells this file's student from every other, even from one who handed in a copy of it."""
    twins: dict[int, list["Script"]] = field(default_factory=dict)
    """By question, those that gave the very same answer."""

    @property
    def name(self) -> str:
        return self.submission.sheet.name.strip() if self.submission.sheet else ""

    @property
    def student_id(self) -> str:
        return self.submission.sheet.student_id.strip() if self.submission.sheet else ""

    @property
    def student(self) -> str:
        """As the file itself has it."""
        return normal_id(self.student_id) or " ".join(name_key(self.name)) or self.submission.file.rpartition("/")[2]

    @property
    def label(self) -> str:
        return site_name(self.submission.file) or self.name or self.student_id or self.submission.file


def _content(answer: Answer | None) -> str:
    if answer is None:
        return ""
    scene = answer.scene and (answer.scene.data.points.tolist(), answer.scene.panes[0].own_params, answer.scene.seed)
    parts = (answer.choice_id or answer.choice, answer.number, answer.guess, answer.text, scene)
    return digest(json.dumps(parts, sort_keys=True, default=str))


def _own_work(answer: Answer | None, stage: Stage) -> object:
    """That part of an answer which no two students would make the same, if it has one."""
    if not (answer and (question := stage.question)):
        return None
    if question.kind == "write":
        words = tuple(filter(None, (word.strip(".,;:!?") for word in answer.text.casefold().split())))
        return words if len(words) >= FEWEST_WORDS or len(answer.text) > 20 else None
    if question.kind == "predict":
        return answer.guess if question.target != "points" else None
    places = set(map(tuple, answer.scene.data.points.tolist())) if answer.scene else set()
    placed = frozenset(places - set(map(tuple, stage.scene.data.points.tolist())))
    return placed if "points" in question.freedoms else None


class Marking:
    def __init__(
        self,
        lesson: Lesson,
        found: Sequence[Submission],
        book: Book,
        progress: Callable[[float], None] = lambda _: None,
    ) -> None:
        self.lesson, self.book, self.title, self.questions = lesson, book, plain(lesson.title), lesson.questions
        require_key(lesson)
        self._graders = [Grader(stage) for stage in lesson.stages if stage.question]
        self._versions = [json.dumps(version_of(each.stage)) for each in self._graders]
        self.scripts: list[Script] = []
        for place, submission in enumerate(found):
            progress(place / len(found))
            self.scripts.append(self._script(submission))
        self._name_owners()
        self._flag_twins()

    def _script(self, submission: Submission) -> Script:
        graders, sheet = self._graders, submission.sheet
        if sheet is None:
            stages = [each.stage for each in graders]
            return Script(submission, stages, [None] * len(stages), [Grade(None)] * len(stages))
        own = for_student(self.lesson, sheet.student_id if sheet.handout else "")
        stages = [stage for stage in own.stages if stage.question]
        graders = [each if each.stage is stage else Grader(stage) for each, stage in zip(graders, stages, strict=True)]
        answers = [sheet.answers.get(question.id) for question in self.questions]
        script = Script(submission, stages, answers, list(map(Grader.grade, graders, answers)))
        is_retitled = sheet.lesson_id == self.lesson.id and are_numbered_alike(sheet.lesson, self.title)
        is_same = sheet.lesson == self.title or (is_retitled and is_still_asked(sheet, own))
        if not is_same or (sheet.answers and not any(answers)):
            script.other_lesson = sheet.lesson[:80] or "untitled"
        elif sheet.lesson != self.title:
            script.notes.append(f"It was answered under the title “{sheet.lesson[:80]}”.")
        if sheet.handout == PRACTICE:
            script.notes.append("It was done on the practice copy, which gives feedback.")
        if self.lesson.varies and not sheet.handout:
            script.notes.append("It was done on the teacher's own points.")
        return script

    def _name_owners(self) -> None:
        """In a way that lasts when the files are downloaded again."""
        taken = set[str]()
        for script in self.scripts:
            script.owner = site_id(script.submission.file) or script.student
            if script.owner in taken and not site_id(script.submission.file):
                script.owner += f" in {'/'.join(script.submission.file.split('/')[-2:])}"
            taken.add(script.owner)

    def _flag_twins(self) -> None:
        alike: dict[tuple[int, object], list[Script]] = defaultdict(list)
        for script in self.scripts:
            for place, work in enumerate(map(_own_work, script.answers, script.stages)):
                if work:
                    alike[place, work].append(script)
        for (place, _), group in alike.items():
            for script in group:
                if others := [each for each in group if each.owner != script.owner]:
                    script.twins[place] = others

    def _key(self, script: Script, place: int) -> str:
        """A mark is for one answer, so it does not pass to another that the student hands in later."""
        return f"{script.owner} | {self.questions[place].id} | {_content(script.answers[place])}"

    def is_marked(self, script: Script) -> bool:
        return bool(script.submission.sheet) and (
            not script.other_lesson or f"title {script.other_lesson}" in self.book
        )

    def accept_title(self, script: Script) -> None:
        """Files with that title are answers to this lesson."""
        self.book.enter(f"title {script.other_lesson}")

    def accept_changes(self, place: int) -> None:
        """The question's changes do not matter, so earlier answers are marked against it as it now stands."""
        self.book.enter(f"version {self.questions[place].id} {self._versions[place]}")

    def grade(self, script: Script, place: int) -> Grade:
        grade = script.grades[place] if self.is_marked(script) else Grade(None)
        if grade.as_now is not None and f"version {self.questions[place].id} {self._versions[place]}" in self.book:
            grade = Grade(grade.as_now, "Marked on the present version.")
        share, comment = self.book.entry(key := self._key(script, place))
        if share is None:
            is_new = grade.marks is None and not comment and self.book.has_others(key)
            return replace(grade, comment=comment, note=f"{grade.note} {RESUBMITTED * is_new}".strip())
        marks = round(share * self.questions[place].weight, 4)
        return Grade(marks, "", grade.feedback if marks == grade.marks else "", comment=comment, is_by_hand=True)

    def give(self, script: Script, place: int, marks: float | None, comment: str) -> None:
        """With no marks, the automatic ones stand."""
        weight = self.questions[place].weight
        if marks is not None and not 0 <= marks <= weight:
            raise PlaygroundError(f"This question is marked from 0 to {number(weight)}.")
        self.book.enter(self._key(script, place), marks and marks / weight, comment)

    def grades(self, script: Script) -> list[Grade]:
        return [self.grade(script, place) for place in range(len(self.questions))]

    @property
    def most(self) -> float:
        return sum(question.weight for question in self.questions)

    def total(self, script: Script) -> float | None:
        """Of what has been marked so far."""
        marks = [grade.marks for grade in self.grades(script) if grade.marks is not None]
        return round(sum(marks), 4) if marks or self.is_marked(script) else None

    def problem(self, script: Script) -> str:
        """Why the file as a whole is not marked, if it is not."""
        if self.is_marked(script):
            return ""
        return script.submission.problem or f"It answers another lesson, “{script.other_lesson}”."

    def remarks(self, script: Script, place: int) -> Iterator[str]:
        if note := self.grade(script, place).note:
            yield note
        if twins := script.twins.get(place):
            more = f" and {len(twins) - 5} more" * (len(twins) > 5)
            names = (each.submission.file if each.label == script.label else each.label for each in twins[:5])
            yield f"Identical to the answer of {', '.join(names)}{more}."


def require_key(lesson: Lesson) -> None:
    require_teachers(lesson)
    if not lesson.questions:
        raise PlaygroundError(f"“{plain(lesson.title)}” has no questions to mark.")
