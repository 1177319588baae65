"""Compares a learner's code with the built-in algorithm, step by step, on several datasets."""

import io
import warnings
from collections.abc import Iterator, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass, fields, is_dataclass, replace
from itertools import zip_longest
from typing import Any

import numpy as np

from playground.core import Algorithm, Dataset, FastPath, count, registry
from playground.core.parameters import Choice, Flag
from playground.core.view import grid_points
from playground.engine import automatic, pane_edits
from playground.engine.run import Run
from playground.engine.scene import Pane, Scene
from playground.engine.training import sample
from playground.library.datasets import DATASETS, dataset
from playground.library.sources import of_example
from playground.plugins.key_functions import example_arguments, key_function_of

POINTS, OTHER_DATASETS, ADVANCES = 40, 2, 150
"""Few enough for plain code to be quick."""


@dataclass(frozen=True)
class Comparison:
    words: str
    parting: Scene | None = None
    """Both algorithms side by side, at the first step where they differ."""
    agrees: bool = False


def _trials(original: Algorithm) -> Iterator[tuple[str, Scene]]:
    """The example, other datasets, and the example with each choice and switch."""
    example = of_example(original).scene

    def small(data: Dataset) -> Dataset:
        if original.task.reads_order:
            return data.select(np.arange(min(len(data), POINTS)))
        return sample(data, POINTS, np.random.default_rng(0))

    pane, few = example.panes[0], replace(example, data=small(example.data), probe=None)
    yield "the opening picture's points", few.with_pane(0, params={})
    yield "the opening picture", few
    for entry in [entry for entry in DATASETS.values() if entry.task == original.task][:OTHER_DATASETS]:
        yield f"“{entry.name}”", Scene(small(dataset(entry.id)), (pane_edits.unsettled(pane),), seed=1)
    for name, parameter in original.parameters.items():
        values = parameter.options if isinstance(parameter, Choice) else {}
        values = {True: "on", False: "off"} if isinstance(parameter, Flag) else values  # type: ignore[dict-item]
        for value, words in values.items():
            if value != pane.params.get(name, parameter.default):
                yield (
                    f"the opening picture with {parameter.label}: {words}",
                    few.with_pane(0, params={**pane.params, name: value}),
                )


def _differences(mine: Any, theirs: Any, name: str) -> Iterator[str]:
    if is_dataclass(theirs):
        for part in fields(theirs):
            yield from _differences(getattr(mine, part.name, None), getattr(theirs, part.name), part.name)
    elif isinstance(theirs, Mapping) and isinstance(mine, Mapping):
        for key, value in theirs.items():
            yield from _differences(mine.get(key), value, key if isinstance(key, str) else f"{name}[{key}]")
    elif isinstance(theirs, list | tuple) and isinstance(mine, list | tuple):
        for place, pair in enumerate(zip(mine, theirs, strict=False)):
            yield from _differences(*pair, f"{name}[{place}]")
    elif isinstance(theirs, np.ndarray | np.number | int | float) and np.asarray(theirs).dtype.kind in "biuf":
        own, right = np.asarray(np.nan if mine is None else mine, float), np.asarray(theirs, float)
        if own.shape != right.shape:
            yield f"{name} has the shape {own.shape}, and the built-in's has {right.shape}"
            return
        # The same sum in another order differs in its last digits.
        slack = 1e-9 + 1e-6 * np.abs(right[np.isfinite(right)]).max(initial=0)
        if len(wrong := np.argwhere(~np.isclose(own, right, 1e-6, slack, equal_nan=True))):
            at = tuple(wrong[0].tolist())
            yield f"{name}{list(at) if at else ''} is {own[at]:.6g}, and the built-in's is {right[at]:.6g}"


def _answers(run: Run, step: int) -> dict[str, Any]:
    """What a model of one step does is all in its predictions."""
    model, points = run.steps[step].model, run.data.points
    if run.algorithm.task.reads_order:
        return {}
    xs, ys = np.linspace(points.min(axis=0), points.max(axis=0), 7).T
    if run.algorithm.task.predicts_y:
        return {"the prediction": model.predict(xs)}
    asked = {"the score": "scores", "the density's score": "score_samples", "the transformed point": "transform"}
    return {words: getattr(model, name)(grid_points(xs, ys)) for words, name in asked.items() if hasattr(model, name)}


def _parting(mine: Run, theirs: Run) -> tuple[int, str] | None:
    for _ in range(ADVANCES):
        for run in (mine, theirs):
            if not run.done:
                run.advance()
    if mine.problem:
        return 0, f"yours gives no model ({str(mine.problem).rstrip('.')})"
    for index, (own, right) in enumerate(zip_longest(mine.steps, theirs.steps)):
        if own is None or right is None:
            if (mine if own is None else theirs).done:
                return (
                    index,
                    "yours has ended too soon" if own is None else "yours goes on after the built-in has ended",
                )
            break
        found = next(_differences(own.model, right.model, "the model"), "")
        if not found and index in (0, min(len(mine.steps), len(theirs.steps)) - 1):
            found = next(_differences(_answers(mine, index), _answers(theirs, index), ""), "")
        if found := found or next(_differences(own.metrics, right.metrics, ""), ""):
            return index, found
    return None


def _on_worked_example(copy: Algorithm, original: Algorithm) -> Comparison | None:
    """It may hold a case that no trial meets, such as a cluster with no points."""
    if not (own := getattr(copy.fit, "__globals__", {}).get(copy.key_function)):
        return None
    with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        mine, right = (each(**example_arguments(original)) for each in (own, key_function_of(original)))
    found = next(_differences(mine, right, "the result"), "")
    return (
        Comparison(f"Yours agrees on the datasets, but on the small example in its comment, {found}.")
        if found
        else None
    )


def _compared(copy: Algorithm) -> Iterator[Comparison]:
    yield compare(copy)


def compare(copy: Algorithm) -> Comparison:
    """What the copy raises is passed on."""
    if copy.host:
        return next(filter(None, copy.host.steps_of(_compared)))
    original, tried = registry.find(copy.copied_from), 0
    at_the_start: Comparison | None = None
    plain = replace(original, fast=FastPath())
    for name, scene in _trials(original):
        pane = (scene := automatic.settle(scene)).panes[0]
        mine, theirs = (Run(each, scene.data, pane.params, scene.seed) for each in (copy, plain))
        theirs.advance()
        if theirs.problem:
            continue
        mine.advance()
        with redirect_stdout(io.StringIO()), np.errstate(all="ignore"):
            parting = _parting(mine, theirs)
        if parting and not theirs.problem:
            step, difference = parting
            both = replace(scene, panes=(Pane(copy.id, pane.params), pane), step=step)
            found = Comparison(f"On {name}, yours first differs at step {step}: {difference}.", both)
            if step:
                return found
            # A start may be chosen by trial runs, and then says little of where the code goes wrong.
            at_the_start = at_the_start or found
        tried += 1
    return (
        at_the_start
        or _on_worked_example(copy, original)
        or Comparison(
            f"✓ Yours agrees with the built-in in {count(tried, 'trial')}, on several datasets and settings.",
            agrees=True,
        )
    )
