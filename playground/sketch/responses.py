"""What a generalised linear model says about y: its distribution at an x, and the response that gives its mean."""

import numpy as np

from playground.core import Areas, Array, Bounds, Chart, Drawing, Lines, Mark, Points, Text, View, number
from playground.maths.families import FAMILIES, poisson_probabilities
from playground.plotting.curves import bells, bracketed, some_points
from playground.plotting.shapes import rectangles, segments

MAX_BARS = 60
RESPONSE_NAMES = {"gaussian": "Identity", "bernoulli": "Sigmoid", "poisson": "Exponential"}
_BREAK = np.full((1, 2), np.nan)


def distributions(view: View, x: Array, means: Array, sigma: float, room: float) -> Array:
    """p(y | x) at each x, lying on its side: bells for a density, and bars on one scale for probabilities."""
    if view.params.family == "gaussian":
        return bells(view, x, means, sigma, 0.8 * room)
    if view.params.family == "bernoulli":
        left, y, half = np.r_[x, x], np.repeat([0, 1], len(x)), min(20 * view.pixel[1], 0.15)
        return rectangles(left, left + room * np.r_[1 - means, means], y - half, y + half)
    tallest = 1 / np.sqrt(2 * np.pi * max(float(np.quantile(view.data.y, 0.15)), 0.7))
    shapes = [_poisson(view, at, mean, room, tallest) for at, mean in zip(x, means, strict=True)]
    return np.concatenate(shapes)


def _poisson(view: View, x: float, mean: float, room: float, tallest: float) -> Array:
    reach = 3.5 * np.sqrt(mean) + 1
    low, high = max(mean - reach, 0, view.bounds.bottom - 1), min(mean + reach, view.bounds.top + 1)
    if low > high:
        return _BREAK
    counts = np.unique(np.rint(np.linspace(low, high, MAX_BARS + 1)))
    lengths = room * np.minimum(poisson_probabilities(counts, mean) / tallest, 1.7)
    if high - low > MAX_BARS or view.pixel[1] > 1 / 4:
        return np.r_[[[x, counts[0]]], np.c_[x + lengths, counts], [[x, counts[-1]], [x, counts[0]]], _BREAK]
    half = min(0.35, 9 * view.pixel[1])
    bars = rectangles(x, x + lengths, counts - half, counts + half)[lengths > view.pixel[0] / 2]
    return np.concatenate([_BREAK, *(np.r_[bar, _BREAK] for bar in bars)])


def distribution_marks(view: View, x: Array, means: Array, sigma: float, room: float, probed: bool = False) -> Drawing:
    shapes, layer = distributions(view, x, means, sigma, room), "" if probed else "Distributions"
    if probed:
        yield Areas(shapes, "outlined", 1, opacity=0.45)
    else:
        yield Areas(shapes, "accent", opacity=0.25, layer=layer, legend=f"{view.params.family.title()} p(y | x)")
    if view.params.family == "bernoulli" and not probed:
        # The two bars lie among the points, so they are joined and labelled.
        yield Lines(segments(np.c_[x, 0 * x], np.c_[x, 0 * x + 1]), "faint", layer=layer)
        inset = min(20 * view.pixel[1], 0.15)
        for at, mean in zip(x + room / 3, means.round(2), strict=True):
            yield Text((at, 1 - inset), _chance(mean), "small", side="below", layer=layer)
            yield Text((at, inset), _chance(1 - mean), "small", side="above", layer=layer)


def _chance(probability: float) -> str:
    """The sigmoid never reaches 0 or 1, so its rounding must not."""
    return "<0.01" if probability < 0.005 else ">0.99" if probability > 0.995 else f"{probability:.2f}"


def response_chart(view: View, probed: float | None = None) -> Chart:
    """The response function, with each point at its score. The curve is fixed; the fit slides the points along η."""
    name, points = view.params.family, some_points(view, 500)
    response, final = FAMILIES[name].response, view.steps[-1].model.score(points[:, 0])
    low, high = Bounds.around(np.c_[final, final])[:2]
    # Wide enough to show the response's bend, and no wider when the scores run off without end.
    if name == "bernoulli":
        low, high = np.clip(low, -15, -4), np.clip(high, 4, 15)
    elif name == "poisson":
        high = np.clip(high, 0, 36) + 0.3
        low = np.clip(low, high - 15, high - 2)
    y = view.data.y if name == "gaussian" else np.r_[0, 1, view.data.y]
    heights = Bounds.around(np.c_[y, y])
    span = heights.scaled(1, 20)[2:]

    def placed(eta: Array, y: Array) -> Array:
        return np.c_[np.clip(eta, 2 * low - high, 2 * high - low), np.clip(y, *span)]

    eta = np.linspace(low, high, 200)
    marks: list[Mark] = [
        Points(placed(view.step.model.score(points[:, 0]), points[:, 1]), "dot", size=0.8, glide="scores"),
        Lines(placed(eta, response(eta)), "main"),
    ]
    if probed is not None:
        marks.append(Points(placed(np.array([probed]), response(np.array([probed]))), "active"))
    return Chart(
        f"{RESPONSE_NAMES[name]} response",
        marks,
        x_label="score η",
        y_label="y, and its mean",
        x_range=(float(low), float(high)),
        y_range=(heights.bottom, heights.top),
        place="beside",
        layer="Response",
    )


def mean_working(name: str, eta: float, mean: float, sigma: float) -> list[str]:
    """From the score to the distribution, in numbers."""
    if name == "gaussian":
        return [f"μ = η = {number(mean, 4)}", f"y is Gaussian round μ, with σ = {number(sigma)}."]
    if name == "bernoulli":
        rest = FAMILIES[name].response(np.array([-eta]))[0]
        chance = f"1 − {number(rest)}" if 0 < rest < 1e-3 else number(mean)
        return [f"μ = 1/(1 + exp(−{bracketed(eta, 4)})) = {chance}", f"So P(y = 1) = {chance}."]
    likeliest = np.floor(mean)
    chance = number(poisson_probabilities(np.array([likeliest]), mean)[0])
    return [
        f"μ = exp({number(eta, 4)}) = {number(mean, 4)}",
        f"The likeliest count is {number(likeliest)}, with probability {chance}.",
    ]
