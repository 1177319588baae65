"""What an exported figure looks like. This module loads no Qt, so the command line can check options first."""

import math
from dataclasses import dataclass
from pathlib import Path

from playground.core import PlaygroundError
from playground.core.numbers import is_real

MAX_SIDE, MAX_PIXELS, MIN_SIDE = 8192, 8192 * 4608, 64
BACKGROUNDS = ("light", "dark", "transparent")
PARTS = ("title", "caption", "hyperparameters", "legend", "axes", "charts")
FORMATS = ("png", "svg", "pdf", "gif", "mp4", "pptx")
ANIMATED = ("gif", "mp4", "pptx")
"""The formats that hold the whole run unless one step is asked for."""
_SLIDE_AREA = 1024 * 576


def export_format(path: Path) -> str:
    kind = path.suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        raise PlaygroundError(
            f"“{path.name}” names no format. End it in one of: {', '.join(f'.{each}' for each in FORMATS)}."
        )
    return kind


@dataclass(frozen=True)
class ExportOptions:
    size: tuple[int, int] = (1920, 1080)
    background: str = "light"
    text_size: float = 1.0
    title: bool = True
    caption: bool = True
    hyperparameters: bool = False
    legend: bool = True
    axes: bool = True
    charts: bool = True
    embed_scene: bool = True
    """A PNG carries its scene, data included, so that opening it restores the playground."""

    def __post_init__(self) -> None:
        try:
            width, height = (int(side) for side in self.size)
        except (TypeError, ValueError, OverflowError):
            raise PlaygroundError("Give the size as a width and a height in pixels, such as (1920, 1080).") from None
        if not (MIN_SIDE <= width <= MAX_SIDE and MIN_SIDE <= height <= MAX_SIDE and width * height <= MAX_PIXELS):
            raise PlaygroundError(
                f"A picture of {width}×{height} is out of range. Each side is {MIN_SIDE} to {MAX_SIDE} pixels, "
                "and the whole is at most 8K (8192×4608)."
            )
        object.__setattr__(self, "size", (width, height))
        if self.background not in BACKGROUNDS:
            raise PlaygroundError(f"The background is one of {', '.join(BACKGROUNDS)}, not {self.background}.")
        if not is_real(self.text_size) or not 0.5 <= self.text_size <= 2:
            raise PlaygroundError(f"The text size is a factor from 0.5 to 2, not {self.text_size}.")

    @property
    def scale(self) -> float:
        """Pixels to a logical pixel. The logical area is fixed, so every size keeps the same proportions."""
        return math.sqrt(self.size[0] * self.size[1] / _SLIDE_AREA) * self.text_size

    @property
    def logical_size(self) -> tuple[float, float]:
        return self.size[0] / self.scale, self.size[1] / self.scale
