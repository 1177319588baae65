"""What is observed and when, and how the hidden state moves in between."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from playground.algorithms.families.tracking.clock import usual_step, whole_steps
from playground.core import Array, CannotFit, Dataset


def observed_axes(params: Any) -> slice:
    return slice(params.observe == "y", None)


def observations(data: Dataset, params: Any) -> Array:
    """(observations, observed axes)"""
    axes = observed_axes(params)
    if any(isinstance(scale, tuple) for scale in list(data.scales)[axes]):
        raise CannotFit(
            "This filter tracks measurements, and these are symbols or categories, with no distance between them. "
            "Choose the hidden Markov model or the Markov chain."
        )
    return data.points[:, axes]


def step_in_x(data: Dataset, params: Any) -> float:
    """0 unless x is time."""
    return usual_step(data.x) if params.observe == "y" else 0.0


def observed_times(data: Dataset, params: Any) -> Array:
    """The number of steps from the first observation to each."""
    return np.r_[0, whole_steps(np.diff(data.x), step_in_x(data, params)).cumsum()]


def scales(params: Any) -> Array:
    """Each observed axis's noises, as multiples of q and σ."""
    return np.array([1.0] if params.observe == "y" else [params.x_noise, 1.0])


def transition(params: Any, steps: ArrayLike) -> tuple[Array, Array]:
    """F and Q for so many predictions in a row, or a stack of each for an array of counts.

    A push to the velocity that comes k steps before the end moves the position by k times as much. So Q holds the
    sums of k², k and 1.
    """
    n = np.asarray(steps, dtype=float)[..., None, None]
    if params.motion == "level":
        return np.ones_like(n), n * params.process_sigma**2
    sum_k, sum_k2 = n * (n + 1) / 2, n * (n + 1) * (2 * n + 1) / 6
    Q = np.block([[sum_k2, sum_k], [sum_k, n]]) * params.process_sigma**2
    return np.eye(2) + n * np.eye(2, k=1), Q
