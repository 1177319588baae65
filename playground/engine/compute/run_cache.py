"""Turns scenes into frames. It keeps the runs, so that zooming and scrubbing never refit."""

import time
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any
from weakref import WeakKeyDictionary

from playground.core import Chart, PlaygroundError, View, registry
from playground.core.layers import (
    BIAS_VARIANCE,
    BY_REFITTING,
    ROC,
)
from playground.core.models import Item
from playground.engine import overlays
from playground.engine.compose import SampleGrid, compose_pane, no_model, view_of
from playground.engine.compute.faults import Outcome, contained
from playground.engine.compute.finishing import hidden, told_apart
from playground.engine.compute.jobs import (
    BY_SETTING,
    BY_STEP,
    CODE,
    RESAMPLE,
    Job,
    error_charts,
    failed_chart,
    jobs_for,
)
from playground.engine.compute.lagging import LaggingCharts, idle_layers, with_charts_of
from playground.engine.evaluation.measures import Judging
from playground.engine.evaluation.thresholds import Ranked
from playground.engine.frame import Frame, PaneFrame
from playground.engine.house_style import Lettering
from playground.engine.printing import Printed, new_log
from playground.engine.run import Run
from playground.engine.scene import Pane, Scene
from playground.engine.worked.step import table_chart


def fit_wanted(scene: Scene, pane: Pane) -> tuple[Any, ...]:
    """The identity of the pane's run."""
    return registry.lookup(pane.algorithm), scene.data, dict(pane.params), scene.seed, scene.holdout


@dataclass
class _Notes:
    """What gathers round a run as it is drawn. Other threads may be reading the run itself, so it cannot hold this."""

    memory: dict[Hashable, Any] = field(default_factory=dict)
    printed: Printed = field(default_factory=new_log)


class RunCache:
    def __init__(self, runs: Sequence[Run] = (), keeps_prints: bool = False) -> None:
        self._keeps_prints = keeps_prints
        self.busy_with: Run | None = None
        self.runs: list[Run | PlaygroundError] = list(runs)
        """One for each pane; an error where the pane's algorithm is not installed."""
        self._ghosts: list[Run] = []
        self._jobs: list[dict[str, Job]] = []
        self._diagnosed: int | None = None
        self._traced: int | None = None
        self._old_jobs: list[Job] = []
        self._notes = WeakKeyDictionary[Run, _Notes]()
        self.charts = LaggingCharts()
        self.letter = ""
        """The house style's, for the coefficients."""
        self.worked = False
        """Someone is looking at the tables."""

    def notes(self, run: Run) -> _Notes:
        return self._notes.get(run) or self._notes.setdefault(run, _Notes())

    @contextmanager
    def _contained(self, run: Run, aside: bool = False) -> Iterator[Outcome]:
        """What is printed `aside` is not of the fit on show."""
        printed = (new_log() if aside else self.notes(run).printed) if self._keeps_prints else None
        self.busy_with = run
        try:
            with contained(run.algorithm.name, printed) as outcome:
                yield outcome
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
                with self._contained(run) as outcome:
                    until = time.perf_counter() + burst
                    run.advance()
                    while not run.done and time.perf_counter() < until:
                        run.advance()
                if outcome.problem:
                    run.fail(outcome.problem)
            yield None

    def studying(self) -> Iterator[bool]:
        """Advance the work that follows the picture. It yields True when there is something new to show."""
        for job in [job for jobs in self._current_jobs() for job in jobs.values()]:
            while not job.done:
                found = job
                with self._contained(job.run, aside=True) as outcome:
                    found = next(job.steps, job)
                if found is job:
                    job.done, job.problem = True, outcome.problem
                elif found is not None:
                    job.result = found
                yield job.done

    def halt(self) -> None:
        """For another thread to call, if the one at work here may be waiting for a user's code."""
        if (run := self.busy_with) and run.algorithm.host:
            run.algorithm.host.halt()

    def finish(self) -> None:
        for _ in chain(self.fitting(), self.studying()):
            pass

    def _current_jobs(self) -> list[dict[str, Job]]:
        if not self._jobs and all(run.done for run in self.fitted):
            self._jobs = [
                jobs_for(run, self.scene, pane, index == self._diagnosed, index == self._traced, self._old_jobs)
                if isinstance(run, Run) and run.steps
                else {}
                for index, (run, pane) in enumerate(zip(self.runs, self.scene.panes, strict=True))
            ]
        return self._jobs or [{} for _ in self.runs]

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
            sound = []
            for run, view in classifiers:
                with self._contained(run):
                    _ = view.decisions
                    sound.append((run, view))
            shared = overlays.disagreement(sound) if len(sound) > 1 else ()
        panes = told_apart(
            [self.lettering(place).pane(self._pane(place, view, shared, diagnose)) for place, view in enumerate(views)]
        )
        panes = tuple(
            replace(pane, printed="".join(printed))
            if isinstance(run, Run) and (printed := self.notes(run).printed)
            else pane
            for pane, run in zip(panes, self.runs, strict=True)
        )
        panes = tuple(map(with_charts_of, kept, panes)) or panes
        panes = tuple(map(hidden, panes)) if self.scene.hide_model else panes
        panes = tuple(
            self._with_ghost(place, pane, grids[min(place, len(grids) - 1)]) for place, pane in enumerate(panes)
        )
        return Frame(self.scene, panes, index, self.step_count, any(run.is_warm or not run.done for run in self.fitted))

    def lettering(self, place: int) -> Lettering:
        run = self.runs[place]
        return Lettering(run.algorithm.weight_letter if isinstance(run, Run) else "θ", self.letter, self.scene.data)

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
        shown = (name for name, on in layers.items() if on and name not in idle)
        return view_of(run, min(index, len(run.steps) - 1), grid, shown, self.notes(run).memory)

    def _pane(self, place: int, view: View | None, shared: Sequence[Item], diagnose: bool) -> PaneFrame:
        run, pane = self.runs[place], self.scene.panes[place]
        if not isinstance(run, Run):
            return PaneFrame(pane.algorithm, problem=str(run))
        outcome = Outcome(run.problem)
        if view is not None and not run.problem:
            with self._contained(run) as outcome:
                return self._fitted_pane(place, run, view, shared, diagnose)
        return replace(
            no_model(run, outcome.problem), caption="" if outcome.problem else "Fitting…", fault=outcome.fault
        )

    def _fitted_pane(self, place: int, run: Run, view: View, shared: Sequence[Item], diagnose: bool) -> PaneFrame:
        pane, jobs = self.scene.panes[place], self._current_jobs()[place]
        results = {name: job.result for name, job in jobs.items() if job.result is not None}
        charts = {name: failed_chart(job.problem) for name, job in jobs.items() if job.problem}
        charts |= error_charts(run, pane, view, results, self.scene.sealed)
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
                    item = replace(item, place=layer.place, id=layer.id) if isinstance(item, Chart) else item
                    extras += item(view) if callable(item) else [item]
        judging = Judging(self.scene.sealed, self.scene.positive, self.scene.threshold)
        frame = compose_pane(run, view, self.scene.probe, extras, judging, self.worked or bool(self.scene.table))
        if self.scene.table:
            # It needs the whole column.
            others = (chart for chart in frame.charts if chart.place == "strip" or chart.key == self.scene.enlarged)
            frame = replace(
                frame, charts=(table_chart(frame.workings, self.scene.table, self.scene.fractions), *others)
            )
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
