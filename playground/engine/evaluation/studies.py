"""Studies of many fits that go in the figure: the folds, the learning curve, and bias against variance.

Each yields None wherever it can be dropped, and what it has to show at the end.
"""

import math
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np

from playground.core import Array, Chart, Dataset, Fact, Lines, Mark, Table, View, Working, point_order
from playground.core.models import Item
from playground.core.number_kinds import is_real
from playground.core.true_curves import X_RANGE, TrueCurve
from playground.engine.evaluation.diagnostics import cross_validated, pooled, refit, scoring_of
from playground.engine.evaluation.scoring import error
from playground.engine.evaluation.study_charts import fold_fits, folds_chart, learning_chart, parts_chart
from playground.engine.holdout import FOLDS, TEST, TRAINING, folds_of
from playground.engine.run import Run
from playground.engine.sweeps import slider_ends, spaced, sweepable

Study = Iterator[list[Item | Callable[[View], Iterable[Mark]]] | None]
"""Marks that depend on the view are given as a function of it."""
SIZES, REDRAWS, SETTINGS, SHOWN_FITS = 8, 40, 10, 15
GRID = np.linspace(*X_RANGE, 201)[1::2]


def folds(run: Run) -> Study:
    errors, sizes, fits = yield from cross_validated(run, {})
    if len(errors) < FOLDS or np.isnan(errors).any():
        yield [Chart("Too few points for five folds", (), axes=False)]
        return
    if np.isinf(errors).any():
        yield [Chart("A fold's fit has diverged", (), axes=False)]
        return
    mean, figure = pooled(run, errors, sizes), Fact.share if run.algorithm.task.fits_classes else Fact.of
    yield [
        folds_chart(run, errors, mean),
        partial(fold_fits, run, fits),
        _folds_working(run, errors, sizes, mean),
        figure("cv-error", "Cross-validated error", mean),
        figure("cv-spread", "Spread over folds", float(errors.std())),
    ]


def _folds_working(run: Run, errors: Array, sizes: Array, mean: float) -> Working:
    columns = {"Fold": np.arange(1, FOLDS + 1), "n": sizes, "Error": errors}
    active = [run.holdout.fold - 1] if run.holdout.fold else []
    table = Table.of("folds", "The folds", columns, given=2, active=active, total=("All", int(sizes.sum()), mean))
    together = "Σ n·error / Σ n" if scoring_of(run).power == 1 else "√(Σ n·error² / Σ n)"
    rule = f"A fold's error is the {scoring_of(run).error_name} on its n points of a fit to the other folds."
    return Working(table.title, [table, f"{rule} Together they give {together}."])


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
    yield [learning_chart(run, found)]


def _redrawn_fits(run: Run, truth: TrueCurve, changes: Mapping[str, Any]) -> Generator[None, None, Array]:
    """Every setting meets the same samples, each as large as the training set."""
    rng, fits = np.random.default_rng([run.seed, 6]), []
    for _ in range(REDRAWS):
        x = rng.uniform(*X_RANGE, len(run.split.train))
        other = yield from refit(run, Dataset(np.c_[x, truth(x) + truth.sigma * rng.normal(size=len(x))]), changes)
        fits.append(np.full(len(GRID), np.nan) if other.problem else other.predict(GRID).clip(-1e100, 1e100))
    return np.array(fits)


def decomposed(fits: Array, truth: TrueCurve) -> tuple[float, float, float]:
    """Estimates of bias², variance and noise. A bias² that is lost in the variance is given as 0."""
    misses, m = fits - truth(GRID), len(fits)
    # The mean fit's squared miss holds variance / m as well. The mean product of two different fits' misses does not.
    products = misses @ misses.T / len(GRID)
    np.fill_diagonal(products, 0)
    bias = float(products.sum()) / (m * (m - 1))
    # One wild fit can still throw that far out, which shows when each fit is left out in turn: the jackknife.
    without_each = (products.sum() - 2 * products.sum(axis=1)) / ((m - 1) * (m - 2))
    standard_error = math.sqrt((m - 1) / m) * math.hypot(*(without_each - without_each.mean()))
    variance = float(fits.var(axis=0, ddof=1).mean())
    return 0.0 if bias < min(2 * standard_error, variance / 10) else bias, variance, truth.sigma**2


def bias_and_variance(run: Run, truth: TrueCurve | None, swept: str) -> Study:
    if truth is None:
        yield [Chart("It needs a true curve: open Line, Sine or Steps", (), axes=False)]
        return
    fits = yield from _redrawn_fits(run, truth, {})
    bias, variance, noise = decomposed(fits, truth)
    items: list[Any] = [
        Lines(np.stack(np.broadcast_arrays(GRID, fits[:SHOWN_FITS]), axis=2), "faint", legend="Fit to a new sample"),
        Lines(np.c_[GRID, fits.mean(axis=0)], "accent", legend="Mean fit"),
        Lines(np.c_[GRID, truth(GRID)], "dashed", legend="True curve"),
    ]
    if np.isfinite(bias + variance):
        unseen = Fact("Bias²", "≈ 0" if variance < truth(GRID).var() else "Unclear", id="bias-squared", number=0.0)
        items.append(Fact.of("bias-squared", "Bias²", bias) if bias else unseen)
        items += [Fact.of("variance", "Variance", variance), Fact.of("noise", "Noise σ²", noise)]
    if not swept:
        yield items
        return
    parameter, now = sweepable(run.algorithm, run.values)[swept], getattr(run.params, swept)
    found = {now: (bias, variance, noise)} if is_real(now) and (now > 0 or not parameter.log) else {}
    for value in spaced(parameter, *slider_ends(run.algorithm, swept, run.values, run.split.train), SETTINGS):
        if value not in found:
            found[value] = decomposed((yield from _redrawn_fits(run, truth, {swept: value})), truth)
    rows = np.array([(value, *found[value]) for value in sorted(found)], dtype=float)
    # A round number with room for the error of a flat line.
    top = float(f"{1.4 * (truth(GRID).var() + noise):.1g}")
    yield [parts_chart(parameter, rows, now, top), *items]
