"""Paints marks. Geometry is mapped to logical pixels first, so ordinary pens are right in every format."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from playground.core import Areas, Array, Lines, Mark, Points, Shade, Text
from playground.core.marks import LineRole
from playground.draw.geometry import Plot, ring_within, simplified, unbroken
from playground.draw.print_style import ANGLES, DASHES, hatch
from playground.draw.rect import Rect
from playground.draw.surface import Paint, Pen, Surface
from playground.draw.symbols import Symbol, symbol
from playground.draw.text import line_height, write
from playground.draw.theme import Theme, rgb

DEEPEST_SHADE = 0.22
FEW = 8
DOTS_FROM, RIM = 20_000, 3
_FOLLOW_THE_DATA = ("data", "hollow", "held", "sample", "ring", "box", "mistake", "selected")
_SIDES = {"centre": (0, 0), "above": (0, -1), "below": (0, 1), "left": (-1, 0), "right": (1, 0)}


def line_pen(theme: Theme, mark: Lines) -> Pen:
    return _pen(theme, mark.role, mark.group, float(mark.weight), mark.arrow)


@lru_cache(maxsize=256)
def _pen(theme: Theme, role: LineRole, group: int | None, weight: float, arrow: bool) -> Pen:
    colour, width, opacity = {
        "main": (theme.ink, 2.6, 1.0),
        "accent": (theme.accent, 2.8, 1.0),
        "plain": (theme.muted, 1.6, 1.0),
        "dashed": (theme.muted, 1.5, 1.0),
        "thin": (theme.muted, 1.0, 0.75),
        "faint": (theme.muted, 1.0, 0.35),
        "ghost": (theme.muted, 2.0, 0.45),
    }[role]
    dashes: tuple[float, ...] = (4, 2.5) if role == "dashed" else ()
    if theme.is_print and role in ("main", "accent", "plain") and not arrow:
        # An accent has only its dashes to set it off from the answer.
        dashes = DASHES[(role == "accent") * 5 if group is None else group % len(DASHES)]
    colour = colour if group is None else theme.group(group)
    return Pen(colour, width * weight, opacity, "flat" if dashes or opacity < 1 else "round", dashes)


def area_colour(mark: Areas, theme: Theme) -> str:
    plain = theme.accent if mark.role == "accent" else theme.muted
    return plain if mark.group is None else theme.group(mark.group)


def fill(surface: Surface, rings: Sequence[Array], box: Rect, mark: Areas, theme: Theme, smooth: bool = True) -> None:
    """In print, a group is told by its hatching. The faint steps of a vote only deepen its grey."""
    surface.fill(rings, Paint(area_colour(mark, theme), mark.opacity * (0.4 if theme.is_print else 1)), smooth)
    if theme.is_print and mark.group is not None and mark.opacity > 0.06:
        corners, angles = np.concatenate(rings), ANGLES[mark.group % len(ANGLES)]
        near = Rect.between(corners.min(axis=0), corners.max(axis=0)).overlap(box)
        hatch(surface, rings, near, Pen(theme.ink, 0.6, 0.45), angles, gap=9 if mark.opacity < 0.2 else 5)


def stamp(surface: Surface, look: Symbol, x: float, y: float) -> None:
    surface.symbols([look], np.zeros(1, dtype=int), np.array([[x, y]]))


def _in_palette(groups: Array, theme: Theme) -> Array:
    return np.where(groups < 0, -1, groups.astype(int) % len(theme.groups))


@dataclass
class MarkPainter:
    surface: Surface
    plot: Plot
    theme: Theme
    crowding: float = 1.0
    hurried: bool = False
    """It is on show for a moment only."""
    _written: list[Rect] = field(default_factory=list)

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
        if len(seen) > DOTS_FROM and not self.surface.vector:
            if looks[0].fill:
                self._dots(looks, kinds, pixels)
                return
            seen = seen[:DOTS_FROM]
        if len(looks) > 1:
            seen = seen[kinds[seen].argsort(kind="stable")]
        if len(seen):
            self.surface.symbols(looks, kinds[seen], pixels.take(seen, axis=0))

    def _dots(self, looks: list[Symbol], kinds: Array, pixels: Array) -> None:
        """Two pixels square each, written straight into an image."""
        # Points that are out of sight land in a rim, which the plot's clip hides.
        area = self.plot.rect.grown(RIM)
        width, height = int(area.width), int(area.height)
        colours = [look.fill if look.fill and look.edge_width < look.diameter / 8 else look.edge for look in looks]
        values = np.array([0xFF000000 | rgb(colour) for colour in colours], dtype=np.uint32)[kinds]
        columns = np.clip(pixels[:, 0] - area.left - 1, 0, width - 2).astype(np.intp)
        cells = np.clip(pixels[:, 1] - area.top - 1, 0, height - 2).astype(np.intp) * width + columns
        picture = np.zeros(width * height, dtype=np.uint32)
        for offset in (0, 1, width, width + 1):
            picture[cells + offset] = values
        self.surface.image(Rect(area.left, area.top, width, height), picture.reshape(height, width), smooth=False)

    def lines(self, mark: Lines) -> None:
        if np.size(mark.xy):
            pen, pixels = line_pen(self.theme, mark), self.plot.to_pixels(mark.xy)
            self.surface.lines(
                self._arrowheads(pixels, pen) if mark.arrow else pixels, pen, self.plot.rect, self.hurried
            )

    def _arrowheads(self, pixels: Array, pen: Pen) -> Array:
        """Draw the heads, and return the shafts, which stop short of the tips."""
        size, shafts = 6 + 2 * pen.width, [np.empty((0, 2))]
        for path in unbroken(pixels):
            tip = path[-1]
            behind = np.flatnonzero(np.hypot(*(path - tip).T) > size)
            if len(behind):
                back = path[behind[-1]] - tip
                back *= size / np.hypot(*back)
                side = 0.45 * np.array([-back[1], back[0]])
                self.surface.fill([tip + np.array([(0, 0), back + side, back - side])], Paint(pen.colour, pen.opacity))
                path = np.vstack([path[: behind[-1] + 1], tip + 0.9 * back])
            shafts += [path, np.full((1, 2), np.nan)]
        return np.concatenate(shafts)

    def areas(self, mark: Areas) -> None:
        rings = unbroken(self.plot.to_pixels(mark.xy)) if np.size(mark.xy) else []
        rings = [ring if self.hurried and len(ring) < 600 else simplified(ring) for ring in rings]
        if self.surface.vector:
            # A file must not hold what lies out of view, merely hidden.
            rings = [cut for ring in rings if len(cut := ring_within(ring, self.plot.rect.grown(20))) > 2]
        if not rings:
            return
        # On screen, the edge of a pale tint looks the same without smoothing, which doubles its cost.
        # A shape of thousands of edges costs ten times as much.
        smooth = self.surface.vector or (mark.opacity > 0.15 and not self.hurried and sum(map(len, rings)) < 400)
        fill(self.surface, rings, self.plot.rect, mark, self.theme, bool(smooth))
        if mark.role == "outlined":
            closed = [np.vstack([ring, ring[0], [np.nan] * 2]) for ring in unbroken(np.asarray(mark.xy, dtype=float))]
            self.lines(Lines(np.concatenate(closed), "thin", mark.group))
        elif mark.role == "hatched":
            self._hatch(rings, area_colour(mark, self.theme))

    def _hatch(self, rings: Sequence[Array], colour: str) -> None:
        """A pattern is many times faster than lines, but would be a bitmap in a vector file."""
        if not self.surface.vector:
            self.surface.fill(rings, Paint(colour, 0.55, hatched=True))
            return
        angles = (45, 135) if self.theme.is_print else (45,)  # there, one slant is the second class
        hatch(self.surface, rings, self.plot.rect, Pen(colour, 1, 0.55), angles, gap=5.7)

    def shade(self, mark: Shade) -> None:
        palette = np.array([rgb(colour) for colour in (*self.theme.groups, self.theme.accent)], dtype=np.uint32)
        groups = _in_palette(np.asarray(-1 if mark.group is None else mark.group), self.theme)
        deepest = 255 * DEEPEST_SHADE * (0.4 if self.theme.is_print else 1)
        picture = (np.clip(mark.strength, 0, 1) * deepest + 0.5).astype(np.uint32) << 24 | palette[groups]
        (rows, columns), (left, right, bottom, top) = picture.shape, mark.bounds
        rect = Rect.between(*self.plot.to_pixels([[left, top], [right, bottom]]))
        across, up = rect.width / max(columns - 1, 1) / 2, rect.height / max(rows - 1, 1) / 2
        self.surface.image(rect.adjusted(-across, -up, across, up), picture[::-1], smooth=True)

    def text(self, mark: Text, shift: float = 0.0) -> None:
        surface, pixel = self.surface, self.plot.to_pixels(mark.xy)
        if not self.plot.shows(pixel, margin=1):
            return
        size, bold = {"small": 11, "boxed": 12}.get(mark.role, 13), mark.role == "strong"
        if mark.upright:
            self._upright(mark, float(pixel[0]), float(pixel[1]), size)
            return
        pad = 4 if mark.role == "boxed" else 0.5
        text, room = mark.text, self.plot.rect.width - 2 * pad - 2
        if surface.width(text, size, bold) > room:
            text = "\n".join(line for part in text.split("\n") for line in surface.wrapped(part, room, size, bold))
        width = surface.width(text, size, bold) + 2 * pad
        height = line_height(size) * (text.count("\n") + 1) + pad
        across, down = _SIDES[mark.side]
        left = float(pixel[0]) + across * (width / 2 + 6 + shift) - width / 2
        top = float(pixel[1]) + down * (height / 2 + 4) - height / 2
        box = Rect(left, top, width, height).kept_inside(self.plot.rect.grown(-1))
        if any(map(box.meets, self._written)):
            return
        self._written.append(box.adjusted(0, 1, 0, -1))
        colour = self.theme.ink if mark.group is None else self.theme.lettering(mark.group)
        if mark.role == "boxed":
            surface.box(box, Pen(self.theme.muted if mark.group is None else colour), Paint(self.theme.paper), 4)
            colour = self.theme.ink
        write(surface, *box.centre, text, colour, size, bold, align=0.5)

    def _upright(self, mark: Text, x: float, y: float, size: int) -> None:
        box = Rect(x - size / 2 + 1, y + 4, size - 2, self.plot.rect.bottom - y - 5)
        if not any(map(box.meets, self._written)):
            self._written.append(box)
            with self.surface.moved(x, box.top, turn=-90):
                write(
                    self.surface, 0, 0, self.surface.elided(mark.text, box.height, size), self.theme.ink, size, align=1
                )
