"""What a command line or a script asks to see, as a scene."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from playground.core import (
    CLASSIFY,
    CLUSTER,
    REGRESS,
    SEQUENCE,
    Algorithm,
    Dataset,
    Example,
    PlaygroundError,
    Task,
    registry,
)
from playground.core.scales import DATES
from playground.core.settings import implied, require_shapes
from playground.engine import pane_edits
from playground.engine.automatic import with_set_values
from playground.engine.markup import plain
from playground.engine.run import Run
from playground.engine.scene import Pane, Recipe, Scene
from playground.files.disk import stamp_of
from playground.files.opening import read_any, read_table
from playground.files.scenes import Saved
from playground.files.tables.columns import Columns, choose, is_sequence_of_states
from playground.files.tables.points import to_dataset
from playground.files.tables.reading import Progress, Reading
from playground.files.tables.table import ROW_NUMBER, Table
from playground.lessons.course import Course
from playground.lessons.following import Following
from playground.lessons.lesson import Lesson
from playground.library.datasets import DATASETS, dataset, true_curve
from playground.library.lessons import lesson

FOR_STATES, FOR_CATEGORIES = "markov", "tree"


@dataclass(frozen=True)
class Opened:
    """A scene, and where it came from."""

    scene: Scene
    name: str = ""
    notes: tuple[str, ...] = ()
    lesson: Lesson | None = None
    stage: int = 0
    course: Course | None = None
    entry: int = 0
    """The place of the lesson in the course."""
    table: Table | None = None
    columns: Columns | None = None
    source: "Source | None" = None
    """To read the table again from, in another way."""
    saved_at: Path | None = None
    """The file that Save would write."""
    stamp: str = ""
    """Of that file as it was read."""
    is_unsaved: bool = False
    """It is in no file and cannot be made again, like a typed sequence or a recovered copy."""
    is_left_over: bool = False
    """It is an empty canvas or a lesson's last picture, on which settings are only tried."""
    lent: Scene | None = None
    """The stage that a lesson's last picture came from."""
    is_example: bool = False
    dataset: str = ""
    """The id of a built-in one."""


_SPLIT = ("seed", "test_share", "validation_share", "stratify")


@dataclass(frozen=True)
class Source(Reading):
    file: Path | None = None
    dataset: str | None = None
    lesson: str | None = None
    stage: int = 1
    algorithm: str | None = None
    params: Mapping[str, Any] = field(default_factory=dict)
    text: str | None = None
    """Cells that were pasted."""
    seed: int | None = None
    test_share: float | None = None
    validation_share: float | None = None
    stratify: bool | None = None

    def open(self, progress: Progress = lambda _: None) -> Opened:
        if sum(given is not None for given in (self.file, self.dataset, self.lesson)) > 1:
            raise PlaygroundError("Give one source: a file, --dataset or --lesson.")
        opened = self._as_stored(progress)
        if opened.table is None and (
            given := [part.name for part in fields(Reading) if getattr(self, part.name) is not None]
        ):
            raise PlaygroundError(f"--{given[0].replace('_', '-')} applies only to a file that holds a table.")
        overrides = {name: value for name in _SPLIT if (value := getattr(self, name)) is not None}
        scene = replace(opened.scene, **overrides)
        if self.algorithm and self.algorithm != scene.panes[0].algorithm:
            scene = replace(scene, panes=(Pane(registry.find(self.algorithm).id), *scene.panes[1:]), step=None)
        return replace(opened, scene=with_params(scene, self.params))

    def _read(self) -> Table | Saved:
        if self.file is None:
            return read_table(
                "Pasted cells", (self.text or "").encode(errors="replace"), replace(self, encoding="utf-8")
            )
        return read_any(self.file, dataset, lesson, self)

    def table(self) -> Table:
        if not isinstance(found := self._read(), Table):
            raise PlaygroundError("This file holds a scene or a lesson, and no table.")
        return found

    def _as_stored(self, progress: Progress) -> Opened:
        if self.lesson is not None:
            return of_lesson(lesson(self.lesson), self.stage - 1)
        if self.file is None and self.text is None:
            if self.dataset is not None:
                return of_dataset(self.dataset)
            return of_example(registry.find(self.algorithm or CLASSIFY.first_algorithm))
        if not isinstance(found := self._read(), Table):
            assert self.file
            if isinstance(found, Course):
                opened = of_course(found)
            else:
                opened = of_lesson(found, self.stage - 1) if isinstance(found, Lesson) else Opened(found)
            own_file = None if self.file.suffix.lower() in (".png", ".zip", ".gz") else self.file
            return replace(opened, name=self.file.name, saved_at=own_file, stamp=stamp_of(self.file))
        return _of_table(found, self, progress)


def scene_for(data: Dataset, task: Task[Any] | None = None) -> Scene:
    """Labelled points are classified, readings over time get a curve, and others are clustered."""
    unlabelled = len(data) and np.count_nonzero(data.class_counts) < 2
    suited = task or ((REGRESS if data.scales[0] == DATES else CLUSTER) if unlabelled else CLASSIFY)
    chosen = registry.find(suited.first_algorithm)
    if task and (task.reads_order and data.scales[1] == data.classes):
        chosen = registry.find(FOR_STATES)
    elif suited.fits_classes and all(isinstance(scale, tuple) for scale in data.scales):
        chosen = registry.find(FOR_CATEGORIES)
    if len(data) > chosen.max_points:
        chosen = next(each for each in registry.algorithms() if each.task == suited and len(data) <= each.max_points)
    return Scene(data, (Pane(chosen.id),), show_names=bool(data.name_by_id))


def of_dataset(name: str) -> Opened:
    scene = replace(scene_for(dataset(name), DATASETS[name].task), true_curve=true_curve(name), recipe=Recipe(name))
    return Opened(scene, DATASETS[name].name, dataset=name)


def of_example(algorithm: Algorithm) -> Opened:
    example = algorithm.example or Example(algorithm.task.dataset)
    data = dataset(example.data, **example.settings) if isinstance(example.data, str) else example.data()
    pane = Pane(algorithm.id, implied(algorithm, example.params)).with_layers(algorithm, example.layers)
    recipe = Recipe(example.data, example.settings) if isinstance(example.data, str) else None
    scene = Scene(data, (pane,), probe=example.probe, recipe=recipe)
    viewport = scene.shown_viewport if example.equal is None else replace(scene.shown_viewport, equal=example.equal)
    return Opened(replace(scene, viewport=viewport), is_example=True)


def next_example(current: Scene, algorithm: Algorithm) -> Opened:
    """From one algorithm's example to another's. Each comes back with the settings that the user changed."""
    leaving = current.panes[0]
    if known := registry.lookup(leaving.algorithm):
        given = of_example(known).scene.panes[0].params
        leaving = replace(
            leaving, params={name: value for name, value in leaving.params.items() if value != given.get(name)}
        )
    remembered = {**current.remembered, leaving.algorithm: pane_edits.unsettled(leaving)}
    opened, kept = of_example(algorithm), remembered.pop(algorithm.id, Pane(algorithm.id))
    pane = opened.scene.panes[0]
    pane = replace(kept, params={**pane.params, **kept.params}, layers={**pane.layers, **kept.layers})
    kept_too = {name: getattr(current, name) for name in (*_SPLIT, "sealed")}
    return replace(opened, scene=replace(opened.scene, panes=(pane,), remembered=remembered, **kept_too))


def example_in(current: Scene, index: int) -> Opened:
    """One pane's example, beside the other panes."""
    opened = of_example(registry.find(current.panes[index].algorithm))
    scene = pane_edits.with_new_data(current, opened.scene.data)
    panes = (*scene.panes[:index], opened.scene.panes[0], *scene.panes[index + 1 :])
    return replace(opened, scene=replace(opened.scene, panes=panes, remembered=scene.remembered))


def onto(current: Scene, opened: Opened) -> Opened:
    """Bare points meet the algorithms on show, if those suit them. A scene or a lesson brings its own."""
    if not (opened.table or opened.dataset):
        return opened
    data, offered = opened.scene.data, opened.scene.panes[0].algorithm
    own_task = registry.find(offered).task
    meant_for = own_task if opened.dataset or own_task.reads_order else None

    def suits(pane: Pane) -> bool:
        algorithm = registry.lookup(pane.algorithm)
        if algorithm is None or len(data) > algorithm.max_points:
            return False
        if algorithm.task.fits_classes and np.count_nonzero(data.class_counts) < 2:
            return False
        return meant_for in (None, algorithm.task) or bool(
            meant_for and meant_for.takes_cloud and algorithm.task.takes_cloud
        )

    scene = replace(current, hide_model=False, step=None, probe=None)
    if not all(map(suits, scene.panes)):
        scene = pane_edits.with_algorithm(pane_edits.with_only_pane(scene, 0), 0, offered)
    scene = pane_edits.with_new_data(scene, data)
    return replace(opened, scene=replace(scene, true_curve=opened.scene.true_curve, recipe=opened.scene.recipe))


def _of_table(table: Table, source: Source, progress: Progress) -> Opened:
    columns = choose(table, source)
    data, notes = to_dataset(table, columns, source, progress)
    is_curve = (columns.x == ROW_NUMBER or columns.y == table.target) and not columns.label and data.scales[1] is None
    scene = scene_for(data, SEQUENCE if is_sequence_of_states(table, columns) else REGRESS if is_curve else None)
    # Without its rows, the table no longer holds the whole file in memory.
    kinds, table = {"kinds": table.kinds, "numeric": table.numeric}, replace(table, rows=lambda _: iter(()), sample=())
    vars(table).update(kinds)
    again = replace(source, algorithm=None, params={}, **dict.fromkeys(_SPLIT))  # type: ignore[arg-type]
    return Opened(scene, table.source, tuple(notes), table=table, columns=columns, source=again)


def of_lesson(found: Lesson, stage: int = 0) -> Opened:
    if not 0 <= stage < len(found.stages):
        raise PlaygroundError(f"“{found.title}” has stages 1 to {len(found.stages)}, not {stage + 1}.")
    return Opened(Following(found).scene(stage), plain(found.title), lesson=found, stage=stage)


def of_course(course: Course, entry: int = 0, stage: int = 0) -> Opened:
    return replace(of_lesson(course.entries[entry].lesson, stage), name=course.title, course=course, entry=entry)


def with_params(scene: Scene, params: Mapping[str, Any]) -> Scene:
    """The first pane with these values too, held to the strict rules of a script."""
    if not params:
        return scene
    algorithm = registry.find(scene.panes[0].algorithm)
    values = {**scene.panes[0].params, **implied(algorithm, params)}
    require_shapes(algorithm, values, Run(algorithm, scene.data, values, scene.seed, holdout=scene.holdout).split.train)
    return scene.replacing(0, with_set_values(scene.panes[0], algorithm, implied(algorithm, params)))
