"""What cannot be fitted."""

import numpy as np

from playground.algorithms.families.polynomials.basis import require_finite_powers
from playground.algorithms.regress.linear.params import Params
from playground.algorithms.regress.linear.plan import features_for
from playground.core import CannotFit, Dataset, Offer


def check(data: Dataset, params: Params) -> None:
    if params.solver != "normal" and params.standardise:
        return
    phi = features_for(data.x, params)
    if (phi.centre, phi.scale) == (0, 1):
        require_finite_powers(data.x, params.degree)
    if params.by_hand and params.solver != "normal" and not np.abs(phi(data.x) @ params.start.ravel()).max() < 1e32:
        mend = Offer("Start from θ = 0", params={"start": None, "by_hand": True}, id="start-from-zero")
        raise CannotFit("The starting θ gives heights too large to compute with. Start nearer to 0.", mend)
