"""The cheap way to stroke a line: Qt draws a hairline 15 times faster, so a few side by side stand in for it."""

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QPainter, QPen

from playground.core import Array
from playground.draw.geometry import as_segments, unbroken
from playground.qt.shapes import polygon

WIDEST = 3.7
"""Device pixels. Beyond it the strands would part."""
MANY_PATHS = 12
_SQUARE = ((1, 1), (-1, -1), (1, -1), (-1, 1))
_SEGMENTS = PrimitiveArray(QLineF, 4)


def can_stand_in(painter: QPainter, pen: QPen) -> bool:
    return pen.widthF() * painter.deviceTransform().m11() <= WIDEST


def draw_segments(painter: QPainter, segments: Array) -> None:
    _SEGMENTS.resize(len(segments))
    _SEGMENTS.ndarray()[:] = segments.reshape(-1, 4)
    painter.drawLines(*_SEGMENTS.drawargs())


def _strands(width: float, is_opaque: bool) -> list[tuple[float, float]]:
    """Offsets in device pixels. Where translucent strands overlap they darken, so those get two at most."""
    if width < 1.4:
        return [(0, 0)]
    reach = (width - 1) / 2.3
    corners = [(x * reach, y * reach) for x, y in _SQUARE]
    return corners[:2] if width < 1.8 or not is_opaque else [*corners, (0, 0)]


def stroke(painter: QPainter, pixels: Array, pen: QPen) -> None:
    scale, placed = painter.deviceTransform().m11(), painter.worldTransform()
    width, hair = pen.widthF() * scale, QPen(pen.color(), 0)
    is_solid = pen.style() == Qt.PenStyle.SolidLine
    if not is_solid:
        hair.setDashPattern([length * width for length in pen.dashPattern()])
    painter.setPen(hair)
    in_one_call = is_solid and (len(pixels) if pixels.ndim == 3 else np.isnan(pixels[:, 0]).sum()) > MANY_PATHS
    segments = as_segments(pixels) if in_one_call else None
    paths = [] if in_one_call else [polygon(path) for path in unbroken(pixels)]
    for x, y in _strands(width, pen.color().alpha() == 255):
        painter.translate(x / scale, y / scale)
        if segments is not None and len(segments):
            draw_segments(painter, segments)
        for path in paths:
            painter.drawPolyline(path)
        painter.setWorldTransform(placed)
