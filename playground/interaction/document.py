"""The one thing that a window holds, a scene or a lesson, with its history, its file and its unsaved mark."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from playground.core import Dataset
from playground.engine import automatic, pane_edits
from playground.engine.scene import Scene
from playground.files.scenes import Saved
from playground.interaction.history import History
from playground.lessons.course import Course
from playground.lessons.following import Following
from playground.lessons.lesson import Lesson
from playground.library.sources import Opened


def ready(scene: Scene) -> Scene:
    """With its view and its widths fixed, as the window keeps them."""
    return automatic.settle(replace(scene, viewport=scene.shown_viewport))


def readied(lesson: Lesson) -> Lesson:
    return replace(lesson, stages=tuple(replace(stage, scene=ready(stage.scene)) for stage in lesson.stages))


@dataclass(frozen=True, eq=False)
class Origin:
    """Where the points on screen came from."""

    opened: Opened
    given: Scene | None
    """As they arrived, if they could be had again."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Of a generated dataset."""

    def is_edited(self, scene: Scene) -> bool:
        return self.given is None or (scene.data, scene.ink) != (self.given.data, self.given.ink)


@dataclass(frozen=True)
class Content:
    """One step of the history."""

    held: Scene | Following
    origin: Origin
    stage: int = 0
    building: bool = False
    """Edits change the lesson itself. Otherwise they are laid over it, and Reset takes them off."""
    listed: Course | None = None
    """The course that the lesson belongs to, as it was when the lesson was opened."""
    entry: int = 0
    as_listed: Lesson | None = None
    """The lesson before any edit."""

    @cached_property
    def course(self) -> Course | None:
        """With the lesson as it is now."""
        if self.listed and isinstance(self.held, Following) and self.held.lesson != self.as_listed:
            return self.listed.with_lesson(self.entry, self.held.lesson)
        return self.listed

    @cached_property
    def scene(self) -> Scene:
        return self.held if isinstance(self.held, Scene) else self.held.scene(self.stage)

    @property
    def lesson(self) -> Lesson | None:
        return None if isinstance(self.held, Scene) else self.held.asked

    def with_scene(self, scene: Scene) -> "Content":
        if isinstance(self.held, Scene):
            return replace(self, held=scene)
        if not self.building:
            return replace(self, held=self.held.with_scene(self.stage, scene))
        lesson = self.held.lesson
        # An author who moves the view has given the stage axes of its own.
        kept = lesson.stages[self.stage].keep_axes and scene.viewport == self.scene.viewport
        scene = replace(scene, ghost=lesson.stages[self.stage].scene.ghost)
        return replace(self, held=Following(lesson.with_stage(self.stage, scene=scene, keep_axes=kept)))

    def at(self, stage: int, held: Following | None = None, **changes: Any) -> "Content":
        """At another stage, or in another version of the lesson."""
        moved = replace(self, held=held or self.held, stage=stage, **changes)
        return replace(moved, origin=Origin(Opened(moved.scene), None))

    def to_save(self) -> Saved:
        """A lesson as its author made it."""
        return self.held if isinstance(self.held, Scene) else self.course or self.held.lesson

    @property
    def marked_up(self) -> Lesson | None:
        """The lesson with what was done while following or presenting it, if that includes points or ink."""
        return self.held.written_in() if isinstance(self.held, Following) and self.held.holds_work else None

    def datasets(self) -> list[Dataset]:
        return [self.scene.data, *(stage.scene.data for stage in (self.lesson.stages if self.lesson else ()))]


class Document:
    def __init__(self, opened: Opened) -> None:
        self.name, self._path, self.stamp = opened.name, opened.saved_at, opened.stamp
        if opened.lesson:
            held = Following(readied(opened.lesson))
            if opened.scene != Following(opened.lesson).scene(opened.stage):  # as the command line has changed it
                held = held.with_scene(opened.stage, ready(opened.scene))
            content = Content(
                held, Origin(opened, None), opened.stage, opened.is_unsaved, opened.course, opened.entry, held.lesson
            )
        else:
            # A saved scene or a script keeps the split that it has.
            is_new = not (opened.stamp or opened.scene.holdout.holds_any)
            scene = pane_edits.with_units_for_window(opened.scene) if opened.table or opened.dataset else opened.scene
            scene = ready(replace(scene, step=None, probe=None, stratify=opened.scene.stratify or is_new))
            content = Content(scene, Origin(opened, None if opened.is_unsaved else scene))
        self.history = History(content, Content.datasets)
        self._saved: Saved | None = None if opened.is_unsaved else content.to_save()
        self._file_holds = type(content.to_save())
        self.copied: Lesson | None = None
        """The marked-up lesson that was last saved as a copy."""
        self.is_only_copy = opened.is_unsaved
        """Even its first state is nowhere else, so undo must not go back past it."""

    @property
    def content(self) -> Content:
        return self.history.now

    @property
    def path(self) -> Path | None:
        """The file that Save writes. A scene that has become a lesson needs a new one."""
        return self._path if isinstance(self.content.to_save(), self._file_holds) else None

    @property
    def holds_work(self) -> bool:
        """Whether the scene or the lesson itself holds anything that the user made and that is in no file."""
        held = self.content.to_save()
        if self.path or not isinstance(held, Scene):
            return held != self._saved
        return bool(len(held.data) or held.ink) and self.content.origin.is_edited(held)

    @property
    def is_built_in(self) -> bool:
        """It is one of the course's lessons, as it came. Nothing that is done there can change a file."""
        return bool(self.content.lesson) and not (self.path or self.holds_work)

    @property
    def holds_markup(self) -> bool:
        """Whether points or ink were added to the user's own lesson while it was followed, and are in no file."""
        course = self.content.course
        is_built_in = course.entries[self.content.entry].built_in if course else self.is_built_in
        return not is_built_in and self.content.marked_up not in (None, self.copied)

    @property
    def unsaved(self) -> bool:
        """Settings count too, where they were found for the user's own data. On built-in points they are only tried."""
        content, opened = self.content, self.content.origin.opened
        own_data = not (self.path or content.lesson or opened.is_example or opened.dataset or opened.is_left_over)
        return self.holds_work or self.holds_markup or (own_data and content.scene != content.origin.given)

    def saved_as(self, path: Path, stamp: str) -> None:
        content = self.content
        self._path, self.name, self.stamp, self._saved = path, path.name, stamp, content.to_save()
        self._file_holds, self.is_only_copy = type(self._saved), False
