"""Where a teacher orders a course. Each change goes into the document at once, and can be undone."""

import secrets
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from playground.core import PlaygroundError, count
from playground.engine.markup import plain
from playground.gui.dialogs.gallery import Galleries
from playground.gui.widgets import prompts
from playground.gui.widgets.basic import button, column, label, row, with_properties
from playground.gui.widgets.listening import listen
from playground.interaction.commands import course
from playground.interaction.session import Session
from playground.lessons.course import Entry
from playground.lessons.lesson import Lesson, Stage
from playground.library.sources import Source

PLACE = Qt.ItemDataRole.UserRole


class CourseDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, galleries: Galleries) -> None:
        super().__init__(parent)
        self.setWindowTitle("Course")
        state = self._state = session.state
        self._documents, self._galleries, self._place = session.documents, galleries, state.content.entry
        self.title, self.chapter = (
            with_properties(QLineEdit(maxLength=200), accessibleName=name) for name in ("Title", "Chapter")
        )
        self.title.editingFinished.connect(self._retitle)
        self.chapter.editingFinished.connect(self._rename_chapter)
        self.tree = with_properties(QTreeWidget(), accessibleName="Lessons", headerHidden=True, itemsExpandable=False)
        self.tree.currentItemChanged.connect(self._choose)
        self.reason = label(
            "Naming a chapter at a lesson in the middle of one starts a new chapter there.", "muted", True
        )
        commands: dict[str, Callable[[], object]] = {
            "Add a lesson…": self._add, "Add a file…": self._add_file, "New lesson": self._add_new,
            "Earlier": partial(self._move, -1), "Later": partial(self._move, 1),
            "Remove": lambda: course.remove_entry(state, self._place), "Undo": self._undo, "Open": self._open,
        }  # fmt: skip
        buttons = column(*(button(text, partial(self._attempt, action)) for text, action in commands.items()), None)
        buttons.addWidget(button("Done", self.accept, "primary"))
        QShortcut(QKeySequence("Ctrl+Z"), self, self._undo)
        left = column(row(label("Title"), self.title), self.tree, row(label("Chapter"), self.chapter), self.reason)
        self.setLayout(row(left, buttons, margins=(16, 14), spacing=12))
        self.resize(680, min(560, parent.height() - 40))
        listen(self._refresh, state.document_changed)
        self._refresh()

    def _attempt(self, action: Callable[[], object]) -> None:
        self.tree.setFocus()
        try:
            action()
        except PlaygroundError as problem:
            self.reason.setText(str(problem))

    def _undo(self) -> None:
        if self._state.document.history.can_undo:
            self._state.undo()

    def _refresh(self) -> None:
        if (shown := self._state.content.course) is None:
            return
        wanted, heading = min(self._place, len(shown.entries) - 1), None
        self.tree.clear()
        self.title.setText(shown.title)
        for place, entry in enumerate(shown.entries):
            if heading is None or heading.text(0) != entry.chapter:
                heading = with_properties(QTreeWidgetItem(self.tree, [entry.chapter]), expanded=True)  # type: ignore[type-var]
                heading.setData(0, PLACE, place)
            whose = "built in" if entry.built_in else "yours"
            words = f"{place + 1}. {plain(entry.lesson.title)}   ({whose}, {count(len(entry.lesson.stages), 'stage')})"
            (item := QTreeWidgetItem(heading, [words])).setData(0, PLACE, place)
            if place == wanted:
                self.tree.setCurrentItem(item)

    def _choose(self, item: QTreeWidgetItem | None) -> None:
        if item:
            self._place = item.data(0, PLACE)
            self.chapter.setText((item.parent() or item).text(0))

    def _retitle(self) -> None:
        if self.title.isModified():
            course.name_course(self._state, self.title.text())

    def _rename_chapter(self) -> None:
        if self.chapter.isModified():
            course.name_chapter(self._state, self._place, self.chapter.text())

    def _insert(self, entries: list[Entry]) -> None:
        after, self._place = self._place, self._place + len(entries)
        course.add_entries(self._state, after, entries)

    def _add(self) -> None:
        if entry := self._galleries.pick_lesson("Add a lesson"):
            self._insert([entry])

    def _add_file(self) -> None:
        if path := prompts.file_to_open(self, "Add a lesson or a course", "Lessons (*.lesson *.course);;All files (*)"):
            if not (opened := Source(path).open()).lesson:
                raise PlaygroundError(f"“{path.name}” holds no lesson.")
            self._insert(list(opened.course.entries) if opened.course else [Entry("", opened.lesson)])

    def _add_new(self) -> None:
        self._insert([Entry("", Lesson("My lesson", (Stage("", self._state.on_screen()),), id=secrets.token_hex(10)))])
        self._open()
        self._documents.start_building()

    def _move(self, direction: int) -> None:
        self._place = course.move_entry(self._state, self._place, direction)
        self._refresh()

    def _open(self) -> None:
        self.accept()
        self._documents.open_entry(self._place)
