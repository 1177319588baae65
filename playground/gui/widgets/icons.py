"""Icons, drawn in the theme's colours."""

from functools import lru_cache
from pathlib import Path

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QCursor, QIcon, QPainter, QPen, QPixmap
from PySide6.QtSvg import QSvgRenderer

from playground.draw.symbols import symbol
from playground.draw.theme import Theme
from playground.qt.scatter import sprite

_SOLID = 'fill="currentColor"'
_DRAWINGS = {
    "add": f'<circle cx="8" cy="12" r="3.2" {_SOLID}/><path d="M15 2.5v6M12 5.5h6"/>',
    "spray": "".join(
        f'<circle cx="{x}" cy="{y}" r="0.9" {_SOLID}/>'
        for x, y in ((10, 10), (4, 7), (9, 4), (15, 6), (16, 12), (11, 16), (5, 14))
    ),
    "select": '<rect x="3" y="3" width="14" height="14" rx="1" stroke-dasharray="2 3.6"/>',
    "erase": '<path d="M7 16.5l-4.5-4.5 9-9 6 6-7.5 7.5zM6.5 8l6 6M10 16.5h7"/>',
    "probe": '<circle cx="10" cy="10" r="5"/><path d="M10 2v5M10 13v5M2 10h5M13 10h5"/>',
    "pan": '<path d="M10 2v16M2 10h16M8 4l2-2 2 2M8 16l2 2 2-2M4 8l-2 2 2 2M16 8l2 2-2 2"/>',
    "play": f'<path d="M7 4.5l9 5.5-9 5.5z" {_SOLID}/>',
    "pause": f'<path d="M6 5h2v10H6zM12 5h2v10h-2z" {_SOLID}/>',
    "back": '<path d="M12.5 5l-5 5 5 5"/>',
    "forward": '<path d="M7.5 5l5 5-5 5"/>',
    "up": '<path d="M5 12.5l5-5 5 5"/>',
    "down": '<path d="M5 7.5l5 5 5-5"/>',
    "table": '<path d="M3 4h14v12H3zM3 8h14M3 12h14M8.5 4v12"/>',
    "gallery": '<path d="M4 4h4.5v4.5H4zM11.5 4H16v4.5h-4.5zM4 11.5h4.5V16H4zM11.5 11.5H16V16h-4.5z"/>',
    "folded": f'<path d="M8 6.5l4.5 3.5L8 13.5z" {_SOLID}/>',
    "unfolded": f'<path d="M6.5 8l3.5 4.5L13.5 8z" {_SOLID}/>',
    "pen": '<path d="M3.5 16.5l1-4 9-9 3 3-9 9zM11.5 5.5l3 3"/>',
    "arrow": '<path d="M4 16L16 4M9 4h7v7"/>',
    "note": '<path d="M4.5 6.5V4h11v2.5M10 4v12M7.5 16h5"/>',
    "pointer": f'<circle cx="10" cy="10" r="2" {_SOLID}/><path d="M10 2.5v2M10 15.5v2M2.5 10h2M15.5 10h2'
    'M4.7 4.7l1.4 1.4M13.9 13.9l1.4 1.4M4.7 15.3l1.4-1.4M13.9 6.1l1.4-1.4"/>',
    "clear": '<path d="M4 6h12M8 6V3.5h4V6M5.5 6l1 10.5h7l1-10.5"/>',
    "close": '<path d="M6 6l8 8M14 6l-8 8"/>',
}


@lru_cache(maxsize=128)
def icon(name: str, colour: str) -> QIcon:
    drawing = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 20 20"><g fill="none" stroke="currentColor" '
        f'stroke-width="1.6" stroke-linecap="round" stroke-linejoin="round">{_DRAWINGS[name]}</g></svg>'
    )
    pixmap = QPixmap(60, 60)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(drawing.replace("currentColor", colour).encode()).render(painter)
    return QIcon(pixmap)


@lru_cache(maxsize=64)
def group_icon(theme: Theme, group: int) -> QIcon:
    """The marker that the canvas draws for a group."""
    return QIcon(sprite(symbol(theme, "data", group, 1.4), 3.0))


def application_icon() -> QIcon:
    return QIcon(str(Path(__file__).parents[1] / "icon.png"))


@lru_cache(maxsize=8)
def ring_cursor(radius: int) -> QCursor:
    pixmap = QPixmap(2 * radius + 4, 2 * radius + 4)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for colour, width in (("white", 3), ("black", 1)):
            painter.setPen(QPen(QColor(colour), width))
            painter.drawEllipse(QPointF(radius + 2, radius + 2), radius, radius)
    return QCursor(pixmap)
