"""The commands that bring lessons together: stages from one in another, and a teacher's course."""

from dataclasses import replace

from PySide6.QtWidgets import QApplication, QDialog, QDialogButtonBox, QWidget

from playground.core import PlaygroundError
from playground.core.errors import FileProblem
from playground.engine.markup import plain, with_figures
from playground.files.disk import as_file_name
from playground.files.scenes import COURSE_SUFFIX, LESSON_FORMAT, from_json, write_document
from playground.gui.dialogs.gallery import Galleries
from playground.gui.document.exporter import Exporter
from playground.gui.widgets import prompts
from playground.gui.widgets.basic import check_box, column, label, scrolled
from playground.interaction.commands.builder import copied_stage, insert_stages
from playground.interaction.commands.course import course_of
from playground.interaction.session import Session
from playground.lessons.lesson import Lesson, require_teachers
from playground.library.datasets import dataset
from playground.qt.lettering import elided


class StagePicker(QDialog):
    def __init__(self, parent: QWidget, lesson: Lesson) -> None:
        super().__init__(parent)
        self.setWindowTitle(plain(lesson.title))
        self.boxes = []
        for place, stage in enumerate(lesson.stages, start=1):
            has = [name for name, part in (("derivation", stage.derivation), ("question", stage.question)) if part]
            words = elided(" ".join(plain(with_figures(stage.title or stage.words, {})).split()), 380, 13)
            self.boxes.append(check_box(f"{place}. {words}" + f"  ({', '.join(has)})" * bool(has), bool))
        listed = scrolled(column(*self.boxes, None, spacing=8), "paper")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(label("Tick the stages to take."), listed, buttons, margins=(16, 14)))
        self.resize(640, 460)

    @property
    def chosen(self) -> list[int]:
        return [at for at, box in enumerate(self.boxes) if box.isChecked()]


class Courses:
    def __init__(self, window: QWidget, session: Session, galleries: Galleries, exporter: Exporter) -> None:
        self._window, self._session, self._galleries, self._exporter = window, session, galleries, exporter
        self._state, self._documents = session.state, session.documents

    def copy_stage(self) -> None:
        QApplication.clipboard().setText(copied_stage(self._state))
        self._state.messages.say("Copied the stage. In the builder, Teach ▸ Stage ▸ Paste the stage puts it in.")

    def paste_stage(self) -> None:
        text = QApplication.clipboard().text()
        if LESSON_FORMAT not in text[:80] or not isinstance(found := from_json("The clipboard", text, dataset), Lesson):
            raise PlaygroundError("There is no stage to paste. Copy one with Teach ▸ Stage ▸ Copy the stage.")
        require_teachers(found)
        insert_stages(self._state, found, range(len(found.stages)))

    def take_stages(self) -> None:
        if self._documents.start_building() and (entry := self._galleries.pick_lesson("Take stages from")):
            require_teachers(entry.lesson)
            if prompts.answer(picker := StagePicker(self._window, entry.lesson)) and picker.chosen:
                insert_stages(self._state, entry.lesson, picker.chosen)

    def new(self) -> None:
        if entry := self._galleries.pick_lesson("The course's first lesson"):
            self._documents.new_course(replace(entry, chapter="Week 1"))
            if self._state.content.course:
                self.edit()

    def edit(self) -> None:
        from playground.gui.lesson.course_dialog import CourseDialog

        prompts.answer(CourseDialog(self._window, self._session, self._galleries))

    def save_for_students(self) -> None:
        course, own = course_of(self._state), self._state.document.path
        if path := prompts.file_to_save(
            self._window, "Save for students", f"{self._documents.stem} students", COURSE_SUFFIX
        ):
            if own and path.resolve() == own.resolve():
                raise FileProblem(
                    "That is your own copy, whose solutions and notes would be lost. Choose another name."
                )
            write_document(path, course.for_students())
            self._state.messages.say(f"Saved {path}. Your own lessons there have no notes and no solutions.")

    def export(self) -> None:
        from playground.export.lesson_pages import of_course

        course = course_of(self._state)
        if path := prompts.file_to_save(self._window, "Export the course", self._documents.stem, ".pptx", ".pdf"):
            self._exporter.write(path, lambda _: of_course(course))

    def export_site(self) -> None:
        from playground.export.web import runtime

        course = course_of(self._state)
        runtime.require()
        if place := prompts.folder_to_open(self._window, "The folder to put the site in"):
            site = place / as_file_name(self._documents.stem)
            if not site.exists() or prompts.choice(self._window, f"Replace the pages in “{site}”?", ["Replace"]):
                self._exporter.write_live(site, course, self._exporter.options())
