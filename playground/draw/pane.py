"""One pane of the figure: a stack of long-lived layers."""

from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QGraphicsScene

from playground.core import Areas, Array, Lines, Mark, Points, Shade, Text
from playground.draw import axes
from playground.draw.chart import chart_plot, paint_chart
from playground.draw.dots import dots_of
from playground.draw.figure_layer import FigureLayer
from playground.draw.geometry import Plot
from playground.draw.layout import PaneLayout, Style
from playground.draw.legend import corner_box, emptiest_corner, mark_entries, paint_legend
from playground.draw.mark_painter import MarkPainter
from playground.draw.symbols import crowding
from playground.draw.text import line_height, wrapped, write, write_fitted
from playground.draw.theme import tint
from playground.engine.frame import PaneFrame
from playground.engine.scene import Scene

DENSE = 1000
"""More points than this would bury the answer, so its lines are drawn over them."""


class PaneFigure:
    def __init__(self, canvas: QGraphicsScene, vector: bool) -> None:
        self._vector = vector
        self._layers = [
            FigureLayer(canvas, draw, cached=not vector)
            for draw in (
                self._paint_axes, self._paint_heading, self._paint_model, self._paint_charts, self._paint_points,
                self._paint_marks, self._paint_legend, self._paint_problem,
            )
        ]  # fmt: skip
        self._dots_key: tuple[Any, ...] = ()
        self._corner_key: tuple[Any, ...] = ()
        self._corner = 0
        self._drawn: Array = np.empty((0, 2))
        self.selected: Array = np.empty(0, dtype=int)
        """Row numbers."""
        self.grid: tuple[float, float] | None = None
        """The spacing of the snapping grid, if one is shown."""
        self.active = False
        self.hurried = False
        """The plot is following the mouse, so costly charts may skip some frames."""

    def hide(self) -> None:
        for layer in self._layers:
            layer.show_in(QRectF())

    def show(self, scene: Scene, frame: PaneFrame, layout: PaneLayout, style: Style) -> None:
        self.scene, self.frame, self.layout, self.style = scene, frame, layout, style
        rect, data, nothing = layout.plot, scene.data, QRectF()
        self.plot = Plot(rect, scene.shown_viewport.on(rect.width(), rect.height()))
        self._crowding, self._dense = crowding(len(data), rect.width() * rect.height()), len(data) > DENSE
        who = (data.ids.tobytes(), data.labels.tobytes(), data.classes, scene.test_share, scene.seed)
        # Panning makes new frames from the same arrays. Keeping the frame keeps their ids from being used again.
        arrays = (*map(id, vars(frame.style).values()), id(frame.styled_ids)) if frame.style else ()
        if (key := (who, arrays, frame.task, style.theme, self._crowding)) != self._dots_key:
            self._dots_key, self._dots_frame = key, frame
            self._dots = dots_of(scene, frame, style.theme, self._crowding)
        self.legend = self._dots.legend + mark_entries(frame.marks, self._vector)

        surround = rect.adjusted(-axes.LEFT - 6, -8, 14, axes.BOTTOM + 2)
        top = QRectF(layout.cell.topLeft(), layout.caption.bottomRight())
        beside = QRectF()
        for cell in layout.charts:
            beside = beside.united(cell.adjusted(-6, 0, 14, 2))
        ruled, heading, model, charts, points, marks, legend, problem = self._layers
        # A chain that is set by hand is a diagram, whose places measure nothing.
        self._ticked = style.axes and not (frame.task.reads_order and frame.marks and not len(data))
        ruled.show_in(surround, self.plot, data.axes, style, self.grid, self._ticked)
        heading.show_in(top, frame.title, frame.caption, frame.settings, style, self.active)
        model.show_in(rect, frame.marks, self.plot, style, self._dense)
        charts.show_in(beside, frame.charts, layout, style, can_wait=self.hurried)
        self._show_points(points)
        marks.show_in(rect, frame.marks, self.plot, style, self._crowding, self._dense, scene.probe)
        legend.show_in(self._legend_box() if style.legend and self.legend else nothing, self.legend, style)
        problem.show_in(rect if frame.problem else nothing, frame.problem, style)

    def _show_points(self, layer: FigureLayer) -> None:
        """When one point moves, only the two places are painted again."""
        before, now, dots = self._drawn, self.scene.data.points, self._dots
        self._drawn = now
        looks = (dots.looks, dots.kinds.tobytes(), self.selected.tobytes())
        if layer.show_in(self.plot.rect, self.plot, looks) or now is before:
            return
        moved = (before != now).any(axis=1)
        if moved.any():
            pixels = self.plot.to_pixels(np.concatenate([before[moved], now[moved]]))
            reach = 14 + max(look.diameter for look in dots.looks)
            low, high = (pixels.min(axis=0) - reach).tolist(), (pixels.max(axis=0) + reach).tolist()
            layer.update(QRectF(QPointF(*low), QPointF(*high)).intersected(self.plot.rect))

    def _legend_box(self) -> QRectF:
        # The corner is chosen again only when the view changes, so that the legend does not hop about in a drag.
        key, points = (self.plot, self.frame.title, bool(self.frame.marks)), self.scene.data.points
        if key != self._corner_key:
            pixels = self.plot.to_pixels(points[:: len(points) // 2000 + 1])
            self._corner_key, self._corner = key, emptiest_corner(self.legend, self.plot.rect, pixels)
        return corner_box(self.legend, self.plot.rect, self._corner).adjusted(-1, -1, 1, 1)

    def chart_plots(self) -> list[tuple[Any, Plot]]:
        return [
            (chart, chart_plot(chart, cell)) for chart, cell in zip(self.frame.charts, self.layout.charts, strict=False)
        ]

    def _mark_painter(self, painter: QPainter) -> MarkPainter:
        painter.setClipRect(self.plot.rect)
        return MarkPainter(painter, self.plot, self.style.theme, self._vector, self._crowding)

    def _paint_axes(self, painter: QPainter) -> None:
        theme, rect, bounds = self.style.theme, self.plot.rect, self.plot.bounds
        if self.grid:
            xs, ys = (
                axes.multiples(bounds.left, bounds.right, self.grid[0]),
                axes.multiples(bounds.bottom, bounds.top, self.grid[1]),
            )
            painter.setPen(QPen(tint(theme.rule), 1))
            painter.drawLines(
                [QLineF(x, rect.top(), x, rect.bottom()) for x, _ in (self.plot.to_pixels([at, 0]) for at in xs)]
            )
            painter.drawLines(
                [QLineF(rect.left(), y, rect.right(), y) for _, y in (self.plot.to_pixels([0, at]) for at in ys)]
            )
        axes.paint_border(painter, self.plot, theme)
        if self._ticked:
            axes.paint_axes(painter, self.plot, theme, self.scene.data.axes)

    def _paint_heading(self, painter: QPainter) -> None:
        theme, layout, frame = self.style.theme, self.layout, self.frame
        titled = layout.title.height() > 0
        if titled:
            write_fitted(painter, layout.title, frame.title, theme.accent if self.active else theme.ink, 19, True)
        if self.style.hyperparameters:
            write_fitted(painter, layout.settings, frame.settings, theme.muted, 12)
        if self.style.caption:
            write_fitted(painter, layout.caption, frame.caption, theme.ink, 14 if titled else 16, not titled)

    def _paint_model(self, painter: QPainter) -> None:
        marks = [mark for mark in self.frame.marks if not self._is_raised(mark)]
        self._mark_painter(painter).paint(
            mark for kind in (Shade, Areas, Lines) for mark in marks if isinstance(mark, kind)
        )

    def _is_raised(self, mark: Mark) -> bool:
        return self._dense and isinstance(mark, Lines) and mark.role in ("main", "accent")

    def _paint_charts(self, painter: QPainter) -> None:
        for chart, cell in zip(self.frame.charts, self.layout.charts, strict=False):
            paint_chart(painter, chart, cell, self.style.theme, self._vector)

    def _paint_points(self, painter: QPainter) -> None:
        marks_painter, points = self._mark_painter(painter), self.scene.data.points
        marks_painter.symbols(self._dots.looks, self._dots.kinds, points)
        marks_painter.points(Points(points[self.selected], "selected"))  # type: ignore[arg-type]

    def _paint_marks(self, painter: QPainter) -> None:
        marks_painter, marks = self._mark_painter(painter), self.frame.marks
        marks_painter.paint(filter(self._is_raised, marks))
        marks_painter.paint(mark for kind in (Points, Text) for mark in marks if isinstance(mark, kind))
        if self.scene.probe is not None:
            self._paint_probe(painter, *self.plot.to_pixels(self.scene.probe).tolist())

    def _paint_legend(self, painter: QPainter) -> None:
        paint_legend(painter, self.legend, self.plot.rect, self._corner, self.style.theme)

    def _paint_probe(self, painter: QPainter, x: float, y: float) -> None:
        arms = [
            QLineF(x + 3 * dx, y + 3 * dy, x + 11 * dx, y + 11 * dy) for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1))
        ]
        for colour, width in ((self.style.theme.paper, 4.5), (self.style.theme.ink, 2)):
            painter.setPen(QPen(tint(colour), width))
            painter.drawLines(arms)

    def _paint_problem(self, painter: QPainter) -> None:
        theme, rect = self.style.theme, self.plot.rect
        width = min(rect.width() - 16, 520)
        lines = wrapped(self.frame.problem, width - 24, 15)
        box = QRectF(rect.center().x() - width / 2, rect.top() + 12, width, len(lines) * line_height(15) + 20)
        painter.setPen(QPen(tint(theme.accent), 1))
        painter.setBrush(tint(theme.wash, 0.95))
        painter.drawRoundedRect(box, 8, 8)
        write(painter, box.center().x(), box.center().y(), "\n".join(lines), theme.ink, 15, align=0.5)
