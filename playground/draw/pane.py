"""One pane of the figure: a stack of long-lived layers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from playground.core import Areas, Array, Chart3D, Dataset, Lines, Mark, Points, Shade, Text
from playground.core.marks import TableChart
from playground.draw import axes
from playground.draw.charts.chart import ChartFigure
from playground.draw.charts.projection import Camera
from playground.draw.dots import Stacks, dots_of, paint_stacks, stacks_of
from playground.draw.geometry import Plot
from playground.draw.ink import paint_ink
from playground.draw.layers import FigureLayer, Stack
from playground.draw.layout import PaneLayout, Style
from playground.draw.legend import mark_entries
from playground.draw.mark_painter import MarkPainter
from playground.draw.names import name_marks
from playground.draw.rect import NOWHERE, Rect
from playground.draw.surface import Paint, Pen, Ruler, Surface
from playground.draw.symbols import crowding
from playground.draw.text import line_height, write, write_fitted
from playground.engine.compose import SampleGrid
from playground.engine.frame import PaneFrame
from playground.engine.scene import Scene, Viewport

DENSE = 1000
"""More points than this would bury the answer, so its lines are drawn over them."""


@lru_cache(maxsize=8)
def _plot(rect: Rect, viewport: Viewport) -> Plot:
    return Plot(rect, viewport.on(rect.width, rect.height))


def score_of(frame: PaneFrame, wanted: Sequence[str] | None, is_compared: bool) -> str:
    """Compared panes have no side column, so each prints its own."""
    main = frame.task.scoring.main if frame.task.scoring else ()
    facts = frame.main_facts if wanted is None else [fact for key in wanted for fact in frame.facts if fact.id == key]
    if is_compared:
        facts = [fact for fact in frame.scores if fact.id in main][-1:] or facts[:1]
    return "     ".join(f"{fact.label} {fact.value}" for fact in facts)


def fitted_headings(
    ruler: Ruler, style: Style, frames: Sequence[PaneFrame], scores: Sequence[str], width: float
) -> Style:
    """One size for every pane's title, at which none is cut short. Scores that have no room beside it go under it."""
    if len(frames) == 1 and not scores[0]:
        return style
    # The digits are left out, so that a changing score does not change the layout.
    needed = max(ruler.width(re.sub(r"[\d.,−%]", "", score) + "000.0%" * bool(score), 14, True) for score in scores)
    sizes = range(style.title_size, min(style.title_size, 14) - 3, -1)
    widths = {size: max(ruler.width(frame.title, size, True) for frame in frames) for size in sizes}
    size = next((size for size in sizes if widths[size] <= width), sizes[-1])
    lines = max(len(ruler.wrapped(frame.title, width, size, True)) for frame in frames)
    has_title = style.title or len(frames) > 1
    is_under = any(scores) and not (has_title and widths[size] + needed + 10 <= width)
    return replace(style, title_size=size, title_lines=min(lines, 3), score_line=is_under)


class PaneFigure:
    def __init__(self, stack: Stack) -> None:
        self._stack = stack
        self.charts: list[ChartFigure] = []
        self._layers = [
            stack.add(draw)
            for draw in (
                self._paint_model, self._paint_axes, self._paint_heading, self._paint_points, self._paint_marks,
                self._paint_ink, self._paint_problem,
            )
        ]  # fmt: skip
        self._dots_key: tuple[Any, ...] = ()
        self._stacks: Stacks = {}
        self._stacked: Dataset | None = None
        self._drawn: Array = np.empty((0, 2))
        self.selected: Array = np.empty(0, dtype=int)
        """Row numbers."""
        self.pointed_at: Array = self.selected
        self.grid: tuple[float, float] | None = None
        """The spacing of the snapping grid, if one is shown."""
        self.active, self.rise, self.score = False, 1.0, ""
        self.hurried = False
        """The model is following the mouse, so it is painted the cheap way."""

    def hide(self) -> None:
        for layer in self._layers:
            layer.show_in(NOWHERE)
        for chart in self.charts:
            chart.show(chart.chart, NOWHERE, self.style.theme)

    def show(self, scene: Scene, frame: PaneFrame, layout: PaneLayout, style: Style) -> None:
        self.scene, self.frame, self.layout, self.style = scene, frame, layout, style
        rect, data = layout.plot, scene.data
        self.plot = _plot(rect, scene.shown_viewport)
        self._crowding, self._dense = crowding(len(data), rect.width * rect.height), len(data) > DENSE
        self._crowding = (
            min(self._crowding, 0.4 if rect.width < 150 else 0.6 if rect.width < 300 else 0.8)
            if style.on_paper
            else self._crowding
        )
        self._crowding = round(self._crowding * style.theme.marker_size, 1)
        who = (data.ids.tobytes(), data.labels.tobytes(), data.classes, scene.holdout, scene.seed)
        # Panning makes new frames from the same arrays. Keeping the frame keeps their ids from being used again.
        arrays = (*map(id, vars(frame.style).values()), id(frame.styled_ids)) if frame.style else ()
        if (key := (who, arrays, frame.task, style.theme, self._crowding)) != self._dots_key:
            self._dots_key, self._dots_frame = key, frame
            self._dots = dots_of(scene, frame, style.theme, self._crowding)
        self.legend = self._dots.legend + mark_entries(frame.marks, self._stack.is_exported)

        surround = rect.adjusted(-axes.LEFT - 6, -8, 14, axes.BOTTOM + 2)
        top = Rect.between(layout.cell[:2], (layout.equation.right, layout.equation.bottom))
        model, ruled, heading, points, marks, ink, problem = self._layers
        # A chain that is set by hand is a diagram, whose places measure nothing.
        is_diagram = not len(data) and any(getattr(mark, "role", "") == "node" for mark in frame.marks)
        self.has_axes = style.axes and not is_diagram
        # To a classifier, y is the label.
        self._axes = ("x₁", "x₂") if frame.task.fits_classes and tuple(data.axes) == ("x", "y") else data.axes
        ruled.hole, model.paper, model.coarse = rect.grown(-2), style.theme.paper, self.hurried
        # A few marks are quicker to paint than a picture of the whole plot is to copy.
        marks.is_worth_keeping = self._dense and not self.hurried
        points.is_worth_keeping = self._dense or not self.hurried
        ruled.show_in(
            surround, self.plot, self._axes, data.scales, style, self.has_axes, scene.axis_titles, layout.labelled
        )
        heading.show_in(top, frame.title, frame.caption, frame.equation, frame.settings, style, self.active, self.score)
        model.show_in(rect, frame.marks, self.plot, style, self._dense, self.grid, self.hurried)
        self._show_charts()
        self._show_points(points)
        probe, named = (scene.probe, frame.probe_answer), scene.show_names and data
        marks.show_in(rect, frame.marks, self.plot, style, self._crowding, self._dense, probe, self.hurried, named)
        ink.show_in(rect if scene.ink else NOWHERE, scene.ink, self.plot, style)
        problem.show_in(rect if frame.problem else NOWHERE, frame.problem, style)

    def _show_points(self, layer: FigureLayer) -> None:
        """When one point moves, only the two places are painted again."""
        before, now, dots = self._drawn, self.scene.data.points, self._dots
        self._drawn = now
        is_stale = self._stacked is not self.scene.data
        if is_stale and (self._stacks or not self.hurried):
            self._stacks, self._stacked = stacks_of(self.scene.data), self.scene.data
        looks = (dots.looks, dots.kinds.tobytes(), self.selected.tobytes(), self.pointed_at.tobytes(), self._stacks)
        if layer.show_in(self.plot.rect, self.plot, looks) or now is before:
            return
        moved = (before != now).any(axis=1)
        if moved.any():
            pixels = self.plot.to_pixels(np.concatenate([before[moved], now[moved]]))
            reach = 14 + max(look.diameter for look in dots.looks)
            layer.repaint(Rect.between(pixels.min(axis=0), pixels.max(axis=0)).grown(reach).overlap(self.plot.rect))

    def _show_charts(self) -> None:
        placed = list(zip(self.frame.charts, self.layout.charts, strict=False))
        self.charts += [ChartFigure(self._stack) for _ in placed[len(self.charts) :]]
        for figure in self.charts[len(placed) :]:
            figure.show(figure.chart, NOWHERE, self.style.theme)
        for figure, (chart, cell) in zip(self.charts, placed, strict=False):
            shown = chart
            if chart.place == "strip":
                ticks = axes.named_ticks(self.scene.data.scales[0], *self.plot.bounds[:2], self.plot.rect.width)
                shown = replace(chart, x_range=self.plot.bounds[:2], x_ticks=ticks or chart.x_ticks)
            figure.show(shown, cell, self.style.theme, self.hurried, self.camera)

    @property
    def camera(self) -> Camera:
        return Camera(*self.scene.camera, self.rise)

    @property
    def main_chart_size(self) -> tuple[float, float]:
        placed = zip(self.frame.charts, self.layout.charts, strict=False)
        cells = [cell for chart, cell in placed if not (cell.is_empty or isinstance(chart, Chart3D | TableChart))]
        largest = max(cells, key=lambda cell: cell.height, default=None)
        return (largest.width, largest.height) if largest else SampleGrid.chart_size

    def _mark_painter(self, surface: Surface) -> MarkPainter:
        return MarkPainter(surface, self.plot, self.style.theme, self._crowding, self.hurried)

    def _paint_grid(self, surface: Surface) -> None:
        theme, rect, bounds = self.style.theme, self.plot.rect, self.plot.bounds
        if self.grid:
            xs = [self.plot.to_pixels([at, 0])[0] for at in axes.multiples(*bounds[:2], self.grid[0])]
            ys = [self.plot.to_pixels([0, at])[1] for at in axes.multiples(*bounds[2:], self.grid[1])]
            lines = [(x, rect.top, x, rect.bottom) for x in xs] + [(rect.left, y, rect.right, y) for y in ys]
            surface.segments(lines, Pen(theme.rule))

    def _paint_axes(self, surface: Surface) -> None:
        theme, rect, bounds = self.style.theme, self.plot.rect, self.plot.bounds
        axes.paint_border(surface, self.plot, theme)
        if self.has_axes:
            across, up = self.scene.data.scales
            has_x, has_y = self.layout.labelled
            named = (
                axes.named_ticks(across, *bounds[:2], rect.width) if has_x else {},
                axes.named_ticks(up, *bounds[2:], rect.height) if has_y else {},
            )
            (x, y), (x_markup, y_markup) = self._axes, self.scene.axis_titles
            markup = x_markup * has_x, y_markup * has_y
            axes.paint_axes(surface, self.plot, theme, (x * has_x, y * has_y), named, markup=markup)

    def _paint_heading(self, surface: Surface) -> None:
        style, theme, layout, frame = self.style, self.style.theme, self.layout, self.frame
        title, small = layout.title, 12 if style.on_paper else 14
        if style.score_line:
            write_fitted(surface, layout.score, self.score, theme.ink, small, not style.on_paper)
        elif self.score:
            write(surface, title.right, title.centre[1], self.score, theme.ink, small, not style.on_paper, align=1)
        if title.height:
            write_fitted(
                surface, title, frame.title, theme.accent if self.active else theme.ink, style.title_size, True
            )
        if layout.settings.height:
            write_fitted(surface, layout.settings, frame.settings, theme.muted, 12)
        if layout.caption.height:
            is_headline = not (title.height or style.on_paper)
            write_fitted(surface, layout.caption, frame.caption, theme.ink, 16 if is_headline else small, is_headline)
        if layout.equation.height:
            write_fitted(surface, layout.equation, frame.equation, theme.accent, 12 if style.on_paper else 17, True)

    def _paint_model(self, surface: Surface) -> None:
        self._paint_grid(surface)
        marks = [mark for mark in self.frame.marks if not self._is_raised(mark)]
        self._mark_painter(surface).paint(
            mark for kind in (Shade, Areas, Lines) for mark in marks if isinstance(mark, kind)
        )

    def _is_raised(self, mark: Mark) -> bool:
        return self._dense and isinstance(mark, Lines) and mark.role in ("main", "accent")

    def _paint_points(self, surface: Surface) -> None:
        drawer, points = self._mark_painter(surface), self.scene.data.points
        drawer.symbols(self._dots.looks, self._dots.kinds, points)
        drawer.points(Points(points[self.selected], "selected"))  # type: ignore[arg-type]
        drawer.points(Points(points[self.pointed_at], "active"))
        paint_stacks(surface, self._stacks, self.plot, self.style.theme, by_class=not self.frame.task.predicts_y)

    def _paint_marks(self, surface: Surface) -> None:
        drawer, marks = self._mark_painter(surface), self.frame.marks
        drawer.paint(filter(self._is_raised, marks))
        drawer.paint(mark for mark in marks if isinstance(mark, Points))
        if (probe := self.scene.probe) is not None:
            x, y = self.plot.to_pixels(probe).tolist()
            self._paint_probe(surface, x, y)
            if answer := self.frame.probe_answer:
                fits = x + surface.width(answer, 12) + 30 < self.plot.rect.right
                drawer.text(Text(probe, answer, "boxed", side="right" if fits else "left"), shift=9)
        names = name_marks(self.scene.data, self.plot) if self.scene.show_names else ()
        drawer.paint(mark for mark in (*marks, *names) if isinstance(mark, Text))

    def _paint_ink(self, surface: Surface) -> None:
        paint_ink(surface, self.scene.ink, self.plot, self.style.theme)

    def _paint_probe(self, surface: Surface, x: float, y: float) -> None:
        arms = [(x + 3 * dx, y + 3 * dy, x + 11 * dx, y + 11 * dy) for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1))]
        for pen in (Pen(self.style.theme.paper, 4.5), Pen(self.style.theme.ink, 2)):
            surface.segments(arms, pen)

    def _paint_problem(self, surface: Surface) -> None:
        theme, rect = self.style.theme, self.plot.rect
        width = min(rect.width - 16, 520)
        lines = surface.wrapped(self.frame.problem, width - 24, 15)
        box = Rect(rect.centre[0] - width / 2, rect.top + 12, width, len(lines) * line_height(15) + 20)
        surface.box(box, Pen(theme.accent), Paint(theme.wash, 0.95), radius=8)
        write(surface, *box.centre, "\n".join(lines), theme.ink, 15, align=0.5)
