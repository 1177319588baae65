"""A rectangle of the figure, in logical pixels, with y running down."""

from collections.abc import Sequence
from typing import NamedTuple

from playground.core import Array

Pixel = Sequence[float] | Array
"""A place in the figure."""


class Rect(NamedTuple):
    left: float = 0.0
    top: float = 0.0
    width: float = 0.0
    height: float = 0.0

    @classmethod
    def between(cls, one: Pixel, other: Pixel) -> "Rect":
        (left, right), (top, bottom) = (sorted(map(float, pair)) for pair in zip(one, other, strict=True))
        return cls(left, top, right - left, bottom - top)

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.left + self.width / 2, self.top + self.height / 2

    @property
    def is_empty(self) -> bool:
        return self.width <= 0 or self.height <= 0

    def adjusted(self, left: float, top: float, right: float, bottom: float) -> "Rect":
        """With each edge moved by so much."""
        return Rect(self.left + left, self.top + top, self.width + right - left, self.height + bottom - top)

    def grown(self, margin: float) -> "Rect":
        return self.adjusted(-margin, -margin, margin, margin)

    def moved(self, across: float, down: float) -> "Rect":
        return Rect(self.left + across, self.top + down, self.width, self.height)

    def kept_inside(self, limits: "Rect") -> "Rect":
        """Moved no further than it takes. One that is too large keeps its top left corner in."""
        left = max(min(self.left, limits.right - self.width), limits.left)
        return Rect(left, max(min(self.top, limits.bottom - self.height), limits.top), self.width, self.height)

    def split_down(self, height: float) -> tuple["Rect", "Rect"]:
        """The top so many pixels, and the rest."""
        return self._replace(height=height), self.adjusted(0, height, 0, 0)

    def contains(self, place: Pixel) -> bool:
        return bool(not self.is_empty and self.left <= place[0] <= self.right and self.top <= place[1] <= self.bottom)

    def overlap(self, other: "Rect") -> "Rect":
        left, top = max(self.left, other.left), max(self.top, other.top)
        return Rect(left, top, min(self.right, other.right) - left, min(self.bottom, other.bottom) - top)

    def meets(self, other: "Rect") -> bool:
        left, top, width, height = self
        x, y, across, down = other
        is_level = y < top + height and top < y + down
        return is_level and x < left + width and left < x + across and min(width, height, across, down) > 0


NOWHERE = Rect()
