"""Painted read-outs. They change on every frame, and painting is far cheaper than laying out labels."""

from collections.abc import Callable, Sequence

from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from playground.core import Fact
from playground.draw.rect import Rect
from playground.draw.surface import Paint, Pen, Surface
from playground.draw.text import write
from playground.draw.theme import LIGHT
from playground.interaction.state import State
from playground.qt.lettering import text_width, wrapped
from playground.qt.surface import painting

GAP, PAD = 7, 9


class Readout(QWidget):
    """Facts as tiles."""

    def __init__(self, name: str) -> None:
        super().__init__(accessibleName=name)
        self.facts: Sequence[Fact] = ()
        self._theme, self._scale = LIGHT, 1.0
        self._strokes: list[Callable[[Surface], None]] = []

    def show_facts(self, facts: Sequence[Fact], state: State) -> None:
        if (shown := (facts, state.display.theme, state.display.scale)) != (self.facts, self._theme, self._scale):
            self.facts, self._theme, self._scale = shown
            self.setAccessibleDescription(" ".join(f"{fact.label}: {fact.value}." for fact in facts))
            self._arrange()

    def resizeEvent(self, event: object) -> None:
        self._arrange()

    def _arrange(self) -> None:
        self._strokes, width, top = [], max(self.width() / self._scale - 1, 120), 0.5
        half, facts = (width - GAP) / 2, list(self.facts)

        def narrow(fact: Fact) -> bool:
            return max(text_width(fact.label, 11), text_width(fact.value, 17, True)) <= half - 2 * PAD

        while facts:
            fact = facts.pop(0)
            partner = next((other for other in facts if narrow(other)), None) if narrow(fact) else None
            if partner:
                facts.remove(partner)
                self._tile(partner, half + GAP + 0.5, top, half)
            top += self._tile(fact, 0.5, top, half if partner else width) + GAP
        self.setFixedHeight(round(max(top - GAP + 1, 0) * self._scale))
        self.update()

    def _write(
        self, x: float, y: float, text: str, colour: str, size: int, bold: bool = False, align: float = 0
    ) -> None:
        self._strokes.append(lambda surface: write(surface, x, y, text, colour, size, bold, align))

    def _box(self, rect: Rect) -> None:
        self._strokes.insert(0, lambda surface: surface.box(rect, Pen(self._theme.rule), Paint(self._theme.paper), 6))

    def _paragraph(
        self, text: str, x: float, y: float, width: float, colour: str, size: int, bold: bool = False
    ) -> float:
        lines = [line for part in text.split("\n") for line in wrapped(part, width, size, bold)]
        for place, line in enumerate(lines):
            self._write(x, y + (place + 0.5) * (size + 5), line, colour, size, bold)
        return len(lines) * (size + 5)

    def _tile(self, fact: Fact, left: float, top: float, width: float) -> float:
        room = width - 2 * PAD
        height = 6 + self._paragraph(fact.label, left + PAD, top + 6, room, self._theme.muted, 11)
        size = 17 if text_width(fact.value, 17, True) <= room else 13
        height += self._paragraph(fact.value, left + PAD, top + height, room, self._theme.ink, size, True) + 6
        self._box(Rect(left, top, width, height))
        return height

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self, self._scale) as surface:
            for stroke in self._strokes:
                stroke(surface)
