"""Turns scenes into frames. It keeps the runs, so that zooming and scrubbing never refit."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from playground.core import Algorithm, Chart, PlaygroundError, View, registry
from playground.core.layers import (
    BIAS_VARIANCE,
    BY_REFITTING,
    ERROR_BY_SETTING,
    ERROR_BY_STEP,
    FOLDS,
    LEARNING_CURVE,
    ROC,
)
from playground.core.models import Item
from playground.core.numbers import is_real
from playground.engine import overlays
from playground.engine.compose import SampleGrid, compose_pane, view_of
from playground.engine.compute.code_lines import code_lines
from playground.engine.compute.finishing import hidden, told_apart
from playground.engine.compute.lagging import LaggingCharts, idle_layers, with_charts_of
from playground.engine.evaluation import diagnostics, studies
from playground.engine.evaluation.measures import Judging
from playground.engine.evaluation.thresholds import Ranked
from playground.engine.frame import Frame, PaneFrame
from playground.engine.printing import new_log, printing_to
from playground.engine.run import Run
from playground.engine.scene import Pane, Scene
from playground.engine.sweeps import sweepable

RESAMPLE, CODE = "resample", "code"
BY_STEP, BY_SETTING = ERROR_BY_STEP.id, ERROR_BY_SETTING.id


class Fault(PlaygroundError):
    """An algorithm raised something that was not meant for the user. The exception is its `__cause__`."""

    def __init__(self, run: Run, cause: BaseException) -> None:
        what = f"{type(cause).__name__}: {str(cause)[:200].rstrip('.')}"
        super().__init__(f"{run.algorithm.name} ran into a fault ({what}). Your points are safe.")
        self.__cause__ = cause


def fit_wanted(scene: Scene, pane: Pane) -> tuple[Any, ...]:
    """The identity of the pane's run."""
    return registry.lookup(pane.algorithm), scene.data, dict(pane.params), scene.seed, scene.holdout


@dataclass
class _Job:
    """Work that is done after the picture, and can be put down and picked up again."""

    key: tuple[Any, ...]
    run: Run
    steps: Iterator[Any]
    result: Any = None
    done: bool = False


def swept_name(algorithm: Algorithm, pane: Pane) -> str:
    names = list(sweepable(algorithm, pane.params))
    return pane.sweep if pane.sweep in names else next(iter(names), "")


class RunCache:
    def __init__(self, runs: Sequence[Run] = (), keeps_prints: bool = False) -> None:
        self._keeps_prints = keeps_prints
        self.busy_with: Run | None = None
        self.runs: list[Run | PlaygroundError] = list(runs)
        """One for each pane; an error where the pane's algorithm is not installed."""
        self._ghosts: list[Run] = []
        self._jobs: list[dict[str, _Job]] = []
        self._diagnosed: int | None = None
        self._traced: int | None = None
        self._old_jobs: list[_Job] = []
        self.charts = LaggingCharts()

    @contextmanager
    def _contained(self, run: Run, aside: bool = False) -> Iterator[None]:
        """A fault ends its own run, and the other panes go on. What is printed `aside` is not of the fit on show."""
        self.busy_with = run
        try:
            with printing_to((new_log() if aside else run.printed) if self._keeps_prints else None):
                yield
        except PlaygroundError as problem:
            run.fail(problem)
        except (Exception, SystemExit) as error:
            run.fail(Fault(run, error))
        finally:
            self.busy_with = None

    def open(self, scene: Scene, diagnosed: int | None = None, traced: int | None = None, draft: bool = False) -> None:
        """Turn to a scene, keeping the work that still holds.

        `diagnosed` is the pane that the side panel charts, and `traced` is the one whose code it shows.
        The fits of a `draft` may take short cuts.
        """
        self.scene, self._diagnosed, self._traced = scene, diagnosed, traced
        ghosts = [self._run_for(scene.ghost, pane) for pane in scene.ghost.panes] if scene.ghost else []
        before, draft = self.runs, draft and scene.step is None
        self.runs = [self._run_for(scene, pane, draft) for pane in scene.panes]
        for old, new in zip(before, self.runs, strict=False):
            if isinstance(old, Run) and isinstance(new, Run) and new.params is None:
                is_akin = draft and old.algorithm is new.algorithm and old.steps
                new.earlier_model = old.steps[-1].model if is_akin else None
        self._ghosts = [run for run in ghosts if isinstance(run, Run) and run.algorithm.task.has_outline]
        self._old_jobs = [job for jobs in self._jobs for job in jobs.values()] or self._old_jobs
        self._jobs = []

    def _run_for(self, scene: Scene, pane: Pane, draft: bool = False) -> Run | PlaygroundError:
        if (wanted := fit_wanted(scene, pane))[0] is None:
            return PlaygroundError(
                f"The algorithm “{pane.algorithm}” is not installed. Load its plug-in, or choose another algorithm."
            )
        for run in (*self.runs, *self._ghosts):
            if isinstance(run, Run) and wanted == run.identity and (draft or not run.is_warm):
                return run
        return Run.of(wanted)

    @property
    def fitted(self) -> list[Run]:
        return [run for run in self.runs if isinstance(run, Run)]

    @property
    def finished(self) -> list[Run]:
        return [run for run in (*self.fitted, *self._ghosts) if run.done and not run.is_warm]

    @property
    def has_stand_ins(self) -> bool:
        """Whether every unfinished run has a step that may stand in for its last."""
        unfinished = [run for run in self.fitted if not run.done]
        return bool(unfinished) and all(
            len(run.steps) > 1 and run.algorithm.fast.early(run.params) for run in unfinished
        )

    @property
    def step_count(self) -> int:
        return max([1, *(len(run.steps) for run in self.fitted)])

    def fitting(self, burst: float = 0.0) -> Iterator[None]:
        """Advance the runs in turn until all are done, each by a step or for `burst` seconds."""
        while unfinished := [run for run in dict.fromkeys((*self.fitted, *self._ghosts)) if not run.done]:
            for run in unfinished:
                with self._contained(run):
                    until = time.perf_counter() + burst
                    run.advance()
                    while not run.done and time.perf_counter() < until:
                        run.advance()
            yield None

    def studying(self) -> Iterator[bool]:
        """Advance the work that follows the picture. It yields True when there is something new to show."""
        for job in [job for jobs in self._current_jobs() for job in jobs.values()]:
            while not (job.done or job.run.problem):
                outcome = job
                with self._contained(job.run, aside=True):
                    outcome = next(job.steps, job)
                if outcome is job:
                    job.done = True
                elif outcome is not None:
                    job.result = outcome
                yield job.done

    def finish(self) -> None:
        for _ in chain(self.fitting(), self.studying()):
            pass

    def _current_jobs(self) -> list[dict[str, _Job]]:
        if not self._jobs and all(run.done for run in self.fitted):
            self._jobs = [
                self._jobs_for(run, index) if isinstance(run, Run) and run.steps else {}
                for index, run in enumerate(self.runs)
            ]
        return self._jobs or [{} for _ in self.runs]

    def _jobs_for(self, run: Run, index: int) -> dict[str, _Job]:
        pane, jobs = self.scene.panes[index], {}
        shown = {name for name, on in pane.offered_layers(run.algorithm).items() if on}

        def want(name: str, start: Callable[[], Iterator[Any]], varied: str = "") -> None:
            values = {key: value for key, value in run.values.items() if key != varied}
            key = (
                name,
                varied,
                pane.sweep,
                run.algorithm,
                run.data,
                values,
                run.seed,
                run.holdout,
                self.scene.true_curve,
            )
            jobs[name] = next((job for job in self._old_jobs if job.key == key), None) or _Job(key, run, start())

        if index == self._traced:
            want(CODE, partial(code_lines, run))
        for layer in run.algorithm.layers:
            if layer.study and layer.id in shown:
                want(layer.id, partial(layer.study, run.fitted, run.params, np.random.default_rng(run.seed)))
        if self.scene.resample and run.algorithm.task.has_outline:
            want(RESAMPLE, partial(diagnostics.resampled_models, run))
        if run.algorithm.task.scoring:
            if BY_STEP in shown or (index == self._diagnosed and len(run.steps) > 1):
                want(BY_STEP, partial(diagnostics.errors_by_step, run))
            if (swept := swept_name(run.algorithm, pane)) and (BY_SETTING in shown or index == self._diagnosed):
                want(BY_SETTING, partial(diagnostics.errors_by_setting, run, swept), swept)
            for layer, study in (
                (FOLDS, partial(studies.folds, run)),
                (LEARNING_CURVE, partial(studies.learning_curve, run)),
                (BIAS_VARIANCE, partial(studies.bias_and_variance, run, self.scene.true_curve, swept)),
            ):
                if layer.id in shown and layer in run.algorithm.all_layers.values():
                    want(layer.id, study)
        return jobs

    def frame(
        self,
        grids: Sequence[SampleGrid],
        step: int | None = None,
        diagnose: bool = False,
        kept: Sequence[PaneFrame] = (),
    ) -> Frame:
        """The picture at a step of the one timeline. A shorter run rests at its last step.

        The charts of the `kept` panes are used again.
        """
        index = self.step_count - 1 if step is None else min(step, self.step_count - 1)
        idle = [idle_layers(pane) for pane in kept] or [set[str]()] * len(self.runs)
        views = [self._view(place, index, grids[min(place, len(grids) - 1)], off) for place, off in enumerate(idle)]
        fits = [(run, view) for run, view in zip(self.runs, views, strict=True) if isinstance(run, Run) and view]
        classifiers = [fit for fit in fits if fit[0].algorithm.task.fits_classes]
        shared: Sequence[Item] = ()
        if self.scene.disagreement and len(classifiers) > 1:
            for run, view in classifiers:
                with self._contained(run):
                    _ = view.decisions
            sound = [fit for fit in classifiers if not fit[0].problem]
            shared = overlays.disagreement(sound) if len(sound) > 1 else ()
        panes = told_apart([self._pane(place, view, shared, diagnose) for place, view in enumerate(views)])
        panes = tuple(
            replace(pane, printed="".join(run.printed.copy())) if isinstance(run, Run) and run.printed else pane
            for pane, run in zip(panes, self.runs, strict=True)
        )
        panes = tuple(map(with_charts_of, kept, panes)) or panes
        panes = tuple(map(hidden, panes)) if self.scene.hide_model else panes
        panes = tuple(
            self._with_ghost(place, pane, grids[min(place, len(grids) - 1)]) for place, pane in enumerate(panes)
        )
        return Frame(self.scene, panes, index, self.step_count, any(run.is_warm or not run.done for run in self.fitted))

    def _with_ghost(self, place: int, frame: PaneFrame, grid: SampleGrid) -> PaneFrame:
        """It stays while the model is hidden, for the class to guess from."""
        if not (self._ghosts and self.scene.ghost and (run := self._ghosts[min(place, len(self._ghosts) - 1)]).steps):
            return frame
        last = len(run.steps) - 1
        model = run.steps[last if self.scene.ghost.step is None else min(self.scene.ghost.step, last)].model
        with self._contained(run):
            (line,) = overlays.ghosts([(run, model)], *grid.axes(), weight=1.5, legend="The earlier model")
            return replace(frame, marks=(line, *frame.marks))
        return frame

    def _view(self, place: int, index: int, grid: SampleGrid, idle: set[str]) -> View | None:
        run = self.runs[place]
        if not isinstance(run, Run) or not run.steps:
            return None
        layers = self.scene.panes[place].offered_layers(run.algorithm)
        return view_of(
            run, min(index, len(run.steps) - 1), grid, (name for name, on in layers.items() if on and name not in idle)
        )

    def _pane(self, place: int, view: View | None, shared: Sequence[Item], diagnose: bool) -> PaneFrame:
        run, pane = self.runs[place], self.scene.panes[place]
        if not isinstance(run, Run):
            return PaneFrame(pane.algorithm, problem=str(run))
        if view is not None and not run.problem:
            with self._contained(run):
                return self._fitted_pane(place, run, view, shared, diagnose)
        fault = run.problem.__cause__ if isinstance(run.problem, Fault) else None
        return replace(compose_pane(run, None), caption="" if run.problem else "Fitting…", fault=fault)

    def _fitted_pane(self, place: int, run: Run, view: View, shared: Sequence[Item], diagnose: bool) -> PaneFrame:
        pane = self.scene.panes[place]
        results = {name: job.result for name, job in self._current_jobs()[place].items() if job.result is not None}
        charts = self._error_charts(run, pane, view, results)
        extras: list[Item] = list(
            overlays.ghosts(
                results.get(RESAMPLE, ()), view.xs[::3], view.ys[::3], weight=0.7, legend="Fit to a resample"
            )
        )
        extras += shared if run.algorithm.task.fits_classes else []
        for layer in run.algorithm.all_layers.values():
            if view.shows(layer.id) and (layer.study or layer in (*BY_REFITTING, BIAS_VARIANCE)):
                # An empty chart holds the place, so that the view does not jump when the real one arrives.
                found = charts.get(layer.id) or results.get(layer.id) or Chart(f"{layer.name}…", (), axes=False)
                for item in found if isinstance(found, list) else [found]:
                    extras.append(replace(item, place=layer.place, id=layer.id) if isinstance(item, Chart) else item)
        judging = Judging(self.scene.sealed, self.scene.positive, self.scene.threshold)
        frame = compose_pane(run, view, self.scene.probe, extras, judging)
        if CODE in results:
            frame = replace(frame, code_lines=results[CODE].of(view.step))
        if not run.done and view.index == len(run.steps) - 1:
            frame = replace(frame, caption=f"Still fitting… {frame.caption}")
        if not (diagnose and run.done and place == self._diagnosed and run.algorithm.task.scoring):
            return frame
        if run.algorithm.task.fits_classes:
            ranked, part = Ranked(run, view.index, judging), judging.part(run)[0]
            frame = replace(frame, roc_chart=ranked.chart(ROC.id), confusion=ranked.confusion, judged_part=part)
        return replace(frame, is_diagnosed=True, step_chart=charts.get(BY_STEP), sweep_chart=charts.get(BY_SETTING))

    def _error_charts(self, run: Run, pane: Pane, view: View, results: dict[str, Any]) -> dict[str, Chart]:
        charts = {}

        def unsealed(curves: dict[str, Any]) -> dict[str, Any]:
            return {name: curve for name, curve in curves.items() if not (self.scene.sealed and name == "test")}

        if BY_STEP in results:
            charts[BY_STEP] = diagnostics.error_chart(
                run,
                unsealed(results[BY_STEP]),
                "Error as the fit goes on",
                view.step.iteration,
                x_label="iteration",
                x_whole=True,
                x_log=run.steps[-1].iteration > 2 * len(run.steps) + 100,
            )
        if BY_SETTING in results:
            parameter = sweepable(run.algorithm, run.values)[swept_name(run.algorithm, pane)]
            now = getattr(run.params, parameter.name)
            charts[BY_SETTING] = diagnostics.error_chart(
                run,
                unsealed(results[BY_SETTING]),
                f"Error against {parameter.label}",
                now if is_real(now) else np.nan,
                x_label=parameter.label,
                x_log=parameter.log,
                x_whole=parameter.whole,
            )
        return charts
