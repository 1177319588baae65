"""Ridge, the lasso and the elastic net."""

from dataclasses import replace

from playground.algorithms.families.polynomials.basis import MAX_DEGREE, require_finite_powers
from playground.core import REGRESS, SURFACE, Algorithm, Dataset, Example, Exercise, FastPath, Formula, Layer

from . import fast, fit, picture
from .params import Params


def check(data: Dataset, params: Params) -> None:
    if not params.standardise:
        require_finite_powers(data.x, params.degree)


ALGORITHM = Algorithm(
    id="elastic-net",
    name="Ridge and lasso",
    task=REGRESS,
    order=20,
    params=Params,
    fit=fit.fit,
    key_function="best_coefficient",
    exercise=Exercise(
        {
            "rho": "a number: ρ = 2zᵀr, where r is the residuals without this term",
            "z": "(n,): the term's value at each point, which may be 0 at all of them",
            "l1": "a number: λα",
            "l2": "a number: λ(1 − α)",
        },
        "a number: the best βⱼ while the rest are held still, or 0 if the divisor is 0",
        {"rho": -14.0, "z": [-1.0, 0, 1], "l1": 2.0, "l2": 2.0},
    ),
    check=check,
    picture=picture,
    fast=FastPath(fit=fast.fit),
    example=Example("sine", {"seed": 2}, params={"degree": 6, "penalty": 3.0, "mix": 1.0}, equal=False),
    weight_letter="β",
    invariant_to=(),
    main_settings=("penalty", "mix", "degree"),
    main_facts=("terms-in-use", "training-rmse"),
    idea="Least squares with regularisation: a penalty on the size of the coefficients. Ridge (L2) charges λ/2 times "
    "their squares, which shrinks them smoothly; many books write λ for that λ/2. The lasso (L1) charges λ times their "
    "absolute values, which sets some to exactly 0. The elastic net mixes the two, and the intercept is always free.",
    formulas=[
        Formula(r"\min \sum_i (y_i - h(x_i))^2 + \lambda P"),
        Formula(r"P = \frac{1 - \alpha}{2} \sum_j \beta_j^2 + \alpha \sum_j |\beta_j|"),
        Formula(r"\beta_j \leftarrow \frac{S(2 z_j^T r, \lambda \alpha)}{2 z_j^T z_j + \lambda (1 - \alpha)}"),
    ],
    things_to_try=[
        "At degree 8, raise λ with α = 0 and then with α = 1: only the lasso's bars reach exactly 0.",
        "At degree 2 with α = 1, raise λ until the ellipse touches a corner of the diamond.",
        "Turn standardising off: the penalty now depends on the units, and the lasso may keep other terms.",
    ],
    layers=[
        Layer("Least squares", id="least-squares"),
        Layer("Residuals", on=False, id="residuals"),
        Layer("Coefficients", id="coefficients"),
        Layer("Path over λ", study=picture.path_study, id="path"),
        Layer("Ellipses", when={"degree": 2}, id="ellipses"),
        Layer("Objective", on=False, id="objective"),
        replace(SURFACE, name="3-D error and penalty", when={"degree": range(2, MAX_DEGREE + 1)}),
    ],
)
