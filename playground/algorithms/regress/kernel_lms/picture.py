"""Kernel LMS in pictures and words."""

import math
from typing import Any

import numpy as np

from playground.algorithms.regress.kernel_lms.params import MOST_ITERATIONS, Params
from playground.algorithms.regress.kernel_lms.fit import KernelSum, kernel
from playground.algorithms.regress.kernel_lms.outlook import Outlook, loss
from playground.algorithms.regress.kernel_lms.spectrum import geometric_sums
from playground.algorithms.regress.kernel_lms.working import equation
from playground.algorithms.regress.kernel_lms.working import working as working
from playground.algorithms.families.kernel_tables import terms_table
from playground.core import (
    Array, Chart, Dataset, Drawing, Fact, InUse, Lines, Offer, Points, Step, Table, Text, View, Working, count, number,
)  # fmt: skip
from playground.core.standardise import STANDARDISE
from playground.plotting import residuals
from playground.numerics.kernels import Polynomial
from playground.plotting.curves import CURVE_SAMPLES, Function, curve, near_view, place_digits, prediction
from playground.plotting.progress import metric_curve
from playground.plotting.shapes import segments

MAX_TERMS = 100
TERM_SAMPLES = 49
TERMS_RINGED = 5
STRIP = 0.14
"""The share of the view's height that terms get on each side of a raised baseline."""


def caption(step: Step[KernelSum], before: Step[KernelSum] | None, data: Dataset, params: Params) -> str:
    outlook, errors, t, cost = step.model.outlook, step.model.errors, step.iteration, step.metrics["loss"]
    J = number(cost if cost > 1e-20 * outlook.y_size**2 else 0, 4)  # Any less is rounding.
    if step.kind == "start":
        return f"Start with every β at 0, so the curve is flat and J = {J}."
    if step.kind == "update":
        return f"Step {t:,}: each β gains α × its point's error. J = {J}."
    steps = count(t, "step")
    if outlook.at_limit(errors):
        return f"Converged after {steps}: J is down to {number(least_loss(outlook), 4)}, the least this kernel allows."
    if step.converged:
        return f"Converged closely enough after {steps}: J = {J}, and more steps would gain little."
    if outlook.alpha >= outlook.limit:
        return f"It cannot converge: α = {number(outlook.alpha)} overshoots. Keep α below {number(outlook.limit)}."
    if t < MOST_ITERATIONS:
        advice = "Allow more iterations"
    elif outlook.alpha < outlook.limit / 10:
        advice = f"Raise α towards {number(outlook.limit / 2)}"
    elif params.kernel == "rbf":
        advice = "A kernel this wide makes descent crawl, so narrow σ"
    else:
        advice = "Powers of a large or tiny x make descent crawl"
    return f"Not converged after {steps}: J = {J}. {advice}."


def least_loss(outlook: Outlook) -> float:
    least = loss(outlook.last_errors)
    return least if least > 1e-14 * outlook.y_size**2 else 0.0


def summary(model: KernelSum, data: Dataset, params: Params) -> dict[str, Any]:
    least, rate = least_loss(model.outlook), model.outlook.alpha
    return {"loss": loss(model.errors), "least_loss": least, "beta": model.beta, "learning_rate": rate}


def draw(model: KernelSum, view: View) -> Drawing:
    outlook, taken = model.outlook, view.steps[-1].iteration
    yield from term_curves(model.beta, view)
    if view.shows("residuals"):
        yield residuals(view, model.predict, layer="residuals")
    yield summed_curve(model.predict, view)
    if view.params.kernel == "polynomial":
        yield from explicit_features(outlook.alpha, view)
    yield loss_chart(view)
    yield coefficient_chart(model.beta, view)
    yield from equation(model, view)
    yield InUse({"learning_rate": outlook.alpha, "iterations": view.params.iterations or taken or 1})
    # At the limit only rounding is left, which must not read as a J of 10⁻¹⁷.
    J = least_loss(outlook) if outlook.at_limit(model.errors) else view.step.metrics["loss"]
    yield Fact.of("loss", "Loss J", J, 4)
    yield Fact.of("least-loss", "J in the limit", least_loss(outlook), 4)
    if view.step.converged and not outlook.at_limit(model.errors):
        later = loss(outlook.errors_after(model.errors, 9 * view.step.iteration))
        yield Fact.of("later-loss", "J after ten times the steps", later, 4)
    yield Fact.of("coefficients", "Coefficients β", len(model.beta), listed=False)
    yield Fact.of("rate-limit", "Diverges for α above", outlook.limit)
    if view.step.converged is False:
        if outlook.alpha >= outlook.limit or (taken == MOST_ITERATIONS and view.params.learning_rate):
            yield Offer("Choose α automatically", params={"learning_rate": None}, id="automatic-rate")
        elif taken == MOST_ITERATIONS and view.params.kernel == "polynomial":
            yield STANDARDISE


def summed_curve(function: Function, view: View) -> Lines:
    """Terms too narrow for evenly spaced samples get more of their own, so that the curve reaches their peaks."""
    left, right = view.bounds[:2]
    x = np.linspace(left, right, CURVE_SAMPLES)
    if view.params.kernel == "rbf" and view.params.sigma < 3 * (x[1] - x[0]):
        around = np.linspace(-4, 4, 17) if len(view.data) <= MAX_TERMS else np.zeros(1)
        extra = np.add.outer(view.data.x, view.params.sigma * around).ravel()
        x = np.union1d(x, extra[(left < extra) & (extra < right)][:2000])
    return Lines(
        np.c_[x, near_view(view, function(x))], "main", legend="Their sum h(x)" if view.shows(_layer(view)) else "h(x)"
    )


def _terms(beta: Array, rows: Array, view: View) -> tuple[Array, Array]:
    """(len(rows), samples) x and βᵢ k(xᵢ, x)."""
    centres, params = view.data.x[rows], view.params
    if params.kernel == "rbf":
        offsets = params.sigma * np.linspace(-3.5, 3.5, TERM_SAMPLES)
        return centres[:, None] + offsets, beta[rows, None] * kernel(np.zeros(1), offsets, params)
    x = np.linspace(view.bounds.left, view.bounds.right, TERM_SAMPLES)
    return np.broadcast_to(x, (len(rows), len(x))), beta[rows, None] * kernel(centres, x, params)


def _baseline(view: View) -> float:
    """Terms stand on y = 0, unless that is out of sight."""
    box = view.bounds
    return 0.0 if box.bottom < 0 < box.top else box.bottom + STRIP * box.height


def _shrinkage(beta: Array, view: View) -> float:
    """Terms of opposite signs grow far beyond their sum. They are divided by a round number that fits them in."""
    ends = np.array([view.data.x.min(), view.data.x.max()])
    peaks = 1 if view.params.kernel == "rbf" else np.abs(kernel(view.data.x, ends, view.params)).max(axis=1)
    room = STRIP * view.bounds.height if _baseline(view) else float(np.abs(view.data.y).max())
    excess = float(np.abs(beta * peaks).max()) / (room or 1.0)
    if excess <= (1 if _baseline(view) else 1.5):
        return 1.0
    decade = 10.0 ** math.floor(math.log10(excess))
    return next(decade * factor for factor in (1, 2, 5, 10, 20) if decade * factor >= excess)


def _layer(view: View) -> str:
    return "basis-functions" if view.params.kernel == "rbf" else "terms"


def term_curves(beta: Array, view: View) -> Drawing:
    if not view.shows(_layer(view)):
        return
    rows = np.arange(0, len(beta), -(-len(beta) // MAX_TERMS))
    x, heights = _terms(beta, rows, view)
    shrinkage = _shrinkage(beta, view)
    legend = "Each βᵢk(xᵢ, x)" if len(rows) == len(beta) else f"{len(rows)} of the βᵢk(xᵢ, x)"
    legend += f" ÷ {number(shrinkage)}" if shrinkage > 1 else ""
    base = _baseline(view)
    paths = np.stack([x, near_view(view, base + heights / shrinkage)], axis=-1)
    yield Lines(paths, "thin" if len(rows) <= 30 else "faint", 0, layer=_layer(view), legend=legend, glide="terms")
    if base:
        yield Lines(np.c_[view.bounds[:2], [base, base]], "thin", 0, layer=_layer(view))
        corner = (view.bounds.left, base + 10 * view.pixel[1])
        yield Text(corner, "their 0", "small", 0, side="right", layer=_layer(view))


def explicit_features(rate: float, view: View) -> Drawing:
    """The same number of steps of ordinary descent, on the kernel's features written out."""
    if not view.shows("explicit-features"):
        return
    features = Polynomial(view.params.degree).features
    left, roots, right = np.linalg.svd(features(view.data.x[:, None]), full_matrices=False)
    # So many steps of θ ← θ + αΦᵀ(y − Φθ) from 0 are a geometric series.
    theta = (rate * geometric_sums(rate * roots**2, view.step.iteration) * roots * (view.data.y @ left)) @ right
    path = curve(view, lambda x: features(x[:, None]) @ theta)
    legend = f"Descent on {len(theta)} explicit features"
    yield Lines(path, "dashed", 1, weight=2, layer="explicit-features", legend=legend)
    yield Fact("θ, on the kernel's weighted powers of x", ",  ".join(map(number, theta)), id="theta")


def loss_chart(view: View) -> Chart:
    """Most of the fall comes in the first few steps of very many, so they are counted on a log scale, from 1."""
    whole, so_far = (metric_curve(steps[1:], "loss") for steps in (view.steps, view.history))
    marks = [Lines(whole, "faint"), Lines(so_far, "accent", weight=0.8), Points(so_far[-1:], size=1.4, glide="now")]
    span = (1, max(view.steps[-1].iteration, 10))
    return Chart("Loss J", marks, x_label="iteration", x_range=span, x_log=True, layer="loss")


def coefficient_chart(beta: Array, view: View) -> Chart:
    tips = np.c_[view.data.x, beta]
    few = len(beta) <= MAX_TERMS
    marks = [
        Lines(np.c_[view.bounds[:2], [0, 0]], "thin"),
        Lines(segments(tips * [1, 0], tips), "plain" if few else "thin", 0),
        Points(tips, "dot", 0, size=1.4 if few else 0.7),
    ]
    return Chart("Coefficients β", marks, x_label=view.data.axes[0], x_range=view.bounds[:2], layer="coefficients")


def probe(model: KernelSum, at: Array, view: View) -> Drawing:
    params, beta, x = view.params, model.beta, float(at[0])
    similarity = kernel(at[:1], view.data.x, params)[0]
    terms = beta * similarity
    top, total = np.argsort(-np.abs(terms))[:TERMS_RINGED], float(model.predict(at[:1])[0])
    along, heights = _terms(beta, top, view)
    paths = np.stack([along, near_view(view, _baseline(view) + heights / _shrinkage(beta, view))], axis=-1)
    yield Lines(paths, "plain", 0, layer=_layer(view))
    yield Points(view.data.points[top], "ring", legend="Largest terms")
    yield from prediction(view, x, total)
    digits = place_digits(x, params.sigma) if params.kernel == "rbf" else 4
    factors = {"xᵢ": view.data.x, "β": beta, "k": similarity}
    table, value = terms_table(view.data, np.arange(len(beta)), factors, {"β × k": terms}), number(total, 4)
    lines: list[str | Table] = [f"At x = {number(x, digits)}:", table, f"h(x) = Σ βᵢ k(xᵢ, x) = {value}"]
    yield Working("At the probe", lines, answer=f"h(x) = {value}")
