"""One-class support vector machine."""

from playground.core import DENSITY, Algorithm, Example, Exercise, FastPath, Formula, Layer

from . import fast, fit, picture
from .params import Params

ALGORITHM = Algorithm(
    id="one-class-svm",
    name="One-class SVM",
    task=DENSITY,
    order=20,
    params=Params,
    fit=fit.fit,
    key_function="offset",
    exercise=Exercise(
        {"s": "(n,): each point's score", "nu_n": "a number: ν times n, which is above 0 and at most n"},
        "a number: ρ",
        {"s": [9.0, 1, 6, 4, 8], "nu_n": 2.0},
    ),
    picture=picture,
    fast=FastPath(field=fast.field, fit=fast.fit, warm=fast.warm),
    idea="Draws a boundary round the usual points, without labels. In the kernel's feature space it is the hyperplane "
    "that parts the points from the origin with the widest margin, leaving at most a share ν of them on the wrong "
    "side. Only the support vectors, on the boundary or outside it, count in the score, which is not a density.",
    formulas=[
        Formula(r"\min \frac{1}{2} \|w\|^2 + \frac{1}{\nu n} \sum_i \xi_i - \rho"),
        Formula(r"\xi_i = \max(0, \rho - s(x_i))"),
        Formula(r"s(x) = \sum_i \alpha_i \, k(x_i, x)"),
        Formula(r"0 \le \alpha_i \le \frac{1}{\nu n}, \quad \sum_i \alpha_i = 1"),
        Formula(r"k(x, z) = \exp(-\|x - z\|^2 / 2\sigma^2)"),
    ],
    things_to_try=[
        "Raise ν: the boundary tightens, and leaves more points outside.",
        "Shrink σ: the boundary breaks into islands.",
        "Move a plain point about inside the boundary, then move a support vector.",
        "Set ν to 1: every α is 1/n, and the score has the shape of a kernel density estimate.",
    ],
    layers=[
        Layer("Inside", id="inside"),
        Layer("Support vectors", id="support-vectors"),
        Layer("Outliers", id="outliers"),
        Layer("Score contours", on=False, id="contours"),
        Layer("Bounds from ν", on=False, id="shares"),
        Layer("Dual objective", on=False, id="dual-objective"),
    ],
    example=Example(
        "moons", {"size": 70, "noise": 0.2}, params={"nu": 0.15}, layers={"shares": True, "dual-objective": True}
    ),
    main_facts=("outliers", "support-vectors"),
    weight_letter="w",
    uses_distance=True,
    max_points=5000,
)
