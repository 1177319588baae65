"""PCA in pictures and words."""

from typing import Any

import numpy as np

from playground.algorithms.families.components.picture import (
    coordinates_chart,
    line_through,
    marked,
    pair,
    weighted_sum,
)
from playground.algorithms.transform.pca import rivals
from playground.algorithms.transform.pca.params import Params
from playground.algorithms.transform.pca.fit import Axes
from playground.algorithms.transform.pca.working import equation, variances_of
from playground.algorithms.transform.pca.working import working as working
from playground.core import (
    STANDARDISE, Array, Chart, Dataset, Drawing, Fact, Handle, Lines, Mark, Offer, Points, Step, Text, View,
    Working, number, percent, subscript,
)  # fmt: skip
from playground.numerics.gaussians import is_singular
from playground.plotting import circle, ellipse, segments

LOST = 4


def _share(axes: Axes) -> float:
    along, across = variances_of(axes)
    return along / (along + across)


def _angle(u: Array) -> float:
    return float(np.degrees(np.arctan2(u[1], u[0])) % 180)


def _turn(before: Axes, after: Axes) -> float:
    along, across = np.abs(before.U @ after.u)
    return float(np.degrees(np.arctan2(across, along)))


def caption(step: Step[Axes], before: Step[Axes] | None, data: Dataset, params: Params) -> str:
    axes = step.model
    holds = f"{percent(_share(axes))} of the {'standardised ' * params.standardise}variance"
    if step.kind == "whiten":
        return _whitened(axes, params)
    if before is None:
        return f"{'Your axis' if params.solver == 'hand' else 'The starting axis'} holds {holds}."
    turn = _turn(before.model, axes)
    if step.kind == "multiply":
        return f"Multiply by Σ: the axis turns {number(turn, 2)}°, and now holds {holds}."
    first, second = variances_of(axes)
    if first - second < 1e-9 * first:
        return "The eigenvalues are equal: every axis holds half the variance, so none is the first."
    if turn > 89:
        return f"The start lay along the second eigenvector, which Σ does not turn. The first holds {holds}."
    if turn > 0.5:
        return f"The eigenvalues are close, so the turning is slow. Skip to its limit, which holds {holds}."
    return f"The axis has stopped turning: the first principal component holds {holds}."


def _whitened(axes: Axes, params: Params) -> str:
    if axes.k == 1:
        return "Whiten: divide z₁ by its deviation, so that its variance is 1."
    if params.solver == "hand":
        return f"Divide z₁ and z₂ by their deviations. Their correlation is {_correlation(axes)}, and white needs 0."
    return "Whiten: divide z₁ and z₂ by their deviations. The variance is now 1 in every direction."


def _correlation(axes: Axes) -> str:
    return number(round(axes.U[0] @ axes.Sigma @ axes.U[1] / np.sqrt(axes.variances).prod(), 3))


def summary(axes: Axes, data: Dataset, params: Params) -> dict[str, Any]:
    return {"mean": axes.mu, "scale": axes.s, "directions": axes.U, "variances": variances_of(axes)}


def draw(axes: Axes, view: View) -> Drawing:
    variances = variances_of(axes)
    kept, lost = variances[: axes.k].sum(), variances[axes.k :].sum()
    yield Fact.of("kept", "Variance kept", kept)
    yield Fact.of("lost", "Variance lost", lost)
    yield Fact.of("total", "Total variance", kept + lost)
    yield Fact.share("explained", "Variance explained", kept / (kept + lost))
    yield Fact("Direction u", pair(axes.u.round(3)), id="direction", listed=False)
    yield Fact("Angle", f"{_angle(axes.u):.1f}°", id="angle", number=_angle(axes.u))
    if axes.k == 2 and not is_singular(axes.Sigma):
        yield Fact("Correlation of z₁ and z₂", _correlation(axes), id="correlation")

    outline = axes.mu + ellipse([0, 0], axes.Sigma, 2) * axes.s
    yield Lines(outline, "plain", layer="ellipse", legend="Two deviations")
    if view.shows("least-squares"):
        yield from rivals.least_squares(axes, view)
    yield from rivals.fisher(axes, view)
    yield from _axes(axes, view)
    yield from _grip(axes, view)
    yield from _on_right_angles(axes, view)
    if axes.Sigma.diagonal().max() > 16 * axes.Sigma.diagonal().min() > 0:
        yield Offer("Standardise the features", params={"standardise": True}, id="standardise-features")
    if view.shows("to-scale"):
        yield _to_scale(axes, view)
    yield _by_angle(axes)
    yield _coordinates(axes, view)
    yield equation(axes)


def _axes(axes: Axes, view: View) -> Drawing:
    if view.step.kind == "multiply":
        earlier = view.steps[view.index - 1].model
        yield Lines(line_through(view, axes.mu, earlier.u * axes.s), "ghost", legend="Before this step")
    found = view.params.solver == "power" and view.step.kind in ("end", "whiten")
    name = "First component" if found else "Your axis" if view.params.solver == "hand" else "Axis u"
    yield Lines(line_through(view, axes.mu, axes.u * axes.s), "main", legend=name, glide="axis")
    yield from _arrowhead(axes, view)
    if axes.k == 2:
        line, name = line_through(view, axes.mu, axes.U[1] * axes.s), "Second component" if found else "Second axis"
        yield Lines(line, "dashed", weight=1.4, legend=name, glide="second axis")
    else:
        rows = marked(view.data)
        points, labels = view.data.points[rows], view.data.labels[rows]
        feet = axes.reconstruct(axes.transform(points))
        role: Any = "thin" if len(points) <= 300 else "faint"
        yield Lines(segments(points, feet), role, LOST, layer="projections", legend="Lost", glide="drops")
        yield Points(
            feet, "dot", labels if labels.max() >= 0 else None, layer="projections", legend="Kept", glide="feet"
        )
    yield Points(axes.mu[None], "centre", legend="Mean")


def _arrowhead(axes: Axes, view: View) -> Drawing:
    """Where the axis leaves the view, to show which way z₁ grows."""
    if view.bounds.contains(axes.mu):
        pixel = axes.u * axes.s / np.hypot(*(axes.u * axes.s / view.pixel))
        edges = np.where(pixel > 0, view.bounds[1::2], view.bounds[::2])
        room = np.min((edges - axes.mu)[pixel != 0] / pixel[pixel != 0])
        yield Lines(axes.mu + np.outer([room - 24, room], pixel), "main", weight=1.4, arrow=True, glide="arrowhead")


def _grip(axes: Axes, view: View) -> Drawing:
    """Once power iteration has left the grip behind, dragging it takes the axis back into the hand."""
    by_hand = view.params.solver == "hand"
    if view.index and not by_hand:
        yield Lines(segments(axes.mu, view.params.axis), "ghost", weight=0.7, layer="grip")
    handle = Handle("axis", {"solver": "hand"} if view.index else {})
    name = "Grip" if by_hand else "Start"
    hint = "drag to turn by hand" if view.index and not by_hand else "drag it"
    yield Points(view.params.axis, "grip", handle=handle, layer="grip", legend=name, hint=hint)


def _on_right_angles(axes: Axes, view: View) -> Drawing:
    """They look right only if the units that PCA works in are equally long on screen."""
    across, up = axes.s / view.pixel
    if abs(np.log(across / up)) < 0.03:
        return
    cause = "they are right in standardised units" if view.params.standardise else "the axes differ in scale"
    yield Text((view.bounds.right, view.bounds.bottom), f"Right angles look skewed: {cause}.", "boxed")
    if view.params.standardise:
        yield STANDARDISE


def _to_scale(axes: Axes, view: View) -> Chart:
    """The points in the units that PCA works in, which the plot stretches when its axes differ in scale."""
    rows = marked(view.data)
    D = (view.data.points[rows] - axes.mu) / axes.s
    reach = 1.08 * (np.abs(D).max() or 1.0)
    marks = [
        Points(D, "data", view.data.labels[rows], size=0.65),
        Lines(segments(-9 * reach * axes.u, 9 * reach * axes.u), "main", weight=0.6, glide="axis to scale"),
    ]
    across, up = (f"{name}, {'standardised' if view.params.standardise else 'centred'}" for name in view.data.axes)
    return Chart(
        f"True to scale, the axis is at {_angle(axes.u):.0f}°", marks, x_label=across,
        y_label=up, x_range=(-reach, reach), y_range=(-reach, reach), equal=True, place="beside",
        layer="to-scale", id="to-scale",
    )  # fmt: skip


def _by_angle(axes: Axes) -> Chart:
    degrees = np.linspace(0, 180, 91)
    directions = np.c_[np.cos(np.radians(degrees)), np.sin(np.radians(degrees))]
    curve = np.c_[degrees, np.sum(directions @ axes.Sigma * directions, axis=1)]
    now, along, total = _angle(axes.u), axes.variances[0], np.trace(axes.Sigma)
    below, above = ("Kept", "Lost") if axes.k == 1 else ("z₁", "z₂")
    marks = [
        Lines(segments([0, total], [180, total]), "dashed"),
        Lines(curve, "plain"),
        Lines(segments([now, 0], [now, along]), "accent", weight=1.6, legend=below, glide="kept"),
        Lines(segments([now, along], [now, total]), "main", LOST, weight=1.6, legend=above, glide="lost"),
    ]
    return Chart(
        "Variance by angle", marks, x_range=(-4, 184), y_range=(0, 1.08 * total),
        x_ticks={angle: f"{angle}°" for angle in range(0, 181, 45)}, layer="by-angle", id="by-angle",
    )  # fmt: skip


def _coordinates(axes: Axes, view: View) -> Chart:
    rows, whitened = marked(view.data), view.step.kind == "whiten"
    points, title = view.data.points[rows], "Whitened" if whitened else "New coordinates"
    Z = axes.transform(points)
    reach = np.linalg.norm(Z if whitened else (points - axes.mu) / axes.s, axis=1).max() or 1.0
    if axes.k == 1:
        return _piles(title, Z[:, 0], view.data.labels[rows], reach)
    under: list[Mark] = [Lines(circle([0, 0], 1), "dashed")] if whitened else []
    return coordinates_chart(title, view, Z, reach, ("z₁", "z₂"), under)


def _piles(title: str, z: Array, labels: Array, reach: float) -> Chart:
    """A histogram made of the points themselves."""
    width = reach / 12
    pile = np.round(z / width)
    order = np.lexsort((labels, pile))
    heights = np.empty(len(z))
    heights[order] = 1 + np.arange(len(z)) - np.searchsorted(pile[order], pile[order])
    marks = [Points(np.c_[pile * width, heights], "data", labels, size=0.65, glide="coordinates")]
    return Chart(
        title, marks, x_label="z₁", x_range=(-1.08 * reach, 1.08 * reach),
        y_range=(0, 1.08 * max(heights.max(), len(z) / 5, 12)), y_ticks={}, layer="coordinates", id="coordinates",
    )  # fmt: skip


def probe(axes: Axes, at: Array, view: View) -> Drawing:
    x, z = (at - axes.mu) / axes.s, axes.transform(at[None])[0]
    feet = axes.mu + (axes.U @ x)[: axes.k, None] * axes.U[: axes.k] * axes.s
    yield Lines(segments(at, feet), "accent", weight=0.6)
    yield Points(feet, "active")
    lines = [f"Centred{' and standardised' * view.params.standardise}, it is {pair(x)}."]
    for j, u in enumerate(axes.U[: axes.k]):
        terms = weighted_sum(u, x)
        if view.step.kind == "whiten":
            terms = f"({terms}) ÷ {number(np.sqrt(axes.variances[j]))}"
        lines.append(f"z{subscript(j + 1)} = {terms} = {number(z[j])}")
    if axes.k == 1:
        lines.append(f"Rebuilt from z₁, it is {pair(feet[0], 4)}.")
        lines.append(f"The squared drop, {number((axes.U[1] @ x) ** 2)}, is lost.")
    yield Working("At the probe", lines, answer=f"z₁ = {number(z[0])}" if axes.k == 1 else "")
