"""Opening and saving. Whatever would replace the user's work goes through `Documents.replace`."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QWidget

from playground.core import Dataset, PlaygroundError
from playground.core.errors import FileProblem
from playground.engine import pane_edits
from playground.engine.markup import plain
from playground.engine.run import Run
from playground.files.disk import MAX_BYTES, stamp_of
from playground.files.points_csv import write_points
from playground.files.scenes import LESSON_SUFFIX, SCENE_SUFFIX, write_document
from playground.files.tables.reading import Choices, Doubt
from playground.gui import prompts, teaching
from playground.gui.background import Cancelled, in_background
from playground.gui.preferences import recall, remember
from playground.gui.state import State
from playground.lessons.following import Following
from playground.lessons.lesson import Lesson
from playground.library.sources import Opened, Source, example_in, of_dataset, of_lesson, onto

RECENT_FILES, OWN_LESSONS = 10, 60
NO_TABLES = (SCENE_SUFFIX, LESSON_SUFFIX, ".png")
COPY, KEEP, LEAVE_OUT = "Save a copy…", "Put them in the lesson", "Leave them out"
CHANGES_QUESTION = "The changes made while following or presenting are not part of the lesson. Keep them?"
_LABELS_FILE = re.compile(r"(?i)label|target|(^|[\W_\d])y($|[\W_])")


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
        document = state.document
        if document.holds_work or (document.unsaved and not (settings_come_along or state.lesson)):
            question = f"Save the {'lesson' if state.lesson else 'scene'} first?"
            chosen = prompts.choice(self._window, question, ["Save", "Discard"])
            if chosen != "Save" or not self._save_itself():
                return chosen == "Discard"
        return not document.holds_markup or self._settle_changes([COPY, "Discard"])

    def _settle_changes(self, answers: list[str]) -> bool:
        """Asks what becomes of the changes that lie over a lesson. Returns False if the user cancels."""
        chosen = prompts.choice(self._window, CHANGES_QUESTION, answers)
        if chosen == KEEP:
            teaching.keep_changes(self._state)
        return self._save_copy() if chosen == COPY else chosen is not None

    def _save_copy(self) -> bool:
        document, held = self._state.document, self._state.content.held
        assert isinstance(held, Following)
        if path := prompts.file_to_save(self._window, "Save a copy", f"{self.stem} copy", LESSON_SUFFIX):
            write_document(path, copy := held.written_in())
            document.copied = copy
            note_recent(path, is_lesson=True)
            self._state.set_mode()
        return path is not None

    def start_building(self) -> bool:
        """What was done to a built-in lesson comes along, since the builder works on a copy of it."""
        state = self._state
        state.commit()
        teaching.require_editable(state)
        if state.document.is_built_in:
            teaching.keep_changes(state)
        elif state.document.holds_markup and not self._settle_changes([COPY, KEEP, LEAVE_OUT]):
            return False
        teaching.build(state)
        return True

    def replace(self, opened: Opened, whole: bool = False) -> bool:
        """While a lesson is being built, points and scenes go into its stage, unless the `whole` is to be replaced."""
        state = self._state
        state.commit()
        if state.content.building and not (whole or opened.lesson):
            if allowed := self._may_give_up_the_stage():
                state.take_points(onto(state.scene, opened))
        elif allowed := self.may_give_up(settings_come_along=not (opened.lesson or opened.stamp)):
            state.replace_document(onto(state.own_scene(), opened))
        return allowed

    def _may_give_up_the_stage(self) -> bool:
        state, stages = self._state, self._state.lesson.stages if self._state.lesson else ()
        is_shared = sum(stage.scene.data == state.data for stage in stages) > 1
        if not state.origin.is_edited(state.scene) or ((is_shared or not len(state.data)) and not state.scene.ink):
            return True
        return prompts.choice(self._window, "Replace this stage's points and ink?", ["Replace"]) is not None

    def leave_lesson(self) -> None:
        """The stage's picture stays, and is unsaved work if the lesson was."""
        state = self._state
        if self.may_give_up(settings_come_along=True):
            scene = replace(state.on_screen(), ghost=None)
            is_work = state.document.holds_work or state.marked_up not in (None, state.document.copied)
            lent = state.stage.scene if state.stage else None
            state.replace_document(Opened(scene, is_left_over=True, is_unsaved=is_work, lent=lent))

    def new(self) -> None:
        empty = pane_edits.with_new_data(self._state.own_scene(), Dataset(classes=("A", "B")))
        self.replace(Opened(replace(empty, hide_model=False, step=None, probe=None), is_left_over=True), whole=True)

    def open_dataset(self, name: str) -> None:
        self.replace(of_dataset(name))

    def open_example(self) -> None:
        state = self._state
        scene = state.scene if state.content.building else state.own_scene()
        state.attempt(lambda: self.replace(example_in(scene, min(state.pane_index, len(scene.panes) - 1))))

    def open_lesson(self, lesson: Lesson) -> None:
        self.replace(of_lesson(lesson))

    def ask_to_open(self) -> None:
        if path := prompts.file_to_open(self._window):
            self.open(Source(path))

    def open(self, source: Source) -> None:
        """A file that needs one more decision gets buttons for it."""
        try:
            opened = in_background(
                self._window, f"Opening {source.file.name if source.file else 'the cells'}", source.open
            )
        except Cancelled:
            return
        except Doubt as doubt:
            self._state.noticed.emit(doubt.cause, self.offers(source, doubt.choices))
        except FileProblem as problem:
            is_table = source.file is None or (source.file.is_file() and source.file.suffix.lower() not in NO_TABLES)
            self._state.noticed.emit(str(problem), {"Table…": partial(self.review_table, source)} if is_table else {})
        else:
            if self.replace(opened) and source.file:
                note_recent(source.file, opened.lesson is not None)

    def offers(self, source: Source, choices: Choices) -> dict[str, Callable[[], None]]:
        return {words: partial(self.open, replace(source, **changes)) for words, changes in choices.items()}

    def review_table(self, source: Source | None = None) -> None:
        from playground.gui.dialogs.table import TableDialog

        if (source := source or self._state.origin.opened.source) is None:
            raise PlaygroundError("These points did not come from a table. Open one with File ▸ Open.")
        if prompts.answer(dialog := TableDialog(self._window, source, self._state.theme)):
            self.open(dialog.source)

    def take(self, content: QMimeData | None) -> None:
        """What was dropped or pasted: a file, a file with its labels' file, or cells from a spreadsheet."""
        if content and (files := [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()]):
            if len(files) == 2 and all(file.is_file() and file.suffix.lower() not in NO_TABLES for file in files):
                labels, points = sorted(
                    files, key=lambda file: (not _LABELS_FILE.search(file.stem), file.stat().st_size)
                )
                self.open(Source(points, labels=labels))
            else:
                self.open(Source(files[0]))
            return
        if not (text := content.text() if content else "").strip():
            raise PlaygroundError(
                "There are no cells to paste. Copy two columns of numbers, and perhaps labels, first."
            )
        if len(text) > MAX_BYTES:
            raise FileProblem("The pasted cells are more than the limit of 100 MB. Copy fewer rows or columns.")
        self.open(Source(text=text))

    @property
    def stem(self) -> str:
        state = self._state
        if state.lesson and not state.document.path:
            return plain(state.lesson.title)[:80] or "lesson"
        return Path(state.document.name).stem or state.pane.algorithm

    def save(self, ask: bool = False) -> bool:
        """What was done while following a lesson goes into its file only if the user says so."""
        state = self._state
        state.commit()
        document, held = state.document, state.content.held
        if document.is_built_in:
            teaching.keep_changes(state)
        elif isinstance(held, Following) and held.written_in() not in (held.lesson, document.copied):
            if not self._settle_changes([COPY, KEEP, LEAVE_OUT]):
                return False
            if not (document.holds_work or ask):
                return True
        return self._save_itself(ask)

    def _save_itself(self, ask: bool = False) -> bool:
        state, document = self._state, self._state.document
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
