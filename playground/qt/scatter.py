"""Draws many copies of a marker: as paths in a file, and as sprites on screen."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QBrush, QPainter, QPainterPath, QPen, QPixmap

from playground.core import Array
from playground.draw.symbols import Symbol
from playground.qt.shapes import enclosed, tint

_FRAGMENTS = PrimitiveArray(QPainter.PixmapFragment, 10)


@lru_cache(maxsize=512)
def _look(look: Symbol) -> tuple[QPen, QBrush, QPainterPath]:
    pen = QPen(tint(look.edge, look.opacity), look.edge_width)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    shape = enclosed([] if look.outline is None else [look.outline])
    if look.outline is None:
        shape.addEllipse(QPointF(), look.diameter / 2, look.diameter / 2)
    return pen, QBrush(tint(look.fill, look.opacity)) if look.fill else QBrush(), shape


def paths(painter: QPainter, looks: Sequence[Symbol], kinds: Array, pixels: Array) -> None:
    for kind, group in groupby(zip(kinds.tolist(), pixels.tolist(), strict=True), itemgetter(0)):
        pen, brush, shape = _look(looks[kind])
        painter.setPen(pen)
        painter.setBrush(brush)
        for _, (x, y) in group:
            painter.drawPath(shape.translated(x, y))


@lru_cache(maxsize=320)
def sprite(look: Symbol, scale: float) -> QPixmap:
    side = 2 * math.ceil(((1.3 if look.shape == "mistake" else 0.82) * look.diameter + look.edge_width + 1) * scale)
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(scale, scale)
        paths(painter, [look], np.zeros(1, dtype=int), np.zeros((1, 2)))
    return pixmap


@lru_cache(maxsize=16)
def _atlas(looks: tuple[Symbol, ...], scale: float) -> tuple[QPixmap, Array]:
    """The sprites side by side, and for each the eight numbers that follow a fragment's position."""
    each = [sprite(look, scale) for look in looks]
    side, across = max(one.width() for one in each), math.ceil(math.sqrt(len(each)))
    atlas, rows = QPixmap(side * across, side * across), []
    atlas.fill(Qt.GlobalColor.transparent)
    with QPainter(atlas) as painter:
        for place, one in enumerate(each):
            left, top = side * (place % across), side * (place // across)
            painter.drawPixmap(left, top, one)
            rows.append((left, top, one.width(), one.height(), 1 / scale, 1 / scale, 0, 1))
    return atlas, np.array(rows)


def sprites(painter: QPainter, looks: Sequence[Symbol], kinds: Array, pixels: Array) -> None:
    """All in one call, since the calls cost more than the pixels."""
    transform = painter.deviceTransform()
    scale, origin = transform.m11(), (transform.dx(), transform.dy())
    atlas, rows = _atlas(tuple(looks), round(scale, 3))
    _FRAGMENTS.resize(len(pixels))
    table = _FRAGMENTS.ndarray()
    # On whole device pixels, a sprite is copied and not blurred.
    table[:, :2] = (np.rint(pixels * scale + origin) - origin) / scale
    table[:, 2:] = rows.take(kinds, axis=0)
    painter.drawPixmapFragments(*_FRAGMENTS.drawargs(), atlas)  # type: ignore[call-arg]
