"""Plain text. Nothing here reads markup, so a class named <b>& stays what it is."""

from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QTextLayout, QTextOption

from playground.draw.theme import font

# XML, and so SVG and PowerPoint, cannot hold control characters.
_CONTROLS = {code: " " for code in (*range(32), *range(0xD800, 0xE000), 0xFFFE, 0xFFFF) if code != 10}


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


def utf16_length(text: str) -> int:
    """How Qt counts."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def wrapped(text: str, width: float, size: int, bold: bool = False) -> list[str]:
    text = " ".join(printable(text).split("\n"))
    return [text] * bool(text) if text_width(text, size, bold) <= width else list(_broken(text, width, size, bold))


@lru_cache(maxsize=512)
def _broken(text: str, width: float, size: int, bold: bool) -> tuple[str, ...]:
    layout, option, units = QTextLayout(text, _face(size, bold)[0]), QTextOption(), text.encode("utf-16-le")
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.beginLayout()
    lines = []
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        lines.append(units[2 * line.textStart() : 2 * (line.textStart() + line.textLength())].decode("utf-16-le"))
    layout.endLayout()
    return tuple(each.rstrip() for each in lines)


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
