"""Random draws that belong to a point, so that adding or removing another point leaves them alone."""

import numpy as np
from numpy.random import Generator

from playground.core.arrays import Array


def point_uniforms(ids: Array, rng: Generator, columns: int = 1) -> Array:
    """(n, columns) uniform numbers in (0, 1). A row depends on its point's id and on `rng` alone."""
    keys = rng.integers(0, 2**64, size=columns, dtype=np.uint64)
    # SplitMix64, with the id as the position in the stream.
    mixed = ids.astype(np.uint64)[:, None] * np.uint64(0x9E3779B97F4A7C15) + keys
    mixed ^= mixed >> np.uint64(30)
    mixed *= np.uint64(0xBF58476D1CE4E5B9)
    mixed ^= mixed >> np.uint64(27)
    mixed *= np.uint64(0x94D049BB133111EB)
    mixed ^= mixed >> np.uint64(31)
    return ((mixed >> np.uint64(12)).view(np.int64) + 0.5) / 2.0**52


def point_normals(ids: Array, rng: Generator, columns: int = 1) -> Array:
    """(n, columns) standard normal numbers that stay with their points."""
    uniforms = point_uniforms(ids, rng, 2 * columns)
    return np.sqrt(-2 * np.log(uniforms[:, 0::2])) * np.cos(2 * np.pi * uniforms[:, 1::2])


def point_order(ids: Array, rng: Generator) -> Array:
    """A random order of the rows, in which any two points keep their relative place."""
    return np.argsort(point_uniforms(ids, rng)[:, 0])


def bootstrap_counts(ids: Array, rng: Generator, samples: int = 1) -> Array:
    """(samples, n) times that each point is drawn, in n draws with replacement.

    Each point rings at the times of its own Poisson process, and the first n rings are the sample. That is an
    exact bootstrap (up to a cap of 10 draws a point, passed once in 10⁸), which one more point barely changes.
    """
    size, cap = len(ids), 10
    waits = -np.log(point_uniforms(ids, rng, samples * cap).T.reshape(samples, cap, size))
    rings = np.cumsum(waits, axis=1)
    last = np.partition(rings.reshape(samples, -1), size - 1, axis=1)[:, size - 1]
    return (rings <= last[:, None, None]).sum(axis=1)
