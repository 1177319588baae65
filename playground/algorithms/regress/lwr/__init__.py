"""Locally weighted regression."""

from playground.core import REGRESS, Algorithm, Example, Exercise, FastPath, Formula, Layer

from . import fast, fit, picture
from .params import Params

ALGORITHM = Algorithm(
    id="lwr",
    name="Locally weighted regression",
    task=REGRESS,
    order=30,
    params=Params,
    fit=fit.fit,
    key_function="weighted_least_squares",
    exercise=Exercise(
        {
            "X": "(m, n): the points' x, in a row for each of m queries",
            "y": "(n,): the points' heights",
            "w": "(m, n): the points' weights for each query",
        },
        "(m,): each query's θ₀\n(m,): each query's θ₁, which is 0 if its points all have the same x",
        {"X": [[0.0, 1, 2], [0, 1, 2]], "y": [0.0, 2, 8], "w": [[1.0, 1, 0], [1, 2, 1]]},
    ),
    picture=picture,
    fast=FastPath(fit=fast.fit, needed=lambda data, params: len(data) > 100),
    example=Example("sine", {"size": 60}, layers={"all-lines": True, "slope": True}, probe=(2.6, -0.6), equal=False),
    main_settings=("tau",),
    main_facts=("training-rmse", "numbers-kept"),
    idea="To predict at x, fit a straight line in which points near x weigh the most, and read off its height. "
    "Another x gets another line, and their heights trace a curve. It is non-parametric: every point must be kept.",
    formulas=[
        Formula(r"w_i = \exp\left(-\frac{(x_i - x)^2}{2\tau^2}\right)"),
        Formula(r"\min_\theta \sum_i w_i (y_i - \theta_0 - \theta_1 x_i)^2"),
        Formula(r"h(x) = \theta_0 + \theta_1 x"),
    ],
    things_to_try=[
        "Move the probe along x: the weights follow it, and the local line traces the curve.",
        "Shrink τ until the curve chases the noise, then raise it until it is the least-squares line.",
        "Drag one point: the curve changes near it, and barely at all far away.",
    ],
    layers=[
        Layer("Weights", id="weights"),
        Layer("Local line", id="local-line"),
        Layer("Residuals", on=False, id="residuals"),
        Layer("All the lines", on=False, id="all-lines"),
        Layer("Slope by x", on=False, id="slope"),
    ],
    max_points=10_000,
)
