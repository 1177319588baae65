"""Ticks, their labels and the axis names."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from playground.core import number, superscript
from playground.core.scales import DATES, MONTHS, Scale, decimal_years, moment_of
from playground.draw.geometry import Plot
from playground.draw.surface import Pen, Surface
from playground.draw.text import fitted_block, write
from playground.draw.theme import Theme

SIZE = 12
LEFT, BOTTOM = 60.0, 40.0
"""The room that the axes take. It is fixed, so that the plot stays put while the labels change."""
_YEARS = {"s": 1 / 31_557_600, "m": 1 / 525_960, "h": 1 / 8766, "D": 1 / 365.25, "M": 1 / 12}
_CALENDAR = [
    *(("s", step, "{0:%H:%M:%S}") for step in (1, 5, 15)),
    *(("m", step, "{0:%H:%M}") for step in (1, 5, 15, 30)),
    *(("h", step, "{0.day} {1} {0:%H:%M}") for step in (1, 3, 6, 12)),
    *(("D", step, "{0.day} {1} {0.year}") for step in (1, 2, 7, 14)),
    *(("M", step, "{1} {0.year}") for step in (1, 2, 3, 6)),
]
"""The units and steps that dates are ticked in, finest first."""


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


def date_ticks(low: float, high: float, most: float) -> dict[float, str] | None:
    """None where whole years do, or where the calendar ends."""
    start, end = moment_of(low), moment_of(high)
    if start is None or end is None or (high - low) / most > 0.5:
        return None
    unit, step, pattern = next(
        (each for each in _CALENDAR if _YEARS[each[0]] * each[1] * most >= high - low), _CALENDAR[-1]
    )
    first, last = (int(np.datetime64(moment, unit).astype(int)) for moment in (start, end))  # type: ignore[call-overload]
    moments = np.arange(first - first % step, last + 1, step).astype(f"datetime64[{unit}]")
    labels = (
        pattern.format(moment, MONTHS[moment.month - 1][:3].capitalize())
        for moment in moments.astype("datetime64[s]").tolist()
    )
    return dict(zip(decimal_years(moments).tolist(), labels, strict=True))


def named_ticks(scale: Scale, low: float, high: float, pixels: float) -> dict[float, str] | None:
    if isinstance(scale, tuple):
        return dict(enumerate(scale))
    return date_ticks(low, high, max(pixels / 95, 2.5)) if scale == DATES else None


def paint_axes(
    surface: Surface,
    plot: Plot,
    theme: Theme,
    names: tuple[str, str],
    fixed: tuple[Mapping[float, str] | None, Mapping[float, str] | None] = (None, None),
    x_whole: bool = False,
    markup: Sequence[str] = ("", ""),
) -> None:
    rect, (left, right, bottom, top) = plot.rect, plot.bounds
    across, x_note = (log_ticks if plot.x_log else linear_ticks)(left, right, max(rect.width / 62, 3), x_whole)
    up, y_note = (log_ticks if plot.y_log else linear_ticks)(
        bottom, top, max(rect.height / (62 if rect.height > 260 else 30), 3)
    )
    if fixed[0] is not None:
        across, x_note = dict(fixed[0]), ""
    if fixed[1] is not None:
        up, y_note = dict(fixed[1]), ""

    if fixed[0] and len(across) > 1:
        # Long names are cut short, rather than left out.
        gap = np.abs(np.diff(plot.to_pixels([[value, 1] for value in sorted(across)])[:, 0])).min()
        across = {value: surface.elided(label, max(gap - 6, 60), SIZE) for value, label in across.items()}
    ticks, reached = [], -np.inf
    for value, label in sorted(across.items()):
        x, half = float(plot.to_pixels([value, 1])[0]), surface.width(label, SIZE) / 2
        if rect.left - 1 <= x <= rect.right + 1 and x - half > reached:
            ticks.append((x, rect.bottom, x, rect.bottom + 4))
            write(surface, min(x, rect.right + 12 - half), rect.bottom + 13, label, theme.muted, SIZE, align=0.5)
            reached = x + half + 4
    reached, widest, room = np.inf, 0.0, LEFT - (16 if names[1] or y_note else 6)
    gap = np.abs(np.diff(plot.to_pixels([[1, value] for value in sorted(up) or [1]])[:, 1])).min(initial=rect.height)
    upright = bool(fixed[1]) and gap > room + 20 and max(surface.width(label, SIZE) for label in up.values()) > room
    for value, label in sorted(up.items()):
        y = float(plot.to_pixels([1, value])[1])
        if rect.top - 1 <= y <= min(rect.bottom + 1, reached):
            ticks.append((rect.left - 4, y, rect.left, y))
            if upright:
                with surface.moved(rect.left - 13, y, turn=-90):
                    write(surface, 0, 0, surface.elided(label, gap - 6, SIZE), theme.muted, SIZE, align=0.5)
            else:
                label = surface.elided(label, room, SIZE)
                write(surface, rect.left - 6, y, label, theme.muted, SIZE, align=1)
            reached, widest = y - SIZE, max(widest, SIZE + 4 if upright else surface.width(label, SIZE))
    surface.segments(ticks, Pen(theme.muted))

    _write_name(surface, rect.centre[0], rect.bottom + 30, names[0], x_note, rect.width, markup[0], theme)
    with surface.moved(rect.left - min(widest + 20, LEFT - 2), rect.centre[1], turn=-90):
        _write_name(surface, 0, 0, names[1], y_note, rect.height + 30, markup[1], theme)


def _write_name(
    surface: Surface, x: float, y: float, name: str, note: str, room: float, markup: str, theme: Theme
) -> None:
    tail = f"  ({note})" if note else ""
    if markup:
        block = fitted_block(surface, markup + tail, room, 22, SIZE, align=0.5)
        surface.write_block(block, x, y - block.height / 2, theme.ink)
    else:
        sizes = range(SIZE, 6 if surface.vector else 9, -1)
        size = next((each for each in sizes if surface.width(name + tail, each) <= room), sizes[-1])
        name = (surface.elided(name, room - surface.width(tail, size), size) + tail).strip()
        write(surface, x, y, name, theme.ink, size, align=0.5)


def paint_border(surface: Surface, plot: Plot, theme: Theme) -> None:
    surface.box(plot.rect.grown(0.5), Pen(theme.rule))
