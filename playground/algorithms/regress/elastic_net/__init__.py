"""Ridge, the lasso and the elastic net."""

from dataclasses import dataclass

from playground.algorithms.families.polynomials.basis import MAX_DEGREE
from playground.algorithms.regress.elastic_net.strength import usual_penalty
from playground.core import REGRESS, Algorithm, Example, FastPath, Formula, Layer, flag, integer, real

SWEEPS = 30
SINGLE_UPDATES = 24
"""After about this many, the timeline shows whole sweeps."""


@dataclass(frozen=True)
class Params:
    degree: int = integer(1, low=1, high=MAX_DEGREE, label="Degree", help="The terms are x, x², … up to this power.")
    penalty: float = real(
        None, low=0, high=1e30, slider=(1e-3, 1e8), log=True, auto=usual_penalty, settles=True,
        unit=lambda data, params: usual_penalty(data, params) or 1.0, follows=("degree", "mix"),
        label="Regularisation λ",
        help="Ridge adds (λ/2) Σβ² to the summed squared error, and the lasso λ Σ|β|. At 0 this is least squares. "
        "scikit-learn's alpha is λ/2 in Ridge, and λ/2n in Lasso and ElasticNet. Auto is 1, or less where the units "
        "would make that flatten the curve.",
    )  # fmt: skip
    mix: float = real(
        0.5,
        low=0,
        high=1,
        label="Mix α",
        help="0 is ridge (L2), 1 is the lasso (L1), and between is both. scikit-learn calls it l1_ratio.",
    )
    standardise: bool = flag(
        True, label="Standardise",
        help="Scale each power to deviation 1 first. Without it, terms with large values are almost free.",
    )  # fmt: skip


from . import fast, fit, picture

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
