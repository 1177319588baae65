"""A particle filter in pictures and words, beside the exact answer."""

from typing import Any

import numpy as np

from playground.algorithms.families.tracking import observations
from playground.algorithms.families.tracking.picture import ending, observed, outline, over_time, placed, worded
from playground.algorithms.sequence.particle import Params
from playground.algorithms.sequence.particle.exact import exact
from playground.algorithms.sequence.particle.fit import Cloud, move, normalised, weigh
from playground.core import (
    Array, Dataset, Drawing, Fact, Lines, Mark, Points, Step, Table, View, Working, count, number,
)  # fmt: skip

PARTICLES, KALMAN = 1, 2
"""Their colours."""
MAX_DRAWN = 2000
FAR = 4
"""So many σ from an observation, a particle does not explain it."""


def caption(step: Step[Cloud], before: Step[Cloud] | None, data: Dataset, params: Params) -> str:
    cloud, N = step.model, params.particles
    if step.kind == "start":
        return f"Start: scatter {count(N, 'particle')} round the first observation, by the sensor's noise."
    if step.kind == "move":
        how = "goes on by its own velocity, after a random push" if params.motion == "velocity" else "steps at random"
        return f"Move to time {cloud.t + 1:,}: each particle {how}."
    end = ending(cloud.t, data, params)
    if cloud.parents is not None:
        kept = np.count_nonzero(np.bincount(cloud.parents))
        return f"Resample: make {count(N, 'equal particle')} by copying {kept:,}, chosen by weight.{end}"
    effective = cloud.past.effective[cloud.t]
    if effective < 1.5 and N > 2:
        return f"Weigh by observation {cloud.t + 1:,}: collapsed, as one particle outweighs the rest.{end}"
    return f"Weigh by observation {cloud.t + 1:,}: near particles gain. Effective sample size: {effective:,.0f}.{end}"


def summary(model: Cloud, data: Dataset, params: Params) -> dict[str, Any]:
    return {"filtered": np.array(model.past.means), "effective_sizes": np.array(model.past.effective)}


def draw(model: Cloud, view: View) -> Drawing:
    t, kind, x, N = model.t, view.step.kind, view.data.x, len(model.w)
    seen = t + (kind != "move")
    z = observations(view.data, view.params)
    means, kalman = np.array(model.past.means[:seen]), view.remember("kalman", lambda: exact(z, view.params))
    exact_means, now = kalman.means[:seen, 1], (t, int(kind != "move"))
    yield _particles(view, model)
    yield Lines(placed(means, x[:seen]), "main", legend="Weighted mean")
    yield Lines(placed(exact_means, x[:seen]), "plain", KALMAN, layer="kalman", legend="Kalman's answer")
    shape = outline(view, kalman.means[now], kalman.deviations[now], x[t])
    yield Lines(shape, "plain", KALMAN, layer="kalman", glide="kalman")
    yield from observed(view, seen, None if kind == "move" else t)
    sizes = np.c_[1 + np.arange(seen), model.past.effective[:seen]]
    marks: list[Mark] = [Lines(sizes, "plain", PARTICLES), Points(sizes[-1:], "dot", PARTICLES, size=1.4)]
    yield over_time(view, "Effective sample size, after weighing", marks, N, "effective")
    yield Fact.of("effective", "Effective size, as weighed", model.past.effective[seen - 1] if seen else N)
    yield Fact.of("gap", "RMS gap to Kalman", np.sqrt(np.mean(np.sum((means - exact_means) ** 2, axis=1))))
    if kind == "weigh":
        yield Working(f"Weigh at time {t + 1:,}", _weighing(model.x, model.w, z[t], view.params.sigma))


def probe(model: Cloud, at: Array, view: View) -> Drawing:
    z, sigma = at[-model.x.shape[1] :], view.params.sigma
    x = model.x if view.step.kind == "move" else move(model.x, model.v, view.params, view.rng())[0]
    with np.errstate(divide="ignore"):
        w = normalised(weigh(np.log(model.w), x, z, sigma))
    mean = placed((w @ x)[None], at[0])
    yield Lines(np.r_[mean, [at]], "dashed", weight=0.7)
    yield Points(mean, "centre", size=0.7)
    lines = [*([] if view.step.kind == "move" else ["The particles move first."]), *_weighing(x, w, z, sigma)]
    yield Working("If the probe were observed next", lines, answer=f"If next, mean = {worded(w @ x)}")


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


def _weighing(x: Array, w: Array, z: Array, sigma: float) -> list[str | Table]:
    distances = np.linalg.norm(x - z, axis=1)
    order = np.argsort(-w, kind="stable")
    picks = {"Heaviest": order[0], "Middle": order[len(w) // 2], "Lightest": order[-1]}
    rows = [
        (name, number(distances[i]), number(np.exp(-((distances[i] / sigma) ** 2) / 2), 2), number(w[i], 2))
        for name, i in list(picks.items())[: len(w)]
    ]
    lines: list[str | Table] = [
        "Multiply each weight by exp(−d² / 2σ²), and scale them to sum to 1.",
        Table(("Particle", "d", "Factor", "Weight"), rows),
        f"Σ wx = {worded(w @ x)}, and 1 / Σ w² = {number(1 / w.dot(w))}",
    ]
    if distances.min() > FAR * sigma:
        lines.append(f"No particle is within {FAR}σ, and weighing cannot take the mean beyond the cloud.")
    return lines
