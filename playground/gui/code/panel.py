"""The Code tab: the algorithm's own file with this step's lines lit, or the user's copy of it to edit and run."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFrame, QPushButton

from playground.core import registry
from playground.draw.theme import DARK
from playground.gui.code.drafts import Draft, Drafts
from playground.gui.code.source_view import SourceView
from playground.gui.widgets.basic import button, check_box, column, label, row, with_properties
from playground.gui.widgets.listening import listen
from playground.gui.widgets.texts import TextArea
from playground.interaction.state import State
from playground.library.sources import Opened
from playground.plugins import loading
from playground.plugins.code_listing import Listing
from playground.qt.shapes import tint

COLUMNS = 79
MARGIN = 10
FAST = "Here this code would be slow, so a faster version ran in its place. Tests hold the two to the same answers."
NOT_RUN = "The picture is not yet this code's: Ctrl+Enter runs it. It is saved as you type."
EXERCISE = "Write what the function's docstring says. Ctrl+Enter runs it, and compares it with the built-in."
COPY = "The captions and the formulas still describe the original."


class Code(QFrame):
    def __init__(
        self, state: State, drafts: Drafts, copy_script: Callable[[], None], open_scene: Callable[[Opened], object]
    ) -> None:
        super().__init__()
        self.setObjectName("paper")
        self._state, self._drafts, self._open_scene = state, drafts, open_scene
        self._shown: object = ()
        self._draft: Draft | None = None
        self._error: BaseException | None = None
        self.listing = Listing(None)
        self.lit: list[int] = []
        """Rows of the listing."""
        self._trail: list[int] = []
        self.file, self.note = label(kind="muted"), label(kind="caption", wrap=True)
        self.outcome = with_properties(label(wrap=True), accessibleName="Outcome")
        self.output = with_properties(TextArea(readOnly=True), objectName="code", accessibleName="Printed output")
        self.output.setFixedHeight(96)
        self.source = SourceView(lambda row, name: self.listing.helper(row, name) is not None)
        self.source.name_clicked.connect(self._open)
        self.source.run_asked.connect(partial(state.messages.attempt, drafts.run))
        self.source.textChanged.connect(self._on_typing)

        def command(text: str, action: Callable[[], object], tip: str, kind: str = "flat") -> QPushButton:
            return button(text, partial(state.messages.attempt, action), kind, tip)

        self.back = command("Back", self._go_back, "Back to where you clicked")
        self._for_built_in = (
            command("Write it yourself", partial(self._edit, True), "Its key function is blanked, for you to write"),
            command("Edit a copy", partial(self._edit, False), "Change this code, and see what it does", ""),
        )
        self._copy = command("Copy as Python", copy_script, "A script that reproduces this scene")
        self._beside = check_box(
            "Beside the original", lambda on: state.messages.attempt(lambda: drafts.set_beside_original(on))
        )
        fresh = command("Fresh copy", self._make_fresh_copy, "Start again in a new file. This one is kept beside it")
        self._shows_earlier = check_box("Your earlier copy", lambda _: self._refresh())
        self.earlier = with_properties(
            SourceView(lambda row, name: False), accessibleName="Your earlier code", readOnly=True
        )
        self._for_copy = (
            self._beside,
            fresh,
            command("Close", drafts.back_to_original, "Back to the built-in. Your copy is kept"),
        )
        self._run = command("Run", drafts.run, "Ctrl+Enter", "primary")
        self._show_me = command("Show me", self._show_parting, "Both side by side, at that step", "")
        self.file.setMinimumWidth(40)
        top = row(self.file, None, self.back, self._copy, *self._for_built_in, *self._for_copy, self._run, spacing=3)
        foot = row(self.outcome, self._show_me, self._shows_earlier)
        foot.setStretchFactor(self.outcome, 1)
        self.setLayout(
            column(top, self.note, self.source, foot, self.earlier, self.output, margins=(MARGIN, 4), spacing=4)
        )
        listen(self._refresh, state.framed, state.display.changed)
        drafts.changed.connect(self._refresh)

    @property
    def wanted_width(self) -> int:
        """Enough for a whole line of a built-in algorithm."""
        self.source.ensurePolished()
        return self.source.fontMetrics().horizontalAdvance("m" * COLUMNS) + 2 * MARGIN + 30

    def showEvent(self, event: object) -> None:
        self._refresh()

    def _refresh(self) -> None:
        state, frame, draft = self._state, self._state.pane_frame, self._drafts.draft
        if not self.isVisible():
            return
        self._show_text(draft)
        is_running = bool(draft) and loading.FILES.get(state.pane.algorithm) == (draft and draft.path)
        own = frame if frame and (is_running or not draft) else None
        for part in self._for_built_in:
            part.setVisible(not draft and registry.is_built_in(state.pane.algorithm))
        for each in self._for_copy:
            each.setVisible(bool(draft and draft.original))
        self._shows_earlier.setVisible(bool(draft and draft.earlier))
        self.earlier.setVisible(self._shows_earlier.isVisibleTo(self) and self._shows_earlier.isChecked())
        self._beside.setChecked(self._drafts.is_beside_original)
        self._run.setVisible(bool(draft))
        self._copy.setVisible(not draft)
        self.back.setVisible(bool(self._trail))
        note = (
            (COPY * bool(draft.original) if is_running else NOT_RUN)
            if draft
            else FAST * bool(own and own.took_fast_path)
        )
        self.note.setText(note := EXERCISE if draft and draft.is_exercise else note)
        self.note.setVisible(bool(note))
        printed = "".join(draft.printed) + (own.printed if own else "") if draft else ""
        if printed != self.output.toPlainText():
            self.output.setPlainText(printed)
        self.output.setVisible(bool(printed))

        is_current = draft and draft.ran in (None, draft.text)
        raised = draft and is_current and (draft.error or (own and own.fault is not draft.old_fault and own.fault))
        error = loading.in_words(raised, draft.path) if draft and raised else None
        line, comparison = error and error.line, draft.comparison if draft and is_current else None
        self.outcome.setText(error.placed if error else comparison.words if comparison else "")
        self.outcome.setVisible(bool(self.outcome.text()))
        self._show_me.setVisible(bool(comparison and comparison.parting and not error))
        is_as_run = not draft or self.listing.text.startswith(draft.text)
        lit = self.listing.rows_of(own.code_lines or ()) if own and is_as_run and not error else []
        if line and raised is not self._error:
            self.source.light([(line - 1, tint(state.display.theme.pen, 0.22))])
            if not self.source.in_sight(line - 1):
                self.source.scroll_to(line - 4)
        elif not line and (lit != self.lit or self._error):
            self.source.light((place, QColor(state.display.theme.wash)) for place in lit)
            if lit and not (draft or self._trail or self.source.in_sight(lit[0])):
                self.source.scroll_to(lit[0])
        self.lit, self._error = lit, raised or None

    def _show_text(self, draft: Draft | None) -> None:
        state, before, self._draft = self._state, self._draft, None
        if is_new := self._shown != (state.algorithm, state.display.theme):
            self._shown, self.listing, self._trail = (
                (state.algorithm, state.display.theme),
                Listing(state.algorithm),
                [],
            )
            for view in (self.source, self.earlier):
                view.colours.use(dark=state.display.theme is DARK)
        if draft is not before or (is_new and not draft):
            self.source.setPlainText(draft.text if draft else self.listing.text)
            self.source.setReadOnly(not draft)
            self.earlier.setPlainText(draft.earlier if draft else "")
            self.lit, path = [], draft.path if draft else Path(self.listing.path)
            self.file.setText("/".join(path.parts[-1 - (path.name == "fit.py") :]))
            self.file.setToolTip(str(path))
        elif draft and draft.text != self.source.toPlainText():
            self.source.rewrite(draft.text)
        self._draft = draft

    def _on_typing(self) -> None:
        if self._draft and self._draft is self._drafts.draft:
            self._drafts.type(self.source.toPlainText())

    def _edit(self, exercise: bool) -> None:
        top = self.source.verticalScrollBar().value()
        self._drafts.edit_copy(exercise)
        self.source.verticalScrollBar().setValue(top)
        self.source.setFocus()
        lines = self.source.toPlainText().splitlines()
        for place in [place for place, line in enumerate(lines) if "raise NotImplementedError" in line][:exercise]:
            self.source.select_line(place)
            self.source.scroll_to(max(at for at in range(place) if lines[at].lstrip().startswith("def ")) + 2)

    def _make_fresh_copy(self) -> None:
        self._drafts.make_fresh_copy()
        self._shows_earlier.setChecked(True)
        self.source.setFocus()
        self._refresh()

    def _show_parting(self) -> None:
        if self._draft and self._draft.comparison and (scene := self._draft.comparison.parting):
            self._open_scene(Opened(scene, is_left_over=True))

    def _open(self, place: int, name: str) -> None:
        if (helper := self.listing.helper(place, name)) is None:
            return
        self._trail.append(self.source.verticalScrollBar().value())
        if self.listing.include(helper):
            self.source.setPlainText(self.listing.text)
            self.lit = []
        self._refresh()
        self.source.scroll_to(self.listing.rows_of([(helper.path, helper.first)])[0])

    def _go_back(self) -> None:
        self.source.verticalScrollBar().setValue(self._trail.pop())
        self.back.setVisible(bool(self._trail))
