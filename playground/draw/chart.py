"""Paints a chart into a rectangle."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from playground.core import Array, Bounds, Chart, Lines, Points, Text
from playground.draw import axes
from playground.draw.geometry import Plot, as_segments
from playground.draw.legend import ROW, emptiest_corner, mark_entries, paint_legend, paint_row, paint_strip, row_width
from playground.draw.mark_painter import MarkPainter
from playground.draw.symbols import crowding
from playground.draw.text import text_width, write_fitted
from playground.draw.theme import Theme

TITLE = 28.0


def chart_plot(chart: Chart, cell: QRectF) -> Plot:
    below = (axes.BOTTOM if chart.x_label else axes.BOTTOM - 10) if chart.axes else 4
    rect = cell.adjusted(axes.LEFT if chart.axes else 4, TITLE + (ROW - 2) * _has_legend_row(chart, cell), 0, -below)
    rect = QRectF(rect.left(), rect.top(), max(rect.width(), 10), max(rect.height(), 10))
    placed = [np.reshape(mark.xy, (-1, 2)) for mark in chart.marks if hasattr(mark, "xy")]
    xy = np.concatenate([np.empty((0, 2)), *placed])
    across = _range(xy[:, 0], chart.x_range, chart.x_log, 0.02)
    bounds = Bounds(*across, *_range(xy[:, 1], chart.y_range, chart.y_log, 0.08))
    return Plot(
        rect, bounds.with_aspect(rect.width(), rect.height()) if chart.equal else bounds, chart.x_log, chart.y_log
    )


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


def paint_chart(painter: QPainter, chart: Chart, cell: QRectF, theme: Theme, vector: bool = False) -> None:
    plot = chart_plot(chart, cell)
    indent = axes.LEFT if chart.axes and cell.width() > 420 else 8
    write_fitted(
        painter,
        QRectF(cell.left() + indent, cell.top(), cell.width() - indent, TITLE - 2),
        chart.title,
        theme.ink,
        13,
        True,
    )
    if chart.axes:
        axes.paint_border(painter, plot, theme)
        axes.paint_axes(
            painter, plot, theme, (chart.x_label, chart.y_label), (chart.x_ticks, chart.y_ticks), chart.x_whole
        )
    painter.save()
    painter.setClipRect(plot.rect)
    most = max((len(mark.xy) for mark in chart.marks if isinstance(mark, Points)), default=0)
    MarkPainter(painter, plot, theme, vector, crowding(most)).paint(
        sorted(chart.marks, key=lambda mark: isinstance(mark, Text))
    )
    painter.restore()
    entries = mark_entries(tuple(chart.marks), vector)
    if indent + text_width(chart.title, 13, True) + row_width(entries) + 8 <= cell.width():
        paint_row(painter, entries, cell.right(), cell.top() + TITLE / 2 - 1, theme)
    elif entries and _has_legend_row(chart, cell):
        painter.save()
        paint_strip(painter, entries, QRectF(cell.left(), cell.top() + TITLE - 4, cell.width(), ROW), theme)
        painter.restore()
    elif entries:
        paint_legend(painter, entries, plot.rect, emptiest_corner(entries, plot.rect, _inked(chart, plot)), theme)


def _has_legend_row(chart: Chart, cell: QRectF) -> bool:
    """A narrow chart has no room for its legend beside the title, nor over its curves."""
    names = {mark.legend for mark in chart.marks if mark.legend}
    return cell.width() < 420 and 0 < len(names) <= 3


def _inked(chart: Chart, plot: Plot) -> Array:
    """Pixels along the chart's lines and at its points, for the legend to keep clear of."""
    samples = [np.empty((0, 2))]
    for mark in chart.marks:
        if isinstance(mark, Lines) and np.size(mark.xy):
            ends = as_segments(plot.to_pixels(mark.xy))
            shares = np.linspace(0, 1, max(60 // max(len(ends), 1), 1), endpoint=False)[:, None, None]
            samples.append((ends[:, 0] * (1 - shares) + ends[:, 1] * shares).reshape(-1, 2))
        elif isinstance(mark, Points | Text) and np.size(mark.xy):
            samples.append(plot.to_pixels(mark.xy).reshape(-1, 2))
    return np.concatenate(samples)
