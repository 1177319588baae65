"""The kinds of hyperparameter. One declaration drives the form, validation, the command line, saving and the docs."""

import math
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from playground.core.arrays import Array
from playground.core.dataset import MAX_CLASSES, MAX_COORDINATE, Dataset
from playground.core.errors import PlaygroundError
from playground.core.wording import number

When: TypeAlias = Mapping[str, Any]
"""Other parameters' values for which something applies: {"kernel": "rbf"}, {"solver": ("batch", "sgd")}."""

FromData: TypeAlias = Callable[[Dataset, Any], Any]
"""`(data, params) -> value`. Only the parameters declared earlier are sure to be resolved."""

MAX_NUMBERS = 2000


def applies(when: When, values: Mapping[str, Any]) -> bool:
    return all(values[name] in allowed(wanted) for name, wanted in when.items())


def allowed(wanted: Any) -> Any:
    """The values that one entry of a `When` allows."""
    return wanted if isinstance(wanted, Container) and not isinstance(wanted, str) else (wanted,)


@dataclass(frozen=True, kw_only=True)
class Parameter:
    name: str = ""
    label: str
    help: str
    default: Any = None
    when: When = field(default_factory=dict)
    auto: FromData | None = None
    """Works out the value when none is given."""
    settles: bool = False
    """The window holds the `auto` value still while it suits the points, so that moving one changes nothing else."""
    follows: Sequence[str] = ()
    """The other parameters after whose change a held value is chosen again."""
    stays: bool = False
    """It is drawn on an empty plot, and from then on counts as placed by hand."""
    none: str = ""
    """What None means, if it is allowed: "Auto", "No limit"."""
    has_control: bool = True
    by_hand: bool = False
    """It sets up an example from paper, so it is among the main settings whenever it applies."""

    def checked(self, value: Any) -> Any:
        """The value as plain, hashable data, or an error that says what is allowed."""
        if value is None and (self.none or self.auto):
            return None
        try:
            return self._convert(value)
        except (TypeError, ValueError, OverflowError):
            raise PlaygroundError(f"“{self.name}” must be {self.describe()}, not {str(value)[:80]}.") from None

    def suits(self, held: Any, fresh: Any, data: Dataset) -> bool:
        """Whether a value that was chosen earlier is near enough to the one that would be chosen now."""
        return bool(held == fresh)

    def _convert(self, value: Any) -> Any:
        raise NotImplementedError

    def describe(self) -> str:
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class Number(Parameter):
    low: float
    high: float
    whole: bool = False
    log: bool = False
    slider: tuple[float, float] | None = None
    """The slider's ends, if narrower than what can be typed. With `auto`, they are multiples of its value."""
    unit: FromData | None = None
    """What the slider's ends are multiples of instead, where `auto` is costly or may lie at an extreme."""
    tolerance: float = 1.25
    """The factor by which a held value may differ from a fresh one, and still suit the points."""

    def suits(self, held: Any, fresh: Any, data: Dataset) -> bool:
        return bool(held <= fresh * self.tolerance and fresh <= held * self.tolerance)

    def _convert(self, value: Any) -> float:
        amount = float(value)
        if isinstance(value, bool) or not self.low <= amount <= self.high or (self.whole and not amount.is_integer()):
            raise ValueError(value)
        return int(amount) if self.whole else amount

    def describe(self) -> str:
        return f"a {'whole ' if self.whole else ''}number from {number(self.low)} to {number(self.high)}"


@dataclass(frozen=True, kw_only=True)
class Choice(Parameter):
    options: Mapping[str, str]

    def _convert(self, value: Any) -> str:
        if value not in self.options:
            raise ValueError(value)
        return str(value)

    def describe(self) -> str:
        return "one of " + ", ".join(self.options)


@dataclass(frozen=True, kw_only=True)
class Flag(Parameter):
    def _convert(self, value: Any) -> bool:
        if value not in (True, False):
            raise ValueError(value)
        return bool(value)

    def describe(self) -> str:
        return "true or false"


@dataclass(frozen=True, kw_only=True)
class Grid(Parameter):
    """An array whose shape is that of its `auto` value."""

    sized_by: str = ""
    """The integer parameter that counts its rows. A caller who gives the array need not give that too."""

    def adapted(self, given: Array, auto: Array) -> Array:
        """What fits of `given`, laid over `auto`: the user's entries outlive a change in the number of rows."""
        merged = np.array(auto, dtype=float)
        overlap = tuple(slice(min(sizes)) for sizes in zip(given.shape, merged.shape, strict=True))
        merged[overlap] = given[overlap]
        return merged


@dataclass(frozen=True, kw_only=True)
class Positions(Grid):
    in_chart: bool = False
    """Its coordinates are those of a chart, and not of the plot."""

    def suits(self, held: Any, fresh: Any, data: Dataset) -> bool:
        if np.shape(held) != np.shape(fresh):
            return False
        scale = np.abs(fresh) if self.in_chart else data.points.std(axis=0)
        return bool((np.abs(np.subtract(held, fresh)) <= scale / 5).all())

    def _convert(self, value: Any) -> tuple[Any, ...]:
        array = np.array(value, dtype=float)
        if array.ndim != 2 or array.shape[1] != 2 or not 0 < len(array) <= MAX_CLASSES:
            raise ValueError(value)
        if not np.abs(array).max() <= MAX_COORDINATE:
            raise ValueError(value)
        return as_tuples(array)

    def describe(self) -> str:
        return f"a list of up to {MAX_CLASSES} [x, y] pairs"


@dataclass(frozen=True, kw_only=True)
class Probabilities(Grid):
    rows: FromData | None = None
    """The rows' names. Without them the parameter is a vector."""
    columns: FromData

    def _convert(self, value: Any) -> tuple[Any, ...]:
        array = np.array(value, dtype=float)
        if array.ndim != (2 if self.rows else 1) or not 0 < min(array.shape) <= max(array.shape) <= MAX_CLASSES:
            raise ValueError(value)
        totals = array.sum(axis=-1, keepdims=True)
        # 0.33, 0.33, 0.33 is how people type thirds.
        if not ((array >= 0).all() and (np.abs(totals - 1) <= 0.0101).all()):
            raise ValueError(value)
        return as_tuples(np.where(np.abs(totals - 1) < 1e-12, array, array / totals))

    def describe(self) -> str:
        return f"{'rows' if self.rows else 'a list'} of probabilities that sum to 1"

    def adapted(self, given: Array, auto: Array) -> Array:
        merged = super().adapted(given, auto)
        merged = np.where(merged.sum(axis=-1, keepdims=True) > 0, merged, auto)
        return merged / merged.sum(axis=-1, keepdims=True)


@dataclass(frozen=True, kw_only=True)
class Numbers(Grid):
    rows: FromData | None = None
    """The rows' names. Without them the parameter is a vector."""
    columns: FromData

    def _convert(self, value: Any) -> tuple[Any, ...]:
        array = np.array(value, dtype=float, ndmin=2 if self.rows else 1)
        if array.ndim != (2 if self.rows else 1) or not 0 < array.size <= MAX_NUMBERS:
            raise ValueError(value)
        if not np.abs(array).max() <= MAX_COORDINATE:
            raise ValueError(value)
        return as_tuples(array)

    def describe(self) -> str:
        return f"{'rows' if self.rows else 'a list'} of numbers"


@dataclass(frozen=True, kw_only=True)
class Names(Parameter):
    def _convert(self, value: Any) -> tuple[str, ...]:
        given = value.split(",") if isinstance(value, str) else list(value)
        names = tuple(name for each in given if (name := " ".join(str(each).split())))
        if len(set(names)) < len(names) or len(names) > MAX_CLASSES or any(len(name) > 40 for name in names):
            raise ValueError(value)
        return names

    def describe(self) -> str:
        return f"up to {MAX_CLASSES} different names of up to 40 characters, with commas between them"


def as_tuples(array: Array) -> tuple[Any, ...]:
    return tuple(array.tolist()) if array.ndim == 1 else tuple(as_tuples(row) for row in array)


def with_probability(row: Sequence[float], column: int, value: float) -> list[float]:
    """The row with one entry set, and still summing to 1. A row is typed from the left, so later entries give way."""
    if 0 < column < len(row) - 1 and (left := 1 - math.fsum(row[:column])) >= value - 1e-12 and left > 0:
        later = with_probability([entry / left for entry in row[column:]], 0, min(value / left, 1))
        return [*row[:column], value, *(entry * left for entry in later[1:])]
    if len(row) == 1:
        return [1.0]
    rest = math.fsum(row) - row[column]
    shares = [entry / rest if rest > 1e-12 else 1 / (len(row) - 1) for entry in row]
    return [value if place == column else share * (1 - value) for place, share in enumerate(shares)]
