"""How well a model generalises. Each job yields None wherever it can be dropped, and its result at the end."""

from collections.abc import Generator, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from playground.core import Array, Chart, Dataset, Lines, Mark, Points, bootstrap_counts
from playground.core.tasks import Scoring
from playground.engine.evaluation.scoring import error
from playground.engine.holdout import TEST, TRAINING, folds_of
from playground.engine.run import Run
from playground.engine.sweeps import slider_ends, spaced, sweepable

SWEEP_VALUES = 15
CURVE_STEPS = 80
RESAMPLES = 12


def scoring_of(run: Run) -> Scoring:
    assert run.algorithm.task.scoring
    return run.algorithm.task.scoring


def refit(
    run: Run, data: Dataset, changes: Mapping[str, Any], parts: Array | None = None
) -> Generator[None, None, Run]:
    other = Run(run.algorithm, data, {**run.values, **changes}, run.seed, parts=parts)
    while not other.done:
        other.advance()
        yield None
    return other


def errors_by_step(run: Run) -> Iterator[dict[str, Array] | None]:
    """(iteration, error) curves for each part of the points."""
    steps = np.unique(np.linspace(0, len(run.steps) - 1, CURVE_STEPS).round().astype(int)).tolist()
    curves: dict[str, list[tuple[float, float]]] = {name: [] for name in run.split.parts}
    for step in steps:
        for name, part in run.split.parts.items():
            curves[name].append((run.steps[step].iteration, error(run, part, step)))
            yield None
    yield {name: np.array(curve) for name, curve in curves.items()}


class Folds(NamedTuple):
    errors: Array
    """Each fold's, when it is held out."""
    sizes: Array
    fits: list[Run]


def cross_validated(run: Run, changes: Mapping[str, Any]) -> Generator[None, None, Folds]:
    pool, errors, fits = run.split.pool(run.data), [], []
    folds = folds_of(pool, run.seed, run.holdout.stratify)
    for fold in np.unique(folds):
        held = yield from refit(run, pool, changes, np.where(folds == fold, TEST, TRAINING))
        errors.append(np.nan if held.problem else error(held, held.split.test))
        del held.steps[:-1]
        fits.append(held)
    return Folds(np.array(errors), np.array([len(fit.split.test) for fit in fits]), fits)


def pooled(run: Run, errors: Array, sizes: Array) -> float:
    power = scoring_of(run).power
    with np.errstate(over="ignore"):
        return float(np.average(np.power(errors, power), weights=sizes) ** (1 / power))


def errors_by_setting(run: Run, name: str) -> Iterator[dict[str, Array] | None]:
    """(value, error) curves."""
    parameter = sweepable(run.algorithm, run.values)[name]
    parts = run.holdout.parts(run.data, run.seed, run.algorithm.task.fits_classes)
    curves: dict[str, list[tuple[float, float]]] = {part: [] for part in (*run.split.parts, "cross-validated")}
    for value in spaced(parameter, *slider_ends(run.algorithm, name, run.values, run.split.train), SWEEP_VALUES):
        whole = yield from refit(run, run.data, {name: value}, parts)
        if whole.problem:
            continue
        for part, data in whole.split.parts.items():
            curves[part].append((value, error(whole, data)))
        errors, sizes, _ = yield from cross_validated(run, {name: value})
        curves["cross-validated"].append((value, pooled(run, errors, sizes)))
    yield {part: np.array(curve, dtype=float).reshape(-1, 2) for part, curve in curves.items()}


def resampled_models(run: Run) -> Iterator[list[tuple[Run, Any]] | None]:
    train, models = run.split.train, []
    for counts in bootstrap_counts(train.ids, np.random.default_rng([run.seed, 4]), RESAMPLES):
        rows = np.repeat(np.arange(len(train)), counts)
        other = yield from refit(run, train.select(rows).changed(ids=np.arange(len(rows))), {})
        if not other.problem:
            del other.steps[:-1]
            models.append((other, other.model))
    yield models


def error_chart(run: Run, curves: Mapping[str, Array], title: str, now: float, **axes: Any) -> Chart:
    """The curves of either kind, with an upright line at the step or the value on show."""
    errors = np.concatenate([curve[:, 1] for curve in curves.values()])
    errors = errors[np.isfinite(errors)]
    # One wild fit would flatten everything else.
    ceiling = 1.0 if run.algorithm.task.fits_classes else 3 * float(np.sqrt(np.mean(run.split.train.y**2)))
    if run.algorithm.task.predicts_y and len(errors):
        ceiling = min(ceiling, max(2 * float(run.split.train.y.std()), 3 * float(errors.min())))
    top = 1.08 * min(float(errors.max(initial=0)), ceiling) or 0.1
    roles: dict[str, Any] = {"training": "plain", "validation": "main", "test": "accent"}
    # The curve to choose by is the bold one.
    roles["cross-validated"] = "dashed" if "validation" in curves else "main"
    marks: list[Mark] = [Lines(np.array([[now, 0], [now, top]]), "thin")]
    for name, curve in curves.items():
        marks.append(
            Lines(curve, roles[name], legend=name.capitalize())
            if len(curve) > 1
            else Points(curve[np.isfinite(curve[:, 1])])
        )
    return Chart(title, marks, y_label=scoring_of(run).error_name, y_range=(0, top), **axes)
