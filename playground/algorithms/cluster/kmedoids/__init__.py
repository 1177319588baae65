"""k-medoids."""

from playground.algorithms.families.clustering.studies import Studies
from playground.core import CLUSTER, REGIONS, Algorithm, Example, Exercise, FastPath, Formula, Layer

from . import example, fast, fit, picture
from .params import Params
from .refusals import check

THOROUGH = {"method": "pam", "init": "random", "restarts": 2}
STUDIES = Studies(fast.fit, check, lambda step, *_: step.metrics["cost"], "cost", THOROUGH, 500)

ALGORITHM = Algorithm(
    id="kmedoids",
    name="k-medoids",
    task=CLUSTER,
    order=20,
    params=Params,
    fit=fit.fit,
    key_function="medoid",
    exercise=Exercise(
        {
            "X": "(n, 2): all the points",
            "members": "(n,): True for those in this cluster",
            "old": "a number: the row of its medoid so far, or −1. Other ties go to the first row",
            "metric": "a text: pairwise(A, B, metric) gives the table of d",
        },
        "a number: the medoid's row of X",
        {
            "X": [[9.0, 9], [0, 0], [1, 0], [5, 0]],
            "members": [False, True, True, True],
            "old": 1,
            "metric": "manhattan",
        },
    ),
    check=check,
    picture=picture,
    fast=FastPath(field=fast.field, fit=fast.fit, needed=fast.needed),
    example=Example(example.points),
    main_settings=("k", "metric", "method", "init"),
    main_facts=("cost",),
    idea="Each cluster is represented by one of its own points, the medoid: the member with the least summed "
    "dissimilarity to the rest. No mean is taken, so any dissimilarity will do, and an outlier pulls little. "
    "Both methods can stop at a local minimum, PAM less often.",
    formulas=[
        Formula(r"\text{cost} = \sum_i d(x_i, m_{c_i})"),
        Formula(r"m_j = \arg\min_{x \in C_j} \sum_{x_i \in C_j} d(x_i, x)", when={"method": "alternate"}),
        Formula(r"d = \sqrt{\Delta x^2 + \Delta y^2}", when={"metric": "euclidean"}),
        Formula(r"d = |\Delta x| + |\Delta y|", when={"metric": "manhattan"}),
        Formula(r"d = [\Delta x \neq 0] + [\Delta y \neq 0]", when={"metric": "hamming"}),
    ],
    things_to_try=[
        "Drag a point away from its cluster, beside k-means: the mean follows it, and the medoid barely moves.",
        "Show the spread over restarts, then switch to PAM: more starts usually reach the lowest cost.",
        "Choose Manhattan: the borders run only along the axes and diagonals.",
    ],
    layers=[
        REGIONS,
        Layer("Spokes", id="spokes"),
        Layer("Starts", id="starts", when={"init": "manual"}),
        Layer("Cost", id="cost"),
        Layer("Trails", on=False, id="trails"),
        Layer("Elbow", on=False, study=STUDIES.over_k, id="elbow"),
        Layer("Spread over restarts", on=False, study=STUDIES.over_restarts, id="restarts"),
    ],
    uses_distance=True,
)
