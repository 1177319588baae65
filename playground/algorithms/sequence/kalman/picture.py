"""A Kalman filter in pictures and words. A deviation is the position's, along y."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from playground.algorithms.families.tracking.fit import scales, transition
from playground.algorithms.families.tracking.noises import suggested_noises
from playground.algorithms.families.tracking.picture import (
    across_gaps, along_y, chart_weight, ending, observed, outline, over_time, placed, position_deviations,
    steps_before, steps_to, time_of, track_weight, worded,
)  # fmt: skip
from playground.algorithms.sequence.kalman.fast import hindsight, stacked
from playground.algorithms.sequence.kalman.params import Params
from playground.algorithms.sequence.kalman.fit import Belief, Gaussian, Track, inverse, predict, update
from playground.algorithms.sequence.kalman.working import updating
from playground.algorithms.sequence.kalman.working import working as working
from playground.plotting.curves import band
from playground.core import (
    Areas, Array, Chart, Dataset, Drawing, Fact, Lines, Points, Step, View, number, percent,
)  # fmt: skip
from playground.plotting import circle, segments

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


def along(beliefs: Mapping[int, Gaussian], times: range) -> tuple[Array, Array]:
    """The positions and their deviations."""
    m, P = stacked(beliefs, np.arange(times.start, times.stop))
    return m[:, 0], position_deviations(P)


class Course(NamedTuple):
    """Beliefs in order of time: at the observations, and across the gaps between them."""

    times: Array
    x: Array
    means: Array
    deviations: Array


def course(view: View, track: Track, rows: range, is_smoothed: bool = False, goes_on: bool = False) -> Course:
    """If it `goes_on`, it also crosses a gap after the last row."""
    at = slice(rows.start, rows.stop)
    known = Course(track.times[at], view.data.x[at], *along(track.smoothed if is_smoothed else track.filtered, rows))
    gaps = np.flatnonzero(np.diff(track.times[rows.start : rows.stop + goes_on]) > 1) + rows.start
    if not len(gaps):
        return known
    steps, x, m, P = across_gaps(view, track.times, gaps, *stacked(track.filtered, gaps))
    if is_smoothed:
        ms, Ps = (part[:, None] for part in stacked(track.smoothed, gaps + 1))
        F, _ = transition(view.params, steps[:, -1:] - steps)
        J = P @ F.swapaxes(-1, -2) @ inverse(P[:, -1:])
        m, P = m + J @ (ms - m[:, -1:]), P + J @ (Ps - P[:, -1:]) @ J.swapaxes(-1, -2)
    inside = (steps > 0) & ((steps < steps[:, -1:]) | (not is_smoothed))
    between = track.times[gaps, None] + steps, x, m[..., 0, :], position_deviations(P)
    places = np.repeat(gaps + 1 - rows.start, inside.sum(axis=1))
    return Course(*(np.insert(old, places, new[inside], axis=0) for old, new in zip(known, between, strict=True)))


def caption(step: Step[Belief], before: Step[Belief] | None, data: Dataset, params: Params) -> str:
    track, t, now = step.model.track, step.model.t, deviation(step.model.P)
    time = partial(time_of, data, params, track.times, t)
    if step.kind == "start":
        sensor = f"the sensor's standard deviation (s.d.), {number(now)}{along_y(params)}"
        return f"Start at the first observation, with {sensor}."
    if step.kind == "predict":
        move = "moves on by its velocity" if params.motion == "velocity" else "stays put"
        if not (steps := steps_before(track.times, t)):
            return f"Observation {t + 1:,} is also at {time()}, so the belief stays as it is."
        gap = f", {steps:,} steps on" * (steps > 1)
        return f"Predict {time()}{gap}: the mean {move}, and the s.d. becomes {number(now)}."
    if step.kind == "update":
        share = percent(gain(track.predicted[t][1], track.R))
        pull = f"go {share} of the way to observation {t + 1:,}"
        return f"Update: {pull}. The s.d. shrinks to {number(now)}.{ending(t, data, params)}"
    if step.kind == "turn":
        return "Filter to the end first. There, nothing later can change the belief."
    filtered = number(deviation(track.filtered[t][1]))
    return f"Smooth back to {time()}: later observations take the s.d. from {filtered} to {number(now)}."


def summary(model: Belief, data: Dataset, params: Params) -> dict[str, Any]:
    track, times = model.track, range(len(data))
    (filtered, filtered_sd), (smoothed, smoothed_sd) = along(track.filtered, times), along(hindsight(track), times)
    return {
        "filtered": filtered, "smoothed": smoothed, "filtered_deviations": filtered_sd,
        "smoothed_deviations": smoothed_sd, "log_likelihood": log_likelihood(track, len(data), params),
    }  # fmt: skip


def log_likelihood(track: Track, seen: int, params: Params) -> float:
    """Of each observation under the prediction made for it. The first has one only after a start by hand."""
    if seen <= (first := int(0 not in track.predicted)):
        return 0.0
    means, deviations = along(track.predicted, range(first, seen))
    S = (deviations[:, None] ** 2 + track.R) * scales(params) ** 2
    return float(-np.sum(np.log(2 * np.pi * S) + (track.z[first:seen] - means) ** 2 / S) / 2)


def draw(model: Belief, view: View) -> Drawing:
    track, t, kind, x = model.track, model.t, model.kind, view.data.x
    seen = len(x) if kind in HINDSIGHT else t + (kind != "predict")
    filtered = course(view, track, range(seen), goes_on=kind == "predict")
    if kind in HINDSIGHT:
        smoothed = course(view, track, range(t, seen), is_smoothed=True)
        yield Lines(placed(filtered.means, filtered.x), "dashed", weight=track_weight(view, 0.8), legend="Filtered")
        yield from _estimates(view, smoothed, "Smoothed")
        yield _uncertainty(view, model, filtered, smoothed)
        yield _bells(view, track.filtered[t], "Filtered", None, (model.m, model.P))
    else:
        yield from _estimates(view, filtered, "Filtered")
        yield _uncertainty(view, model, filtered, None)
        z, after = (None, None) if kind == "predict" else (track.z[t], (model.m, model.P))
        yield _bells(view, track.predicted.get(t), "Predicted", z, after)
    if kind == "update":
        yield from _pull(view, track.predicted[t], track.z[t], x[t], "Predicted")
        yield Fact.of("gain", "Kalman gain", gain(track.predicted[t][1], track.R))
    yield from _belief(view, model)
    yield from observed(view, seen, None if kind == "predict" else t, suggested_noises)
    yield Fact.of("deviation", "Belief's s.d." + along_y(view.params), deviation(model.P))
    if seen > 1:
        label = "Log-likelihood" + " so far" * (seen < len(x))
        yield Fact.of("log-likelihood", label, log_likelihood(track, seen, view.params), 4)


def probe(model: Belief, at: Array, view: View) -> Drawing:
    track, z = model.track, at[-model.m.shape[1] :]
    row = len(track.z) - 1 if model.kind in HINDSIGHT else model.t
    F, Q = transition(view.params, steps_to(view, row, at[0]))
    prior = (model.m, model.P) if model.kind == "predict" else predict(*track.filtered[row], F, Q)
    m, P = update(*prior, z, track.R)
    yield from _pull(view, prior, z, at[0], "")
    yield Areas(outline(view, m[0], deviation(P), at[0]), "outlined")
    yield Points(placed(m[:1], at[0]), "dot", size=1.6)
    yield replace(
        updating("If the probe were observed next", prior, z, (m, P), view), answer=f"If next, m = {worded(m[0])}"
    )


def _estimates(view: View, beliefs: Course, legend: str) -> Drawing:
    _, x, means, deviations = beliefs
    if means.shape[1] == 1:
        yield Areas(band(view, x, means[:, 0], deviations), "accent", opacity=0.12, layer="band", legend="± 2 s.d.")
    elif view.shows("earlier"):
        every = -(-len(view.data) // MAX_CIRCLES)
        ellipse = 2 * scales(view.params) * circle(0, 1)
        yield Lines(means[::every, None] + deviations[::every, None, None] * ellipse, "faint", layer="earlier")
    yield Lines(placed(means, x), "main", weight=track_weight(view), legend=legend)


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


def _uncertainty(view: View, model: Belief, filtered: Course, smoothed: Course | None) -> Chart:
    track, now = model.track, np.array([[model.track.times[model.t] + 1, deviation(model.P)]])
    path = np.c_[filtered.times + 1, filtered.deviations]
    marks: list[Lines | Points]
    if smoothed is None:
        _, ahead = along(track.predicted, range(1, max(len(track.filtered), model.t + 1)))
        # The course already holds the prediction at the end of each gap.
        rows = np.flatnonzero(np.diff(track.times[: model.t + 1]) == 1)
        teeth = np.c_[track.times[rows + 1] + 1, ahead[rows]]
        path = np.insert(path, path[:, 0].searchsorted(teeth[:, 0]), teeth, axis=0)
        top = ahead.max(initial=view.params.sigma)
        marks = [Lines(np.r_[path, now], "accent", weight=chart_weight(view, 0.6))]
    else:
        top = filtered.deviations.max()
        marks = [
            Lines(path, "dashed", legend="Filtered"),
            Lines(np.c_[smoothed.times + 1, smoothed.deviations], "accent", weight=0.8, legend="Smoothed"),
        ]
    marks.append(Points(now, "dot", size=1.4, glide="now"))
    return over_time(view, track.times, "The belief's standard deviation", marks, top, "uncertainty")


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
    return Chart(
        f"Densities along {axis}", marks, x_label=axis, y_range=(0, top), y_ticks={}, layer="bayes", id="bayes"
    )
