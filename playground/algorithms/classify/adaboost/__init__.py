"""AdaBoost."""

import math

from playground.core import CLASSIFY, REGIONS, Algorithm, Example, Exercise, FastPath, Formula, Layer

from . import fast, fit, picture
from .params import Params

ALGORITHM = Algorithm(
    id="adaboost",
    name="AdaBoost",
    task=CLASSIFY,
    order=120,
    params=Params,
    fit=fit.fit,
    key_function="reweight",
    exercise=Exercise(
        {
            "w": "(n,): each point's weight",
            "alpha": "a number: the newest tree's estimator weight α, in the example ln 3",
            "missed": "(n,): True where that tree is wrong",
        },
        "(n,): the new weights, in a new array",
        {"w": [1.0, 1, 1, 1], "alpha": math.log(3), "missed": [False, False, True, False]},
    ),
    picture=picture,
    fast=FastPath(field=fast.field, fit=fast.fit, needed=fast.needed, early=lambda params: True),
    idea="Fit a weak learner, a small tree, to weighted points, then raise the weight of those it misses, so that the "
    "next attends to them. A point's size shows its weight. The trees vote, and the lower a tree's weighted error, "
    "the larger its estimator weight α. This is SAMME, as in scikit-learn. For two classes many books halve α, and "
    "get the same classifier.",
    formulas=[
        Formula(r"\alpha_t = \ln\frac{1 - \varepsilon_t}{\varepsilon_t} + \ln(K - 1)"),
        Formula(r"w_i \leftarrow w_i \, e^{\alpha_t [h_t(x_i) \neq y_i]} / Z_t"),
        Formula(r"\hat{y} = \arg\max_k \sum_t \alpha_t [h_t(x) = k]"),
    ],
    things_to_try=[
        "Step through the first rounds: missed points swell, and the next stump turns to them.",
        "Flip one label deep inside a class: that point grows heavy.",
        "Add classes: a stump can name only two, so boosting may stall until the trees are deeper.",
        "Try XOR: no sum of stumps can make a chequerboard, but trees of depth 2 can.",
    ],
    layers=[
        REGIONS,
        Layer("Weights", id="weights"),
        Layer("Newest tree", id="newest-tree"),
        Layer("Its misses", on=False, id="misclassified"),
        Layer("Earlier cuts", on=False, id="earlier-cuts"),
        Layer("Error curve", id="error-curve"),
        Layer("Estimator weights", on=False, id="estimator-weights"),
    ],
    example=Example("moons", {"seed": 5}, layers={"estimator-weights": True}),
    main_settings=("rounds", "max_depth", "criterion"),
    main_facts=("training-accuracy", "weighted-error", "rounds"),
    probabilities=True,
    invariant_to=("shift", "scale", "stretch"),
)
