"""What an exported figure looks like. This module loads no Qt, so the command line can check options first."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from playground.core import PlaygroundError
from playground.core.number_kinds import is_real
from playground.engine.house_style import HouseStyle

MAX_SIDE, MAX_PIXELS, MIN_SIDE = 8192, 8192 * 4608, 64
MAX_WORDS = 2000
BACKGROUNDS = ("light", "dark", "transparent", "print")
PARTS = ("title", "caption", "hyperparameters", "legend", "axes", "charts")
FORMATS = ("png", "svg", "pdf", "gif", "mp4", "pptx", "html")
ANIMATED = ("gif", "mp4", "pptx", "html")
"""The formats that hold the whole run unless one step is asked for."""
_SLIDE_AREA = 1024 * 576
INCHES = {"cm": 1 / 2.54, "mm": 1 / 25.4, "in": 1.0}
USUAL_TYPE = 12
"""The logical pixels of the ticks' and the legend's type, which `font_size` gives in points."""


def size_on_paper(text: str) -> tuple[float, float, str] | None:
    """The width, the height and the unit of such a text as 12x8cm."""
    found = re.fullmatch(r"(\d+\.?\d*) ?[x×] ?(\d+\.?\d*) ?(cm|mm|in)", text.strip().lower().replace(",", "."))
    return (float(found[1]), float(found[2]), found[3]) if found else None


def export_format(path: Path) -> str:
    kind = path.suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        raise PlaygroundError(
            f"“{path.name}” names no format. End it in one of: {', '.join(f'.{each}' for each in FORMATS)}."
        )
    return kind


@dataclass(frozen=True)
class ExportOptions:
    size: tuple[int, int] | str = (1920, 1080)
    """Pixels, or a size on paper: "12x8cm", "5x3in"."""
    background: str = "light"
    text_size: float = 1.0
    title: bool = True
    caption: bool = True
    equation: bool | None = None
    """If not given, it comes and goes with the caption."""
    hyperparameters: bool = False
    legend: bool = True
    axes: bool = True
    charts: bool = True
    embed_scene: bool = False
    """A PNG, a deck or a page then carries its scene, with every point, so that opening it restores the playground."""
    title_text: str = ""
    """The user's own, as markup. A text given as the `title` or the `caption` comes here."""
    caption_text: str = ""
    font_size: float = 8.5
    """On paper, in points. The smallest type is five sixths of it."""
    dpi: float = 300
    chart: str = ""
    """The id or the title of a chart to export alone."""
    colours: Sequence[str] = ()
    """These four are as in a `HouseStyle`."""
    pens: Sequence[str] = ()
    marker_size: float = 1.0
    letter: str = ""

    def __post_init__(self) -> None:
        vars(self).update(colours=self.house.colours, pens=self.house.pens)
        for part in ("title", "caption"):
            if isinstance(given := getattr(self, part), str):
                vars(self).update({part: bool(given), f"{part}_text": given})
            if not isinstance(text := getattr(self, f"{part}_text"), str) or len(text) > MAX_WORDS:
                raise PlaygroundError(f"A {part} is a text of up to {MAX_WORDS:,} characters.")
        for name, value, low, high in (("type size", self.font_size, 4, 36), ("resolution", self.dpi, 72, 1200)):
            if not is_real(value) or not low <= value <= high:
                raise PlaygroundError(f"The {name} is from {low} to {high}, not {value}.")
        try:
            width, height = self.pixels
        except (TypeError, ValueError, OverflowError):
            raise PlaygroundError(
                "Give the size as a width and a height in pixels, such as (1920, 1080), or as 12x8cm."
            ) from None
        if not (MIN_SIDE <= width <= MAX_SIDE and MIN_SIDE <= height <= MAX_SIDE and width * height <= MAX_PIXELS):
            raise PlaygroundError(
                f"A picture of {width}×{height} is out of range. Each side is {MIN_SIDE} to {MAX_SIDE} pixels, "
                "and the whole is at most 8K (8192×4608)."
            )
        if not self.inches:
            object.__setattr__(self, "size", (width, height))
        if self.background not in BACKGROUNDS:
            raise PlaygroundError(f"The background is one of {', '.join(BACKGROUNDS)}, not {self.background}.")
        if not is_real(self.text_size) or not 0.5 <= self.text_size <= 2:
            raise PlaygroundError(f"The text size is a factor from 0.5 to 2, not {self.text_size}.")

    @property
    def house(self) -> HouseStyle:
        return HouseStyle(self.colours, self.pens, self.marker_size, self.letter)  # type: ignore[arg-type]

    def in_style(self, house: HouseStyle) -> "ExportOptions":
        return replace(self, colours=house.colours, pens=house.pens, marker_size=house.marker_size, letter=house.letter)

    @property
    def inches(self) -> tuple[float, float] | None:
        paper = size_on_paper(self.size) if isinstance(self.size, str) else None
        return paper and (paper[0] * INCHES[paper[2]], paper[1] * INCHES[paper[2]])

    @property
    def pixels(self) -> tuple[int, int]:
        if inches := self.inches:
            return round(inches[0] * self.dpi), round(inches[1] * self.dpi)
        width, height = map(int, self.size)
        return width, height

    @property
    def scale(self) -> float:
        """Pixels to a logical pixel. On a screen the logical area is fixed, so every size keeps its proportions."""
        if self.inches:
            return self.dpi / 72 * self.font_size / USUAL_TYPE
        return math.sqrt(math.prod(self.pixels) / _SLIDE_AREA) * self.text_size

    @property
    def logical_size(self) -> tuple[float, float]:
        return self.pixels[0] / self.scale, self.pixels[1] / self.scale

    def at_most(self, width: float, height: float) -> "ExportOptions":
        """The same picture, in no more pixels than these."""
        shrink = min(width / self.pixels[0], height / self.pixels[1], 1)
        if self.inches:
            return replace(self, dpi=max(self.dpi * shrink, 72))
        across, down = (max(int(side * shrink), MIN_SIDE) for side in self.pixels)
        return replace(self, size=(across, down))
