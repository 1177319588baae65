"""How well a model generalises. Each job yields None wherever it can be dropped, and its result at the end."""

from collections.abc import Generator, Iterator, Mapping
from typing import Any

import numpy as np

from playground.core import Array, Chart, Dataset, Lines, Mark, Points, bootstrap_counts, point_order
from playground.core.tasks import Scoring
from playground.engine.run import Run
from playground.engine.scoring import error
from playground.engine.sweeps import slider_ends, spaced, sweepable

FOLDS = 5
SWEEP_VALUES = 15
CURVE_STEPS = 80
RESAMPLES = 12


def _scoring(run: Run) -> Scoring:
    assert run.algorithm.task.scoring
    return run.algorithm.task.scoring


def refit(
    run: Run, data: Dataset, changes: Mapping[str, Any], held_out: Array | None = None
) -> Generator[None, None, Run]:
    other = Run(run.algorithm, data, {**run.values, **changes}, run.seed, held_out=held_out)
    while not other.done:
        other.advance()
        yield None
    return other


def errors_by_step(run: Run) -> Iterator[dict[str, Array] | None]:
    """(iteration, error) curves for the training points, and the test points if there are any."""
    steps = np.unique(np.linspace(0, len(run.steps) - 1, CURVE_STEPS).round().astype(int)).tolist()
    curves: dict[str, list[tuple[float, float]]] = {name: [] for name in run.split.parts}
    for step in steps:
        for name, part in run.split.parts.items():
            curves[name].append((run.steps[step].iteration, error(run, part, step)))
            yield None
    yield {name: np.array(curve) for name, curve in curves.items()}


def errors_by_setting(run: Run, name: str) -> Iterator[dict[str, Array] | None]:
    """(value, error) curves. The folds are cut from the training points, so the test points choose nothing."""
    train, parameter = run.split.train, sweepable(run.algorithm, run.values)[name]
    folds = np.argsort(point_order(train.ids, np.random.default_rng([run.seed, 3]))) % FOLDS
    tested = np.isin(np.arange(len(run.data)), run.split.test.rows)
    curves: dict[str, list[tuple[float, float]]] = {part: [] for part in (*run.split.parts, "cross-validated")}
    for value in spaced(parameter, *slider_ends(run.algorithm, name, run.values, train), SWEEP_VALUES):
        whole = yield from refit(run, run.data, {name: value}, tested)
        if whole.problem:
            continue
        for part, data in whole.split.parts.items():
            curves[part].append((value, error(whole, data)))
        errors, sizes = [], []
        for fold in np.unique(folds):
            held = yield from refit(run, train, {name: value}, folds == fold)
            errors.append(np.nan if held.problem else error(held, held.split.test))
            sizes.append(len(held.split.test))
        power = _scoring(run).power
        with np.errstate(over="ignore"):
            curves["cross-validated"].append((value, np.average(np.power(errors, power), weights=sizes) ** (1 / power)))
    yield {part: np.array(curve, dtype=float).reshape(-1, 2) for part, curve in curves.items()}


def resampled_models(run: Run) -> Iterator[list[Any] | None]:
    train, models = run.split.train, []
    for counts in bootstrap_counts(train.ids, np.random.default_rng([run.seed, 4]), RESAMPLES):
        rows = np.repeat(np.arange(len(train)), counts)
        other = yield from refit(run, train.select(rows).changed(ids=np.arange(len(rows))), {})
        if not other.problem:
            models.append(other.model)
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
    roles: dict[str, Any] = {"training": "plain", "test": "accent", "cross-validated": "dashed"}
    marks: list[Mark] = [Lines(np.array([[now, 0], [now, top]]), "thin")]
    for name, curve in curves.items():
        marks.append(
            Lines(curve, roles[name], legend=name.capitalize())
            if len(curve) > 1
            else Points(curve[np.isfinite(curve[:, 1])])
        )
    return Chart(title, marks, y_label=_scoring(run).error_name, y_range=(0, top), **axes)


def judged_part(run: Run) -> tuple[str, Dataset]:
    """The test points if there are any, else the training points."""
    return list(run.split.parts.items())[-1]


def confusion(run: Run, step: int) -> Array:
    _, part = judged_part(run)
    counts = np.zeros((len(run.data.classes), len(run.data.classes) + 1), dtype=int)
    np.add.at(counts, (run.data.labels[part.rows], run.predict_rows(part, step)), 1)
    return counts


def roc_curve(is_positive: Array, evidence: Array) -> Array:
    """(false positive rate, true positive rate) as the threshold falls. Tied points move together."""
    order = np.argsort(-evidence, kind="stable")
    ends = np.r_[np.flatnonzero(np.diff(evidence[order])), len(order) - 1]
    hits = np.cumsum(is_positive[order])[ends]
    return np.c_[np.r_[0, ends + 1 - hits] / (~is_positive).sum(), np.r_[0, hits] / is_positive.sum()]


def roc_chart(run: Run, step: int) -> Chart:
    """Each class against the rest. With two classes the curves mirror each other, so one is drawn."""
    name, part = judged_part(run)
    assert run.split.classes is not None
    model = run.steps[step].model
    scores = model.score_points(part) if hasattr(model, "score_points") else model.scores(part.points)
    scores = np.clip(scores, -1e300, 1e300)
    marks: list[Mark] = [Lines(np.array([[0, 0], [1, 1.0]]), "faint")]
    for column, group in list(enumerate(run.split.classes.tolist()))[len(run.split.classes) == 2 :]:
        is_positive, evidence = run.data.labels[part.rows] == group, scores[:, column]
        if not run.algorithm.probabilities:
            evidence = evidence - np.delete(scores, column, axis=1).max(axis=1)
        if 0 < is_positive.sum() < len(part):
            curve = roc_curve(is_positive, evidence)
            area = f"{run.data.classes[group][:10]}: area {np.trapezoid(curve[:, 1], curve[:, 0]):.3f}"
            marks.append(Lines(curve, "plain", group, legend=area if len(run.split.classes) <= 5 else ""))
    return Chart(
        f"ROC curve, {name} points",
        marks,
        x_label="false positive rate",
        y_label="true positive rate",
        x_range=(-0.02, 1.02),
        y_range=(-0.02, 1.02),
    )
