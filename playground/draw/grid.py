"""A sweep or a comparison as one figure: panels of one size, which share their axes."""

import math
from dataclasses import dataclass

from playground.draw import axes
from playground.draw.layout import PaneLayout, Style, title_height
from playground.draw.rect import Rect

BETWEEN = 10.0
LEAST_PANEL, ROOMY_PANEL = 20, 60
"""A panel that is not roomy leaves its score out."""


@dataclass(frozen=True)
class Grid:
    titles: tuple[str, ...] = ()
    """With none, each panel has its algorithm's."""
    columns: int | None = None
    """With none, as many as make the panels largest."""


def panel_size(area: Rect, panels: int, columns: int, style: Style) -> tuple[float, float]:
    rows, (left, bottom) = math.ceil(panels / columns), _margins(style)
    width = (area.width - left - BETWEEN * (columns - 1)) / columns
    height = (area.height - bottom) / rows - _heading(style) - 4
    return style.shaped(max(width, LEAST_PANEL), max(height, LEAST_PANEL), slack=1.15)


def _margins(style: Style) -> tuple[float, float]:
    return (axes.LEFT, axes.BOTTOM) if style.axes else (8, 4)


def _heading(style: Style) -> float:
    return title_height(style) + 19 * style.score_line


def best_columns(area: Rect, panels: int, style: Style) -> int:
    def merit(columns: int) -> float:
        return math.prod(panel_size(area, panels, columns, style)) * (1 if panels % columns == 0 else 0.8)

    return max(range(panels, 0, -1), key=merit)


def lay_out_grid(area: Rect, panels: int, columns: int, style: Style) -> tuple[list[PaneLayout], float]:
    """The panels, and where the last row ends."""
    (width, height), (left, bottom) = map(int, panel_size(area, panels, columns, style)), _margins(style)
    pitch, rows = height + _heading(style) + 4, math.ceil(panels / columns)
    start = area.left + (area.width + left - columns * (width + BETWEEN) + BETWEEN) // 2
    top = area.top + (area.height - bottom - rows * pitch) // 2
    layouts = []
    for place in range(panels):
        row, column = divmod(place, columns)
        cell = Rect(start + column * (width + BETWEEN), top + row * pitch, width, pitch - 4)
        title, rest = cell.split_down(title_height(style))
        score, plot = rest.split_down(19 * style.score_line)
        nothing = Rect(*plot[:3], 0)
        labelled = place + columns >= panels, column == 0
        layouts.append(PaneLayout(cell, title, score, nothing, nothing, nothing, plot, (), labelled))
    return layouts, top + rows * pitch + bottom
