"""The work that follows a pane's picture: studies, diagnostics and the lines of code that a step ran."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from playground.core import Algorithm, Chart, PlaygroundError, Text, View
from playground.core.layers import BIAS_VARIANCE, ERROR_BY_SETTING, ERROR_BY_STEP, FOLDS, LEARNING_CURVE
from playground.core.number_kinds import is_real
from playground.engine.compute.code_lines import code_lines
from playground.engine.evaluation import diagnostics, studies
from playground.engine.run import Run
from playground.engine.scene import Pane, Scene
from playground.engine.sweeps import sweepable

RESAMPLE, CODE = "resample", "code"
BY_STEP, BY_SETTING = ERROR_BY_STEP.id, ERROR_BY_SETTING.id


@dataclass
class Job:
    """It can be put down and picked up again. If it fails, the fit that it is about stays good."""

    key: tuple[Any, ...]
    run: Run
    steps: Iterator[Any]
    result: Any = None
    done: bool = False
    problem: PlaygroundError | None = None


def swept_name(algorithm: Algorithm, pane: Pane) -> str:
    names = list(sweepable(algorithm, pane.params))
    return pane.sweep if pane.sweep in names else next(iter(names), "")


def jobs_for(run: Run, scene: Scene, pane: Pane, diagnosed: bool, traced: bool, old: Sequence[Job]) -> dict[str, Job]:
    """By name. Those of the `old` ones that still hold are taken over."""
    shown, jobs = {name for name, on in pane.offered_layers(run.algorithm).items() if on}, {}

    def want(name: str, start: Callable[[], Iterator[Any]], varied: str = "") -> None:
        values = {key: value for key, value in run.values.items() if key != varied}
        key = (name, varied, pane.sweep, run.algorithm, run.data, values, run.seed, run.holdout, scene.true_curve)
        jobs[name] = next((job for job in old if job.key == key), None) or Job(key, run, _started_later(start))

    if traced:
        want(CODE, partial(code_lines, run))
    for layer in run.algorithm.layers:
        if layer.study and layer.id in shown:
            want(layer.id, partial(layer.study, run.fitted, run.params, np.random.default_rng(run.seed)))
    if scene.resample and run.algorithm.task.has_outline:
        want(RESAMPLE, partial(diagnostics.resampled_models, run))
    if run.algorithm.task.scoring:
        if BY_STEP in shown or (diagnosed and len(run.steps) > 1):
            want(BY_STEP, partial(diagnostics.errors_by_step, run))
        if (swept := swept_name(run.algorithm, pane)) and (BY_SETTING in shown or diagnosed):
            want(BY_SETTING, partial(diagnostics.errors_by_setting, run, swept), swept)
        for layer, study in (
            (FOLDS, partial(studies.folds, run)),
            (LEARNING_CURVE, partial(studies.learning_curve, run)),
            (BIAS_VARIANCE, partial(studies.bias_and_variance, run, scene.true_curve, swept)),
        ):
            if layer.id in shown and layer in run.algorithm.all_layers.values():
                want(layer.id, study)
    return jobs


def _started_later(start: Callable[[], Iterator[Any]]) -> Iterator[Any]:
    """So that a study which fails at once fails like any other."""
    yield from start()


def failed_chart(problem: PlaygroundError) -> Chart:
    return Chart(
        "This could not be worked out",
        [Text((0.5, 0.5), str(problem), "small")],
        x_range=(0, 1),
        y_range=(0, 1),
        axes=False,
    )


def error_charts(run: Run, pane: Pane, view: View, results: Mapping[str, Any], sealed: bool) -> dict[str, Chart]:
    charts = {}

    def unsealed(curves: dict[str, Any]) -> dict[str, Any]:
        return {name: curve for name, curve in curves.items() if not (sealed and name == "test")}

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
