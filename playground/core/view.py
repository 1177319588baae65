"""What a model is told when it is asked to draw itself."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.random import Generator

from playground.core.arrays import Array
from playground.core.bounds import Bounds
from playground.core.dataset import Dataset
from playground.core.layers import REGIONS
from playground.core.marks import Regions
from playground.core.step import Step

T = TypeVar("T")


def grid_points(xs: Array, ys: Array) -> Array:
    """The nodes of a grid as (len(ys) · len(xs), 2) rows."""
    return np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)


def in_blocks(answer: Callable[[Array], Array], queries: Array, size: int = 16384) -> Array:
    """Plain code sets every query against every point, which would fill the memory if all came at once."""
    if len(queries) <= size:
        return answer(queries)
    return np.concatenate([answer(queries[start : start + size]) for start in range(0, len(queries), size)])


def decided(model: Any, xs: Array, ys: Array, field: Array) -> Array:
    """A model's field, in which the group that it predicts has the largest score."""
    return model.decisions(xs, ys, field) if hasattr(model, "decisions") else field


@dataclass(frozen=True, eq=False)
class View:
    data: Dataset
    """The points that were fitted."""
    params: Any
    steps: Sequence[Step]
    """The whole run, as far as it has got."""
    index: int
    """The step on show."""
    bounds: Bounds
    """The visible part of the plane."""
    xs: Array
    """A regular grid over `bounds`: coarse during a drag, fine at rest."""
    ys: Array
    pixel: tuple[float, float]
    """The width and height of one logical pixel, in axis units."""
    layers: frozenset[str]
    """The ids and names of those on show."""
    seed: int
    memory: dict[Hashable, Any]
    chart_size: tuple[float, float]
    """The room of the first chart, in logical pixels, for a diagram that arranges itself to fit."""
    field_of: Callable[[Any, Array, Array], Array]
    """`(model, xs, ys)` to the scores of any model of this run on any grid, by the fast path if there is one."""

    @property
    def step(self) -> Step:
        return self.steps[self.index]

    @property
    def history(self) -> Sequence[Step]:
        """The steps up to the one on show, and that one."""
        return self.steps[: self.index + 1]

    def shows(self, layer: str) -> bool:
        """Marks of a hidden layer are dropped anyway. Ask only to skip costly work."""
        return layer in self.layers

    @cached_property
    def field(self) -> Array:
        """The scores of the model on show, on the grid."""
        return self.field_of(self.step.model, self.xs, self.ys)

    @cached_property
    def decisions(self) -> Array:
        """The field, as the model on show decides it."""
        return decided(self.step.model, self.xs, self.ys, self.field)

    def regions(self, shading: Literal["flat", "vote", "smooth"] = "flat", **options: Any) -> Regions:
        """The model's decision regions, in the layer `REGIONS`."""
        return Regions(self.xs, self.ys, self.decisions, shading, layer=REGIONS.id, **options)

    def rng(self) -> Generator:
        """A generator that gives the same numbers each time the step is drawn."""
        return np.random.default_rng([self.seed, 1])

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Work that holds for the whole run, done once. It must not depend on the step or the bounds."""
        if key not in self.memory:
            self.memory[key] = compute()
        return self.memory[key]
