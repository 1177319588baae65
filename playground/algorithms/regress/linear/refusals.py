"""What cannot be fitted."""

from playground.algorithms.families.polynomials.basis import require_finite_powers
from playground.algorithms.regress.linear.params import Params
from playground.algorithms.regress.linear.plan import features_for
from playground.core import Dataset


def check(data: Dataset, params: Params) -> None:
    if params.solver != "normal" and params.standardise:
        return
    phi = features_for(data.x, params)
    if (phi.centre, phi.scale) == (0, 1):
        require_finite_powers(data.x, params.degree)
