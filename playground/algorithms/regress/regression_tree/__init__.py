"""Regression tree."""

from playground.core import REGRESS, Algorithm, Example, Exercise, FastPath, Formula, Layer

from . import fast, fit, picture
from .params import Params

ALGORITHM = Algorithm(
    id="regression-tree",
    name="Regression tree",
    task=REGRESS,
    order=65,
    params=Params,
    fit=fit.fit,
    key_function="rss_after",
    exercise=Exercise(
        {
            "y": "(n,): the y of a leaf's points, in order of x",
            "cuts": "(m,): for each cut, how many points go left of it",
        },
        "(m,): the RSS that each cut leaves",
        {"y": [0.0, 2, 10, 12], "cuts": [1, 2, 3]},
    ),
    picture=picture,
    fast=FastPath(fit=fast.fit, needed=fast.needed),
    example=Example("steps", {"size": 60, "noise": 0.3}, equal=False),
    main_facts=("training-rmse", "leaves"),
    idea="A leaf predicts the mean y of its points. Try a cut between every two neighbours, and make the one that "
    "leaves the least squared error, the residual sum of squares (RSS). Then do the same among the new leaves. The "
    "result is a staircase. Each choice is greedy: it never looks ahead, and no cut is ever moved.",
    formulas=[
        Formula(r"\hat y = \bar y_{\text{leaf}}"),
        Formula(r"\text{RSS} = \sum_{\text{leaves}} \sum_i (y_i - \bar y_{\text{leaf}})^2"),
        Formula(r"t = \arg\min_t \; \text{RSS}_{x \leq t} + \text{RSS}_{x > t}"),
    ],
    things_to_try=[
        "Step from the start: each cut goes at the lowest place on the chart of candidates.",
        "Lift the depth limit: every point gets a stair of its own. Then raise the leaf size.",
        "Put points along a slope: the tree needs many stairs for what a line does with two numbers.",
        "Drag one point far up: the tree spends its cuts on fencing it off.",
    ],
    layers=[
        Layer("Residuals", id="residuals"),
        Layer("Newest split", id="newest-split"),
        Layer("Candidates", id="candidates"),
        Layer("Diagram", id="diagram"),
    ],
)
