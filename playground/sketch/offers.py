"""One-click mends that two or more algorithms offer."""

from typing import Any

from playground.core import Dataset, Offer
from playground.maths.distances import spread


def _standardised(data: Dataset, rng: Any) -> Dataset:
    return data.changed(points=(data.points - data.points.mean(axis=0)) / [spread(data.x), spread(data.y)])


STANDARDISE = Offer("Standardise the axes", _standardised)
