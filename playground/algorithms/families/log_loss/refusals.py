"""What cannot be fitted."""

import numpy as np

from playground.algorithms.families.log_loss.params import Params
from playground.core import CannotFit, Dataset, Offer
from playground.numerics import Monomials, powers_up_to


def require_precision(data: Dataset, params: Params) -> None:
    """Far from the origin, the penalised weights of high powers cancel by more digits than a float has."""
    if not params.penalty:
        return
    basis = Monomials.around(data.points, powers_up_to(params.degree, params.terms))
    if np.abs(basis.centre / basis.scale).max() ** (params.degree - 1) > 1e12:
        raise CannotFit(
            f"The points are too far from the origin to regularise at degree {params.degree}. "
            "Standardise the axes, or lower the degree.",
            Offer("Remove the regularisation", params={"penalty": 0.0}, id="remove-penalty"),
        )
