"""Backpropagation on one example, a layer a step: values go forward along the edges, and gradients come back."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from playground.algorithms.classify.mlp.architecture import ACTIVATIONS
from playground.algorithms.classify.mlp.diagram import KEY, SURROUND
from playground.algorithms.classify.mlp.fit import Network, cross_entropy, output
from playground.core import (
    Array, Chart, Dataset, Drawing, Fact, Lines, Mark, Points, Table, Text, View, Working, number, subscript,
)  # fmt: skip
from playground.numerics.distances import squared_distances
from playground.plotting import segments, shortened
from playground.plotting.curves import bracketed

NODE, LABEL = 40, (46, 22)
"""In pixels: a unit's disc, and the room of an edge's number."""
MAX_NUMBERED = 9
"""A layer with more edges has numbers only on those into the unit that is worked through."""


class Pass(NamedTuple):
    """A network's `example`: one point on its way, as far as a layer of weights. On the way back it has a gradient."""

    point: int
    y: Array
    z: list[Array]
    a: list[Array]
    gradient: Array | None
    layer: int


def short(value: float) -> str:
    return number(round(value, 2)) if 0.1 <= abs(value) < 100 else number(value, 2)


def _label_spots(tails: Array, heads: Array, units: Array) -> Iterator[tuple[int, Array]]:
    """A free place on each edge that has one, as far from the other edges as need be. The longest choose first."""
    shares, taken, ways = np.linspace(0, 1, 31), np.empty((0, 2)), heads - tails
    spots = tails[:, None] + shares[:, None] * ways[:, None]
    for edge in np.argsort(-np.hypot(*ways.T), kind="stable").tolist():
        own, others = spots[edge], np.delete(spots, edge, axis=0).reshape(-1, 2)
        free = (np.abs(own[:, None] - taken) >= LABEL).any(axis=2).all(axis=1)
        free &= (np.abs(own[:, None] - units) >= np.add(LABEL, NODE - 8) / 2).any(axis=2).all(axis=1)
        clearance = np.sqrt(squared_distances(own, others).min(axis=1, initial=LABEL[1] ** 2))
        if free.any():
            taken = np.vstack([taken, own[np.where(free, clearance - np.abs(shares - 0.5), -np.inf).argmax()]])
            yield edge, taken[-1]


@dataclass(frozen=True, eq=False)
class OneExample:
    """Its J is that point's own cross-entropy, with neither regularisation nor dropout."""

    network: Network

    @cached_property
    def at(self) -> Pass:
        return Pass(*self.network.example)

    @property
    def is_backward(self) -> bool:
        return self.at.gradient is not None

    @property
    def is_output(self) -> bool:
        return self.at.layer == len(self.at.z) - 1

    @property
    def loss(self) -> float:
        return cross_entropy(self.at.z[-1], self.at.y)

    @cached_property
    def values(self) -> list[Array]:
        """What each unit gives, from the inputs to the probabilities."""
        return [each[:, 0] for each in (*self.at.a, output(self.at.z[-1]))]

    @cached_property
    def gradients(self) -> tuple[list[Array], list[Array]]:
        """∂J/∂W and δ. For one example, a unit's δ is the gradient of its bias."""
        assert self.at.gradient is not None
        slopes, deltas = self.network.shape.unpack(self.at.gradient)
        return slopes, [delta[:, 0] for delta in deltas]

    def on_edges(self, layer: int) -> Array:
        return self.gradients[0][layer] if self.is_backward else self.network.layers[0][layer] * self.values[layer]

    def worked_unit(self, layer: int) -> int:
        """The first, or among the outputs that of the true class."""
        return int(self.at.y.argmax()) if layer == len(self.at.z) - 1 else 0

    def caption(self, data: Dataset) -> str:
        layer, label = f"hidden layer {self.at.layer + 1}", shortened(data.classes[data.labels[self.at.point]])
        if self.is_backward and self.is_output:
            return "Backward pass, output: the error is δ = p − y, and each weight's gradient is δ × its input."
        if self.is_backward:
            return f"Backward pass, {layer}: the chain rule gives δ = g′(z) Σ wδ."
        if self.is_output:
            chance = number(np.exp(-self.loss))
            return f"Forward pass, output: the true class, {label}, gets {chance}, so the loss is {number(self.loss)}."
        return f"Forward pass, {layer}: each unit adds up its edges and its bias, z, and gives a = g(z)."

    def draw(self, view: View) -> Drawing:
        yield Points(view.data.points[[self.at.point]], "active", legend="The example")
        yield Fact.of("example-loss", "Example's loss", self.loss)
        yield self._backward_working() if self.is_backward else self._forward_working()

    def _forward_working(self) -> Working:
        (W, b), layer, unit = self.network.layers, self.at.layer, self.worked_unit(self.at.layer)
        cells = np.c_[self.values[layer], W[layer][unit], self.on_edges(layer)[unit]]
        rows = [*(tuple(map(number, row)) for row in cells), ("Bias", "", number(b[layer][unit, 0]))]
        z, value = number(self.at.z[layer][unit, 0]), number(self.values[layer + 1][unit])
        if not self.is_output:
            result = [f"a = {self.network.shape.activation}({z}) = {value}"]
        else:
            chance = f"p = σ({z}) = {value}" if len(self.at.y) == 1 else f"The softmax of the logits gives p = {value}."
            result = [chance, f"J = −log {'p' if self.at.y.any() else '(1 − p)'} = {number(self.loss)}"]
        return Working(f"Forward: {self._unit_name()}", [Table(("Input", "w", "Product"), rows), f"z = {z}", *result])

    def _backward_working(self) -> Working:
        layer, unit, (slopes, deltas) = self.at.layer, self.worked_unit(self.at.layer), self.gradients
        value, delta = self.values[layer + 1][unit], number(deltas[layer][unit])
        if self.is_output:
            lines = [f"δ = ∂J/∂z = p − y = {number(value)} − {self.at.y[unit, 0]:.0f} = {delta}"]
        else:
            onward = self.network.layers[0][layer + 1][:, unit]
            terms = " + ".join(
                f"{bracketed(w, 3)} × {bracketed(d, 3)}" for w, d in zip(onward, deltas[layer + 1], strict=True)
            )
            total = float(onward @ deltas[layer + 1])
            slope = float(ACTIVATIONS[self.network.shape.activation][1](value))
            lines = [
                f"Σ wδ = {terms} = {number(total)}" if len(onward) <= 3 else f"Σ wδ = {number(total)}",
                f"δ = g′(z) Σ wδ = {number(slope)} × {bracketed(total, 3)} = {delta}",
            ]
        rows = [(number(a), number(slope)) for a, slope in zip(self.values[layer], slopes[layer][unit], strict=True)]
        table = Table(("Input", "∂J/∂w = δ × input"), [*rows, ("Bias", delta)])
        return Working(f"Backward: {self._unit_name()}", [*lines, table, "Training averages this over the examples."])

    def _unit_name(self) -> str:
        if self.is_output:
            return "the output" if len(self.at.y) == 1 else "the true class's output"
        return f"unit 1 of hidden layer {self.at.layer + 1}"

    def chart(self, view: View) -> Chart:
        room = np.maximum(np.subtract(view.chart_size, SURROUND) - (2, KEY), 120)
        in_rows, sizes = room[1] > 0.75 * room[0], self.network.shape.sizes
        breadth, length = room if in_rows else room[::-1]
        places = []
        # The output has few edges, and leaves more of the way to the other layers.
        way = np.cumsum([0, *(1 if units > 1 else 0.65 for units in sizes[1:])])
        for units, along in zip(sizes, (way / way[-1] - 0.5) * (length - NODE * (2 if in_rows else 1.1)), strict=True):
            across = (np.arange(units) - (units - 1) / 2) * breadth / units
            places.append(np.c_[across, np.full(units, -along)] if in_rows else np.c_[np.full(units, along), -across])
        size = min(1, 0.95 * breadth / max(sizes) / NODE)
        key = "Discs: δ = ∂J/∂z. Edges: ∂J/∂w." if self.is_backward else "Discs: values. Edges: weight × value."
        across, up = room / 2
        return Chart(
            "Backward pass: gradients" if self.is_backward else "Forward pass: values",
            [
                *self._edges(places, size * NODE / 2 + 2),
                *self._units(places, size),
                *self._names(places),
                Text((0, -up - KEY / 2), key, "small"),
            ],
            x_range=(-across - 1, across + 1),
            y_range=(-up - KEY, up),
            equal=True,
            axes=False,
            place="beside",
            layer="network",
            id="network",
        )

    def _has_reached(self, layer: int) -> bool:
        return layer >= self.at.layer if self.is_backward else layer <= self.at.layer

    def _edges(self, places: list[Array], radius: float) -> Iterator[Mark]:
        numbers: list[Text] = []
        for layer, (starts, ends) in enumerate(pairwise(places)):
            links = np.stack([np.tile(starts, (len(ends), 1)), np.repeat(ends, len(starts), axis=0)], axis=1)
            way = links[:, 1] - links[:, 0]
            inset = radius * way / np.hypot(*way.T)[:, None]
            tails, heads = links[:, 0] + inset, links[:, 1] - inset
            yield Lines(segments(tails, heads), "faint")
            if not self._has_reached(layer):
                continue
            shown = (np.arange(len(links)) // len(starts) == self.worked_unit(layer)) | (len(links) <= MAX_NUMBERED)
            tails, heads = tails[shown], heads[shown]
            arrows = segments(heads, tails) if self.is_backward else segments(tails, heads)
            yield Lines(arrows, "accent" if layer == self.at.layer else "plain", weight=0.5, arrow=True)
            values = self.on_edges(layer).flat[shown]
            for edge, spot in _label_spots(tails, heads, np.r_[starts, ends]):
                numbers.append(Text(spot, short(values[edge]), "boxed"))
        yield from numbers

    def _units(self, places: list[Array], size: float) -> Iterator[Mark]:
        """A unit that the gradient has not reached still shows its value, which the gradient will need."""
        yield Points(np.concatenate(places), "node", size=size)
        for layer, (spots, values) in enumerate(zip(places, self.values, strict=True), start=-1):
            if self.is_backward and self._has_reached(layer):
                texts = [f"δ\n{short(delta)}" for delta in self.gradients[1][layer]]
            elif self.is_backward or self._has_reached(layer):
                texts = [short(value) for value in values]
            else:
                continue
            if size > 0.8:
                yield from (Text(spot, text, "small") for spot, text in zip(spots, texts, strict=True))

    def _names(self, places: list[Array]) -> Iterator[Mark]:
        outward = np.array([0, NODE / 2 + 10])
        for feature, spot in enumerate(places[0], start=1):
            yield Text(spot + outward, f"x{subscript(feature)}", "small")
        for spot, (y,) in zip(places[-1], self.at.y, strict=True):
            yield Text(spot - outward, f"y = {y:.0f}", "small")
