"""What the teacher has decided by hand. It is on disk at once, and is applied whenever the class is marked."""

import json
from pathlib import Path
from typing import Any

from playground.files.disk import make_folder, read_bytes, write_text
from playground.files.progress import file_stem
from playground.files.records import VERSION, finite, parsed, reading, typed, version_of
from playground.lessons.lesson import Lesson

FORMAT = "model-playground-marks"


class Book:
    def __init__(self, home: Path, lesson: Lesson) -> None:
        self.path = home / "marking" / f"{file_stem(lesson)}.json"
        self._unwritten: dict[str, dict[str, Any]] = {}
        self._entries = self._read()

    def _read(self) -> dict[str, dict[str, Any]]:
        if not self.path.is_file():
            return {}
        with reading(str(self.path)):
            version_of(self.path.name, record := parsed(read_bytes(self.path)))
            return {
                key: {"share": finite(each, "share", None), "comment": typed(each, "comment", str, "")}
                for key, each in typed(record, "entries", dict).items()
            }

    def __contains__(self, key: str) -> bool:
        return key in self._entries

    def entry(self, key: str) -> tuple[float | None, str]:
        """A mark is kept as a share of the question's, so that it follows a change of weight."""
        found = self._entries.get(key, {})
        return found.get("share"), found.get("comment", "")

    def has_others(self, key: str) -> bool:
        """Entries whose keys differ from this only in the last part."""
        start = key.rpartition(" | ")[0]
        return any(other != key and other.rpartition(" | ")[0] == start for other in self._entries)

    @property
    def is_unwritten(self) -> bool:
        return bool(self._unwritten)

    def enter(self, key: str, share: float | None = None, comment: str = "") -> None:
        self._entries[key] = self._unwritten[key] = {"share": share, "comment": comment}
        # Another window may have written its own entries since.
        self._entries = self._read() | self._unwritten
        make_folder(self.path.parent)
        write_text(self.path, json.dumps({"format": FORMAT, "version": VERSION, "entries": self._entries}))
        self._unwritten = {}
