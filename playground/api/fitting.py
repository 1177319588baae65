"""Loading, fitting, saving and showing, for a script. Qt is loaded only by the functions that draw."""

import io
import warnings
from collections.abc import Mapping
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import Any

from playground.api.rendering import File, render, scene_of
from playground.core import CLASSIFY, Algorithm, Array, Dataset, PlaygroundError, Table, registry
from playground.core.errors import PlaygroundWarning
from playground.core.settings import implied, require_shapes
from playground.core.standardise import SETTING, unlike_axes
from playground.engine import run as engine
from playground.engine.compute.run_cache import RunCache
from playground.engine.evaluation import measures
from playground.engine.holdout import Holdout
from playground.engine.pane_edits import with_units_for_window
from playground.engine.scene import Pane, Scene
from playground.engine.training import require_fittable
from playground.engine.worked.solution import tables_of
from playground.export.options import ExportOptions
from playground.files.points_csv import write_points
from playground.files.scenes import SCENE_SUFFIX, write_document
from playground.library.datasets import dataset
from playground.library.sources import Opened, Source, scene_for, with_params
from playground.plugins import loading
from playground.plugins.estimators import adapt
from playground.qt.application import application


class Embedded:
    def __init__(self, page: str) -> None:
        self.page = page

    def _repr_html_(self) -> str:
        look = "width: 100%; height: 720px; border: 0"
        return f'<iframe title="Model Playground" style="{look}" srcdoc="{escape(self.page)}"></iframe>'


class Run(engine.Run):
    """A finished fit. In a notebook it shows itself as a picture."""

    @property
    def rows(self) -> dict[str, Array]:
        return {name: getattr(self.split, name).rows for name in ("train", "validation", "test")}

    def evaluate(self, part: str = "test", positive: Any = None, threshold: float | None = None) -> dict[str, Any]:
        """The scores on "train", "validation" or "test". With more classes and no positive one, they are means."""
        return measures.evaluate(self, part, positive, threshold)

    def tables(self, step: int | None = None, probe: tuple[float, float] | None = None) -> list[Table]:
        """The working, as on paper: of one step, which indexes `steps`, or of each in turn and then of the run."""
        return list(tables_of(self, step, probe))

    def save_tables(
        self, path: File, blank: bool = False, fractions: bool = False, probe: tuple[float, float] | None = None
    ) -> None:
        """As .csv, .tex or .md, or as a .pdf with a picture for each step. A `blank` sheet is to be filled in."""
        scene = replace(self.scene, probe=probe, fractions=fractions)
        save_working(self, scene, Path(path), blank)

    def player(self, **options: Any) -> "Embedded":
        """For a notebook: the run in a player, with its timeline. It takes the options of `render`."""
        render(self, stream := io.BytesIO(), format="html", **options)
        return Embedded(stream.getvalue().decode())

    def _repr_png_(self) -> bytes:
        application(window=False)
        from playground.export.renderer import Renderer
        from playground.export.stills import png_bytes

        renderer = Renderer(ExportOptions(size=(960, 540)), RunCache([self]))
        renderer.fit(self.scene)
        return png_bytes(renderer, renderer.frame(None))


def save_working(run: engine.Run, scene: Scene, path: Path, blank: bool) -> None:
    application(window=False)
    from playground.export.renderer import Renderer
    from playground.export.solution import write_solution

    write_solution(path, scene, Renderer(ExportOptions(), RunCache([run])), blank)


def load(
    path: File,
    x: str | None = None,
    y: str | None = None,
    label: str | None = None,
    *,
    decimal: str | None = None,
    sample: int | None = None,
    encoding: str | None = None,
    header: int | None = None,
    row_names: bool | None = None,
    dates: str | None = None,
    labels: File | None = None,
    names: str | None = None,
    member: str | None = None,
) -> Dataset:
    """The points of a table, a scene or an exported PNG. Columns that are not named are picked as a person would."""
    opened = Source(
        Path(path),
        x=x,
        y=y,
        label=label,
        names=names,
        member=member,
        decimal=decimal,
        sample=sample,
        encoding=encoding,
        header=header,
        row_names=row_names,
        dates=dates,
        labels=None if labels is None else Path(labels),
    ).open()
    for note in opened.notes:
        warnings.warn(note, PlaygroundWarning, stacklevel=2)
    return opened.scene.data


def fit(algorithm: Any, data: Dataset, *, seed: int = 0, test_share: float = 0.0, **params: Any) -> Run:
    """Fit an algorithm, named by its id, or a scikit-learn-style estimator, and return the finished run.

    Beside its own parameters, it takes `validation_share`, `stratify` and `fold`.
    """
    chosen = _algorithm(algorithm, _require_dataset(data))
    # A plug-in's own parameter keeps its name.
    more = {
        name: params.pop(name)
        for name in ("validation_share", "stratify", "fold")
        if name in params.keys() - chosen.parameters.keys()
    }
    run = Run(chosen, data, implied(chosen, params), seed, holdout=Holdout(test_share, **more))
    require_fittable(chosen, data, run.split)
    require_shapes(chosen, run.values, run.split.train)
    if problem := run.finish().problem:
        raise problem
    warn_of_unlike_axes(chosen, run.values, run.split.train)
    return run


def warn_of_unlike_axes(algorithm: Algorithm, values: Mapping[str, Any], data: Dataset) -> None:
    """A script gets the textbook's plain distance, unless it says otherwise."""
    if algorithm.can_standardise and SETTING not in values and (unlike := unlike_axes(data)):
        remedy = "Set standardise to true to measure in standard deviations, or to false to keep the plain distance."
        warnings.warn(f"{unlike} {remedy}", PlaygroundWarning, stacklevel=3)


def load_plugin(path: File) -> Algorithm:
    """Run a Python file that defines an `ALGORITHM`, and make that available by its id."""
    return loading.load_file(Path(path))


def _algorithm(given: Any, data: Dataset | None) -> Algorithm:
    for problem in loading.load_installed():
        warnings.warn(problem, PlaygroundWarning, stacklevel=3)
    if isinstance(given, Algorithm):
        if registry.lookup(given.id) is not given:
            registry.register(given, while_in_use=True)
        return given
    return registry.find(given) if isinstance(given, str) else adapt(given, data=data)


def save(subject: Dataset | engine.Run | Scene, path: File) -> None:
    """A name that ends in .playground gets the scene. One in .csv gets the points, with a run's predictions."""
    file = Path(path)
    if file.suffix.lower() == ".csv":
        data = subject if isinstance(subject, Dataset) else subject.data
        write_points(file, data, subject if isinstance(subject, engine.Run) else None)
    elif file.suffix.lower() == SCENE_SUFFIX:
        write_document(file, scene_for(subject) if isinstance(subject, Dataset) else scene_of(subject))
    else:
        raise PlaygroundError(f"End “{file.name}” in .csv for the points, or in {SCENE_SUFFIX} for the scene.")


def show(data: Dataset | engine.Run | None = None, *algorithms: Any, seed: int = 0, **params: Any) -> Dataset:
    """Open the window, with a pane for each algorithm. When it is closed, return the points as edited."""
    if isinstance(data, engine.Run):
        scene = data.scene
    else:
        given = None if data is None else _require_dataset(data)
        chosen = [_algorithm(algorithm, given) for algorithm in algorithms]
        panes = tuple(Pane(algorithm.id) for algorithm in chosen)
        points = dataset((chosen[0].task if chosen else CLASSIFY).dataset) if given is None else given
        scene = replace(Scene(points, panes) if panes else scene_for(points), seed=seed)
    scene = with_params(scene, params)
    scene = scene if isinstance(data, engine.Run) else with_units_for_window(scene)
    opened = Opened(scene, notes=tuple(loading.load_installed()), is_example=data is None)
    application(window=True)
    from playground.gui.launch import launch

    return launch(opened, returns_points=True)


def _require_dataset(data: object) -> Dataset:
    if not isinstance(data, Dataset):
        raise PlaygroundError("The data must be a Dataset: use playground.Dataset(points, labels) or playground.load.")
    return data
