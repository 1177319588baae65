"""The settings, with their defaults and limits."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.algorithms.classify.mlp.names import unit_names
from playground.core import Array, Dataset, choice, flag, integer, numbers, real
from playground.core.dataset import MAX_POINTS

MAX_UNITS, MAX_LAYERS = 12, 4
MAX_BATCH = 8192
"""No more than `fit.BLOCK`, since a batch of all the points reuses the pass that found the loss."""
NOT_BY_HAND = {"start": ("random", "large", "zeros")}


def enough_epochs(data: Dataset, params: Any) -> int:
    """A large dataset needs fewer, since each epoch is then many updates."""
    return int(np.clip(1_200_000 // max(len(data), 1), 10, 300))


def is_standardised(params: Any) -> bool:
    return bool(params.standardise and params.start != "manual")


def uses_adam(params: Any) -> bool:
    return bool(params.solver == "adam" and params.start != "manual")


def typed_weights(part: str, **options: Any) -> Any:
    """A row for each unit of the "first", the "deeper" or the "output" layers, with its bias first."""

    def layers(data: Dataset, params: Any) -> list[list[str]]:
        depth = max(params.layers, 1 + (part == "deeper"))
        return unit_names([2, *[params.units] * depth, len(data.classes) if len(data.classes) > 2 else 1], data.classes)

    def rows(data: Dataset, params: Any) -> list[str]:
        chosen = {"first": slice(1, 2), "deeper": slice(2, -1), "output": slice(-1, None)}[part]
        return [name for layer in layers(data, params)[chosen] for name in layer]

    def columns(data: Dataset, params: Any) -> list[str]:
        return ["b", *(["x₁", "x₂"] if part == "first" else unit_names([2, params.units, 1], ())[1])]

    def tenths(data: Dataset, params: Any) -> Array:
        """Easy on paper, and unlike from unit to unit."""
        unit, source = np.indices((len(rows(data, params)), len(columns(data, params))))
        weights = np.round(0.6 * np.sin(1 + 2.4 * unit + (1.9 + 0.7 * unit) * source), 1)
        return np.where(source > 0, weights, 0) + 0.0

    return numbers(tenths, rows=rows, columns=columns, by_hand=True, **options)


@dataclass(frozen=True)
class Params:
    layers: int = integer(1, low=1, high=MAX_LAYERS, label="Hidden layers", help="How deep the network is.")
    units: int = integer(6, low=1, high=MAX_UNITS, label="Units a layer", help="How wide each layer is.")
    activation: str = choice(
        {"tanh": "tanh", "relu": "ReLU", "sigmoid": "Sigmoid", "linear": "Linear"},
        label="Activation",
        help="The function g that each hidden unit applies to its weighted sum.",
    )
    solver: str = choice(
        {"adam": "Adam", "descent": "Plain descent"},
        when=NOT_BY_HAND,
        label="Solver",
        help="Adam adds momentum and gives each weight its own step size. Plain descent follows the gradient.",
    )
    learning_rate: float | None = real(
        None,
        low=1e-9,
        high=1e6,
        none="Auto",
        log=True,
        slider=(1e-3, 30),
        by_hand=True,
        label="Rate α",
        help="The size of a step.",
    )
    epochs: int = integer(
        None,
        low=1,
        high=20_000,
        none="Auto",
        auto=enough_epochs,
        log=True,
        label="Epochs",
        help="The most passes over the points.",
    )
    batch_size: int = integer(
        2000, low=1, high=MAX_BATCH, log=True, label="Batch size", help="The most points behind one update."
    )
    penalty: float = real(
        0.0,
        low=0,
        high=1e6,
        log=True,
        slider=(1e-3, 100),
        label="Regularisation λ",
        help="An L2 penalty, or weight decay: it shrinks the weights, not the biases. scikit-learn calls it alpha.",
    )
    dropout: float = real(
        0.0, low=0, high=0.9, label="Dropout", help="The chance that training silences a hidden unit for a point."
    )
    standardise: bool = flag(
        True, when=NOT_BY_HAND, label="Standardise inputs", help="Give each axis mean 0 and deviation 1."
    )
    start: str = choice(
        {"random": "Small, random", "large": "Large, random", "zeros": "All zeros", "manual": "By hand"},
        label="Starting weights",
        help="Random weights break the symmetry: units that start alike get the same gradient, and stay alike, "
        "unless dropout or rounding parts them. Large ones saturate tanh and the sigmoid. By hand, training is plain "
        "descent on the raw coordinates, with the batches in the order of the rows.",
    )
    hidden_weights: Array = typed_weights(
        "first",
        sized_by="units",
        when={"start": "manual"},
        label="First hidden layer",
        help="A row for each unit: its bias, and then its weights of x₁ and x₂.",
    )
    deeper_weights: Array = typed_weights(
        "deeper",
        when={"start": "manual", "layers": tuple(range(2, MAX_LAYERS + 1))},
        label="Later hidden layers",
        help="A row for each unit, layer after layer: its bias, and then its weight of each unit in the layer before.",
    )
    output_weights: Array = typed_weights(
        "output",
        when={"start": "manual"},
        label="Output layer",
        help="The bias, and then the weight of each hidden unit. With more than two classes, each has a row.",
    )
    one_example: bool = flag(
        False,
        by_hand=True,
        label="Follow one example",
        help="Before training, step through backpropagation on one point: values forward, then gradients back.",
    )
    example: int = integer(
        1,
        low=1,
        high=MAX_POINTS,
        slider=(1, 100),
        when={"one_example": True},
        by_hand=True,
        label="Which point",
        help="Which training point to follow, counting from 1. After the last, the count starts again.",
    )
