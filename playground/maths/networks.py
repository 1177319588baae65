"""The parts of a small neural network. Signals are (units, points) arrays, with one column a point."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from playground.core import Array, Dataset, point_order, point_uniforms
from playground.maths.log_loss import softmax
from playground.numerics.distances import spread

MAX_UNITS, MAX_LAYERS = 12, 4
BLOCK = 8192
"""Points that go through the network at once, which bounds the memory and the time between yields."""
LARGEST_WEIGHT = 1e12
"""Beyond this a run has diverged. Below it, no product along the network can overflow."""


def sigmoid(sums: Array) -> Array:
    """By way of tanh, which cannot overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * sums)


class Activation(NamedTuple):
    apply: Callable[[Array], Array]
    slope: Callable[[Array], Array | float]
    """The derivative, from the unit's output."""


ACTIVATIONS = {
    "tanh": Activation(np.tanh, lambda output: 1 - output * output),
    "relu": Activation(lambda sums: np.maximum(sums, 0), lambda output: output > 0),
    "sigmoid": Activation(sigmoid, lambda output: output * (1 - output)),
    "linear": Activation(lambda sums: sums, lambda output: 1.0),
}


class Scaling(NamedTuple):
    """From positions in axis units to the network's two inputs."""

    centre: Array
    scale: Array

    @classmethod
    def of(cls, data: Dataset, standardise: bool) -> "Scaling":
        if not standardise:
            return cls(np.zeros(2), np.ones(2))
        return cls(data.points.mean(axis=0), np.array([spread(data.x), spread(data.y)]))

    def inputs(self, points: Array) -> Array:
        return np.ascontiguousarray(((points - self.centre) / self.scale).T)


@dataclass(frozen=True, eq=False)
class Examples:
    inputs: Array
    truth: Array
    """(outputs, n), 1 at each point's class. Two classes share one output, which stands for the second."""
    ids: Array

    @classmethod
    def of(cls, data: Dataset, scaling: Scaling) -> "Examples":
        outputs = np.arange(len(data.classes)) if len(data.classes) > 2 else np.array([1])
        return cls(scaling.inputs(data.points), (outputs[:, None] == data.labels).astype(float), data.ids)

    def __len__(self) -> int:
        return len(self.ids)

    def part(self, rows: Array | slice) -> "Examples":
        return Examples(self.inputs[:, rows], self.truth[:, rows], self.ids[rows])

    def batches(self, size: int, rng: np.random.Generator) -> Iterator["Examples"]:
        """Shuffled batches of at most this size. They are even, since a small remainder would give a wild step."""
        if size >= len(self):
            yield self
        else:
            yield from map(self.part, np.array_split(point_order(self.ids, rng), -(-len(self) // size)))


class Pass(NamedTuple):
    """What each layer did with some points."""

    outputs: list[Array]
    """The inputs, then each hidden layer's activations."""
    passed_on: list[Array]
    """The same, after dropout."""
    masks: Sequence[Array]
    sums: Array
    """The last layer's weighted sums."""

    @property
    def probabilities(self) -> Array:
        return sigmoid(self.sums) if len(self.sums) == 1 else softmax(self.sums)

    def summed_loss(self, truth: Array) -> float:
        """Σ −log p(yᵢ|xᵢ), from the sums, so that a confident mistake is not log 0."""
        if len(self.sums) == 1:
            totals = np.maximum(self.sums, 0) + np.log1p(np.exp(-np.minimum(np.abs(self.sums), 40)))
        else:
            top = self.sums.max(axis=0)
            totals = top + np.log(np.exp(self.sums - top).sum(axis=0))
        return max(float(totals.sum() - np.vdot(self.sums, truth)), 0.0)


class Network:
    """`theta` holds all the weights and then all the biases. `weights` and `biases` are views of it, by layer."""

    def __init__(self, sizes: Sequence[int], activation: str, theta: Array) -> None:
        self.sizes, self.activation, self.theta = sizes, activation, theta
        self.weights: list[Array] = []
        self.biases: list[Array] = []
        start = 0
        for fan_in, units in pairwise(sizes):
            self.weights.append(theta[start : (start := start + units * fan_in)].reshape(units, fan_in))
        self.all_weights = theta[:start]
        for units in sizes[1:]:
            self.biases.append(theta[start : (start := start + units), None])

    @classmethod
    def random(cls, sizes: Sequence[int], activation: str, rng: np.random.Generator) -> "Network":
        """Weights of variance about 1/fan-in keep the signals' size. One more unit leaves the others' draws alone."""
        gain = {"relu": np.sqrt(2), "sigmoid": 2.0}.get(activation, 1.0)
        weights, biases = [], []
        for stream, (fan_in, units) in zip(rng.spawn(len(sizes) - 1), pairwise(sizes), strict=True):
            draws = stream.normal(size=(units, MAX_UNITS + 1))
            weights.append(draws[:, 1 : fan_in + 1] * gain / np.sqrt(fan_in))
            biases.append(draws[:, 0] * gain / 5)
        # An output layer that starts small starts undecided.
        weights[-1], biases[-1] = weights[-1] / 4, np.zeros(sizes[-1])
        return cls(sizes, activation, joined(weights, biases))

    def with_theta(self, theta: Array) -> "Network":
        return Network(self.sizes, self.activation, theta)

    def in_axis_units(self, scaling: Scaling) -> tuple[list[Array], list[Array]]:
        """Each layer's (units, inputs) weights and its biases, with the scaling folded into the first layer."""
        first = self.weights[0] / scaling.scale
        biases = [column[:, 0] for column in self.biases]
        return [first, *self.weights[1:]], [biases[0] - first @ scaling.centre, *biases[1:]]

    def sums(self, layer: int, signals: Array) -> Array:
        sums = self.weights[layer] @ signals
        sums += self.biases[layer]
        return sums

    def forward(self, inputs: Array, masks: Sequence[Array] = ()) -> Pass:
        outputs, passed_on = [inputs], [inputs]
        for layer in range(len(self.weights) - 1):
            outputs.append(ACTIVATIONS[self.activation].apply(self.sums(layer, passed_on[-1])))
            passed_on.append(outputs[-1] * masks[layer] if len(masks) else outputs[-1])
        return Pass(outputs, passed_on, masks, self.sums(-1, passed_on[-1]))

    def passes(self, inputs: Array) -> Iterator[Pass]:
        return (self.forward(inputs[:, start : start + BLOCK]) for start in range(0, max(inputs.shape[1], 1), BLOCK))

    def probabilities(self, inputs: Array) -> Array:
        """(classes, m)"""
        shares = np.hstack([part.probabilities for part in self.passes(inputs)])
        return np.vstack([1 - shares, shares]) if len(shares) == 1 else shares

    def dropout_masks(self, ids: Array, share: float, rng: np.random.Generator) -> list[Array]:
        """0 where a unit is silenced for a point. The others are scaled up, so that the mean signal is the same."""
        if not share:
            return []
        return [(share <= point_uniforms(ids, rng, units).T) / (1 - share) for units in self.sizes[1:-1]]

    def dead_units(self, inputs: Array) -> Array:
        """(hidden layers, units), true for each that gives 0 at every point."""
        return ~np.any([[signals.any(axis=1) for signals in part.outputs[1:]] for part in self.passes(inputs)], axis=0)


def joined(weights: Sequence[Array], biases: Sequence[Array]) -> Array:
    """One vector, laid out as `Network.theta` is."""
    return np.concatenate([*weights, *biases], axis=None)


def measure(network: Network, examples: Examples, penalty: float) -> Generator[None, None, tuple[float, Pass | None]]:
    """The loss J with no dropout, and the pass itself where one block held all the points."""
    total = penalty / 2 * float(network.all_weights @ network.all_weights)
    for block, part in enumerate(network.passes(examples.inputs)):
        total += part.summed_loss(examples.truth[:, block * BLOCK : (block + 1) * BLOCK])
        if block:
            yield None
    return total / len(examples), part if len(examples) <= BLOCK else None


class Adam:
    """Kingma and Ba's direction: the gradient's running mean, over the root of its running mean square."""

    MEAN_DECAY, SQUARE_DECAY, FLOOR = 0.9, 0.999, 1e-8

    def __init__(self, size: int) -> None:
        self.mean, self.square, self.updates = np.zeros(size), np.zeros(size), 0

    def direction(self, gradient: Array) -> Array:
        self.updates += 1
        self.mean += (1 - self.MEAN_DECAY) * (gradient - self.mean)
        self.square += (1 - self.SQUARE_DECAY) * (gradient * gradient - self.square)
        # Both means start at 0, which this makes up for.
        correction = (1 - self.SQUARE_DECAY**self.updates) ** 0.5 / (1 - self.MEAN_DECAY**self.updates)
        return correction * self.mean / (np.sqrt(self.square) + self.FLOOR)


class Update(NamedTuple):
    """One move of the weights: θ ← θ − α · direction."""

    before: Network
    gradient: Array
    direction: Array
