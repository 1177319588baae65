"""A mixture of Gaussians, fitted by expectation maximisation."""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.cluster.em.covariances import Shape
from playground.algorithms.families.clustering import ring_of_starts
from playground.algorithms.families.clustering.studies import Studies
from playground.core import (
    CLUSTER, Algorithm, Array, CannotFit, Example, FastPath, Formula, Layer, Offer, choice, integer, positions, real,
)  # fmt: skip

MAX_ROUNDS = 500


@dataclass(frozen=True)
class Params:
    k: int = integer(3, low=1, high=20, label="Components k", help="How many Gaussians to mix.")
    covariance: str = choice(
        {"full": "Full", "diagonal": "Diagonal", "spherical": "Spherical", "tied": "Tied"},
        label="Covariance",
        help="Any ellipses, ellipses along the axes, circles, or one ellipse shared by all.",
    )
    init: str = choice(
        {"kmeans": "k-means", "random": "Random", "manual": "By hand"},
        label="Start",
        help="Place the first means by a short run of k-means, on random points, or where you drag them.",
    )
    means: Array = positions(
        ring_of_starts, sized_by="k", settles=True, when={"init": "manual"},
        label="Starting means", help="Drag them on the canvas.",
    )  # fmt: skip
    restarts: int = integer(
        1, low=1, high=50, when={"init": ("kmeans", "random")},
        label="Restarts", help="Run from this many starts, and show the likeliest run that does not collapse.",
    )  # fmt: skip
    tolerance: float = real(
        1e-4, low=1e-10, high=1e-4, log=True,
        label="Stop below", help="Stop when a round adds less than this to the log-likelihood of the average point.",
    )  # fmt: skip


def require_width(points: Array, shape: Shape) -> None:
    if not np.ptp(points, axis=0).any():
        raise CannotFit("All the points are at one place, so a Gaussian would have no width. Add points elsewhere.")
    if shape.nearest(np.cov(points.T, bias=True)[None], np.ones(1))[1].any():
        offer = Offer("Use spherical Gaussians", params={"covariance": "spherical"}, id="spherical")
        mend = None if shape.kind == "spherical" else offer
        raise CannotFit("The points lie on a line, so a Gaussian would have no width. Add points off the line.", mend)


from . import example, fast, fit, picture

STUDIES = Studies(fast.fit, picture.bic, "BIC", {"init": "kmeans", "restarts": 3}, 2000, criterion=True)

ALGORITHM = Algorithm(
    id="em",
    name="Gaussian mixture (EM)",
    task=CLUSTER,
    order=30,
    params=Params,
    fit=fit.fit,
    key_function="e_step",
    picture=picture,
    fast=FastPath(field=fast.field, fit=fast.fit, needed=fast.needed, early=lambda params: True),
    example=Example(example.points),
    main_settings=("k", "covariance", "init"),
    main_facts=("log-likelihood", "bic"),
    idea="Suppose that each point came from one of k Gaussians. The E step works out each Gaussian's responsibility "
    "for each point, the posterior probability that it came from there. The M step refits each Gaussian to the "
    "points, weighted by those. The likelihood never falls, but it may stop at a local maximum. It is unsupervised: "
    "labels play no part.",
    formulas=[
        Formula(r"w_{ij} \propto \phi_j \, \mathcal{N}(x_i; \mu_j, \Sigma_j)"),
        Formula(r"\phi_j = \frac{\sum_i w_{ij}}{n}, \quad \mu_j = \frac{\sum_i w_{ij} x_i}{\sum_i w_{ij}}"),
        Formula(
            r"\Sigma_j = \frac{\sum_i w_{ij} (x_i - \mu_j)(x_i - \mu_j)^T}{\sum_i w_{ij}}", when={"covariance": "full"}
        ),
    ],
    things_to_try=[
        "Start at random and play: the colours blend, and the ellipses turn and stretch.",
        "Drag a start onto a far outlier: its Gaussian collapses, and the likelihood has no maximum.",
        "Show BIC over k: unlike the likelihood, it charges for each extra Gaussian.",
    ],
    layers=[
        Layer("Ellipses", id="ellipses"),
        Layer("Starts", id="starts"),
        Layer("Likelihood", id="likelihood"),
        Layer("Density", on=False, id="density"),
        Layer("Regions", on=False, id="regions"),
        Layer("Trails", on=False, id="trails"),
        Layer("BIC over k", on=False, study=STUDIES.over_k, id="bic"),
        Layer("Spread over restarts", on=False, study=STUDIES.over_restarts, id="restarts"),
    ],
    probabilities=True,
    invariant_to=("shift", "scale", "stretch"),
)
