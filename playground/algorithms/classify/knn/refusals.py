"""Too few points for k neighbours, or too many for noise dimensions."""

from playground.algorithms.classify.knn.params import Params
from playground.core import CannotFit, Dataset, Offer

MAX_POINTS_WITH_NOISE = 5000
"""No search can rule points out in many dimensions, so every pair of points is compared."""


def check(data: Dataset, params: Params) -> None:
    if params.k > len(data):
        fewer = max(1, len(data) // 2 - 1) | 1
        mend = Offer(f"Set k to {fewer}", params={"k": fewer}, id="lower-k")
        raise CannotFit(f"k = {params.k} needs at least {params.k} points. Add points, or lower k.", mend)
    if params.noise_dimensions and len(data) > MAX_POINTS_WITH_NOISE:
        mend = Offer("Remove the noise dimensions", params={"noise_dimensions": 0}, id="remove-noise")
        raise CannotFit(f"Noise dimensions work with up to {MAX_POINTS_WITH_NOISE:,} points. Take a sample.", mend)
