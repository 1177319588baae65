"""A layer of the figure on pyqtgraph's canvas, which is painted again only where it has changed."""

from dataclasses import dataclass

import pyqtgraph as pg
from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QTransform
from PySide6.QtWidgets import QGraphicsScene

from playground.draw.layers import FigureLayer, Painting
from playground.draw.rect import Rect
from playground.qt.surface import QtSurface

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


class ScreenLayer(FigureLayer):
    def __init__(self, scene: QGraphicsScene, paint: Painting) -> None:
        super().__init__(paint)
        self._item = _Item(self)
        scene.addItem(self._item)

    def place(self, rect: Rect) -> None:
        super().place(rect)
        self._item.place(QRectF(*rect))

    def repaint(self, part: Rect) -> None:
        self._item.repaint(QRectF(*part))


class _Item(pg.GraphicsObject):
    """It keeps a picture for each view. Qt's own cache keeps one for all, and is always transparent."""

    def __init__(self, layer: FigureLayer) -> None:
        super().__init__()
        self._layer, self._rect = layer, QRectF()
        self._kept: dict[tuple[int, ...], _Kept] = {}
        self.setVisible(False)

    def place(self, rect: QRectF) -> None:
        self.prepareGeometryChange()
        self._rect = rect
        self.setVisible(not rect.isEmpty())
        self._kept.clear()

    def repaint(self, part: QRectF) -> None:
        for kept in self._kept.values():
            kept.stale = kept.stale.united(part)
        self.update(part)

    def boundingRect(self) -> QRectF:
        return self._rect

    def paint(self, painter: QPainter, *_: object) -> None:
        if not self._layer.is_worth_keeping:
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
            for part in _around(to_device.mapRect(QRectF(*self._layer.hole)).toRect(), place):
                painter.drawImage(part.topLeft(), image, part.translated(-place.topLeft()))
        painter.restore()

    def _picture(self, to_device: QTransform, place: QRect) -> QImage:
        size = place.size() / (2 if self._layer.coarse and to_device.m11() >= DOUBLE_DENSITY else 1)
        key = (place.x(), place.y(), size.width(), size.height())
        if key not in self._kept:
            if len(self._kept) > 3:  # two views, each coarse and sharp
                self._kept.clear()
            kind = QImage.Format.Format_RGB32 if self._layer.paper else QImage.Format.Format_ARGB32_Premultiplied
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
                painter.fillRect(part, QColor(self._layer.paper or Qt.GlobalColor.transparent))
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
                painter.setTransform(to_image)
                self._paint_on(painter, to_image.inverted()[0].mapRect(QRectF(part)))
        return kept.image

    def _paint_on(self, painter: QPainter, part: QRectF) -> None:
        with (surface := QtSurface(painter)).clipped(Rect(*part.getRect())):  # type: ignore[misc]
            self._layer.paint(surface)
