"""Kernel LMS."""

from playground.core import REGRESS, Algorithm, Example, Exercise, FastPath, Formula, Layer

from . import example, fast, fit, picture, refusals
from .params import Params

ALGORITHM = Algorithm(
    id="kernel-lms",
    name="Kernel LMS",
    task=REGRESS,
    order=50,
    params=Params,
    fit=fit.fit,
    key_function="update",
    exercise=Exercise(
        {
            "beta": "(n,): each point's coefficient",
            "K": "(n, n): the kernel matrix",
            "y": "(n,): the targets",
            "alpha": "a number: the learning rate",
        },
        "(n,): the new coefficients, in a new array",
        {"beta": [1.0, 0], "K": [[2.0, 1], [1, 2]], "y": [4.0, 7], "alpha": 0.5},
    ),
    check=refusals.check,
    picture=picture,
    fast=FastPath(fit=fast.fit, needed=fast.needed),
    example=Example(example.points, params={"sigma": 0.64}, layers={"coefficients": True}, equal=False),
    main_settings=("kernel", "sigma", "degree", "iterations"),
    main_facts=("loss", "training-rmse"),
    idea="Gradient descent from θ = 0 only ever adds multiples of the points' own features, so it is enough to keep "
    "one coefficient β for each point. The features then appear only in dot products, which the kernel gives "
    "directly, even when there are infinitely many.",
    formulas=[
        Formula(r"h(x) = \sum_i \beta_i \, k(x_i, x)"),
        Formula(r"\beta \leftarrow \beta + \alpha (y - K \beta)"),
        Formula(r"k(x, z) = (1 + x z)^d", when={"kernel": "polynomial"}),
        Formula(r"k(x, z) = \exp(-(x - z)^2 / 2\sigma^2)", when={"kernel": "rbf"}),
    ],
    things_to_try=[
        "Place five points, and step: each basis function grows until the sum meets its point.",
        "With the polynomial kernel, show the explicit features: the same curve at every step.",
        "With RBF, ask for a million iterations: J creeps down as the curve starts to chase the noise.",
    ],
    layers=[
        Layer("Basis functions", when={"kernel": "rbf"}, id="basis-functions"),
        Layer("Each point's term", on=False, when={"kernel": "polynomial"}, id="terms"),
        Layer("Explicit features", on=False, when={"kernel": "polynomial"}, id="explicit-features"),
        Layer("Residuals", on=False, id="residuals"),
        Layer("Loss", id="loss"),
        Layer("Coefficients", on=False, id="coefficients"),
    ],
    invariant_to=("scale",),  # It has no intercept, so the height of y = 0 matters.
    max_points=5000,
)
