"""From logarithms to shares that sum to 1."""

import numpy as np

from playground.core import Array

LOWEST = -600.0
"""The exponential is many times slower where it underflows."""


def softmax(z: Array, axis: int = -1) -> Array:
    """exp(zₖ) / Σⱼ exp(zⱼ). One of each set must be finite."""
    return softmax_and_log_total(np.array(z, dtype=float), axis)[0]


def softmax_and_log_total(z: Array, axis: int = 0) -> tuple[Array, Array]:
    """The softmax, written over `z`, and log Σⱼ exp(zⱼ)."""
    largest = z.max(axis=axis, keepdims=True)
    z -= largest
    possible = z > LOWEST
    np.exp(np.maximum(z, LOWEST, out=z), out=z)
    z *= possible
    total = z.sum(axis=axis, keepdims=True)
    z /= total
    return z, (largest + np.log(total)).squeeze(axis)


def log_sum_exp(z: Array, axis: int = -1) -> Array:
    """log Σⱼ exp(zⱼ), which does not overflow."""
    return softmax_and_log_total(np.array(z, dtype=float), axis)[1]
