"""Declare a hyperparameter as a field of an algorithm's frozen `Params` dataclass.

Every declaration takes `label` and `help`, and may take `when`. The other options are described in `parameters`.
"""

from collections.abc import Mapping
from dataclasses import field
from typing import Any

from playground.core.parameters import (
    Choice,
    Flag,
    FromData,
    Names,
    Number,
    Numbers,
    Parameter,
    Positions,
    Probabilities,
)


def _declared(parameter: Parameter) -> Any:
    return field(default=parameter.default, metadata={"parameter": parameter})


def integer(default: int | None, *, low: int, high: int, **options: Any) -> Any:
    return _declared(Number(default=default, low=low, high=high, whole=True, **options))


def real(default: float | None, *, low: float, high: float, **options: Any) -> Any:
    """With `log=True` and `low=0`, give `slider` positive ends: the slider then has a notch for 0 at its left."""
    return _declared(Number(default=default, low=low, high=high, **options))


def width(auto: FromData, *, slider: tuple[float, float] = (1 / 20, 20), **options: Any) -> Any:
    """A length in axis units, such as σ, whose default is chosen from the data."""
    return _declared(Number(auto=auto, settles=True, low=1e-30, high=1e30, log=True, slider=slider, **options))


def choice(options: Mapping[str, str], default: str | None = None, **more: Any) -> Any:
    """`options` maps each value to its words in the form. The first is the default, unless one is given."""
    return _declared(Choice(options=options, default=default or next(iter(options)), **more))


def flag(default: bool | None, **options: Any) -> Any:
    return _declared(Flag(default=default, **options))


def probabilities(auto: FromData, *, columns: FromData, rows: FromData | None = None, **options: Any) -> Any:
    """A probability vector, or with `rows` a matrix whose rows each sum to 1. `fit` gets a read-only array."""
    return _declared(Probabilities(auto=auto, columns=columns, rows=rows, **options))


def positions(auto: FromData, **options: Any) -> Any:
    """(m, 2) places on the canvas or in a chart, set by dragging a mark with a `Handle`."""
    return _declared(Positions(auto=auto, **options))


def numbers(auto: FromData, *, columns: FromData, rows: FromData | None = None, **options: Any) -> Any:
    """A vector, such as starting weights, or with `rows` a matrix. `columns` and `rows` give their headings."""
    return _declared(Numbers(auto=auto, columns=columns, rows=rows, **options))


def names(**options: Any) -> Any:
    """A tuple of the user's own names for things, such as hidden states. It may be shorter than they are many."""
    return _declared(Names(default=(), **options))
