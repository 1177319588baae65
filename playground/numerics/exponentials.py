"""From logarithms to shares that sum to 1."""

import numpy as np

from playground.core import Array

LOWEST = -600.0
"""The exponential is many times slower where it underflows."""


def softmax(z: Array, axis: int = -1) -> Array:
    """exp(zₖ) / Σⱼ exp(zⱼ). One of each set must be finite."""
    shares = np.array(z, dtype=float)
    softmax_in_place(shares, axis)
    return shares


def softmax_in_place(z: Array, axis: int = 0) -> tuple[Array, Array]:
    """Writes the softmax over `z`, and returns the largest zⱼ and Σⱼ exp(zⱼ − that)."""
    largest = z.max(axis=axis, keepdims=True)
    z -= largest
    if z.min(initial=0) > LOWEST:
        np.exp(z, out=z)
    else:
        possible = z > LOWEST
        np.exp(np.maximum(z, LOWEST, out=z), out=z)
        z *= possible
    total = z.sum(axis=axis, keepdims=True)
    z /= total
    return largest, total


def softmax_and_log_total(z: Array, axis: int = 0) -> tuple[Array, Array]:
    """The softmax, written over `z`, and log Σⱼ exp(zⱼ)."""
    largest, total = softmax_in_place(z, axis)
    return z, (largest + np.log(total)).squeeze(axis)


def log_sum_exp(z: Array, axis: int = -1) -> Array:
    """log Σⱼ exp(zⱼ), which does not overflow."""
    return softmax_and_log_total(np.array(z, dtype=float), axis)[1]
