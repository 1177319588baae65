"""Particle filter: move, weigh, resample.

Particle i has a position xᵢ, a velocity vᵢ and a weight wᵢ. Long products
underflow, so the weights are carried as logs.
"""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.tracking.fit import (
    observations, observed_times, scales, transition,
)  # fmt: skip
from playground.algorithms.sequence.particle.params import Params
from playground.core import Array, Dataset, Step, Steps


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Cloud"]:
    z, times = observations(data, params), observed_times(data, params)
    N, sigma = params.particles, params.sigma * scales(params)
    # The first belief is the first observation, with its noise.
    x = z[0] + sigma * rng.standard_normal((N, z.shape[1]))
    v = params.start_speed * scales(params) * rng.standard_normal(x.shape)
    equal, zeros = np.full(N, 1 / N), np.zeros(N)
    w, log_w, past = equal, zeros, Estimates(times)
    past.add(x, w)
    yield Step(Cloud(0, x, v, w, past, []), kind="start")

    for t, thin in enumerate(too_thin(np.diff(times), params), start=1):
        n = int(times[t] - times[t - 1])  # 1, unless readings are missing
        before, earlier = (x, v), [(x, w)]
        x, v = move(x, v, n, params, rng)
        yield Step(Cloud(t, x, v, w, past, earlier), kind="move")
        earlier = [*earlier, (x, w)]

        if thin:  # only after a long gap in time
            x, v, log_likelihoods = steer(before, (x, v), z[t], n, params, rng)
            log_w = log_w + log_likelihoods
        else:
            log_w = weigh(log_w, x, z[t], sigma)
        w = normalised(log_w)
        past.add(x, w)
        kind = "steer" if thin else "weigh"
        yield Step(Cloud(t, x, v, w, past, earlier), kind=kind)

        if params.resampling:
            earlier, parents = [*earlier, (x, w)], resample(w, rng)
            x, v = x.take(parents, axis=0), v.take(parents, axis=0)
            w, log_w = equal, zeros
            cloud = Cloud(t, x, v, w, past, earlier, parents)
            yield Step(cloud, kind="resample")


def move(
    x: Array, v: Array, n: int, params: Params, rng: Generator
) -> tuple[Array, Array]:
    """Each particle takes n steps of its own, drawn from the motion model.

    One step is x ← x + N(0, q²), or else v ← v + N(0, q²) and x ← x + v.
    """
    q = params.process_sigma * scales(params)
    push = q * n**0.5 * rng.standard_normal(x.shape)  # the sum of n pushes
    if params.motion == "level":
        return x + push, v
    x = x + n * v + (n + 1) / 2 * push
    if n > 1:  # An early push carries a particle further than a late one.
        x = x + q * ((n**3 - n) / 12) ** 0.5 * rng.standard_normal(x.shape)
    return x, v + push


def weigh(log_w: Array, x: Array, z: Array, sigma: Array) -> Array:
    """Multiply by the likelihood: log wᵢ − ‖(z − xᵢ) / σ‖² / 2"""
    return log_w - (z - x) ** 2 @ (1 / sigma**2) / 2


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


def too_thin(steps: Array, params: Params) -> list[bool]:
    """For each move, whether a gap has spread the cloud too thin to weigh."""
    Q = transition(params, steps)[1]
    thin = (steps > 1) & (Q[:, 0, 0] > (5 * params.sigma) ** 2)
    if params.motion == "velocity":
        # So long a gap also leaves few good velocities, for a while.
        for t in np.flatnonzero(steps > 1000):
            thin[t : t + 10] = True
    return thin.tolist()


def steer(
    before: tuple[Array, Array], moved: tuple[Array, Array],
    z: Array, n: int, params: Params, rng: Generator,
) -> tuple[Array, Array, Array]:  # fmt: skip
    """Turn each move into one that is drawn given z, by a Kalman update.

    A particle then weighs as much as z is likely from where it set out.
    """
    (x, v), Q = moved, transition(params, n)[1]
    aim = before[0]  # where each particle was expected to arrive
    S = Q[0, 0] + params.sigma**2  # the variance of z about that aim
    pull = (rng.normal(z, params.sigma, x.shape) - x) / S
    if params.motion == "velocity":
        aim, v = aim + n * before[1], v + Q[1, 0] * pull
    log_likelihoods = weigh(np.zeros(len(x)), aim, z, np.full(len(z), S**0.5))
    return x + Q[0, 0] * pull, v, log_likelihoods


class Estimates:
    """At each time so far, Σ wᵢxᵢ and the effective sample size 1 / Σ wᵢ²."""

    def __init__(self, times: Array) -> None:
        self.times = times
        self.means: list[Array] = []
        self.effective: list[float] = []

    def add(self, x: Array, w: Array) -> None:
        self.means.append(w.dot(x))
        self.effective.append(1 / w.dot(w))


@dataclass(frozen=True)
class Cloud:
    t: int
    x: Array  # the positions, with a row for each particle
    v: Array  # the velocities, which a random walk does not use
    w: Array  # the weights, which sum to 1
    past: Estimates
    earlier: list[tuple[Array, Array]]  # x and w before each step of this time
    parents: Array | None = None  # after resampling, whose copy each one is
