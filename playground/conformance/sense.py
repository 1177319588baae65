"""Checks that an algorithm's default answer makes sense, whatever the order of the clicks and the units of the axes."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from playground.conformance.soundness import enabling
from playground.core import STANDARDISE, Algorithm, Array, Bounds, Dataset
from playground.core.standardise import SETTING
from playground.engine.automatic import follow, settle
from playground.engine.evaluation.scoring import adjusted_rand_index
from playground.engine.run import Run
from playground.engine.scene import Pane, Scene, Viewport

SIZE = 24
UNITS: dict[str, dict[str, tuple[Any, Any]]] = {
    "shift": {"moved far from the origin": (1, (2000, -500))},
    "scale": {"a million times smaller": (1e-6, 0), "a million times larger": (1e6, 0)},
    "stretch": {"in micrometres against thousands": ((1e-6, 1e3), 0), "in years against millions": ((1, 1e6), 0)},
}
"""For each kind of change, its cases as (factor, shift)."""


def clear_data(algorithm: Algorithm) -> Dataset:
    """Two blobs, or a gentle curve. The first three points are a tight group, as a user's first clicks are."""
    rng, labels = np.random.default_rng(2), (np.arange(SIZE) >= 10).astype(int)
    if algorithm.task.predicts_y:
        x = np.r_[-3.1, -3.0, -2.85, np.linspace(-2.5, 3.5, SIZE - 3)]
        return Dataset(np.c_[x, 0.5 + 0.8 * x + 0.4 * np.sin(x) + rng.normal(0, 0.1, SIZE)])
    spreads = np.where(np.arange(SIZE) < 3, 0.12, 0.45)[:, None]
    return Dataset(np.array([[-2.5, -1.5], [2.0, 2.5]])[labels] + spreads * rng.normal(size=(SIZE, 2)), labels)


def _fitted(algorithm: Algorithm, data: Dataset, values: Mapping[str, Any]) -> Run:
    two = {"k": 2} if algorithm.task.finds_groups and "k" in algorithm.parameters else {}
    return Run(algorithm, data, {**values, **two}).finish()


def _places(data: Dataset) -> Array:
    """The points, and places a little way from them."""
    return np.vstack([data.points, 0.9 * data.points + 0.1 * data.points.mean(axis=0)])


def _answers(run: Run, data: Dataset) -> Array | None:
    """Groups as whole numbers, or else measurements that have no units. None if the model says nothing of points."""
    task = run.algorithm.task
    if task.predicts_y:
        return (run.predict(_places(data)[:, 0]) - data.y.mean()) / data.y.std()
    if task.transforms:
        components = run.transform(data.points)
        parting = np.abs([np.corrcoef(column, data.labels)[0, 1] for column in components.T])
        return np.array([parting.max()])
    if task.finds_outliers:
        first, second = (data.points[data.labels == label].mean(axis=0) for label in (0, 1))
        return run.predict([first, second, (first + second) / 2, 3 * first - 2 * second])
    if not task.reads_order:
        return run.predict(_places(data))
    if hasattr(run.model, "predict_points"):
        return run.predict_rows(run.data)
    if "filtered" not in run.summary:
        return None
    return (np.reshape(run.summary["filtered"], (len(data), -1))[:, -1] - data.y.mean()) / data.y.std()


def _assert_found(run: Run, data: Dataset, what: str) -> None:
    assert run.problem is None, f"it refuses clear data {what}: {run.problem}"
    task, answers = run.algorithm.task, _answers(run, data)
    if answers is None:
        return
    if task.transforms:
        assert answers[0] > 0.9, f"no component parts two clear blobs {what}"
    elif task.finds_outliers:
        assert answers.tolist() == [0, 0, -1, -1], f"it does not find two clear blobs {what}"
    elif answers.dtype.kind == "f":
        # A filter needs a few readings to catch up after a jump.
        misses = np.abs(answers[:SIZE] - (data.y - data.y.mean()) / data.y.std())
        assert np.quantile(misses, 0.8) < 0.4, f"it does not follow clear data {what}"
    else:
        assert _agreement(answers[:SIZE], data.labels) > 0.8, f"it does not find two clear blobs {what}"
        assert not task.fits_classes or np.mean(answers == np.tile(data.labels, 2)) > 0.95, f"it misses a class {what}"


def _agreement(first: Array, second: Array) -> float:
    return adjusted_rand_index(first + 1, second + 1)


def _assert_alike(first: Array | None, second: Array | None, what: str) -> None:
    if first is not None and second is not None:
        is_alike = np.abs(first - second).mean() < 0.08 if first.dtype.kind == "f" else _agreement(first, second) > 0.8
        assert is_alike, f"its fit is another {what}"


def check_clear_data(algorithm: Algorithm) -> None:
    data = clear_data(algorithm)
    _assert_found(_fitted(algorithm, data, {}), data, "at its defaults")


def check_a_cubic_in_any_units(algorithm: Algorithm) -> None:
    """A model with a `degree` draws a clear cubic, or offers to standardise. It never answers with a flat line."""
    if not (algorithm.task.predicts_y and (degree := algorithm.parameters.get("degree"))):
        return
    x = np.linspace(-3, 3, SIZE)
    data, values = Dataset(np.c_[x, x**3 / 3 - 2 * x]), enabling(degree.when) | {"degree": 3}
    _assert_found(_fitted(algorithm, data, values), data, "of a cubic")
    for what, (factor, shift) in (case for cases in UNITS.values() for case in cases.items()):
        other = data.changed(points=data.points * factor + shift)
        _assert_found_or_mendable(_fitted(algorithm, other, values), other, f"of a cubic {what}")


def _assert_found_or_mendable(run: Run, data: Dataset, what: str) -> None:
    if getattr(getattr(run.problem, "mend", None), "id", "") != STANDARDISE.id:
        _assert_found(run, data, what)


def clicked(algorithm: Algorithm, data: Dataset) -> Scene:
    """The scene after these points have been put on an empty plot, one by one."""
    empty = data.select(np.arange(0))
    scene = settle(Scene(empty, (Pane(algorithm.id),), viewport=Viewport(Bounds(-5, 5, -5, 5))))
    for size in range(1, len(data) + 1):
        scene = follow(scene, replace(scene, data=data.select(np.arange(size))))
    return scene


def check_order_of_clicks(algorithm: Algorithm) -> None:
    """What was drawn on the empty plot counts as placed by hand, so the loaded points get it too."""
    data, rows = clear_data(algorithm), np.arange(SIZE)
    for order in (rows,) if algorithm.task.reads_order else (rows, np.random.default_rng(0).permutation(rows)):
        scene = clicked(algorithm, data.select(order))
        pane = scene.panes[0]
        by_clicks, loaded = _fitted(algorithm, scene.data, pane.params), _fitted(algorithm, data, pane.own_params)
        if not pane.own_params:
            _assert_found(by_clicks, data, "when they are clicked one by one")
        _assert_alike(_answers(by_clicks, data), _answers(loaded, data), "when the points are clicked one by one")


def check_units(algorithm: Algorithm) -> None:
    """The fit moves with the axes. Where its definition depends on them, it still fits, or offers to standardise."""
    data = clear_data(algorithm)
    for change, cases in UNITS.items():
        values = {SETTING: True} if algorithm.can_standardise and change == "stretch" else {}
        # In regression, x and y are different quantities.
        is_invariant = (
            values
            or ("scale" if algorithm.task.predicts_y and change == "stretch" else change) in algorithm.invariant_to
        )
        for what, (factor, shift) in cases.items():
            other = data.changed(points=data.points * factor + shift)
            run = _fitted(algorithm, other, values)
            if is_invariant:
                assert run.problem is None, f"it refuses the same points {what}: {run.problem}"
                plain = _answers(_fitted(algorithm, data, values), data)
                _assert_alike(_answers(run, other), plain, f"on the same points {what}; see `invariant_to`")
            else:
                _assert_found_or_mendable(run, other, what)
