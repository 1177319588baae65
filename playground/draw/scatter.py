"""Draws many copies of a marker: as paths in a file, as sprites on screen, and as dots when there are very many."""

import math
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPixmap

from playground.core import Array
from playground.draw.symbols import Symbol

DOTS_FROM = 20_000
RIM = 3
_FRAGMENTS = PrimitiveArray(QPainter.PixmapFragment, 10)


def paths(painter: QPainter, looks: list[Symbol], kinds: Array, pixels: Array) -> None:
    for kind, group in groupby(zip(kinds.tolist(), pixels.tolist(), strict=True), itemgetter(0)):
        shape = looks[kind].prepare(painter)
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
        look.paint(painter, 0, 0)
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


def sprites(painter: QPainter, looks: list[Symbol], kinds: Array, pixels: Array) -> None:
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


def dots(painter: QPainter, rect: QRectF, looks: list[Symbol], kinds: Array, pixels: Array) -> None:
    """Two pixels square each, written straight into an image. `kinds` index `looks`."""
    # Points that are out of sight land in a rim, which the plot's clip hides.
    area = rect.adjusted(-RIM, -RIM, RIM, RIM)
    width, height = int(area.width()), int(area.height())
    colours = [QColor(look.fill if look.edge_width < look.diameter / 8 else look.edge) for look in looks]
    values = np.array([colour.rgba() for colour in colours], dtype=np.uint32)[kinds]
    columns = np.clip(pixels[:, 0] - area.left() - 1, 0, width - 2).astype(np.intp)
    cells = np.clip(pixels[:, 1] - area.top() - 1, 0, height - 2).astype(np.intp) * width + columns
    buffer = np.zeros(width * height, dtype=np.uint32)
    for offset in (0, 1, width, width + 1):
        buffer[cells + offset] = values
    image = QImage(buffer.data, width, height, QImage.Format.Format_ARGB32_Premultiplied)
    painter.drawImage(QRectF(area.left(), area.top(), width, height), image)
