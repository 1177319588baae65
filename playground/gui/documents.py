"""Opening and saving."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtWidgets import QApplication, QWidget

from playground.core import Bounds, Dataset, PlaygroundError
from playground.core.errors import FileProblem
from playground.engine import tuning
from playground.engine.lesson import Lesson
from playground.engine.run import Run
from playground.engine.scene import Viewport
from playground.files.columns import Columns, DoubtfulComma, choose
from playground.files.disk import MAX_BYTES
from playground.files.formats import TooManyRows, parse_text
from playground.files.points_csv import write_points
from playground.files.scenes import LESSON_SUFFIX, SCENE_SUFFIX, write_document
from playground.files.table import Table
from playground.gui import prompts
from playground.gui.preferences import recall, remember
from playground.gui.state import Course, State
from playground.library.sources import Opened, Source, example_in, of_dataset, of_lesson, of_table, onto

RECENT_FILES = 10
SAMPLE = 5000
"""Few enough for every algorithm."""


def recent_files() -> list[Path]:
    try:
        return [Path(name) for name in json.loads(recall("recent", "[]"))]
    except (ValueError, TypeError):
        return []


def note_recent(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    remember("recent", json.dumps([str(each) for each in paths][:RECENT_FILES]))


class Documents:
    def __init__(self, window: QWidget, state: State) -> None:
        self._window, self._state = window, state

    def may_close(self) -> bool:
        return self.may_leave_lesson() and (
            not self._state.unsaved or prompts.may_drop(self._window, "the scene", self.save)
        )

    def may_replace(self) -> bool:
        """A lecture moves from demo to demo, so a moved slider alone is no reason to ask: the settings come along."""
        state, origin = self._state, self._state.history.origin
        at_stake = state.unsaved and (
            origin.path
            or origin.clean is None
            or (state.data, state.scene.ink) != (origin.clean.data, origin.clean.ink)
        )
        return not at_stake or prompts.may_drop(self._window, "the scene", self.save)

    def may_leave_lesson(self) -> bool:
        course = self._state.course
        return not (course and course.unsaved) or prompts.may_drop(self._window, "the lesson", self.save_lesson)

    def leave_lesson(self) -> None:
        if self.may_leave_lesson():
            self._state.set_mode(course=None)

    def _load(self, opened: Opened) -> bool:
        if not ((opened.lesson is None or self.may_leave_lesson()) and self.may_replace()):
            return False
        self._state.load(onto(self._state.scene, opened))
        return True

    def new(self) -> None:
        empty = tuning.with_new_data(self._state.scene, Dataset(classes=("A", "B")))
        self._load(Opened(replace(empty, viewport=Viewport(Bounds(-5, 5, -5, 5)), hide_model=False)))

    def open_dataset(self, name: str) -> None:
        self._load(of_dataset(name))

    def open_example(self) -> None:
        self._state.attempt(lambda: self._load(example_in(self._state.scene, self._state.pane_index)))

    def open_lesson(self, lesson: Lesson) -> None:
        self._load(of_lesson(lesson))

    def ask_to_open(self) -> None:
        if path := prompts.file_to_open(self._window):
            self.open(Source(path))

    def open(self, source: Source) -> None:
        """A file that needs one more decision gets buttons for it."""
        assert source.file is not None
        try:
            with QApplication.setOverrideCursor(Qt.CursorShape.WaitCursor):  # type: ignore[attr-defined]
                opened = source.open()
        except TooManyRows as error:
            self._state.noticed.emit(
                error.cause, {f"Open a sample of {SAMPLE:,}": partial(self.open, replace(source, sample=SAMPLE))}
            )
        except DoubtfulComma as error:
            self._ask_about_comma(error, lambda mark: self.open(replace(source, decimal=mark)))
        else:
            if self._load(opened):
                note_recent(source.file)

    def take(self, content: QMimeData | None) -> None:
        """What was dropped or pasted: a file, or cells from a spreadsheet."""
        if content and (files := [url.toLocalFile() for url in content.urls() if url.isLocalFile()]):
            self.open(Source(Path(files[0])))
            return
        if not (text := content.text() if content else "").strip():
            raise PlaygroundError(
                "There are no cells to paste. Copy two columns of numbers, and perhaps labels, first."
            )
        if len(text) > MAX_BYTES:
            raise FileProblem("The pasted cells are more than the limit of 100 MB. Copy fewer rows or columns.")
        self._open_cells(parse_text("Pasted cells", text))

    def _open_cells(self, table: Table) -> None:
        try:
            self._load(of_table(table, choose(table)))
        except DoubtfulComma as error:
            self._ask_about_comma(error, lambda mark: self._open_cells(replace(table, decimal=mark)))

    def _ask_about_comma(self, doubt: DoubtfulComma, reopen: Callable[[str], None]) -> None:
        self._state.noticed.emit(doubt.cause, {"Decimals": partial(reopen, ","), "Thousands": partial(reopen, ".")})

    def show_table(self, table: Table, columns: Columns, sample: int | None) -> None:
        self._load(of_table(table, columns, sample))

    def recover(self, found: Sequence[Opened]) -> bool:
        """A killed window's lesson, its scene, or both. They count as unsaved."""
        lesson = found[0].lesson
        if not ((lesson is None or self.may_leave_lesson()) and self.may_replace()):
            return False
        self._state.load(Opened(found[-1].scene, "Recovered"), unsaved=True)
        self._state.set_mode(course=Course(lesson, building=True, unsaved=True) if lesson else self._state.course)
        return True

    @property
    def stem(self) -> str:
        origin = self._state.history.origin
        return Path(origin.name).stem if origin.name and not origin.is_example else self._state.pane.algorithm

    def save(self, ask: bool = False) -> bool:
        state, origin = self._state, self._state.history.origin
        state.commit()
        path = (None if ask else origin.path) or prompts.file_to_save(
            self._window, "Save the scene", self.stem, SCENE_SUFFIX
        )
        if path:
            write_document(path, state.on_screen())
            origin.name, origin.path, origin.clean, origin.is_example = path.name, path, state.scene, False
            note_recent(path)
            state.set_mode()
        return path is not None

    def save_lesson(self) -> bool:
        course = self._state.course
        path = course and prompts.file_to_save(self._window, "Save the lesson", course.lesson.title, LESSON_SUFFIX)
        if course and path:
            write_document(path, course.lesson)
            note_recent(path)
            self._state.set_mode(course=replace(course, unsaved=False))
        return bool(path)

    def save_points(self, run: Run | None = None) -> None:
        if path := prompts.file_to_save(self._window, "Save the points", f"{self.stem}-points", ".csv"):
            write_points(path, self._state.data, run)
            self._state.noticed.emit(f"Saved {path}", {})
