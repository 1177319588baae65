"""The document and what is in sight of it. Anyone may read a field, but only its methods change one."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from psygnal import Signal

from playground.core import Algorithm, Array, Dataset, Task, registry
from playground.engine import automatic, pane_edits
from playground.engine.compose import SampleGrid
from playground.engine.frame import Frame, PaneFrame
from playground.engine.house_style import Lettering
from playground.engine.ink import Position
from playground.engine.scene import Pane, Scene, Viewport
from playground.files.scenes import Saved
from playground.interaction.display import Display
from playground.interaction.document import Content, Document, Origin, ready
from playground.interaction.hand import Hand
from playground.interaction.history import History
from playground.interaction.messages import Messages
from playground.interaction.spotlight import Spotlight
from playground.lessons.lesson import Lesson, Stage
from playground.library.sources import Opened

DOCUMENTS_KEPT = 8
TYPING_PAUSE = 1.5
"""Seconds, after which more typing is another step to undo."""


class State:
    changed = Signal()
    """The scene, the view, the playhead, the probe or the selection."""
    moved = Signal()
    """In place of `changed`, while a drag only moves points. No panel need care until they are put down."""
    framed = Signal()
    grids_changed = Signal()
    document_changed = Signal()
    """Another document, stage or version of the lesson, or a save."""
    loaded = Signal(object)
    finished = Signal()
    """The user has gone on from a lesson's last stage."""

    def __init__(self, opened: Opened, objection: Callable[[Scene], str] = lambda scene: "") -> None:
        """`objection` is asked before each edit why the question in hand does not allow that scene."""
        self._documents = History(Document(opened), lambda document: document.history.datasets(), DOCUMENTS_KEPT)
        """Those that were open before are kept, so that opening one can be undone."""
        self._preview: Scene | None = None
        self._typing: tuple[object, float] = (None, 0.0)
        self.objection, self.rng = objection, np.random.default_rng()
        self.hand, self.display, self.messages = Hand((self.stage and self.stage.tool) or "add"), Display(), Messages()
        self.spotlight = Spotlight()
        self.draft = False
        """Another change will follow in a moment."""
        self.grids: tuple[SampleGrid, ...] = ()
        self.frame: Frame | None = None
        self.era = 0
        """Counts the changes after which older frames would show another model or other data."""
        self._arrive(self.scene if self.lesson else opened.scene)

    def _arrive(self, scene: Scene) -> None:
        self.viewport, self.step, self.probe = scene.shown_viewport, scene.step, scene.probe
        self.selected: Array = np.empty(0, dtype=int)
        """Ids, which outlast edits as row numbers would not."""
        self.pane_index = 0

    @property
    def document(self) -> Document:
        return self._documents.now

    @property
    def content(self) -> Content:
        return self.document.content

    @property
    def origin(self) -> Origin:
        return self.content.origin

    @property
    def scene(self) -> Scene:
        return self._preview or self.content.scene

    @property
    def data(self) -> Dataset:
        return self.scene.data

    @property
    def pane(self) -> Pane:
        return self.scene.panes[self.pane_index]

    @property
    def algorithm(self) -> Algorithm | None:
        return registry.lookup(self.pane.algorithm)

    @property
    def tasks(self) -> list[Task[Any]]:
        return [found.task for pane in self.scene.panes if (found := registry.lookup(pane.algorithm))]

    @property
    def lettering(self) -> Lettering:
        own = self.algorithm.weight_letter if self.algorithm else "θ"
        return Lettering(own, self.display.house.letter, self.data)

    @property
    def uses_classes(self) -> bool:
        return not self.tasks or not all(task.predicts_y for task in self.tasks)

    @property
    def lesson(self) -> Lesson | None:
        return self.content.lesson

    @property
    def stage_index(self) -> int:
        return self.content.stage

    @property
    def place(self) -> tuple[Document, str, int]:
        """Which stage of which lesson is open."""
        return self.document, self.lesson.id if self.content.listed and self.lesson else "", self.stage_index

    @property
    def stage(self) -> Stage | None:
        return self.lesson.stages[self.stage_index] if self.lesson else None

    @property
    def pane_frame(self) -> PaneFrame | None:
        return self.frame.panes[self.pane_index] if self.frame else None

    @property
    def selected_rows(self) -> Array:
        return np.flatnonzero(np.isin(self.data.ids, self.selected)) if len(self.selected) else self.selected

    @property
    def in_gesture(self) -> bool:
        return self._preview is not None

    @property
    def can_undo(self) -> bool:
        return (
            self.in_gesture
            or self.document.history.can_undo
            or (self._documents.can_undo and not self.document.is_only_copy)
        )

    @property
    def can_redo(self) -> bool:
        return self.document.history.can_redo or self._documents.can_redo

    def snapshot(self) -> Scene:
        return replace(self.scene, viewport=self.viewport, step=self.step, probe=self.probe)

    def on_screen(self) -> Scene:
        """The snapshot to save or export. A figure of another shape still shows every point that is in sight now."""
        at_end = (
            self.frame and self.step is not None and self.step >= self.frame.steps - 1 and not self.frame.provisional
        )
        viewport = self.viewport.holding(self.data.points, self.grids[0].bounds) if self.grids else self.viewport
        return replace(self.scene, viewport=viewport, step=None if at_end else self.step, probe=self.probe)

    def own_scene(self) -> Scene:
        """The scene without the settings that a lesson lent it, for the user's own points to start from."""
        lent = self.stage.scene if self.stage else self.origin.opened.lent
        return pane_edits.without_settings_of(self.scene, lent) if lent else self.scene

    def to_save(self) -> Saved:
        if self.lesson is None:
            return self.on_screen()
        return self._content_now.to_save()

    @property
    def marked_up(self) -> Lesson | None:
        return self._content_now.marked_up if self.lesson else None

    @property
    def _content_now(self) -> Content:
        return self.content.with_scene(self.snapshot()) if self.in_gesture else self.content

    def _refuses(self, scene: Scene) -> bool:
        if objection := self.objection(scene):
            self.messages.say(objection)
            self.cancel()
        return bool(objection)

    def preview(self, scene: Scene, draft: bool = True) -> None:
        """Show a scene in the middle of a gesture. It is not an undo entry until it is committed."""
        if self._refuses(scene):
            return
        before, self._preview = self.scene, scene
        self._announce(before, draft)

    def preview_move(self, scene: Scene, draft: bool = True) -> None:
        """Only the points' places, or the camera, have changed."""
        if not self.in_gesture:
            self.preview(scene, draft)
        elif not self._refuses(scene):
            self._preview, self.draft = scene, draft
            self.moved.emit()

    def edit(self, scene: Scene, origin: Origin | None = None, to_last_step: bool = False) -> None:
        if self._refuses(scene):
            return
        self.step = None if to_last_step else self.step
        before, self._preview, content = self.scene, None, self.content
        scene = automatic.follow(content.scene, scene)
        if origin or scene != content.scene:
            if (
                self.lesson
                and scene.viewport == content.scene.viewport
                and scene.data != content.scene.data
                and self.grids
            ):
                # A stage must hold its new points on a screen of any shape.
                self.viewport = self.viewport.holding(scene.data.points, self.grids[0].bounds)
                scene, before = (replace(each, viewport=self.viewport) for each in (scene, before))
            if self.lesson:
                scene = replace(scene, step=self.step, probe=self.probe)
            self._push(replace(content.with_scene(scene), origin=origin or content.origin))
            if remark := next(filter(None, map(automatic.remark, content.scene.panes, scene.panes)), ""):
                self.messages.remark(remark)
        self._announce(before)

    def _push(self, content: Content, typing: object = None) -> None:
        (field, moment), self._typing = self._typing, (typing, time.monotonic())
        goes_on = typing is not None and typing == field and time.monotonic() - moment < TYPING_PAUSE
        (self.document.history.amend if goes_on else self.document.history.push)(content)
        self._documents.forget_redo()

    def commit(self) -> None:
        if self._preview:
            self.edit(self._preview)

    def cancel(self) -> None:
        before, self._preview = self.scene, None
        self._announce(before)

    def edit_data(self, data: Dataset) -> None:
        self.edit(replace(self.scene, data=data))

    def change(self, content: Content, undoable: bool = True, typing: object = None) -> None:
        """To another stage, or another version of the lesson. `typing` names the text that is being typed."""
        self._move(lambda: self._push(content, typing) if undoable else self.document.history.amend(content))

    def undo(self) -> None:
        self.commit()
        if self.can_undo:
            self._typing = (None, 0.0)
            self._move((self.document.history if self.document.history.can_undo else self._documents).undo)

    def redo(self) -> None:
        self.commit()
        self._typing = (None, 0.0)
        self._move((self.document.history if self.document.history.can_redo else self._documents).redo)

    def _move(self, move: Callable[[], None]) -> None:
        before, origin, place = self.scene, self.origin, self.place
        self._preview = None
        move()
        if self.display.presenting and self.content.building:
            self.document.history.amend(replace(self.content, building=False))
        if place != self.place:
            self._arrive(self.scene)
            self._forget_frames()
        elif self.lesson:
            self.viewport, self.step, self.probe = self.scene.shown_viewport, self.scene.step, self.scene.probe
        elif origin is not self.origin and self.origin.opened.is_example:
            self.probe = self.origin.opened.scene.probe
        self._announce(before)
        self.document_changed.emit()

    def replace_document(self, opened: Opened, undoable: bool = True) -> None:
        """Only `Documents` calls this, once it knows that nothing will be lost."""
        self._move(lambda: (self._documents.push if undoable else self._documents.amend)(Document(opened)))
        self._on_new_points(opened)
        if self.stage:
            self.hand.take_tool(self.stage.tool or "add")

    def take_points(self, opened: Opened) -> None:
        """Other points and settings, as an edit of this document."""
        self.commit()
        scene = ready(replace(opened.scene, step=None, probe=None, ghost=self.scene.ghost))
        self._arrive(opened.scene)
        self._forget_frames()
        self.edit(scene, Origin(opened, None if opened.is_unsaved else scene))
        self._on_new_points(opened)

    def announce_opening(self, opened: Opened) -> None:
        """The first document is there before anyone listens, so a front calls this once it is ready."""
        self.loaded.emit(opened)
        self.document_changed.emit()

    def _on_new_points(self, opened: Opened) -> None:
        if not self.lesson:
            self._look(self.viewport, opened.scene.step, opened.scene.probe)
        self.hand.take_class(0)
        self.loaded.emit(opened)

    def _announce(self, before: Scene, draft: bool = False) -> None:
        now = self.scene
        if now.viewport != before.viewport and now.viewport:
            self.viewport = now.viewport
            if not draft:
                self._forget_frames()
        if [pane.algorithm for pane in now.panes] != [pane.algorithm for pane in before.panes]:
            self._forget_frames()
        self.pane_index = min(self.pane_index, len(now.panes) - 1)
        if self.hand.label > (last := max(len(now.data.classes) - 1, 0)):
            self.hand.take_class(last)
        self.draft = draft
        self.changed.emit()

    def _forget_frames(self) -> None:
        self.frame = None
        self.era += 1

    def refit(self) -> None:
        """An algorithm's code has changed, though the scene has not."""
        self.era += 1
        self.changed.emit()

    def _look(self, viewport: Viewport, step: int | None, probe: Position | None, draft: bool = False) -> None:
        """None of these is undone. In a lesson, what is on screen is the stage."""
        self.viewport, self.step, self.probe, self.draft = viewport, step, probe, draft
        if self.lesson:
            looking = partial(replace, viewport=viewport, step=step, probe=probe)
            self.document.history.amend(self.content.with_scene(looking(self.content.scene)))
            self._preview = self._preview and looking(self._preview)
        self.changed.emit()

    def set_view(self, viewport: Viewport, draft: bool = False) -> None:
        self._look(viewport, self.step, self.probe, draft)

    def set_step(self, step: int | None, draft: bool = False) -> None:
        if not (self.lesson and self._refuses(replace(self.scene, step=step))):
            self._look(self.viewport, step, self.probe, draft)

    def set_probe(self, probe: Position | None, draft: bool = False) -> None:
        self._look(self.viewport, self.step, probe, draft)

    def select(self, ids: ArrayLike) -> None:
        self.selected = np.asarray(ids, dtype=int)
        self.come_to_rest()

    def choose_pane(self, index: int) -> None:
        self.pane_index = index
        self.come_to_rest()

    def come_to_rest(self) -> None:
        self.draft = False
        self.changed.emit()

    def note_saved(self, path: Path, stamp: str) -> None:
        self.document.saved_as(path, stamp)
        self.document_changed.emit()

    def note_copied(self, lesson: Lesson) -> None:
        self.document.copied = lesson
        self.document_changed.emit()

    def finish_lesson(self) -> None:
        self.finished.emit()

    def set_grids(self, grids: tuple[SampleGrid, ...]) -> None:
        if grids != self.grids:
            self.grids = grids
            self.grids_changed.emit()

    def show_frame(self, frame: Frame) -> None:
        self.frame = frame
        self.framed.emit()
