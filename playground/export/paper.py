"""Text and figures that flow down A4 pages."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import BinaryIO

from playground.core import Table, count
from playground.draw.charts.table import TableLook, column_widths, paint_row, rows_to_show
from playground.draw.surface import Pen, Surface
from playground.draw.theme import Theme
from playground.engine.frame import Frame
from playground.export.renderer import Renderer
from playground.export.stills import DPI, pdf_pages

WIDTH, HEIGHT, MARGIN, RULED = 794, 1123, 57, 28
"""In pixels at 96 to the inch."""
ROOM, TALLEST_BLOCK = WIDTH - 2 * MARGIN, 400
MOST_ROWS = 60


@dataclass
class Paper:
    surface: Surface
    renderer: Renderer
    _new_page: Callable[[], None]
    _figure_height: int
    top: float = MARGIN

    @property
    def theme(self) -> Theme:
        return self.renderer.figure.style.theme

    def skip(self, gap: float, then_needs: float = 0) -> None:
        """It turns the page if what must stay together would not fit."""
        self.top += gap
        if self.top + then_needs > HEIGHT - MARGIN and self.top - gap > MARGIN:
            self._new_page()
            self.top = MARGIN

    def height_of(self, markup: str, size: int = 13) -> float:
        return self.surface.block(markup, ROOM, size).height if markup else 0

    def write(self, markup: str, size: int = 13, bold: bool = False, muted: bool = False) -> None:
        if not markup:
            return
        block = self.surface.block(markup, ROOM, size, bold)
        if block.height > TALLEST_BLOCK:
            middle = len(markup) // 2
            cut = next(
                (at for mark in ("\n", ". ", " ") if (at := markup.find(mark, middle // 2, 3 * middle // 2)) > 0),
                middle,
            )
            for part in (markup[: cut + 1].rstrip(), markup[cut + 1 :].lstrip()):
                self.write(part, size, bold, muted)
            return
        self.skip(0, block.height)
        self.surface.write_block(block, MARGIN, self.top, self.theme.muted if muted else self.theme.ink)
        self.top += block.height + 2

    def figure(self, frame: Frame) -> None:
        self.skip(0, self._figure_height)
        self.renderer.show(frame)
        with self.surface.moved(MARGIN, self.top):
            self.renderer.figure.paint(self.surface)
        self.top += self._figure_height + 2

    def table(self, table: Table, fractions: bool = False) -> None:
        """One that runs over a page has its headings again."""
        look = TableLook(self.theme, 12, fractions)
        scale = min(ROOM / max(sum(column_widths(self.surface, table, look)), 1), 1)
        widths, rows = column_widths(self.surface, table, look, ROOM / scale), rows_to_show(table, MOST_ROWS)
        self.skip(2, then_needs=(min(len(rows), 12) + 1) * look.row * scale)
        for place, index in enumerate(rows):
            self.skip(0, look.row * scale)
            for row in [None, index] if place == 0 or self.top == MARGIN else [index]:
                with self.surface.moved(MARGIN, self.top, scale=scale):
                    paint_row(self.surface, table, row, (0, 0), widths, look)
                self.top += look.row * scale
        self.top += 4
        if len(rows) < table.height:
            self.write(f"and {count(table.height - len(rows), 'more row')}", 12, muted=True)

    def rule(self, lines: int) -> None:
        for _ in range(lines):
            self.top += RULED
            self.surface.segments([(MARGIN, self.top, WIDTH - MARGIN, self.top)], Pen(self.theme.muted, 0.6, 0.6))


@contextmanager
def on_paper(stream: BinaryIO, renderer: Renderer, figure_height: int) -> Iterator[Paper]:
    options = renderer.options
    look = replace(options, title=False, title_text="", caption_text="", dpi=DPI, font_size=9, text_size=1)
    background = "print" if options.background == "print" else "light"
    renderer.use(replace(look, size=f"{ROOM / DPI}x{figure_height / DPI}in", background=background))
    try:
        with pdf_pages(stream, (WIDTH, HEIGHT), (595.28, 841.89)) as (surface, new_page):
            yield Paper(surface, renderer, new_page, figure_height)
    finally:
        renderer.use(options)
