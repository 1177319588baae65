"""Scenes, lessons and courses as versioned JSON. docs/files.md describes the format."""

import json
from collections.abc import Callable
from itertools import groupby
from pathlib import Path
from typing import Any, NoReturn, TypeAlias

from playground.core import Dataset
from playground.core.errors import FileProblem
from playground.engine.scene import Scene
from playground.files.disk import MAX_BYTES, write_text
from playground.files.lesson_records import lesson_record, read_lesson
from playground.files.records import VERSION, parsed, reading, typed, version_of
from playground.files.scene_records import read_scene, scene_record
from playground.lessons.course import Course, Entry
from playground.lessons.lesson import Lesson

SCENE_FORMAT, LESSON_FORMAT, COURSE_FORMAT = (f"model-playground-{kind}" for kind in ("scene", "lesson", "course"))
SCENE_SUFFIX, LESSON_SUFFIX, COURSE_SUFFIX = SUFFIXES = ".playground", ".lesson", ".course"
Saved: TypeAlias = Scene | Lesson | Course


def to_json(document: Saved) -> str:
    if isinstance(document, Scene):
        kind, record = SCENE_FORMAT, scene_record(document)
    elif isinstance(document, Lesson):
        kind, record = LESSON_FORMAT, lesson_record(document)
    else:
        chapters = [
            {"title": title, "lessons": [each.built_in or lesson_record(each.lesson) for each in entries]}
            for title, entries in groupby(document.entries, lambda entry: entry.chapter)
        ]
        kind, record = COURSE_FORMAT, {"title": document.title, "chapters": chapters}
    return json.dumps({"format": kind, "version": VERSION, **record}, allow_nan=False)


def write_document(path: Path, document: Saved) -> None:
    text = to_json(document)
    if len(text) > MAX_BYTES:
        raise FileProblem("This would be larger than the 100 MB that can be opened again. Use fewer stages or points.")
    write_text(path, text + "\n")


def _no_lessons(name: str) -> NoReturn:
    raise ValueError("a course was not expected here")


def from_json(
    source: str, text: str | bytes, built_in: Callable[..., Dataset], lessons: Callable[[str], Lesson] = _no_lessons
) -> Saved:
    """`built_in(name, **settings)` makes the datasets that a file only names, and `lessons` finds the lessons."""
    with reading(source):
        kind = (record := parsed(text)).get("format")
        if kind == "model-playground-answers":
            raise FileProblem(f"“{source}” holds a student's answers. Open their lesson, then Teach ▸ Homework ▸ Mark.")
        if kind not in (SCENE_FORMAT, LESSON_FORMAT, COURSE_FORMAT):
            raise FileProblem(f"“{source}” is JSON, but not a scene or a lesson. To bring in data, save it as CSV.")
        version = version_of(source, record)
        if kind != COURSE_FORMAT:
            return (read_scene if kind == SCENE_FORMAT else read_lesson)(record, built_in, version)

        def entry(chapter: Any, given: Any) -> Entry:
            title = typed(chapter, "title", str, "")
            if isinstance(given, str):
                return Entry(title, lessons(given), given)
            return Entry(title, read_lesson(given, built_in, version))

        chapters = typed(record, "chapters", list)
        entries = (entry(chapter, given) for chapter in chapters for given in typed(chapter, "lessons", list))
        return Course(typed(record, "title", str, ""), tuple(entries))
