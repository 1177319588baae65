"""A Kalman filter in pictures and words. A deviation is the position's, along one axis."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from playground.algorithms.families.tracking.picture import ending, observed, outline, over_time, placed, worded
from playground.algorithms.sequence.kalman import Params
from playground.algorithms.sequence.kalman.fit import Belief, Gaussian, Track, backward, predict, update
from playground.plotting.curves import band
from playground.core import (
    Areas, Array, Chart, Dataset, Drawing, Fact, Lines, Mark, Points, Step, View, Working, number, percent,
)  # fmt: skip
from playground.plotting import circle, segments
from playground.plotting.curves import bracketed

PREDICTED = 1
"""The colour of predictions."""
MAX_CIRCLES = 100
HINDSIGHT = ("turn", "smooth")


def variance(P: Array) -> float:
    """Rounding can leave it just under 0."""
    return max(P.item(0), 0.0)


def deviation(P: Array) -> float:
    return math.sqrt(variance(P))


def gain(predicted: Array, R: float) -> float:
    return variance(predicted) / (variance(predicted) + R)


def along(beliefs: Mapping[int, Gaussian], times: Iterable[int]) -> tuple[Array, Array]:
    """The positions and their deviations."""
    chosen = [beliefs[t] for t in times]
    return np.array([m[0] for m, _ in chosen]), np.array([deviation(P) for _, P in chosen])


def caption(step: Step[Belief], before: Step[Belief] | None, data: Dataset, params: Params) -> str:
    track, t, now = step.model.track, step.model.t, deviation(step.model.P)
    if step.kind == "start":
        return f"Start at the first observation, with the sensor's standard deviation (s.d.), {number(now)}."
    if step.kind == "predict":
        move = "moves on by its velocity" if params.motion == "velocity" else "stays put"
        return f"Predict time {t + 1:,}: the mean {move}, and the s.d. becomes {number(now)}."
    if step.kind == "update":
        share = percent(gain(track.predicted[t][1], track.R))
        pull = f"go {share} of the way to observation {t + 1:,}"
        return f"Update: {pull}. The s.d. shrinks to {number(now)}.{ending(t, data, params)}"
    if step.kind == "turn":
        return "Filter to the end first. There, nothing later can change the belief."
    filtered = number(deviation(track.filtered[t][1]))
    return f"Smooth back to time {t + 1:,}: later observations take the s.d. from {filtered} to {number(now)}."


def summary(model: Belief, data: Dataset, params: Params) -> dict[str, Any]:
    track, times = Track(model.track.z, params), range(len(data))
    track.predicted, track.filtered = model.track.predicted, model.track.filtered
    list(backward(track))
    (filtered, filtered_sd), (smoothed, smoothed_sd) = along(track.filtered, times), along(track.smoothed, times)
    return {
        "filtered": filtered, "smoothed": smoothed, "filtered_deviations": filtered_sd,
        "smoothed_deviations": smoothed_sd, "log_likelihood": log_likelihood(track, len(data)),
    }  # fmt: skip


def log_likelihood(track: Track, seen: int) -> float:
    """Of the observations after the first, each under the prediction made for it."""
    if seen < 2:
        return 0.0
    means, deviations = along(track.predicted, range(1, seen))
    S = deviations[:, None] ** 2 + track.R
    return float(-np.sum(np.log(2 * np.pi * S) + (track.z[1:seen] - means) ** 2 / S) / 2)


def draw(model: Belief, view: View) -> Drawing:
    track, t, kind, x = model.track, model.t, model.kind, view.data.x
    seen = len(x) if kind in HINDSIGHT else t + (kind != "predict")
    means, deviations = along(track.filtered, range(seen))
    if kind in HINDSIGHT:
        smoothed, narrower = along(track.smoothed, range(t, seen))
        yield Lines(placed(means, x), "dashed", weight=0.8, legend="Filtered")
        yield from _estimates(view, smoothed, narrower, x[t:], "Smoothed")
        yield _uncertainty(view, model, deviations, narrower)
        yield _bells(view, track.filtered[t], "Filtered", None, (model.m, model.P))
    else:
        yield from _estimates(view, means, deviations, x[:seen], "Filtered")
        yield _uncertainty(view, model, deviations, None)
        z, after = (None, None) if kind == "predict" else (track.z[t], (model.m, model.P))
        yield _bells(view, track.predicted[t] if t else None, "Predicted", z, after)
    if kind == "update":
        yield from _pull(view, track.predicted[t], track.z[t], x[t], "Predicted")
        yield _update_working(f"Update at time {t + 1:,}", track.predicted[t], track.z[t], track.R, view)
        yield Fact.of("gain", "Kalman gain", gain(track.predicted[t][1], track.R))
    elif kind == "predict":
        yield _predict_working(model, view.params)
    elif kind == "smooth" and len(model.P) == 1:
        yield _smooth_working(model, view)
    yield from _belief(view, model)
    yield from observed(view, seen, None if kind == "predict" else t)
    yield Fact.of("deviation", "Belief's s.d.", deviation(model.P))
    if seen > 1:
        yield Fact.of("log-likelihood", "Log-likelihood" + " so far" * (seen < len(x)), log_likelihood(track, seen), 4)


def probe(model: Belief, at: Array, view: View) -> Drawing:
    track, z = model.track, at[-model.m.shape[1] :]
    latest = track.filtered[len(track.z) - 1] if model.kind in HINDSIGHT else (model.m, model.P)
    prior = latest if model.kind == "predict" else predict(*latest, track.F, track.Q)
    m, P = update(*prior, z, track.R)
    yield from _pull(view, prior, z, at[0], "")
    yield Areas(outline(view, m[0], deviation(P), at[0]), "outlined")
    yield Points(placed(m[:1], at[0]), "dot", size=1.6)
    yield _update_working("If the probe were observed next", prior, z, track.R, view, f"If next, m = {worded(m[0])}")


def _estimates(view: View, means: Array, deviations: Array, x: Array, legend: str) -> Drawing:
    if means.shape[1] == 1:
        yield Areas(band(view, x, means[:, 0], deviations), "accent", opacity=0.12, layer="band", legend="± 2 s.d.")
    elif view.shows("earlier"):
        every = -(-len(view.data) // MAX_CIRCLES)
        yield Lines(means[::every, None] + 2 * deviations[::every, None, None] * circle(0, 1), "faint", layer="earlier")
    yield Lines(placed(means, x), "main", legend=legend)


def _belief(view: View, model: Belief) -> Drawing:
    x, is_ahead = view.data.x[model.t], model.kind == "predict"
    shape, centre = outline(view, model.m[0], deviation(model.P), x), placed(model.m[:1], x)
    group, is_plane = PREDICTED if is_ahead else None, model.m.shape[1] == 2
    legend = ("Predicted" if is_ahead else "Belief") + ", to 2 s.d." * is_plane
    yield Areas(shape, "fill" if is_ahead else "accent", group, opacity=0.2, glide="belief")
    yield Lines(shape, "accent", group, weight=0.8, legend=legend, glide="edge")
    if is_plane and len(model.m) == 2 and model.m[1].any():
        yield Lines(np.r_[centre, centre + model.m[1]], "plain", arrow=True, legend="Velocity", glide="velocity")
    yield Points(centre, "centre", group, size=0.7, glide="mean")


def _pull(view: View, prior: Gaussian, z: Array, x: float, legend: str) -> Drawing:
    """The prediction, and the way from it to the observation."""
    m, P = prior
    yield Lines(outline(view, m[0], deviation(P), x), "dashed", PREDICTED, legend=legend)
    yield Lines(segments(placed(m[:1], x), placed(z[None], x)), "plain", PREDICTED)
    yield Points(placed(m[:1], x), "dot", PREDICTED, size=1.4)


def _uncertainty(view: View, model: Belief, filtered: Array, smoothed: Array | None) -> Chart:
    track, times = model.track, 1 + np.arange(len(filtered))
    ahead = np.array([deviation(P) for _, P in track.predicted.values()])
    marks: list[Mark]
    if smoothed is None:
        teeth = np.r_[filtered[0], np.c_[ahead[: len(times) - 1], filtered[1:]].ravel()]
        path = np.c_[times.repeat(2)[1:], teeth]
        path = np.r_[path, [[model.t + 1, deviation(model.P)]]]
        top = ahead.max(initial=view.params.sigma)
        marks = [Lines(path, "accent", weight=0.6)]
    else:
        top = filtered.max()
        marks = [
            Lines(np.c_[times, filtered], "dashed", legend="Filtered"),
            Lines(np.c_[times[model.t :], smoothed], "accent", weight=0.8, legend="Smoothed"),
        ]
    marks.append(Points(np.array([[model.t + 1, deviation(model.P)]]), "dot", size=1.4, glide="now"))
    return over_time(view, "The belief's standard deviation", marks, top, "uncertainty")


def _bells(view: View, prior: Gaussian | None, name: str, z: Array | None, after: Gaussian | None) -> Chart:
    """The densities along y of the belief before and after, and of the observation."""
    curves: list[tuple[float, float, dict[str, Any]]] = []
    if prior is not None:
        style = {"role": "dashed", "group": PREDICTED if name == "Predicted" else None, "legend": name}
        curves.append((prior[0][0, -1], deviation(prior[1]), style))
    if z is not None:
        curves.append((z[-1], view.params.sigma, {"role": "plain", "legend": "Observed"}))
    if after is not None:
        curves.append((after[0][0, -1], deviation(after[1]), {"role": "accent", "legend": "Belief"}))
    standard = np.linspace(-4, 4, 65)
    marks = [
        Lines(np.c_[mean + width * standard, np.exp(-(standard**2) / 2) / width], **style)
        for mean, width, style in curves
        if width
    ]
    top = 1.15 / min((width for _, width, _ in curves if width), default=1)
    axis = view.data.axes[1]
    return Chart(f"Densities along {axis}", marks, y_range=(0, top), y_ticks={}, layer="bayes", id="bayes")


def _predict_working(model: Belief, params: Params) -> Working:
    m, P = model.track.filtered[model.t - 1]
    carried = f"{number(variance(P))} + {number(params.process_sigma)}² = {number(variance(model.P))}"
    lines = [f"m⁻ = m = {worded(m[0])}", f"P⁻ = P + q² = {carried}"]
    if len(m) == 2:
        lines = [
            f"position + velocity = {worded(m[0])} + {worded(m[1])} = {worded(model.m[0])}",
            "P⁻ = var(position) + 2 cov + var(velocity) + q²",
            f"= {number(variance(P))} + 2 × {bracketed(P[0, 1])} + {number(P[1, 1])} + "
            f"{number(params.process_sigma)}² = {number(variance(model.P))}",
        ]
    return Working(f"Predict time {model.t + 1:,}", lines)


def _update_working(title: str, prior: Gaussian, z: Array, R: float, view: View, answer: str = "") -> Working:
    (m, P), (new_m, new_P) = prior, update(*prior, z, R)
    K, before = number(gain(P, R)), number(variance(P))
    lines = [f"K = P⁻ / (P⁻ + σ²) = {before} / ({before} + {number(R)}) = {K}"]
    lines += _part_way(view, m[0], K, z, new_m[0])
    lines.append(f"P = (1 − K) P⁻ = {number(variance(new_P))}")
    if len(m) == 2:
        lines.append(f"The velocity's gain is {number(P[1, 0] / (variance(P) + R))}, so it becomes {worded(new_m[1])}.")
    return Working(title, lines, answer=answer)


def _smooth_working(model: Belief, view: View) -> Working:
    track, t = model.track, model.t
    (m, P), ahead, later = track.filtered[t], variance(track.predicted[t + 1][1]), track.smoothed[t + 1][0]
    J = number(variance(P) / ahead)
    lines = [f"J = P / P⁻ = {number(variance(P))} / {number(ahead)} = {J}"]
    return Working(f"Smooth time {t + 1:,}", [*lines, *_part_way(view, m[0], J, later[0], model.m[0])])


def _part_way(view: View, starts: Array, share: str, goals: Array, ends: Array) -> list[str]:
    return [
        f"{axis}: {number(start, 4)} + {share} × ({number(goal, 4)} − {bracketed(start, 4)}) = {number(end, 4)}"
        for axis, start, goal, end in zip(view.data.axes[-len(starts) :], starts, goals, ends, strict=True)
    ]
