"""One time of a particle filter, close up: the cloud before, and then moved, weighed and resampled."""

import numpy as np

from playground.algorithms.families.tracking.fit import scales
from playground.algorithms.sequence.particle.fit import Cloud
from playground.core import Areas, Array, Chart, Lines, Mark, Points, Text, View
from playground.plotting import rectangles, segments

PARTICLES = 1
"""Their colour."""
MAX_DRAWN, MAX_CLOSE, MAX_TRAILS = 2000, 400, 25
GOLDEN = 0.618034
HEADING, GAP = 20, 4
"""In pixels."""


def discs(w: Array, most: int = MAX_DRAWN) -> tuple[Array, Array]:
    """Which particles are drawn, and their sizes. Of too many, the heavy ones must not be the ones left out."""
    N = len(w)
    drawn = np.flatnonzero((np.arange(N) % -(-N // most) == 0) | (w > 0.01))
    return drawn, np.clip(0.7 * np.sqrt(N * w[drawn]), 0.4, 3.5)


def close_up(cloud: Cloud, z: Array, view: View) -> Chart:
    """The panels fill up as the steps are taken, and share one scale."""
    stages, N, unit = [*cloud.earlier, (cloud.x, cloud.w)], len(cloud.w), scales(view.params)
    titles = ["1  Before", "2  Move", "3  Weigh", "4  Resample"][: 3 + view.params.resampling]
    width, height = max(view.chart_size[0] - 4, 240), max(view.chart_size[1] - 32, 120)
    across = max((1, 2, len(titles)), key=lambda n: min(width / n, height / -(-len(titles) // n) - HEADING))
    cell = np.array([width / across, height / -(-len(titles) // across)])
    room = np.maximum(cell - (2 * GAP + 24, 2 * GAP + HEADING + 20), 10)
    held = np.concatenate([z[None], *(x for x, _ in stages[:2])])
    middle, span = (held.max(axis=0) + held.min(axis=0)) / 2, np.ptp(held, axis=0) / unit
    zoom = np.min(room[-len(z) :] / np.maximum(span, view.params.sigma))

    def pixels(x: Array, rows: Array) -> Array:
        """From a panel's centre. With y alone, the particles are fanned out sideways."""
        offsets = (x - middle) / unit * zoom
        return offsets if len(z) == 2 else np.c_[(rows * GOLDEN % 1 - 0.5) * room[0], offsets]

    marks: list[Mark] = []
    for place, title in enumerate(titles):
        left, top = cell[0] * (place % across) + GAP, height - cell[1] * (place // across) - GAP
        right, bottom = left + cell[0] - 2 * GAP, top - cell[1] + 2 * GAP
        centre, is_now = np.array([left + right, bottom + top - HEADING]) / 2, place == len(stages) - 1
        marks.append(Areas(rectangles(left, right, bottom, top), "accent" if is_now else "fill", opacity=0.06))
        marks.append(Text((left, top - HEADING / 2 - 2), title, "strong" if is_now else "label", side="right"))
        if place >= len(stages):
            continue
        x, w = stages[place]
        drawn, sizes = discs(w, MAX_CLOSE)
        xy = centre + pixels(x[drawn], cloud.parents[drawn] if place == 3 and cloud.parents is not None else drawn)
        xy += _rosettes(xy)
        if place == 1:
            every = -(-len(drawn) // MAX_TRAILS)
            few = drawn[::every]
            marks.append(Lines(segments(centre + pixels(stages[0][0][few], few), xy[::every]), "thin"))
        marks.append(Points(xy, "dot", PARTICLES, size=sizes * (1 if N > 30 else 1.6)))
        if place >= 2:
            seen = centre + pixels(z[None], np.zeros(1))
            level = segments((left, seen[0, 1]), (right, seen[0, 1]))
            marks.append(Points(seen, "box") if len(z) == 2 else Lines(level, "dashed"))
    return Chart(
        "Close up" + ", with copies fanned out" * view.params.resampling, marks,
        x_range=(0, width), y_range=(0, height), equal=True, axes=False, place="beside",
        layer="close-up", id="close-up",
    )  # fmt: skip


def _rosettes(xy: Array) -> Array:
    """Offsets in pixels that set a particle's copies, which are neighbouring rows, round its place."""
    rows, is_new = np.arange(len(xy)), np.r_[True, np.diff(xy, axis=0).any(axis=1)]
    rank = rows - np.maximum.accumulate(rows * is_new)
    turn = 2 * np.pi * GOLDEN * rank
    return np.minimum(2.8 * np.sqrt(rank), 30)[:, None] * np.c_[np.cos(turn), np.sin(turn)]
