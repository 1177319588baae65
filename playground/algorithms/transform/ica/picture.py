"""ICA in pictures and words."""

from typing import Any

import numpy as np

from playground.algorithms.families.components.picture import (
    coordinates_chart,
    line_through,
    marked,
    pair,
    weighted_sum,
)
from playground.algorithms.transform.ica.params import Params
from playground.algorithms.transform.ica.fit import Unmixing, kurtosis, non_gaussianity, whitening
from playground.algorithms.transform.ica.working import coordinate_names, equation
from playground.algorithms.transform.ica.working import working as working
from playground.core import (
    Areas, Array, Chart, Dataset, Drawing, Fact, Lines, Mark, Points, Step, Text, View, Working, count,
    number,
)  # fmt: skip
from playground.plotting import rectangles, segments

REACH, BINS = 2 * np.sqrt(3), 12
"""A histogram runs this many deviations each way, so that a uniform source ends at the edge of a bar."""


def _standard_coordinates(model: Unmixing, data: Dataset) -> Array:
    """(2, n). From the whitening on, their deviations are 1 already."""
    S = model.W @ (data.points - model.mu).T
    return S / S.std(axis=1, keepdims=True)


def could_be_gaussian(kurtoses: Array, n: int) -> bool:
    """Whether both are within three standard errors of a Gaussian sample's, on a log scale to even out the tails."""
    expected = 3 * (n - 1) / (n + 1)
    error = np.sqrt(24 * n * (n - 2) * (n - 3) / ((n + 1) ** 2 * (n + 3) * (n + 5)))
    return n < 8 or bool(np.abs(np.log((kurtoses + 3) / expected)).max() < 3 * error / expected)


def caption(step: Step[Unmixing], before: Step[Unmixing] | None, data: Dataset, params: Params) -> str:
    if step.kind == "centre":
        return "Centre: subtract the mean from every point."
    if step.kind == "whiten":
        return "Whiten with PCA: the coordinates are uncorrelated, and any rotation keeps them so."
    kurtoses = np.array([kurtosis(s) for s in _standard_coordinates(step.model, data)])
    J, angle = f"J = {number(np.abs(kurtoses).sum(), 4)}", _degrees(step.model.theta)
    if step.kind == "start":
        return f"At your angle of {angle}, the distance from Gaussian is {J}."
    if step.kind == "rotate":
        return f"Rotate to {angle}: the coordinates grow less Gaussian, and {J}."
    if could_be_gaussian(kurtoses, len(data)):
        return (
            f"Not to be trusted: by kurtosis, these {count(len(data), 'point')} could be Gaussian, and a whitened "
            "Gaussian is alike at every angle."
        )
    return f"The turning stops at {angle}: a turn either way would make the coordinates more Gaussian."


def _degrees(angle: float) -> str:
    return f"{number(round(angle, 2), 4)}°"


def summary(model: Unmixing, data: Dataset, params: Params) -> dict[str, Any]:
    kurtoses = np.array([kurtosis(s) for s in _standard_coordinates(model, data)])
    return {"mean": model.mu, "mixing": np.linalg.inv(model.W), "unmixing": model.W, "kurtosis": kurtoses}


def draw(model: Unmixing, view: View) -> Drawing:
    S, A, names = _standard_coordinates(model, view.data), np.linalg.inv(model.W), coordinate_names(view)
    kurtoses = np.array([kurtosis(s) for s in S])
    J = np.abs(kurtoses).sum()
    yield Fact.of("non-gaussianity", "Non-Gaussianity J", J)
    yield Fact("Angle θ", _degrees(model.theta), id="angle", number=model.theta)
    yield Fact("Excess kurtoses", pair(kurtoses), id="kurtoses")
    yield Fact.of("correlation", "Correlation", round(np.mean(S[0] * S[1]), 3))

    if view.step.kind != "centre":
        ends = np.array([[[level, -2], [level, 2]] for level in (-2, -1, 1, 2)])
        yield Lines(model.mu + np.r_[ends, ends[..., ::-1]] @ A.T, "faint", layer="grid", glide="grid")
    V = view.remember("whitening", lambda: whitening(view.data.points - model.mu))
    principal = np.array([line_through(view, model.mu, u) for u in V])
    yield Lines(principal, "dashed", layer="principal-axes", legend="Principal axes")
    for j, name in enumerate(names):
        yield Lines(line_through(view, model.mu, A[:, j]), "main", j, legend=f"Axis of {name}", glide=f"axis {j}")
    yield Points(model.mu[None], "centre", legend="Mean")

    Z = model.transform(view.data.points[marked(view.data)])
    reach = np.hypot(*Z.T).max()
    under: list[Mark] = [Lines(segments(-9 * reach * e, 9 * reach * e), "plain", j) for j, e in enumerate(np.eye(2))]
    title = {"centre": "Centred", "whiten": "Whitened"}.get(view.step.kind, "Whitened and rotated")
    yield coordinates_chart(title, view, Z, reach, names, under)
    yield _histograms(S, kurtoses, names)
    if view.shows("by-angle"):
        yield _by_angle(model, view, V)
    yield equation(model, view)


def _histograms(S: Array, kurtoses: Array, names: tuple[str, str]) -> Chart:
    """Side by side, each under the Gaussian of its own variance."""
    edges, x = np.linspace(-REACH, REACH, BINS + 1), np.linspace(-REACH, REACH, 57)
    densities = np.array([np.histogram(s, BINS, (-REACH, REACH))[0] for s in S]) * BINS / (2 * REACH * S.shape[1])
    top, apart = max(0.62, 1.3 * densities.max()), 2 * REACH + 1
    marks: list[Mark] = []
    for j, name in enumerate(names):
        bars = rectangles(edges[:-1] + j * apart, edges[1:] + j * apart, 0, densities[j])
        bell = np.c_[x + j * apart, np.exp(-x * x / 2) / np.sqrt(2 * np.pi)]
        marks += [
            Areas(bars, "outlined", j, opacity=0.35, glide=f"bars {j}"),
            Lines(bell, "dashed", legend="Gaussian"),
            Text((j * apart, top), f"kurt({name}) = {number(round(kurtoses[j], 2))}", "small", j, side="below"),
        ]
    ticks = {j * apart + at: words for j in (0, 1) for at, words in ((-2, "−2σ"), (0, "0"), (2, "2σ"))}
    return Chart(
        "Histograms", marks, x_range=(-REACH, apart + REACH), y_range=(0, top), x_ticks=ticks, y_ticks={},
        layer="histograms", id="histograms",
    )  # fmt: skip


def _by_angle(model: Unmixing, view: View, V: Array) -> Chart:
    Z = (view.data.points - model.mu) @ V.T
    # A quarter turn only swaps the coordinates, so J repeats.
    quarter = view.remember("J by angle", lambda: [non_gaussianity(Z, angle) for angle in range(0, 90, 2)])
    curve = np.c_[np.arange(-90, 91, 2), [*quarter, *quarter, quarter[0]]]
    now = [model.theta if abs(model.theta) <= 90 else (model.theta + 90) % 180 - 90, non_gaussianity(Z, model.theta)]
    marks = [Lines(curve, "plain"), Points(np.array([now][: view.index]).reshape(-1, 2), "active", glide="angle")]
    return Chart(
        "J by angle", marks, x_range=(-90, 90), y_range=(0, max(2.7, 1.1 * max(quarter))),
        x_ticks={angle: _degrees(angle) for angle in range(-90, 91, 45)}, layer="by-angle", id="by-angle",
    )  # fmt: skip


def probe(model: Unmixing, at: Array, view: View) -> Drawing:
    x, s, names = at - model.mu, model.transform(at[None])[0], coordinate_names(view)
    feet = model.mu + (np.linalg.inv(model.W) * s).T
    yield Lines(segments(at, feet), "accent", weight=0.6)
    yield Points(feet, "active")
    lines = [f"Centred, it is {pair(x)}."]
    for name, row, value in zip(names, model.W, s, strict=True):
        lines.append(f"{name} = {weighted_sum(row, x)} = {number(value)}")
    yield Working("At the probe", lines, answer=f"{names[0][0]} = {pair(s)}")
