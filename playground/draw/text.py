"""Plain text. Nothing here reads markup, so a class named <b>& stays what it is."""

from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from playground.draw.theme import font

# XML, and so SVG and PowerPoint, cannot hold control characters.
_CONTROLS = {code: " " for code in (*range(32), 0xFFFE, 0xFFFF) if code != 10}


def printable(text: str) -> str:
    return text.translate(_CONTROLS)


@lru_cache(maxsize=64)
def _face(size: int, bold: bool) -> tuple[QFont, QFontMetricsF]:
    face = font(size, bold)
    return face, QFontMetricsF(face)


@lru_cache(maxsize=4096)
def text_width(text: str, size: int, bold: bool = False) -> float:
    return max(_face(size, bold)[1].horizontalAdvance(line) for line in printable(text).split("\n"))


def line_height(size: int) -> float:
    return size * 1.28


def elided(text: str, width: float, size: int, bold: bool = False) -> str:
    text = " ".join(printable(text).split("\n"))
    if text_width(text, size, bold) <= width:
        return text
    return _face(size, bold)[1].elidedText(text, Qt.TextElideMode.ElideRight, width)


def wrapped(text: str, width: float, size: int, bold: bool = False) -> list[str]:
    lines: list[str] = []
    for word in printable(text).split():
        if lines and text_width(f"{lines[-1]} {word}", size, bold) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(elided(word, width, size, bold))
    return lines


def write(
    painter: QPainter, x: float, y: float, text: str, colour: str, size: int, bold: bool = False, align: float = 0.0
) -> None:
    """Lines centred on `y`. `align` is 0 to start at `x`, 0.5 to centre on it and 1 to end at it."""
    painter.setFont(_face(size, bold)[0])
    painter.setPen(QColor(colour))
    lines = printable(text).split("\n")
    for index, line in enumerate(lines):
        baseline = y + 0.36 * size + (index - (len(lines) - 1) / 2) * line_height(size)
        painter.drawText(QPointF(x - align * text_width(line, size, bold), baseline), line)


def write_fitted(
    painter: QPainter, rect: QRectF, text: str, colour: str, size: int, bold: bool = False, align: float = 0.0
) -> None:
    """Wrapped, and made smaller if that is what it takes to show it all."""
    for trial in range(size, 9, -1):
        lines, room = wrapped(text, rect.width(), trial, bold), max(int(rect.height() / line_height(trial)), 1)
        if len(lines) <= room:
            break
    else:
        lines[room - 1 :] = [elided(" ".join(lines[room - 1 :]), rect.width(), trial, bold)]
    write(painter, rect.left() + align * rect.width(), rect.center().y(), "\n".join(lines), colour, trial, bold, align)
