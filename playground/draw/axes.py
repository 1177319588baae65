"""Ticks, their labels and the axis names."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from playground.core import number, superscript
from playground.draw.geometry import Plot
from playground.draw.rich_text import fitted
from playground.draw.text import elided, text_width, write
from playground.draw.theme import Theme

SIZE = 12
LEFT, BOTTOM = 60.0, 40.0
"""The room that the axes take. It is fixed, so that the plot stays put while the labels change."""


def round_step(span: float, most: float) -> float:
    """The smallest of 1, 2, 5, 10… that cuts the span into no more than `most` parts."""
    least = span / max(most, 1)
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least * (1 - 1e-9))


def multiples(low: float, high: float, step: float) -> list[float]:
    return [index * step for index in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]


def linear_ticks(low: float, high: float, most: float, whole: bool = False) -> tuple[dict[float, str], str]:
    """Short labels by value, and what must be done to a label to get its value: "×10⁶", "+1,000,000"."""
    step = max(round_step(high - low, most), 1 if whole else 0)
    # One tick alone gives no scale.
    while len(values := multiples(low, high, step)) < 2 and not (whole and step <= 1):
        step = round_step(step, 2.5)
    offset, notes = 0.0, []
    if max(abs(low), abs(high)) > 2e4 * step:
        coarse = 10.0 ** math.ceil(math.log10(high - low))
        offset = round(low / coarse) * coarse
    largest = max(abs(low - offset), abs(high - offset))
    power = 0 if 0.005 <= largest < 1e5 else math.floor(math.log10(largest))
    if power:
        notes.append(f"×10{superscript(power)}")
    if offset:
        notes.append(("+" if offset > 0 else "") + number(offset, 14))
    decimals = max(0, power - math.floor(math.log10(step) + 1e-9))
    labels = {value: f"{(value - offset) / 10.0**power:z.{decimals}f}".replace("-", "−") for value in values}
    return labels, " ".join(notes)


def log_ticks(low: float, high: float, most: float, whole: bool = False) -> tuple[dict[float, str], str]:
    """The ends are logarithms, and the ticks are values."""
    if high - low < 1:
        return linear_ticks(10**low, 10**high, most, whole)
    powers = [round(power) for power in multiples(low - 1, high, max(round_step(high - low, most), 1))]
    factors = (1, 2, 5) if 3 * (high - low) <= most else (1, 3) if high - low < 2 else (1,)
    return {
        factor * 10.0**power: number(factor * 10.0**power)
        if -3 <= power <= 3 or factor > 1
        else f"10{superscript(power)}"
        for power in powers
        for factor in factors
        if low - 1e-9 <= power + math.log10(factor) <= high + 1e-9
    }, ""


def paint_axes(
    painter: QPainter,
    plot: Plot,
    theme: Theme,
    names: tuple[str, str],
    fixed: tuple[Mapping[float, str] | None, Mapping[float, str] | None] = (None, None),
    x_whole: bool = False,
    markup: Sequence[str] = ("", ""),
) -> None:
    rect, (left, right, bottom, top) = plot.rect, plot.bounds
    across, x_note = (log_ticks if plot.x_log else linear_ticks)(left, right, max(rect.width() / 62, 3), x_whole)
    up, y_note = (log_ticks if plot.y_log else linear_ticks)(
        bottom, top, max(rect.height() / (62 if rect.height() > 260 else 30), 3)
    )
    if fixed[0] is not None:
        across, x_note = dict(fixed[0]), ""
    if fixed[1] is not None:
        up, y_note = dict(fixed[1]), ""

    ticks, reached = [], -np.inf
    for value, label in sorted(across.items()):
        x, half = float(plot.to_pixels([value, 1])[0]), text_width(label, SIZE) / 2
        if rect.left() - 1 <= x <= rect.right() + 1 and x - half > reached:
            ticks.append(QLineF(x, rect.bottom(), x, rect.bottom() + 4))
            write(painter, min(x, rect.right() + 12 - half), rect.bottom() + 13, label, theme.muted, SIZE, align=0.5)
            reached = x + half + 4
    reached, widest = np.inf, 0.0
    for value, label in sorted(up.items()):
        y = float(plot.to_pixels([1, value])[1])
        if rect.top() - 1 <= y <= min(rect.bottom() + 1, reached):
            label = elided(label, LEFT - (16 if names[1] or y_note else 6), SIZE)
            ticks.append(QLineF(rect.left() - 4, y, rect.left(), y))
            write(painter, rect.left() - 6, y, label, theme.muted, SIZE, align=1)
            reached, widest = y - SIZE, max(widest, text_width(label, SIZE))
    painter.setPen(QPen(QColor(theme.muted), 1))
    painter.drawLines(ticks)

    _write_name(painter, rect.center().x(), rect.bottom() + 30, names[0], x_note, rect.width(), markup[0], theme)
    painter.save()
    painter.translate(rect.left() - min(widest + 20, LEFT - 2), rect.center().y())
    painter.rotate(-90)
    _write_name(painter, 0, 0, names[1], y_note, rect.height() + 30, markup[1], theme)
    painter.restore()


def _write_name(
    painter: QPainter, x: float, y: float, name: str, note: str, room: float, markup: str, theme: Theme
) -> None:
    tail = f"  ({note})" if note else ""
    if markup:
        block = fitted(markup + tail, room, 22, SIZE, align=0.5)
        block.paint(painter, x, y - block.height / 2, theme.ink)
    else:
        name = (elided(name, room - text_width(tail, SIZE), SIZE) + tail).strip()
        write(painter, x, y, name, theme.ink, SIZE, align=0.5)


def paint_border(painter: QPainter, plot: Plot, theme: Theme) -> None:
    painter.setPen(QPen(QColor(theme.rule), 1))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(plot.rect.adjusted(-0.5, -0.5, 0.5, 0.5))
