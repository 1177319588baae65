"""Exports from the window, with progress and a way to cancel."""

import itertools
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QApplication, QWidget

from playground.core import PlaygroundError, count
from playground.engine.compute.run_cache import RunCache
from playground.engine.compute.worker import Worker
from playground.engine.run import Run
from playground.engine.script import as_python
from playground.export import contents
from playground.export.options import ExportOptions
from playground.export.renderer import Renderer
from playground.files.disk import delete
from playground.files.points_csv import points_text, write_points
from playground.files.scenes import Saved
from playground.gui.preferences import recall, remember
from playground.gui.widgets import prompts
from playground.gui.widgets.background import with_progress
from playground.interaction.front import Cancelled
from playground.interaction.state import State
from playground.lessons.course import Course

MEDIA = {"pdf": "print", "svg": "print", "worksheet": "print", "gif": "films", "mp4": "films"}
USUAL_SIZES: dict[str, Any] = {"print": "16x9cm", "slides": (1920, 1080), "films": (1280, 720)}
_OF_ONE_FIGURE: dict[str, Any] = {"title_text": "", "caption_text": "", "chart": "", "embed_scene": False}
"""These are never remembered. Data that was shared once must not go out with the next picture."""


def remembered_options() -> ExportOptions:
    try:
        return replace(ExportOptions(**json.loads(recall("export/options", "{}"))), **_OF_ONE_FIGURE)
    except (ValueError, TypeError, PlaygroundError):
        return ExportOptions()


def sized_for(kind: str, options: ExportOptions) -> ExportOptions:
    """Print, slides and films each have the size that they were last given."""
    medium = MEDIA.get(kind, "slides")
    try:
        return replace(options, size=json.loads(recall(f"export/size for {medium}")))
    except (ValueError, PlaygroundError):
        return replace(options, size=USUAL_SIZES[medium])


def remember_options(options: ExportOptions, kind: str) -> None:
    remember(f"export/size for {MEDIA.get(kind, 'slides')}", json.dumps(options.size))
    remember("export/options", json.dumps(asdict(replace(options, **_OF_ONE_FIGURE))))


class Exporter:
    def __init__(self, window: QWidget, state: State, worker: Worker) -> None:
        self._window, self._state, self._worker = window, state, worker

    def options(self) -> ExportOptions:
        """For a picture on a slide."""
        return sized_for("png", remembered_options()).in_style(self._state.display.house)

    def renderer(self, cache: RunCache | None = None, pulse: Callable[[], None] = lambda: None) -> Renderer:
        """It starts from the fits on screen."""
        return Renderer(self.options(), cache or RunCache(self._worker.finished_runs), pulse, threaded=True)

    @contextmanager
    def _working(self, cache: RunCache | None = None) -> Iterator[tuple[Renderer, Callable[[int, int], None]]]:
        """Cancelling leaves the block early."""
        with suppress(Cancelled), with_progress(self._window, "Exporting", "Frame") as (pulse, progress):
            yield self.renderer(cache, pulse), progress

    def write(
        self,
        path: Path,
        pages: Callable[[Renderer], list[contents.Page]],
        cache: RunCache | None = None,
        options: ExportOptions | None = None,
        worksheet: bool = False,
    ) -> list[Path]:
        from playground.export.writing import earlier_frames, export, export_worksheet, key_path

        with self._working(cache) as (renderer, progress):
            renderer.use(options or renderer.options)
            if worksheet and key_path(path).exists() and not self._ask(f"Replace “{key_path(path).name}” too?"):
                raise Cancelled
            earlier = earlier_frames(path, len(wanted := pages(renderer)))
            if earlier and not self._may_replace(earlier, len(wanted)):
                raise Cancelled
            files = (export_worksheet if worksheet else export)(wanted, path, renderer, progress)
            for stale in set(earlier) - set(files):
                delete(stale)
            saved = str(path) if len(files) == 1 else f"{count(len(files), 'file')}, from {files[0]}"
            self._state.messages.say(f"Saved {saved}")
            return files
        self._state.messages.say("The export was cancelled. No file was changed.")
        return []

    def write_live(self, path: Path, subject: Saved, options: ExportOptions) -> None:
        """A course becomes a site in that folder."""
        from playground.export.writing import export_live, export_site

        with self._working() as (renderer, progress):
            renderer.use(options)
            if isinstance(subject, Course):
                export_site(subject, path, renderer, True, progress)
            else:
                export_live(subject, path, renderer)
            self._state.messages.say(f"Saved {path}. It holds every point and label.")

    def _may_replace(self, earlier: list[Path], frames: int) -> bool:
        question = (
            f"This folder holds {count(len(earlier), 'frame')} of that name, from “{earlier[0].name}” on. "
            f"Replace them all with the {frames} new ones?"
        )
        return self._ask(question)

    def _ask(self, question: str) -> bool:
        return prompts.choice(QApplication.activeModalWidget() or self._window, question, ["Replace"]) is not None

    def copy(self, options: ExportOptions | None = None) -> None:
        with self._working() as (renderer, _):
            renderer.use(options or renderer.options)
            QApplication.clipboard().setImage(renderer.picture(self._state.on_screen()))
            self._state.messages.say("Copied the figure, {}×{} pixels.".format(*renderer.options.pixels))

    def save_next(self) -> None:
        folder, scene = prompts.folder(), self._state.on_screen()
        numbered = (folder / f"playground-{place:03}.png" for place in itertools.count(1))
        self.write(next(path for path in numbered if not path.exists()), lambda _: contents.still(scene))

    def finished_run(self) -> Run | None:
        """The fit of the chosen pane, or None if the wait was cancelled."""
        with self._working() as (renderer, _):
            renderer.fit(self._state.scene)
            run = renderer.cache.runs[self._state.pane_index]
            if isinstance(run, PlaygroundError):
                raise run
            if run.problem:
                raise run.problem
            return run
        return None

    def save_points(self, stem: str, with_predictions: bool = False) -> None:
        run = self.finished_run() if with_predictions else None
        if with_predictions and run is None:
            return
        if path := prompts.file_to_save(self._window, "Save the points", f"{stem}-points", ".csv"):
            write_points(path, self._state.data, run)
            self._state.messages.say(f"Saved {path}")

    def save_solution(self, stem: str, blank: bool) -> None:
        from playground.export.solution import write_solution

        state, name = self._state, f"{stem}-{'sheet' if blank else 'solution'}"
        if state.scene.hide_model or (state.lesson and state.lesson.handout):
            raise PlaygroundError("The working cannot be saved while the model is hidden, or from a students' copy.")
        if path := prompts.file_to_save(self._window, "Save the working", name, ".pdf", ".csv", ".tex", ".md"):
            with self._working() as (renderer, progress):
                write_solution(path, replace(state.on_screen(), panes=(state.pane,)), renderer, blank, progress)
                state.messages.say(f"Saved {path}")

    def copy_points(self) -> None:
        data, rows = self._state.data, self._state.selected_rows
        QApplication.clipboard().setText(points_text(data.select(rows) if len(rows) else data, delimiter="\t"))
        self._state.messages.say("Copied the points, to paste into a spreadsheet.")

    def copy_script(self) -> None:
        QApplication.clipboard().setText(as_python(self._state.on_screen()))
        self._state.messages.say("Copied a script that reproduces this scene.")
