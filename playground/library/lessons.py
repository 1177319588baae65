"""The built-in lessons. Each is a file named NN-id.lesson, and the numbers give the course order."""

import json
from functools import cache
from pathlib import Path

from playground.core.errors import unknown
from playground.files.scenes import LESSON_SUFFIX, from_json
from playground.lessons.course import Course, Entry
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


@cache
def built_in_course() -> Course:
    return Course(
        "Machine learning in the plane", tuple(Entry(lesson(name).chapter, lesson(name), name) for name in _paths())
    )


@cache
def _derived() -> dict[str, list[str]]:
    """Read without making the lessons' points."""
    return {name: json.loads(path.read_bytes()).get("derives", []) for name, path in _paths().items()}


def deriving(algorithm: str) -> list[str]:
    """The lessons that derive its formulas."""
    return [name for name, algorithms in _derived().items() if algorithm in algorithms]
