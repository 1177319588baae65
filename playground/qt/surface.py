"""The Surface on a QPainter, for the window and for every export."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPaintDevice, QPainter, QPen

from playground.core import Array
from playground.draw.geometry import as_segments, clipped, simplified, unbroken
from playground.draw.rect import Rect
from playground.draw.surface import Block, Paint, Pen
from playground.draw.symbols import Symbol
from playground.qt import hairlines, lettering, scatter
from playground.qt.rich_text import RichText, rich_text
from playground.qt.shapes import enclosed, polygon, qt_pen, tint

PIECE = 20
"""Qt strokes a thick line several times faster in short pieces."""
_SMOOTH_EDGES, _SMOOTH_IMAGES = QPainter.RenderHint.Antialiasing, QPainter.RenderHint.SmoothPixmapTransform


class QtRuler:
    width = staticmethod(lettering.text_width)
    elided = staticmethod(lettering.elided)
    wrapped = staticmethod(lettering.wrapped)
    block = staticmethod(rich_text)


RULER = QtRuler()


class QtSurface(QtRuler):
    def __init__(self, painter: QPainter, vector: bool = False) -> None:
        self._painter, self.vector = painter, vector
        painter.setRenderHints(_SMOOTH_EDGES | QPainter.RenderHint.TextAntialiasing)

    def lines(self, paths: Array, pen: Pen, within: Rect, hurried: bool = False) -> None:
        painter, stroke = self._painter, qt_pen(pen)
        if hurried and hairlines.can_stand_in(painter, stroke):
            hairlines.stroke(painter, paths, stroke)
            return
        visible = clipped(paths, within.grown(20))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(stroke)
        if not self.vector and np.isnan(visible[:, 0]).sum() > 60:
            self._many_lines(as_segments(visible), stroke)
            return
        for path in map(simplified, unbroken(visible)):
            piece = len(path) if self.vector or pen.width <= 1 or pen.dashes else PIECE
            for start in range(0, len(path) - 1, piece):
                painter.drawPolyline(polygon(path[start : start + piece + 1]))

    def _many_lines(self, segments: Array, pen: QPen) -> None:
        if len(segments) > 1500 and pen.widthF() * self._painter.deviceTransform().m11() > 1:
            # Thousands of thick strokes take a second; as hairlines they take a few milliseconds.
            self._painter.setPen(QPen(pen.color(), 0))
        hairlines.draw_segments(self._painter, segments)

    def segments(self, ends: Sequence[Sequence[float]], pen: Pen) -> None:
        self._painter.setPen(qt_pen(pen))
        self._painter.drawLines([QLineF(*each) for each in ends])

    def fill(self, rings: Sequence[Array], paint: Paint, smooth: bool = True) -> None:
        pattern = Qt.BrushStyle.BDiagPattern if paint.hatched else Qt.BrushStyle.SolidPattern
        self._painter.setRenderHint(_SMOOTH_EDGES, smooth)
        self._painter.fillPath(enclosed(rings), QBrush(tint(paint.colour, paint.opacity), pattern))
        self._painter.setRenderHint(_SMOOTH_EDGES)

    def faces(self, corners: Array, argb: Array, edges: Array) -> None:
        painter, edge = self._painter, None
        for shape, colour, outline in zip(corners.tolist(), argb.tolist(), edges.tolist(), strict=True):
            if outline != edge:
                painter.setPen(QPen(QColor.fromRgba(edge := outline), 0.6))
            painter.setBrush(QColor.fromRgba(colour))
            painter.drawPolygon([QPointF(*corner) for corner in shape])

    def box(self, rect: Rect, pen: Pen | None = None, paint: Paint | None = None, radius: float = 0) -> None:
        self._painter.setPen(qt_pen(pen) if pen else Qt.PenStyle.NoPen)
        self._painter.setBrush(tint(paint.colour, paint.opacity) if paint else Qt.BrushStyle.NoBrush)
        self._painter.drawRoundedRect(QRectF(*rect), radius, radius)

    def symbols(self, looks: Sequence[Symbol], kinds: Array, pixels: Array) -> None:
        # A legend's markers come one by one, and would push the points' sprites out of the cache.
        (scatter.paths if self.vector or len(pixels) == 1 else scatter.sprites)(self._painter, looks, kinds, pixels)

    def image(self, rect: Rect, argb: Array, smooth: bool) -> None:
        kind = QImage.Format.Format_ARGB32 if smooth else QImage.Format.Format_ARGB32_Premultiplied
        image = QImage((rows := np.ascontiguousarray(argb)).data, rows.shape[1], len(rows), kind)
        self._painter.setRenderHint(_SMOOTH_IMAGES, smooth)
        # A file's writer may hold on to the image after the array is gone.
        self._painter.drawImage(QRectF(*rect), image.copy() if self.vector else image)
        self._painter.setRenderHint(_SMOOTH_IMAGES, False)

    def text(self, x: float, baseline: float, line: str, colour: str, size: int, bold: bool = False) -> None:
        self._painter.setFont(lettering.face(size, bold)[0])
        self._painter.setPen(QColor(colour))
        self._painter.drawText(QPointF(x, baseline), line)

    def write_block(self, block: Block, x: float, top: float, colour: str) -> None:
        assert isinstance(block, RichText)
        block.paint(self._painter, x, top, colour)

    @contextmanager
    def _for_now(self) -> Iterator[QPainter]:
        self._painter.save()
        try:
            yield self._painter
        finally:
            self._painter.restore()

    @contextmanager
    def clipped(self, shape: Rect | Sequence[Array]) -> Iterator[None]:
        with self._for_now() as painter:
            if isinstance(shape, Rect):
                painter.setClipRect(QRectF(*shape), Qt.ClipOperation.IntersectClip)
            else:
                painter.setClipPath(enclosed(shape), Qt.ClipOperation.IntersectClip)
            yield

    @contextmanager
    def moved(self, x: float, y: float, turn: float = 0, scale: float = 1) -> Iterator[None]:
        with self._for_now() as painter:
            painter.translate(x, y)
            painter.rotate(turn)
            painter.scale(scale, scale)
            yield


@contextmanager
def painting(device: QPaintDevice, scale: float = 1, vector: bool = False) -> Iterator[QtSurface]:
    with QPainter(device) as painter:
        painter.scale(scale, scale)
        yield QtSurface(painter, vector)
