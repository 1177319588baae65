"""Axes with mean 0 and deviation 1."""

import re

import numpy as np

from playground.core.dataset import Dataset
from playground.core.errors import Offer

_UNIT = re.compile(r"\s+[(\[][^()\[\]]*[)\]]$")


def standardised(data: Dataset) -> Dataset:
    """The axes are named so, and lose their units: "mass (g)" becomes "mass, standardised"."""
    if not len(data):
        return data
    deviation = np.where(np.ptp(data.points, axis=0) > 0, data.points.std(axis=0), 1)
    names = [f"{_UNIT.sub('', name.removesuffix(', standardised'))}, standardised" for name in data.axes]
    return data.changed(points=(data.points - data.points.mean(axis=0)) / deviation, axes=names, scales=(None, None))


STANDARDISE = Offer("Standardise the axes", lambda data, rng: standardised(data), id="standardise")
