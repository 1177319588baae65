"""A network as a diagram in which each unit is a small map of the canvas, and its first layer as lines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground.algorithms.classify.mlp.fit import Network
from playground.core import (
    Areas, Array, Chart, Contours, Drawing, Lines, Mark, Points, Regions, Text, View, grid_points, number, percent,
)  # fmt: skip
from playground.core.contouring import areas_above
from playground.numerics.distances import squared_distances
from playground.plotting import line_across, rectangles, segments

TITLE = "What each unit sees (darker is higher)"
SAMPLES = 32
"""Along each side of a map."""
HEIGHT, HEADING = 1.0, 0.07
LEVELS = np.array([0.1, 0.3, 0.5, 0.7, 0.9])
"""A map darkens at these shares of a unit's range."""
THICKNESSES = np.array([0.4, 0.8, 1.3, 2.0, 2.8])
THICKEST_FROM = 6.0


def first_layer_lines(view: View, network: Network) -> Drawing:
    """Where each first-layer unit's sum is 0, numbered, with an arrow to the side where it is positive."""
    if not view.shows("unit-lines"):
        return
    pixel, taken = np.array(view.pixel), np.empty((0, 2))
    W, b = network.layers
    for unit, (weights, (bias,)) in enumerate(zip(W[0], b[0], strict=True)):
        normal = weights / network.shape.scale
        line = line_across(view.bounds, normal, bias - normal @ network.shape.centre)
        yield Lines(line, "accent", weight=0.4, layer="unit-lines", legend="A unit's sum is 0")
        for spot in _free_spots(line, view, taken)[:1]:
            taken, uphill = np.vstack([taken, spot]), normal * pixel / np.hypot(*normal * pixel) * pixel
            yield Lines(np.array([spot, spot + 27 * uphill]), "accent", weight=0.4, arrow=True, layer="unit-lines")
            yield Text(spot, str(unit + 1), "boxed", layer="unit-lines")


def _free_spots(line: Array, view: View, taken: Array) -> Array:
    """Places on a line that are clear of other labels, the lowest first, as the legend is most often at the top."""
    spots = np.linspace(line[0], line[1], 300) if len(line) else line
    spots = spots[view.bounds.scaled(0.9, 0.9).contains(spots)]
    spots = spots[(squared_distances(spots / view.pixel, taken / view.pixel) > 34**2).all(axis=1)]
    return spots[spots[:, 1].argsort()]


@dataclass(frozen=True)
class Column:
    """The maps of one layer, from the top down."""

    x: float
    ys: Array
    width: float
    height: float

    def place(self, shares: Array) -> Array:
        """Where a spot, given as shares of the canvas's width and height, falls in each map."""
        return np.c_[np.full(len(self.ys), self.x), self.ys] + (shares - 0.5) * (self.width, self.height)

    def frames(self) -> Array:
        across, up = self.width / 2, self.height / 2
        return rectangles(self.x - across, self.x + across, self.ys - up, self.ys + up)

    def mosaic(self, values: Array) -> tuple[Array, Array, Array]:
        """The (units, rows, columns) values as one grid with a row of NaN between maps, to be traced in one go."""
        side = np.linspace(-0.5, 0.5, SAMPLES)
        ys = self.ys[::-1, None] + self.height * np.r_[side, 0.51]
        padded = np.concatenate([values[::-1], np.full((len(values), 1, SAMPLES), np.nan)], axis=1)
        return self.x + self.width * side, ys.ravel(), padded.reshape(-1, SAMPLES)


def _shading(xs: Array, ys: Array, values: Array, levels: Array, group: int | None = None) -> Iterator[Mark]:
    return (Areas(rings, "accent", group, opacity=0.15) for rings in areas_above(xs, ys, values, levels))


@dataclass(frozen=True, eq=False)
class Diagram:
    view: View
    network: Network

    @cached_property
    def aspect(self) -> float:
        """The canvas's width over its height, on screen."""
        bounds, (across, up) = self.view.bounds, self.view.pixel
        return bounds.width / across / (bounds.height / up)

    @cached_property
    def width(self) -> float:
        """A guess at the room beside the canvas, which another chart may share. A wrong one only leaves a margin."""
        shared = self.view.layers & {"loss", "hidden-space", "error-by-step", "error-by-hyperparameter"}
        return HEIGHT * float(np.clip(self.aspect * (1.5 if shared else 0.8), 0.7, 1.8))

    @cached_property
    def columns(self) -> list[Column]:
        sizes, aspect = self.network.shape.sizes, float(np.clip(self.aspect, 0.8, 1.25))
        widest = self.width / (1.7 * len(sizes) - 0.7)
        heights = [min(0.88 * HEIGHT / units, widest / aspect) for units in sizes]
        heights[0] = min(heights[0], heights[1], 0.18 * HEIGHT)
        gap = (self.width - aspect * sum(heights)) / (len(sizes) - 1)
        columns, left = [], 0.0
        for units, height in zip(sizes, heights, strict=True):
            ys = ((units - 1) / 2 - np.arange(units)) * min(HEIGHT / units, 1.8 * height)
            columns.append(Column(left + aspect * height / 2, ys, aspect * height, height))
            left += aspect * height + gap
        return columns

    def chart(self, probe: Array | None = None) -> Chart:
        """With a probe, it follows that one position: a link's thickness is then its weight × its signal."""
        at = None if probe is None else self.network.forward(probe[None])[1]
        key = f"Thickness: {'weight' if at is None else 'weight × signal'}. Dashed: negative."
        marks = [*self._links(at), *self._maps(), Text((self.width / 2, -(HEIGHT + HEADING) / 2), key, "small")]
        if probe is not None and at is not None:
            marks += self._readings(probe, at)
        return Chart(
            TITLE,
            [*marks, *self._labels()],
            x_range=(-0.02, self.width + 0.02),
            y_range=(-HEIGHT / 2 - HEADING, HEIGHT / 2 + HEADING),
            equal=True,
            axes=False,
            place="beside",
            layer="network",
            id="network",
        )

    def _maps(self) -> Iterator[Mark]:
        left, right, bottom, top = self.view.bounds
        nodes = grid_points(np.linspace(left, right, SAMPLES), np.linspace(bottom, top, SAMPLES))
        (z, _), shape = self.network.forward(nodes), (-1, SAMPLES, SAMPLES)
        first, *hidden, last = self.columns
        ramps = np.mgrid[0 : 1 : SAMPLES * 1j, 0 : 1 : SAMPLES * 1j][::-1]
        yield from _shading(*first.mosaic(ramps), LEVELS)
        for layer, column in enumerate(hidden):
            # Each activation rises with its sum, and the sums are smooth enough to trace on a coarse grid.
            sums, levels = _sums_and_levels(z[layer], self.network.shape.activation)
            grid = column.mosaic(sums.reshape(shape))
            yield from _shading(*grid, levels)
            if not layer:
                yield Contours(*grid, [0], "thin")
        if len(z[-1]) == 1:
            xs, ys, log_odds = (part[:SAMPLES] for part in last.mosaic(z[-1].reshape(shape)))
            yield Regions(xs, ys, np.dstack([0 * log_odds, log_odds]), "vote", boundary="plain", full_lead=3)
        else:
            xs, ys, shares = last.mosaic(self.network.scores(nodes).T.reshape(shape))
            for group, rows in enumerate(np.arange(len(ys)).reshape(-1, SAMPLES + 1)[::-1, :-1]):
                yield from _shading(xs, ys[rows], shares[rows], LEVELS, group)
        yield Lines(np.concatenate([column.frames() for column in self.columns]), "thin")

    def _links(self, at: Sequence[Array] | None) -> Iterator[Mark]:
        """Those into the output take the colour of the class that the unit speaks for."""
        for layer, weights in enumerate(self.network.layers[0]):
            values = weights if at is None else weights * at[layer].T
            starts = self.columns[layer].place(np.array([1, 0.5]))
            ends = self.columns[layer + 1].place(np.array([0, 0.5]))
            links = segments(np.tile(starts, (len(ends), 1)), np.repeat(ends, len(starts), axis=0))
            grades = np.minimum(np.sqrt(np.abs(values) / THICKEST_FROM) * len(THICKNESSES), len(THICKNESSES) - 1)
            groups = np.full(values.shape, -1)
            if layer == len(self.network.layers[0]) - 1:
                groups[:] = values > 0 if len(ends) == 1 else np.arange(len(ends))[:, None]
            looks = list(zip(grades.astype(int).flat, (values < 0).flat, groups.flat, strict=True))
            crowding = float(np.clip(14 / values.size, 0.3, 1))
            for look in sorted(set(looks)):
                grade, negative, group = map(int, look)
                yield Lines(
                    links[[each == look for each in looks]],
                    "dashed" if negative else "plain",
                    None if group < 0 else group,
                    weight=THICKNESSES[grade] * crowding,
                )

    def _labels(self) -> Iterator[Mark]:
        first, *hidden, last = self.columns
        data, top = self.view.data, (HEIGHT + HEADING) / 2
        output = f"p({data.classes[1][:10]})" if len(last.ys) == 1 else "p(class)"
        for column, name in zip(self.columns, ["Input", *["Hidden"] * len(hidden), output], strict=True):
            yield Text((column.x, top), name, "small")
        for corner, name in zip(first.place(np.array([0.5, 0])), data.axes, strict=True):
            yield Text(corner, name if len(name) <= 10 else f"{name[:9]}…", "small", side="below")
        if len(hidden) < 3 and len(hidden[0].ys) <= 8:
            for unit, edge in enumerate(hidden[0].place(np.array([0.14, 0.78]))):
                yield Text(edge, str(unit + 1), "small")
        if len(last.ys) > 1:
            yield Points(last.place(np.array([0, 1])), "data", np.arange(len(last.ys)))

    def _readings(self, probe: Array, at: Sequence[Array]) -> Iterator[Mark]:
        bounds = self.view.bounds
        if bounds.contains(probe):
            shares = (probe - (bounds.left, bounds.bottom)) / (bounds.width, bounds.height)
            yield Points(np.concatenate([column.place(shares) for column in self.columns]), "grip", size=0.55)
        *columns, last = self.columns
        alone = len(last.ys) == 1
        outputs = self.network.scores(probe[None])[0, -len(last.ys) :]
        for spot, share in zip(last.place(np.array([0.5, 0])), outputs, strict=True):
            yield Text(spot, percent(share), "boxed", side="below" if alone else "centre")
        for column, signals in zip(columns, at, strict=True):
            for edge, (signal,) in zip(column.place(np.array([1, 0.5])), signals, strict=True):
                yield Text(edge, number(round(signal, 2)), "boxed", side="right")


def _sums_and_levels(sums: Array, activation: str) -> tuple[Array, Array]:
    """An unbounded unit has no range of its own, so it is shaded against its largest size on the map."""
    if activation in ("tanh", "sigmoid"):
        return sums, np.arctanh(2 * LEVELS - 1) * (1 if activation == "tanh" else 2)
    largest = (sums if activation == "relu" else np.abs(sums)).max(axis=1, keepdims=True)
    return sums / np.where(largest > 0, largest, 1), LEVELS - LEVELS[0] if activation == "relu" else 2 * LEVELS - 1
