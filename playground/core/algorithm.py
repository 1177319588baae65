"""The contract between an algorithm and the rest of the playground.

`fit(data, params, rng)` is a generator of `Step`s. Each step's model has:

- `scores(points) -> (m, groups)`, where the largest wins; a regressor has `predict(x) -> (m,)` instead
- `draw(view)`, a generator of marks, charts, facts and the other `Item`s
- `summary()`, a dict of facts in axis units, for scripts
- perhaps `field(xs, ys)`, a faster `scores` for a regular grid
- perhaps `predict(points)`, where that is not simply the largest score; -1 is "no group"
- perhaps `predict_points(data)` and `score_points(data)`, for a classifier that knows more of a dataset's points
  than their position
- perhaps `probe(at, view)`, a generator of marks and a `Working` for one position; a `Chart` from it replaces the
  chart of the same title

A classifier is given labelled training points only, of two or more classes that all have points. Its groups are
indices into that dataset's `classes`. The engine adds accuracy, mistakes, RMSE, R² and agreement with labels.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Literal, TypeAlias

from numpy.random import Generator

from playground.core.arrays import Array
from playground.core.dataset import MAX_POINTS, Dataset
from playground.core.errors import Offer
from playground.core.marks import Chart, Mark, PointStyle
from playground.core.notes import Fact, InUse, Working
from playground.core.parameters import Parameter, When
from playground.core.step import Steps

Task: TypeAlias = Literal["classify", "regress", "cluster", "sequence"]
TASKS: tuple[Task, ...] = ("classify", "regress", "cluster", "sequence")

ERROR_BY_STEP, ERROR_BY_SETTING = "Error by step", "Error by hyperparameter"

Item: TypeAlias = Mark | Chart | PointStyle | Fact | Working | InUse | Offer
Drawing: TypeAlias = Iterator[Item]

Study: TypeAlias = Callable[[Dataset, Any, Generator], Iterator[Chart | None]]
"""A chart that takes many fits, such as an elbow. It yields None between them, and the chart at the end."""


@dataclass(frozen=True)
class Layer:
    """A check box under "Show". A layer with a `study` is a chart that is computed after the picture."""

    name: str
    on: bool = True
    when: When = field(default_factory=dict)
    study: Study | None = None
    place: Literal["below", "beside"] = "below"
    """Where the study's chart goes."""


@dataclass(frozen=True)
class Formula:
    """One line of LaTeX, narrow enough for the side panel."""

    latex: str
    when: When = field(default_factory=dict)


@dataclass(frozen=True, eq=False, kw_only=True)
class Algorithm:
    id: str
    name: str
    task: Task
    params: type
    fit: Callable[[Dataset, Any, Generator], Steps]
    order: int = 1000
    """Its place among the algorithms of its task."""
    idea: str = ""
    formulas: Sequence[Formula] = ()
    things_to_try: Sequence[str] = ()
    layers: Sequence[Layer] = ()
    probabilities: bool = False
    """Its scores are probabilities or vote shares that sum to 1."""
    uses_distance: bool = False
    """It is misled by axes of very different scale."""
    min_points: int = 1
    max_points: int = MAX_POINTS
    snap: Callable[[Array, Any], Array] | None = None
    """`(points, params) -> points`: moves points that are being placed to where the model allows them."""
    for_symbols: Mapping[str, Any] = field(default_factory=dict)
    """The settings with which a sequence model reads a typed sequence, whose symbols are the labels."""
    source: str = ""
    """The file that the Code tab shows, if not that of `fit`."""

    @cached_property
    def parameters(self) -> Mapping[str, Parameter]:
        return {part.name: replace(part.metadata["parameter"], name=part.name) for part in fields(self.params)}

    @cached_property
    def all_layers(self) -> Mapping[str, Layer]:
        """Its own layers and those that the engine draws for its task."""
        shared = [Layer("Mistakes")] if self.task == "classify" else []
        if self.task in ("classify", "regress"):
            shared += [Layer(ERROR_BY_STEP, on=False), Layer(ERROR_BY_SETTING, on=False)]
        return {layer.name: layer for layer in (*self.layers, *shared)}
