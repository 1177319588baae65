"""Colours and type."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from PySide6.QtGui import QColor, QFont, QFontDatabase

# Okabe and Ito's colours come first, then Paul Tol's. No twenty colours suit every eye, so shapes differ as well.
_GROUPS = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#332288", "#999933", "#882255", "#44aa99",
    "#aa4499", "#117733", "#cc6677", "#663d00", "#6699cc", "#ccbb44", "#004488", "#ee8866", "#8877dd", "#555555",
)  # fmt: skip


@dataclass(frozen=True)
class Theme:
    paper: str
    panel: str
    ink: str
    muted: str
    rule: str
    accent: str
    wash: str
    """A pale accent, behind what is chosen."""
    neutral: str
    """A point with no class."""
    groups: tuple[str, ...]
    pen: str
    """A presenter's ink, and a mistake's cross."""
    is_print: bool = False
    least_scale: float = 0.5
    """To which a crowded legend may shrink."""

    def group(self, index: int) -> str:
        return self.neutral if index < 0 else self.groups[index % len(self.groups)]

    def lettering(self, index: int) -> str:
        """A group's colour, moved towards the ink as far as it takes to read small type in it."""
        return _legible(self.group(index), self.ink, self.paper)


def contrast(one: str, other: str) -> float:
    """As WCAG defines it, from 1 to 21."""

    def luminance(colour: str) -> float:
        parts = (QColor(colour).redF(), QColor(colour).greenF(), QColor(colour).blueF())
        linear = [part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    return max(luminance(one), luminance(other)) / min(luminance(one), luminance(other))


def mixed(one: str, other: str, share: float) -> str:
    first, second = QColor(one), QColor(other)
    pairs = ((first.red(), second.red()), (first.green(), second.green()), (first.blue(), second.blue()))
    return QColor(*(round(start + share * (end - start)) for start, end in pairs)).name()


@cache
def _legible(colour: str, ink: str, paper: str) -> str:
    # More than the usual 4.5, since the words may stand on a tinted region.
    return next(each for step in range(21) if contrast(each := mixed(colour, ink, step / 20), paper) >= 5.5)


def _lifted(colour: str) -> str:
    hue, saturation, lightness = QColor(colour).hslHueF(), QColor(colour).hslSaturationF(), QColor(colour).lightnessF()
    return QColor.fromHslF(hue, saturation, max(lightness, 0.42 + lightness / 4)).name()


LIGHT = Theme(
    "#ffffff", "#f5f6f8", "#1b2130", "#5f687c", "#dde0e7", "#3145c6", "#e4e7fb", "#6b7489", _GROUPS, "#d1293f"
)
DARK = Theme(
    "#161a22", "#1f2430", "#eceff5", "#a3acbe", "#394052", "#9aa8ff", "#303760", "#a3acbe",
    tuple(map(_lifted, _GROUPS)), "#ff7b8a",
)  # fmt: skip
PRINT = Theme(
    "#ffffff", "#f5f5f5", "#000000", "#555555", "#cccccc", "#333333", "#e8e8e8", "#666666",
    tuple(("#000000", "#787878", "#3c3c3c", "#5c5c5c")[at % 4] for at in range(len(_GROUPS))), "#000000", is_print=True,
)  # fmt: skip


def tint(colour: str, opacity: float = 1.0) -> QColor:
    result = QColor(colour)
    result.setAlphaF(min(max(opacity, 0.0), 1.0))
    return result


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
