"""Paints ink, and finds the ink under the mouse."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from playground.core import Array, Lines
from playground.draw.geometry import Plot
from playground.draw.mark_painter import MarkPainter
from playground.draw.rich_text import RichText, rich_text
from playground.draw.theme import Theme, tint
from playground.engine.ink import Ink, Note, Stroke

NOTE_SIZE, NOTE_WIDTH = 16, 260.0


def _block(note: Note, plot: Plot) -> RichText:
    return rich_text(note.text, min(NOTE_WIDTH, max(plot.rect.width() - 12, 20)), NOTE_SIZE, True, 0.5)


def note_box(note: Note, plot: Plot) -> QRectF:
    """Centred on its place, but kept whole inside the plot while that place is in sight."""
    block, pixel, limits = _block(note, plot), plot.to_pixels(note.at), plot.rect
    box = QRectF(0, 0, block.width + 8, block.height + 2)
    box.moveCenter(QPointF(*pixel.tolist()))
    if plot.shows(pixel):
        box.moveLeft(max(min(box.left(), limits.right() - box.width()), limits.left()))
        box.moveTop(max(min(box.top(), limits.bottom() - box.height()), limits.top()))
    return box


def _path(ink: Ink, plot: Plot) -> Array:
    """A stroke, or a note's arrow from the edge of its words."""
    if isinstance(ink, Stroke):
        return np.array(ink.path)
    if ink.points_to is None:
        return np.empty((0, 2))
    box = note_box(ink, plot).adjusted(-2, -2, 2, 2)
    centre = np.array(box.center().toTuple())
    way = plot.to_pixels(ink.points_to) - centre
    reach = float(np.max(np.abs(way) / (box.width() / 2, box.height() / 2)))
    return np.array([plot.to_data(QPointF(*(centre + way / reach))), ink.points_to]) if reach > 1 else np.empty((0, 2))


def paint_ink(painter: QPainter, ink: Sequence[Ink], plot: Plot, theme: Theme, vector: bool) -> None:
    pen = MarkPainter(painter, plot, replace(theme, accent=theme.pen), vector)
    for each in ink:
        pen.lines(Lines(_path(each, plot), "accent", arrow=isinstance(each, Note) or each.arrow))
        if isinstance(each, Note) and (box := note_box(each, plot)).intersects(plot.rect):
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(tint(theme.paper, 0.7))
            painter.drawRoundedRect(box, 4, 4)
            _block(each, plot).paint(painter, box.center().x(), box.top() + 1, theme.pen)


def touches(ink: Ink, plot: Plot, position: QPointF, reach: float) -> bool:
    if isinstance(ink, Note) and note_box(ink, plot).contains(position):
        return True
    pixels = plot.to_pixels(_path(ink, plot)) - position.toTuple()
    starts, moves = pixels[:-1], np.diff(pixels, axis=0)
    along = np.clip(-(starts * moves).sum(axis=1) / np.maximum((moves**2).sum(axis=1), 1e-9), 0, 1)
    return bool((np.hypot(*(starts + along[:, None] * moves).T) <= reach).any())
