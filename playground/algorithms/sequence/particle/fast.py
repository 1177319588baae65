"""The filter's last step in fewer calls, for a drag."""

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.tracking import observations
from playground.algorithms.sequence.particle import Params
from playground.algorithms.sequence.particle.fit import Cloud, Estimates
from playground.core import Array, Dataset, Step, Steps

PAUSE = 32
"""Times between chances to drop the fit."""


def warm(data: Dataset, params: Params, rng: Generator, earlier: Cloud) -> Steps[Cloud] | None:
    """It draws the same random numbers as `fit.py`, and has no use for the earlier cloud."""
    return _last_step(observations(data, params), params, rng) if len(data) > 1 else None


def _last_step(z: Array, params: Params, rng: Generator) -> Steps[Cloud]:
    N, has_velocity = params.particles, params.motion != "level"
    x = rng.normal(z[0], params.sigma, (N, z.shape[1]))
    v = rng.normal(0, params.start_speed, x.shape)
    equal, log_w, past, parents = np.full(N, 1 / N), np.zeros(N), Estimates(), None
    sharpness, ranks = np.full(z.shape[1], -0.5 / params.sigma**2), np.arange(N, dtype=float)
    past.add(x, equal)
    for t in range(1, len(z)):
        push = rng.normal(0, params.process_sigma, x.shape)
        if has_velocity:
            x += v
            v += push
        x += push
        fits = np.square(x - z[t]).dot(sharpness)
        log_w = fits if params.resampling else log_w + fits
        # The weights stay unscaled, and their total scales the few numbers that are made from them.
        w = np.exp(log_w - log_w.item(log_w.argmax()))
        ends = np.add.accumulate(w)
        total = ends.item(-1)
        past.means.append(w.dot(x) / total)
        past.effective.append(total * total / w.dot(w))
        if params.resampling:
            parents = ends[:-1].searchsorted((ranks + rng.random()) * (total / N), "right")
            x, v = x.take(parents, 0), v.take(parents, 0)
        if not t % PAUSE:
            yield None
    cloud = Cloud(t, x, v, equal if params.resampling else w / total, past, parents)
    yield Step(cloud, kind="resample" if params.resampling else "weigh", iteration=t * (2 + params.resampling))
