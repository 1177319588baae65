"""Random draws that belong to a point, so that adding or removing another point leaves them alone."""

import numpy as np
from numpy.random import Generator

from playground.core.arrays import Array

_STRIDE = np.uint64(0x9E3779B97F4A7C15)


def scrambled(states: Array) -> Array:
    """Unsigned 64-bit numbers that look unrelated, however alike the states are: the output step of SplitMix64."""
    mixed = states ^ (states >> np.uint64(30))
    mixed *= np.uint64(0xBF58476D1CE4E5B9)
    mixed ^= mixed >> np.uint64(27)
    mixed *= np.uint64(0x94D049BB133111EB)
    mixed ^= mixed >> np.uint64(31)
    return mixed


def _uniforms(bits: Array) -> Array:
    return ((bits >> np.uint64(12)).view(np.int64) + 0.5) / 2.0**52


def point_uniforms(ids: Array, rng: Generator, columns: int = 1) -> Array:
    """(n, columns) uniform numbers in (0, 1). A row depends on its point's id and on `rng` alone."""
    keys = rng.integers(0, 2**64, size=columns, dtype=np.uint64)
    # SplitMix64, with the id as the position in the stream.
    return _uniforms(scrambled(ids.astype(np.uint64)[:, None] * _STRIDE + keys))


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
    exact bootstrap, which one more point barely changes. Samples are the same whether drawn together or in turn.
    """
    size = len(ids)
    keys = rng.integers(0, 2**64, size=samples, dtype=np.uint64)
    states = (keys[:, None] + ids.astype(np.uint64) * _STRIDE).ravel()
    # The n-th ring comes at time 1, give or take 1/√n, so later rings are seldom needed.
    horizon = 1 + 4 / np.sqrt(size)
    while True:
        cells, times = _rings(states, horizon)
        sample = cells // size
        heard = np.bincount(sample, minlength=samples)
        if heard.min() >= size:
            break
        horizon *= 2
    queue = sample * horizon + times
    last = np.sort(queue)[np.cumsum(heard) - heard + size - 1]
    return np.bincount(cells, queue <= last[sample], samples * size).astype(int).reshape(samples, size)


def _rings(states: Array, horizon: float) -> tuple[Array, Array]:
    """Whose ring and when, for every ring before the horizon of one Poisson process a state."""
    cells, times = np.arange(len(states)), np.zeros(len(states))
    all_cells, all_times = [], []
    while len(cells):
        states = scrambled(states)
        times = times - np.log(_uniforms(states))
        early = np.flatnonzero(times < horizon)
        cells, times, states = cells[early], times[early], states[early] + _STRIDE
        all_cells.append(cells)
        all_times.append(times)
    return np.concatenate(all_cells), np.concatenate(all_times)
