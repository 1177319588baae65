"""What surrounds backpropagation: the batches, dropout, the step's size and direction, and when to stop."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from playground.algorithms.classify.mlp.params import Params
from playground.core import Array, Step, point_order, point_uniforms
from playground.numerics.distances import rounded

SMALL_LOSS, SMALL_CHANGE, SMALL_GRADIENT, PATIENCE = 0.01, 1e-4, 1e-3, 20
LARGEST_WEIGHT = 1e12
"""Beyond this a run has diverged. Below it, no product along the network can overflow."""


def batches(ids: Array, size: int, rng: Generator) -> Sequence[Array | slice]:
    """Shuffled batches of at most this size. They are even, since a small remainder would give a wild step."""
    return [slice(None)] if size >= len(ids) else np.array_split(point_order(ids, rng), -(-len(ids) // size))


def dropout_masks(ids: Array, params: Params, rng: Generator) -> list[Array]:
    """0 where a unit is silenced for a point. The others are scaled up, so that the mean signal is the same."""
    share, layers = params.dropout, params.layers if params.dropout else 0
    return [(share <= point_uniforms(ids, rng, params.units).T) / (1 - share) for _ in range(layers)]


def automatic_rate(params: Params, size: int) -> float:
    """Smaller for a deep network, whose layers' changes compound, and for small batches, which are noisy."""
    base = (0.15 if params.solver == "adam" else 1.0) * (2 if params.activation == "sigmoid" else 1)
    return rounded(base / params.layers**1.3 * min(1, params.batch_size / min(size, 500)) ** 0.5)


def settled(losses: list[float], gradient: Array) -> bool:
    """A flat loss alone may only mean a tiny rate, so the gradient counts too."""
    flat = len(losses) > PATIENCE and max(losses) - min(losses) < SMALL_CHANGE
    return losses[-1] < SMALL_LOSS or (flat and bool(gradient @ gradient < SMALL_GRADIENT**2))


def step(model: Any, kind: str, epoch: int, converged: bool | None = None) -> Step:
    return Step(model, kind=kind, iteration=epoch, metrics={"loss": model.J[-1]}, converged=converged)


class Pass(NamedTuple):
    """One example on its way through the network, as far as a layer of weights. On the way back it has a gradient."""

    point: int
    y: Array
    z: Sequence[Array]
    a: Sequence[Array]
    gradient: Array | None
    layer: int


def by_layer(
    model: Any, point: int, y: Array, z: Sequence[Array], a: Sequence[Array], gradient: Array | None = None
) -> Iterator[Step]:
    kind, way = ("forward", 1) if gradient is None else ("backward", -1)
    for layer in range(len(z))[::way]:
        yield step(replace(model, example=Pass(point, y, z, a, gradient, layer)), kind, 0)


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

    before: Array
    gradient: Array
    direction: Array
