"""What is observed and when, and how the hidden state moves in between."""

from typing import Any

import numpy as np

from playground.core import Array, Dataset


def observations(data: Dataset, params: Any) -> Array:
    """z, with a row for each point and a column for each observed axis."""
    return data.points[:, 1:] if params.observe == "y" else data.points


def scales(params: Any) -> Array:
    """Each observed axis's noises, as multiples of q and σ."""
    return np.array([1.0] if params.observe == "y" else [params.x_noise, 1.0])


def transition(params: Any, steps: Array | int) -> tuple[Array, Array]:
    """F and Q for n steps at once. An array of n gives a stack of each.

    For one step, F is [[1]], or with a velocity [[1, 1], [0, 1]], and every
    entry of Q is q². A push to the velocity k steps before the end moves the
    position k times as far, so for n steps Q holds the sums of k², k and 1.
    """
    n, q = np.asarray(steps, float)[..., None, None], params.process_sigma
    if params.motion == "level":
        return np.ones_like(n), n * q**2
    F = np.eye(2) + n * np.array([[0, 1], [0, 0]])
    sum_k, sum_k2 = n * (n + 1) / 2, n * (n + 1) * (2 * n + 1) / 6
    return F, np.block([[sum_k2, sum_k], [sum_k, n]]) * q**2


def observed_times(data: Dataset, params: Any) -> Array:
    """Each observation's time in steps. With y alone, x is the clock."""
    usual = usual_step(data.x) if params.observe == "y" else 0.0
    return np.r_[0, whole_steps(np.diff(data.x), usual).cumsum()]


def whole_steps(gaps: Array, usual: float) -> Array:
    """Each gap in x as a number of steps. With no clock, each is one step."""
    if usual == 0:
        return np.ones(len(gaps), dtype=np.int64)
    with np.errstate(over="ignore"):
        steps = np.rint(gaps / usual).clip(1, 1e12)
    return np.where(gaps == 0, 0, steps).astype(np.int64)


def usual_step(x: Array) -> float:
    """How far x goes in one step, or 0 if it stands still or turns back."""
    gaps = np.diff(x)
    if (gaps > 0).any() == (gaps < 0).any():
        return 0.0
    sizes = np.sort(np.abs(gaps[gaps != 0]))
    # Take the shortest gap that is common, as most readings may be missing.
    alike = sizes.searchsorted(1.4 * sizes, "right") - np.arange(len(sizes))
    usual = 1.2 * sizes[np.argmax(alike > alike.max() / 2)]
    # Months differ in length, so average the gaps that are like it.
    for _ in range(3):
        usual = sizes[(sizes > usual / 2) & (sizes < 1.5 * usual)].mean()
    return float(np.copysign(usual, gaps.sum()))
