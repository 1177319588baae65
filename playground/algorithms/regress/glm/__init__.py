"""Generalised linear models."""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.families.polynomials.basis import MAX_DEGREE
from playground.algorithms.regress.glm.families import FAMILIES
from playground.core import (
    REGRESS,
    Algorithm,
    Array,
    CannotFit,
    Example,
    Formula,
    Layer,
    Offer,
    choice,
    integer,
    number,
)

GAUSSIAN, BERNOULLI, POISSON = ({"family": name} for name in FAMILIES)


@dataclass(frozen=True)
class Params:
    family: str = choice(
        {"gaussian": "Gaussian", "bernoulli": "Bernoulli", "poisson": "Poisson"},
        label="Family",
        help="The distribution of y: any number, 0 or 1, or a count. New points snap to what it allows.",
    )
    degree: int = integer(1, low=0, high=MAX_DEGREE, label="Degree", help="The highest power of x in the score η.")


def require_allowed(y: Array, family: str) -> None:
    wrong = y[y != FAMILIES[family].nearest_allowed(y)]
    if not len(wrong):
        return
    example = number(wrong[0], 4 if abs(wrong[0] - round(wrong[0])) > 5e-4 * abs(wrong[0]) else 16)
    found = (
        f"one point has y = {example}" if len(wrong) == 1 else f"{len(wrong):,} points have others, such as {example}"
    )
    if family == "poisson":
        label = "Round y, and raise negatives to 0" if y.min() < -0.5 else "Round y to whole numbers"
        mend = Offer(label, lambda data, rng: data.changed(points=snap(data.points, Params(family))), id="round-y")
        raise CannotFit(f"Poisson needs y values that are counts (0, 1, 2, …), but {found}. Round them.", mend)
    near_already = y.min() > -0.5 and y.max() < 1.5 and y.min() < 0.5 < y.max()
    cut = 0.5 if near_already else float(np.median(np.unique(y)))
    label = f"Set y to 1 above {number(cut, 4)}, else 0"
    mend = Offer(label, lambda data, rng: data.changed(points=np.c_[data.x, data.y > cut]), id="threshold-y")
    raise CannotFit(f"Bernoulli needs y values of 0 or 1, but {found}. Split them into 0s and 1s.", mend)


def snap(points: Array, params: Params) -> Array:
    return np.c_[points[:, 0], FAMILIES[params.family].nearest_allowed(points[:, 1])]


from . import fit, picture

ALGORITHM = Algorithm(
    id="glm",
    name="Generalised linear model",
    task=REGRESS,
    order=40,
    params=Params,
    fit=fit.fit,
    key_function="newton",
    picture=picture,
    snap=snap,
    example=Example("counts", params={"family": "poisson"}, equal=False),
    main_settings=("family", "degree"),
    main_facts=("deviance", "training-rmse"),
    idea="Compute one linear score η, and let it be the natural parameter of an exponential family. The family then "
    "fixes the link function from the mean of y to η: the identity for the Gaussian, the logit for Bernoulli, and the "
    "log for Poisson. Its inverse, the response, gives the mean. Newton's method uses the Hessian H to maximise the "
    "likelihood, which lowers the deviance.",
    formulas=[
        Formula(r"p(y) = b(y) \, e^{\eta T(y) - a(\eta)}"),
        Formula(r"\eta = \theta^T \phi(x), \quad T(y) = y"),
        Formula(r"\eta = \mu, \quad a(\eta) = \eta^2 / 2 \quad (\sigma = 1)", when=GAUSSIAN),
        Formula(r"\eta = \log \frac{\mu}{1 - \mu}, \quad \mu = \frac{1}{1 + e^{-\eta}}", when=BERNOULLI),
        Formula(r"b(y) = 1, \quad a(\eta) = \log(1 + e^\eta)", when=BERNOULLI),
        Formula(r"\eta = \log \mu, \quad \mu = a(\eta) = e^\eta", when=POISSON),
        Formula(r"b(y) = e^{-y^2/2} / \sqrt{2\pi}", when=GAUSSIAN),
        Formula(r"b(y) = 1 / y!", when=POISSON),
        Formula(r"\theta \leftarrow \theta - H^{-1} \nabla \ell(\theta)"),
    ],
    things_to_try=[
        "On points with y = 0 or 1, switch the family: a line, a sigmoid and an exponential.",
        "Step the Gaussian fit: its log-likelihood is quadratic, so one Newton step is enough.",
        "With Poisson, move the probe: the distribution widens as its mean grows.",
        "With Bernoulli, put all the 1s to the right of the 0s: the sigmoid steepens without end.",
    ],
    layers=[
        Layer("Distributions", id="distributions"),
        Layer("Response", id="response"),
        Layer("Score η", on=False, id="score"),
        Layer("Residuals", on=False, id="residuals"),
        Layer("Deviance", on=False, id="deviance"),
    ],
)
