"""All that the figure needs from whatever it is painted on. Every length is in logical pixels."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Literal, NamedTuple, Protocol

from playground.core import Array
from playground.draw.rect import Rect
from playground.draw.symbols import Symbol


class Pen(NamedTuple):
    colour: str
    width: float = 1.0
    opacity: float = 1.0
    ends: Literal["square", "flat", "round"] = "square"
    """Unless they are square, its corners are round."""
    dashes: tuple[float, ...] = ()
    """The lengths of its dashes and gaps, in widths."""


class Paint(NamedTuple):
    colour: str
    opacity: float = 1.0
    hatched: bool = False
    """Only a screen is asked for this, since a pattern would be a bitmap in a vector file."""


class Block(Protocol):
    """An author's text, broken into lines, with its mathematics typeset."""

    width: float
    height: float


class Ruler(Protocol):
    """Measures text, which the layout must do before anything is painted."""

    def width(self, text: str, size: int, bold: bool = False) -> float:
        """Of its longest line."""

    def elided(self, text: str, width: float, size: int, bold: bool = False) -> str:
        """As one line, cut short with an ellipsis if need be."""

    def wrapped(self, text: str, width: float, size: int, bold: bool = False) -> list[str]: ...

    def block(self, markup: str, width: float, size: int, bold: bool = False, align: float = 0.0) -> Block:
        """This alone reads markup."""


class Surface(Ruler, Protocol):
    vector: bool
    """It is for a file, so it takes no short cut that suits only a screen."""

    def lines(self, paths: Array, pen: Pen, within: Rect, hurried: bool = False) -> None:
        """Paths as (m, 2) with a NaN row between them, or as (paths, m, 2). They may run far outside `within`.

        What is `hurried` is on show for a moment only.
        """

    def segments(self, ends: Sequence[Sequence[float]], pen: Pen) -> None:
        """Each is x, y, x, y."""

    def fill(self, rings: Sequence[Array], paint: Paint, smooth: bool = True) -> None:
        """A ring that runs the other way round is a hole."""

    def faces(self, corners: Array, argb: Array, edges: Array) -> None:
        """(m, 4, 2) shapes, painted in turn, each with its own 32-bit colour and that of its thin outline."""

    def box(self, rect: Rect, pen: Pen | None = None, paint: Paint | None = None, radius: float = 0) -> None: ...

    def symbols(self, looks: Sequence[Symbol], kinds: Array, pixels: Array) -> None:
        """`kinds` index `looks`."""

    def image(self, rect: Rect, argb: Array, smooth: bool) -> None:
        """Rows of 32-bit colours, from the top. Unless it is `smooth`, each is either opaque or 0."""

    def text(self, x: float, baseline: float, line: str, colour: str, size: int, bold: bool = False) -> None: ...

    def write_block(self, block: Block, x: float, top: float, colour: str) -> None: ...

    def clipped(self, shape: Rect | Sequence[Array]) -> AbstractContextManager[None]:
        """To a rectangle or to rings, within any clip that is in force."""

    def moved(self, x: float, y: float, turn: float = 0, scale: float = 1) -> AbstractContextManager[None]:
        """With its origin at that place, turned clockwise by so many degrees."""
