"""The filter in fewer calls. It draws the same random numbers as fit.py, and makes steps only where they are shown."""

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.chains.timeline import times_tracked
from playground.algorithms.families.tracking.fit import observations, observed_times, scales
from playground.algorithms.sequence.particle.fit import (
    Cloud, move, normalised, resample, steer, too_thin, weigh,
)  # fmt: skip
from playground.algorithms.sequence.particle.params import Params
from playground.algorithms.sequence.particle.resuming import STRETCH, Bookmark, Resumable
from playground.core import Dataset, Step, Steps

FAINT = 1e-100
"""Weights with a smaller total must be rescaled before they leave their logs."""


def needed(data: Dataset, params: Params) -> bool:
    return len(data) > 200


def fit(data: Dataset, params: Params, rng: Generator) -> Steps[Cloud]:
    past = Resumable(observations(data, params), observed_times(data, params), params, rng)
    return _steps(past, times_tracked(len(data)), rng)


def warm(data: Dataset, params: Params, rng: Generator, earlier: Cloud) -> Steps[Cloud]:
    past = Resumable(observations(data, params), observed_times(data, params), params, rng)
    past.take_over(earlier.past)
    return _steps(past, {len(data) - 1}, rng)


def _steps(past: Resumable, shown: set[int], rng: Generator) -> Steps[Cloud]:
    params, gaps, N = past.params, np.diff(past.times), past.params.particles
    if not past.bookmarks:
        x = past.z[0] + params.sigma * scales(params) * rng.standard_normal((N, past.z.shape[1]))
        v = params.start_speed * scales(params) * rng.standard_normal(x.shape)
        past.add(x, w := np.full(N, 1 / N))
        past.bookmarks.append(Bookmark(0, x, v, np.zeros(N), rng.bit_generator.state))
        if 0 in shown:
            yield Step(Cloud(0, x, v, w, past, []), kind="start")
    thin, mark = too_thin(gaps, params), past.bookmarks[-1]
    draws_more = np.array(thin, dtype=bool) | (gaps != 1) & (params.motion == "velocity")
    singly = np.union1d(np.flatnonzero(draws_more) + 1, list(shown))
    while mark.t < len(gaps):
        until = int(singly[singly.searchsorted(mark.t, "right")]) - 1
        if length := min(until - mark.t, STRETCH - mark.t % STRETCH):
            mark = _stretch(mark, length, past, rng)
        else:
            mark, clouds = _one_time(mark, thin[mark.t], past, rng)
            for place, (kind, cloud) in enumerate(clouds.items() if mark.t in shown else (), start=1):
                yield Step(cloud, kind=kind, iteration=(mark.t - 1) * len(clouds) + place)
        if mark.t % STRETCH == 0:
            past.bookmarks.append(mark)
            yield None


def _one_time(mark: Bookmark, is_thin: bool, past: Resumable, rng: Generator) -> tuple[Bookmark, dict[str, Cloud]]:
    """With the cloud after each kind of step."""
    params, t, N = past.params, mark.t + 1, len(mark.x)
    rng.bit_generator.state, n = mark.rng_state, int(past.times[t] - past.times[t - 1])
    (x, v), w = move(mark.x, mark.v, n, params, rng), normalised(mark.log_w)
    earlier = [(mark.x, w), (x, w)]
    clouds = {"move": Cloud(t, x, v, w, past, earlier[:1])}
    if is_thin:
        x, v, fits = steer((mark.x, mark.v), (x, v), past.z[t], n, params, rng)
        log_w = mark.log_w + fits
    else:
        log_w = weigh(mark.log_w, x, past.z[t], params.sigma * scales(params))
    past.add(x, w := normalised(log_w))
    clouds["steer" if is_thin else "weigh"] = Cloud(t, x, v, w, past, earlier)
    if params.resampling:
        earlier, parents = [*earlier, (x, w)], resample(w, rng)
        x, v, log_w = x.take(parents, 0), v.take(parents, 0), mark.log_w
        clouds["resample"] = Cloud(t, x, v, np.full(N, 1 / N), past, earlier, parents)
    return Bookmark(t, x, v, log_w, rng.bit_generator.state), clouds


def _stretch(mark: Bookmark, length: int, past: Resumable, rng: Generator) -> Bookmark:
    """All that does not depend on the time before is done in bulk. A random walk's velocities are left alone."""
    params, x, v, log_w, N = past.params, mark.x, mark.v, mark.log_w, len(mark.x)
    has_velocity, resampling, stop = params.motion == "velocity", params.resampling, mark.t + length + 1
    draws, sharpness = past.draws_after(mark, length, rng), -0.5 / (params.sigma * scales(params)) ** 2
    q = params.process_sigma * scales(params) * np.diff(past.times[mark.t : stop])[:, None] ** 0.5
    # Arrays of one shape are combined several times as quickly as ones that must be broadcast.
    clouds, seen = q[:, None].repeat(N, axis=1) * draws.normals, past.z[mark.t + 1 : stop, None].repeat(N, axis=1)
    weights = np.empty((length, N))
    places = (draws.uniforms[:, None] + np.arange(N)) / N if resampling else weights
    for moved, miss, w, picks in zip(clouds, seen, weights, places, strict=True):
        if has_velocity:
            moved[:] = v = v + moved
        moved += x
        miss -= moved
        miss *= miss
        fits = miss.dot(sharpness)
        if not resampling:
            x, log_w = moved, log_w + fits
            np.exp(log_w - log_w.item(log_w.argmax()), w)
            continue
        ends = np.add.accumulate(np.exp(fits, w))
        if ends.item(-1) < FAINT:
            ends = np.add.accumulate(np.exp(fits - fits.max(), w))
        parents = ends.searchsorted(picks * ends.item(-1), "right")
        x = moved.take(parents, 0, None, "clip")
        if has_velocity:
            v = v.take(parents, 0, None, "clip")
    weights /= weights.sum(axis=1, keepdims=True)
    past.means.extend((weights[:, None] @ clouds)[:, 0])
    past.effective.extend((1 / np.vecdot(weights, weights)).tolist())
    return Bookmark(stop - 1, x.copy(), v, log_w, draws.after)
