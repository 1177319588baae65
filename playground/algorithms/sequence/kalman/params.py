"""The settings, with their defaults and limits."""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.families.tracking.fit import observations
from playground.algorithms.families.tracking.params import Tracking
from playground.core import Array, Dataset, choice, numbers, width

SMOOTH, BY_HAND = {"question": "smooth"}, {"start": "manual"}


def _parts(data: Dataset, params: Tracking) -> tuple[str, ...]:
    return ("position", "velocity")[: 1 + (params.motion == "velocity")]


def _axes(data: Dataset, params: Tracking) -> tuple[str, ...]:
    return data.axes[params.observe == "y" :]


def _at_rest_at_the_first(data: Dataset, params: Tracking) -> Array:
    mean = np.zeros((len(_parts(data, params)), len(_axes(data, params))))
    mean[0] = observations(data, params)[:1].sum(axis=0)
    return mean


@dataclass(frozen=True)
class Params(Tracking):
    question: str = choice(
        {"filter": "Filter", "smooth": "Smooth"},
        label="Question",
        help="Each position given the observations so far, or given all of them.",
    )
    start: str = choice(
        {"first": "First observation", "manual": "By hand"},
        label="Start",
        help="Begin at the first observation, or from a belief of your own, one step before it.",
    )
    start_mean: Array = numbers(
        _at_rest_at_the_first, rows=_parts, columns=_axes, when=BY_HAND, by_hand=True,
        label="Starting mean m₀", help="The belief's mean, one step before the first observation.",
    )  # fmt: skip
    start_sigma: float = width(
        lambda data, params: params.sigma, when=BY_HAND, by_hand=True,
        label="Starting s.d. √P₀", help="The standard deviation of that belief's position.",
    )  # fmt: skip
