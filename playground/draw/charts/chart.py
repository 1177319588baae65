"""Paints a chart into a rectangle."""

import math

import numpy as np

from playground.core import Array, Bounds, Chart, Chart3D, Mark, Points, Text
from playground.core.marks import TableChart
from playground.draw import axes
from playground.draw.charts.projection import Camera, paint_3d
from playground.draw.charts.table import TableLook, paint_fitted
from playground.draw.geometry import Plot
from playground.draw.layers import Stack
from playground.draw.legend import ROW, mark_entries, names_width, paint_row, paint_strip
from playground.draw.mark_painter import MarkPainter
from playground.draw.print_style import direct_labels
from playground.draw.rect import NOWHERE, Rect
from playground.draw.surface import Ruler, Surface
from playground.draw.symbols import crowding
from playground.draw.text import write_fitted
from playground.draw.theme import LIGHT, Theme

TITLE = 28.0
USUAL_CAMERA = Camera()


def _has_axes(chart: Chart) -> bool:
    return chart.axes and not isinstance(chart, Chart3D)


def chart_plot(ruler: Ruler, chart: Chart, cell: Rect) -> Plot:
    below = (axes.BOTTOM if chart.x_label or chart.place == "strip" else axes.BOTTOM - 10) if _has_axes(chart) else 4
    rect = cell.adjusted(axes.LEFT if _has_axes(chart) else 4, TITLE + _legend_height(ruler, chart, cell), 0, -below)
    rect = Rect(rect.left, rect.top, max(rect.width, 10), max(rect.height, 10))
    if isinstance(chart, Chart3D):
        return Plot(rect, Bounds(0, 1, 0, 1))
    placed = [np.reshape(mark.xy, (-1, 2)) for mark in chart.marks if hasattr(mark, "xy")]
    xy = np.concatenate([np.empty((0, 2)), *placed])
    across = _range(xy[:, 0], chart.x_range, chart.x_log, 0.02)
    bounds = Bounds(*across, *_range(xy[:, 1], chart.y_range, chart.y_log, 0.08))
    return Plot(rect, bounds.with_aspect(rect.width, rect.height) if chart.equal else bounds, chart.x_log, chart.y_log)


def _range(values: Array, given: tuple[float, float] | None, log: bool, margin: float) -> tuple[float, float]:
    values = np.array(values if given is None else given, dtype=float)
    values = np.clip(values[np.isfinite(values)], -1e300, 1e300)
    if log:
        values = np.log10(values[values > 1e-300])
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    if high - low <= max(1e-12 * abs(high), 1e-250):
        reach = 1.0 if log or abs(high) < 1e-250 else abs(high) / 10
    else:
        reach = 0 if given else margin * (high - low)
    return low - reach, min(high + reach, 307) if log else high + reach


def _indent(chart: Chart, cell: Rect) -> float:
    return axes.LEFT if _has_axes(chart) and cell.width > 420 else 8


def _legend_height(ruler: Ruler, chart: Chart, cell: Rect) -> float:
    """Nothing, if it fits beside the title. Marks that are empty count too, so that the plot stays put."""
    width = names_width(ruler, {f"{mark.legend}{mark.hint}" for mark in chart.marks if mark.legend})
    if not width or _indent(chart, cell) + ruler.width(chart.title, 13, True) + width + 24 <= cell.width:
        return 0
    return (ROW - 2) * min(math.ceil(0.85 * width / cell.width), 3)


def paint_chart(surface: Surface, chart: Chart, cell: Rect, theme: Theme, camera: Camera = USUAL_CAMERA) -> None:
    plot = chart_plot(surface, chart, cell)
    _paint_surround(surface, chart, cell, plot, theme)
    with surface.clipped(plot.rect):
        _paint_marks(surface, chart, plot, theme, camera)


def _paint_surround(surface: Surface, chart: Chart, cell: Rect, plot: Plot, theme: Theme) -> None:
    indent, entries = _indent(chart, cell), mark_entries(tuple(chart.marks), surface.vector)
    band = Rect(cell.left + indent, cell.top, cell.width - indent, TITLE - 2)
    write_fitted(surface, band, chart.title, theme.ink, 13, True)
    if _has_axes(chart):
        axes.paint_border(surface, plot, theme)
        names, ticks = (chart.x_label, chart.y_label), (chart.x_ticks, chart.y_ticks)
        axes.paint_axes(surface, plot, theme, names, ticks, chart.x_whole)
    if height := _legend_height(surface, chart, cell):
        paint_strip(surface, entries, Rect(cell.left, cell.top + TITLE - 4, cell.width, height + 2), theme)
    else:
        paint_row(surface, entries, cell.right, cell.top + TITLE / 2 - 1, theme)


def _paint_marks(
    surface: Surface, chart: Chart, plot: Plot, theme: Theme, camera: Camera, hurried: bool = False
) -> None:
    if isinstance(chart, Chart3D):
        paint_3d(surface, chart, plot.rect, theme, camera, hurried)
        return
    if isinstance(chart, TableChart):
        paint_fitted(surface, chart.table, plot.rect, TableLook(theme, fractions=chart.fractions))
        return
    most = max((len(mark.xy) for mark in chart.marks if isinstance(mark, Points)), default=0)
    labels = direct_labels(chart.marks, plot) if theme.is_print else ()
    marks = sorted([*chart.marks, *labels], key=lambda mark: isinstance(mark, Text))
    MarkPainter(surface, plot, theme, crowding(most), hurried).paint(marks)


def _contents(mark: Mark) -> list[object]:
    """Every frame has new marks, so they are compared by what they hold."""
    return [part.tobytes() if isinstance(part, np.ndarray) else part for part in vars(mark).values()]


class ChartFigure:
    """A chart in the figure. Its axes and its marks are each painted again only when they have changed."""

    def __init__(self, stack: Stack) -> None:
        self._stack, self._surround, self._marks = stack, stack.add(self._paint_surround), stack.add(self._paint_marks)
        self.chart, self.cell, self._theme = Chart("", ()), NOWHERE, LIGHT
        self._hurried = self._was_hurried = False
        self._camera = USUAL_CAMERA

    def show(
        self, chart: Chart, cell: Rect, theme: Theme, hurried: bool = False, camera: Camera = USUAL_CAMERA
    ) -> None:
        camera = camera if isinstance(chart, Chart3D) else USUAL_CAMERA
        self._hurried = hurried
        if self._was_hurried and not hurried:
            self._marks.repaint(self._marks.rect)
        if cell == self.cell and (
            cell.is_empty or (chart is self.chart and theme is self._theme and camera == self._camera)
        ):
            return
        self.chart, self.cell, self._theme, self._camera = chart, cell, theme, camera
        if cell.is_empty:
            self._surround.show_in(cell)
            self._marks.show_in(cell)
            return
        self.plot = chart_plot(self._stack.ruler, chart, cell)
        entries, rest = mark_entries(tuple(chart.marks), self._stack.is_exported), vars(chart) | {"marks": None}
        self._surround.show_in(cell.adjusted(-6, 0, 12, 2), rest, self.plot, entries, theme)
        self._marks.show_in(self.plot.rect, list(map(_contents, chart.marks)), self.plot, theme, camera, rest)

    def _paint_surround(self, surface: Surface) -> None:
        _paint_surround(surface, self.chart, self.cell, self.plot, self._theme)

    def _paint_marks(self, surface: Surface) -> None:
        self._was_hurried = self._hurried
        _paint_marks(surface, self.chart, self.plot, self._theme, self._camera, self._hurried)
