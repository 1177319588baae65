"""A particle filter in pictures and words, beside the exact answer."""

from typing import Any

import numpy as np

from playground.algorithms.families.tracking.fit import observations, scales
from playground.algorithms.families.tracking.picture import (
    across_gaps, ending, observed, outline, over_time, placed, position_deviations, steps_before, steps_to, worded,
)  # fmt: skip
from playground.algorithms.sequence.particle.params import Params
from playground.algorithms.sequence.particle.exact import Exact, exact
from playground.algorithms.sequence.particle.fit import Cloud, move, normalised, steer, too_thin, weigh
from playground.algorithms.sequence.particle.noises import noises_within_reach
from playground.core import (
    Areas, Array, Dataset, Drawing, Fact, Lines, Mark, Points, Step, Table, View, Working, count, number,
)  # fmt: skip
from playground.plotting.curves import near_view

PARTICLES, KALMAN = 1, 2
"""Their colours."""
MAX_DRAWN = 2000
FAR = 4
"""So many σ from an observation, a particle does not explain it."""


def caption(step: Step[Cloud], before: Step[Cloud] | None, data: Dataset, params: Params) -> str:
    cloud, N = step.model, params.particles
    if step.kind == "start":
        return f"Start: scatter {count(N, 'particle')} round the first observation, by the sensor's noise."
    steps, time = steps_before(cloud.past.times, cloud.t), cloud.past.times[cloud.t] + 1
    if step.kind == "move":
        if not steps:
            return f"Observation {cloud.t + 1:,} is also at time {time:,}, so no particle moves."
        if steps > 1:
            return f"Move to time {time:,}: each particle takes {steps:,} steps unobserved, and the cloud spreads."
        how = "goes on by its own velocity, after a random push" if params.motion == "velocity" else "steps at random"
        return f"Move to time {time:,}: each particle {how}."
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
    yield Lines(placed(means, x[:seen]), "main", legend="Weighted mean")
    yield Lines(placed(exact_means, x[:seen]), "plain", KALMAN, layer="kalman", legend="Kalman's answer")
    shape = outline(view, kalman.means[now], kalman.deviations[now], x[t])
    yield Lines(shape, "plain", KALMAN, layer="kalman", glide="kalman")
    yield from observed(view, seen, None if kind == "move" else t, noises_within_reach)
    sizes = np.c_[1 + times[:seen], model.past.effective[:seen]]
    marks: list[Mark] = [Lines(sizes, "plain", PARTICLES), Points(sizes[-1:], "dot", PARTICLES, size=1.4)]
    yield over_time(times, "Effective sample size, after weighing", marks, N, "effective")
    yield Fact.of("effective", "Effective size, as weighed", model.past.effective[seen - 1] if seen else N)
    yield Fact.of("gap", "RMS gap to Kalman", np.sqrt(np.mean(np.sum((means - exact_means) ** 2, axis=1))))
    if kind == "weigh":
        yield Working(f"Weigh at time {times[t] + 1:,}", _weighing(model.x, model.w, z[t], view.params))
    elif kind == "steer":
        yield Working(f"Steer at time {times[t] + 1:,}", _steering(model.x, model.w))


def probe(model: Cloud, at: Array, view: View) -> Drawing:
    z, params, rng = at[-model.x.shape[1] :], view.params, view.rng()
    has_moved, steps, before = view.step.kind == "move", steps_to(view, model.t, at[0]), (model.x, model.v)
    x, v = before if has_moved else move(*before, steps, params, rng)
    with np.errstate(divide="ignore"):
        log_w = np.log(model.w)
    if not has_moved and too_thin(np.r_[np.diff(model.past.times[: model.t + 1]), steps], params)[-1]:
        x, _, fits = steer(before, (x, v), z, steps, params, rng)
        w = normalised(log_w + fits)
        lines = _steering(x, w)
    else:
        w = normalised(weigh(log_w, x, z, params.sigma * scales(params)))
        lines = _weighing(x, w, z, params)
    mean = placed((w @ x)[None], at[0])
    yield Lines(np.r_[mean, [at]], "dashed", weight=0.7)
    yield Points(mean, "centre", size=0.7)
    first = [] if has_moved else [f"The particles move{f' {steps:,} steps' * (steps > 1)} first."]
    yield Working("If the probe were observed next", [*first, *lines], answer=f"If next, mean = {worded(w @ x)}")


def _gaps(view: View, kalman: Exact, times: Array) -> Drawing:
    """The exact belief, as it widens across each gap."""
    if len(rows := np.flatnonzero(np.diff(times) > 1)):
        _, x, m, P = across_gaps(view, times, rows, kalman.m[rows, 1], kalman.P[rows, 1])
        mean, reach = m[..., 0, 0], 2 * position_deviations(P)
        edges = np.dstack([np.c_[x, x[:, ::-1]], near_view(view, np.c_[mean + reach, (mean - reach)[:, ::-1]])])
        yield Areas(edges, "fill", KALMAN, opacity=0.15, layer="kalman", legend="± 2 s.d. in a gap")


def _particles(view: View, cloud: Cloud) -> Points:
    """With y alone they are fanned out sideways, or they would hide one another."""
    N, rows = len(cloud.w), np.arange(len(cloud.w)) if cloud.parents is None else cloud.parents
    fan = (rows * 0.618034 % 1 * 24) * view.pixel[0]
    xy = placed(cloud.x, view.data.x[cloud.t] + fan)
    if cloud.parents is None:
        is_uneven = bool(np.ptp(cloud.w))
        areas, legend, leg = (
            N * cloud.w,
            "Particles" + ", sized by weight" * is_uneven,
            cloud.t + (view.step.kind == "start"),
        )
    else:
        areas, legend, leg = np.bincount(rows)[rows], "Particles, sized by copies", cloud.t + 1
    # Of too many to draw, the heavy ones must not be the ones left out.
    drawn = (np.arange(N) % -(-N // MAX_DRAWN) == 0) | (areas > N / 100)
    sizes = np.clip(0.7 * np.sqrt(areas[drawn]), 0.4, 3.5)
    glide = f"cloud {leg if view.params.resampling else 0}"
    return Points(xy[drawn], "dot", PARTICLES, size=sizes, legend=legend, glide=glide)


def _estimate(x: Array, w: Array) -> str:
    return f"Σ wx = {worded(w @ x)}, and 1 / Σ w² = {number(1 / w.dot(w))}"


def _steering(x: Array, w: Array) -> list[str | Table]:
    return [
        "Few particles would land near the observation by chance, so each one's move is drawn given the observation.",
        "Multiply its weight by the likelihood of the observation, from where it was before the move.",
        _estimate(x, w),
    ]


def _weighing(x: Array, w: Array, z: Array, params: Params) -> list[str | Table]:
    sigma, distances = params.sigma, np.linalg.norm((x - z) / scales(params), axis=1)
    order = np.argsort(-w, kind="stable")
    picks = {"Heaviest": order[0], "Middle": order[len(w) // 2], "Lightest": order[-1]}
    rows = [
        (name, number(distances[i]), number(np.exp(-((distances[i] / sigma) ** 2) / 2), 2), number(w[i], 2))
        for name, i in list(picks.items())[: len(w)]
    ]
    lines: list[str | Table] = [
        "Multiply each weight by exp(−d² / 2σ²), and scale them to sum to 1.",
        Table(("Particle", "d", "Factor", "Weight"), rows),
        _estimate(x, w),
    ]
    if scales(params)[0] != 1:
        lines.insert(1, f"In the distance d, x is divided by {number(params.x_noise)}.")
    if distances.min() > FAR * sigma:
        lines.append(f"No particle is within {FAR}σ, and weighing cannot take the mean beyond the cloud.")
    return lines
