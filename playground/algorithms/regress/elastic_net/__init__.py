"""Ridge, the lasso and the elastic net."""

from playground.core import REGRESS, Algorithm, Example, FastPath, Formula, Layer

from . import fast, fit, picture
from .params import Params

ALGORITHM = Algorithm(
    id="elastic-net",
    name="Ridge and lasso",
    task=REGRESS,
    order=20,
    params=Params,
    fit=fit.fit,
    key_function="best_coefficient",
    picture=picture,
    fast=FastPath(fit=fast.fit, needed=lambda data, params: len(data) > 1000),
    example=Example("sine", {"seed": 2}, params={"degree": 6, "penalty": 3.0, "mix": 1.0}, equal=False),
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
    ],
)
