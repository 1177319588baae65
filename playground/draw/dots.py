"""How the dataset's own points look. They come from the scene, so they never wait for a fit."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from playground.core import Array, Dataset
from playground.draw.geometry import Plot
from playground.draw.legend import Entries
from playground.draw.mark_painter import stamp
from playground.draw.surface import Surface
from playground.draw.symbols import Symbol, symbol
from playground.draw.text import write
from playground.draw.theme import Theme, mixed
from playground.engine.frame import PaneFrame
from playground.engine.holdout import TEST, VALIDATION
from playground.engine.scene import Scene

ROLES = ("data", "faded", "held", "hollow")
BLEND_STEPS, MOST_STACKS = 8, 150
Stacks = dict[tuple[float, float], dict[int, int]]
"""How many points of each class are at each place."""


@dataclass(frozen=True, eq=False)
class Dots:
    looks: list[Symbol]
    kinds: Array
    """Each point's index into `looks`."""
    legend: Entries


def dots_of(scene: Scene, pane: PaneFrame, theme: Theme, size: float) -> Dots:
    data, style = scene.data, pane.style
    labels = np.full(len(data), -1) if pane.task.predicts_y else data.labels
    first, second, mix = labels.copy(), labels.copy(), np.zeros(len(data), dtype=int)
    sizes, roles = np.full(len(data), size), np.zeros(len(data), dtype=int)
    recoloured = style is not None and (style.groups is not None or style.blend is not None)
    if style is not None and pane.styled_ids is not None:
        here, there = _matched(data.ids, pane.styled_ids)
        if recoloured and not pane.task.fits_classes:
            first[:] = -1
        if style.blend is not None:
            first[here], second[here], mix[here] = _two_strongest(style.blend[there])
        elif style.groups is not None:
            first[here] = style.groups[there]
        if style.sizes is not None:
            sizes[here] *= style.sizes[there]
        if style.faded is not None:
            roles[here] = style.faded[there]
    if pane.task.scoring and scene.holdout.holds_any:
        held = scene.holdout.parts(data, scene.seed, pane.task.fits_classes)
        roles[held == VALIDATION], roles[held == TEST] = ROLES.index("held"), ROLES.index("hollow")

    # Colours and shapes come round again, so thousands of clusters need no more looks than twenty.
    first, second = (np.where(groups < 0, -1, groups % len(theme.groups)) for groups in (first, second))
    shapes = np.where(labels >= 0, labels, first if not pane.task.fits_classes and not (labels >= 0).any() else -1)
    parts = (
        roles,
        np.round(np.clip(sizes, 0.2, 6) * 10).astype(int),
        shapes + 1,
        first + 1,
        (second + 1) * (mix > 0),
        mix,
    )
    limits = tuple(int(part.max(initial=0)) + 1 for part in parts)
    used, kinds = np.unique(np.ravel_multi_index(parts, limits), return_inverse=True)
    looks = [
        symbol(theme, ROLES[role], shape - 1, size / 10, _mixed(theme, one - 1, other - 1, share / BLEND_STEPS))
        for role, size, shape, one, other, share in np.transpose(np.unravel_index(used, limits)).tolist()
    ]

    # Where colour shows the model's groups, the legend can vouch only for the classes' shapes.
    shapes_only = theme.neutral if recoloured and not np.array_equal(first, labels) else None
    legend: Entries = [
        (data.classes[group], symbol(theme, "data", group, colour=shapes_only))
        for group in np.flatnonzero(np.bincount(labels + 1)[1:]).tolist()
    ]
    if pane.task.fits_classes and (labels < 0).any():
        legend.append(("No class", symbol(theme, "data")))
    for role, name in (("held", "Validation point"), ("hollow", "Test point")):
        if (roles == ROLES.index(role)).any():
            legend.append((name, symbol(theme, role)))
    return Dots(looks, kinds, legend)


def stacks_of(data: Dataset) -> Stacks:
    """Where points coincide, if that is the rule in these data and not a chance."""
    if len(data) > 5000 and not all(isinstance(scale, tuple) for scale in data.scales):
        return {}
    places, where, sizes = np.unique(data.x + 1j * data.y, return_inverse=True, return_counts=True)
    is_the_rule = any(isinstance(scale, tuple) for scale in data.scales) or 2 * len(places) <= len(data)
    if not is_the_rule or np.count_nonzero(sizes > 1) > MOST_STACKS:
        return {}
    return {
        (place.real, place.imag): dict(sorted(Counter(data.labels[where == index].tolist()).items()))
        for index, place in enumerate(places.tolist())
        if sizes[index] > 1
    }


def paint_stacks(surface: Surface, stacks: Stacks, plot: Plot, theme: Theme, by_class: bool) -> None:
    """One marker hides the others, so each class is counted under it."""
    for place, counts in stacks.items():
        x, y = plot.to_pixels(place).tolist()
        is_mixed = by_class and len(counts) > 1
        parts = (
            {group: f"{size:,}" for group, size in counts.items()} if is_mixed else {-1: f"×{sum(counts.values()):,}"}
        )
        left = x - sum(surface.width(text, 12, True) + 15 * is_mixed for text in parts.values()) / 2 + 2 * is_mixed
        for group, text in parts.items():
            if is_mixed:
                stamp(surface, symbol(theme, "data", group, 0.7), left + 4, y + 17)
            write(surface, left + 10 * is_mixed, y + 17, text, theme.ink, 12, bold=True)
            left += surface.width(text, 12, True) + 15


def _matched(ids: Array, styled: Array) -> tuple[Array | slice, Array | slice]:
    """The frame may be a moment older than the points, so its rows are found by id."""
    if np.array_equal(ids, styled):
        return slice(None), slice(None)
    _, here, there = np.intersect1d(ids, styled, assume_unique=True, return_indices=True)
    return here, there


def _two_strongest(shares: Array) -> tuple[Array, Array, Array]:
    order = np.argsort(-shares, axis=1, kind="stable")[:, [0, min(1, shares.shape[1] - 1)]]
    top, runner_up = np.take_along_axis(shares, order, axis=1).T
    mix = np.round(BLEND_STEPS * runner_up / np.maximum(top + runner_up, 1e-300))
    return np.where(top > 0, order[:, 0], -1), order[:, 1], mix


@lru_cache(maxsize=1024)
def _mixed(theme: Theme, one: int, other: int, share: float) -> str:
    return mixed(theme.group(one), theme.group(other), share) if share else theme.group(one)
