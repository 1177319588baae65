"""Marking a class: question by question, through each student's answer."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QDialog, QLabel, QLineEdit, QListWidget, QSizePolicy, QWidget

from playground.core import PlaygroundError, count, number
from playground.draw.theme import DARK
from playground.engine.arithmetic import as_typed, typed_number
from playground.engine.markup import escaped, plain
from playground.export.feedback import answer_frame, answer_in_words, write_feedback
from playground.export.options import ExportOptions
from playground.export.renderer import Renderer
from playground.gui.preferences import recall, remember
from playground.gui.widgets import prompts
from playground.gui.widgets.background import in_background, with_progress
from playground.gui.widgets.basic import Dropdown, button, column, framed, label, row, scrolled, with_properties
from playground.gui.widgets.texts import RichLabel, TextArea
from playground.interaction.front import Cancelled
from playground.interaction.state import State
from playground.lessons.lesson import Lesson
from playground.marking.book import Book
from playground.marking.mark_sheet import Row, rows_of, table_of, write_marks
from playground.marking.marking import Marking, Script, require_key
from playground.marking.roster import Roster, read_roster
from playground.marking.submissions import submissions
from playground.qt.places import home

BEGIN = "Open the zip or the folder that holds your students' answers."


class MarkingView(QDialog):
    def __init__(self, parent: QWidget, state: State, lesson: Lesson, stem: str) -> None:
        require_key(lesson)
        book = Book(home(), lesson)
        super().__init__(parent)
        self.setWindowTitle(f"Marking {plain(lesson.title)}")
        self._state, self._stem, self._renderer = state, stem, Renderer(ExportOptions())
        self._marking, self._rows = Marking(lesson, [], book), list[Row]()
        self._roster: Roster | None = None
        self._is_filling = False
        names = {
            at: f"Q{at + 1}  {' '.join(plain(each.prompt).split())[:70]}" for at, each in enumerate(lesson.questions)
        }
        self.question, self.students = (
            Dropdown("Question", names),
            with_properties(QListWidget(), accessibleName="Students"),
        )
        self.question.chosen.connect(self._list)
        self.students.currentRowChanged.connect(self._show)
        self.prompt, self.answer = RichLabel(state, "Prompt", 14, bold=True), RichLabel(state, "Answer")
        self.picture = with_properties(QLabel(), accessibleName="Picture", alignment=Qt.AlignmentFlag.AlignCenter)
        self.picture.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.marks, self._out_of = with_properties(QLineEdit(), accessibleName="Marks", fixedWidth=90), label()
        self.marks.textEdited.connect(partial(self._attempt, self._give_if_whole))
        self.marks.returnPressed.connect(partial(self._attempt, self._go_on))
        self.comment = TextArea(placeholderText="A comment for the student", tabChangesFocus=True)
        with_properties(self.comment, accessibleName="Comment", fixedHeight=64)
        self.comment.textChanged.connect(partial(self._attempt, self._give))
        self.remarks, self.status = (
            label(wrap=True),
            with_properties(label(BEGIN, "muted", True), accessibleName="Status"),
        )
        self._lay_out()
        self._list()
        QTimer.singleShot(0, self, partial(self._attempt, self._resume))

    def _lay_out(self) -> None:
        def command(text: str, action: Callable[[], object], kind: str = "", tip: str = "") -> QWidget:
            return button(text, partial(self._attempt, action), kind, tip)

        self._as_now = command("Mark all against the question as it is now", self._accept_changes)
        self._same_lesson = command("That is this lesson, under another title", self._accept_title)
        self._outputs = [
            command("Write feedback…", self._write_feedback, tip="A PDF for each student"),
            command("Save the marks…", self._save, "primary", "As a workbook, or as CSV for a gradebook"),
        ]
        sources = row(
            command("Open a zip…", self._ask_for_zip), command("Open a folder…", self._ask_for_folder),
            command("Roster…", self._ask_for_roster, tip="The class list, as your gradebook exports it"), self.status,
        )  # fmt: skip
        sources.setStretchFactor(self.status, 1)
        self._words = scrolled(column(self.prompt, self.answer, None), "paper")
        go_on = command("Next to mark", self._go_on, tip="The next answer that has no marks (Enter)")
        giving = row(label("Marks"), self.marks, self._out_of, self._as_now, self._same_lesson, None, go_on)
        self._work = framed(work := column(self._words, self.picture, self.remarks, giving, self.comment))
        work.setStretchFactor(self._words, 1)
        work.setStretchFactor(self.picture, 3)
        body = row(listed := column(self.question, self.students), self._work, spacing=14)
        body.setStretchFactor(listed, 2)
        body.setStretchFactor(self._work, 5)
        foot = row(button("Close", self.reject), None, *self._outputs)
        self.setLayout(column(sources, body, foot, margins=(16, 12), spacing=10))
        self.resize(self.screen().availableSize().boundedTo(self.parentWidget().size()) * 0.92)  # type: ignore[union-attr]

    def _attempt(self, action: Callable[[], object], *_: object) -> None:
        try:
            with suppress(Cancelled):
                action()
        except PlaygroundError as problem:
            self.status.setText(str(problem))

    def _remembered(self, what: str) -> str:
        return f"marking/{self._marking.book.path.stem} {what}"

    def _resume(self) -> None:
        """With the files that were being marked before."""
        for what, use in (("roster", self._use_roster), ("answers", self._open)):
            if (path := recall(self._remembered(what))) and Path(path).exists():
                use(Path(path))

    def _ask_for_zip(self) -> None:
        if path := prompts.file_to_open(
            self, "The zip of answers", "Zips and answers (*.zip *.answers);;All files (*)"
        ):
            self._open(path)

    def _ask_for_folder(self) -> None:
        if path := prompts.folder_to_open(self, "The folder of answers"):
            self._open(path)

    def _ask_for_roster(self) -> None:
        if path := prompts.file_to_open(
            self, "The roster", "Tables (*.csv *.tsv *.txt *.xlsx *.xls *.ods);;All files (*)"
        ):
            self._use_roster(path)

    def _open(self, path: Path) -> None:
        own = [Path(each) for what in ("roster", "marks", "feedback") if (each := recall(self._remembered(what)))]
        own = [each for each in (*own, self._state.document.path) if each and each != path]
        lesson, book = self._marking.lesson, self._marking.book
        self._marking = in_background(
            self, "Marking", lambda progress: Marking(lesson, submissions([path], own), book, progress)
        )
        remember(self._remembered("answers"), str(path))
        self._take_stock()

    def _use_roster(self, path: Path) -> None:
        self._roster = read_roster(path)
        remember(self._remembered("roster"), str(path))
        self._take_stock()

    def _take_stock(self) -> None:
        rows = rows_of(self._marking, self._roster) if self._marking.scripts else []
        self._rows = [each for each in rows if each.script or each.notes]
        self._list()

    @property
    def _place(self) -> int:
        return self.question.currentIndex()

    @property
    def _script(self) -> Script | None:
        return self._rows[at].script if 0 <= (at := self.students.currentRow()) < len(self._rows) else None

    def _waiting(self) -> list[tuple[int, int]]:
        """The question and the row of each answer that has no marks yet."""
        marking, scripts = self._marking, [(at, each.script) for at, each in enumerate(self._rows) if each.script]
        return [
            (place, at) for place in range(len(marking.questions)) for at, script in scripts
            if marking.is_marked(script) and marking.grade(script, place).marks is None
        ]  # fmt: skip

    def _entry(self, each: Row) -> str:
        if (script := each.script) is None:
            return f"{each.name}  ·  missing"
        marks, is_marked = self._marking.grade(script, self._place).marks, self._marking.is_marked(script)
        outcome = number(marks) if marks is not None else "to mark" if is_marked else "not marked"
        return f"{each.name}  ·  {outcome}{'  ·  identical' * (self._place in script.twins)}"

    def _list(self, *_: object) -> None:
        at = max(self.students.currentRow(), 0)
        self.students.blockSignals(True)
        self.students.clear()
        self.students.addItems([self._entry(each) for each in self._rows])
        self.students.setCurrentRow(min(at, len(self._rows) - 1))
        self.students.blockSignals(False)
        for part in (self._work, *self._outputs):
            part.setEnabled(bool(self._rows))
        self._show()
        self._count()

    def _count(self) -> None:
        if scripts := self._marking.scripts:
            missing, unread = (
                sum(not each.script for each in self._rows),
                len(scripts) - sum(map(self._marking.is_marked, scripts)),
            )
            parts = [count(len(scripts), "file"), *[f"{unread} not marked"] * bool(unread)]
            parts += [f"{count(missing, 'student')} missing"] * bool(missing)
            self.status.setText(f"{', '.join(parts)}. {count(len(self._waiting()), 'answer')} left for you to mark.")

    def _show(self, *_: object) -> None:
        marking, script, place = self._marking, self._script, self._place
        grade, question = marking.grade(script, place) if script else None, marking.questions[place]
        notes = self._rows[self.students.currentRow()].notes if self._rows else []
        if script:
            notes = [marking.problem(script), *marking.remarks(script, place), *script.notes, *notes]
        self.prompt.show_text(question.prompt)
        words = answer_in_words(script.stages[place], script.answers[place]) if script else ""
        self.answer.show_text("\n".join(filter(None, [words, grade.feedback if grade else "", self._solution()])))
        self.remarks.setText(" ".join(filter(None, notes)))
        self._out_of.setText(f"of {number(question.weight)}")
        self._is_filling = True
        self.marks.setText(as_typed(grade.marks) if grade and grade.is_by_hand and grade.marks is not None else "")
        automatic = (
            script.grades[place].marks if script and grade and grade.is_by_hand else grade.marks if grade else None
        )
        self.marks.setPlaceholderText("" if automatic is None else f"Auto {number(automatic)}")
        self.comment.setPlainText(grade.comment if grade else "")
        self._is_filling = False
        for part in (self.marks, self.comment):
            part.setEnabled(script is not None)
        self._as_now.setVisible(bool(grade and grade.as_now is not None))
        self._same_lesson.setVisible(bool(script and script.other_lesson and not marking.is_marked(script)))
        self.picture.setVisible(question.kind != "write" or question.varies)
        QTimer.singleShot(0, self, partial(self._attempt, self._draw))

    def _solution(self) -> str:
        question = self._marking.questions[self._place]
        right = [each.text for each in question.options if each.right and question.kind == "choose"]
        if question.kind == "number" and not question.fact and question.value is not None:
            right.append(escaped(as_typed(question.value)))
        return f"*Your key:* {words}" if (words := "\n".join([*right, question.solution]).strip()) else ""

    def _draw(self) -> None:
        self.picture.clear()
        if (script := self._script) and script.submission.sheet and self.picture.isVisible():
            ratio, size = self.devicePixelRatio(), self.picture.size()
            pixels = max(round(ratio * size.width()), 200), max(round(ratio * size.height()), 150)
            background = "dark" if self._state.display.theme is DARK else "light"
            self._renderer.use(ExportOptions(pixels, background, 1.4, title=False, charts=False))
            frame = answer_frame(self._renderer, script.stages[self._place], script.answers[self._place])
            (picture := QPixmap.fromImage(self._renderer.image(frame))).setDevicePixelRatio(ratio)
            self.picture.setPixmap(picture)

    def resizeEvent(self, event: object) -> None:
        QTimer.singleShot(0, self, partial(self._attempt, self._draw))

    def _give(self) -> None:
        if (script := self._script) and not self._is_filling:
            marks = typed_number(self.marks.text()) if self.marks.text().strip() else None
            self._marking.give(script, self._place, marks, self.comment.toPlainText())
            self.students.currentItem().setText(self._entry(self._rows[self.students.currentRow()]))
            self._count()

    def _give_if_whole(self) -> None:
        """Half of a number, such as 1/, is no mistake yet."""
        if not self.marks.text().strip().endswith(("/", "*", "+", "-")) and self.marks.text().strip() not in (".", ","):
            self._give()

    def _go_on(self) -> None:
        if self.marks.isModified():
            self._give()
        now, waiting = (self._place, self.students.currentRow()), self._waiting()
        later = (now[0], now[1] + 1) if now[1] + 1 < len(self._rows) else ((now[0] + 1) % self.question.count(), 0)
        place, at = next((each for each in waiting if each > now), waiting[0] if waiting else later)
        self.question.setCurrentIndex(place)
        self.students.setCurrentRow(at)
        self._list()
        self.marks.setFocus()

    def _accept_changes(self) -> None:
        self._marking.accept_changes(self._place)
        self._list()

    def _accept_title(self) -> None:
        if script := self._script:
            self._marking.accept_title(script)
            self._take_stock()

    def _save(self) -> None:
        if path := prompts.file_to_save(self, "Save the marks", f"{self._stem} marks", ".xlsx", ".csv"):
            write_marks(path, table_of(self._marking, self._roster))
            remember(self._remembered("marks"), str(path))
            left = f" {count(len(waiting), 'answer')} still to mark." if (waiting := self._waiting()) else ""
            self.status.setText(f"Saved {path}.{left}")

    def _write_feedback(self) -> None:
        if folder := prompts.folder_to_open(self, "The folder for the feedback"):
            with with_progress(self, "Writing feedback", "Student") as (pulse, progress):
                files = write_feedback(
                    folder, self._marking, self._rows, Renderer(ExportOptions(), pulse=pulse), progress
                )
            remember(self._remembered("feedback"), str(folder))
            self.status.setText(f"Wrote {count(len(files), 'PDF')} in {folder}.")

    def reject(self) -> None:
        question = "Your marks and comments could not be kept on this computer. Close all the same?"
        if not self._marking.book.is_unwritten or prompts.choice(self, question, ["Close"]):
            super().reject()
