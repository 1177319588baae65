"""One layer of the figure, which is painted again only when what it shows has changed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QTransform
from PySide6.QtWidgets import QGraphicsScene

DOUBLE_DENSITY = 1.75


@dataclass
class _Kept:
    image: QImage
    stale: QRectF
    """The part of the figure for which it is out of date."""


def _around(hole: QRect, whole: QRect) -> list[QRect]:
    if hole.isEmpty():
        return [whole]
    return [
        QRect(whole.topLeft(), QPoint(whole.right(), hole.top() - 1)),
        QRect(QPoint(whole.left(), hole.bottom() + 1), whole.bottomRight()),
        QRect(QPoint(whole.left(), hole.top()), QPoint(hole.left() - 1, hole.bottom())),
        QRect(QPoint(hole.right() + 1, hole.top()), QPoint(whole.right(), hole.bottom())),
    ]


class FigureLayer(pg.GraphicsObject):
    """On screen it keeps a picture for each view. Qt's own cache keeps one for all, and is always transparent."""

    def __init__(self, scene: QGraphicsScene, draw: Callable[[QPainter], None], cached: bool) -> None:
        super().__init__()
        self._draw, self._rect = draw, QRectF()
        self._shown: tuple[Any, ...] = ()
        self._kept: dict[tuple[int, ...], _Kept] = {}
        self.cached = cached
        self.paper = ""
        """A colour to paint it on, since an opaque picture is quicker to copy."""
        self.hole = QRectF()
        """Where it is known to be empty."""
        self.coarse = False
        """On a screen of double density, a quarter of the pixels will do."""
        self.setVisible(False)
        scene.addItem(self)

    def show_in(self, rect: QRectF, *content: Any) -> bool:
        """An empty rectangle hides it. Returns whether it will be painted again."""
        if rect != self._rect:
            self.prepareGeometryChange()
            self.setVisible(not rect.isEmpty())
            self._kept.clear()
        elif rect.isEmpty() or content == self._shown:
            return False
        self._rect, self._shown = rect, content
        self.repaint(rect)
        return True

    def repaint(self, part: QRectF) -> None:
        for kept in self._kept.values():
            kept.stale = kept.stale.united(part)
        self.update(part)

    def boundingRect(self) -> QRectF:
        return self._rect

    def paint(self, painter: QPainter, *_: object) -> None:
        if not self.cached:
            self._paint_on(painter, self._rect)
            return
        to_device = painter.deviceTransform()
        place = to_device.mapRect(self._rect).toAlignedRect()
        image = self._picture(to_device, place)
        painter.save()
        painter.setWorldTransform(to_device.inverted()[0] * painter.worldTransform())
        painter.setRenderHints(painter.renderHints(), False)
        if image.size() != place.size():
            painter.drawImage(place, image)
        else:
            for part in _around(to_device.mapRect(self.hole).toRect(), place):
                painter.drawImage(part.topLeft(), image, part.translated(-place.topLeft()))
        painter.restore()

    def _picture(self, to_device: QTransform, place: QRect) -> QImage:
        size = place.size() / (2 if self.coarse and to_device.m11() >= DOUBLE_DENSITY else 1)
        key = (place.x(), place.y(), size.width(), size.height())
        if key not in self._kept:
            if len(self._kept) > 3:  # two views, each coarse and sharp
                self._kept.clear()
            kind = QImage.Format.Format_RGB32 if self.paper else QImage.Format.Format_ARGB32_Premultiplied
            self._kept[key] = _Kept(QImage(size, kind), self._rect)
        kept = self._kept[key]
        if not kept.stale.isEmpty() and not kept.image.isNull():
            to_image = (
                to_device
                * QTransform.fromTranslate(-place.x(), -place.y())
                * QTransform.fromScale(size.width() / place.width(), size.height() / place.height())
            )
            # Whole pixels, or the edge of the part would show as a seam.
            part, kept.stale = to_image.mapRect(kept.stale).toAlignedRect().intersected(kept.image.rect()), QRectF()
            with QPainter(kept.image) as painter:
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
                painter.fillRect(part, QColor(self.paper or Qt.GlobalColor.transparent))
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
                painter.setTransform(to_image)
                self._paint_on(painter, to_image.inverted()[0].mapRect(QRectF(part)))
        return kept.image

    def _paint_on(self, painter: QPainter, part: QRectF) -> None:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        painter.save()
        # Always a clip: Qt's SVG writer keeps the last one when a painter goes back to having none.
        painter.setClipRect(part)
        try:
            self._draw(painter)
        finally:
            painter.restore()
