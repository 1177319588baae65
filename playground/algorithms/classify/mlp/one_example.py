"""Backpropagation on one example, a layer a step: values go forward along the edges, and gradients come back."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from playground.algorithms.classify.mlp.fit import Network, cross_entropy, output
from playground.algorithms.classify.mlp.links import MAX_NUMBERED, network_chart, numbered, room_of, short
from playground.algorithms.classify.mlp.params import is_standardised
from playground.core import Array, Chart, Dataset, Drawing, Fact, Lines, Mark, Points, Text, View, number, subscript
from playground.plotting import segments, shortened

NODE, NOTE = 40, 58
"""In pixels: a unit's disc, and the width of the note beside it."""


class Pass(NamedTuple):
    """A network's `example`: one point on its way, as far as a layer of weights. On the way back it has a gradient."""

    point: int
    y: Array
    z: list[Array]
    a: list[Array]
    gradient: Array | None
    layer: int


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
        return self.gradients[0][layer] if self.is_backward else self.network.layers[0][layer]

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
        return f"Forward pass, {layer}: each unit weighs its inputs and adds its bias to get z, and gives a = g(z)."

    def draw(self, view: View) -> Drawing:
        yield Points(view.data.points[[self.at.point]], "active", legend="The example")
        yield Fact.of("example-loss", "Example's loss", self.loss)

    def chart(self, view: View) -> Chart:
        """The inputs are at the top, as they are in the diagram of the maps."""
        room, sizes = room_of(view, 120, key_lines=1), self.network.shape.sizes
        # The output has few edges, and leaves more of the way to the other layers.
        way = np.cumsum([0, *(1 if units > 1 else 0.7 for units in sizes[1:])])
        has_notes = room[0] / max(sizes) >= NODE + NOTE
        places = [
            np.c_[(np.arange(units) - (units - 1) / 2) * room[0] / units - has_notes * NOTE / 2, np.full(units, -along)]
            for units, along in zip(sizes, (way / way[-1] - 0.5) * (room[1] - NODE - 4), strict=True)
        ]
        size = min(1, 0.95 * room[0] / max(sizes) / NODE, 0.7 * (places[-2][0, 1] - places[-1][0, 1]) / NODE)
        key = "Discs: δ = ∂J/∂z. Edges: ∂J/∂w." if self.is_backward else "Discs: each unit's output. Edges: weights."
        return network_chart(
            "Backward pass: gradients" if self.is_backward else "Forward pass: values",
            [
                *self._edges(places, size * NODE / 2 + 2),
                *self._units(places, size),
                *self._names(places, is_standardised(view.params)),
                *(self._notes(places) if has_notes and size > 0.8 else ()),
            ],
            key,
            room,
            key_lines=1,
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
            if self.is_backward and not self._has_reached(layer):
                continue
            shown = (np.arange(len(links)) // len(starts) == self.worked_unit(layer)) | (len(links) <= MAX_NUMBERED)
            tails, heads = tails[shown], heads[shown]
            arrows = segments(heads, tails) if self.is_backward else segments(tails, heads)
            if self._has_reached(layer):
                yield Lines(arrows, "accent" if layer == self.at.layer else "plain", weight=0.5, arrow=True)
            numbers += numbered(tails, heads, self.on_edges(layer).flat[shown])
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

    def _notes(self, places: list[Array]) -> Iterator[Mark]:
        """Beside each unit: its bias and its z, or on the way back its z and the output that its disc held."""
        for layer, spots in enumerate(places[1:]):
            biases, sums, values = self.network.layers[1][layer][:, 0], self.at.z[layer][:, 0], self.values[layer + 1]
            for spot, b, z, value in zip(spots, biases, sums, values, strict=True):
                lines = [f"b = {short(b)}"]
                if self.is_backward and self._has_reached(layer):
                    lines = [f"z = {short(z)}", f"{'p' if layer == len(places) - 2 else 'a'} = {short(value)}"]
                elif self.is_backward or self._has_reached(layer):
                    lines.append(f"z = {short(z)}")
                yield Text(spot + np.array([NODE / 2 - 1, 0]), "\n".join(lines), "small", side="right")

    def _names(self, places: list[Array], is_scaled: bool) -> Iterator[Mark]:
        rim = np.array([NODE / 2 - 3, 0])
        for feature, spot in enumerate(places[0], start=1):
            yield Text(spot + rim, f"x{subscript(feature)}{', standardised' * is_scaled}", "small", side="right")
        # Of several outputs, only that of the true class has y = 1.
        own = self.worked_unit(len(places) - 2)
        if len(places[-1]) == 1:
            yield Text(places[-1][own] - rim, f"y = {self.at.y[own, 0]:.0f}", "small", side="left")
        else:
            yield Points(places[-1][[own]], "active", size=2, legend="y = 1")
