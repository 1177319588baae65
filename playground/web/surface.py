"""The Surface for a canvas. It writes down what is to be painted, and paint.js plays that back."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from playground.core import Array
from playground.draw.geometry import clipped
from playground.draw.layers import FigureLayer, Painting
from playground.draw.rect import Rect
from playground.draw.surface import Block, Paint, Pen
from playground.draw.symbols import Symbol
from playground.draw.text import line_height, printable
from playground.engine.markup import plain

SMALLEST = 11
"""Pixels of type, below which a phone cannot be read."""
_GAP = np.full((1, 2), np.nan)


@dataclass
class Lettered:
    """An author's text. On a canvas its mathematics is written in plain symbols."""

    lines: list[str]
    size: int
    bold: bool
    align: float
    width: float
    height: float


class CanvasRuler:
    def __init__(self, measure: Callable[[str, int, bool], float]) -> None:
        self._measure = lru_cache(maxsize=4096)(measure)

    def width(self, text: str, size: int, bold: bool = False) -> float:
        return max(self._measure(line, max(size, SMALLEST), bold) for line in printable(text).split("\n"))

    def _fitting(self, text: str, width: float, size: int, bold: bool, tail: str = "") -> int:
        """How many of its first characters do."""
        low, high = 0, len(text)
        while low < high:
            middle = (low + high + 1) // 2
            low, high = (middle, high) if self.width(text[:middle] + tail, size, bold) <= width else (low, middle - 1)
        return low

    def elided(self, text: str, width: float, size: int, bold: bool = False) -> str:
        text = " ".join(printable(text).split("\n"))
        return (
            text if self.width(text, size, bold) <= width else text[: self._fitting(text, width, size, bold, "…")] + "…"
        )

    def wrapped(self, text: str, width: float, size: int, bold: bool = False) -> list[str]:
        text, lines = " ".join(printable(text).split("\n")), []
        while len(text) > 1 and self.width(text, size, bold) > width:
            end = max(self._fitting(text, width, size, bold), 1)
            end = space if (space := text.rfind(" ", 0, end + 1)) > 0 else end
            lines.append(text[:end])
            text = text[end:].lstrip()
        return [*lines, text] if text else lines

    def block(self, markup: str, width: float, size: int, bold: bool = False, align: float = 0.0) -> Block:
        size = max(size, SMALLEST)
        lines = [line for part in plain(markup).split("\n") for line in self.wrapped(part, width, size, bold)]
        return Lettered(
            lines, size, bold, align, self.width("\n".join(lines), size, bold), len(lines) * line_height(size)
        )


class CanvasSurface(CanvasRuler):
    vector = False

    def __init__(self, measure: Callable[[str, int, bool], float]) -> None:
        super().__init__(measure)
        self.operations: list[Any] = []
        self._arrays: list[bytes] = []
        self._words = 0

    def take(self) -> bytes:
        """The arrays that the operations so far point into, as 32-bit words."""
        data, self._arrays, self._words = b"".join(self._arrays), [], 0
        return data

    def _stored(self, values: Any, kind: type = np.float32) -> list[int]:
        array = np.ascontiguousarray(values, dtype=kind)  # type: ignore[var-annotated]
        self._arrays.append(array.tobytes())
        self._words += array.size
        return [self._words - array.size, self._words]

    def _rings(self, rings: Sequence[Array]) -> list[int]:
        return self._stored(np.concatenate([_GAP, *(part for ring in rings for part in (ring, _GAP))]))

    def lines(self, paths: Array, pen: Pen, within: Rect, hurried: bool = False) -> None:
        self.operations.append(("lines", self._stored(clipped(paths, within.grown(20))), pen))

    def segments(self, ends: Sequence[Sequence[float]], pen: Pen) -> None:
        self.operations.append(("lines", self._stored([(*each, np.nan, np.nan) for each in ends]), pen))

    def fill(self, rings: Sequence[Array], paint: Paint, smooth: bool = True) -> None:
        self.operations.append(("fill", self._rings(rings), paint))

    def faces(self, corners: Array, argb: Array, edges: Array) -> None:
        self.operations.append(("faces", self._stored(corners), self._stored(np.c_[argb, edges], np.uint32)))

    def box(self, rect: Rect, pen: Pen | None = None, paint: Paint | None = None, radius: float = 0) -> None:
        self.operations.append(("box", list(map(float, rect)), pen, paint, radius))

    def symbols(self, looks: Sequence[Symbol], kinds: Array, pixels: Array) -> None:
        for kind in np.unique(kinds).tolist():
            look = looks[kind]
            outline = None if look.outline is None else self._stored(look.outline)
            self.operations.append(("symbols", self._stored(pixels[kinds == kind]), outline, *look[1:]))

    def image(self, rect: Rect, argb: Array, smooth: bool) -> None:
        self.operations.append(("image", list(map(float, rect)), self._stored(argb, np.uint32), argb.shape[1], smooth))

    def text(self, x: float, baseline: float, line: str, colour: str, size: int, bold: bool = False) -> None:
        self.operations.append(("text", float(x), float(baseline), line, colour, max(size, SMALLEST), bool(bold)))

    def write_block(self, block: Block, x: float, top: float, colour: str) -> None:
        assert isinstance(block, Lettered)
        for place, line in enumerate(block.lines):
            left = x - block.align * self.width(line, block.size, block.bold)
            self.text(left, top + (place + 0.78) * line_height(block.size), line, colour, block.size, block.bold)

    @contextmanager
    def _for_now(self, *operation: Any) -> Iterator[None]:
        self.operations.append(operation)
        try:
            yield
        finally:
            self.operations.append(("restore",))

    def clipped(self, shape: Rect | Sequence[Array]) -> Any:
        if isinstance(shape, Rect):
            return self._for_now("clipBox", list(map(float, shape)))
        return self._for_now("clip", self._rings(shape))

    def moved(self, x: float, y: float, turn: float = 0, scale: float = 1) -> Any:
        return self._for_now("move", float(x), float(y), turn, float(scale))


class CanvasLayer(FigureLayer):
    def __init__(self, paint: Painting) -> None:
        super().__init__(paint)
        self.is_stale = True

    def place(self, rect: Rect) -> None:
        self.rect, self.is_stale = rect, True

    def repaint(self, part: Rect) -> None:
        self.is_stale = True

    def record(self, surface: CanvasSurface) -> list[Any]:
        surface.operations, self.is_stale = [], False
        if not self.rect.is_empty:
            with surface.clipped(self.rect):
                self.paint(surface)
        return surface.operations
