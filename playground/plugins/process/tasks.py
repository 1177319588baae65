"""What the window asks the child to do with an algorithm."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from typing import Any

from numpy.random import Generator

from playground.core import Algorithm, Array, Dataset, Step, View, registry
from playground.engine.run import Run

BATCH = 0.005
"""Seconds of steps that come back in one answer, since an answer costs more than a small step."""


@dataclass(frozen=True)
class Held:
    """It stays in the child, whatever it is made of."""

    thing: Any


def declaration(algorithm: Algorithm) -> dict[str, Any]:
    """A copy leaves out what it shares with its original, so that the window need not ask the child for that."""
    original = registry.lookup(algorithm.copied_from)
    names = [part.name for part in fields(algorithm) if part.name not in ("fit", "picture", "fast", "params", "task")]
    parts = {name: getattr(algorithm, name) for name in names}
    own = {name: part for name, part in parts.items() if not (original and part is getattr(original, name))}
    own |= {"task": algorithm.task.id, "source": algorithm.source_file, "itself": Held(algorithm)}
    if not (original and original.params is algorithm.params):
        own["parameters"] = dict(algorithm.parameters)
    return own | {"field": algorithm.fast.field}


def fitting(algorithm: Algorithm, data: Dataset, params: Any, rng: Generator) -> Iterator[Step | None]:
    """The steps come with their captions, which would otherwise be asked for one by one."""
    algorithm.check(data, params)
    before, taken = None, 0
    for step in algorithm.fit_for(data, params)(data, params, rng):
        if step is not None:
            step = replace(step, iteration=step.iteration if step.iteration >= 0 else taken)
            before = replace(step, caption=step.caption or algorithm.picture.caption(step, before, data, params))
            step, taken = replace(before, model=Held(step.model)), taken + 1
        yield step


def begin(function: Any, *arguments: Any) -> Held:
    return Held(function(*arguments))


def next_batch(steps: Iterator[Any]) -> tuple[list[Any], bool]:
    """Some of what a generator yields, and whether that was the last."""
    batch, until = [], time.perf_counter() + BATCH
    for step in steps:
        batch += [step] * (step is not None)
        if time.perf_counter() > until:
            return batch, False
    return batch, True


def new_memory() -> Held:
    return Held({})


def drawing(algorithm: Algorithm, name: str, view: View, *at: Array) -> list[Any]:
    """What the picture's `draw`, `probe` or `working` yields."""
    view = replace(view, field_of=Run(algorithm, view.data, {}).measured_field)
    function = getattr(algorithm.picture, name, None)
    return list(function(view.step.model, *at, view)) if function else []


def of_picture(algorithm: Algorithm, name: str, *arguments: Any) -> Any:
    return getattr(algorithm.picture, name)(*arguments)


def call(thing: Any, method: str, *arguments: Any) -> Any:
    return getattr(thing, method)(*arguments)
