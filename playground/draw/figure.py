"""The figure: the one thing that draws frames, on screen and into every kind of file."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from playground.core import Chart, PlaygroundError
from playground.core.errors import unknown
from playground.draw.charts.chart import paint_chart
from playground.draw.grid import LEAST_PANEL, ROOMY_PANEL, Grid, best_columns, lay_out_grid
from playground.draw.layers import FigureLayer, Painting, Stack
from playground.draw.layout import PaneLayout, Room, Style, area_and_foot, lay_out
from playground.draw.legend import ROW, Entries, in_rows, merged, paint_strip, row_width, strip_height
from playground.draw.pane import PaneFigure, fitted_headings, score_of
from playground.draw.rect import NOWHERE, Rect
from playground.draw.surface import Paint, Ruler, Surface
from playground.draw.text import fitted_block, write_markup
from playground.engine.compose import SampleGrid
from playground.engine.frame import PaneFrame
from playground.engine.markup import escaped, with_figures
from playground.engine.scene import MAX_PANES, Scene

TITLE_SIZE, WORDS_SIZE, TITLE_BAND, TALLEST_WORDS = 21, 17, 32, 92
SMALL_TITLE, SMALL_WORDS = 14, 12
ASIDE, WIDE_ASIDE = 0.28, 0.4
"""The share of the width that a question takes, and a derivation."""
_lay_out_once = lru_cache(maxsize=8)(lay_out)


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
        self.aside, self.aside_share = "", ASIDE
        """Markup for a column at the right of an export."""
        self._banner, self._legend = self._stack.add(self._paint_banner), self._stack.add(self._paint_legend)
        self._entries: Entries = []
        self._kept: dict[tuple[int, str], tuple[dict[str, str], bool]] = {}
        """For each pane, where its charts go, and whether it has an equation."""
        self.grid: Grid | None = None
        self.scores: Sequence[str] | None = ()
        """The ids of the facts to print over a single plot. None is the main ones."""
        self.rise = 1.0
        """How far a chart in three dimensions has risen from its floor."""

    def show(self, scene: Scene, frames: Sequence[PaneFrame]) -> None:
        """Draw the scene's points with the frames, which may be a moment older."""
        # A pane with no model keeps the room of its charts, so that a failed fit does not make the view jump.
        keys = [(index, pane.algorithm) for index, pane in enumerate(scene.panes)]
        self._kept = {
            key: ({chart.key: chart.place for chart in frame.charts}, bool(frame.equation))
            if frame.styled_ids is not None
            else self._kept.get(key, ({}, False))
            for key, frame in zip(keys, frames, strict=True)
        }
        grid = self.grid or (Grid() if self.style.on_paper and len(frames) > 1 else None)
        if grid and grid.titles:
            frames = [replace(frame, title=title) for frame, title in zip(frames, grid.titles, strict=True)]
        self._filled_banner = Banner(*(with_figures(text, frames[0].values) for text in self.banner))
        style = self._style_for(scene, frames, bool(grid))
        if self.banner.words and not self.banner.title and style.title and len(frames) == 1:
            # The author's words stand under the title, wherever that comes from.
            self._filled_banner = self._filled_banner._replace(title=escaped(frames[0].title))
            style = replace(style, title=False)
        scores = [score_of(frame, None if len(frames) > 1 else self.scores, len(frames) > 1) for frame in frames]
        self.all_panes += [PaneFigure(self._stack) for _ in frames[len(self.all_panes) :]]
        self.panes, room = self.all_panes[: len(frames)], self.room or self._whole_room()
        legend = (0.0, strip_height(self.ruler, scene.data.classes, room.panes.width) if style.legend else 0)
        for _ in range(1 + style.on_paper):
            layouts, foot = self._laid_out(scene, room, style, legend, grid)
            if (fitted := fitted_headings(self.ruler, style, frames, scores, layouts[0].title.width)) != style:
                layouts, foot = self._laid_out(scene, room, fitted, legend, grid)
            if grid and min(layouts[0].plot[2:]) < ROOMY_PANEL and fitted.score_line:
                scores, fitted = [""] * len(frames), replace(fitted, score_line=False)
                layouts, foot = self._laid_out(scene, room, fitted, legend, grid)
            if grid and min(layouts[0].plot[2:]) <= LEAST_PANEL:
                raise PlaygroundError(f"This size has no room for {len(frames)} panels. Choose a larger one, or fewer.")
            for pane, frame, layout, score in zip(self.panes, frames, layouts, scores, strict=True):
                pane.rise, pane.score = self.rise, score
                pane.show(scene, frame, layout, fitted)
            self._entries = merged([pane.legend for pane in self.panes])
            legend = self._legend_on_paper(room, bool(grid)) if style.on_paper and style.legend else legend
        for pane in self.all_panes[len(frames) :]:
            pane.hide()
        self._legend.show_in(foot, self._entries, style)
        self._banner.show_in(room.banner if any(self.banner) else NOWHERE, self._filled_banner, style)

    def _style_for(self, scene: Scene, frames: Sequence[PaneFrame], is_grid: bool) -> Style:
        style, view = self.style, scene.shown_viewport
        lines = self.ruler.wrapped(frames[0].caption, self.size[0] - 36, SMALL_WORDS) if style.on_paper else ()
        # In the window its line is always there, so that the plot stays put from one algorithm to the next.
        has_equation = (len(frames) == 1 and not self._stack.is_exported) or any(has for _, has in self._kept.values())
        return replace(
            style,
            caption=style.caption and not scene.hide_headline,
            caption_lines=len(lines),
            equation=style.equation and has_equation and not scene.hide_equation,
            title_size=SMALL_TITLE if style.on_paper else 17 if is_grid else style.title_size,
            shape=view.bounds.width / view.bounds.height if view.equal and self._stack.is_exported else None,
        )

    def _laid_out(
        self, scene: Scene, room: Room, style: Style, legend: tuple[float, float], grid: Grid | None
    ) -> tuple[Sequence[PaneLayout], Rect]:
        charts = [places for places, _ in self._kept.values()]
        if grid is None:
            enlarged = list(charts[0]).index(scene.enlarged) if scene.enlarged in charts[0] else None
            return _lay_out_once(room, tuple(tuple(each.values()) for each in charts), style, legend, enlarged)
        area, foot = area_and_foot(room, legend[1])
        layouts, bottom = lay_out_grid(area, len(charts), grid.columns or best_columns(area, len(charts), style), style)
        return layouts, foot.moved(0, bottom - foot.top)

    def _legend_on_paper(self, room: Room, is_grid: bool) -> tuple[float, float]:
        """It cannot shrink there. Beside the plot, it leaves the plot its height."""
        widest = max((row_width(self.ruler, [entry]) for entry in self._entries), default=0)
        fits = not is_grid and widest < 0.3 * self.size[0] and ROW * len(self._entries) < 0.55 * self.size[1]
        return widest * fits, 4 + ROW * len(in_rows(self.ruler, self._entries, room.panes.width - 28))

    def _whole_room(self) -> Room:
        (width, height), top = self.size, 4 + self._filled_banner.height(self.ruler, self.size[0], self.style.on_paper)
        panes = Rect(0, top, width * (1 - self.aside_share * bool(self.aside)), height - top - 2)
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
