"""A network as a diagram in which each unit is a small map of the canvas, and its first layer as lines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from playground.algorithms.families.feature_names import feature_names
from playground.algorithms.classify.mlp.fit import Network
from playground.algorithms.classify.mlp.links import MAX_NUMBERED, network_chart, numbered, room_of, short
from playground.algorithms.classify.mlp.params import is_standardised
from playground.core import (
    SURFACE, Areas, Array, Chart, Contours, Drawing, Lines, Mark, Points, Regions, Text, View, grid_points, number,
    percent,
)  # fmt: skip
from playground.core.contouring import areas_above
from playground.numerics.distances import squared_distances
from playground.plotting import line_across, rectangles, segments, shortened

TITLE = "Unit maps: more colour is higher"
SAMPLES = 32
"""Along each side of a map."""
LEVELS = np.array([0.1, 0.3, 0.5, 0.7, 0.9])
"""A map gains colour at these shares of a unit's range."""
THICKNESSES = np.array([0.4, 0.8, 1.3, 2.0, 2.8])
THICKEST_FROM = 6.0
NOTE = 62
"""The pixels that a unit's bias takes, beside its map."""
ALONG = np.linspace(0, 1, 300)[:, None]
"""Where a label may go, as shares of its line."""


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
    spots = line[0] + ALONG * (line[1] - line[0]) if len(line) else line
    spots = spots[view.bounds.scaled(0.9, 0.9).contains(spots)]
    spots = spots[(squared_distances(spots / view.pixel, taken / view.pixel) > 34**2).all(axis=1)]
    return spots[spots[:, 1].argsort()]


@dataclass(frozen=True)
class Tier:
    """The maps of one layer, in pixels: a row from the left."""

    centres: Array
    width: float
    height: float

    def __len__(self) -> int:
        return len(self.centres)

    def place(self, shares: Array) -> Array:
        """Where a spot, given as shares of the canvas's width and height, falls in each map."""
        return self.centres + (shares - 0.5) * (self.width, self.height)

    @property
    def inlets(self) -> Array:
        return self.place(np.array([0.5, 1]))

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
        lines = values.transpose(0, 2, 1)
        grid = np.concatenate([lines, np.full((len(self), 1, SAMPLES), np.nan)], axis=1).reshape(-1, SAMPLES)[:-1]
        return (x[:, None] + self.width * spaced).ravel()[:-1], y[0] + self.height * side, grid.T


def _gaps(sizes: Sequence[int]) -> Array:
    """The least pixels between the layers in which every link has room for its number."""
    return np.array(
        [44.0 if units == 1 else 66.0 if units * fan_in <= 4 else 88.0 for fan_in, units in pairwise(sizes)]
    )


def arranged(sizes: Sequence[int], room: Array, aspect: float, is_numbered: bool) -> list[Tier]:
    """The layers from the top down, with maps as large as leaves their links room. Names go above and below."""
    breadth, length = room[0], max(room[1] - 36, room[1] / 2)
    depths = np.minimum(0.93 * breadth / np.array(sizes), 0.45 * breadth) / aspect
    depths[0] = min(0.7 * depths[1], 0.16 * length)
    most, gaps = 0.66 * length, np.ones(len(sizes) - 1)
    if is_numbered:
        gaps = _gaps(sizes)
        most, depths = (
            min(most, length - 1.05 * gaps.sum()),
            np.minimum(depths, (breadth / np.array(sizes) - NOTE) / aspect),
        )
    # The largest maps give way first.
    caps = np.linspace(0, depths.max(), 200)
    depths = np.minimum(depths, caps[np.minimum(depths, caps[:, None]).sum(axis=1) <= most].max())
    gaps = np.r_[0, gaps * (length - depths.sum()) / gaps.sum()]
    tiers = []
    for units, depth, end in zip(sizes, depths, np.cumsum(depths + gaps), strict=True):
        along = np.full(units, end - depth / 2 - length / 2)
        across = (np.arange(units) - (units - 1) / 2) * min(
            breadth / units, max(2.2 * aspect * depth, 100 + is_numbered * NOTE)
        )
        tiers.append(Tier(np.c_[across - is_numbered * NOTE / 2, -along], aspect * depth, depth))
    return tiers


def _shading(xs: Array, ys: Array, values: Array, levels: Array, group: int | None = None) -> Iterator[Mark]:
    return (Areas(rings, "accent", group, opacity=0.15) for rings in areas_above(xs, ys, values, levels))


@dataclass(frozen=True, eq=False)
class Diagram:
    view: View
    network: Network

    @cached_property
    def room(self) -> Array:
        return room_of(self.view, 40, key_lines=2)

    @cached_property
    def is_numbered(self) -> bool:
        """Whether it is small enough to read with its weights and biases."""
        (W, _), sizes = self.network.layers, self.network.shape.sizes
        has_room = self.room[1] >= 36 + _gaps(sizes).sum() + 25 * len(sizes) and self.room[0] >= (NOTE + 32) * max(
            sizes
        )
        # A surface may have the large room, which the diagram would take for its own.
        has_room = has_room and not self.view.shows(SURFACE.id)
        return bool(has_room and max(weights.size for weights in W) <= MAX_NUMBERED)

    @cached_property
    def tiers(self) -> list[Tier]:
        bounds, (across, up) = self.view.bounds, self.view.pixel
        aspect = float(np.clip(bounds.width / across / (bounds.height / up), 0.8, 1.15))
        return arranged(self.network.shape.sizes, self.room, aspect, self.is_numbered)

    def chart(self, probe: Array | None = None) -> Chart:
        """With a probe, it follows that one position: a link's thickness is then its weight × its signal."""
        z, at = (None, None) if probe is None else self.network.forward(probe[None])
        # A prediction uses every unit.
        kept = self._kept() if probe is None else []
        key = f"Thickness: {'weight' if at is None else 'weight × signal'}. Dashed: negative."
        if kept:
            key += "\nCrossed out: dropped for one point of this update."
        elif self.is_numbered:
            key += f"\nBoxed: weights{', for standardised inputs' * is_standardised(self.view.params)}."
        marks = [*self._links(at, kept), *self._maps(kept), *self._names(probe)]
        if self.is_numbered:
            marks += [*self._notes(z, at, kept), *self._weights(kept)]
        if probe is not None and at is not None:
            marks += self._readings(probe, at)
        title = "Dropout: units switch off in training" if kept else TITLE
        return network_chart(title, [*marks, *self._numbers()], key, self.room, key_lines=2)

    def _kept(self) -> list[Array]:
        """For each layer from the inputs on, the units that dropout left on for the last update's first point."""
        update = self.network.update
        if not update or len(update) < 5 or not update[4]:
            return []
        first, *_, last = self.network.shape.sizes
        return [np.ones(first, dtype=bool), *(mask[:, 0] for mask in update[4]), np.ones(last, dtype=bool)]

    def _ends(self, layer: int, kept: list[Array]) -> tuple[Array, Array, Array]:
        """The tail and the head of each link that is on, and a mask of those among the layer's weights."""
        starts, ends = self.tiers[layer].outlets, self.tiers[layer + 1].inlets
        on = np.outer(kept[layer + 1], kept[layer]) if kept else np.ones((len(ends), len(starts)), dtype=bool)
        unit, source = on.nonzero()
        return starts[source], ends[unit], on

    def _weights(self, kept: list[Array]) -> Iterator[Mark]:
        for layer, weights in enumerate(self.network.layers[0]):
            tails, heads, on = self._ends(layer, kept)
            if on.any():
                yield from numbered(tails, heads, weights[on])

    def _notes(self, z: Sequence[Array] | None, at: Sequence[Array] | None, kept: list[Array]) -> Iterator[Mark]:
        """Beside each unit's map: its bias, and at a probe its z and a."""
        for layer, tier in enumerate(self.tiers[1:]):
            for unit, spot in enumerate(tier.place(np.array([1, 0.5])) - (2, 0)):
                lines = [f"b = {short(self.network.layers[1][layer][unit, 0])}"]
                if z is not None and at is not None:
                    lines.append(f"z = {short(z[layer][unit, 0])}")
                    lines += [f"a = {short(signals[unit, 0])}" for signals in at[layer + 1 : layer + 2]]
                if not kept or kept[layer + 1][unit]:
                    yield Text(spot, "\n".join(lines), "small", side="right")

    def _maps(self, kept: list[Array]) -> Iterator[Mark]:
        left, right, bottom, top = self.view.bounds
        nodes = grid_points(np.linspace(left, right, SAMPLES), np.linspace(bottom, top, SAMPLES))
        (z, _), shape = self.network.forward(nodes), (-1, SAMPLES, SAMPLES)
        first, *hidden, last = self.tiers
        ramps = np.mgrid[0 : 1 : SAMPLES * 1j, 0 : 1 : SAMPLES * 1j][::-1]
        yield from _shading(*first.mosaic(ramps), LEVELS)
        for layer, tier in enumerate(hidden):
            # Each activation rises with its sum, and the sums are smooth enough to trace on a coarse grid.
            sums, levels = _sums_and_levels(z[layer], self.network.shape.activation)
            if kept:
                sums = np.where(kept[layer + 1][:, None], sums, np.nan)
                corners = np.array([[0, 0], [1, 1], [0, 1], [1, 0]])
                crosses = np.stack([tier.place(corner)[~kept[layer + 1]] for corner in corners], axis=1)
                yield Lines(crosses.reshape(-1, 2, 2), "thin")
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

    def _links(self, at: Sequence[Array] | None, kept: list[Array]) -> Iterator[Mark]:
        """Those into the output take the colour of the class that the unit speaks for."""
        for layer, weights in enumerate(self.network.layers[0]):
            values = weights if at is None else weights * at[layer].T
            tails, heads, on = self._ends(layer, kept)
            links = segments(tails, heads)
            grades = np.minimum(np.sqrt(np.abs(values) / THICKEST_FROM) * len(THICKNESSES), len(THICKNESSES) - 1)
            groups = np.full(values.shape, -1)
            if layer == len(self.network.layers[0]) - 1:
                groups[:] = values > 0 if len(values) == 1 else np.arange(len(values))[:, None]
            looks = list(zip(grades.astype(int)[on], values[on] < 0, groups[on], strict=True))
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
        inputs = [shortened(name) for name in feature_names(self.view.data)]
        names = [f"P({shortened(name, 10)})" for name in self.view.data.classes[-len(last) :]]
        if probe is not None:
            shares, given = self.network.scores(probe[None])[0, -len(last) :], self.network.shape.inputs(probe[None])
            names = [f"{name} = {percent(share)}" for name, share in zip(names, shares, strict=True)]
            inputs = [f"{name}: {short(value)}" for name, (value,) in zip(inputs, given, strict=True)]
        yield from (Text(spot, name, "small", side="above") for spot, name in zip(first.inlets, inputs, strict=True))
        yield from (Text(spot, name, "small", side="below") for spot, name in zip(last.outlets, names, strict=True))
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
        if self.is_numbered or earlier[-1].outlets[0, 1] - last.inlets[0, 1] < 26:
            return
        for tier, signals in zip(earlier[1:], at[1:], strict=True):
            for spot, (signal,) in zip(tier.outlets, signals, strict=True):
                yield Text(spot, number(round(signal, 2)), "boxed", side="below")


def _sums_and_levels(sums: Array, activation: str) -> tuple[Array, Array]:
    """An unbounded unit has no range of its own, so it is shaded against its largest size on the map."""
    if activation in ("tanh", "sigmoid"):
        return sums, np.arctanh(2 * LEVELS - 1) * (1 if activation == "tanh" else 2)
    largest = (sums if activation == "relu" else np.abs(sums)).max(axis=1, keepdims=True)
    return sums / np.where(largest > 0, largest, 1), LEVELS - LEVELS[0] if activation == "relu" else 2 * LEVELS - 1
