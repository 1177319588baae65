"""Opening and saving. Whatever would replace the user's work goes through `Documents.replace`."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtWidgets import QApplication, QWidget

from playground.core import Bounds, Dataset, PlaygroundError
from playground.core.errors import FileProblem
from playground.engine import tuning
from playground.engine.markup import plain
from playground.engine.run import Run
from playground.engine.scene import Viewport
from playground.files.columns import Columns, DoubtfulComma, choose
from playground.files.disk import MAX_BYTES, stamp_of
from playground.files.formats import TooManyRows, parse_text
from playground.files.points_csv import write_points
from playground.files.scenes import LESSON_SUFFIX, SCENE_SUFFIX, write_document
from playground.files.table import Table
from playground.gui import prompts
from playground.gui.preferences import recall, remember
from playground.gui.state import State
from playground.lessons.lesson import Lesson
from playground.library.sources import Opened, Source, example_in, of_dataset, of_lesson, of_table, onto

RECENT_FILES, OWN_LESSONS = 10, 60
SAMPLE = 5000
"""Few enough for every algorithm."""


def recent_files(kind: str = "recent") -> list[Path]:
    try:
        return [Path(name) for name in json.loads(recall(kind, "[]"))]
    except (ValueError, TypeError):
        return []


def note_recent(path: Path, is_lesson: bool = False) -> None:
    for kind, most in {"recent": RECENT_FILES, **({"lessons": OWN_LESSONS} if is_lesson else {})}.items():
        paths = dict.fromkeys([path.absolute(), *recent_files(kind)])
        remember(kind, json.dumps([str(each) for each in paths][:most]))


class Documents:
    def __init__(self, window: QWidget, state: State) -> None:
        self._window, self._state = window, state

    def may_give_up(self, settings_come_along: bool = False) -> bool:
        """A lecture moves from demo to demo, so a moved slider alone is no reason to ask, if it stays moved."""
        state = self._state
        state.commit()
        if not (state.document.holds_work if settings_come_along else state.document.unsaved):
            return True
        question = f"Save the {'lesson' if state.lesson else 'scene'} first?"
        chosen = prompts.choice(self._window, question, ["Save", "Discard"])
        return self.save() if chosen == "Save" else chosen is not None

    def replace(self, opened: Opened, whole: bool = False) -> bool:
        """While a lesson is being built, points and scenes go into its stage, unless the `whole` is to be replaced."""
        state = self._state
        state.commit()
        if state.content.building and not (whole or opened.lesson):
            if allowed := self._may_give_up_the_stage():
                state.take_points(onto(state.scene, opened))
        elif allowed := self.may_give_up(settings_come_along=not (opened.lesson or opened.stamp)):
            state.replace_document(onto(state.scene, opened))
        return allowed

    def _may_give_up_the_stage(self) -> bool:
        state, stages = self._state, self._state.lesson.stages if self._state.lesson else ()
        is_shared = sum(stage.scene.data == state.data for stage in stages) > 1
        if not state.origin.is_edited(state.scene) or ((is_shared or not len(state.data)) and not state.scene.ink):
            return True
        return prompts.choice(self._window, "Replace this stage's points and ink?", ["Replace"]) is not None

    def leave_lesson(self) -> None:
        self.replace(Opened(replace(self._state.on_screen(), ghost=None), is_left_over=True), whole=True)

    def new(self) -> None:
        empty = tuning.with_new_data(self._state.scene, Dataset(classes=("A", "B")))
        self.replace(
            Opened(replace(empty, viewport=Viewport(Bounds(-5, 5, -5, 5)), hide_model=False), is_left_over=True),
            whole=True,
        )

    def open_dataset(self, name: str) -> None:
        self.replace(of_dataset(name))

    def open_example(self) -> None:
        self._state.attempt(lambda: self.replace(example_in(self._state.scene, self._state.pane_index)))

    def open_lesson(self, lesson: Lesson) -> None:
        self.replace(of_lesson(lesson))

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
            if self.replace(opened):
                note_recent(source.file, opened.lesson is not None)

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
            self.replace(of_table(table, choose(table)))
        except DoubtfulComma as error:
            self._ask_about_comma(error, lambda mark: self._open_cells(replace(table, decimal=mark)))

    def _ask_about_comma(self, doubt: DoubtfulComma, reopen: Callable[[str], None]) -> None:
        self._state.noticed.emit(doubt.cause, {"Decimals": partial(reopen, ","), "Thousands": partial(reopen, ".")})

    def show_table(self, table: Table, columns: Columns, sample: int | None) -> None:
        self.replace(of_table(table, columns, sample))

    @property
    def stem(self) -> str:
        state = self._state
        if state.lesson and not state.document.path:
            return plain(state.lesson.title)[:80] or "lesson"
        return Path(state.document.name).stem or state.pane.algorithm

    def save(self, ask: bool = False) -> bool:
        state, document = self._state, self._state.document
        state.commit()
        path = None if ask else document.path
        if path and stamp_of(path) not in ("", document.stamp):
            question = f"“{path.name}” has been changed since you opened it, perhaps in another window."
            if (chosen := prompts.choice(self._window, question, ["Save as…", "Overwrite"])) is None:
                return False
            path = path if chosen == "Overwrite" else None
        what, suffix = ("lesson", LESSON_SUFFIX) if state.lesson else ("scene", SCENE_SUFFIX)
        if path := path or prompts.file_to_save(self._window, f"Save the {what}", self.stem, suffix):
            write_document(path, state.to_save())
            document.saved_as(path, stamp_of(path))
            note_recent(path, state.lesson is not None)
            state.set_mode()
        return path is not None

    def save_points(self, run: Run | None = None) -> None:
        if path := prompts.file_to_save(self._window, "Save the points", f"{self.stem}-points", ".csv"):
            write_points(path, self._state.data, run)
            self._state.noticed.emit(f"Saved {path}", {})
