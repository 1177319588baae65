"""The user's own code: the file that is being edited, its autosave, and running it. Opening it never runs it."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count, takewhile
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from playground.core import Algorithm, PlaygroundError
from playground.engine import pane_edits
from playground.engine.compute.faults import CodeError, Halted
from playground.engine.compute.worker import Worker
from playground.engine.printing import Printed, new_log, printing_to
from playground.engine.scene import MAX_PANES
from playground.files.disk import make_folder, read_text, stamp_of, write_text
from playground.gui.widgets import prompts
from playground.gui.widgets.background import in_background
from playground.interaction.commands.model import choose_algorithm
from playground.interaction.front import Cancelled, Result
from playground.interaction.state import State
from playground.plugins import loading
from playground.plugins.copies import id_for, source_of_copy
from playground.plugins.exercises import Comparison, compare
from playground.plugins.old_copies import is_outdated, original_of
from playground.plugins.process import connection, stand_in
from playground.qt.places import home

AUTOSAVE, WATCH = 600, 500
"""Milliseconds."""
_EXERCISE = "_exercise"
OUTDATED = (
    "An earlier release made this copy, so it may no longer run. Fresh copy makes a new one, with yours beside it."
)


def _own_file(name: str, exercise: bool = False, edition: int = 1) -> Path:
    stem = f"my_{name.removeprefix('my-').replace('-', '_')}{_EXERCISE * exercise}"
    return home() / "code" / f"{stem}{f'_{edition}' * (edition > 1)}.py"


def _editions(name: str, exercise: bool) -> list[Path]:
    """The user's copies of an algorithm, oldest first. Starting again makes another, so that none is lost."""
    return list(takewhile(Path.exists, (_own_file(name, exercise, edition) for edition in count(1))))


@dataclass
class Draft:
    path: Path
    text: str
    stamp: str
    id: str
    """Of the algorithm that it defines."""
    is_saved: bool = True
    ran: str | None = None
    """The text that was last run. An error or a verdict is about that text, and no other."""
    error: CodeError | None = None
    """From loading it, or from comparing it."""
    old_fault: BaseException | None = None
    """That of the picture which was on show when it was last run."""
    printed: Printed = field(default_factory=new_log)
    comparison: Comparison | None = None
    earlier: str = ""
    """The text of the copy that this one has taken over from."""
    _original: str = ""

    @property
    def original(self) -> str:
        """It is remembered, as the line that names it may be typed over."""
        self._original = original_of(self.text) or self._original
        return self._original

    @property
    def is_exercise(self) -> bool:
        return "exercise=True" in self.text or _EXERCISE in self.path.stem


class Drafts(QObject):
    changed = Signal()

    def __init__(self, window: QWidget, state: State, worker: Worker) -> None:
        super().__init__(window)
        self._window, self._state, self._worker = window, state, worker
        self._drafts: dict[Path, Draft] = {}
        self._opened: Draft | None = None
        """A copy that is being edited while its original is still on show."""
        self._running = False
        self._saving = QTimer(self, singleShot=True, interval=AUTOSAVE)
        self._saving.timeout.connect(partial(state.messages.attempt, self.save))
        self._watch = QTimer(self, interval=WATCH)
        self._watch.timeout.connect(partial(state.messages.attempt, self._reload_changed))
        self._watch.start()

    @property
    def draft(self) -> Draft | None:
        """That of the algorithm on show."""
        name = self._state.pane.algorithm
        if self._opened and name in (self._opened.original, self._opened.id):
            return self._opened
        is_own = re.fullmatch(r"my-[a-z0-9-]{1,60}", name) and _own_file(name).is_file()
        if path := loading.FILES.get(name) or (_own_file(name) if is_own else None):
            try:
                return self._draft_at(path, name)
            except PlaygroundError:
                return None
        return None

    def _draft_at(self, path: Path, name: str) -> Draft:
        if path not in self._drafts:
            self._drafts[path] = Draft(path, read_text(path), stamp_of(path), name)
        return self._drafts[path]

    def edit_copy(self, exercise: bool = False) -> None:
        """Earlier work on it is taken up again."""
        name = self._state.pane.algorithm
        self._open((_editions(name, exercise) or [_own_file(name, exercise)])[-1], name, exercise)
        if self._opened and is_outdated(self._opened.text):
            self._opened.error, self._opened.ran = CodeError(OUTDATED), self._opened.text
            self.changed.emit()

    def make_fresh_copy(self) -> None:
        """Beside the old one, which is left as it is."""
        if draft := self.draft:
            name, exercise = draft.original, draft.is_exercise
            self.save()
            self.back_to_original()
            self._open(_own_file(name, exercise, len(_editions(name, exercise)) + 1), name, exercise, draft.text)

    def _open(self, path: Path, name: str, exercise: bool, earlier: str = "") -> None:
        connection.running_child()
        if not path.exists():
            self._drafts.pop(path, None)
            make_folder(path.parent)
            write_text(path, source_of_copy(name, path, exercise))
        self._opened = self._draft_at(path, id_for(path))
        older = [each for each in _editions(name, exercise) if each != path]
        self._opened.earlier = earlier or (read_text(older[-1]) if older else "")
        self.changed.emit()

    def type(self, text: str) -> None:
        if (draft := self.draft) and text != draft.text:
            draft.text, draft.is_saved = text, False
            self._saving.start()
            self.changed.emit()

    def save(self) -> None:
        for draft in self._drafts.values():
            if not draft.is_saved:
                self._save(draft)

    @staticmethod
    def _save(draft: Draft) -> None:
        make_folder(draft.path.parent)
        write_text(draft.path, draft.text)
        draft.stamp, draft.is_saved = stamp_of(draft.path), True

    def may_close(self) -> bool:
        """Code that cannot be kept in its usual place is offered another."""
        for draft in [each for each in self._drafts.values() if not each.is_saved]:
            try:
                self._save(draft)
            except PlaygroundError as problem:
                chosen = prompts.choice(self._window, f"Your code is not saved. {problem}", ["Save as…", "Discard"])
                path = chosen == "Save as…" and prompts.file_to_save(
                    self._window, "Save your code", draft.path.stem, ".py"
                )
                if path:
                    write_text(path, draft.text)
                elif chosen != "Discard":
                    return False
        return True

    def close(self) -> None:
        self._watch.stop()
        self.save()

    def _reload_changed(self) -> None:
        """What another editor has saved runs only if the user has run that file before."""
        if self._running or self._state.in_gesture or not (draft := self.draft):
            return
        if (stamp := stamp_of(draft.path)) not in ("", draft.stamp):
            draft.stamp = stamp
            draft.text, draft.is_saved = read_text(draft.path), True
            self.changed.emit()
            if loading.FILES.get(self._state.pane.algorithm) == draft.path:
                self.run()

    def run(self) -> None:
        if self._running or not (draft := self.draft):
            return
        self.save()
        draft.ran, draft.error, draft.comparison, draft.printed = draft.text, None, None, new_log()
        self._running, frame = True, self._state.pane_frame
        draft.old_fault = frame.fault if frame else None
        self.changed.emit()

        def load() -> Algorithm:
            with printing_to(draft.printed):
                return stand_in.load_file(draft.path)

        try:
            self._worker.free_the_child()
            algorithm = self._waiting_for("Running your code", load)
            if algorithm.key_function and algorithm.copied_from:
                self._compare(algorithm, draft)
            self._show(algorithm, draft)
        except (PlaygroundError, CodeError) as error:
            draft.error = loading.in_words(error, draft.path)
        finally:
            self._running = False
        self.changed.emit()

    def _compare(self, algorithm: Algorithm, draft: Draft) -> None:
        """It comes before the picture, so that code which never ends has to be stopped only once."""
        try:
            draft.comparison = self._waiting_for("Comparing", partial(compare, algorithm))
        except Halted:
            raise
        except (PlaygroundError, CodeError) as error:
            draft.error = loading.in_words(error, draft.path)

    def _waiting_for(self, words: str, work: Callable[[], Result]) -> Result:
        try:
            return in_background(self._window, words, lambda _: work())
        except Cancelled:
            raise connection.halt() from None

    def ask_for_plugin(self) -> None:
        if path := prompts.plugin_to_run(self._window):
            with suppress(CodeError):
                self._worker.free_the_child()
                choose_algorithm(
                    self._state, self._waiting_for(f"Running {path.name}", partial(stand_in.load_file, path)).id
                )
                self._state.refit()

    def _show(self, algorithm: Algorithm, draft: Draft) -> None:
        """It takes the place and the settings of the pane that it was edited in."""
        state, draft.id = self._state, algorithm.id
        shown = [pane.algorithm for pane in state.scene.panes]
        if algorithm.id in shown and state.pane.algorithm != algorithm.id:
            state.choose_pane(shown.index(algorithm.id))
        params = {name: value for name, value in state.pane.params.items() if name in algorithm.parameters}
        state.edit(state.scene.with_pane(state.pane_index, algorithm=algorithm.id, params=params))
        state.refit()

    def _place_of(self, name: str) -> int | None:
        return next((at for at, pane in enumerate(self._state.scene.panes) if pane.algorithm == name), None)

    @property
    def is_beside_original(self) -> bool:
        draft = self.draft
        return bool(draft) and all(self._place_of(name) is not None for name in (draft.id, draft.original))  # type: ignore[union-attr]

    def set_beside_original(self, on: bool) -> None:
        state, draft = self._state, self.draft
        if draft and on and self._place_of(draft.id) is None:
            self.run()
        if draft and (own := self._place_of(draft.id)) is not None:
            scene, other = state.scene, self._place_of(draft.original)
            if on and other is None and len(scene.panes) < MAX_PANES:
                pane = replace(scene.panes[own], algorithm=draft.original)
                state.edit(replace(scene, panes=(*scene.panes, pane)))
            elif not on and other is not None:
                state.edit(pane_edits.without_pane(scene, other))
        self.changed.emit()

    def back_to_original(self) -> None:
        state, draft, self._opened = self._state, self.draft, None
        if draft and (own := self._place_of(draft.id)) is not None:
            is_beside = self._place_of(draft.original) is not None
            scene = state.scene
            state.edit(
                pane_edits.without_pane(scene, own) if is_beside else scene.with_pane(own, algorithm=draft.original)
            )
        self.changed.emit()
