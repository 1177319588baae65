"""Builds a lesson from the scenes in the window, which stays usable beside it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QPlainTextEdit, QWidget

from playground.engine.lesson import MAX_STAGES, Lesson, Stage
from playground.gui import teaching
from playground.gui.documents import Documents
from playground.gui.state import Course, State
from playground.gui.widgets import button, column, label, row, with_properties


class LessonEditor(QDialog):
    def __init__(self, parent: QWidget, state: State, documents: Documents, export: Callable[[], None]) -> None:
        super().__init__(parent, Qt.WindowType.Tool)
        self.setWindowTitle("Build a lesson")
        self._state = state
        self.title = with_properties(QLineEdit(), accessibleName="Title")
        self.title.textEdited.connect(lambda text: self._change(title=text))
        self.stages = with_properties(QListWidget(), accessibleName="Stages", objectName="card")
        self.stages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.stages.currentRowChanged.connect(self._open)
        self.words = with_properties(
            QPlainTextEdit(tabChangesFocus=True, placeholderText="A sentence or two for this stage."),
            accessibleName="Words",
        )
        self.words.setMaximumHeight(96)
        self.words.textChanged.connect(lambda: self._change_stage(words=self.words.toPlainText()))
        commands: dict[str, Callable[[], object]] = {
            "Add the scene as a stage": self._add,
            "Update": lambda: self._change_stage(scene=state.on_screen()),
            "Up": partial(self._move, -1),
            "Down": partial(self._move, 1),
            "Remove": self._remove,
            "Save…": lambda: state.attempt(documents.save_lesson),
            "Export…": export,
            "Close": self.close,
        }
        self.buttons = {
            text: button(text, command, "primary" * (text == "Save…")) for text, command in commands.items()
        }
        self.buttons["Update"].setToolTip("Make the scene in the window this stage's scene")
        add, update, up, down, remove, save, *rest = self.buttons.values()
        self.setLayout(
            column(
                row(label("Title"), self.title),
                self.stages,
                row(update, up, down, remove),
                self.words,
                add,
                label(
                    "To let the class guess first, press M in the window before you add the scene.",
                    "caption",
                    wrap=True,
                ),
                row(save, None, *rest),
                margins=(14, 12),
                spacing=8,
            )
        )
        self.resize(400, 480)
        state.mode_changed.connect(self._refresh)

    def begin(self) -> None:
        """Edit the lesson in hand, or start one from the scene."""
        state = self._state
        course = state.course or Course(Lesson("My lesson", (Stage("", state.on_screen()),)))
        self.show()
        state.set_mode(course=replace(course, building=True))
        self.activateWindow()
        self.words.setFocus()

    def _change(self, stage: int | None = None, **changes: object) -> None:
        if course := self._state.course:
            lesson = replace(course.lesson, **changes)  # type: ignore[arg-type]
            self._state.set_mode(
                course=Course(lesson, course.stage if stage is None else stage, building=True, unsaved=True)
            )

    def _splice(self, start: int, end: int, new: Sequence[Stage], current: int) -> None:
        """The stages from `start` to `end`, counted from the current one, give way to `new`."""
        if course := self._state.course:
            at, stages = course.stage, course.lesson.stages
            self._change(max(at + current, 0), stages=(*stages[: at + start], *new, *stages[at + end :]))

    def _change_stage(self, **changes: object) -> None:
        if course := self._state.course:
            self._splice(0, 1, [replace(course.lesson.stages[course.stage], **changes)], 0)  # type: ignore[arg-type]

    def _add(self) -> None:
        self._splice(1, 1, [Stage("", self._state.on_screen())], 1)
        self.words.setFocus()

    def _move(self, direction: int) -> None:
        if course := self._state.course:
            start = min(direction, 0)
            pair = course.lesson.stages[course.stage + start : course.stage + start + 2]
            self._splice(start, start + 2, pair[::-1], direction)

    def _remove(self) -> None:
        self._splice(0, 1, [], -1)
        teaching.turn(self._state, 0)

    def _open(self, stage: int) -> None:
        if self._state.course:
            teaching.open_stage(self._state, self._state.course, stage)

    def _refresh(self) -> None:
        if (course := self._state.course) is None:
            self.hide()
        if course is None or self.isHidden():
            return
        lesson, stage = course.lesson, course.lesson.stages[course.stage]
        for widget in (self.stages, self.words):
            widget.blockSignals(True)
        while self.stages.count() != len(lesson.stages):
            self.stages.addItem("") if self.stages.count() < len(lesson.stages) else self.stages.takeItem(0)
        for place, each in enumerate(lesson.stages):
            self.stages.item(place).setText(f"{place + 1}. {' '.join(each.words.split()) or '(no words yet)'}")
        self.stages.setCurrentRow(course.stage)
        if self.words.toPlainText() != stage.words:
            self.words.setPlainText(stage.words)
        if self.title.text() != lesson.title:
            self.title.setText(lesson.title)
        for widget in (self.stages, self.words):
            widget.blockSignals(False)
        count = len(lesson.stages)
        allowed = {
            "Up": course.stage > 0,
            "Down": course.stage < count - 1,
            "Remove": count > 1,
            "Add the scene as a stage": count < MAX_STAGES,
        }
        for text, enabled in allowed.items():
            self.buttons[text].setEnabled(enabled)
