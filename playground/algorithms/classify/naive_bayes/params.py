"""The settings, with their defaults and limits."""

from dataclasses import dataclass

from playground.algorithms.families.generative import class_priors
from playground.core import Array, choice, integer, positions, real

BINNED = {"model": ("categorical", "bernoulli")}
COUNTED = {"model": ("categorical", "bernoulli", "multinomial")}


@dataclass(frozen=True)
class Params:
    model: str = choice(
        {"gaussian": "Gaussian", "categorical": "Binned", "bernoulli": "Binary", "multinomial": "Word counts"},
        label="Model",
        help="Each feature is Gaussian, binned, binary (Bernoulli), or a word's count in a document (multinomial).",
    )
    bins: int = integer(
        10,
        low=2,
        high=40,
        when={"model": "categorical"},
        label="Bins per axis",
        help="Equal bins across the data. The outer ones go on without end. A category is one bin.",
    )
    thresholds: Array = positions(
        lambda data, params: data.points.sum(axis=0, keepdims=True) / max(len(data), 1),
        settles=True,
        by_hand=True,
        when={"model": "bernoulli"},
        label="Thresholds",
        help="They start at the mean. Drag their crossing on the canvas.",
    )
    smoothing: float = real(
        1.0,
        low=0,
        high=1000,
        log=True,
        slider=(0.01, 100),
        when=COUNTED,
        label="Smoothing s",
        help="Add this to every count, so that nothing is impossible just for being unseen. Laplace smoothing adds 1.",
    )
    priors: Array = class_priors()
