"""Opening what is picked, dropped or pasted."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject
from PySide6.QtWidgets import QWidget

from playground.core import PlaygroundError
from playground.core.errors import FileProblem
from playground.files.disk import MAX_BYTES
from playground.files.scenes import SUFFIXES
from playground.files.tables.reading import Choices, Doubt
from playground.gui.document.recent import note_recent
from playground.gui.widgets import prompts
from playground.gui.widgets.background import in_background
from playground.gui.widgets.listening import listen
from playground.interaction.documents import Documents
from playground.interaction.front import Cancelled
from playground.interaction.state import State
from playground.library.sources import Opened, Source

NO_TABLES = (*SUFFIXES, ".png")
_LABELS_FILE = re.compile(r"(?i)label|target|(^|[\W_\d])y($|[\W_])")


class Opener(QObject):
    def __init__(self, window: QWidget, state: State, documents: Documents) -> None:
        super().__init__(window)
        self._window, self._state, self._documents = window, state, documents
        listen(self.give_notes, state.loaded)
        documents.saved.connect(note_recent)

    def give_notes(self, opened: Opened) -> None:
        """On how the file was read, with buttons for the other ways."""
        if opened.notes:
            others = self.offers(opened.source, opened.table.choices) if opened.source and opened.table else {}
            self._state.messages.say(" ".join(opened.notes), others)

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
            self._state.messages.say(doubt.cause, self.offers(source, doubt.choices))
        except FileProblem as problem:
            is_table = source.file is None or (source.file.is_file() and source.file.suffix.lower() not in NO_TABLES)
            self._state.messages.say(str(problem), {"Table…": partial(self.review_table, source)} if is_table else {})
        else:
            if self._documents.replace(opened) and source.file:
                note_recent(source.file, opened.lesson is not None)

    def offers(self, source: Source, choices: Choices) -> dict[str, Callable[[], None]]:
        return {words: partial(self.open, replace(source, **changes)) for words, changes in choices.items()}

    def review_table(self, source: Source | None = None) -> None:
        from playground.gui.document.table_dialog import TableDialog

        if (source := source or self._state.origin.opened.source) is None:
            raise PlaygroundError("These points did not come from a table. Open one with File ▸ Open.")
        if prompts.answer(dialog := TableDialog(self._window, source, self._state.display.theme)):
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
