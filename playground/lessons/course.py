"""A teacher's course: chapters of lessons, their own and built-in ones."""

from dataclasses import dataclass, replace

from playground.core import PlaygroundError
from playground.lessons.lesson import Lesson

MAX_LESSONS = 200


@dataclass(frozen=True)
class Entry:
    chapter: str
    lesson: Lesson
    built_in: str = ""
    """Its name among the built-in lessons, while it has not been changed. A file then holds only that."""


@dataclass(frozen=True)
class Course:
    title: str
    entries: tuple[Entry, ...]
    """In order. A chapter is a stretch of them with the same heading."""

    def __post_init__(self) -> None:
        if not 1 <= len(self.entries) <= MAX_LESSONS:
            raise PlaygroundError(f"A course has 1 to {MAX_LESSONS} lessons.")

    def with_lesson(self, place: int, lesson: Lesson) -> "Course":
        entries = list(self.entries)
        entries[place] = Entry(entries[place].chapter, lesson)
        return replace(self, entries=tuple(entries))

    def for_students(self) -> "Course":
        """The teacher's own lessons lose their notes and solutions, and give everyone the same points."""
        entries = (each if each.built_in else replace(each, lesson=handed_out(each.lesson)) for each in self.entries)
        return replace(self, entries=tuple(entries))


def handed_out(lesson: Lesson) -> Lesson:
    """A practice copy that asks for no student's ID."""
    stages = (
        replace(stage, question=stage.question and replace(stage.question, varies=False)) for stage in lesson.stages
    )
    return replace(lesson, stages=tuple(stages)).for_practice()
