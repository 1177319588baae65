"""One pane of the figure: a stack of long-lived sheets, each repainted only when what it shows has changed."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene

from playground.core import Areas, Array, Lines, Mark, Points, Shade, Text
from playground.draw import axes
from playground.draw.brush import Brush
from playground.draw.chart import chart_plot, paint_chart
from playground.draw.dots import dots_of
from playground.draw.geometry import Plot
from playground.draw.layout import PaneLayout, Style
from playground.draw.legend import Entries, emptiest_corner, mark_entries, paint_legend
from playground.draw.symbols import crowding
from playground.draw.text import line_height, wrapped, write, write_fitted
from playground.draw.theme import tint
from playground.engine.frame import PaneFrame
from playground.engine.scene import Scene

DENSE = 1000
"""More points than this would bury the answer, so its lines are drawn over them."""


class Sheet(pg.GraphicsObject):
    def __init__(self, scene: QGraphicsScene, draw: Callable[[QPainter], None], cached: bool) -> None:
        super().__init__()
        self._draw, self._rect = draw, QRectF()
        self._shown: tuple[Any, ...] = ()
        if cached:
            self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        scene.addItem(self)

    def show_in(self, rect: QRectF, *content: Any) -> None:
        if rect != self._rect:
            self.prepareGeometryChange()
        elif content == self._shown or rect.isNull():
            return
        self._rect, self._shown = rect, content
        self.update()

    def boundingRect(self) -> QRectF:
        return self._rect

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        painter.save()
        try:
            self._draw(painter)
        finally:
            painter.restore()


class PaneFigure:
    def __init__(self, canvas: QGraphicsScene, vector: bool) -> None:
        self._vector = vector
        self._axes, self._heading, self._model, self._charts = (
            Sheet(canvas, draw, cached=not vector)
            for draw in (self._paint_axes, self._paint_heading, self._paint_model, self._paint_charts)
        )
        self._points = Sheet(canvas, self._paint_points, cached=False)
        self._raised = Sheet(canvas, self._paint_raised, cached=not vector)
        self._front = Sheet(canvas, self._paint_front, cached=False)
        self._dots_key: tuple[Any, ...] = ()
        self._corner_key: tuple[Any, ...] = ()
        self._corner = 0
        self.selected: Array = np.empty((0, 2))
        self.grid: tuple[float, float] | None = None
        """The spacing of the snapping grid, if one is shown."""
        self.active = False

    def set_visible(self, visible: bool) -> None:
        for sheet in (self._axes, self._heading, self._model, self._charts, self._points, self._raised, self._front):
            sheet.setVisible(visible)

    def show(self, scene: Scene, frame: PaneFrame, layout: PaneLayout, style: Style) -> None:
        self.scene, self.frame, self.layout, self.style = scene, frame, layout, style
        rect = layout.plot
        self.plot = Plot(rect, scene.shown_viewport.on(rect.width(), rect.height()))
        self._crowding = crowding(len(scene.data), rect.width() * rect.height())
        key = (scene.data, scene.test_share, scene.seed, frame.style, frame.task, style.theme, self._crowding)
        if key != self._dots_key:
            self._dots_key, self._dots = key, dots_of(scene, frame, style.theme, self._crowding)

        surround = rect.adjusted(-axes.LEFT - 6, -8, 14, axes.BOTTOM + 2)
        heading = QRectF(layout.cell.topLeft(), layout.caption.bottomRight())
        charts = QRectF()
        for cell in layout.charts:
            charts = charts.united(cell.adjusted(-6, 0, 14, 2))
        self._axes.show_in(surround, self.plot, scene.data.axes, style, self.grid)
        self._heading.show_in(heading, frame.title, frame.caption, frame.settings, style, self.active)
        self._dense = len(scene.data) > DENSE
        self._model.show_in(rect, frame.marks, self.plot, style, self._dense)
        self._raised.show_in(rect if self._dense else QRectF(), frame.marks, self.plot, style)
        self._charts.show_in(charts, frame.charts, layout, style)
        self._front.show_in(rect, object())
        self._points.show_in(rect)

    @property
    def legend(self) -> Entries:
        return self._dots.legend + mark_entries(self.frame.marks)

    def chart_plots(self) -> list[tuple[Any, Plot]]:
        return [
            (chart, chart_plot(chart, cell)) for chart, cell in zip(self.frame.charts, self.layout.charts, strict=False)
        ]

    def _brush(self, painter: QPainter) -> Brush:
        painter.setClipRect(self.plot.rect)
        return Brush(painter, self.plot, self.style.theme, self._vector, self._crowding)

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
        if self.style.axes:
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
        self._brush(painter).paint(mark for kind in (Shade, Areas, Lines) for mark in marks if isinstance(mark, kind))

    def _is_raised(self, mark: Mark) -> bool:
        return self._dense and isinstance(mark, Lines) and mark.role in ("main", "accent")

    def _paint_points(self, painter: QPainter) -> None:
        self._brush(painter).symbols(self._dots.looks, self._dots.kinds, self.scene.data.points)

    def _paint_raised(self, painter: QPainter) -> None:
        self._brush(painter).paint(filter(self._is_raised, self.frame.marks))

    def _paint_charts(self, painter: QPainter) -> None:
        for chart, cell in zip(self.frame.charts, self.layout.charts, strict=False):
            paint_chart(painter, chart, cell, self.style.theme, self._vector)

    def _paint_front(self, painter: QPainter) -> None:
        brush, marks = self._brush(painter), self.frame.marks
        brush.paint(mark for kind in (Points, Text) for mark in marks if isinstance(mark, kind))
        if len(self.selected):
            brush.points(Points(self.selected, "selected"))  # type: ignore[arg-type]
        if self.scene.probe is not None:
            self._paint_probe(painter, *self.plot.to_pixels(self.scene.probe).tolist())
        if self.style.legend and (entries := self.legend):
            # The corner is chosen again only when the view changes, so that the legend does not hop about in a drag.
            key = (self.plot, self.frame.title, bool(marks))
            if key != self._corner_key:
                pixels = self.plot.to_pixels(self.scene.data.points[:: len(self.scene.data) // 2000 + 1])
                self._corner_key, self._corner = key, emptiest_corner(entries, self.plot.rect, pixels)
            paint_legend(painter, entries, self.plot.rect, self._corner, self.style.theme)
        if self.frame.problem:
            self._paint_problem(painter)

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
