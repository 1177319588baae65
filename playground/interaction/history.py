"""Undo and redo, as a list of values."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from playground.core import Dataset

Entry = TypeVar("Entry")
MAX_ENTRIES = 200
MAX_POINTS_KEPT = 1_500_000
"""Over all the datasets in the list: about 60 MB."""


class History(Generic[Entry]):
    def __init__(self, first: Entry, datasets: Callable[[Entry], Iterable[Dataset]], most: int = MAX_ENTRIES) -> None:
        self._entries, self._place, self._datasets, self._most = [first], 0, datasets, most

    @property
    def now(self) -> Entry:
        return self._entries[self._place]

    @property
    def can_undo(self) -> bool:
        return self._place > 0

    @property
    def can_redo(self) -> bool:
        return self._place < len(self._entries) - 1

    def push(self, entry: Entry) -> None:
        self._entries[self._place + 1 :] = [entry]
        while len(self._entries) > 2 and (len(self._entries) > self._most or self._points_kept() > MAX_POINTS_KEPT):
            del self._entries[0]
        self._place = len(self._entries) - 1

    def amend(self, entry: Entry) -> None:
        """A change that is no step to undo."""
        self._entries[self._place] = entry

    def forget_redo(self) -> None:
        del self._entries[self._place + 1 :]

    def undo(self) -> None:
        self._place -= self.can_undo

    def redo(self) -> None:
        self._place += self.can_redo

    def datasets(self) -> list[Dataset]:
        return list({id(data): data for entry in self._entries for data in self._datasets(entry)}.values())

    def _points_kept(self) -> int:
        return sum(map(len, self.datasets()))
