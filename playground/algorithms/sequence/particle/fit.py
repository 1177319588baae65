"""Particle filter: move, weigh, resample.

Particle i has a position xᵢ, a velocity vᵢ and a weight wᵢ. Long products
underflow, so the weights are carried as logs.
"""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.tracking import observations
from playground.algorithms.sequence.particle import Params
from playground.core import Array, Dataset, Step, Steps


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Cloud"]:
    z, N = observations(data, params), params.particles
    # The first belief is the first observation, with its noise.
    x = rng.normal(z[0], params.sigma, (N, z.shape[1]))
    v = rng.normal(0, params.start_speed, x.shape)
    equal, zeros = np.full(N, 1 / N), np.zeros(N)
    w, log_w, past = equal, zeros, Estimates()
    past.add(x, w)
    yield Step(Cloud(0, x, v, w, past), kind="start")
    for t in range(1, len(z)):
        x, v = move(x, v, params, rng)
        yield Step(Cloud(t, x, v, w, past), kind="move")
        log_w = weigh(log_w, x, z[t], params.sigma)
        w = normalised(log_w)
        past.add(x, w)
        yield Step(Cloud(t, x, v, w, past), kind="weigh")
        if params.resampling:
            parents = resample(w, rng)
            x, v = x.take(parents, axis=0), v.take(parents, axis=0)
            w, log_w = equal, zeros
            yield Step(Cloud(t, x, v, w, past, parents), kind="resample")


def move(
    x: Array, v: Array, params: Params, rng: Generator
) -> tuple[Array, Array]:
    """Each particle takes a step of its own, drawn from the motion model."""
    push = rng.normal(0, params.process_sigma, x.shape)
    if params.motion == "level":
        return x + push, v
    return x + v + push, v + push


def weigh(log_w: Array, x: Array, z: Array, sigma: float) -> Array:
    """Multiply by the likelihood: log wᵢ − ‖z − xᵢ‖² / 2σ²"""
    miss = z - x
    return log_w - np.einsum("ij,ij->i", miss, miss) / (2 * sigma**2)


def normalised(log_w: Array) -> Array:
    """Weights that sum to 1."""
    w = np.exp(log_w - log_w.max())
    return w / w.sum()


def resample(w: Array, rng: Generator) -> Array:
    """Systematic resampling: the particle that each new one is a copy of.

    Lay the weights end to end, and pick at N evenly spaced places. Particle
    i is picked N wᵢ times, rounded up or down.
    """
    places = (rng.random() + np.arange(len(w))) / len(w)
    return w.cumsum()[:-1].searchsorted(places, side="right")


class Estimates:
    """At each time so far, Σ wᵢxᵢ and the effective sample size 1 / Σ wᵢ²."""

    def __init__(self) -> None:
        self.means: list[Array] = []
        self.effective: list[float] = []

    def add(self, x: Array, w: Array) -> None:
        self.means.append(w.dot(x))
        self.effective.append(1 / w.dot(w))


@dataclass(frozen=True)
class Cloud:
    t: int
    x: Array
    v: Array
    w: Array
    past: Estimates
    parents: Array | None = None
