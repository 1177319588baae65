"""The built-in lessons. Each is a file named NN-id.lesson, and the numbers give the course order."""

from functools import cache
from itertools import pairwise
from pathlib import Path

from playground.core.errors import unknown
from playground.files.scenes import LESSON_SUFFIX, from_json
from playground.lessons.lesson import Lesson
from playground.library.datasets import dataset


def _paths() -> dict[str, Path]:
    paths = sorted((Path(__file__).parent / "course").glob(f"*{LESSON_SUFFIX}"))
    return {path.stem.partition("-")[2]: path for path in paths}


def lesson_ids() -> list[str]:
    return list(_paths())


@cache
def lesson(name: str) -> Lesson:
    paths = _paths()
    if name not in paths:
        raise unknown("lesson", name, paths)
    found = from_json(name, paths[name].read_bytes(), dataset)
    assert isinstance(found, Lesson)
    return found


def lesson_after(given: Lesson) -> Lesson | None:
    """In the course."""
    course = list(map(lesson, lesson_ids()))
    return next((later for earlier, later in pairwise(course) if earlier.id == given.id), None)
