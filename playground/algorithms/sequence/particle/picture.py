"""A particle filter in pictures and words, beside the exact answer."""

from functools import partial
from typing import Any

import numpy as np

from playground.algorithms.families.tracking.fit import observations, scales
from playground.algorithms.families.tracking.picture import (
    across_gaps, chart_weight, ending, observed, outline, over_time, placed, position_deviations, steps_before,
    steps_to, time_of, track_weight, worded,
)  # fmt: skip
from playground.algorithms.sequence.particle.params import Params
from playground.algorithms.families.tracking.exact import Exact, exact
from playground.algorithms.sequence.particle.fit import Cloud, move, normalised, steer, too_thin, weigh
from playground.algorithms.sequence.particle.noises import noises_within_reach
from playground.algorithms.sequence.particle.close_up import GOLDEN, PARTICLES, close_up, discs
from playground.algorithms.sequence.particle.working import steering, weighing
from playground.algorithms.sequence.particle.working import working as working
from playground.core import Areas, Array, Dataset, Drawing, Fact, Lines, Points, Step, View, Working, count
from playground.plotting.curves import near_view

KALMAN = 2
"""Its colour."""


def caption(step: Step[Cloud], before: Step[Cloud] | None, data: Dataset, params: Params) -> str:
    cloud, N = step.model, params.particles
    if step.kind == "start":
        return f"Start: scatter {count(N, 'particle')} round the first observation, by the sensor's noise."
    steps, time = steps_before(cloud.past.times, cloud.t), partial(time_of, data, params, cloud.past.times, cloud.t)
    if step.kind == "move":
        if not steps:
            return f"Observation {cloud.t + 1:,} is also at {time()}, so no particle moves."
        if steps > 1:
            return f"Move to {time()}: each particle takes {steps:,} steps unobserved, and the cloud spreads."
        how = "goes on by its own velocity, after a random push" if params.motion == "velocity" else "steps at random"
        return f"Move to {time()}: each particle {how}."
    end = ending(cloud.t, data, params)
    if cloud.parents is not None:
        kept = np.count_nonzero(np.bincount(cloud.parents))
        return f"Resample: make {count(N, 'equal particle')} by copying {kept:,}, chosen by weight.{end}"
    effective = cloud.past.effective[cloud.t]
    if step.kind == "steer":
        return f"The gap left the cloud too thin to weigh: steer each particle to observation {cloud.t + 1:,}.{end}"
    if effective < 1.5 and N > 2:
        return f"Weigh by observation {cloud.t + 1:,}: collapsed, as one particle outweighs the rest.{end}"
    return f"Weigh by observation {cloud.t + 1:,}: near particles gain. Effective sample size: {effective:,.0f}.{end}"


def summary(model: Cloud, data: Dataset, params: Params) -> dict[str, Any]:
    return {"filtered": np.array(model.past.means), "effective_sizes": np.array(model.past.effective)}


def draw(model: Cloud, view: View) -> Drawing:
    t, kind, x, N = model.t, view.step.kind, view.data.x, len(model.w)
    seen = t + (kind != "move")
    z, times = observations(view.data, view.params), model.past.times
    means, kalman = np.array(model.past.means[:seen]), view.remember("kalman", lambda: exact(z, times, view.params))
    exact_means, now = kalman.means[:seen, 1], (t, int(kind != "move"))
    yield from _gaps(view, kalman, times[: t + 1])
    yield _particles(view, model)
    yield Lines(placed(means, x[:seen]), "main", weight=(weight := track_weight(view)), legend="Weighted mean")
    yield Lines(placed(exact_means, x[:seen]), "plain", KALMAN, weight=weight, layer="kalman", legend="Kalman's answer")
    shape = outline(view, kalman.means[now], kalman.deviations[now], x[t])
    yield Lines(shape, "plain", KALMAN, layer="kalman", glide="kalman")
    yield from observed(view, seen, None if kind == "move" else t, noises_within_reach)
    sizes = np.c_[1 + times[:seen], model.past.effective[:seen]]
    marks: list[Lines | Points] = [
        Lines(sizes, "plain", PARTICLES, weight=chart_weight(view)),
        Points(sizes[-1:], "dot", PARTICLES, size=1.4),
    ]
    yield over_time(view, times, "Effective sample size, after weighing", marks, N, "effective")
    yield Fact.of("effective", "Effective size, as weighed", model.past.effective[seen - 1] if seen else N)
    yield Fact.of("gap", "RMS gap to Kalman", np.sqrt(np.mean(np.sum((means - exact_means) ** 2, axis=1))))
    if view.shows("close-up"):
        yield close_up(model, z[t], view)


def probe(model: Cloud, at: Array, view: View) -> Drawing:
    z, params, rng = at[-model.x.shape[1] :], view.params, view.rng()
    has_moved, steps, before = view.step.kind == "move", steps_to(view, model.t, at[0]), (model.x, model.v)
    x, v = before if has_moved else move(*before, steps, params, rng)
    with np.errstate(divide="ignore"):
        log_w = np.log(model.w)
    title = "If the probe were observed next"
    if not has_moved and too_thin(np.r_[np.diff(model.past.times[: model.t + 1]), steps], params)[-1]:
        x, _, fits = steer(before, (x, v), z, steps, params, rng)
        w = normalised(log_w + fits)
        worked = steering(title, x, w, view)
    else:
        w = normalised(weigh(log_w, x, z, params.sigma * scales(params)))
        worked = weighing(title, x, model.w, w, z, view)
    mean = placed((w @ x)[None], at[0])
    yield Lines(np.r_[mean, [at]], "dashed", weight=0.7)
    yield Points(mean, "centre", size=0.7)
    first = [] if has_moved else [f"The particles move{f' {steps:,} steps' * (steps > 1)} first."]
    yield Working(title, [*first, *worked.lines], answer=f"If next, mean = {worded(w @ x)}")


def _gaps(view: View, kalman: Exact, times: Array) -> Drawing:
    """The exact belief, as it widens across each gap."""
    if len(rows := np.flatnonzero(np.diff(times) > 1)):
        _, x, m, P = across_gaps(view, times, rows, kalman.m[rows, 1], kalman.P[rows, 1])
        mean, reach = m[..., 0, 0], 2 * position_deviations(P)
        edges = np.dstack([np.c_[x, x[:, ::-1]], near_view(view, np.c_[mean + reach, (mean - reach)[:, ::-1]])])
        yield Areas(edges, "fill", KALMAN, opacity=0.15, layer="kalman", legend="± 2 s.d. in a gap")


def _particles(view: View, cloud: Cloud) -> Points:
    """With y alone they are fanned out sideways, or they would hide one another."""
    is_copied = cloud.parents is not None
    rows = np.arange(len(cloud.w)) if cloud.parents is None else cloud.parents
    xy = placed(cloud.x, view.data.x[cloud.t] + (rows * GOLDEN % 1 * 24) * view.pixel[0])
    legend = "Particles" + (" (copies coincide)" if is_copied else ", sized by weight" * bool(np.ptp(cloud.w)))
    leg = cloud.t + (is_copied or view.step.kind == "start")
    drawn, sizes = discs(cloud.w)
    glide = f"cloud {leg if view.params.resampling else 0}"
    return Points(xy[drawn], "dot", PARTICLES, size=sizes, legend=legend, glide=glide)
