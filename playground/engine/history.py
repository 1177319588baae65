"""Undo and redo, as a list of scenes."""

from playground.engine.scene import Scene

MAX_ENTRIES = 200
MAX_POINTS_KEPT = 1_500_000
"""Over all the datasets in the list: about 60 MB."""


class History:
    def __init__(self, scene: Scene) -> None:
        self._scenes, self._place = [scene], 0

    @property
    def scene(self) -> Scene:
        return self._scenes[self._place]

    @property
    def can_undo(self) -> bool:
        return self._place > 0

    @property
    def can_redo(self) -> bool:
        return self._place < len(self._scenes) - 1

    def push(self, scene: Scene) -> None:
        if scene == self.scene:
            return
        self._scenes[self._place + 1 :] = [scene]
        while len(self._scenes) > 2 and (len(self._scenes) > MAX_ENTRIES or self._points_kept() > MAX_POINTS_KEPT):
            del self._scenes[0]
        self._place = len(self._scenes) - 1

    def undo(self) -> None:
        self._place -= self.can_undo

    def redo(self) -> None:
        self._place += self.can_redo

    def _points_kept(self) -> int:
        return sum({id(scene.data): len(scene.data) for scene in self._scenes}.values())
