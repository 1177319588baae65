"""The bundled typeface, and the measures of plain text in it."""

from functools import cache, lru_cache
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF, QTextLayout, QTextOption

from playground.draw.text import printable


@cache
def _family() -> str:
    """The bundled typeface makes a figure the same on every machine, and on one with no fonts at all."""
    for path in (Path(__file__).parent / "fonts").glob("*.otf"):
        QFontDatabase.addApplicationFont(str(path))
    return "Inter"


def font(pixels: int, bold: bool = False) -> QFont:
    result = QFont(_family())
    result.setPixelSize(pixels)
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    # Hinting would change a label's width with the scale.
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    # Beside a digit the typeface would swap = and − for raised forms, which a PDF cannot give back as text.
    result.setFeature(QFont.Tag("calt"), 0)
    return result


@lru_cache(maxsize=64)
def face(size: int, bold: bool) -> tuple[QFont, QFontMetricsF]:
    return (made := font(size, bold)), QFontMetricsF(made)


@lru_cache(maxsize=4096)
def text_width(text: str, size: int, bold: bool = False) -> float:
    return max(face(size, bold)[1].horizontalAdvance(line) for line in printable(text).split("\n"))


def elided(text: str, width: float, size: int, bold: bool = False) -> str:
    text = " ".join(printable(text).split("\n"))
    if text_width(text, size, bold) <= width:
        return text
    return face(size, bold)[1].elidedText(text, Qt.TextElideMode.ElideRight, width)


def utf16_length(text: str) -> int:
    """How Qt counts."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def wrapped(text: str, width: float, size: int, bold: bool = False) -> list[str]:
    text = " ".join(printable(text).split("\n"))
    return [text] * bool(text) if text_width(text, size, bold) <= width else list(_broken(text, width, size, bold))


@lru_cache(maxsize=512)
def _broken(text: str, width: float, size: int, bold: bool) -> tuple[str, ...]:
    layout, option, units = QTextLayout(text, face(size, bold)[0]), QTextOption(), text.encode("utf-16-le")
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.beginLayout()
    lines = []
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        lines.append(units[2 * line.textStart() : 2 * (line.textStart() + line.textLength())].decode("utf-16-le"))
    layout.endLayout()
    return tuple(each.rstrip() for each in lines)
