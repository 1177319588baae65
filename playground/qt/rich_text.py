"""An author's text, with its mathematics typeset. Qt breaks the lines."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QTextCharFormat, QTextLayout, QTextOption
from PySide6.QtSvg import QSvgRenderer

from playground.draw.text import line_height, printable
from playground.engine.markup import Span, signed, spans
from playground.qt.lettering import font, utf16_length

FORMULA_SIZE, LONGEST_FORMULA = 17, 600
MATH_TO_TEXT = 1.12
"""The mathematics' letters are smaller than Inter's of the same size."""
_ROOM = "\u00a0"
"""It holds a formula's place in a line, widened to fit."""
_LINE_BREAK = "\u2028"


@lru_cache(maxsize=128)
def formula_svg(latex: str, colour: str, inline: bool) -> str:
    import ziamath

    # Qt draws garbage from the SVG 2 that is ziamath's default.
    ziamath.config.svg2 = False
    if not inline:
        # Without \limits, brackets round a sum that has one limit come out thousands of pixels tall.
        latex = re.sub(r"\\(sum|prod)(?=\s*[_^])", r"\g<0>\\limits", latex)
    return str(ziamath.Latex(signed(latex), size=FORMULA_SIZE, color=colour, inline=inline).svg())


@lru_cache(maxsize=48)
def typeset(latex: str, colour: str, inline: bool = False) -> QSvgRenderer:
    drawing = formula_svg(latex, colour, inline)
    # In a PDF, Qt outlines a shape that has no stroke, which makes every letter bold.
    return QSvgRenderer(drawing.replace("<path ", '<path stroke="#000" stroke-opacity="0" ').encode())


@lru_cache(maxsize=256)
def _flaw(latex: str) -> str:
    from ziamath.zmath import tex2mml

    bare = re.sub(r"\\.", "", latex)
    if len(latex) > LONGEST_FORMULA:
        return f"it is longer than {LONGEST_FORMULA} characters"
    if bare.count("{") != bare.count("}"):
        return "its braces do not match"
    try:
        # A command that it does not know is passed on as a name.
        if unknown := re.search(r">(\\[a-zA-Z]+)<", tex2mml(latex)):
            return f"{unknown[1]} is not a known command"
        return "" if typeset(latex, "#000000", True).viewBoxF().isValid() else "it draws nothing"
    except Exception:  # The parser has an exception of its own for each kind of mistake.
        return "a part of it is missing or out of place"


def bad_formulas(text: str) -> Iterator[str]:
    """A sentence for each."""
    for span in spans(text):
        if span.is_formula and (flaw := _flaw(span.text)):
            yield f"The formula ${span.text[:60]}$ is shown as typed, because {flaw}."


def shown_spans(text: str) -> list[Span]:
    return [
        span._replace(text=f"${span.text}$", is_formula=False) if span.is_formula and _flaw(span.text) else span
        for span in spans(text)
    ]


class _Formula(NamedTuple):
    latex: str
    place: int
    box: QRectF
    """About the start of its baseline."""


class RichText:
    def __init__(self, text: str, width: float, size: int, bold: bool = False, align: float = 0.0) -> None:
        self._formulas: list[_Formula] = []
        self._layout = layout = QTextLayout()
        layout.setFont(font(size, bold))
        self._fill(text, width, size, bold)
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        self.width = self.height = 0.0
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            boxes = [each.box for each in self._formulas if 0 <= each.place - line.textStart() < line.textLength()]
            above = max([line_height(size) / 2 + 0.36 * size, *(1 - box.top() for box in boxes)])
            below = max([line_height(size) / 2 - 0.36 * size, *(box.bottom() for box in boxes)])
            line.setPosition(QPointF(-align * line.naturalTextWidth(), self.height + above - line.ascent()))
            self.width, self.height = max(self.width, line.naturalTextWidth()), self.height + above + below
        layout.endLayout()

    def _fill(self, text: str, width: float, size: int, bold: bool) -> None:
        whole, ranges = "", []
        for span in shown_spans(text):
            face, place = font(size, bold or span.bold), utf16_length(whole)
            face.setItalic(span.italic)
            if span.is_formula:
                box = typeset(span.text, "#000000", True).viewBoxF()
                scale = min(MATH_TO_TEXT * size / FORMULA_SIZE, width / box.width())
                box = QRectF(0, box.top() * scale, box.width() * scale, box.height() * scale)
                self._formulas.append(_Formula(span.text, place, box))
                room = QFontMetricsF(face).horizontalAdvance(_ROOM)
                face.setLetterSpacing(face.SpacingType.AbsoluteSpacing, box.width() - room)
            whole += _ROOM if span.is_formula else printable(span.text).replace("\n", _LINE_BREAK)
            ranges.append(part := QTextLayout.FormatRange())
            look = QTextCharFormat()
            look.setFont(face)
            part.start, part.length, part.format = place, utf16_length(whole) - place, look
        self._layout.setText(whole)
        self._layout.setFormats(ranges)

    def paint(self, painter: QPainter, x: float, top: float, colour: str) -> None:
        painter.setPen(QColor(colour))
        self._layout.draw(painter, QPointF(x, top))
        for formula in self._formulas:
            line = self._layout.lineForTextPosition(formula.place)
            left = min(line.cursorToX(place)[0] for place in (formula.place, formula.place + 1))  # type: ignore[index]
            box = formula.box.translated(x + left, top + line.y() + line.ascent())
            typeset(formula.latex, colour, True).render(painter, box)


rich_text = lru_cache(maxsize=128)(RichText)
