"""Colours."""

import colorsys
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from playground.engine.house_style import HouseStyle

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
    other_pens: tuple[str, str] = ("#1b7f3b", "#1b2130")
    marker_size: float = 1.0
    is_print: bool = False
    least_scale: float = 0.5
    """To which a crowded legend may shrink."""

    @property
    def pens(self) -> tuple[str, ...]:
        return self.pen, *self.other_pens

    def group(self, index: int) -> str:
        return self.neutral if index < 0 else self.groups[index % len(self.groups)]

    def lettering(self, index: int) -> str:
        """A group's colour, moved towards the ink as far as it takes to read small type in it."""
        return _legible(self.group(index), self.ink, self.paper)


@lru_cache(maxsize=16)
def in_house_style(theme: Theme, house: HouseStyle) -> Theme:
    """A page in grey stays grey."""
    if house == HouseStyle():
        return theme
    colours, pens = ((), ()) if theme.is_print else (house.colours, house.pens)
    pen, second, third = *pens, *theme.pens[len(pens) :]
    groups = (*colours, *(colour for colour in theme.groups[len(colours) :] + theme.groups if colour not in colours))
    return replace(
        theme, groups=groups[: len(theme.groups)], pen=pen, other_pens=(second, third), marker_size=house.marker_size
    )


def _parts(colour: str) -> bytes:
    return bytes.fromhex(colour[1:])


def rgb(colour: str) -> int:
    return int(colour[1:], 16)


def contrast(one: str, other: str) -> float:
    """As WCAG defines it, from 1 to 21."""

    def luminance(colour: str) -> float:
        parts = [part / 255 for part in _parts(colour)]
        linear = [part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    return max(luminance(one), luminance(other)) / min(luminance(one), luminance(other))


def mixed(one: str, other: str, share: float) -> str:
    pairs = zip(_parts(one), _parts(other), strict=True)
    return "#" + bytes(round(start + share * (end - start)) for start, end in pairs).hex()


@cache
def _legible(colour: str, ink: str, paper: str) -> str:
    # More than the usual 4.5, since the words may stand on a tinted region.
    return next(each for step in range(21) if contrast(each := mixed(colour, ink, step / 20), paper) >= 5.5)


def _lifted(colour: str) -> str:
    hue, lightness, saturation = colorsys.rgb_to_hls(*(part / 255 for part in _parts(colour)))
    lifted = colorsys.hls_to_rgb(hue, max(lightness, 0.42 + lightness / 4), saturation)
    return "#" + bytes(round(255 * part) for part in lifted).hex()


LIGHT = Theme(
    "#ffffff", "#f5f6f8", "#1b2130", "#5f687c", "#dde0e7", "#3145c6", "#e4e7fb", "#6b7489", _GROUPS, "#d1293f"
)
DARK = Theme(
    "#161a22", "#1f2430", "#eceff5", "#a3acbe", "#394052", "#9aa8ff", "#303760", "#a3acbe",
    tuple(map(_lifted, _GROUPS)), "#ff7b8a", ("#6fdc8c", "#eceff5"),
)  # fmt: skip
PRINT = Theme(
    "#ffffff", "#f5f5f5", "#000000", "#555555", "#cccccc", "#333333", "#e8e8e8", "#666666",
    tuple(("#000000", "#787878", "#3c3c3c", "#5c5c5c")[at % 4] for at in range(len(_GROUPS))), "#000000",
    ("#000000", "#000000"), is_print=True,
)  # fmt: skip
