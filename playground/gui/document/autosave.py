"""Keeps a copy of unsaved work, and offers back the copies of windows that were killed."""

import json
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from playground.core import PlaygroundError
from playground.engine.scene import Scene
from playground.files.disk import write_text
from playground.files.scenes import LESSON_SUFFIX, SCENE_SUFFIX, Saved, write_document
from playground.gui.widgets.listening import listen
from playground.interaction.documents import Documents
from playground.interaction.state import State
from playground.lessons.following import Following, with_nothing_removed
from playground.library.sources import Opened, Source, of_course, of_lesson
from playground.qt.places import home

DELAY = 1500
"""Milliseconds, and a tenth of one more for each point: a large scene takes a while to write."""


class Copy:
    """One window's files. Its lock is free again as soon as the process that held it is gone."""

    def __init__(self, stem: Path) -> None:
        self.scene, self.lesson = stem.with_suffix(SCENE_SUFFIX), stem.with_suffix(LESSON_SUFFIX)
        self.whereabouts = stem.with_suffix(".json")
        """The document's own file, and the stage on screen."""
        self.lock = QLockFile(str(stem.with_suffix(".lock")))
        self.lock.setStaleLockTime(0)

    @property
    def files(self) -> list[Path]:
        """One, except from the first release, which kept a lesson and a scene apart."""
        return [path for path in (self.lesson, self.scene) if path.exists()]

    def store(self, work: Saved | None, whereabouts: dict[str, Any]) -> None:
        kept = [] if work is None else [self.scene if isinstance(work, Scene) else self.lesson, self.whereabouts]
        if work is not None:
            write_document(kept[0], work)
            write_text(self.whereabouts, json.dumps(whereabouts))
        for path in {self.scene, self.lesson, self.whereabouts} - set(kept):
            path.unlink(missing_ok=True)

    def open(self) -> Opened:
        found = replace(Source(self.files[0]).open(), name="Recovered", saved_at=None)
        # Without the small file, the work itself is still whole.
        with suppress(OSError, ValueError, LookupError, TypeError, PlaygroundError):
            was = json.loads(self.whereabouts.read_bytes())
            if found.course:
                found = of_course(found.course, was["entry"], was["stage"])
            elif found.lesson:
                found = of_lesson(found.lesson, was["stage"])
            path = Path(was["path"]) if was["path"] else None
            found = replace(found, name=str(was["name"]) or "Recovered", saved_at=path, stamp=was["stamp"])
        return replace(found, is_unsaved=True)


class Autosave(QObject):
    _refused = Signal(str)

    def __init__(self, parent: QObject, state: State, documents: Documents) -> None:
        super().__init__(parent)
        self._state, self._documents, self._folder = state, documents, home() / "autosave"
        with suppress(OSError):  # the first write reports it
            self._folder.mkdir(parents=True, exist_ok=True)
        self._own = Copy(self._folder / uuid.uuid4().hex)
        self._own.lock.tryLock(0)
        self._orphan: Copy | None = None
        self._written: tuple[object, ...] = (None, {})
        self._warned = self._is_closed = False
        self._writer = ThreadPoolExecutor(1, "autosave")
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.write)
        self._refused.connect(self._warn)
        listen(self._schedule, state.changed)
        listen(self._on_document, state.document_changed)

    def _on_document(self) -> None:
        # A copy that outlived a save would be offered as if it were newer.
        (self.write if self._written[0] and not self._state.document.unsaved else self._schedule)()

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start(DELAY + len(self._state.data) // 10)

    def write(self) -> None:
        state, document = self._state, self._state.document
        if self._is_closed:
            return
        if state.draft and state.in_gesture:
            self._schedule()
            return
        work = state.to_save() if document.unsaved or state.in_gesture else None
        path = str(document.path.absolute()) if document.path else ""
        if (marked_up := state.marked_up) and (work or marked_up != document.copied):
            if document.holds_work and isinstance(held := state.content.held, Following):
                marked_up = with_nothing_removed(marked_up, held.lesson)
            # It comes back as a copy, so that saving it cannot overwrite the lesson itself.
            course = state.content.course
            work, path = course.with_lesson(state.content.entry, marked_up) if course else marked_up, ""
        where = (
            {
                "name": document.name,
                "path": path,
                "stamp": document.stamp,
                "stage": state.stage_index,
                "entry": state.content.entry,
            }
            if work
            else {}
        )
        if (work, where) != self._written:
            self._written = (work, where)
            self._writer.submit(self._store, work, where)

    def _store(self, work: Saved | None, whereabouts: dict[str, Any]) -> None:
        try:
            self._own.store(work, whereabouts)
        except (PlaygroundError, OSError) as error:
            self._refused.emit(str(error))

    def _warn(self, reason: str) -> None:
        if not self._warned:
            self._warned = True
            self._state.messages.say(f"Autosave is not working, so save your work yourself. {reason}")

    def flush(self) -> None:
        self.write()
        self._writer.submit(lambda: None).result()

    def close(self) -> None:
        self._timer.stop()
        self._is_closed = True
        self._writer.shutdown()
        with suppress(OSError):
            self._own.store(None, {})
        for copy in filter(None, (self._own, self._orphan)):
            copy.lock.unlock()

    def recover(self) -> None:
        if not self.offer():
            raise PlaygroundError("No window was closed with unsaved work.")

    def offer(self) -> bool:
        """Offer the newest copy that no living window holds. Returns whether there is one."""
        self._orphan = self._orphan or self._claim()
        if self._orphan is None:
            return False
        file = self._orphan.files[0]
        moment = time.strftime("%H:%M on %d %B", time.localtime(file.stat().st_mtime))
        self._state.messages.say(
            f"A window was closed with an unsaved {'lesson' if file == self._orphan.lesson else 'scene'}, "
            f"last changed at {moment}.",
            {"Restore": self._restore, "Discard": self._move_on},
        )
        return True

    def _claim(self) -> Copy | None:
        copies = [Copy(stem) for stem in {path.with_suffix("") for path in self._folder.glob("[!.]*.*")}]
        abandoned = [copy for copy in copies if copy.scene != self._own.scene and copy.lock.tryLock(0)]
        abandoned.sort(key=lambda copy: max((path.stat().st_mtime for path in copy.files), default=0))
        newest = abandoned.pop() if abandoned and abandoned[-1].files else None
        for copy in abandoned:
            copy.lock.unlock()
        return newest

    def _restore(self) -> None:
        if self._orphan and self._documents.replace(self._orphan.open(), whole=True):
            self.flush()
            # The old copy goes only once the new one is on disk.
            if self._own.files:
                self._move_on()

    def _move_on(self) -> None:
        if orphan := self._orphan:
            with suppress(OSError, IndexError):
                orphan.files[0].unlink()
                orphan.whereabouts.unlink()
            orphan.lock.unlock()
        self._orphan = None
        self.offer()
