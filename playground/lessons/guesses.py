"""A prediction on the canvas: the truth that the model draws, and how near a guess comes to it."""

from collections.abc import Sequence

import numpy as np

from playground.core import Array, Lines, Mark, Points
from playground.engine.ink import Position
from playground.engine.scene import Scene

Guess = Sequence[Sequence[Position]]
REACH = 0.2
"""The share of the view at which a miss scores nothing."""
SAME_TILT = 15
"""The degrees by which a line drawn by hand may be off."""
SAMPLES = 600
_ROLES = {"centres": ("centre",), "points": ("ring", "box"), "line": ("main",)}


def _joined(paths: Sequence[Array] | Guess) -> Array:
    return np.vstack([np.empty((0, 2)), *(np.vstack([path, [np.nan, np.nan]]) for path in paths)])


def clicks_of(guess: Guess) -> Array:
    return np.reshape([stroke[0] for stroke in guess], (-1, 2))


def truth_among(marks: Sequence[Mark], target: str) -> Array:
    """Places, or a path that is broken by NaN. It is empty if the model draws no such thing."""
    if target == "line":
        drawn = (mark for mark in marks if isinstance(mark, Lines) and mark.role == "main" and not mark.arrow)
        lines = [np.asarray(mark.xy, float) for mark in drawn]
        return _joined([path for xy in lines for path in (xy if xy.ndim == 3 else [xy])])
    places = [
        np.reshape(mark.xy, (-1, 2)) for mark in marks if isinstance(mark, Points) and mark.role in _ROLES[target]
    ]
    return np.unique(np.vstack([np.empty((0, 2)), *places]), axis=0)


def _in_view_units(xy: Array, scene: Scene) -> Array:
    """The view's longer side is 1."""
    view = scene.shown_viewport
    sides = np.array([view.bounds.width, view.bounds.height])
    return (xy - view.bounds.centre) / (sides.max() if view.equal else sides)


def _along(path: Array, scene: Scene) -> Array:
    """Evenly spaced places on the part of a path that is in the stage's view."""
    path = np.clip(_in_view_units(path, scene), -3, 3)
    drawn = np.isfinite(path[:-1] + path[1:]).all(axis=1)
    starts, moves = path[:-1][drawn], np.diff(path, axis=0)[drawn]
    lengths = np.hypot(*moves.T)
    if not lengths.sum():
        return np.empty((0, 2))
    distances = np.linspace(0, lengths.sum(), 8 * SAMPLES, endpoint=False)
    piece = np.searchsorted(ends := np.cumsum(lengths), distances, side="right").clip(max=len(lengths) - 1)
    places = starts[piece] + moves[piece] * (1 - (ends[piece] - distances) / lengths[piece].clip(1e-300))[:, None]
    bounds = scene.shown_viewport.bounds
    places = places[(np.abs(places) <= _in_view_units(np.array([bounds.right, bounds.top]), scene)).all(axis=1)]
    return places[:: len(places) // SAMPLES + 1]


def can_be_guessed(truth: Array, target: str, scene: Scene) -> bool:
    return bool(len(_along(truth, scene) if target == "line" else truth))


def _gaps(first: Array, second: Array) -> Array:
    return np.linalg.norm(first[:, None] - second[None], axis=2)


def _tilt(places: Array) -> float | None:
    """In degrees, from −90 to 90. A ring or a deep wave has none."""
    offsets = places - places.mean(axis=0)
    (across, along), axes = np.linalg.eigh(offsets.T @ offsets)
    return (float(np.degrees(np.arctan2(axes[1, 1], axes[0, 1]))) + 90) % 180 - 90 if along > 6 * across else None


def _agreement(tilt: float | None, true: float | None) -> float:
    """Two lines that cross are near each other for a while, which must earn nothing if they slope opposite ways."""
    if tilt is None or true is None:
        return 1.0
    angle = abs((tilt - true + 90) % 180 - 90)
    is_sloping = SAME_TILT / 3 < abs(true) < 90 - SAME_TILT / 3
    if tilt * true < 0 and is_sloping and angle > SAME_TILT / 1.5:
        return 0.0
    return float(np.clip(1 - (angle - SAME_TILT) / (2 * SAME_TILT), 0, 1))


def score(guess: Guess, truth: Array, target: str, scene: Scene) -> float:
    """From 0 to 1. Leaving a part out costs as much as adding a wrong one."""
    if not (len(guess) and len(truth)):
        return 0.0
    if target == "line":
        mine, true = _along(_joined(guess), scene), _along(truth, scene)
        if not (gaps := _gaps(mine, true)).size:
            return 0.0
        nearness = min(np.clip(1 - gaps.min(axis=axis) / REACH, 0, 1).mean() for axis in (0, 1))
        return float(nearness * _agreement(_tilt(mine), _tilt(true)))
    clicks = np.unique(clicks_of(guess), axis=0)
    gaps = _gaps(_in_view_units(clicks, scene), _in_view_units(truth, scene))
    if target == "points":
        return float(2 * (gaps.min(axis=0) < 1e-6).sum() / (len(clicks) + len(truth)))
    worth = np.clip(1 - gaps / REACH, 0, 1)
    return _best_matching(worth if len(worth) >= worth.shape[1] else worth.T) / max(worth.shape)


def _best_matching(worth: Array) -> float:
    """The most that giving each column a row of its own can earn, by the Hungarian method's shortest paths."""
    rows, columns = worth.shape
    owner, row_price, column_price = np.full(rows + 1, -1), np.zeros(rows + 1), np.zeros(columns)
    for column in range(columns):
        owner[rows], at = column, rows
        least, came_from, is_seen = np.full(rows, np.inf), np.zeros(rows, dtype=int), np.zeros(rows + 1, dtype=bool)
        while owner[at] >= 0:
            is_seen[at] = True
            cost = -worth[:, owner[at]] - column_price[owner[at]] - row_price[:rows]
            is_better = ~is_seen[:rows] & (cost < least)
            least[is_better], came_from[is_better] = cost[is_better], at
            gain = least[at := int(np.where(is_seen[:rows], np.inf, least).argmin())]
            column_price[owner[is_seen]] += gain
            row_price[is_seen] -= gain
            least[~is_seen[:rows]] -= gain
        while at != rows:
            owner[at], at = owner[came_from[at]], came_from[at]
    return float(sum(worth[row, column] for row, column in enumerate(owner[:rows]) if column >= 0))


def drawn(guess: Guess, target: str, truth: Array | None = None) -> tuple[Mark, ...]:
    """The guess, and over it the truth once that is known."""
    if target == "line":
        mine: Mark = Lines(_joined(guess), "accent", legend="Your guess")
        begun = [Points(np.array(stroke)) for stroke in guess if len(stroke) == 1]
        return (mine, *begun) * bool(guess) + (
            () if truth is None else (Lines(truth, "main", legend="The model's answer"),)
        )
    mine = Points(clicks_of(guess), "active", size=1.3, legend="Your guess")
    shown = () if truth is None else (Points(truth, "box", size=1.9, legend="The model's answer"),)
    return (mine,) * bool(guess) + shown
