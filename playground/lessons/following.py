"""Going through a lesson: the scene that each stage opens on, and what the user has done to it since."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from playground.engine.automatic import follow
from playground.engine.scene import Pane, Scene
from playground.lessons.lesson import MAX_STAGES, Lesson, Stage

_CARRIED = ("data", "seed", "test_share", "validation_share", "positive", "threshold")


class Change(NamedTuple):
    opening: Scene
    now: Scene


def _carried_pane(pane: Pane, base: Pane, changed: Pane) -> Pane:
    if not pane.algorithm == base.algorithm == changed.algorithm:
        return pane
    shared = [name for name in {*base.params, *changed.params} if pane.params.get(name) == base.params.get(name)]
    taken = changed.without(changed.params.keys() - shared)
    return pane.without(shared).with_values(taken.params, automatic=True).with_values(taken.own_params)


def carried(scene: Scene, base: Scene, changed: Scene) -> Scene:
    """What became of `base` happens to the scene too, in the points and the settings that it shares with `base`."""
    panes = tuple(map(_carried_pane, scene.panes, base.panes, changed.panes))
    shared = [name for name in _CARRIED if getattr(scene, name) == getattr(base, name)]
    if "data" in shared and scene.viewport == base.viewport:
        shared.append("viewport")
    parts = {name: getattr(changed, name) for name in shared}
    return follow(scene, replace(scene, panes=(*panes, *scene.panes[len(panes) :]), **parts))


@dataclass(frozen=True)
class Following:
    lesson: Lesson
    changes: Mapping[int, Change] = field(default_factory=dict)
    """By stage."""
    fresh: Mapping[int, Scene] = field(default_factory=dict)
    """The stages that have other points for a second try."""

    @cached_property
    def asked(self) -> Lesson:
        """The lesson as it now stands before the learner."""
        lesson = self.lesson
        for index, scene in self.fresh.items():
            lesson = lesson.with_stage(index, scene=scene, keep_axes=False, ghost=False)
        return lesson

    def afresh(self, index: int, scene: Scene) -> "Following":
        return replace(self.without_changes_to(index), fresh={**self.fresh, index: scene})

    def alone(self, index: int) -> Stage:
        """With all that it takes from the stage before, so that it can stand in any lesson."""
        return replace(
            self.lesson.stages[index], scene=self.opening(index), keep_axes=False, ghost=False, carry_on=False
        )

    def opening(self, index: int) -> Scene:
        stage = self.asked.stages[index]
        if not index or not (stage.carry_on or stage.keep_axes or stage.ghost):
            return stage.scene
        before, scene = self.scene(index - 1), stage.scene
        if stage.carry_on and not stage.is_judged:
            scene = carried(scene, self.lesson.stages[index - 1].scene, before)
        if stage.keep_axes:
            scene = replace(scene, viewport=before.shown_viewport)
        if stage.ghost:
            scene = replace(
                scene, ghost=Scene(before.data, before.panes, before.seed, step=before.step, **vars(before.holdout))
            )
        return scene

    def scene(self, index: int) -> Scene:
        opening, change = self.opening(index), self.changes.get(index)
        if change is None or change.opening == opening:
            return change.now if change else opening
        # The stage before has been changed since.
        return replace(carried(change.now, change.opening, opening), ghost=opening.ghost)

    def with_scene(self, index: int, scene: Scene) -> "Following":
        others, opening = self.without_changes_to(index).changes, self.opening(index)
        return replace(self, changes=others if scene == opening else {**others, index: Change(opening, scene)})

    def without_changes_to(self, index: int) -> "Following":
        return replace(self, changes={stage: change for stage, change in self.changes.items() if stage != index})

    def _is_work(self, index: int) -> bool:
        """Points, ink and counted hands are made. Settings are only tried, and an answer is kept with the progress."""
        opening, now = self.changes[index]
        return (now.ink, now.hands) != (opening.ink, opening.hands) or (
            now.data != opening.data and not self.lesson.stages[index].is_judged
        )

    @property
    def holds_work(self) -> bool:
        return any(map(self._is_work, self.changes))

    def written_in(self) -> Lesson:
        """The lesson with the changes in its stages. Revealing a model and stepping on are no change to it."""
        lesson = self.lesson
        for index in self.changes:
            own = lesson.stages[index].scene
            scene = replace(self.scene(index), hide_model=own.hide_model, step=own.step, ghost=own.ghost)
            # Answering a question must not change where it starts.
            scene = replace(own, ink=scene.ink) if lesson.stages[index].is_judged else scene
            lesson = lesson.with_stage(index, scene=scene)
        return lesson


def _places(scene: Scene) -> set[tuple[float, ...]]:
    return set(map(tuple, scene.data.points.tolist()))


def with_nothing_removed(marked_up: Lesson, lesson: Lesson) -> Lesson:
    """A stage that has lost points or ink to what was laid over it is kept too, before the changed one."""
    stages: list[Stage] = []
    for own, changed in zip(lesson.stages, marked_up.stages, strict=True):
        was, now = own.scene, changed.scene
        is_whole = set(was.ink) <= set(now.ink) and _places(was) <= _places(now)
        stages += [changed] if is_whole else [own, Stage("", now, title=own.title)]
    return replace(lesson, stages=tuple(stages)) if len(stages) <= MAX_STAGES else lesson
