"""k-nearest neighbours."""

from playground.core import CLASSIFY, REGIONS, Algorithm, Example, Exercise, FastPath, Formula, Layer

from . import curse, dragging, fast, fit, picture
from .params import Params
from .refusals import check

ALGORITHM = Algorithm(
    id="knn",
    name="k-nearest neighbours",
    task=CLASSIFY,
    order=10,
    params=Params,
    fit=fit.fit,
    key_function="vote",
    exercise=Exercise(
        {
            "y": "(m, k): for each of m queries, the classes of its k neighbours",
            "w": "(m, k): the weights of their votes",
            "classes": "a number: how many classes there are, counted from 0",
        },
        "(m, classes): each class's total at each query",
        {"y": [[0, 1, 1], [2, 2, 0]], "w": [[1.0, 1, 1], [4, 2, 1]], "classes": 3},
    ),
    check=check,
    picture=picture,
    fast=FastPath(field=fast.field, fit=fast.fit, needed=fast.needed, warm=dragging.fit),
    idea="Keep every point. To classify a position, find the k nearest and let them vote. A small k follows each "
    "stray point; a larger k lowers the variance and raises the bias. That is the bias–variance trade-off, so choose "
    "k by validation.",
    formulas=[
        Formula(r"\hat{y} = \arg\max_c \sum_{i \in N_k(x)} [y_i = c]", when={"weights": "uniform"}),
        Formula(r"\hat{y} = \arg\max_c \sum_{i \in N_k(x)} \frac{[y_i = c]}{d_i}", when={"weights": "distance"}),
        Formula(r"d = \sqrt{\sum_j (x_j - z_j)^2}", when={"metric": "euclidean"}),
        Formula(r"d = \sum_j |x_j - z_j|", when={"metric": "manhattan"}),
        Formula(r"d = \max_j |x_j - z_j|", when={"metric": "chebyshev"}),
    ],
    things_to_try=[
        "Move the probe: its circle grows where points are few.",
        "Set k to 1: each stray point gets an island. Raise k and they vanish.",
        "Add noise dimensions: the neighbours scatter and the test error rises.",
    ],
    layers=[
        REGIONS,
        Layer("Distances in order", on=False, id="distances"),
        Layer("Curse of dimension", on=False, study=curse.curse_of_dimension, id="curse-of-dimension"),
    ],
    example=Example("moons", {"noise": 0.5}, layers={"distances": True}, probe=(2.65, 1.55)),
    main_settings=("k", "metric", "weights"),
    main_facts=("training-accuracy", "leave-one-out-accuracy"),
    probabilities=True,
    uses_distance=True,
)
