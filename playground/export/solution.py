"""A run as a worked solution, or as the same sheet with its cells blank."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from playground.core import PlaygroundError, Table, Working
from playground.core.scales import worded
from playground.core.table import blanked
from playground.draw.figure import Banner
from playground.engine.markup import escaped
from playground.engine.run import Run
from playground.engine.scene import Scene
from playground.engine.sweeps import thinned
from playground.engine.worked.solution import tables_of, worked_steps
from playground.engine.worked.step import tables_in
from playground.export.paper import Paper, on_paper
from playground.export.renderer import Renderer
from playground.files.disk import staging, write_text
from playground.files.table_text import TITLED, tables_text

OF_POINTS = ("x", "y", "x₁", "x₂", "Class")
FIGURE, MOST_STEPS, MOST_CELLS = 240, 40, 5_000_000


def write_solution(
    path: Path, scene: Scene, renderer: Renderer, blank: bool, progress: Callable[[int, int], None] = lambda *_: None
) -> None:
    """Of the scene's first pane."""
    if (suffix := path.suffix.lower()) not in (*TITLED, ".pdf"):
        raise PlaygroundError(f"End “{path.name}” in .csv, .tex or .md for the tables, or in .pdf for pictures too.")
    scene = replace(
        scene,
        panes=scene.panes[:1],
        table="",
        enlarged="",
        show_names=scene.show_names or len(scene.data) <= 30,
        hide_model=False,
        ghost=None,
    )
    renderer.fit(scene)
    if not isinstance(run := renderer.cache.runs[0], Run) or run.problem:
        raise run.problem if isinstance(run, Run) and run.problem else run  # type: ignore[misc]
    if suffix == ".pdf":
        options = renderer.options
        renderer.use(
            replace(
                options, charts=run.algorithm.task.reads_order and not blank, caption=False, equation=True, chart=""
            )
        )
        with staging(path) as scratch, scratch.open("wb") as stream, on_paper(stream, renderer, FIGURE) as paper:
            _write_sheet(paper, run, scene, blank, progress)
        renderer.use(options)
        return
    tables: list[Table] = []
    cells = 0
    for table in tables_of(run, probe=scene.probe):
        if (cells := cells + table.height * len(table.columns)) > MOST_CELLS:
            raise PlaygroundError(f"This working has over {MOST_CELLS:,} cells. Use fewer points, or copy one table.")
        table = renderer.cache.lettering(0).table(table)
        tables.append(_to_fill_in(table, not tables) if blank else table)
    write_text(path, tables_text(tables, suffix, scene.fractions), "utf-8-sig" if suffix == ".csv" else "utf-8")


def _write_sheet(paper: Paper, run: Run, scene: Scene, blank: bool, progress: Callable[[int, int], None]) -> None:
    renderer, steps = paper.renderer, thinned(len(run.steps), MOST_STEPS)
    renderer.put_words(Banner())
    paper.write(escaped(run.algorithm.name) + ("" if blank else ": a worked solution"), 22, bold=True)
    paper.write(escaped(renderer.frame(0).panes[0].settings), 12, muted=True)
    if len(steps) < len(run.steps):
        paper.write(f"These are {len(steps)} of its {len(run.steps):,} steps.", 12, muted=True)
    if blank:
        paper.skip(6)
        paper.write("Name: " + "_" * 44, muted=True)
        renderer.fit(replace(scene, hide_model=True, hide_equation=True))
        paper.figure(renderer.frame(0))
    paper.skip(8)
    paper.table(_points(run))
    for place, (index, workings) in enumerate(worked_steps(run, steps, scene.probe)):
        progress(place, len(steps))
        paper.skip(14, then_needs=30 + (sum(map(_height, workings[:1])) if blank else FIGURE + 20))
        paper.write(f"Step {index}" * (len(run.steps) > 1), 15, bold=True)
        if not blank:
            paper.write(escaped(renderer.cache.lettering(0).text(run.steps[index].caption)))
            paper.figure(renderer.frame(index))
        _write_workings(
            paper, list(map(renderer.cache.lettering(0).working, workings)), blank, scene.fractions, not index
        )


def _points(run: Run) -> Table:
    data = run.split.train
    columns = {
        name + " " * axis: [worded(at, scale) for at in values] if scale else values
        for axis, (name, values, scale) in enumerate(zip(data.axes, data.points.T, data.scales, strict=True))
    }
    if run.algorithm.task.fits_classes:
        columns["Class"] = np.array(data.classes, dtype=object)[data.labels]
    return Table.of_points("points", "The points", data, columns)


def _to_fill_in(table: Table, is_start: bool) -> Table:
    """After the start, what a step is given is the answer to the step before."""
    later = [
        heading
        for place, heading in enumerate(table.columns)
        if place >= table.given or (place and heading not in OF_POINTS)
    ]
    return blanked(table, () if is_start else later)


def _height(working: Working) -> float:
    """Enough for its title not to be parted from its first table."""
    return 50 + 21 * min(next((table.height for table in tables_in([working])), 1), 12)


def _write_workings(paper: Paper, workings: Sequence[Working], blank: bool, fractions: bool, is_start: bool) -> None:
    for working in workings:
        paper.skip(8, then_needs=_height(working))
        paper.write(escaped(working.title), bold=True)
        for line in working.lines:
            if isinstance(line, Table):
                paper.table(_to_fill_in(line, is_start) if blank else line, fractions)
            elif not (blank and re.search("[0-9]", line)):
                paper.write(escaped(line), 12, muted=True)
