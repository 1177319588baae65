"""A network's shape: its inputs, its activation, and how one vector θ holds all its weights and biases."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from playground.algorithms.classify.mlp.params import MAX_UNITS, Params
from playground.core import Array, Dataset
from playground.numerics.distances import spread

LARGE_GAIN = 10


def sigmoid(z: Array) -> Array:
    """By way of tanh, which cannot overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * z)


def softplus(z: Array) -> Array:
    """log(1 + exp(z)), which cannot overflow."""
    return np.maximum(z, 0) + np.log1p(np.exp(-np.minimum(np.abs(z), 40)))


class Activation(NamedTuple):
    g: Callable[[Array], Array]
    slope: Callable[[Array], Array | float]
    """g′(z), from a = g(z)."""


ACTIVATIONS = {
    "tanh": Activation(np.tanh, lambda a: 1 - a * a),
    "relu": Activation(lambda z: np.maximum(z, 0), lambda a: a > 0),
    "sigmoid": Activation(sigmoid, lambda a: a * (1 - a)),
    "linear": Activation(lambda z: z, lambda a: 1.0),
}


class Architecture(NamedTuple):
    sizes: Sequence[int]
    """The units of each layer, from the inputs on. Two classes share one output, which stands for the second."""
    activation: str
    centre: Array
    scale: Array

    @classmethod
    def of(cls, data: Dataset, params: Params) -> "Architecture":
        sizes = [2, *[params.units] * params.layers, len(data.classes) if len(data.classes) > 2 else 1]
        if not params.standardise:
            return cls(sizes, params.activation, np.zeros(2), np.ones(2))
        return cls(sizes, params.activation, data.points.mean(axis=0), np.array([spread(data.x), spread(data.y)]))

    def inputs(self, points: Array) -> Array:
        """(2, n), from positions in axis units."""
        return np.ascontiguousarray(((points - self.centre) / self.scale).T)

    def targets(self, labels: Array) -> Array:
        """(outputs, n), 1 at each point's class."""
        classes = np.arange(self.sizes[-1]) if self.sizes[-1] > 1 else np.array([1])
        return (classes[:, None] == labels).astype(float)

    def first_theta(self, start: str, rng: Generator) -> Array:
        theta = self.random_theta(rng)
        if start == "zeros":
            return np.zeros_like(theta)
        return LARGE_GAIN * theta if start == "large" else theta

    def random_theta(self, rng: Generator) -> Array:
        """Weights of variance about 1/fan-in keep the signals' size. One more unit leaves the others' draws alone."""
        gain = {"relu": np.sqrt(2), "sigmoid": 2.0}.get(self.activation, 1.0)
        weights, biases = [], []
        for stream, (fan_in, units) in zip(rng.spawn(len(self.sizes) - 1), pairwise(self.sizes), strict=True):
            draws = stream.normal(size=(units, MAX_UNITS + 1))
            weights.append(draws[:, 1 : fan_in + 1] * gain / np.sqrt(fan_in))
            biases.append(draws[:, 0] * gain / 5)
        # An output layer that starts small starts undecided.
        weights[-1], biases[-1] = weights[-1] / 4, np.zeros(self.sizes[-1])
        return pack(weights, biases)

    def unpack(self, theta: Array) -> tuple[list[Array], list[Array]]:
        """Each layer's (units, inputs) weights and its column of biases, as views of θ."""
        W, b, start = [], [], 0
        for fan_in, units in pairwise(self.sizes):
            W.append(theta[start : (start := start + units * fan_in)].reshape(units, fan_in))
        for units in self.sizes[1:]:
            b.append(theta[start : (start := start + units), None])
        return W, b


def pack(W: Sequence[Array], b: Sequence[Array]) -> Array:
    """θ: all the weights, then all the biases."""
    return np.concatenate([*W, *b], axis=None)
