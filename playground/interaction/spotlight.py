"""What is lit for a moment, in the picture and in the tables together. It is neither saved nor undone."""

from collections.abc import Collection

from psygnal import Signal


class Spotlight:
    changed = Signal()

    def __init__(self) -> None:
        self.point: int | None = None
        """The id of the point whose row is under the mouse."""
        self.names: frozenset[str] = frozenset()
        """Of layers, legend entries and tables' columns."""

    def point_at(self, point: int | None) -> None:
        if point != self.point:
            self.point = point
            self.changed.emit()

    def light(self, names: Collection[str]) -> None:
        if frozenset(names) != self.names:
            self.names = frozenset(names)
            self.changed.emit()
