"""Studies of many fits that go in the figure: the folds, the learning curve, and bias against variance.

Each yields None wherever it can be dropped, and what it has to show at the end.
"""

from collections.abc import Generator, Iterator, Mapping
from typing import Any

import numpy as np

from playground.core import Areas, Array, Chart, Dataset, Fact, Lines, Mark, Points, point_order
from playground.core.models import Item
from playground.core.number_kinds import is_real
from playground.core.true_curves import X_RANGE, TrueCurve
from playground.engine.evaluation.diagnostics import error_chart, fold_errors, pooled, refit, scoring_of
from playground.engine.evaluation.scoring import error
from playground.engine.holdout import FOLDS, TEST, TRAINING, folds_of
from playground.engine.run import Run
from playground.engine.sweeps import slider_ends, spaced, sweepable

Study = Iterator[list[Item] | None]
SIZES, REDRAWS, SETTINGS, SHOWN_FITS = 8, 40, 10, 15
GRID = np.linspace(*X_RANGE, 201)[1::2]


def folds(run: Run) -> Study:
    errors, sizes = yield from fold_errors(run, {})
    if np.isnan(errors).any():
        yield [Chart("Too few points for five folds", (), axes=False)]
        return
    mean, top, name = pooled(run, errors, sizes), 1.25 * float(errors.max()) or 0.1, scoring_of(run).error_name
    marks: list[Mark] = [
        Areas(
            np.array([[-0.35, 0], [0.35, 0], [0.35, height], [-0.35, height]]) + np.array([fold, 0]),
            "accent" if fold == run.holdout.fold else "outlined",
            opacity=0.6 if fold == run.holdout.fold else 0.15,
        )
        for fold, height in enumerate(errors, start=1)
    ]
    marks.append(Lines(np.array([[0.5, mean], [FOLDS + 0.5, mean]]), "dashed", legend="All folds"))
    axes: dict[str, Any] = {"x_label": "fold held out", "y_label": name, "y_range": (0, top)}
    axes["x_ticks"] = {fold: str(fold) for fold in range(1, FOLDS + 1)}
    figure = Fact.share if run.algorithm.task.fits_classes else Fact.of
    yield [
        Chart("Cross-validation", marks, **axes),
        figure("cv-error", "Cross-validated error", mean),
        figure("cv-spread", "Spread over folds", float(errors.std())),
    ]


def learning_curve(run: Run) -> Study:
    """Each fold is predicted from more and more of the other folds' points."""
    pool = run.split.pool(run.data)
    fold = folds_of(pool, run.seed, run.holdout.stratify)
    order, most = point_order(pool.ids, np.random.default_rng([run.seed, 5])), len(pool) - -(-len(pool) // FOLDS)
    curves: dict[str, list[tuple[float, float]]] = {"training": [], "cross-validated": []}
    for size in np.unique(np.geomspace(min(max(most / 12, 4), max(most, 1)), max(most, 1), SIZES).round().astype(int)):
        errors = []
        for held in np.unique(fold):
            rows = np.sort(np.r_[order[fold[order] != held][:size], np.flatnonzero(fold == held)])
            other = yield from refit(run, pool.select(rows), {}, np.where(fold[rows] == held, TEST, TRAINING))
            if not other.problem:
                errors.append([error(other, other.split.train), error(other, other.split.test)])
        for curve, own in zip(curves.values(), np.transpose(errors), strict=False):
            curve.append((size, pooled(run, own, np.ones(len(own)))))
    found = {name: np.array(curve, dtype=float).reshape(-1, 2) for name, curve in curves.items()}
    yield [error_chart(run, found, "Learning curve", np.nan, x_label="training points", x_whole=True)]


def _redrawn_fits(run: Run, truth: TrueCurve, changes: Mapping[str, Any]) -> Generator[None, None, Array]:
    """Every setting meets the same samples, each as large as the training set."""
    rng, fits = np.random.default_rng([run.seed, 6]), []
    for _ in range(REDRAWS):
        x = rng.uniform(*X_RANGE, len(run.split.train))
        other = yield from refit(run, Dataset(np.c_[x, truth(x) + truth.sigma * rng.normal(size=len(x))]), changes)
        fits.append(np.full(len(GRID), np.nan) if other.problem else other.predict(GRID).clip(-1e100, 1e100))
    return np.array(fits)


def decomposed(fits: Array, truth: TrueCurve) -> tuple[float, float, float]:
    """Bias², variance and noise, which add up to these fits' expected squared error."""
    return float(np.mean((fits.mean(axis=0) - truth(GRID)) ** 2)), float(fits.var(axis=0).mean()), truth.sigma**2


def bias_and_variance(run: Run, truth: TrueCurve | None, swept: str) -> Study:
    if truth is None:
        yield [Chart("It needs a true curve: open Line, Sine or Steps", (), axes=False)]
        return
    fits = yield from _redrawn_fits(run, truth, {})
    bias, variance, noise = decomposed(fits, truth)
    items: list[Item] = [
        Lines(np.stack(np.broadcast_arrays(GRID, fits[:SHOWN_FITS]), axis=2), "faint", legend="Fit to a new sample"),
        Lines(np.c_[GRID, fits.mean(axis=0)], "accent", legend="Mean fit"),
        Lines(np.c_[GRID, truth(GRID)], "dashed", legend="True curve"),
    ]
    if np.isfinite(bias + variance):
        items += [Fact.of("bias-squared", "Bias²", bias), Fact.of("variance", "Variance", variance)]
        items.append(Fact.of("noise", "Noise σ²", noise))
    if not swept:
        yield items
        return
    parameter, rows = sweepable(run.algorithm, run.values)[swept], []
    for value in spaced(parameter, *slider_ends(run.algorithm, swept, run.values, run.split.train), SETTINGS):
        rows.append((value, *decomposed((yield from _redrawn_fits(run, truth, {swept: value})), truth)))
    values, *parts = np.array(rows, dtype=float).T
    total, now = np.sum(parts, axis=0), getattr(run.params, swept)
    top = 1.3 * (float(truth(GRID).var()) + noise)
    marks: list[Mark] = [Lines(np.c_[values, total], "main", legend="Sum")]
    marks += [
        Lines(np.c_[values, part], "dashed" if group is None else "plain", group, legend=name)
        for part, group, name in zip(parts, (0, 1, None), ("Bias²", "Variance", "Noise"), strict=True)
    ]
    if is_real(now) and np.isfinite(bias + variance):
        marks.append(Points(np.array([[now, min(bias + variance + noise, top)]]), size=1.8))
    axes: dict[str, Any] = {"x_label": parameter.label, "x_log": parameter.log, "x_whole": parameter.whole}
    yield [Chart("Bias² + variance + noise", marks, y_label="squared error", y_range=(0, top), **axes), *items]
