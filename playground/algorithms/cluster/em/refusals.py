"""The points that no mixture can be fitted to, and starts that are no Gaussians."""

import numpy as np

from playground.algorithms.cluster.em.fit import constrain, narrowest
from playground.algorithms.cluster.em.params import Params
from playground.algorithms.families.clustering import require_places
from playground.core import CannotFit, Dataset, Offer


def check(data: Dataset, params: Params) -> None:
    X, kind = np.asfortranarray(data.points), params.covariance
    if not np.ptp(X, axis=0).any():
        raise CannotFit("All the points are at one place, so a Gaussian would have no width. Add points elsewhere.")
    _, collapsed = constrain(np.cov(X.T, bias=True)[None], np.ones(1), kind, narrowest(X, kind))
    if collapsed.any():
        offer = Offer("Use spherical Gaussians", params={"covariance": "spherical"}, id="spherical")
        mend = None if kind == "spherical" else offer
        raise CannotFit("The points lie on a line, so a Gaussian would have no width. Add points off the line.", mend)
    if params.init != "manual":
        require_places(X, params.k)
        return
    xx, xy, yy = params.covariances.T
    if (impossible := (xx < 0) | (yy < 0) | (xy**2 > xx * yy)).any():
        raise CannotFit(
            f"Gaussian {impossible.argmax() + 1} has no such covariance matrix. A variance cannot be negative, and "
            "Cov² cannot exceed Var x × Var y.",
            Offer("Choose them from the data", params={"covariances": None}, id="choose-covariances"),
        )
