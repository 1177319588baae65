"""Undo and redo, as a list of scenes."""

from typing import Generic, TypeVar

from playground.engine.scene import Scene

Origin = TypeVar("Origin")
MAX_ENTRIES = 200
MAX_POINTS_KEPT = 1_500_000
"""Over all the datasets in the list: about 60 MB."""


class History(Generic[Origin]):
    """Each scene is kept with its origin, so that undoing the opening of a file also undoes where Save writes."""

    def __init__(self, scene: Scene, origin: Origin) -> None:
        self._entries, self._place = [(scene, origin)], 0

    @property
    def scene(self) -> Scene:
        return self._entries[self._place][0]

    @property
    def origin(self) -> Origin:
        return self._entries[self._place][1]

    @property
    def can_undo(self) -> bool:
        return self._place > 0

    @property
    def can_redo(self) -> bool:
        return self._place < len(self._entries) - 1

    def push(self, scene: Scene, origin: Origin | None = None) -> None:
        if origin is None and scene == self.scene:
            return
        self._entries[self._place + 1 :] = [(scene, origin or self.origin)]
        while len(self._entries) > 2 and (len(self._entries) > MAX_ENTRIES or self._points_kept() > MAX_POINTS_KEPT):
            del self._entries[0]
        self._place = len(self._entries) - 1

    def undo(self) -> None:
        self._place -= self.can_undo

    def redo(self) -> None:
        self._place += self.can_redo

    def _points_kept(self) -> int:
        return sum({id(scene.data): len(scene.data) for scene, _ in self._entries}.values())
