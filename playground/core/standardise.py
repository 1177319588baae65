"""Axes with mean 0 and deviation 1: as an edit of the points, and as a setting of models that measure distance."""

from typing import Any

import numpy as np

from playground.core.dataset import Dataset
from playground.core.declare import flag
from playground.core.errors import Offer
from playground.core.wording import number

SETTING = "standardise"
UNLIKE = 8
"""How many times wider one axis spreads than the other when the other hardly counts in a distance."""


def standardised(data: Dataset) -> Dataset:
    """The standard units become the axes' own."""
    return data.in_standard_units().changed() if len(data) else data


def _standardising_edit(data: Dataset, rng: object) -> Dataset:
    return standardised(data)


STANDARDISE = Offer("Standardise the axes", _standardising_edit, id="standardise")
MEASURE_IN_DEVIATIONS = Offer("Standardise", params={SETTING: True}, id=STANDARDISE.id)


def standardising(**options: Any) -> Any:
    """Declares `standardise`, for an algorithm that `uses_distance`. The engine does the rest."""
    return flag(
        False,
        label="Standardise",
        help="Measure each axis in its own standard deviations, so that its units play no part. Widths and "
        "distances are then in deviations too.",
        **options,
    )


def unlike_axes(data: Dataset) -> str:
    """A sentence, if one axis hardly counts in a plain distance."""
    if len(data) < 3 or not np.ptp(data.points, axis=0).all():
        return ""
    (narrow, slight), (wide, large) = sorted(zip(data.points.std(axis=0).tolist(), data.axes, strict=True))
    if not 0 < UNLIKE * narrow <= wide:
        return ""
    return (
        f"“{large}” spreads {number(wide / narrow, 2)} times wider than “{slight}”, which hardly counts in a distance."
    )
