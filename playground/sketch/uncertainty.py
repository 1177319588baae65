"""A belief about a curve: its bands, and the arithmetic of a Gaussian process's updates and predictions."""

import math
from collections.abc import Callable

import numpy as np

from playground.core import Array, Chart, Lines, Points, Table, View, Working, number
from playground.plotting.curves import CURVE_SAMPLES, bracketed, near_view, some_points

MAX_TABLE_ROWS = 4


def ticks(view: View, length: float) -> Array:
    """Where to work out the curves. Spikes too narrow for evenly spaced ticks are sampled at their points."""
    x = np.linspace(view.bounds.left, view.bounds.right, CURVE_SAMPLES)
    if length > 2 * (x[1] - x[0]):
        return x
    spikes = some_points(view, CURVE_SAMPLES)[:, 0]
    return np.union1d(x, spikes[(x[0] < spikes) & (spikes < x[-1])])


def graph(view: View, x: Array, y: Array) -> Array:
    return np.c_[x, near_view(view, y)]


def band(view: View, x: Array, mean: Array, deviation: Array) -> Array:
    """The polygon within two standard deviations of the mean."""
    return np.r_[graph(view, x, mean + 2 * deviation), graph(view, x, mean - 2 * deviation)[::-1]]


def give_or_take(mean: float, deviation: float) -> str:
    """Two standard deviations either way, with the mean rounded to the same decimal place."""
    if not deviation:
        return f"{number(mean, 4)} ± 0"
    decimals = 1 - math.floor(math.log10(2 * deviation))
    return f"{number(round(float(mean), decimals), 12)} ± {number(round(2 * float(deviation), decimals))}"


def kernel_chart(view: View, kernel: Callable[[Array, Array], Array], length: float) -> Chart:
    reach = max(view.bounds.width / 2, length)
    gaps = np.union1d(np.linspace(0, reach, 100), np.linspace(0, min(5 * length, reach), 100))
    gaps = np.r_[length, gaps]
    curve = np.c_[gaps, kernel(gaps, np.zeros(1))]
    marks = [Lines(curve[1:], "accent"), Points(curve[:1], "dot", size=1.4, legend="At ℓ")]
    title = "Correlation of two heights"
    return Chart(title, marks, x_label="distance in x", x_range=(0, reach), y_range=(-0.03, 1.05), layer="Kernel")


def update_working(row: int, y: float, mean: float, variance: float, noise: float) -> Working:
    """How one more point moves the belief about the height at its own x."""
    gain = variance / (variance + noise**2)
    share, moved = number(gain), number(mean + gain * (y - mean), 4)
    return Working(
        f"Point {row}, at its own x",
        [
            f"Before: mean {number(mean, 4)}, variance {number(variance)}.",
            f"Gain = {number(variance)} / ({number(variance)} + {number(noise)}²) = {share}",
            f"Mean = {number(mean, 4)} + {share} × ({number(y, 4)} − {bracketed(mean, 4)}) = {moved}",
            f"Variance = {share} × {number(noise)}² = {number(gain * noise**2)}",
        ],
    )


def weights_table(x: Array, offsets: Array, weights: Array) -> Table:
    """The points that weigh the most in a prediction, and what each adds to the prior mean."""
    order, terms = np.argsort(-np.abs(weights), kind="stable"), weights * offsets

    def brief(value: float, scale: float) -> str:
        return number(value) if abs(value) >= 1e-4 * scale else "≈ 0"

    size, rest = float(np.abs(offsets).max()), order[MAX_TABLE_ROWS:]
    rows = [
        (number(x[i], 4), number(offsets[i]), brief(weights[i], 1), brief(terms[i], size))
        for i in order[:MAX_TABLE_ROWS]
    ]
    if len(rest):
        rows.append((f"{len(rest):,} more", "", "", brief(terms[rest].sum(), size)))
    return Table(("xᵢ", "yᵢ − m", "wᵢ", "Product"), rows)


def likelihood_chart(lengths: Array, scores: Array, now: float) -> Chart:
    """The curve plunges for long length scales, so only its upper part is shown."""
    curve, best = np.c_[lengths, scores], scores.argmax()
    depth = 1.3 * max(scores[best] - min(scores[0], scores[lengths == now][0]), 2, 1e-9 * abs(scores[best]))
    marks = [
        Lines(np.maximum(curve, (0, scores[best] - 20 * depth)), "plain"),
        Points(curve[best : best + 1], "star", legend=f"Best, ℓ ≈ {number(lengths[best], 2)}"),
        Points(curve[lengths == now], "active", legend="Now"),
    ]
    y_range = (scores[best] - depth, scores[best] + 0.2 * depth)
    return Chart("Log marginal likelihood", marks, x_label="length scale ℓ", x_log=True, y_range=y_range)
