"""Typeset formulas."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QFrame

from playground.qt.rich_text import typeset

GAP = 8


class Formulas(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setAccessibleName("Formulas")
        self._lines: list[QSvgRenderer] = []
        self._scale = 1.0

    def show_formulas(self, formulas: Sequence[str], colour: str, scale: float) -> None:
        self._lines, self._scale = [typeset(latex, colour) for latex in formulas], scale
        self.setAccessibleDescription("; ".join(formulas))
        self.setVisible(bool(formulas))
        self._fit()

    def _sizes(self) -> list[QSize]:
        room = max(self.width() - 2 * GAP, 20)
        return [
            line.defaultSize() * min(self._scale, room / max(line.defaultSize().width(), 1)) for line in self._lines
        ]

    def _fit(self) -> None:
        self.setFixedHeight(sum(size.height() + GAP for size in self._sizes()) + GAP + 4)
        self.update()

    def resizeEvent(self, event: object) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        top = GAP + 2
        with QPainter(self) as painter:
            for line, size in zip(self._lines, self._sizes(), strict=True):
                line.render(painter, QRectF((self.width() - size.width()) / 2, top, size.width(), size.height()))
                top += size.height() + GAP
