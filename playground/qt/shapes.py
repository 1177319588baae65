"""The figure's colours, pens and paths as Qt's."""

from collections.abc import Sequence
from functools import lru_cache

from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainterPath, QPen, QPolygonF

from playground.core import Array
from playground.draw.surface import Pen

_ENDS = {"square": Qt.PenCapStyle.SquareCap, "flat": Qt.PenCapStyle.FlatCap, "round": Qt.PenCapStyle.RoundCap}


def tint(colour: str, opacity: float = 1.0) -> QColor:
    result = QColor(colour)
    result.setAlphaF(min(max(opacity, 0.0), 1.0))
    return result


@lru_cache(maxsize=256)
def qt_pen(pen: Pen) -> QPen:
    result = QPen(tint(pen.colour, pen.opacity), pen.width)
    result.setCapStyle(_ENDS[pen.ends])
    if pen.ends != "square":
        result.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    if pen.dashes:
        result.setDashPattern(list(pen.dashes))
    return result


def polygon(path: Array) -> QPolygonF:
    result = create_qpolygonf(len(path))
    ndarray_from_qpolygonf(result)[:] = path
    return result


def enclosed(rings: Sequence[Array]) -> QPainterPath:
    shape = QPainterPath()
    shape.setFillRule(Qt.FillRule.WindingFill)
    for ring in rings:
        shape.addPolygon(polygon(ring))
        shape.closeSubpath()
    return shape
