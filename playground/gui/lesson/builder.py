"""The lesson builder: a strip of stages under the window, and the current one's words."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QAction, QColor, QIcon, QKeyEvent, QMouseEvent, QPixmap, QTextCursor
from PySide6.QtWidgets import QFrame, QListView, QListWidget, QMenu

from playground.engine.markup import plain
from playground.engine.scene import Scene
from playground.gui.widgets.basic import Throttle, button, column, literal, row, with_properties
from playground.gui.widgets.listening import listen
from playground.gui.widgets.slices import Slices
from playground.gui.widgets.texts import TextArea
from playground.gui.widgets.thumbnails import Thumbnails
from playground.interaction.commands.builder import (
    add_stage,
    change_lesson,
    change_stage,
    move_stage,
    remove_stage,
    stop_building,
)
from playground.interaction.commands.stages import open_stage, turn
from playground.interaction.hand import TOOLS
from playground.interaction.shown.settings import pinned_settings
from playground.interaction.state import State
from playground.lessons.following import Following
from playground.lessons.lesson import MAX_TEXT
from playground.qt.rich_text import bad_formulas

THUMBNAIL = QSize(92, 54)
MARKUP = "$x^2$ is mathematics, **this** is bold and *this* is in italics."
LINKS = {
    "keep_axes": "Keep the last stage's axes",
    "ghost": "Show the last stage's model as a ghost",
    "carry_on": "Carry on from what the user did there",
}


class StageStrip(QListWidget):
    """A click opens a stage, and a drag moves it."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._held: int | None = None
        self._slices, self._pictures = Slices(self), list[tuple[Scene, object, QIcon]]()
        with_properties(self, accessibleName="Stages", viewMode=QListView.ViewMode.IconMode, wrapping=False)
        with_properties(self, movement=QListView.Movement.Static, iconSize=THUMBNAIL, uniformItemSizes=True)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self._marker = with_properties(QFrame(self.viewport()), objectName="drop", visible=False)
        self._later = Throttle(state, self._picture_stages, 400)
        listen(self._later.ask, state.changed)

    def refresh(self) -> None:
        stages = self._state.lesson.stages if self._state.lesson else ()
        while self.count() != len(stages):
            self.addItem("") if self.count() < len(stages) else self.takeItem(0)
        size = THUMBNAIL + QSize(12, self.fontMetrics().lineSpacing() + 10)
        self.setFixedHeight(size.height() + 12)
        for place, stage in enumerate(stages):
            self.item(place).setText(f"{place + 1}  {' '.join(plain(stage.title or stage.words).split())[:40]}")
            self.item(place).setSizeHint(size)
        self.setCurrentRow(self._state.stage_index)
        self._later.ask()

    def _picture_stages(self) -> None:
        if self.isVisible() and not self._state.in_gesture and isinstance(held := self._state.content.held, Following):
            self._slices.start(self._picturing([held.scene(place) for place in range(len(held.lesson.stages))]))

    def _picturing(self, scenes: Sequence[Scene]) -> Iterator[None]:
        theme, blank = self._state.display.theme, QPixmap(THUMBNAIL)
        blank.fill(QColor(theme.rule))
        self._pictures = [each for each in self._pictures if each[0] in scenes and each[1] is theme]
        for place, scene in enumerate(scenes[: self.count()]):
            if (known := self._picture(scene)) or self.item(place).icon().isNull():
                self.item(place).setIcon(known or QIcon(blank))
        for place, scene in enumerate(scenes):
            if (icon := self._picture(scene)) is None:
                icon = yield from Thumbnails(THUMBNAIL.width(), THUMBNAIL.height(), theme).icon_of(scene)
                self._pictures.append((scene, theme, icon))
            if place < self.count():
                self.item(place).setIcon(icon)
            yield None

    def _picture(self, scene: Scene) -> QIcon | None:
        return next((icon for pictured, _, icon in self._pictures if pictured == scene), None)

    def _place_at(self, event: QMouseEvent) -> int:
        first = self.visualItemRect(self.item(0))
        return min(max(int((event.position().x() - first.left()) // first.width()), 0), self.count() - 1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.itemAt(event.position().toPoint()):
            self._held = self._place_at(event)
            open_stage(self._state, self._held)

    mouseDoubleClickEvent = mousePressEvent

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is not None:
            self.scrollToItem(target := self.item(place := self._place_at(event)))
            rect = self.visualItemRect(target)
            self._marker.setGeometry(
                max((rect.right() if place > self._held else rect.left()) - 1, 0), 2, 3, rect.height()
            )
            self._marker.setVisible(place != self._held)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        held, self._held = self._held, None
        self._marker.hide()
        if held is not None and held < self.count() and self._state.content.building:
            move_stage(self._state, held, self._place_at(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if direction := {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key())):
            turn(self._state, direction)
        else:
            event.ignore()


class Field(TextArea):
    """A text of the lesson. It has no history of its own: each change goes into the document at once."""

    def __init__(self, state: State, name: str, hint: str, store: Callable[[str], None], lines: int = 0) -> None:
        super().__init__(tabChangesFocus=True, undoRedoEnabled=False, placeholderText=hint)
        with_properties(self, accessibleName=name, toolTip=MARKUP)
        self._state, self._store, self._lines = state, store, lines
        self._checking = QTimer(self, singleShot=True, interval=1200)
        self._checking.timeout.connect(self._check)
        if lines:
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            self.document().setDocumentMargin(2)
        self._shown = ""
        self.textChanged.connect(self._on_typing)

    def _on_typing(self) -> None:
        if (text := self.toPlainText()) == self._shown:
            return
        if len(text) > max(MAX_TEXT, len(self._shown)):
            self._state.messages.say(f"A text has up to {MAX_TEXT:,} characters, and this would have {len(text):,}.")
            self.show_text(self._shown)
        else:
            self._store(text)
            self._checking.start()

    def _check(self) -> None:
        if flaw := next(bad_formulas(self.toPlainText()), ""):
            self._state.messages.say(flaw)

    def show_text(self, text: str) -> None:
        if self._lines:
            self.setFixedHeight(self._lines * self.fontMetrics().lineSpacing() + 14)
        if text != self.toPlainText():
            self.blockSignals(True)
            self.setPlainText(text)
            self.moveCursor(QTextCursor.MoveOperation.End)
            self.blockSignals(False)
        self._shown = self.toPlainText()


class Builder(QFrame):
    def __init__(self, state: State, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.setObjectName("builder")
        self._actions = actions
        self._state = state
        self.stages = StageStrip(state)
        self.title = Field(
            state, "Lesson title", "The lesson's title", lambda text: change_lesson(state, title=text), lines=1
        )
        self.fields = {
            key: Field(state, name, hint, partial(self._store, key), lines)
            for key, name, hint, lines in (
                ("title", "Title", "This stage's title", 1),
                ("words", "Words", f"Its words. {MARKUP}", 0),
                ("notes", "Notes", "Speaker's notes, which the hall never sees", 0),
            )
        }
        self.options = QMenu(self)
        self.options.aboutToShow.connect(self._fill_options)
        options = button("Options", lambda: None, tip="Its controls, its scores, its tool, and links to the last stage")
        options.setMenu(self.options)
        self._question = button("Question…", actions["question"].trigger, tip="Ask something at this stage")
        self._remove = button("Remove", partial(remove_stage, state), "flat", "Remove this stage")
        commands = row(
            self.title,
            button(
                "Add stage",
                partial(state.messages.attempt, partial(self._add, False)),
                "flat",
                "A new stage with this picture",
            ),
            button(
                "Duplicate", partial(state.messages.attempt, partial(self._add, True)), "flat", "A copy of this stage"
            ),
            button("Take…", actions["take-stages"].trigger, "flat", "Take stages from another lesson"),
            self._remove,
            spacing=2,
        )
        done = button("Done", partial(stop_building, state), tip="Go through it as a student would (Ctrl+B)")
        parts = (
            column(commands, self.stages, spacing=2),
            column(self.fields["title"], self.fields["words"], spacing=4),
            column(
                row(
                    self._question, button("Derivation…", actions["derivation"].trigger), options, None, done, spacing=3
                ),
                self.fields["notes"],
                spacing=4,
            ),
        )
        layout = row(*parts, margins=(12, 6), spacing=10)
        for part, stretch in zip(parts, (9, 6, 7), strict=True):
            layout.setStretchFactor(part, stretch)
        self.setLayout(layout)
        listen(self.refresh, state.display.changed, state.document_changed)

    def _store(self, key: str, text: str) -> None:
        change_stage(self._state, typed=True, **{key: text})

    def _add(self, duplicate: bool) -> None:
        add_stage(self._state, duplicate)
        self.fields["words"].setFocus()

    def refresh(self) -> None:
        lesson, stage = self._state.lesson, self._state.stage
        self.setVisible(self._state.content.building and not self._state.display.presenting)
        if self.isHidden() or not (lesson and stage):
            return
        self.stages.refresh()
        self.title.show_text(lesson.title)
        for key, field in self.fields.items():
            field.show_text(getattr(stage, key))
        self._remove.setEnabled(len(lesson.stages) > 1)
        self.setFixedHeight(self.stages.height() + self.title.height() + 16)

    def _tick(self, menu: QMenu, text: str, on: bool, **changes: object) -> None:
        action = menu.addAction(literal(text), lambda: change_stage(self._state, **changes))  # type: ignore[arg-type]
        action.setCheckable(True)
        action.setChecked(on)

    def _fill_options(self) -> None:
        state, stage, menu, frame = self._state, self._state.stage, self.options, self._state.pane_frame
        for old in menu.findChildren(QMenu):
            old.deleteLater()
        menu.clear()
        if stage is None:
            return
        facts = frame.facts if frame else ()
        shown = (
            stage.scores if stage.scores is not None else tuple(fact.id for fact in (frame.main_facts if frame else ()))
        )
        choices = {
            "controls": (
                {name: each.label for name, each in state.algorithm.parameters.items()} if state.algorithm else {},
                tuple(pinned_settings(state)) if stage.controls is None and state.algorithm else stage.controls or (),
            ),
            "scores": ({fact.id: fact.label for fact in facts}, shown),
        }
        for key, (labels, chosen) in choices.items():
            inner = menu.addMenu(f"{key.capitalize()} to show")
            for name, text in labels.items():
                toggled = tuple(each for each in chosen if each != name) if name in chosen else (*chosen, name)
                self._tick(inner, text, name in chosen, **{key: toggled})
        live = menu.addMenu("Put a live score in the words")
        for fact in facts:
            live.addAction(literal(fact.label), partial(self.fields["words"].insertPlainText, f"{{{{{fact.id}}}}}"))
        tools = menu.addMenu("Tool")
        for name, text in {"": "As the user left it", **{name: tool.name for name, tool in TOOLS.items()}}.items():
            self._tick(tools, text, name == stage.tool, tool=name)
        self._tick(menu, "Open with the tables in sight", stage.shows_working, shows_working=not stage.shows_working)
        menu.addSeparator()
        for key, text in LINKS.items():
            self._tick(menu, text, getattr(stage, key), **{key: not getattr(stage, key)})
            menu.actions()[-1].setEnabled(state.stage_index > 0 and not (key == "carry_on" and stage.is_judged))
        menu.addSeparator()
        menu.addActions([self._actions[name] for name in ("summary", "check", "assignment", "practice")])
