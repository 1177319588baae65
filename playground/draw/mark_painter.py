"""Paints marks. Geometry is mapped to logical pixels first, so ordinary pens are right in every format."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QPen

from playground.core import Areas, Array, Lines, Mark, Points, Shade, Text
from playground.core.marks import LineRole
from playground.draw import hairlines, scatter
from playground.draw.geometry import Plot, as_segments, clipped, polygon, simplified, unbroken
from playground.draw.print_style import ANGLES, DASHES, hatch
from playground.draw.symbols import Symbol, symbol
from playground.draw.text import line_height, text_width, wrapped, write
from playground.draw.theme import Theme, tint

DEEPEST_SHADE = 0.22
FEW = 8
PIECE = 20
"""Qt strokes a thick line several times faster in short pieces."""
_FOLLOW_THE_DATA = ("data", "hollow", "held", "sample", "ring", "box", "mistake", "selected")
_SIDES = {"centre": (0, 0), "above": (0, -1), "below": (0, 1), "left": (-1, 0), "right": (1, 0)}


def line_pen(theme: Theme, mark: Lines) -> QPen:
    return QPen(_pen(theme, mark.role, mark.group, float(mark.weight), mark.arrow))


@lru_cache(maxsize=256)
def _pen(theme: Theme, role: LineRole, group: int | None, weight: float, arrow: bool) -> QPen:
    colour, width, opacity = {
        "main": (theme.ink, 2.6, 1.0),
        "accent": (theme.accent, 2.8, 1.0),
        "plain": (theme.muted, 1.6, 1.0),
        "dashed": (theme.muted, 1.5, 1.0),
        "thin": (theme.muted, 1.0, 0.75),
        "faint": (theme.muted, 1.0, 0.35),
        "ghost": (theme.muted, 2.0, 0.45),
    }[role]
    pen = QPen(tint(colour if group is None else theme.group(group), opacity), width * weight)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    pen.setCapStyle(Qt.PenCapStyle.RoundCap if opacity == 1 and role != "dashed" else Qt.PenCapStyle.FlatCap)
    if role == "dashed":
        pen.setDashPattern([4, 2.5])
    elif theme.is_print and role in ("main", "accent", "plain") and not arrow:
        # An accent has only its dashes to set it off from the answer.
        dashes = DASHES[(role == "accent") * 5 if group is None else group % len(DASHES)]
        if dashes:
            pen.setCapStyle(Qt.PenCapStyle.FlatCap)
            pen.setDashPattern(dashes)
    return pen


def fill(painter: QPainter, shape: QPainterPath, box: QRectF, colour: str, mark: Areas, theme: Theme) -> None:
    """In print, a group is told by its hatching. The faint steps of a vote only deepen its grey."""
    painter.fillPath(shape, tint(colour, mark.opacity * (0.4 if theme.is_print else 1)))
    if theme.is_print and mark.group is not None and mark.opacity > 0.06 and not shape.isEmpty():
        pen, near = QPen(tint(theme.ink, 0.45), 0.6), shape.boundingRect().intersected(box)
        hatch(painter, shape, near, pen, ANGLES[mark.group % len(ANGLES)], gap=9 if mark.opacity < 0.2 else 5)


def _in_palette(groups: Array, theme: Theme) -> Array:
    return np.where(groups < 0, -1, groups.astype(int) % len(theme.groups))


@dataclass
class MarkPainter:
    painter: QPainter
    plot: Plot
    theme: Theme
    vector: bool = False
    """Use no sprites or other short cuts that suit only a screen."""
    crowding: float = 1.0
    hurried: bool = False
    """It is on show for a moment only."""
    _written: list[QRectF] = field(default_factory=list)

    def paint(self, marks: Iterable[Mark]) -> None:
        for mark in marks:
            match mark:
                case Points():
                    self.points(mark)
                case Lines():
                    self.lines(mark)
                case Areas():
                    self.areas(mark)
                case Shade():
                    self.shade(mark)
                case Text():
                    self.text(mark)

    def points(self, mark: Points) -> None:
        if not (count := len(mark.xy)):
            return
        scale = self.crowding if mark.role in _FOLLOW_THE_DATA else 1
        if not isinstance(mark.size, np.ndarray) and not isinstance(mark.group, np.ndarray):
            size = round(min(max(float(mark.size) * scale, 0.1), 8), 1)
            look = symbol(self.theme, mark.role, -1 if mark.group is None else int(mark.group), size)
            self.symbols([look], np.zeros(count, dtype=int), mark.xy)
            return
        if count <= FEW and not isinstance(mark.size, np.ndarray) and isinstance(mark.group, np.ndarray):
            size, palette = round(min(max(float(mark.size) * scale, 0.1), 8), 1), len(self.theme.groups)
            looks = [
                symbol(self.theme, mark.role, -1 if each < 0 else int(each) % palette, size)
                for each in mark.group.tolist()
            ]
            self.symbols(looks, np.arange(count), mark.xy)
            return
        groups = _in_palette(np.broadcast_to(-1 if mark.group is None else mark.group, count), self.theme)
        sizes = np.broadcast_to(mark.size, count) * scale
        codes, kinds = np.unique(
            np.round(np.clip(sizes, 0.1, 8) * 10).astype(int) * 256 + groups + 1, return_inverse=True
        )
        looks = [symbol(self.theme, mark.role, code % 256 - 1, code // 256 / 10) for code in codes.tolist()]
        self.symbols(looks, kinds, mark.xy)

    def symbols(self, looks: list[Symbol], kinds: Array, xy: Array) -> None:
        if not len(xy):
            return
        pixels = self.plot.to_pixels(xy)
        seen = np.flatnonzero(self.plot.shows(pixels, margin=20))
        if len(seen) > scatter.DOTS_FROM and not self.vector:
            if looks[0].fill:
                scatter.dots(self.painter, self.plot.rect, looks, kinds, pixels)
                return
            seen = seen[: scatter.DOTS_FROM]
        if len(looks) > 1:
            seen = seen[kinds[seen].argsort(kind="stable")]
        if len(seen):
            draw = scatter.paths if self.vector else scatter.sprites
            draw(self.painter, looks, kinds[seen], pixels.take(seen, axis=0))

    def lines(self, mark: Lines) -> None:
        if not np.size(mark.xy):
            return
        pen, pixels = line_pen(self.theme, mark), self.plot.to_pixels(mark.xy)
        if mark.arrow:
            pixels = self._arrowheads(pixels, pen)
        if self.hurried and hairlines.can_stand_in(self.painter, pen):
            hairlines.stroke(self.painter, pixels, pen)
            return
        visible = clipped(pixels, self.plot.rect.adjusted(-20, -20, 20, 20))
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        self.painter.setPen(pen)
        if not self.vector and np.isnan(visible[:, 0]).sum() > 60:
            self._many_lines(visible, pen)
            return
        for path in map(simplified, unbroken(visible)):
            if self.vector or pen.widthF() <= 1 or mark.role == "dashed":
                self.painter.drawPolyline(polygon(path))
                continue
            for start in range(0, len(path) - 1, PIECE):
                self.painter.drawPolyline(polygon(path[start : start + PIECE + 1]))

    def _many_lines(self, pixels: Array, pen: QPen) -> None:
        segments = as_segments(pixels)
        if len(segments) > 1500 and pen.widthF() * self.painter.deviceTransform().m11() > 1:
            # Thousands of thick strokes take a second; as hairlines they take a few milliseconds.
            self.painter.setPen(QPen(pen.color(), 0))
        hairlines.draw_segments(self.painter, segments)

    def _arrowheads(self, pixels: Array, pen: QPen) -> Array:
        """Draw the heads, and return the shafts, which stop short of the tips."""
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(pen.color())
        size, shafts = 6 + 2 * pen.widthF(), [np.empty((0, 2))]
        for path in unbroken(pixels):
            tip = path[-1]
            behind = np.flatnonzero(np.hypot(*(path - tip).T) > size)
            if len(behind):
                back = path[behind[-1]] - tip
                back *= size / np.hypot(*back)
                side = 0.45 * np.array([-back[1], back[0]])
                self.painter.drawPolygon(polygon(np.array([tip, tip + back + side, tip + back - side])))
                path = np.vstack([path[: behind[-1] + 1], tip + 0.9 * back])
            shafts += [path, np.full((1, 2), np.nan)]
        return np.concatenate(shafts)

    def areas(self, mark: Areas) -> None:
        if not np.size(mark.xy):
            return
        shape = QPainterPath()
        shape.setFillRule(Qt.FillRule.WindingFill)
        pixels = self.plot.to_pixels(mark.xy)
        for ring in unbroken(pixels):
            shape.addPolygon(polygon(ring if self.hurried and len(ring) < 600 else simplified(ring)))
            shape.closeSubpath()
        plain = self.theme.accent if mark.role == "accent" else self.theme.muted
        colour = plain if mark.group is None else self.theme.group(mark.group)
        # On screen, the edge of a pale tint looks the same without smoothing, which doubles its cost.
        # A shape of thousands of edges costs ten times as much.
        smooth = self.vector or (mark.opacity > 0.15 and shape.elementCount() < 400 and not self.hurried)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, bool(smooth))
        fill(self.painter, shape, self.plot.rect, colour, mark, self.theme)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if mark.role == "outlined":
            closed = np.concatenate(
                [np.empty((0, 2))]
                + [np.vstack([ring, ring[0], [np.nan] * 2]) for ring in unbroken(np.asarray(mark.xy, dtype=float))]
            )
            self.lines(Lines(closed, "thin", mark.group))
        elif mark.role == "hatched" and not shape.isEmpty():
            self._hatch(shape, colour)

    def _hatch(self, shape: QPainterPath, colour: str) -> None:
        """A pattern brush is many times faster than lines, but would be a bitmap in a vector file."""
        if not self.vector:
            self.painter.fillPath(shape, QBrush(tint(colour, 0.55), Qt.BrushStyle.BDiagPattern))
            return
        angles = (45, 135) if self.theme.is_print else (45,)  # there, one slant is the second class
        hatch(self.painter, shape, self.plot.rect, QPen(tint(colour, 0.55), 1), angles, gap=5.7)

    def shade(self, mark: Shade) -> None:
        palette = np.array([QColor(colour).rgb() & 0xFFFFFF for colour in (*self.theme.groups, self.theme.accent)])
        groups = _in_palette(np.asarray(-1 if mark.group is None else mark.group), self.theme)
        alpha = (
            np.clip(mark.strength, 0, 1) * (255 * DEEPEST_SHADE * (0.4 if self.theme.is_print else 1)) + 0.5
        ).astype(np.uint32)
        buffer = np.ascontiguousarray((alpha << 24 | palette[groups].astype(np.uint32))[::-1])
        rows, columns = buffer.shape
        image = QImage(buffer.data, columns, rows, QImage.Format.Format_ARGB32).copy()
        left, right, bottom, top = mark.bounds
        (x0, y0), (x1, y1) = self.plot.to_pixels([[left, top], [right, bottom]]).tolist()
        across, up = (x1 - x0) / max(columns - 1, 1) / 2, (y1 - y0) / max(rows - 1, 1) / 2
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self.painter.drawImage(QRectF(x0, y0, x1 - x0, y1 - y0).adjusted(-across, -up, across, up), image)
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)

    def text(self, mark: Text, shift: float = 0.0) -> None:
        pixel = self.plot.to_pixels(mark.xy)
        if not self.plot.shows(pixel, margin=1):
            return
        size, bold = {"small": 11, "boxed": 12}.get(mark.role, 13), mark.role == "strong"
        pad = 4 if mark.role == "boxed" else 0.5
        text, room = mark.text, self.plot.rect.width() - 2 * pad - 2
        if text_width(text, size, bold) > room:
            text = "\n".join(line for part in text.split("\n") for line in wrapped(part, room, size, bold))
        width = text_width(text, size, bold) + 2 * pad
        height = line_height(size) * (text.count("\n") + 1) + pad
        across, down = _SIDES[mark.side]
        box, limits = QRectF(0, 0, width, height), self.plot.rect
        left, top = (
            pixel[0] + across * (width / 2 + 6 + shift) - width / 2,
            pixel[1] + down * (height / 2 + 4) - height / 2,
        )
        box.moveTo(
            max(min(left, limits.right() - width - 1), limits.left() + 1),
            max(min(top, limits.bottom() - height - 1), limits.top() + 1),
        )
        if any(box.intersects(other) for other in self._written):
            return
        self._written.append(box.adjusted(0, 1, 0, -1))
        colour = self.theme.ink if mark.group is None else self.theme.lettering(mark.group)
        if mark.role == "boxed":
            self.painter.setPen(QPen(tint(self.theme.muted if mark.group is None else colour), 1))
            self.painter.setBrush(tint(self.theme.paper))
            self.painter.drawRoundedRect(box, 4, 4)
            colour = self.theme.ink
        write(self.painter, box.center().x(), box.center().y(), text, colour, size, bold, align=0.5)
