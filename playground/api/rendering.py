"""`playground.render`: from a script's arguments to the pages of an export. Qt is loaded when it is called."""

import io
import os
import tempfile
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from playground.core import Bounds, PlaygroundError, count, registry
from playground.core.errors import PlaygroundWarning, unknown
from playground.core.true_curves import TrueCurve
from playground.draw.grid import Grid
from playground.engine import run as engine
from playground.engine.compute.run_cache import RunCache
from playground.engine.house_style import HouseStyle
from playground.engine.ink import Note, Stroke
from playground.engine.scene import Scene, Viewport, require_window_size
from playground.engine.worked.solution import step_index
from playground.export.options import ANIMATED, FORMATS, ExportOptions, export_format
from playground.lessons.course import Course
from playground.lessons.lesson import Lesson
from playground.qt.application import application

if TYPE_CHECKING:
    from playground.export.contents import Page
    from playground.export.renderer import Renderer

File = str | PathLike[str]


def render(
    run: engine.Run | Sequence[engine.Run] | Scene | Lesson | Course,
    path: File | BinaryIO,
    size: tuple[int, int] | str = (1920, 1080),
    *,
    format: str | None = None,
    live: bool = False,
    worksheet: bool = False,
    step: int | None = None,
    all_steps: bool = False,
    max_frames: int = 60,
    sweep: str | Sequence[str] | None = None,
    values: Sequence[Any] | None = None,
    grid: bool = False,
    orbit: bool = False,
    layers: Mapping[str, bool] | Sequence[Mapping[str, bool]] | None = None,
    probe: tuple[float, float] | None = None,
    view: tuple[float, float, float, float] | None = None,
    equal: bool | None = None,
    disagreement: bool | None = None,
    resample: bool | None = None,
    hide_model: bool | None = None,
    show_names: bool | None = None,
    sealed: bool | None = None,
    positive: str | None = None,
    threshold: float | None = None,
    true_curve: tuple[str, float] | None = None,
    notes: Sequence[Note | Stroke] = (),
    enlarged: str | None = None,
    camera: tuple[float, float] | None = None,
    table: str | None = None,
    fractions: bool | None = None,
    axis_markup: tuple[str, str] | None = None,
    progress: Callable[[int, int], None] = lambda *_: None,
    **look: Any,
) -> list[Path]:
    """Export a run, or several side by side, and return the files written. It needs no display.

    `step` indexes `run.steps`. `layers` is one mapping for all the runs, or a list with one for each. `view` is
    (left, right, bottom, top). `look` takes the other fields of `ExportOptions`.
    """
    if not isinstance(path, str | os.PathLike):
        arguments = {name: value for name, value in locals().items() if name not in ("path", "format", "look")}
        return _into_stream(path, format, lambda file: render(path=file, **arguments, **look))
    if format not in (None, Path(path).suffix[1:].lower()):
        raise PlaygroundError(f"“{Path(path).name}” does not end in .{format}. A file's name gives its format.")
    known = [part.name for part in fields(ExportOptions)]
    if strays := look.keys() - set(known):
        raise unknown("export option", min(strays), known)
    options, is_site = ExportOptions(size, **look), isinstance(run, Course) and not Path(path).suffix
    kind = "html" if is_site else export_format(Path(path))
    if live and (kind != "html" or sweep is not None):
        raise PlaygroundError("A live page is one .html file, or a folder for a course. It takes no sweep.")
    if (step is not None) + all_steps + (sweep is not None) + orbit > 1:
        raise PlaygroundError("Ask for one of these: a step, all steps, a sweep or an orbit.")
    application(window=False)
    from playground.export import contents, lesson_pages
    from playground.export.renderer import Renderer

    if isinstance(run, Course) and kind == "html":
        if not is_site:
            raise PlaygroundError("A course becomes a site of several pages, so name a folder.")
        from playground.export.writing import export_site

        return export_site(run, Path(path), Renderer(options), live, progress)
    if isinstance(run, Course):
        return _export(lesson_pages.of_course(run), Path(path), Renderer(options), progress)
    if isinstance(run, Lesson):
        options = options.in_style(run.house) if run.house and options.house == HouseStyle() else options
        if live:
            return _export_live(run, Path(path), Renderer(options))
        return _export_lesson(run, Path(path), Renderer(options), worksheet, progress)
    if worksheet:
        raise PlaygroundError("A worksheet is made from a whole lesson.")
    scene = _with_layers(scene_of(run), layers or {})
    given: dict[str, Any] = {
        "probe": probe,
        "disagreement": disagreement,
        "resample": resample,
        "hide_model": hide_model,
        "enlarged": enlarged,
        "camera": camera,
        "table": table,
        "fractions": fractions,
        "axis_markup": axis_markup,
        "show_names": show_names,
        "sealed": sealed,
        "positive": positive,
        "threshold": threshold,
        "true_curve": true_curve and TrueCurve(*true_curve),
    }
    if positive is not None and positive not in scene.data.classes:
        raise unknown("class", positive, scene.data.classes)
    if not isinstance(notes, Sequence) or not all(isinstance(note, Note | Stroke) for note in notes):
        raise PlaygroundError("Give the notes as a list of playground.Note or playground.Stroke.")
    scene = replace(scene, ink=(*scene.ink, *notes))
    scene = _with_view(
        replace(scene, **{name: value for name, value in given.items() if value is not None}), view, equal
    )
    renderer = Renderer(
        options, RunCache([] if isinstance(run, Scene) else [run] if isinstance(run, engine.Run) else run)
    )
    if sweep is not None:
        return _export(contents.sweep(scene, sweep, values, grid=grid), Path(path), renderer, progress)
    if orbit:
        return _export(contents.orbit(scene), Path(path), renderer, progress)
    if not grid:
        require_window_size(scene)
    renderer.fit(scene)
    problems = [pane if isinstance(pane, PlaygroundError) else pane.problem for pane in renderer.cache.runs]
    for problem in filter(None, problems):
        if all(problems):
            raise problem
        warnings.warn(f"One pane shows no model. {problem}", PlaygroundWarning, stacklevel=2)
    if step is not None:
        scene = replace(scene, step=step_index(step, renderer.cache.step_count))
    if live:
        return _export_live(scene, Path(path), renderer)
    whole = all_steps or (kind in ANIMATED and step is None)
    pages = contents.whole_run(scene, renderer, max_frames) if whole else contents.still(scene)
    return _export([replace(page, grid=Grid() if grid else None) for page in pages], Path(path), renderer, progress)


def _into_stream(stream: BinaryIO, kind: str | None, write: Callable[[Path], list[Path]]) -> list[Path]:
    if kind not in FORMATS or isinstance(stream, io.TextIOBase) or not hasattr(stream, "write"):
        raise PlaygroundError(f"Give a file's name, or a binary stream with a format: {', '.join(FORMATS)}.")
    with tempfile.TemporaryDirectory() as folder:
        if len(files := write(Path(folder) / f"figure.{kind}")) > 1:
            raise PlaygroundError(f"This makes {len(files)} files, and a stream holds one. Give a file's name.")
        stream.write(files[0].read_bytes())
    return []


def _export_live(subject: Scene | Lesson, path: Path, renderer: "Renderer") -> list[Path]:
    from playground.export.writing import export_live

    return export_live(subject, path, renderer)


def _export_lesson(
    lesson: Lesson, path: Path, renderer: "Renderer", worksheet: bool, progress: Callable[[int, int], None]
) -> list[Path]:
    from playground.export import lesson_pages, writing

    if worksheet:
        return writing.export_worksheet(lesson_pages.stages(lesson), path, renderer, progress)
    pages = lesson_pages.to_read(lesson) if export_format(path) == "html" else lesson_pages.stages(lesson)
    return _export(pages, path, renderer, progress)


def _export(pages: "list[Page]", path: Path, renderer: "Renderer", progress: Callable[[int, int], None]) -> list[Path]:
    from playground.export.writing import earlier_frames, export

    earlier = earlier_frames(path, len(pages))
    files = export(pages, path, renderer, progress)
    if earlier:
        stale = [file for file in earlier if file not in files]
        left = (
            f" {count(len(stale), 'older frame is', 'older frames are')} still there, from “{stale[0].name}” on."
            if stale
            else ""
        )
        replaced = count(len(earlier) - len(stale), "frame")
        warnings.warn(f"This replaced {replaced} of an earlier export.{left}", PlaygroundWarning, stacklevel=3)
    return files


def scene_of(subject: Any) -> Scene:
    if isinstance(subject, Scene):
        return subject
    runs = subject if isinstance(subject, list | tuple) else [subject]
    if not runs or not all(isinstance(run, engine.Run) for run in runs):
        raise PlaygroundError("Give a run from playground.fit, or a list of them.")
    if any((run.data, run.seed, run.holdout) != (runs[0].data, runs[0].seed, runs[0].holdout) for run in runs):
        raise PlaygroundError("Runs that are shown side by side must share their data, seed and held-out shares.")
    panes = tuple(run.scene.panes[0] for run in runs)
    return replace(runs[0].scene, panes=panes, show_names=bool(runs[0].data.name_by_id))


def _with_view(scene: Scene, view: Sequence[float] | None, equal: bool | None) -> Scene:
    try:
        bounds = scene.shown_viewport.bounds if view is None else Bounds(*map(float, view))
    except (TypeError, ValueError):
        raise PlaygroundError("Give the view as four numbers: left, right, bottom and top.") from None
    return replace(scene, viewport=Viewport(bounds, scene.shown_viewport.equal if equal is None else bool(equal)))


def _with_layers(scene: Scene, layers: Mapping[str, bool] | Sequence[Mapping[str, bool]]) -> Scene:
    wishes = [layers] * len(scene.panes) if isinstance(layers, Mapping) else layers
    if len(wishes) != len(scene.panes) or not all(isinstance(wish, Mapping) for wish in wishes):
        raise PlaygroundError(
            'Give the layers as a mapping, such as {"Regions": False}, or a list with one for each run.'
        )
    if not any(wishes):
        return scene
    algorithms = [registry.find(pane.algorithm) for pane in scene.panes]
    for index, (algorithm, wish) in enumerate(zip(algorithms, wishes, strict=True)):
        if strays := wish.keys() - {key for each in algorithms for key in each.layer_ids}:
            raise unknown("layer", min(strays), dict.fromkeys(name for each in algorithms for name in each.all_layers))
        chosen = {key: bool(on) for key, on in wish.items() if key in algorithm.layer_ids}
        scene = scene.with_pane(index, layers=scene.panes[index].with_layers(algorithm, chosen).layers)
    return scene
