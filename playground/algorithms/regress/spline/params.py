"""The settings, with their defaults and limits."""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.regress.spline.penalty import likeliest_penalty, middling_penalty
from playground.core import Array, Dataset, choice, integer, positions, real
from playground.numerics.distances import rounded

SMOOTHING, KNOTS = {"method": "smoothing"}, {"method": "knots"}


def usual_penalty(data: Dataset, params: "Params") -> float:
    return rounded(likeliest_penalty(data) if params.method == "smoothing" else middling_penalty(data))


def at_quantiles(data: Dataset, params: "Params") -> Array:
    shares = np.arange(1, params.knots + 1) / (params.knots + 1)
    return np.c_[np.quantile(np.unique(data.x), shares) if len(data) else shares, np.zeros(params.knots)]


@dataclass(frozen=True)
class Params:
    method: str = choice(
        {"smoothing": "Smoothing", "knots": "Knots"},
        label="Method",
        help="A smoothing spline has a knot at every x and a roughness penalty. A regression spline has a few knots.",
    )
    penalty: float = real(
        None, auto=usual_penalty, settles=True, tolerance=3, low=0, high=1e100, log=True, when=SMOOTHING,
        slider=(1e-8, 1e5), unit=lambda data, _: rounded(middling_penalty(data)), label="Penalty λ",
        help="The price of roughness, ∫f″², with x in axis units. Auto goes by the marginal likelihood.",
    )  # fmt: skip
    knots: int = integer(3, low=1, high=20, when=KNOTS, label="Knots", help="How many joins there are between pieces.")
    degree: int = integer(
        3, low=1, high=3, when=KNOTS, label="Degree", help="Of each piece: 1 is straight, 3 is cubic."
    )
    places: Array = positions(
        at_quantiles, sized_by="knots", settles=True, when=KNOTS, label="Knots' places",
        help="Drag them on the canvas. Only their x counts. Until then, they keep near quantiles of x.",
    )  # fmt: skip
