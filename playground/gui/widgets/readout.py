"""Painted read-outs. They change on every frame, and painting is far cheaper than laying out labels."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from playground.core import Fact, Table, Working
from playground.core.table import cell_text
from playground.draw.mark_painter import stamp
from playground.draw.rect import Rect
from playground.draw.surface import Paint, Pen, Surface
from playground.draw.symbols import symbol
from playground.draw.text import write
from playground.draw.theme import LIGHT
from playground.interaction.state import State
from playground.qt.lettering import elided, text_width, wrapped
from playground.qt.surface import painting

GAP, PAD, LINE = 7, 9, 18


class Readout(QWidget):
    """Facts as tiles, then calculations as cards."""

    def __init__(self, name: str) -> None:
        super().__init__(accessibleName=name)
        self.facts: Sequence[Fact] = ()
        self.workings: Sequence[Working] = ()
        self._theme, self._scale, self.marker = LIGHT, 1.0, "data"
        self._strokes: list[Callable[[Surface], None]] = []

    def show_notes(self, facts: Sequence[Fact], workings: Sequence[Working], state: State) -> None:
        # A labelled point keeps its class's shape, so a model's own groups are then told by colour alone.
        by_colour = state.algorithm and not state.algorithm.task.fits_classes and state.data.class_counts.any()
        frame = state.pane_frame
        recoloured = frame and frame.style and (frame.style.groups is not None or frame.style.blend is not None)
        shown = (
            facts,
            workings,
            state.display.theme,
            state.display.scale,
            "swatch" if by_colour and recoloured else "data",
        )
        if shown != (self.facts, self.workings, self._theme, self._scale, self.marker):
            self.facts, self.workings, self._theme, self._scale, self.marker = shown
            lines = [line for working in workings for line in (working.title, *working.lines) if isinstance(line, str)]
            self.setAccessibleDescription(" ".join([*(f"{fact.label}: {fact.value}." for fact in facts), *lines]))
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
        for working in self.workings:
            top += self._card(working, top, width) + GAP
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

    def _card(self, working: Working, top: float, width: float) -> float:
        room = width - 2 * PAD
        y = top + 7 + self._paragraph(working.title, PAD, top + 7, room, self._theme.ink, 13, True)
        for line in working.lines:
            y += 3 + (
                self._table(line, y + 3, room)
                if isinstance(line, Table)
                else self._paragraph(line, PAD, y + 3, room, self._theme.ink, 12)
            )
        self._box(Rect(0.5, top, width, y + 7 - top))
        return y + 7 - top

    def _table(self, table: Table, top: float, room: float) -> float:
        rows = [table.columns, *(list(map(cell_text, table.row(at))) for at in range(min(table.height, 30)))]
        indent = 16 if table.groups is not None else 0
        for size in (12, 11, 10, 9):
            widths = [
                max(text_width(row[place], size) for row in rows if place < len(row)) + 5
                for place in range(len(table.columns))
            ]
            if sum(widths) <= room - indent:
                break
        widths = [width * (room - indent) / sum(widths) for width in widths]
        for index, row in enumerate(rows):
            x, y = float(PAD + indent), top + (index + 0.5) * LINE
            if index and (group := table.group(index - 1)) is not None:
                look = symbol(self._theme, self.marker, int(group))
                self._strokes.append(partial(stamp, look=look, x=PAD + 6, y=y))
            for place, (cell, width) in enumerate(zip(row, widths, strict=False)):
                colour = self._theme.ink if index else self._theme.muted
                self._write(x + width * bool(place), y, elided(cell, width - 2, size), colour, size, align=bool(place))
                x += width
        return len(rows) * LINE

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self, self._scale) as surface:
            for stroke in self._strokes:
                stroke(surface)
