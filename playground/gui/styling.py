"""The widgets' look, made from the figure's theme."""

from contextlib import suppress
from pathlib import Path
from string import Template

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from playground.draw.theme import DARK, LIGHT, Theme
from playground.gui.preferences import recall, remember, remembered_house
from playground.interaction.display import Display
from playground.qt.lettering import font

THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}
SIZES = {"small": 11, "body": 13, "medium": 15, "large": 17, "value": 56, "wide_value": 84, "pinned_value": 76}
SMALLEST_TEXT, LARGEST_TEXT = 0.8, 1.6
_HERE = Path(__file__).parent


def theme_named(name: str) -> Theme:
    dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark if name == "system" else name == "dark"
    return DARK if dark else LIGHT


def style_sheet(theme: Theme, text_size: float) -> str:
    sizes = {name: f"{round(pixels * text_size)}px" for name, pixels in SIZES.items()}
    sizes["bar"] = f"{round(13 * min(text_size, max(text_size / 1.3, 1)))}px"
    tick = (_HERE / f"tick-{'dark' if theme is DARK else 'light'}.svg").as_posix()
    return Template((_HERE / "style.qss").read_text(encoding="utf-8")).substitute(
        vars(theme) | sizes, tick=tick, arrow=(_HERE / "arrow.svg").as_posix()
    )


def palette(theme: Theme) -> QPalette:
    """Every role is set, so that nothing of a dark desktop shows through a light theme, or the other way round."""
    result, role = QPalette(QColor(theme.paper), QColor(theme.panel)), QPalette.ColorRole
    for colour, roles in {
        theme.ink: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        theme.paper: (role.Base, role.HighlightedText, role.ToolTipBase),
        theme.panel: (role.AlternateBase,),
        theme.accent: (role.Highlight, role.Link, role.Accent),
        theme.muted: (role.PlaceholderText,),
    }.items():
        for each in roles:
            result.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        result.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.muted))
    return result


class Appearance(QObject):
    """The theme and the text size that the user has chosen."""

    def __init__(self, window: QWidget, display: Display) -> None:
        super().__init__(window)
        self._window, self._display, self.theme_name, self._text_size = window, display, recall("theme", "system"), 1.0
        with suppress(ValueError):
            self._text_size = min(max(SMALLEST_TEXT, float(recall("text size", "1"))), LARGEST_TEXT)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._on_scheme)
        display.set_house(remembered_house())
        self.restyle()

    def _on_scheme(self) -> None:
        self.restyle()

    def restyle(self, enlargement: float | None = None) -> None:
        theme, enlargement = theme_named(self.theme_name), enlargement or self._display.enlargement
        QApplication.setFont(font(round(13 * self._text_size)))
        QApplication.setPalette(palette(theme))
        self._window.setStyleSheet(style_sheet(theme, self._text_size * enlargement))
        self._display.restyle(theme, self._text_size, enlargement)

    def set_theme(self, name: str) -> None:
        self.theme_name = name
        remember("theme", name)
        self.restyle()

    def set_text_size(self, size: float) -> None:
        self._text_size = round(min(max(size, SMALLEST_TEXT), LARGEST_TEXT), 1)
        remember("text size", str(self._text_size))
        self.restyle()
