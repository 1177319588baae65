"""A network as a diagram in which each unit is a small map of the canvas, and its first layer as lines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from playground.algorithms.families.feature_names import feature_names
from playground.algorithms.classify.mlp.fit import Network
from playground.core import (
    Areas, Array, Chart, Contours, Drawing, Lines, Mark, Points, Regions, Text, View, grid_points, number, percent,
)  # fmt: skip
from playground.core.contouring import areas_above
from playground.numerics.distances import squared_distances
from playground.plotting import line_across, rectangles, segments, shortened

TITLE = "Unit maps: more colour is higher"
SAMPLES = 32
"""Along each side of a map."""
SURROUND, KEY = (4, 32), 18
"""The pixels that the chart's margins and title take, and the height of the key."""
LEVELS = np.array([0.1, 0.3, 0.5, 0.7, 0.9])
"""A map gains colour at these shares of a unit's range."""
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
class Tier:
    """The maps of one layer, in pixels: a row from the left, or a column from the top."""

    centres: Array
    width: float
    height: float
    is_row: bool

    def __len__(self) -> int:
        return len(self.centres)

    def place(self, shares: Array) -> Array:
        """Where a spot, given as shares of the canvas's width and height, falls in each map."""
        return self.centres + (shares - 0.5) * (self.width, self.height)

    @property
    def inlets(self) -> Array:
        return self.place(np.array([0.5, 1] if self.is_row else [0, 0.5]))

    @property
    def outlets(self) -> Array:
        return 2 * self.centres - self.inlets

    def frames(self) -> Array:
        (left, bottom), (right, top) = self.place(np.zeros(2)).T, self.place(np.ones(2)).T
        return rectangles(left, right, bottom, top)

    def only(self, unit: int) -> "Tier":
        return replace(self, centres=self.centres[[unit]])

    def mosaic(self, values: Array) -> tuple[Array, Array, Array]:
        """The (units, rows, columns) values as one grid with a line of NaN between maps, to be traced in one go."""
        side, (x, y) = np.linspace(-0.5, 0.5, SAMPLES), self.centres.T
        spaced = np.r_[side, 0.51]
        lines = values.transpose(0, 2, 1) if self.is_row else values[::-1]
        grid = np.concatenate([lines, np.full((len(self), 1, SAMPLES), np.nan)], axis=1).reshape(-1, SAMPLES)[:-1]
        if self.is_row:
            return (x[:, None] + self.width * spaced).ravel()[:-1], y[0] + self.height * side, grid.T
        return x[0] + self.width * side, (y[::-1, None] + self.height * spaced).ravel()[:-1], grid


def arranged(sizes: Sequence[int], room: Array, aspect: float, in_rows: bool) -> list[Tier]:
    """The layers with maps as large as leaves their links a third of the way. Names go before and after them."""
    margin, (breadth, length) = (18, room) if in_rows else (56, room[::-1])
    length, shape = max(length - 2 * margin, length / 2), aspect if in_rows else 1 / aspect
    depths = np.minimum(0.93 * breadth / np.array(sizes), 0.45 * breadth) / shape
    depths[0] = min(0.7 * depths[1], 0.16 * length)
    # The largest maps give way first.
    caps = np.linspace(0, depths.max(), 200)
    depths = np.minimum(depths, caps[np.minimum(depths, caps[:, None]).sum(axis=1) <= 0.66 * length].max())
    gap = (length - depths.sum()) / (len(sizes) - 1)
    tiers = []
    for units, depth, end in zip(sizes, depths, np.cumsum(depths + gap) - gap, strict=True):
        along = np.full(units, end - depth / 2 - length / 2)
        across = (np.arange(units) - (units - 1) / 2) * min(breadth / units, max(2.2 * shape * depth, 100))
        if in_rows:
            tiers.append(Tier(np.c_[across, -along], shape * depth, depth, in_rows))
        else:
            tiers.append(Tier(np.c_[along, -across], depth, shape * depth, in_rows))
    return tiers


def _shading(xs: Array, ys: Array, values: Array, levels: Array, group: int | None = None) -> Iterator[Mark]:
    return (Areas(rings, "accent", group, opacity=0.15) for rings in areas_above(xs, ys, values, levels))


@dataclass(frozen=True, eq=False)
class Diagram:
    view: View
    network: Network

    @cached_property
    def room(self) -> Array:
        return np.maximum(np.subtract(self.view.chart_size, SURROUND) - (2, KEY), 40)

    @cached_property
    def tiers(self) -> list[Tier]:
        """In rows or in columns, whichever gives the hidden units larger maps."""
        bounds, (across, up) = self.view.bounds, self.view.pixel
        aspect = float(np.clip(bounds.width / across / (bounds.height / up), 0.8, 1.15))
        ways = (arranged(self.network.shape.sizes, self.room, aspect, in_rows) for in_rows in (True, False))
        return max(ways, key=lambda tiers: tiers[1].width)

    def chart(self, probe: Array | None = None) -> Chart:
        """With a probe, it follows that one position: a link's thickness is then its weight × its signal."""
        at = None if probe is None else self.network.forward(probe[None])[1]
        key = f"Thickness: {'weight' if at is None else 'weight × signal'}. Dashed: negative."
        across, up = self.room / 2
        marks = [*self._links(at), *self._maps(), Text((0, -up - KEY / 2), key, "small"), *self._names(probe)]
        if probe is not None and at is not None:
            marks += self._readings(probe, at)
        return Chart(
            TITLE,
            [*marks, *self._numbers()],
            x_range=(-across - 1, across + 1),
            y_range=(-up - KEY, up),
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
        first, *hidden, last = self.tiers
        ramps = np.mgrid[0 : 1 : SAMPLES * 1j, 0 : 1 : SAMPLES * 1j][::-1]
        yield from _shading(*first.mosaic(ramps), LEVELS)
        for layer, tier in enumerate(hidden):
            # Each activation rises with its sum, and the sums are smooth enough to trace on a coarse grid.
            sums, levels = _sums_and_levels(z[layer], self.network.shape.activation)
            grid = tier.mosaic(sums.reshape(shape))
            yield from _shading(*grid, levels)
            if not layer:
                yield Contours(*grid, [0], "thin")
        if len(z[-1]) == 1:
            xs, ys, log_odds = last.mosaic(z[-1].reshape(shape))
            yield Regions(xs, ys, np.dstack([0 * log_odds, log_odds]), "vote", boundary="plain", full_lead=3)
        else:
            for group, shares in enumerate(self.network.scores(nodes).T):
                yield from _shading(*last.only(group).mosaic(shares.reshape(shape)), LEVELS, group)
        yield Lines(np.concatenate([tier.frames() for tier in self.tiers]), "thin")

    def _links(self, at: Sequence[Array] | None) -> Iterator[Mark]:
        """Those into the output take the colour of the class that the unit speaks for."""
        for layer, weights in enumerate(self.network.layers[0]):
            values = weights if at is None else weights * at[layer].T
            starts, ends = self.tiers[layer].outlets, self.tiers[layer + 1].inlets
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

    def _names(self, probe: Array | None) -> Iterator[Mark]:
        """Of the inputs and the outputs, with what each output gives at the probe."""
        first, *_, last = self.tiers
        for spot, name in zip(first.inlets, feature_names(self.view.data), strict=True):
            yield Text(
                spot, shortened(name, 14 if first.is_row else 8), "small", side="above" if first.is_row else "left"
            )
        names = [f"P({shortened(name, 10 if last.is_row else 5)})" for name in self.view.data.classes[-len(last) :]]
        if probe is not None:
            shares, joint = self.network.scores(probe[None])[0, -len(last) :], " = " if last.is_row else "\n"
            names = [name + joint + percent(share) for name, share in zip(names, shares, strict=True)]
        for spot, name in zip(last.outlets, names, strict=True):
            yield Text(spot, name, "small", side="below" if last.is_row else "right")
        if len(last) > 1:
            yield Points(last.place(np.array([0.1, 0.88])), "data", np.arange(len(last)))

    def _numbers(self) -> Iterator[Mark]:
        """They match the first layer's lines on the canvas."""
        if self.tiers[1].height > 24:
            for unit, corner in enumerate(self.tiers[1].place(np.array([0, 1]))):
                yield Text(corner + np.array([8, -9]), str(unit + 1), "small")

    def _readings(self, probe: Array, at: Sequence[Array]) -> Iterator[Mark]:
        bounds = self.view.bounds
        if bounds.contains(probe):
            shares = (probe - (bounds.left, bounds.bottom)) / (bounds.width, bounds.height)
            yield Points(np.concatenate([tier.place(shares) for tier in self.tiers]), "grip", size=0.55)
        *earlier, last = self.tiers
        # Where the links are short, the signals would hide them and the next maps.
        if np.abs(last.inlets[0] - earlier[-1].outlets[0])[int(last.is_row)] < (26 if last.is_row else 50):
            return
        for tier, signals in zip(earlier, at, strict=True):
            for spot, (signal,) in zip(tier.outlets, signals, strict=True):
                yield Text(spot, number(round(signal, 2)), "boxed", side="below" if tier.is_row else "right")


def _sums_and_levels(sums: Array, activation: str) -> tuple[Array, Array]:
    """An unbounded unit has no range of its own, so it is shaded against its largest size on the map."""
    if activation in ("tanh", "sigmoid"):
        return sums, np.arctanh(2 * LEVELS - 1) * (1 if activation == "tanh" else 2)
    largest = (sums if activation == "relu" else np.abs(sums)).max(axis=1, keepdims=True)
    return sums / np.where(largest > 0, largest, 1), LEVELS - LEVELS[0] if activation == "relu" else 2 * LEVELS - 1
