"""The figure: the one thing that draws frames, on screen and into every kind of file."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from playground.core import Chart
from playground.core.errors import unknown
from playground.draw.chart import paint_chart
from playground.draw.layers import FigureLayer, Painting, Stack
from playground.draw.layout import Room, Style, lay_out
from playground.draw.legend import ROW, Entries, in_rows, merged, paint_strip, strip_height
from playground.draw.pane import PaneFigure
from playground.draw.rect import NOWHERE, Rect
from playground.draw.surface import Paint, Ruler, Surface
from playground.draw.text import fitted_block, write_markup
from playground.engine.compose import SampleGrid
from playground.engine.frame import PaneFrame
from playground.engine.markup import with_figures
from playground.engine.scene import MAX_PANES, Scene

TITLE_SIZE, WORDS_SIZE, TITLE_BAND, TALLEST_WORDS = 21, 17, 32, 92
SMALL_TITLE, SMALL_WORDS = 14, 12
ASIDE = 0.28
"""The share of the width that a question takes."""


class Banner(NamedTuple):
    """An author's words above all the panes."""

    title: str = ""
    words: str = ""

    def height(self, ruler: Ruler, width: float, small: bool = False) -> float:
        size = SMALL_WORDS if small else WORDS_SIZE
        words = min(ruler.block(self.words, width - 34, size).height + 6, TALLEST_WORDS) if self.words else 0
        return round(4 + self.title_height(ruler, width, small) + words) if any(self) else 0

    def title_height(self, ruler: Ruler, width: float, small: bool) -> float:
        if not self.title:
            return 0
        return ruler.block(self.title, width - 34, SMALL_TITLE, True).height + 2 if small else TITLE_BAND


class Figure:
    def __init__(self, ruler: Ruler, on_screen: Callable[[Painting], FigureLayer] | None = None) -> None:
        """`on_screen` makes the layers of a screen, which paints them itself. Any other figure waits for `paint`."""
        self.ruler, self._stack = ruler, Stack(ruler, on_screen)
        self.all_panes = [PaneFigure(self._stack) for _ in range(MAX_PANES)]
        self.panes: list[PaneFigure] = []
        self.style = Style()
        self.size = (800.0, 600.0)
        self.room: Room | None = None
        """With none, it fills its size."""
        self.banner = self._filled_banner = Banner()
        self.aside = ""
        """Markup for a column at the right of an export."""
        self._banner, self._legend = self._stack.add(self._paint_banner), self._stack.add(self._paint_legend)
        self._entries: Entries = []
        self._laid_out_for: tuple[object, ...] = ()
        self._places: dict[tuple[int, str], dict[str, str]] = {}
        self._equations: dict[tuple[int, str], bool] = {}

    def show(self, scene: Scene, frames: Sequence[PaneFrame]) -> None:
        """Draw the scene's points with the frames, which may be a moment older."""
        # A pane with no model keeps the room of its charts, so that a failed fit does not make the view jump.
        keys = [(index, pane.algorithm) for index, pane in enumerate(scene.panes)]
        self._places = {
            key: {chart.key: chart.place for chart in frame.charts}
            if frame.styled_ids is not None
            else self._places.get(key, {})
            for key, frame in zip(keys, frames, strict=True)
        }
        self._equations = {
            key: bool(frame.equation) if frame.styled_ids is not None else self._equations.get(key, False)
            for key, frame in zip(keys, frames, strict=True)
        }
        style = replace(
            self.style,
            caption=self.style.caption and not scene.hide_headline,
            equation=any(self._equations.values()) and not scene.hide_equation,
        )
        room, charts = self.room or self._whole_room(), list(self._places[keys[0]])
        legend = strip_height(self.ruler, scene.data.classes, room.panes.width) if style.legend else 0
        enlarged = charts.index(scene.enlarged) if scene.enlarged in charts else None
        places = [list(each.values()) for each in self._places.values()]
        for _ in range(1 + style.on_paper):
            if (wanted := (room, places, style, legend, enlarged)) != self._laid_out_for:
                self._laid_out_for, self._layout = wanted, lay_out(*wanted)
            layouts, foot = self._layout
            self.panes = self.all_panes[: len(frames)]
            for pane, frame, layout in zip(self.panes, frames, layouts, strict=True):
                pane.show(scene, frame, layout, style)
            self._entries = merged([pane.legend for pane in self.panes])
            # On paper the legend cannot shrink, so it is given the rows that it turns out to need.
            legend = (
                (4 + ROW * len(in_rows(self.ruler, self._entries, foot.width))) * style.legend if style.on_paper else 0
            )
        for pane in self.all_panes[len(frames) :]:
            pane.hide()
        self._legend.show_in(foot, self._entries, style)
        self._filled_banner = Banner(*(with_figures(text, frames[0].values) for text in self.banner))
        self._banner.show_in(room.banner if any(self.banner) else NOWHERE, self._filled_banner, style)

    def _whole_room(self) -> Room:
        (width, height), top = self.size, 4 + self.banner.height(self.ruler, self.size[0], self.style.on_paper)
        panes = Rect(0, top, width * (1 - ASIDE * bool(self.aside)), height - top - 2)
        return Room(Rect(0, 4, width, top - 4), panes)

    def _paint_banner(self, surface: Surface) -> None:
        rect, theme, small = self._banner.rect.adjusted(20, 2, -14, 0), self.style.theme, self.style.on_paper
        title, words = self._filled_banner
        if title:
            tall = self._filled_banner.title_height(surface, self.size[0], small) if words else rect.height
            band, rect = rect.split_down(tall)
            write_markup(surface, band, title, theme.ink, SMALL_TITLE if small else TITLE_SIZE, bold=True)
        if words:
            write_markup(surface, rect, words, *((theme.ink, SMALL_WORDS) if small else (theme.accent, WORDS_SIZE)))

    def _paint_legend(self, surface: Surface) -> None:
        paint_strip(surface, self._entries, self._legend.rect, self.style.theme)

    def grids(self, cell: float) -> tuple[SampleGrid, ...]:
        """What each pane shows now, with a field sample every `cell` logical pixels."""
        return tuple(
            SampleGrid(
                pane.plot.bounds,
                pane.plot.rect.width,
                pane.plot.rect.height,
                cell,
                self.size if self.style.only_chart else pane.main_chart_size,
            )
            for pane in self.panes
        )

    def paint(self, surface: Surface) -> None:
        """At the logical size."""
        whole, body, theme = Rect(0, 0, *self.size), self._whole_room().panes, self.style.theme
        if not self.style.transparent:
            surface.box(whole.adjusted(0, 0, 1, 1), paint=Paint(theme.paper))
        # Always a clip: an SVG writer may keep the last one when a painter goes back to having none.
        with surface.clipped(whole):
            if self.style.only_chart:
                self._paint_banner(surface)
                chart = self._chart_named(self.style.only_chart)
                paint_chart(surface, chart, body.adjusted(4, 0, -14, -2), theme, self.panes[0].camera)
                return
            self._stack.paint(surface)
            if self.aside:
                words = fitted_block(
                    surface, self.aside, whole.width - body.right - 22, body.height - 20, WORDS_SIZE - 1
                )
                surface.write_block(words, body.right + 6, body.top + 10, theme.ink)

    def _chart_named(self, name: str) -> Chart:
        charts = [chart for pane in self.panes for chart in pane.frame.charts]
        if found := [chart for chart in charts if name in (chart.key, chart.title)]:
            return found[0]
        raise unknown("chart on show called", name, [chart.key for chart in charts])
