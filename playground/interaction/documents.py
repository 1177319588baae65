"""Saving, and replacing one document by another. Whatever would lose the user's work goes through here."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from psygnal import Signal

from playground.core import Dataset, PlaygroundError
from playground.engine import pane_edits
from playground.engine.markup import plain
from playground.files import progress
from playground.files.disk import stamp_of
from playground.files.scenes import COURSE_SUFFIX, LESSON_SUFFIX, SCENE_SUFFIX, write_document
from playground.interaction.answering import Answering
from playground.interaction.commands.builder import build, keep_changes, require_editable, stop_building
from playground.interaction.commands.course import following_entry, open_entry
from playground.interaction.commands.stages import present
from playground.interaction.front import Front
from playground.interaction.handing_in import save_answers, take_up_answers, with_own_points
from playground.interaction.state import State
from playground.lessons.course import Course, Entry
from playground.lessons.following import Following
from playground.lessons.lesson import Lesson, Stage
from playground.lessons.lettering import in_letter
from playground.lessons.revising import REVIEW, is_mastered, missed, review_of
from playground.library.sources import Opened, example_in, of_course, of_dataset, of_lesson, onto
from playground.library.variants import for_second_try

COPY, KEEP, LEAVE_OUT = "Save a copy…", "Put them in the lesson", "Leave them out"
CHANGES_QUESTION = "The changes made while following or presenting are not part of the lesson. Keep them?"
ANSWERS_QUESTION = "Your answers could not be kept on this computer. Save them to a file?"


class Documents:
    saved = Signal(object, bool)
    """The file, and whether it holds a lesson."""

    def __init__(self, state: State, front: Front, answering: Answering) -> None:
        self._state, self._front, self._answering = state, front, answering

    def may_give_up(self, settings_come_along: bool = False) -> bool:
        """A lecture moves from demo to demo, so a moved slider alone is no reason to ask, if it stays moved."""
        state = self._state
        state.commit()
        document = state.document
        if self._answering.kept.is_unkept:
            chosen = self._front.choice(ANSWERS_QUESTION, ["Save answers…", "Discard"])
            if chosen is None or (chosen != "Discard" and not self.save_answers()):
                return False
        if document.holds_work or (document.unsaved and not (settings_come_along or state.lesson)):
            question = f"Save the {self._kind[0]} first?"
            chosen = self._front.choice(question, ["Save", "Discard"])
            if chosen != "Save" or not self._save_itself():
                return chosen == "Discard"
        return not document.holds_markup or self._settle_changes([COPY, "Discard"])

    def _settle_changes(self, answers: list[str]) -> bool:
        """Asks what becomes of the changes that lie over a lesson. Returns False if the user cancels."""
        chosen = self._front.choice(CHANGES_QUESTION, answers)
        if chosen == KEEP:
            keep_changes(self._state)
        return self._save_copy() if chosen == COPY else chosen is not None

    def _save_copy(self) -> bool:
        held = self._state.content.held
        assert isinstance(held, Following)
        if path := self._front.file_to_save("Save a copy", f"{self.stem} copy", LESSON_SUFFIX):
            write_document(path, copy := held.written_in())
            self._state.note_copied(copy)
            self.saved.emit(path, True)
        return path is not None

    def start_building(self) -> bool:
        """What was done to a built-in lesson comes along, since the builder works on a copy of it."""
        state = self._state
        state.commit()
        require_editable(state)
        if state.document.is_built_in:
            keep_changes(state)
        elif state.document.holds_markup and not self._settle_changes([COPY, KEEP, LEAVE_OUT]):
            return False
        build(state)
        return True

    def toggle_building(self) -> None:
        if self._state.content.building:
            stop_building(self._state)
        else:
            present(self._state, False)
            self.start_building()

    def replace(self, opened: Opened, whole: bool = False) -> bool:
        """While a lesson is being built, points and scenes go into its stage, unless the `whole` is to be replaced."""
        state = self._state
        state.commit()
        if state.content.building and not (whole or opened.lesson):
            if allowed := self._may_give_up_the_stage():
                state.take_points(onto(state.scene, opened))
        elif allowed := self.may_give_up(settings_come_along=not (opened.lesson or opened.stamp)):
            state.replace_document(onto(state.own_scene(), with_own_points(opened, self._front.home)))
        return allowed

    def _may_give_up_the_stage(self) -> bool:
        state, stages = self._state, self._state.lesson.stages if self._state.lesson else ()
        is_shared = sum(stage.scene.data == state.data for stage in stages) > 1
        if not state.origin.is_edited(state.scene) or ((is_shared or not len(state.data)) and not state.scene.ink):
            return True
        return self._front.choice("Replace this stage's points and ink?", ["Replace"]) is not None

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
        empty = replace(empty, viewport=self._state.display.own_house.viewport or empty.viewport)
        self.replace(Opened(replace(empty, hide_model=False, step=None, probe=None), is_left_over=True), whole=True)

    def open_dataset(self, name: str) -> None:
        self.replace(of_dataset(name))

    def open_example(self) -> None:
        state = self._state
        scene = state.scene if state.content.building else state.own_scene()
        state.messages.attempt(lambda: self.replace(example_in(scene, min(state.pane_index, len(scene.panes) - 1))))

    def open_lesson(self, lesson: Lesson, stage: int = 0) -> None:
        """A built-in one."""
        self.replace(of_lesson(in_letter(lesson, self._state.display.own_house.letter), stage))

    def open_entry(self, place: int) -> None:
        """Of the course that is open."""
        self._state.commit()
        if not self._state.document.holds_markup or self._settle_changes([COPY, KEEP, "Discard"]):
            open_entry(self._state, place)
            self._answering.offer_to_go_on()

    def open_next_lesson(self) -> None:
        if self._state.content.course:
            self.open_entry(self._state.content.entry + 1)
        elif entry := following_entry(self._state):
            self.open_lesson(entry.lesson)

    def new_course(self, first: Entry) -> None:
        if self.replace(replace(of_course(Course("My course", (first,))), is_unsaved=True)):
            stop_building(self._state)

    def missed(self, lessons: Iterable[Lesson]) -> list[Stage]:
        home, reviewed = self._front.home, progress.kept(self._front.home, REVIEW)
        return [stage for each in lessons for stage in missed(each, progress.kept(home, each), reviewed)]

    def review(self, lessons: Iterable[Lesson]) -> None:
        """Asks again what was missed in them, on other points where a question allows that."""
        stages, home = [for_second_try(stage) for stage in self.missed(lessons)], self._front.home
        sheet = progress.kept(home, REVIEW)
        progress.keep(home, REVIEW, replace(sheet, answers={k: v for k, v in sheet.answers.items() if is_mastered(v)}))
        if stages and self.replace(of_lesson(review_of(stages))):
            self._answering.catch_up()

    def save_answers(self) -> Path | None:
        return save_answers(self._answering.kept, self._front)

    def open_answers(self, path: Path) -> None:
        assert self._state.lesson
        try:
            take_up_answers(self._answering.kept, self._state.lesson, path)
        finally:
            self._open_again()

    def identify(self, student_id: str) -> None:
        if not student_id.strip():
            raise PlaygroundError("Type your student ID, as your teacher has it.")
        self._answering.keep(student_id=student_id.strip())
        self._open_again()

    def _open_again(self) -> None:
        """With the student's own points. A students' copy holds no work but the answers, which stay."""
        state = self._state
        if state.lesson and state.lesson.handout and not state.content.course:
            opened = replace(of_lesson(state.lesson, state.stage_index), name=state.document.name)
            own = with_own_points(opened, self._front.home, self._answering.sheet.student_id)
            state.replace_document(own, undoable=False)
        else:
            self._answering.start_afresh()

    @property
    def _kind(self) -> tuple[str, str]:
        if self._state.content.course:
            return "course", COURSE_SUFFIX
        return ("lesson", LESSON_SUFFIX) if self._state.lesson else ("scene", SCENE_SUFFIX)

    @property
    def stem(self) -> str:
        state = self._state
        if (course := state.content.course) and not state.document.path:
            return course.title[:80] or "course"
        if state.lesson and not state.document.path:
            return plain(state.lesson.title)[:80] or "lesson"
        return Path(state.document.name).stem or state.pane.algorithm

    def save(self, ask: bool = False) -> bool:
        """What was done while following a lesson goes into its file only if the user says so."""
        state = self._state
        state.commit()
        document, held = state.document, state.content.held
        if document.is_built_in:
            keep_changes(state)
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
            if (chosen := self._front.choice(question, ["Save as…", "Overwrite"])) is None:
                return False
            path = path if chosen == "Overwrite" else None
        what, suffix = self._kind
        if path := path or self._front.file_to_save(f"Save the {what}", self.stem, suffix):
            write_document(path, state.to_save())
            state.note_saved(path, stamp_of(path))
            self.saved.emit(path, state.lesson is not None)
        return path is not None
