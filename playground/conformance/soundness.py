"""Checks that an algorithm survives awkward data and extreme settings, and keeps to the contract."""

import itertools
import pickle
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from playground.core import (
    Algorithm,
    Areas,
    Array,
    Bounds,
    Chart3D,
    Dataset,
    Lines,
    Points,
    Shade,
    Table,
    Text,
    grid_points,
)
from playground.core.models import OwnPicture
from playground.core.parameters import Choice, Flag, Number, allowed
from playground.core.table import cell_text
from playground.engine.compose import SampleGrid, compose_pane, view_of
from playground.engine.frame import PaneFrame
from playground.engine.run import Run
from playground.engine.scene import Pane
from playground.engine.sweeps import slider_ends

ADVANCES = 150
"""How far the fits at extreme settings are followed."""


def typical(algorithm: Algorithm, size: int = 42, classes: int = 3) -> Dataset:
    """Data that any algorithm of the task should fit at its defaults."""
    rng = np.random.default_rng(1)
    if algorithm.task.predicts_y:
        x = rng.uniform(-3, 3, size)
        return Dataset(np.c_[x, 1 + 0.5 * x + np.sin(2 * x) + rng.normal(0, 0.3, size)])
    labels = np.arange(size) // 2 % classes
    angles = 2 * np.pi * labels / classes + 0.3
    return Dataset(2 * np.c_[np.cos(angles), np.sin(angles)] + rng.normal(0, 0.9, (size, 2)), labels)


def awkward(algorithm: Algorithm) -> dict[str, Dataset]:
    data = typical(algorithm, 24)
    points, labels = data.points, np.arange(24) // 2 % 3
    return {
        "no points": Dataset(),
        "one point": Dataset(points[:1], [0]),
        "two points": Dataset(points[:2], [0, 1]),
        "one class": Dataset(points, [0] * 24),
        "no labels": Dataset(points),
        "some labels": Dataset.indexed(points, np.where(np.arange(24) % 5, labels, -1), "ABC"),
        "an erased class": Dataset.indexed(points, np.where(labels == 0, 2, labels), "ABC"),
        "a class of one": Dataset(points, [2] + [0, 1] * 11 + [0]),
        "identical points": Dataset(np.ones((24, 2)), labels),
        "one x": Dataset(np.c_[np.full(24, 0.1), data.y], labels),
        "one y": Dataset(np.c_[data.x, np.full(24, 0.1)], labels),
        "x twice": Dataset(np.c_[data.x, data.x], labels),
        "near 1e8": Dataset(points + 1e8, labels),
        "spread over 1e8": Dataset(points * 1e8, labels),
        "near 1e-9": Dataset(points * 1e-9, labels),
        "unequal axes": Dataset(points * [1e5, 1e-3], labels),
        "20 classes": Dataset(typical(algorithm, 60).points, np.arange(60) % 20),
    }


def frame_of(run: Run, index: int = -1, probe: bool = True) -> PaneFrame:
    """A small frame with every layer on."""
    bounds = Bounds.around(run.data.points)
    layers = Pane(run.algorithm.id, run.values).offered_layers(run.algorithm)
    view = view_of(run, index % len(run.steps), SampleGrid(bounds, cell=25), layers) if run.steps else None
    at = (bounds.left + 0.4 * bounds.width, bounds.bottom + 0.7 * bounds.height)
    return compose_pane(run, view, at if probe else None, worked=True)


def _cells(table: Table) -> Iterator[str]:
    for row in map(table.row, range(min(table.height, 100))):
        assert len(row) <= len(table.columns), f"a row of “{table.title}” has more cells than it has headings"
        yield from map(cell_text, row)
    for part in (table.points, table.groups):
        assert part is None or len(part) == len(table.rows), f"“{table.title}” needs a point or a group for each row"


def _words(frame: PaneFrame) -> Iterator[str]:
    yield from (frame.caption, frame.problem, frame.equation, *(fact.value for fact in frame.facts))
    for working in frame.workings:
        for line in working.lines:
            yield from _cells(line) if isinstance(line, Table) else [line]
    for marks in (frame.marks, *(chart.marks for chart in frame.charts)):
        yield from (mark.text for mark in marks if isinstance(mark, Text))


def assert_sound(run: Run, what: str) -> None:
    """The run has an answer or a sentence, and nothing in its picture is NaN."""
    try:
        for _ in range(ADVANCES):
            if not run.done:
                run.advance()
        assert run.steps or run.problem or not run.done, "it gave no step and no reason"
        for index in {0, len(run.steps) - 1} if run.steps else ():
            _assert_drawable(frame_of(run, index))
        if run.problem:
            assert str(run.problem).endswith("."), "the reason is not a sentence"
        elif run.steps and len(run.data) and not run.algorithm.task.reads_order:
            assert not np.isnan(_answers(run)).any(), "it predicts NaN"
            assert isinstance(run.summary, dict)
    except Exception as error:
        error.add_note(f"{run.algorithm.id} with {what}, {run.values}")
        raise


def _answers(run: Run) -> Array:
    task = run.algorithm.task
    if task.predicts_y:
        return run.predict(run.data.x)
    return (run.transform if task.transforms else run.score_samples if task.finds_outliers else run.scores)(
        run.data.points
    )


def _assert_drawable(frame: PaneFrame) -> None:
    assert frame.caption
    for text in _words(frame):
        assert not re.search(r"\b(nan|inf|undefined)\b|np\.\w+\(", text), text
    solid = [chart.marks for chart in frame.charts if isinstance(chart, Chart3D)]
    for marks in (frame.marks, *(chart.marks for chart in frame.charts)):
        widths = (2, 3) if any(marks is each for each in solid) else (2,)
        assert sum(isinstance(mark, Shade) for mark in marks) <= (marks is frame.marks), "too many images"
        for mark in marks:
            if isinstance(mark, Points | Text):
                assert np.isfinite(mark.xy).all(), f"a {mark.role} mark is not finite"
            if isinstance(mark, Points | Lines | Areas):
                assert np.ndim(mark.xy) >= 2 and np.shape(mark.xy)[-1] in widths, f"a {mark.role} mark is misshapen"
            if isinstance(mark, Shade):
                assert np.isfinite(mark.strength).all()


def _choices(algorithm: Algorithm) -> Iterator[dict[str, Any]]:
    """The defaults, and each other option of each choice and flag."""
    yield {}
    for name, parameter in algorithm.parameters.items():
        if isinstance(parameter, Choice | Flag):
            for option in parameter.options if isinstance(parameter, Choice) else (True, False):
                if option != parameter.default:
                    yield enabling(parameter.when) | {name: option}


def enabling(when: Mapping[str, Any]) -> dict[str, Any]:
    return {name: next(iter(allowed(wanted))) for name, wanted in when.items()}


def check_declaration(algorithm: Algorithm) -> None:
    assert algorithm.idea and algorithm.formulas and algorithm.things_to_try, "it does not explain itself"
    for parameter in algorithm.parameters.values():
        assert parameter.label and parameter.help.endswith("."), f"{parameter.name} needs a label and a sentence"
        assert parameter.checked(parameter.default) == parameter.default
    conditional: list[Any] = [*algorithm.parameters.values(), *algorithm.layers, *algorithm.formulas]
    assert all(part.when.keys() <= algorithm.parameters.keys() for part in conditional)


def check_typical_fit(algorithm: Algorithm) -> None:
    run = Run(algorithm, typical(algorithm), {}).finish()
    assert run.problem is None, run.problem
    assert all(step.caption.endswith(".") for step in run.steps)
    assert all(early.iteration <= late.iteration for early, late in itertools.pairwise(run.steps))
    if run.steps[-1].converged is not None:
        assert "converge" in run.steps[-1].caption.lower(), "the last caption does not say whether it converged"
    has_probe = not isinstance(algorithm.picture, OwnPicture) or hasattr(run.model, "probe")
    if has_probe and not algorithm.task.reads_order:
        assert frame_of(run).probe_workings, "the probe works nothing out"


def check_replay(algorithm: Algorithm) -> None:
    """A step is never changed after it is yielded, and the seed alone decides the run."""
    first, second = (Run(algorithm, typical(algorithm), {}, seed=3) for _ in range(2))
    snapshots = {}
    while not first.done:
        first.advance()
        if 0 < len(first.steps) <= 3 and first.steps[-1] not in snapshots:
            snapshots[first.steps[-1]] = _fingerprint(first, len(first.steps) - 1)
    assert all(_fingerprint(first, first.steps.index(step)) == seen for step, seen in snapshots.items())
    assert [step.caption for step in first.steps] == [step.caption for step in second.finish().steps]
    assert _fingerprint(first, -1) == _fingerprint(second, -1)


def _fingerprint(run: Run, index: int) -> bytes:
    frame = frame_of(run, index)
    drawn = [np.asarray(getattr(mark, "xy", ()), dtype=float).tobytes() for mark in frame.marks]
    return pickle.dumps((drawn, repr(frame.facts)))


def check_layers_and_charts(algorithm: Algorithm) -> None:
    """Layers are declared, and the same charts stay in place for the whole run."""
    for values in _choices(algorithm):
        run = Run(algorithm, typical(algorithm), values)
        assert_sound(run, "typical data")
        if not run.steps:
            continue
        view = view_of(
            run, len(run.steps) - 1, SampleGrid(Bounds.around(run.data.points), cell=25), algorithm.all_layers
        )
        named = {getattr(item, "layer", "") for item in algorithm.picture.draw(run.model, view)}
        assert named <= {"", *algorithm.layer_ids}, f"undeclared layers among {named}"
        places = {
            tuple(chart.place for chart in frame_of(run, index, probe).charts)
            for index, probe in ((0, False), (len(run.steps) // 2, True), (-1, False))
        }
        assert len(places) == 1, f"the charts come and go with {values}"


def check_field(algorithm: Algorithm) -> None:
    """The fast path gives the plain one's winners, or its outliers."""
    if not (algorithm.task.scores_positions or algorithm.task.finds_outliers):
        return
    for values in _choices(algorithm):
        run = Run(algorithm, typical(algorithm), values).finish()
        if run.problem:
            continue
        xs, ys = np.linspace(-4.03, 5.01, 97), np.linspace(-4.52, 3.57, 71)
        if algorithm.task.finds_outliers:
            fast, plain = run.field(xs, ys).ravel(), run.score_samples(grid_points(xs, ys))
            assert np.mean((fast < run.model.threshold) == (plain < run.model.threshold)) >= 0.998, values
            continue
        field, scores = run.field(xs, ys), run.scores(grid_points(xs, ys))
        assert field.shape == (71, 97, scores.shape[1])
        assert np.mean(field.argmax(axis=2).ravel() == scores.argmax(axis=1)) >= 0.998, values
        if algorithm.probabilities:
            np.testing.assert_allclose(scores.sum(axis=1), 1, atol=1e-6)


def check_awkward_data(algorithm: Algorithm) -> None:
    """Each kind of awkward data at the defaults, and at two of the other choices in turn."""
    others = itertools.cycle(list(_choices(algorithm))[1:] or [{}])
    for what, data in awkward(algorithm).items():
        for values in {repr(each): each for each in ({}, next(others), next(others))}.values():
            assert_sound(Run(algorithm, data, values), what)


def check_slider_ends(algorithm: Algorithm) -> None:
    data = typical(algorithm, 24)
    for name, parameter in algorithm.parameters.items():
        if isinstance(parameter, Number):
            ends = {parameter.low, parameter.high}
            if parameter.slider:
                ends |= set(slider_ends(algorithm, name, {}, data))
            for end in sorted(ends):
                assert_sound(Run(algorithm, data, enabling(parameter.when) | {name: end}), "a slider's end")


def check_studies(algorithm: Algorithm) -> None:
    for layer in algorithm.layers:
        for data in (typical(algorithm, 24), awkward(algorithm)["identical points"]) if layer.study else ():
            run = Run(algorithm, data, enabling(layer.when)).finish()
            if layer.study and not run.problem:
                *_, chart = layer.study(run.split.train, run.params, np.random.default_rng(0))
                assert chart is not None and chart.marks
