"""A network's shape: its inputs, its activation, and how one vector θ holds all its weights and biases."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from playground.algorithms.classify.mlp.params import Params
from playground.core import Array, Dataset


def sigmoid(z: Array) -> Array:
    """1 / (1 + exp(−z)), by way of tanh, which cannot overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * z)


def softplus(z: Array) -> Array:
    """log(1 + exp(z)), in a way that cannot overflow."""
    return np.maximum(z, 0) + np.log1p(np.exp(-np.minimum(np.abs(z), 40)))


# Each has a = g(z), and the slope g′(z), found from a.
ACTIVATIONS: dict[str, Any] = {
    "tanh": (np.tanh, lambda a: 1 - a * a),
    "relu": (lambda z: np.maximum(z, 0), lambda a: a > 0),
    "sigmoid": (sigmoid, lambda a: a * (1 - a)),
    "linear": (lambda z: z, lambda a: 1.0),
}


class Architecture(NamedTuple):
    sizes: list[int]  # the units of each layer, from the inputs on
    activation: str
    centre: Array
    scale: Array

    def inputs(self, points: Array) -> Array:
        return ((points - self.centre) / self.scale).T.copy()

    def targets(self, labels: Array) -> Array:
        """1 at each point's class. Two classes share one output."""
        Y = np.arange(max(self.sizes[-1], 2))[:, None] == labels
        return Y[-self.sizes[-1] :].astype(float)

    def unpack(self, theta: Array) -> tuple[list[Array], list[Array]]:
        """Each layer's W and b. θ has all the weights, then all the biases."""
        W, b, end = [], [], 0
        for fan_in, units in pairwise(self.sizes):
            start, end = end, end + units * fan_in
            W.append(theta[start:end].reshape(units, fan_in))
        for units in self.sizes[1:]:
            start, end = end, end + units
            b.append(theta[start:end, None])
        return W, b


def architecture(data: Dataset, params: Params) -> Architecture:
    outputs = len(data.classes) if len(data.classes) > 2 else 1
    sizes = [2, *[params.units] * params.layers, outputs]
    if not params.standardise or params.start == "manual":
        return Architecture(sizes, params.activation, np.zeros(2), np.ones(2))
    centre, scale = data.points.mean(axis=0), data.points.std(axis=0)
    scale[scale <= np.maximum(1e-14 * abs(centre), 1e-25)] = 1  # a flat axis
    return Architecture(sizes, params.activation, centre, scale)


def first_theta(shape: Architecture, params: Params, rng: Generator) -> Array:
    """Weights of variance about 1/fan-in keep the signals' size."""
    if params.start == "manual":  # A row is a unit's bias, then its weights.
        deeper = params.deeper_weights[: params.units * (params.layers - 1)]
        rows = [*params.hidden_weights, *deeper, *params.output_weights]
        return np.hstack([r[1:] for r in rows] + [r[0] for r in rows])
    gain = {"relu": np.sqrt(2), "sigmoid": 2.0}.get(shape.activation, 1.0)
    W, b = [], []
    for fan_in, units in pairwise(shape.sizes):
        # Each unit draws for 12 inputs, so a new one leaves the rest alone.
        draws = rng.spawn(1)[0].normal(size=(units, max(fan_in, 12) + 1))
        W.append(draws[:, 1 : fan_in + 1] * gain / np.sqrt(fan_in))
        b.append(draws[:, 0] * gain / 5)
    W[-1], b[-1] = W[-1] / 4, np.zeros(units)  # The output starts undecided.
    size = {"random": 1, "large": 10, "zeros": 0}[params.start]
    return size * np.concatenate([*W, *b], axis=None)
