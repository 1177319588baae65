"""Keeps a copy of unsaved work, and offers back the copies of windows that were killed."""

import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from playground.core import PlaygroundError
from playground.engine.lesson import Lesson
from playground.engine.scene import Scene
from playground.files.scenes import LESSON_SUFFIX, SCENE_SUFFIX, write_document
from playground.gui.documents import Documents
from playground.gui.preferences import home
from playground.gui.state import State
from playground.library.sources import Source

DELAY = 1500
"""Milliseconds, and a tenth of one more for each point: a large scene takes a while to write."""


class Copy:
    """One window's files. Its lock is free again as soon as the process that held it is gone."""

    def __init__(self, stem: Path) -> None:
        self.scene, self.lesson = stem.with_suffix(SCENE_SUFFIX), stem.with_suffix(LESSON_SUFFIX)
        self.lock = QLockFile(str(stem.with_suffix(".lock")))
        self.lock.setStaleLockTime(0)

    @property
    def files(self) -> list[Path]:
        return [path for path in (self.lesson, self.scene) if path.exists()]

    def discard(self) -> None:
        with suppress(OSError):
            for path in self.files:
                path.unlink()
        self.lock.unlock()


class Autosave(QObject):
    _refused = Signal(str)

    def __init__(self, state: State, documents: Documents) -> None:
        super().__init__(state)
        self._state, self._documents, self._folder = state, documents, home() / "autosave"
        with suppress(OSError):  # the first write reports it
            self._folder.mkdir(parents=True, exist_ok=True)
        self._own = Copy(self._folder / uuid.uuid4().hex)
        self._own.lock.tryLock(0)
        self._orphan: Copy | None = None
        self._written: dict[Path, Scene | Lesson | None] = {}
        self._warned = False
        self._writer = ThreadPoolExecutor(1, "autosave")
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.write)
        self._refused.connect(self._warn)
        state.changed.connect(self._schedule)
        state.mode_changed.connect(self._schedule)

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start(DELAY + len(self._state.data) // 10)

    def write(self) -> None:
        state, course = self._state, self._state.course
        if state.in_gesture:
            self._schedule()
            return
        wanted: dict[Path, Scene | Lesson | None] = {
            self._own.scene: state.on_screen() if state.unsaved else None,
            self._own.lesson: course.lesson if course and course.unsaved else None,
        }
        for path, document in wanted.items():
            if document != self._written.get(path):
                self._writer.submit(self._store, path, document)
        self._written = wanted

    def _store(self, path: Path, document: Scene | Lesson | None) -> None:
        try:
            write_document(path, document) if document else path.unlink(missing_ok=True)
        except (PlaygroundError, OSError) as error:
            self._refused.emit(str(error))

    def _warn(self, reason: str) -> None:
        if not self._warned:
            self._warned = True
            self._state.noticed.emit(f"Autosave is not working, so save your work yourself. {reason}", {})

    def flush(self) -> None:
        self.write()
        self._writer.submit(lambda: None).result()

    def close(self) -> None:
        self._timer.stop()
        self._state.blockSignals(True)
        self._writer.shutdown()
        self._own.discard()
        if self._orphan:
            self._orphan.lock.unlock()

    def offer(self) -> bool:
        """Offer the newest copy that no living window holds. Returns whether there is one."""
        self._orphan = self._orphan or self._claim()
        if self._orphan is None:
            return False
        moment = time.strftime("%H:%M on %d %B", time.localtime(self._orphan.files[0].stat().st_mtime))
        self._state.noticed.emit(
            f"A window was closed with unsaved work, last changed at {moment}.",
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
        if self._orphan is None:
            return
        found = [Source(path).open() for path in self._orphan.files]
        if self._documents.recover(found):
            self.flush()
            if not self._warned:
                self._move_on()

    def _move_on(self) -> None:
        if self._orphan:
            self._orphan.discard()
        self._orphan = None
        self.offer()
