"""k-means."""

from playground.algorithms.families.clustering import require_places
from playground.algorithms.families.clustering.studies import Studies
from playground.core import CLUSTER, REGIONS, Algorithm, Dataset, Example, Exercise, FastPath, Formula, Layer

from . import example, fast, fit, picture
from .params import Params


def check(data: Dataset, params: Params) -> None:
    if params.init != "manual":
        require_places(data.points, params.k)


STUDIES = Studies(
    fast.fit, check, lambda step, *_: step.metrics["inertia"], "J", {"init": "kmeans++", "restarts": 8}, 5000
)

ALGORITHM = Algorithm(
    id="kmeans",
    name="k-means",
    task=CLUSTER,
    order=10,
    params=Params,
    fit=fit.fit,
    key_function="move",
    exercise=Exercise(
        {"X": "(n, 2): the points", "c": "(n,): each point's cluster, from 0 to k − 1", "mu": "(k, 2): the centroids"},
        "(k, 2): the new centroids, in a new array",
        {"X": [[0.0, 0], [2, 0], [5, 5]], "c": [0, 0, 1], "mu": [[0.0, 1], [4, 4], [9, 9]]},
    ),
    check=check,
    picture=picture,
    fast=FastPath(field=fast.field, fit=fast.fit, needed=fast.needed, early=lambda params: True),
    example=Example(example.points),
    main_settings=("k", "init", "restarts"),
    main_facts=("inertia", "round"),
    idea="Give each point to its nearest centroid, then move each centroid to the mean of its points. Neither step "
    "can raise J, so the loop stops, though perhaps at a local minimum. It is unsupervised: labels play no part.",
    formulas=[
        Formula(r"J = \sum_i \|x_i - \mu_{c_i}\|^2"),
        Formula(r"c_i = \arg\min_j \|x_i - \mu_j\|^2"),
        Formula(r"\mu_j = \frac{1}{n_j} \sum_{c_i = j} x_i"),
    ],
    things_to_try=[
        "Drag two starts into a blob that stands alone: it can converge with J still high. Restarts are the cure.",
        "Show the elbow: the best J falls with every extra cluster, so look for the bend.",
        "Try moons or rings: the borders are always straight.",
    ],
    layers=[
        REGIONS,
        Layer("Spokes", id="spokes"),
        Layer("Trails", id="trails"),
        Layer("Starts", id="starts"),
        Layer("Objective", id="objective"),
        Layer("Elbow", on=False, study=STUDIES.over_k, id="elbow"),
        Layer("Spread over restarts", on=False, study=STUDIES.over_restarts, id="restarts"),
    ],
    uses_distance=True,
)
