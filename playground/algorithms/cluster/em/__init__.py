"""A mixture of Gaussians, fitted by expectation maximisation."""

from playground.algorithms.families.clustering.studies import Studies
from playground.core import CLUSTER, SURFACE, Algorithm, Example, Exercise, FastPath, Formula, Layer

from . import example, fast, fit, picture
from .params import Params
from .refusals import check

STUDIES = Studies(fast.fit, check, picture.bic, "BIC", {"init": "kmeans", "restarts": 3}, 2000, criterion=True)

ALGORITHM = Algorithm(
    id="em",
    name="Gaussian mixture (EM)",
    task=CLUSTER,
    order=30,
    params=Params,
    fit=fit.fit,
    key_function="e_step",
    exercise=Exercise(
        {
            "X": "(n, 2): the points",
            "phi": "(k,): the weights",
            "mu": "(k, 2): the means",
            "Sigma": "(k, 2, 2): the covariances. log_densities(X, mu, Sigma) gives every log N, as (n, k)",
        },
        "(n, k): the responsibilities w, with rows that sum to 1",
        {"X": [[1.0, 0], [0, 0]], "phi": [0.5, 0.5], "mu": [[0.0, 0], [2, 0]], "Sigma": [[[1.0, 0], [0, 1]]] * 2},
    ),
    check=check,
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
        SURFACE,
        Layer("Regions", on=False, id="regions"),
        Layer("Trails", on=False, id="trails"),
        Layer("BIC over k", on=False, study=STUDIES.over_k, id="bic"),
        Layer("Spread over restarts", on=False, study=STUDIES.over_restarts, id="restarts"),
    ],
    probabilities=True,
    invariant_to=("shift", "scale", "stretch"),
)
