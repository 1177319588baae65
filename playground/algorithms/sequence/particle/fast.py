"""The filter's last step in fewer calls, for a drag."""

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.tracking.fit import observations, observed_times, scales
from playground.algorithms.sequence.particle.params import Params
from playground.algorithms.sequence.particle.fit import Cloud, Estimates, move, steer, too_thin
from playground.core import Array, Dataset, Step, Steps

PAUSE = 32
"""Times between chances to drop the fit."""


def warm(data: Dataset, params: Params, rng: Generator, earlier: Cloud) -> Steps[Cloud] | None:
    """It draws the same random numbers as `fit.py`, and has no use for the earlier cloud."""
    return _last_step(observations(data, params), observed_times(data, params), params, rng) if len(data) > 1 else None


def _last_step(z: Array, times: Array, params: Params, rng: Generator) -> Steps[Cloud]:
    N, has_velocity = params.particles, params.motion != "level"
    sigma, q = params.sigma * scales(params), params.process_sigma * scales(params)
    x = z[0] + sigma * rng.standard_normal((N, z.shape[1]))
    v = params.start_speed * scales(params) * rng.standard_normal(x.shape)
    equal, log_w, past, parents = np.full(N, 1 / N), np.zeros(N), Estimates(times), None
    sharpness, ranks, steps = -0.5 / sigma**2, np.arange(N, dtype=float), np.diff(times).tolist()
    thin, q = too_thin(np.diff(times), params), np.tile(q, (N, 1))
    past.add(x, equal)
    w, total = equal, 1.0
    for t, n in enumerate(steps, start=1):
        if is_last := t == len(steps):
            old = x.copy(), equal if params.resampling else w / total
        if thin[t - 1]:
            moved, pushed = move(x, v, n, params, rng)
            x, v, fits = steer((x, v), (moved, pushed), z[t], n, params, rng)
        else:
            if n == 1:
                push = q * rng.standard_normal(x.shape)
                if has_velocity:
                    x += v
                    v += push
                x += push
            else:
                x, v = move(x, v, n, params, rng)
            moved, fits = x, np.square(x - z[t]).dot(sharpness)
        log_w = fits if params.resampling else log_w + fits
        # The weights stay unscaled, and their total scales the few numbers that are made from them.
        w = np.exp(log_w - log_w.item(log_w.argmax()))
        ends = np.add.accumulate(w)
        total = ends.item(-1)
        past.means.append(w.dot(x) / total)
        past.effective.append(total * total / w.dot(w))
        if is_last:
            earlier = [old, (moved, old[1]), (x, w / total)][: 2 + params.resampling]
        if params.resampling:
            parents = ends[:-1].searchsorted((ranks + rng.random()) * (total / N), "right")
            x, v = x.take(parents, 0), v.take(parents, 0)
        if not t % PAUSE:
            yield None
    cloud = Cloud(t, x, v, equal if params.resampling else w / total, past, earlier, parents)
    kind = "resample" if params.resampling else "steer" if thin[-1] else "weigh"
    yield Step(cloud, kind=kind, iteration=t * (2 + params.resampling))
