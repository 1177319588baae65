"""Kernel density estimation in pictures and words."""

from typing import Any

import numpy as np

from playground.algorithms.density.kde.params import Params
from playground.algorithms.density.kde.fast import Summed
from playground.algorithms.density.kde.fit import BLOCK, Density, log_kernels
from playground.algorithms.density.kde.working import at_probe, working as working
from playground.algorithms.families.clustering.surface import density_surface
from playground.algorithms.families.kernel_density import density_contours, kernel_totals, smooth_grid, surface_floor
from playground.core import (
    Array, Bounds, Chart, Chart3D, Contours, Dataset, Drawing, Equation, Fact, Lines, Mark, Points, PointStyle, Shade,
    Step, View, count, number, subscript,
)  # fmt: skip
from playground.core.units import AXIS_UNITS
from playground.core.wording import from_log
from playground.numerics.exponentials import log_sum_exp
from playground.plotting import circle, segments, shortened

MAX_CIRCLES, MAX_BUMPS, MAX_SPOKES, SLICE_SAMPLES = 300, 40, 5, 160


def caption(step: Step[Density], before: Step[Density] | None, data: Dataset, params: Params) -> str:
    model = step.model
    if model.log_p is not None:
        below = f"{np.count_nonzero(model.log_p < model.threshold):,} of {count(model.n, 'point')}"
        return f"Set the threshold τ = {from_log(model.threshold)}: the density is lower at {below}."
    added = len(model.X) - (len(before.model.X) if before else 0)
    what = f"a kernel on point {len(model.X):,}" if added == 1 else f"kernels up to point {len(model.X):,}"
    mass = "1, so it is a density" if len(model.X) == model.n else f"{len(model.X):,}/{model.n:,}"
    return f"Add {what}: the sum now has a mass of {mass}."


def summary(model: Density, data: Dataset, params: Params) -> dict[str, Any]:
    flagged = np.empty(0, int) if model.log_p is None else np.flatnonzero(model.log_p < model.threshold)
    return {"bandwidth": model.h, "threshold": model.threshold, "outliers": flagged}


def _summit(model: Density) -> tuple[Array, float]:
    """The densest point, and its log density. While kernels are being added, a sample stands for the points."""
    points = model.X if model.log_p is not None else model.X[:: len(model.X) // BLOCK + 1]
    scores = model.score_samples(points) if model.log_p is None else model.log_p
    return points[scores.argmax()], float(scores.max())


def draw(model: Density, view: View) -> Drawing:
    xs, ys = smooth_grid(view, model.h)
    log_p = view.field_of(model, xs, ys)[..., 0]
    share = np.exp(np.clip(log_p - _summit(model)[1], -50, 1))
    yield Shade(Bounds(xs[0], xs[-1], ys[0], ys[-1]), np.minimum(share, 1), 0, layer="shading")
    yield density_contours(xs, ys, share)
    if view.shows("kernels"):
        circles = model.X[:: len(model.X) // MAX_CIRCLES + 1, None] + circle((0, 0), model.h)[::2]
        legend = "Radius h" if len(circles) == len(model.X) else "Radius h, on some points"
        yield Lines(circles, "thin", layer="kernels", legend=legend)
    yield _slice(model, view, _summit(view.steps[-1].model)[0][1])
    yield _equation(model, view)
    if view.shows("surface"):
        yield _surface(model, view)
    # Small, plain points leave a narrow kernel in sight, and labels play no part.
    waiting = np.arange(model.n) >= len(model.X)
    yield PointStyle(groups=np.full(model.n, -1), sizes=np.full(model.n, 0.7), faded=waiting)
    if not waiting.any() and (last := view.steps[-1].model).log_p is not None:
        yield Fact.of("log-likelihood", "Training log p", last.log_p.mean())
        if model.n > 1:
            yield Fact.of("left-out", "Leave-one-out log p", view.remember("left out", lambda: _left_out(model)))
    if model.log_p is None:
        yield Lines(circle(model.X[-1], model.h), "accent", legend="Newest kernel, to radius h")
        yield Fact.of("kernels", "Kernels added", len(model.X))
        return
    flagged = model.log_p < model.threshold
    yield Contours(xs, ys, log_p, [model.threshold], "main", layer="outliers", legend="Threshold τ")
    yield Points(model.X[flagged], "ring", layer="outliers", legend="Outlier")
    yield Fact.of("outliers", "Outliers", flagged.sum())
    yield Fact.of("threshold", "Threshold τ", np.exp(model.threshold))


def _equation(model: Density, view: View) -> Equation:
    first, last, added = "K(x − x₁)", f"K(x − x{subscript(len(model.X))})", len(model.X)
    terms = first if added == 1 else f"[{first} + {'… + ' * (added > 2)}{last}]"
    units = "" if view.data.units == AXIS_UNITS else ", standardised"
    return Equation(f"p(x) = {terms} / {model.n}, with h = {number(model.h)}{units}")


def _surface(model: Density, view: View) -> Chart3D:
    def density(xs: Array, ys: Array) -> Array:
        return np.exp(view.field_of(model, xs, ys))

    # Between the points the density can be higher than at any of them.
    last, floor = view.steps[-1].model, surface_floor(view.data.points, model.h)
    xs, ys = np.linspace(floor.left, floor.right, 60), np.linspace(floor.bottom, floor.top, 60)
    peak = view.remember(("peak", len(view.steps)), lambda: max(_summit(last)[1], view.field_of(last, xs, ys).max()))
    return density_surface(view, density, 1.1 * float(np.exp(peak)), model.h, floor=floor)


def _left_out(model: Density) -> float:
    """The mean log density at each point, by the kernels of all the others."""
    others = (model.totals if isinstance(model, Summed) else kernel_totals(model.X, model.h)) - 1
    # Taking away a lonely point's own kernel leaves only rounding, so its sum is made again without it.
    lonely = np.flatnonzero(others < 1e-3)
    total = np.log(np.delete(others, lonely) / (2 * np.pi * model.h**2)).sum()
    for start in range(0, len(lonely), BLOCK):
        rows = lonely[start : start + BLOCK]
        logs = log_kernels(model.X[rows], model.X, model.h)
        logs[np.arange(len(rows)), rows] = -np.inf
        total += log_sum_exp(logs).sum()
    return total / model.n - np.log(model.n - 1)


def _slice(model: Density, view: View, y: float, *extras: Mark) -> Chart:
    """The kernels and their sum along a level line."""
    left, right = view.bounds.left, view.bounds.right
    nearest = model.X[np.argsort(np.abs(model.X[:, 1] - y), kind="stable")[:MAX_BUMPS]]
    # A narrow kernel could fall between even samples.
    xs = np.sort(np.r_[np.linspace(left, right, SLICE_SAMPLES), nearest[:, 0].clip(left, right)])
    line = np.c_[xs, np.full_like(xs, y)]
    total = np.exp(view.field_of(model, xs, np.array([y]))[0, :, 0])
    bumps = np.exp(np.maximum(log_kernels(line, nearest, model.h).T, -300)) / model.n
    marks: list[Mark] = [
        Lines(np.dstack(np.broadcast_arrays(xs, bumps)), "thin"),
        Lines(np.c_[xs, total], "accent", weight=0.8),
    ]
    if model.log_p is not None:
        marks.append(Lines(np.c_[[left, right], np.exp([model.threshold] * 2)], "dashed", layer="outliers", legend="τ"))
    top = 1.1 * max(np.exp(_summit(view.steps[-1].model)[1]), total.max())
    across, up = map(shortened, view.data.axes)
    return Chart(
        "Kernels and their sum" if len(nearest) == len(model.X) else "Nearest kernels, and the sum of all",
        [*marks, *extras], x_label=f"{across}, where {up} = {number(y)}", y_label="density",
        x_range=(left, right), y_range=(0, top), layer="slice", id="slice",
    )  # fmt: skip


def probe(model: Density, at: Array, view: View) -> Drawing:
    terms = log_kernels(at[None], model.X, model.h)[0] - np.log(model.n)
    total = float(model.score_samples(at[None])[0])
    for row in np.argsort(-terms, kind="stable")[:MAX_SPOKES]:
        weight = 0.2 + 0.8 * float(np.exp(terms[row] - terms.max()))
        yield Lines(segments(at, model.X[row]), "accent", weight=weight, legend="Largest terms")
    yield Lines(np.array([[view.bounds.left, at[1]], [view.bounds.right, at[1]]]), "ghost", layer="slice")
    yield _slice(model, view, at[1], Points(np.array([[at[0], np.exp(total)]]), "dot", size=1.4))
    yield at_probe(model, at, view)
