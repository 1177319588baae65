"""The shapes of markers, one for each class, and how each role of point looks."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from playground.core import Array
from playground.draw.theme import Theme, mixed

DIAMETER = 11.0
NODE_DIAMETER = 40.0


def _star(tips: int, outer: float, inner: float | None = None, turn: float = 0.0) -> Array:
    radii = np.tile([outer] if inner is None else [outer, inner], tips)
    angles = np.radians(turn) + 2 * np.pi * np.arange(len(radii)) / len(radii)
    return np.c_[radii * np.sin(angles), -radii * np.cos(angles)]


def _plus(reach: float, arm: float, turn: float = 0.0) -> Array:
    quarter = np.array([complex(arm, -reach), complex(arm, -arm), complex(reach, -arm)])
    corners = np.concatenate([quarter * 1j**index for index in range(4)]) * np.exp(1j * np.radians(turn))
    return np.c_[corners.real, corners.imag]


_DOME = np.c_[0.64 * np.cos(np.linspace(0, np.pi, 13)), 0.32 - 0.74 * np.sin(np.linspace(0, np.pi, 13))]
_HOURGLASS = np.array([[-0.5, -0.55], [0.5, -0.55], [0.12, 0], [0.5, 0.55], [-0.5, 0.55], [-0.12, 0]])
_BAR = np.array([[-0.68, -0.28], [0.68, -0.28], [0.68, 0.28], [-0.68, 0.28]])
_CHEVRON = np.array([[0, -0.65], [0.65, 0.55], [0, 0.2], [-0.65, 0.55]])
_OUTLINES = {
    1: _star(3, 0.7), 2: _star(4, 0.64, turn=45), 3: _star(4, 0.65), 4: _star(3, 0.7, turn=180),
    5: _star(5, 0.76, 0.38), 6: _plus(0.64, 0.21, 45), 7: _star(5, 0.58), 8: _star(3, 0.7, turn=90),
    9: _star(3, 0.7, turn=270), 10: _HOURGLASS, 11: _DOME, 12: _star(4, 0.8, 0.32), 13: _BAR,
    14: _HOURGLASS[:, ::-1], 15: -_DOME, 16: _BAR[:, ::-1], 17: _CHEVRON, 18: _star(6, 0.72, 0.4), 19: -_CHEVRON,
    "box": _star(4, 0.707, turn=45), "centre": _plus(0.5, 0.16), "cross": _plus(0.55, 0.12, 45),
    "mistake": _plus(0.55, 0.12, 45) + np.array([0.72, -0.72]),
    "star": _star(5, 0.55, 0.24),
}  # fmt: skip


class Symbol(NamedTuple):
    """A marker's whole look. It is hashable, so that it can name a sprite."""

    shape: int | str
    diameter: float
    fill: str | None
    edge: str
    edge_width: float
    opacity: float = 1.0

    @property
    def outline(self) -> Array | None:
        """Its corners about the origin, or None for a circle."""
        return _OUTLINES[self.shape] * self.diameter if self.shape in _OUTLINES else None


@lru_cache(maxsize=4096)
def symbol(theme: Theme, role: str, group: int = -1, size: float = 1.0, colour: str | None = None) -> Symbol:
    """The look of a point's role. `colour` overrides the group's, and keeps the group's shape."""
    own = colour or theme.group(group)
    inked = own if group >= 0 else theme.ink
    shape, thin = max(group, 0) % 20, min(size, 1.0)
    looks = {
        "data": (shape, DIAMETER, own, theme.paper, 0.9 * thin),
        "faded": (shape, DIAMETER * 0.85, own, theme.paper, 0.9 * thin, 0.25),
        "hollow": (shape, DIAMETER * 0.85, theme.paper, own, 1.6 * thin),
        "held": (shape, DIAMETER * 1.1, mixed(theme.paper, own, 0.45), theme.ink, 1.5 * thin),
        "sample": (shape, DIAMETER * 0.55, own, own, 0.3, 0.6),
        "dot": (0, 6.0, own if group >= 0 else theme.accent, theme.paper, 0.5),
        # In black, neighbouring rings would run together.
        "ring": (0, 17.0, None, inked, 0.7 * thin) if theme.is_print else (0, 20.0, None, inked, 1.4 * thin),
        "box": ("box", 15.5, None, inked, 0.7 * thin) if theme.is_print else ("box", 18.0, None, inked, 1.2 * thin),
        "active": (0, 24.0, None, theme.accent, 3.0),
        "selected": (0, 19.0, None, theme.accent, 2.0 * thin),
        "mistake": ("mistake", 10.0, theme.pen, theme.paper, 0.6 * thin),
        "centre": ("centre", 21.0, inked, theme.ink, 1.4),
        "star": ("star", 20.0, inked, theme.paper, 1.0),
        "grip": (0, 16.0, None, own if group >= 0 else theme.accent, 2.6),
        "swatch": ("box", 11.0, own, own, 1.0),
        "node": (0, NODE_DIAMETER, theme.paper, inked, 3.0),
    }
    look = Symbol(*looks[role])  # type: ignore[arg-type]
    return look._replace(diameter=round(look.diameter * size * 2) / 2, edge_width=round(look.edge_width, 1))


@lru_cache(maxsize=16)
def crowding(count: int, area: float = np.inf) -> float:
    """Markers shrink as the points multiply, and in a plot of less than the usual area."""
    small = float(np.clip(area / 220_000, 0.15, 1))
    return round(float(np.clip((300 * small**2 / max(count, 1)) ** 0.25, 0.35 if count > 1000 else 0.7, 1)), 1)
