"""The points that cannot be tracked."""

from playground.algorithms.families.tracking.params import Tracking
from playground.core import CannotFit, Dataset


def check(data: Dataset, params: Tracking) -> None:
    if any(isinstance(scale, tuple) for scale in list(data.scales)[params.observe == "y" :]):
        raise CannotFit(
            "This filter tracks measurements, and these are symbols or categories, with no distance between them. "
            "Choose the hidden Markov model or the Markov chain."
        )
