"""Gradient boosting."""

from playground.core import REGRESS, Algorithm, Example, Exercise, FastPath, Formula, Layer

from . import fit, picture
from .params import Params

ALGORITHM = Algorithm(
    id="gradient-boosting",
    name="Gradient boosting",
    task=REGRESS,
    order=70,
    params=Params,
    fit=fit.fit,
    key_function="fit_tree",
    exercise=Exercise(
        {
            "x": "(n,): the points' x, in rising order",
            "r": "(n,): their residuals, y − F(x)",
            "squared": "a number: True for squared error, cut on r, and False for absolute, cut on sign(r)",
            "depth": "a number: how many times each leaf is split in turn",
            "min_leaf": "a number: the fewest points that a leaf may hold",
        },
        "(m,): the cuts, rising, each halfway between two neighbouring x\n"
        "(m + 1,): each leaf's height, from left to right",
        {"x": [0.0, 2, 4, 6], "r": [-5.0, -3, 2, 6], "squared": True, "depth": 1, "min_leaf": 1},
    ),
    picture=picture,
    fast=FastPath(early=lambda params: True),
    example=Example("sine", {"size": 80, "noise": 0.2}, equal=False),
    main_settings=("rounds", "learning_rate", "max_depth"),
    main_facts=("training-rmse", "trees"),
    idea="Start with a flat line. Fit a small tree to the residuals, shrink it by a factor ν, add it, and repeat on "
    "what is left. For squared error the residuals are the loss's negative gradient, so this is gradient descent in "
    "which each step is a tree. Another loss gives the trees another gradient to fit.",
    formulas=[
        Formula(r"r_i = y_i - F_{m-1}(x_i)"),
        Formula(r"h_m = \text{a tree fitted to } r_i", when={"loss": "squared"}),
        Formula(r"h_m = \text{a tree cut on sign}(r_i)", when={"loss": "absolute"}),
        Formula(r"F_m(x) = F_{m-1}(x) + \nu \, h_m(x)"),
    ],
    things_to_try=[
        "Step through the first rounds: each tree goes where the residuals are large, and they shrink.",
        "Set ν to 1 and add rounds: the staircase chases the noise. Hold out points to see the cost.",
        "Drag one point far up, then switch to absolute error: the spike all but goes.",
        "Look beyond the last point: trees can only carry on flat.",
    ],
    layers=[
        Layer("Residuals", id="residuals"),
        Layer("Last round", id="last-round"),
        Layer("The sum", id="sum"),
        Layer("Next tree", id="next-tree"),
        Layer("Signs", on=False, when={"loss": "absolute"}, id="signs"),
        Layer("Loss", on=False, id="loss"),
    ],
)
