"""The settings, with their defaults and limits."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.core import Dataset, choice, flag, integer, real
from playground.core.dataset import MAX_POINTS

MAX_UNITS, MAX_LAYERS = 12, 4
MAX_BATCH = 8192
"""No more than `fit.BLOCK`, since a batch of all the points reuses the pass that found the loss."""


def enough_epochs(data: Dataset, params: Any) -> int:
    """A large dataset needs fewer, since each epoch is then many updates."""
    return int(np.clip(1_200_000 // max(len(data), 1), 10, 300))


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
        label="Solver",
        help="Adam adds momentum and gives each weight its own step size. Plain descent follows the gradient.",
    )
    learning_rate: float | None = real(
        None, low=1e-9, high=1e6, none="Auto", log=True, slider=(1e-3, 30), label="Rate α", help="The size of a step."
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
    standardise: bool = flag(True, label="Standardise inputs", help="Give each axis mean 0 and deviation 1.")
    start: str = choice(
        {"random": "Small, random", "large": "Large, random", "zeros": "All zeros"},
        label="Starting weights",
        help="Random weights break the symmetry: units that start alike get the same gradient, and stay alike, "
        "unless dropout or rounding parts them. Large ones saturate tanh and the sigmoid.",
    )
    one_example: bool = flag(
        False,
        label="Follow one example",
        help="Before training, step through backpropagation on one point: values forward, then gradients back.",
    )
    example: int = integer(
        1,
        low=1,
        high=MAX_POINTS,
        slider=(1, 100),
        when={"one_example": True},
        label="Which point",
        help="Which training point to follow, counting from 1. After the last, the count starts again.",
    )
