"""One layer of the figure, which is painted again only when what it shows has changed."""

import time
from collections.abc import Callable
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene

RESTS = 5
"""A layer that can wait rests for this many times as long as it took to paint."""


class FigureLayer(pg.GraphicsObject):
    def __init__(self, scene: QGraphicsScene, draw: Callable[[QPainter], None], cached: bool) -> None:
        super().__init__()
        self._scene, self._draw, self._rect = scene, draw, QRectF()
        self._shown: tuple[Any, ...] = ()
        self._rested_at = 0.0
        self.setVisible(False)
        self._may_cache, self._is_cached = cached, False
        scene.addItem(self)

    def show_in(self, rect: QRectF, *content: Any) -> bool:
        """An empty rectangle hides it. Returns whether it will be painted again."""
        # Qt refreshes a cache for the first view that paints, and a presenter's second view would keep the old one.
        if self._may_cache and self._is_cached != (len(self._scene.views()) < 2):
            self._is_cached, modes = not self._is_cached, QGraphicsItem.CacheMode
            self.setCacheMode(modes.DeviceCoordinateCache if self._is_cached else modes.NoCache)
        if rect != self._rect:
            self.prepareGeometryChange()
            self.setVisible(not rect.isEmpty())
        elif rect.isEmpty() or content == self._shown:
            return False
        self._rect, self._shown = rect, content
        self.update()
        return True

    @property
    def is_rested(self) -> bool:
        return time.perf_counter() >= self._rested_at

    def boundingRect(self) -> QRectF:
        return self._rect

    def paint(self, painter: QPainter, *_: object) -> None:
        start = time.perf_counter()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        painter.save()
        if self.cacheMode() == QGraphicsItem.CacheMode.NoCache:
            # Qt's SVG writer keeps the last clip when a painter goes back to having none.
            painter.setClipRect(self._rect)
        try:
            self._draw(painter)
        finally:
            painter.restore()
        self._rested_at = time.perf_counter() + RESTS * (time.perf_counter() - start)
