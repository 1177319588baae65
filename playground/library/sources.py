"""What a command line or a script asks to see, as a scene."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from playground.core import Dataset, PlaygroundError, registry
from playground.core.settings import implied, require_shapes
from playground.engine.lesson import Lesson
from playground.engine.run import Run
from playground.engine.scene import Pane, Scene
from playground.files.columns import Columns, choose, to_dataset
from playground.files.opening import read_any
from playground.files.table import Table
from playground.library.datasets import DATASETS, EXAMPLES, dataset
from playground.library.lessons import lesson

FIRST_CHOICES = {"classify": "svm", "regress": "linear", "cluster": "kmeans", "sequence": "hmm"}


@dataclass(frozen=True)
class Opened:
    """A scene, and where it came from."""

    scene: Scene
    name: str = ""
    notes: tuple[str, ...] = ()
    lesson: Lesson | None = None
    stage: int = 0
    table: Table | None = None
    columns: Columns | None = None
    sample: int | None = None
    saved_at: Path | None = None
    """The scene file that Save would write."""
    is_example: bool = False


@dataclass(frozen=True)
class Source:
    file: Path | None = None
    dataset: str | None = None
    lesson: str | None = None
    stage: int = 1
    algorithm: str | None = None
    params: Mapping[str, Any] = field(default_factory=dict)
    x: str | None = None
    y: str | None = None
    label: str | None = None
    decimal: str | None = None
    sample: int | None = None
    seed: int | None = None
    test_share: float | None = None

    def open(self) -> Opened:
        if sum(given is not None for given in (self.file, self.dataset, self.lesson)) > 1:
            raise PlaygroundError("Give one source: a file, --dataset or --lesson.")
        opened = self._as_stored()
        if opened.table is None and any(
            given is not None for given in (self.x, self.y, self.label, self.decimal, self.sample)
        ):
            raise PlaygroundError("--x, --y, --label, --decimal and --sample apply only to a file that holds a table.")
        overrides = {name: value for name in ("seed", "test_share") if (value := getattr(self, name)) is not None}
        scene = replace(opened.scene, **overrides)
        if self.algorithm and self.algorithm != scene.panes[0].algorithm:
            scene = replace(scene, panes=(Pane(registry.find(self.algorithm).id), *scene.panes[1:]), step=None)
        return replace(opened, scene=with_params(scene, self.params))

    def _as_stored(self) -> Opened:
        if self.lesson is not None:
            return of_lesson(lesson(self.lesson), self.stage - 1)
        if self.file is None:
            name = self.dataset or EXAMPLES[registry.find(self.algorithm).task if self.algorithm else "classify"]
            data = dataset(name)
            return Opened(scene_for(data, DATASETS[name].task), DATASETS[name].name, is_example=not self.dataset)
        found = read_any(self.file, dataset, self.sample is not None)
        if isinstance(found, Lesson):
            return of_lesson(found, self.stage - 1)
        if isinstance(found, Scene):
            return Opened(found, self.file.name, saved_at=None if self.file.suffix.lower() == ".png" else self.file)
        if self.decimal not in (None, ".", ","):
            raise PlaygroundError(f"The decimal mark is “.” or “,”, not “{self.decimal}”.")
        table = replace(found, decimal=self.decimal) if self.decimal else found
        return of_table(table, choose(table, self.x, self.y, self.label), self.sample)


def scene_for(data: Dataset, task: str | None = None) -> Scene:
    """Labelled points are classified, and others are clustered."""
    suited = task or ("classify" if (data.class_counts > 0).sum() > 1 else "cluster")
    candidates = [
        registry.find(FIRST_CHOICES[suited]),
        *(each for each in registry.algorithms() if each.task == suited),
    ]
    return Scene(data, (Pane(next(each.id for each in candidates if len(data) <= each.max_points)),))


def of_table(table: Table, columns: Columns, sample: int | None = None) -> Opened:
    data, notes = to_dataset(table, columns, sample)
    return Opened(scene_for(data), table.source, tuple(notes), table=table, columns=columns, sample=sample)


def of_lesson(found: Lesson, stage: int = 0) -> Opened:
    if not 0 <= stage < len(found.stages):
        raise PlaygroundError(f"“{found.title}” has stages 1 to {len(found.stages)}, not {stage + 1}.")
    return Opened(found.stages[stage].scene, found.title, lesson=found, stage=stage)


def with_params(scene: Scene, params: Mapping[str, Any]) -> Scene:
    """The first pane with these values too, held to the strict rules of a script."""
    if not params:
        return scene
    algorithm = registry.find(scene.panes[0].algorithm)
    values = {**scene.panes[0].params, **implied(algorithm, params)}
    require_shapes(algorithm, values, Run(algorithm, scene.data, values, scene.seed, scene.test_share).split.train)
    return scene.with_pane(0, params=values)
