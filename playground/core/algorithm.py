"""An algorithm's declaration: all that the rest of the playground knows of it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Generic, Literal, Protocol

from numpy.random import Generator

from playground.core.arrays import Array
from playground.core.dataset import MAX_POINTS, Dataset
from playground.core.example import Example
from playground.core.exercise import Exercise
from playground.core.layers import Layer
from playground.core.models import OwnPicture, Picture
from playground.core.parameters import Parameter, When
from playground.core.standardise import SETTING
from playground.core.step import Model, Steps
from playground.core.tasks import Task, task_named


@dataclass(frozen=True)
class Formula:
    """One line of LaTeX, narrow enough for the side panel."""

    latex: str
    when: When = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class FastPath:
    """Quicker ways to the answers of `fit.py`, to which property tests hold them equal."""

    field: Callable[[Any, Array, Array], Array] | None = None
    """`(model, xs, ys)` to the model's scores on a regular grid, (len(ys), len(xs), groups)."""
    fit: Callable[[Dataset, Any, Generator], Steps[Any]] | None = None
    """It yields the same steps. Its models may be subclasses that also predict faster."""
    needed: Callable[[Dataset, Any], bool] = lambda data, params: True
    """Whether the plain fit would be slow enough to feel."""
    warm: Callable[[Dataset, Any, Generator, Any], Steps[Any] | None] | None = None
    """`(data, params, rng, earlier model)`: a quicker way to the last step during a drag, or None if there is none now.

    Only a convex fit may start from the earlier model, or the picture would jump when the mouse lets go.
    """
    early: Callable[[Any], bool] = lambda params: False
    """Whether each step is a rougher version of the last, so that one may stand in for it during a drag."""


class Host(Protocol):
    def steps_of(self, function: Callable[..., Iterator[Any]], *arguments: Any) -> Iterator[Any]:
        """Runs `function(algorithm, *arguments)` there, on the real algorithm."""

    def halt(self) -> BaseException:
        """Ends whatever is running there. The error says at which line that was."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Algorithm(Generic[Model]):
    id: str
    name: str
    task: Task[Model]
    """A task, or its id."""
    params: type
    fit: Callable[[Dataset, Any, Generator], Steps[Model]]
    """`(data, params, rng)`, a generator."""
    key_function: str = ""
    """The function in `fit`'s file that a learner is asked to write."""
    exercise: Exercise | None = None
    check: Callable[[Dataset, Any], object] = lambda data, params: None
    """`(data, params)`: raises `CannotFit` before the fit starts, so that `fit` holds nothing but the algorithm."""
    picture: Picture[Model] = field(default_factory=OwnPicture)
    fast: FastPath = field(default_factory=FastPath)
    order: int = 1000
    """Its place among the algorithms of its task."""
    idea: str = ""
    formulas: Sequence[Formula] = ()
    things_to_try: Sequence[str] = ()
    layers: Sequence[Layer] = ()
    example: Example | None = None
    """What it opens on. Without one, it gets its task's dataset."""
    main_settings: Sequence[str] = ()
    """The parameters that matter most, of which the first three that apply are in sight. By default, all in turn."""
    main_facts: Sequence[str] = ()
    """The ids of the facts to show large, of which the first two that the model has are. By default, its scores."""
    probabilities: bool = False
    """Its scores are probabilities or vote shares that sum to 1."""
    weight_letter: str = "θ"
    """What its words, tables and formulas call the coefficients: θ, β or w. A house style may ask for another."""
    uses_distance: bool = False
    """It is misled by axes of very different scale. With a `standardising` parameter, it can be spared that."""
    invariant_to: Sequence[Literal["shift", "scale", "stretch"]] = ("shift", "scale")
    """The changes of units that its fit, at the defaults, moves along with. A stretch scales each axis differently."""
    min_points: int = 1
    max_points: int = MAX_POINTS
    snap: Callable[[Array, Any], Array] | None = None
    """`(points, params) -> points`: moves points that are being placed to where the model allows them."""
    for_symbols: Mapping[str, Any] = field(default_factory=dict)
    """The settings with which a sequence model reads a typed sequence, whose symbols are the labels."""
    for_categories: When = field(default_factory=dict)
    """The settings that the window takes where an axis holds categories."""
    x_is_time: When = field(default_factory=dict)
    """The settings under which a sequence model may read a rising x as time, so that a click goes in at its x."""
    source: str = ""
    """The file that the Code tab shows, if not that of `fit`."""
    copied_from: str = ""
    """The id of the built-in algorithm of which this is an editable copy."""
    host: Host | None = None
    """The other process that its code runs in, if it does."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "task", task_named(self.task))

    @cached_property
    def parameters(self) -> Mapping[str, Parameter]:
        return {part.name: replace(part.metadata["parameter"], name=part.name) for part in fields(self.params)}

    @cached_property
    def all_layers(self) -> Mapping[str, Layer]:
        """Its own layers and those that the engine draws for its task, by name."""
        own = {key for layer in self.layers for key in (layer.name, layer.id)}
        added = (layer for layer in self.task.layers if not {layer.name, layer.id} & own)
        return {layer.name: layer for layer in (*self.layers, *added)}

    @cached_property
    def layer_ids(self) -> Mapping[str, str]:
        """The id that each way of naming a layer stands for."""
        layers = self.all_layers.values()
        return {key: layer.id for layer in layers for key in (layer.name, layer.id)}

    @property
    def can_standardise(self) -> bool:
        return self.uses_distance and SETTING in self.parameters

    @property
    def source_file(self) -> str:
        code = getattr(self.fit, "__code__", None)
        return self.source or (code.co_filename if code else "")

    def fit_for(self, data: Dataset, params: Any) -> Callable[[Dataset, Any, Generator], Steps[Model]]:
        """`fit` itself, unless that would be slow."""
        return self.fast.fit if self.fast.fit and self.fast.needed(data, params) else self.fit
