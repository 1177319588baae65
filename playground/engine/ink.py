"""What a presenter draws and writes over the plot. It is in axis units, so it stays with the points."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from playground.core import Dataset, PlaygroundError

Position: TypeAlias = tuple[float, float]
MAX_INK, MAX_NOTE = 2000, 2000
PENS = 3


def position(given: Any, what: str) -> Position:
    try:
        ((x, y),) = Dataset([given]).points.tolist()
    except (PlaygroundError, ValueError):
        raise PlaygroundError(f"{what} must be two numbers, x and y, not {str(given)[:60]}.") from None
    return x, y


def _check_pen(pen: Any) -> None:
    if type(pen) is not int or not 0 <= pen < PENS:
        raise PlaygroundError(f"A pen is numbered from 0 to {PENS - 1}, not {pen}.")


@dataclass(frozen=True)
class Stroke:
    path: tuple[Position, ...]
    arrow: bool = False
    pen: int = 0

    def __post_init__(self) -> None:
        _check_pen(self.pen)
        if len(points := Dataset(self.path).points) < 2:
            raise PlaygroundError("A stroke of ink needs two points or more.")
        object.__setattr__(self, "path", tuple(map(tuple, points.tolist())))


@dataclass(frozen=True)
class Note:
    """Words on the plot, with an arrow if they point to something. They may hold mathematics, bold and italics."""

    text: str
    at: Position
    points_to: Position | None = None
    pen: int = 0

    def __post_init__(self) -> None:
        _check_pen(self.pen)
        if not isinstance(self.text, str) or len(self.text) > MAX_NOTE:
            raise PlaygroundError(f"A note is a text of up to {MAX_NOTE:,} characters.")
        object.__setattr__(self, "at", position(self.at, "A note's place"))
        if self.points_to is not None:
            object.__setattr__(self, "points_to", position(self.points_to, "What a note points to"))


Ink: TypeAlias = Stroke | Note


def following(ink: Sequence[Ink], before: Dataset, after: Dataset) -> tuple[Ink, ...]:
    """If the same points have only been put in other units, the ink is too."""
    if not ink or len(before) != len(after) or not len(before):
        return tuple(ink)
    old, new = before.points.std(axis=0), after.points.std(axis=0)
    scale = np.divide(new, old, out=np.ones(2), where=old > 0)
    centre, target = before.points.mean(axis=0), after.points.mean(axis=0)

    def mapped(xy: Any) -> Any:
        return None if xy is None else (np.subtract(xy, centre) * scale + target).clip(-1e15, 1e15)

    if not np.allclose(mapped(before.points), after.points, atol=1e-6 * new.max()):
        return tuple(ink)
    return tuple(
        replace(each, path=mapped(each.path))
        if isinstance(each, Stroke)
        else replace(each, at=mapped(each.at), points_to=mapped(each.points_to))
        for each in ink
    )
