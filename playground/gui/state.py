"""The one object that owns what can change. Panels call it and listen to it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from playground.core import Algorithm, Array, Dataset, Offer, PlaygroundError, Task, registry
from playground.draw.theme import LIGHT
from playground.engine import edits, tuning
from playground.engine.compose import SampleGrid
from playground.engine.frame import Frame, PaneFrame
from playground.engine.history import History
from playground.engine.lesson import Lesson, Stage
from playground.engine.scene import MAX_SEED, Pane, Scene, Viewport
from playground.library.sources import Opened, next_example

MECHANISM = "mechanism"
"""The side column's page that shows the charts."""


@dataclass(frozen=True)
class Course:
    """The lesson in hand."""

    lesson: Lesson
    stage: int = 0
    building: bool = False
    """It is being edited, so it stays in hand when other data is opened."""
    unsaved: bool = False


@dataclass(eq=False)
class Origin:
    """Where the points came from."""

    name: str
    clean: Scene | None
    """The scene as it was when last opened or saved."""
    path: Path | None = None
    is_example: bool = False
    course: Course | None = None
    dataset: str = ""
    settings: dict[str, Any] = field(default_factory=dict)


class State(QObject):
    changed = Signal()
    """The scene, the view, the playhead, the probe or the selection."""
    framed = Signal()
    grids_changed = Signal()
    mode_changed = Signal()
    """The tool, the class, the lesson, the theme or the like."""
    loaded = Signal(object)
    noticed = Signal(str, object)
    """A sentence for the user, and a dict of buttons' actions by their labels."""
    failed = Signal(object)

    def __init__(self, opened: Opened) -> None:
        super().__init__()
        scene, origin = self._entry(opened)
        self.history = History(scene, origin)
        self._preview: Scene | None = None
        self._rng = np.random.default_rng()
        self.tool, self.label, self.snap = "add", 0, False
        self.theme, self.text_size, self.presenting = LIGHT, 1.0, False
        self.page, self.blank, self.enlargement = MECHANISM, False, 1.0
        self.course = origin.course
        self.diagnosing = self.showing_code = self.draft = False
        self.grids: tuple[SampleGrid, ...] = ()
        self.frame: Frame | None = None
        self.era = 0
        """Counts the changes after which older frames would show another model or other data."""
        self._arrive(opened.scene)

    @staticmethod
    def _entry(opened: Opened) -> tuple[Scene, Origin]:
        scene = tuning.settle(replace(opened.scene, viewport=opened.scene.shown_viewport, step=None, probe=None))
        course = Course(opened.lesson, opened.stage) if opened.lesson else None
        return scene, Origin(opened.name, scene, opened.saved_at, opened.is_example, course, opened.dataset)

    def _arrive(self, scene: Scene) -> None:
        self.viewport, self.step, self.probe = scene.shown_viewport, scene.step, scene.probe
        self.selected: Array = np.empty(0, dtype=int)
        """Ids, which outlast edits as row numbers would not."""
        self.pane_index = 0

    @property
    def scene(self) -> Scene:
        return self._preview or self.history.scene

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
    def uses_classes(self) -> bool:
        return not self.tasks or not all(task.predicts_y for task in self.tasks)

    @property
    def scale(self) -> float:
        """Of all type and markers."""
        return self.text_size * self.enlargement

    @property
    def lesson(self) -> Lesson | None:
        return self.course.lesson if self.course else None

    @property
    def stage_index(self) -> int:
        return self.course.stage if self.course else 0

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
    def unsaved(self) -> bool:
        """Trying algorithms and settings on built-in points is not work to be kept, until it has a file."""
        scene, origin = self.history.scene, self.history.origin
        if origin.clean is None or (scene.data, scene.ink) != (origin.clean.data, origin.clean.ink):
            return True
        built_in = origin.path is None and (origin.is_example or origin.dataset or origin.course)
        return not built_in and scene != origin.clean

    def attempt(self, command: Callable[[], object]) -> object:
        """Run a command. What the user can mend becomes a notice."""
        try:
            return command()
        except PlaygroundError as error:
            self.noticed.emit(str(error), {})
            return None

    def snapshot(self) -> Scene:
        return replace(self.scene, viewport=self.viewport, step=self.step, probe=self.probe)

    def on_screen(self) -> Scene:
        """The snapshot to save or export. A figure of another shape still shows every point that is in sight now."""
        scene = self.snapshot()
        at_end = (
            self.frame and self.step is not None and self.step >= self.frame.steps - 1 and not self.frame.provisional
        )
        viewport = self.viewport.holding(self.data.points, self.grids[0].bounds) if self.grids else self.viewport
        return replace(scene, viewport=viewport, step=None if at_end else self.step)

    def preview(self, scene: Scene, draft: bool = True) -> None:
        """Show a scene in the middle of a gesture. It is not an undo entry until it is committed."""
        before, self._preview = self.scene, scene
        self._announce(before, draft)

    def edit(self, scene: Scene, origin: Origin | None = None) -> None:
        before, self._preview = self.scene, None
        self.history.push(tuning.settle(scene), origin)
        self._announce(before)

    def commit(self) -> None:
        if self._preview:
            self.edit(self._preview)

    def cancel(self) -> None:
        before, self._preview = self.scene, None
        self._announce(before)

    def edit_data(self, data: Dataset) -> None:
        self.edit(replace(self.scene, data=data))

    def undo(self) -> None:
        self._travel(self.history.undo)

    def redo(self) -> None:
        self._travel(self.history.redo)

    def _travel(self, move: Callable[[], None]) -> None:
        self.commit()
        before, left = self.scene, self.history.origin
        move()
        self._announce(before)
        if self.history.origin is not left and not (self.course and self.course.building):
            # A stage's words go with its scene.
            self.set_mode(course=self.history.origin.course)

    def load(self, opened: Opened, course: Course | None = None, unsaved: bool = False) -> None:
        self.commit()
        scene, origin = self._entry(opened)
        origin.course, origin.clean = course or origin.course, None if unsaved else scene
        self._arrive(opened.scene)
        self._forget_frames()
        self.edit(scene, origin)
        self.set_mode(label=0, course=origin.course or (self.course if self.course and self.course.building else None))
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
        self.label = min(self.label, max(len(now.data.classes) - 1, 0))
        self.draft = draft
        self.changed.emit()

    def _forget_frames(self) -> None:
        self.frame = None
        self.era += 1

    def look(self, *, draft: bool = False, **changes: Any) -> None:
        """Set the `viewport`, `step`, `probe`, `selected`, `pane_index` or the like. None of them is an edit."""
        vars(self).update(changes, draft=draft)
        self.changed.emit()

    def set_mode(self, **changes: Any) -> None:
        """Set the `tool`, `label`, `snap`, `theme`, `page`, `blank`, `presenting` or `course`."""
        vars(self).update(changes)
        self.mode_changed.emit()

    def set_grids(self, grids: tuple[SampleGrid, ...]) -> None:
        if grids != self.grids:
            self.grids = grids
            self.grids_changed.emit()

    def show_frame(self, frame: Frame) -> None:
        self.frame = frame
        self.framed.emit()

    def seek(self, step: int, draft: bool = False) -> None:
        """At the end of the timeline the playhead follows the fit, however long that turns out."""
        at_end = self.frame is None or step >= self.frame.steps - 1
        self.look(step=None if at_end else max(step, 0), draft=draft)

    def fit_view(self) -> None:
        self.look(viewport=Viewport.around(self.data, self.scene.panes))

    def set_values(self, values: Mapping[str, Any], final: bool = True) -> None:
        (self.edit if final else self.preview)(tuning.with_values(self.scene, self.pane_index, values))

    def set_layer(self, layer: str, on: bool) -> None:
        self.edit(self.scene.with_pane(self.pane_index, layers={**self.pane.layers, layer: on}))

    def choose_algorithm(self, name: str) -> None:
        self.commit()
        self.step = None
        browsing = len(self.scene.panes) == 1 and not (self.unsaved or self.lesson or self.presenting)
        if self.history.origin.is_example and browsing and name != self.pane.algorithm:
            self.load(next_example(self.scene, registry.find(name)))
        else:
            self.edit(tuning.with_algorithm(self.scene, self.pane_index, name))

    def step_algorithm(self, direction: int) -> None:
        ids = [each.id for each in registry.algorithms()]
        place = ids.index(self.pane.algorithm) if self.pane.algorithm in ids else -direction
        self.choose_algorithm(ids[(place + direction) % len(ids)])

    def toggle_compare(self) -> None:
        if len(self.scene.panes) == 1:
            self.add_pane()
        else:
            self.edit(tuning.with_only_pane(self.scene, 0))

    def add_pane(self) -> None:
        self.edit(tuning.with_another_pane(self.scene))
        self.look(pane_index=len(self.scene.panes) - 1)

    def choose_class(self, label: int) -> None:
        """The class of new points, and of the selected ones. Asking for one past the last makes it."""
        label = min(label, len(self.data.classes))
        self.edit_data(edits.relabelled(edits.with_classes(self.data, label + 1), self.selected_rows, label))
        self.set_mode(label=label)

    def new_seed(self) -> None:
        self.edit(tuning.with_test_share(self.scene, self.scene.test_share, (self.scene.seed + 1) % (MAX_SEED + 1)))

    def accept(self, offer: Offer) -> None:
        scene = self.scene
        if offer.edit:
            data = offer.edit(self.data, self.rng())
            span, view = np.ptp(data.points, axis=0) if len(data) else np.zeros(2), self.viewport.bounds
            in_view = len(data) and view.contains(data.points).mean() > 0.5 and span[0] > view.width / 20
            scene = (
                replace(scene, data=data)
                if in_view and data.axes == self.data.axes
                else tuning.with_rescaled_data(scene, data)
            )
        self.edit(tuning.with_values(scene, self.pane_index, offer.params))

    def rng(self) -> np.random.Generator:
        """For edits such as spraying, whose results are kept in the scene."""
        return self._rng
