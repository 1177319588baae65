"""Regression splines and smoothing splines."""

import numpy as np

from playground.core import REGRESS, Algorithm, CannotFit, Dataset, Example, Exercise, FastPath, Formula, Layer

from . import fast, fit, picture
from .params import SMOOTHING, KNOTS, Params


def require_two_places(data: Dataset, params: Params) -> None:
    if np.ptp(data.x) <= max(1e-14 * np.abs(data.x).max(), 1e-30):
        raise CannotFit("A spline needs points at two different x. Add one to the left or the right.")


ALGORITHM = Algorithm(
    id="spline",
    name="Spline",
    task=REGRESS,
    order=35,
    params=Params,
    fit=fit.fit,
    key_function="b_splines",
    exercise=Exercise(
        {
            "x": "(n,): where to work out the basis functions",
            "edges": "(k + 2,): the least x of the data, the k knots in order, and the greatest x",
            "degree": "a number: the degree of each piece",
        },
        "(n, k + degree + 1): B, with a column for each basis function",
        {"x": [0.0, 1, 5], "edges": [0.0, 2, 6], "degree": 1},
    ),
    check=require_two_places,
    picture=picture,
    fast=FastPath(fit=fast.fit, needed=fast.needed, warm=fast.warm),
    example=Example("sine", {"size": 60, "noise": 0.3}, params={"method": "knots"}, layers={"sum": True}, equal=False),
    main_settings=("method", "penalty", "knots", "degree"),
    main_facts=("degrees-of-freedom", "training-rmse"),
    idea="A spline is polynomial pieces that join smoothly at knots. It is a weighted sum of basis functions, so least "
    "squares fits it. A regression spline is as flexible as its few knots allow. A smoothing spline has a knot at "
    "every x, and a penalty on roughness shrinks its basis functions, the wiggliest most.",
    formulas=[
        Formula(r"f(x) = \sum_j \theta_j B_j(x)"),
        Formula(r"\min \sum_i (y_i - f(x_i))^2", when=KNOTS),
        Formula(r"\text{df} = \text{knots} + \text{degree} + 1", when=KNOTS),
        Formula(r"\min \sum_i (y_i - f(x_i))^2 + \lambda \int (f'')^2", when=SMOOTHING),
        Formula(r"\text{df} = \sum_j 1 / (1 + \lambda \int (B_j'')^2)", when=SMOOTHING),
    ],
    things_to_try=[
        "Drag the knots to where the curve turns sharply: the error falls, with the same degrees of freedom.",
        "Set the degree to 1: the basis functions are tents, and the pieces are straight.",
        "Choose smoothing, and slide λ from a curve through the points to the least-squares line.",
        "Look beyond the last point: a cubic piece flies off, but a smoothing spline carries on straight.",
    ],
    layers=[
        Layer("Basis functions", id="basis"),
        Layer("Weighted basis", on=False, when=KNOTS, id="terms"),
        Layer("Sum of the terms", on=False, when=KNOTS, id="sum"),
        Layer("Shrinkage", when=SMOOTHING, id="shrinkage"),
        Layer("Residuals", on=False, id="residuals"),
    ],
    min_points=2,
    max_points=20_000,
)
