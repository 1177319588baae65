"""Paints ink, and finds the ink under the mouse."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from playground.core import Array, Lines
from playground.draw.geometry import Plot
from playground.draw.mark_painter import MarkPainter
from playground.draw.rect import Pixel, Rect
from playground.draw.surface import Block, Paint, Ruler, Surface
from playground.draw.theme import Theme
from playground.engine.ink import Ink, Note, Stroke

NOTE_SIZE, NOTE_WIDTH = 16, 260.0


def _block(ruler: Ruler, note: Note, plot: Plot) -> Block:
    return ruler.block(note.text, min(NOTE_WIDTH, max(plot.rect.width - 12, 20)), NOTE_SIZE, True, 0.5)


def note_box(ruler: Ruler, note: Note, plot: Plot) -> Rect:
    """Centred on its place, but kept whole inside the plot while that place is in sight."""
    block, pixel = _block(ruler, note, plot), plot.to_pixels(note.at)
    reach = np.array([block.width / 2 + 4, block.height / 2 + 1])
    box = Rect.between(pixel - reach, pixel + reach)
    return box.kept_inside(plot.rect) if plot.shows(pixel) else box


def _path(ruler: Ruler, ink: Ink, plot: Plot) -> Array:
    """A stroke, or a note's arrow from the edge of its words."""
    if isinstance(ink, Stroke):
        return np.array(ink.path)
    if ink.points_to is None:
        return np.empty((0, 2))
    box = note_box(ruler, ink, plot).grown(2)
    way = plot.to_pixels(ink.points_to) - box.centre
    reach = float(np.max(np.abs(way) / (box.width / 2, box.height / 2)))
    return np.array([plot.to_data(box.centre + way / reach), ink.points_to]) if reach > 1 else np.empty((0, 2))


def paint_ink(surface: Surface, ink: Sequence[Ink], plot: Plot, theme: Theme) -> None:
    for each in ink:
        # In print, an accent would be dashed.
        pen = MarkPainter(surface, plot, replace(theme, accent=theme.pens[each.pen], is_print=False))
        pen.lines(Lines(_path(surface, each, plot), "accent", arrow=isinstance(each, Note) or each.arrow))
        if isinstance(each, Note) and (box := note_box(surface, each, plot)).meets(plot.rect):
            surface.box(box, paint=Paint(theme.paper, 0.7), radius=4)
            surface.write_block(_block(surface, each, plot), box.centre[0], box.top + 1, theme.pens[each.pen])


def touches(ruler: Ruler, ink: Ink, plot: Plot, position: Pixel, reach: float) -> bool:
    if isinstance(ink, Note) and note_box(ruler, ink, plot).contains(position):
        return True
    pixels = plot.to_pixels(_path(ruler, ink, plot)) - position
    starts, moves = pixels[:-1], np.diff(pixels, axis=0)
    along = np.clip(-(starts * moves).sum(axis=1) / np.maximum((moves**2).sum(axis=1), 1e-9), 0, 1)
    return bool((np.hypot(*(starts + along[:, None] * moves).T) <= reach).any())
