"""Sequences that are drawn from a hidden Markov model."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.chains.fit import thresholds, walk
from playground.algorithms.sequence.hmm.model import Hmm, Symbols
from playground.core import Array, Dataset
from playground.core.dataset import MAX_COORDINATE

SAMPLED = 50
"""The length of a sampled sequence, unless the one that it replaces is longer."""


def sampled(hmm: Hmm, names: Sequence[str], like: Dataset, rng: Generator) -> Dataset:
    """A new sequence. Its labels are the true states, or the symbols where those are what is observed."""
    length = max(len(like), SAMPLED)
    states = walk(hmm.start, hmm.P, rng.random(length))
    observed, times = _emitted(hmm, states, rng), 1 + np.arange(length)
    if isinstance(hmm.emissions, Symbols):
        return Dataset.indexed(
            np.c_[times, _heights(like.classes)[observed]], observed, like.classes, ("time", "symbol")
        )
    axes = like.axes
    if observed.shape[1] == 1:
        keeps_x = length == len(like) and bool((np.diff(like.x) > 0).all())
        observed, axes = (np.c_[like.x, observed], axes) if keeps_x else (np.c_[times, observed], ("time", axes[1]))
    return Dataset.indexed(np.clip(observed, -MAX_COORDINATE, MAX_COORDINATE), states, names, axes)


def _emitted(hmm: Hmm, states: Array, rng: Generator) -> Array:
    emissions = hmm.emissions
    if isinstance(emissions, Symbols):
        return (rng.random((len(states), 1)) >= thresholds(emissions.table)[states]).sum(axis=1)
    normals = rng.standard_normal((len(states), emissions.means.shape[1], 1))
    return emissions.means[states] + (np.linalg.cholesky(emissions.covariances)[states] @ normals)[:, :, 0]


def _heights(symbols: Sequence[str]) -> Array:
    """A die's faces are drawn at their own values."""
    small_numbers = all(name.isdecimal() and len(name) < 4 for name in symbols)
    return np.array([int(name) for name in symbols]) if small_numbers else np.arange(len(symbols))
