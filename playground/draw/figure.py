"""The figure: the one thing that draws frames, on screen and into every kind of file."""

from collections.abc import Sequence
from dataclasses import replace

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsScene

from playground.draw.figure_layer import FigureLayer
from playground.draw.layout import Style, lay_out
from playground.draw.legend import Entries, merged, paint_strip, strip_height
from playground.draw.pane import PaneFigure
from playground.draw.text import write_fitted
from playground.engine.compose import SampleGrid
from playground.engine.frame import PaneFrame
from playground.engine.scene import MAX_PANES, Scene

BANNER = 48
ROOM_FOR_LEGEND = 430


def _places(frame: PaneFrame) -> list[str]:
    """A sequence model's first wide chart runs over time, and wants the whole width."""
    places: list[str] = [chart.place for chart in frame.charts]
    if frame.task.reads_order and "below" in places:
        places[places.index("below")] = "strip"
    return places


class Figure:
    def __init__(self, canvas: QGraphicsScene | None = None) -> None:
        """With a view's scene it draws for the screen. Without one it draws vectors, for `render`."""
        self._canvas = pg.GraphicsScene() if canvas is None else canvas
        self._canvas.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.all_panes = [PaneFigure(self._canvas, vector=canvas is None) for _ in range(MAX_PANES)]
        self.panes: list[PaneFigure] = []
        self.style = Style()
        self.size = (800.0, 600.0)
        self.banner = ""
        """Words above all the panes."""
        self._banner = FigureLayer(self._canvas, self._paint_banner, cached=False)
        self._legend = FigureLayer(self._canvas, self._paint_legend, cached=canvas is not None)
        self._entries: Entries = []
        self._places: dict[tuple[int, str], list[str]] = {}

    def show(self, scene: Scene, frames: Sequence[PaneFrame]) -> None:
        """Draw the scene's points with the frames, which may be a moment older."""
        # A pane with no model keeps the room of its charts, so that a failed fit does not make the view jump.
        keys = [(index, pane.algorithm) for index, pane in enumerate(scene.panes)]
        self._places = {
            key: _places(frame) if frame.styled_ids is not None else self._places.get(key, [])
            for key, frame in zip(keys, frames, strict=True)
        }
        top = BANNER if self.banner else 0
        self._banner.show_in(QRectF(20, 6, self.size[0] - 34, top), self.banner, self.style)
        (width, height), places, style, foot = self.size, tuple(map(tuple, self._places.values())), self.style, 0.0
        view = scene.shown_viewport
        shape = round(view.bounds.width / view.bounds.height, 3) if view.equal else None
        layouts = lay_out(width, height, places, style, top, shape)
        plot = layouts[0].plot
        if style.legend and (
            len(frames) > 1 or plot.width() < ROOM_FOR_LEGEND or plot.height() < 0.7 * ROOM_FOR_LEGEND
        ):
            # A box in the corner of a small plot would hide the points, so the legend goes below, once for all.
            foot, style = strip_height(scene.data.classes, width - 34), replace(style, legend=False)
            layouts = lay_out(width, height - foot, places, style, top, shape)
        self.panes = self.all_panes[: len(frames)]
        for pane, frame, layout in zip(self.panes, frames, layouts, strict=True):
            pane.show(scene, frame, layout, style)
        self._entries = merged([pane.legend for pane in self.panes]) if foot else []
        self._legend.show_in(
            QRectF(20, height - foot - 4, width - 34, foot) if foot else QRectF(), self._entries, style
        )
        for pane in self.all_panes[len(frames) :]:
            pane.hide()

    def _paint_banner(self, painter: QPainter) -> None:
        write_fitted(painter, self._banner.boundingRect(), self.banner, self.style.theme.accent, 18, bold=True)

    def _paint_legend(self, painter: QPainter) -> None:
        paint_strip(painter, self._entries, self._legend.boundingRect(), self.style.theme)

    def grids(self, cell: float) -> tuple[SampleGrid, ...]:
        """What each pane shows now, with a field sample every `cell` logical pixels."""
        return tuple(
            SampleGrid(pane.plot.bounds, pane.plot.rect.width(), pane.plot.rect.height(), cell) for pane in self.panes
        )

    def render(self, painter: QPainter) -> None:
        """Paint at the logical size. The painter's own transform scales it."""
        rect = QRectF(0, 0, *self.size)
        if not self.style.transparent:
            painter.fillRect(rect.adjusted(0, 0, 1, 1), self.style.theme.paper)
        self._canvas.render(painter, rect, rect)
