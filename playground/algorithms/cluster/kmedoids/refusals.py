"""Too few points for k medoids, or too many for PAM."""

from playground.algorithms.cluster.kmedoids.fit import comparable
from playground.algorithms.cluster.kmedoids.params import Params
from playground.algorithms.families.clustering import require_places
from playground.core import CannotFit, Dataset, Offer

MAX_PAM_POINTS = 5000


def check(data: Dataset, params: Params) -> None:
    kind = "points that differ once rounded" if params.metric == "hamming" else "different points"
    require_places(comparable(data.points, params.metric), params.k, kind)
    if params.method == "pam" and len(data) > MAX_PAM_POINTS:
        problem = f"PAM tries every swap, so it takes up to {MAX_PAM_POINTS:,} points. Alternate, or take a sample."
        raise CannotFit(problem, Offer("Alternate instead", params={"method": "alternate"}, id="alternate"))
