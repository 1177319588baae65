"""Turns grids of scores into sharp polygons and lines, so that the figure has only vectors to draw."""

from collections.abc import Iterator

import numpy as np

from playground.core import Areas, Array, Bounds, Contours, Lines, Mark, Regions, Shade
from playground.core.contouring import Tracer

TINT = {"flat": 0.14, "vote": 0.08, "smooth": 0.07}
VOTE_STEPS = (0.35, 0.65, 0.95)
SHADE_SAMPLES = 160
_BREAK = np.full((1, 2), np.nan)


def traced(mark: Mark) -> Iterator[Mark]:
    if isinstance(mark, Regions):
        yield from _regions(mark)
    elif isinstance(mark, Contours):
        tracer = Tracer(mark.xs, mark.ys, mark.values)
        paths = _joined([tracer.lines(level) for level in mark.levels])
        yield Lines(paths, mark.role, mark.group, layer=mark.layer, legend=mark.legend, hint=mark.hint)
    else:
        yield mark


def _regions(mark: Regions) -> Iterator[Mark]:
    planes = np.moveaxis(mark.scores, -1, 0)
    winner, best, second = _ranked(planes)
    # Tracing the winner's lead, not its number, keeps lines from piling up where class 0 meets class 2.
    lead = np.clip(best - second, 1e-300, 1e300)
    boundaries: list[Array] = []
    for group in np.flatnonzero(np.bincount(winner.ravel())).tolist():
        wins = winner == group
        rows, columns = _window(wins)
        deficit = np.clip(planes[group][rows, columns] - best[rows, columns], -1e300, -1e-300)
        tracer = Tracer(mark.xs[columns], mark.ys[rows], np.where(wins[rows, columns], lead[rows, columns], deficit))
        yield Areas(tracer.above(0), "fill", group, opacity=TINT[mark.shading], layer=mark.layer)
        for level in VOTE_STEPS if mark.shading == "vote" else ():
            yield Areas(tracer.above(level * mark.full_lead), "fill", group, opacity=0.06, layer=mark.layer)
        if mark.boundary and (len(planes) > 2 or not boundaries):
            boundaries.append(tracer.lines(0))
    if mark.shading == "smooth":
        stride = max(1, round(max(lead.shape) / SHADE_SAMPLES))
        samples = np.ix_(*(np.linspace(0, size - 1, -(-size // stride)).round().astype(int) for size in lead.shape))
        bounds = Bounds(mark.xs[0], mark.xs[-1], mark.ys[0], mark.ys[-1])
        depth = (lead if mark.leads is None else mark.leads)[samples].clip(0, mark.full_lead) / mark.full_lead
        yield Shade(bounds, depth, winner[samples], layer=mark.layer)
    if mark.boundary:
        yield Lines(_joined(boundaries), mark.boundary, layer=mark.layer, legend=mark.legend, hint=mark.hint)


def _ranked(planes: Array) -> tuple[Array, Array, Array]:
    """The winner, its score and the runner-up's. The first of equals wins, as with argmax."""
    best = np.maximum(planes[0], -1e300, dtype=float)
    second = np.full(best.shape, -1e300)
    winner = np.zeros(best.shape, dtype=np.int16)
    for group, plane in enumerate(planes[1:], start=1):
        np.maximum(second, np.minimum(best, plane), out=second)
        np.putmask(winner, plane > best, group)
        np.maximum(best, plane, out=best)
    return winner, best, second


def _window(mask: Array) -> tuple[slice, slice]:
    """The rows and columns that hold the mask, and one more all round."""
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return slice(max(rows[0] - 1, 0), rows[-1] + 2), slice(max(columns[0] - 1, 0), columns[-1] + 2)


def _joined(paths: list[Array]) -> Array:
    return np.concatenate([np.empty((0, 2)), *(part for path in paths if len(path) for part in (path, _BREAK))])
