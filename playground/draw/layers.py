"""The figure is a stack of layers, each of which knows when what it shows has changed."""

from collections.abc import Callable
from typing import Any

from playground.draw.rect import NOWHERE, Rect
from playground.draw.surface import Ruler, Surface

Painting = Callable[[Surface], None]


class FigureLayer:
    """A screen has its own kind, which keeps a picture and so must hear of each change."""

    def __init__(self, paint: Painting) -> None:
        self.paint, self.rect = paint, NOWHERE
        self._shown: tuple[Any, ...] = ()
        self.is_worth_keeping = True
        self.paper = ""
        """A colour to paint it on, since an opaque picture is quicker to copy."""
        self.hole = NOWHERE
        """Where it is known to be empty."""
        self.coarse = False
        """On a screen of double density, a quarter of the pixels will do."""

    def show_in(self, rect: Rect, *content: Any) -> bool:
        """An empty rectangle hides it. Returns whether it will be painted again."""
        if rect != self.rect:
            self.place(rect)
        elif rect.is_empty or content == self._shown:
            return False
        self._shown = content
        self.repaint(rect)
        return True

    def place(self, rect: Rect) -> None:
        self.rect = rect

    def repaint(self, part: Rect) -> None:
        """Nothing is kept here, so nothing goes stale."""


class Stack:
    def __init__(self, ruler: Ruler, on_screen: Callable[[Painting], FigureLayer] | None = None) -> None:
        """`on_screen` makes a screen's layers. Without it, the figure is for a file."""
        self.ruler, self.is_exported, self._make = ruler, on_screen is None, on_screen or FigureLayer
        self._layers: list[FigureLayer] = []

    def add(self, paint: Painting) -> FigureLayer:
        self._layers.append(self._make(paint))
        return self._layers[-1]

    def paint(self, surface: Surface) -> None:
        for layer in self._layers:
            if not layer.rect.is_empty:
                with surface.clipped(layer.rect):
                    layer.paint(surface)
