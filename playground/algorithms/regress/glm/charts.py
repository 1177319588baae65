"""A GLM seen along its score η: the response, the distribution, and the log-partition function."""

import math

import numpy as np

from playground.algorithms.regress.glm.family import log_partition, poisson_probabilities
from playground.algorithms.regress.glm.fit import LARGEST_SCORE, response
from playground.core import Areas, Array, Bounds, Chart, Drawing, Lines, Mark, Points, View, number
from playground.plotting import rectangles
from playground.plotting.curves import some_points

MOST_COUNTS = 80
RESPONSE_NAMES = {"gaussian": "Identity", "bernoulli": "Sigmoid", "poisson": "Exponential"}


def _score_range(view: View) -> tuple[float, float]:
    """Wide enough to show the response's bend, and no wider when the scores run off without end."""
    final = view.steps[-1].model.score(some_points(view, 500)[:, 0])
    low, high = Bounds.around(np.c_[final, final])[:2]
    if view.params.family == "bernoulli":
        low, high = np.clip(low, -15, -4), np.clip(high, 4, 15)
    elif view.params.family == "poisson":
        high = np.clip(high, 0, 36) + 0.3
        low = np.clip(low, high - 15, high - 2)
    return float(low), float(high)


def response_chart(view: View, probed: float | None = None) -> Chart:
    """The response function, with each point at its score. The curve is fixed; the fit slides the points along η."""
    name, points = view.params.family, some_points(view, 500)
    low, high = _score_range(view)
    y = view.data.y if name == "gaussian" else np.r_[0, 1, view.data.y]
    heights = Bounds.around(np.c_[y, y])
    span = heights.scaled(1, 20)[2:]

    def placed(eta: Array, y: Array) -> Array:
        return np.c_[np.clip(eta, 2 * low - high, 2 * high - low), np.clip(y, *span)]

    eta = np.linspace(low, high, 200)
    marks: list[Mark] = [
        Points(placed(view.step.model.score(points[:, 0]), points[:, 1]), "dot", size=0.8, glide="scores"),
        Lines(placed(eta, response(eta, name)), "main"),
    ]
    if probed is not None:
        marks.append(Points(placed(np.array([probed]), response(np.array([probed]), name)), "active"))
    return Chart(
        f"{RESPONSE_NAMES[name]} response",
        marks,
        x_label="score η",
        y_label="y, and its mean",
        x_range=(low, high),
        y_range=(heights.bottom, heights.top),
        place="beside",
        layer="response",
        id="response",
    )


def middle_x(view: View) -> float:
    """A round number half way along the points."""
    low, high = float(view.data.x.min()), float(view.data.x.max())
    return round((low + high) / 2, 1 - math.floor(math.log10(high - low))) if low < high else low


def family_charts(view: View, x: float) -> Drawing:
    """The exponential family at the score of one x."""
    eta = float(np.clip(view.step.model.score(np.array([x]))[0], -1e100, 1e100))
    eta = min(eta, LARGEST_SCORE) if view.params.family == "poisson" else eta
    if view.shows("family"):
        yield _distribution_chart(view, x, eta)
    if view.shows("log-partition"):
        yield _partition_chart(view, eta)


def _distribution_chart(view: View, x: float, eta: float) -> Chart:
    """p(y; η), between those of a lower and a higher η."""
    name, data = view.params.family, view.data
    sigma = float(np.sqrt(view.step.model.deviance / len(data)))
    sigma = sigma if sigma > 1e-9 * np.abs(data.y).max() else 1.0
    gap = float(f"{1.5 * sigma:.1g}") if name == "gaussian" else 1.0 if name == "bernoulli" else 0.5
    means = response(eta + gap * np.array([0, -1, 1]), name)
    if name == "gaussian":
        heights = means[:, None] + sigma * np.linspace(-4, 4, 61)
        density = np.exp(-(np.linspace(-4, 4, 61) ** 2) / 2) / (sigma * np.sqrt(2 * np.pi))
        now, *others = (np.c_[y, density] for y in heights)
        across = (min(data.y.min() - 2 * sigma, heights.min()), max(data.y.max() + 2 * sigma, heights.max()))
    elif name == "bernoulli":
        (now, *others), across = (np.array([[0, 1 - mean], [1, mean]]) for mean in means), (-0.6, 1.6)
    else:
        now, *others = map(_counts, means)
        across = (-0.7, max(data.y.max(), others[1][-1, 0]) + 0.7)
    if name == "bernoulli":
        shape = rectangles(now[:, 0] - 0.13, now[:, 0] + 0.13, 0, now[:, 1])
    elif name == "poisson" and now[-1, 0] - now[0, 0] <= MOST_COUNTS:
        shape = rectangles(now[:, 0] - 0.4, now[:, 0] + 0.4, 0, now[:, 1])
    else:
        shape = np.r_[[[now[0, 0], 0]], now, [[now[-1, 0], 0]]]
    marks: list[Mark] = [Areas(shape, "accent", opacity=0.55, legend=f"η = {number(eta)}")]
    for side, group, other in zip((-1, 1), (2, 3), others, strict=True):
        legend = f"η {'−' if side < 0 else '+'} {number(gap)}"
        if name == "bernoulli":
            left = other[:, 0] + 0.28 * side - 0.13
            marks.append(Areas(rectangles(left, left + 0.26, 0, other[:, 1]), "outlined", group, legend=legend))
        else:
            marks.append(Lines(other, "plain", group, weight=0.7, legend=legend))
            if name == "poisson" and across[1] < MOST_COUNTS:
                marks.append(Points(other, "dot", group, size=0.6))
    top = 1.0 if name == "bernoulli" else max(each[:, 1].max() for each in (now, *others))
    return Chart(
        f"p(y; η) at x = {number(x, 4)}" + f", with σ = {number(sigma)}" * (name == "gaussian"), marks,
        x_label="y", y_label="density" if name == "gaussian" else "probability", x_range=across,
        y_range=(0, 1.3 * top), x_whole=name != "gaussian", layer="family", id="family",
    )  # fmt: skip


def _counts(mean: float) -> Array:
    """The likely counts of a Poisson distribution, with their probabilities."""
    reach = 3.5 * np.sqrt(mean) + 2
    counts = np.unique(np.rint(np.linspace(max(mean - reach, 0), mean + reach, MOST_COUNTS + 1)))
    return np.c_[counts, poisson_probabilities(counts, mean)]


def _partition_chart(view: View, eta: float) -> Chart:
    name, (low, high) = view.params.family, _score_range(view)
    room = (high - low) / 8
    low, high = min(low, eta - room), max(high, eta + room)
    scores, mean = np.linspace(low, high, 120), float(response(np.array(eta), name))
    heights, here = log_partition(scores, name), float(log_partition(np.array(eta), name))
    ends = eta + (high - low) * np.array([-0.35, 0.35])
    marks = [
        Lines(np.c_[scores, heights], "main", legend="a(η)"),
        Lines(np.c_[ends, here + mean * (ends - eta)], "accent", weight=0.8, legend="Tangent", glide="tangent"),
        Points(np.array([[eta, here]]), "dot", size=1.6, glide="touch"),
    ]
    span = float(np.ptp(heights)) or 1.0
    return Chart(
        f"The slope of a(η) is the mean, {number(mean)}", marks, x_label="natural parameter η", x_range=(low, high),
        y_range=(heights.min() - 0.12 * span, heights.max()), layer="log-partition", id="log-partition",
    )  # fmt: skip
