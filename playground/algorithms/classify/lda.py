"""Linear discriminant analysis, also called GDA: a Gaussian for each class, all with one covariance."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.core import CLASSIFY
from playground.core import Algorithm, Array, CannotFit, Dataset, Formula, Layer, Offer, Step, Steps, choice, real
from playground.maths.class_gaussians import mean_variance, means_and_scatters
from playground.numerics.gaussians import is_singular
from playground.sketch.discriminants import LAYERS, PooledGaussians
from playground.sketch.generative import class_priors, listed


@dataclass(frozen=True)
class Params:
    estimate: str = choice(
        {"mle": "Max. likelihood", "unbiased": "Unbiased"},
        label="Estimate",
        help="Divide the pooled scatter by n, or by n less the number of classes.",
    )
    shrinkage: float = real(
        0.0, low=0, high=1, label="Shrinkage γ", help="Blend the covariance with a round one of the same mean variance."
    )
    priors: Array = class_priors()


def fit(data: Dataset, params: Params, rng: Generator) -> Steps:
    n, classes = len(data), len(data.classes)
    means, scatters = means_and_scatters(data)  # μ and Σ(x − μ)(x − μ)ᵀ, for each class
    if not scatters.any():
        raise CannotFit("Each class sits on a single spot, so there is no spread to measure. Add more points.")
    model = PooledGaussians.nearest_mean(means, mean_variance(scatters).sum() / n)
    yield Step(model, f"Average each of the {classes} classes. On the means alone, the nearest one would win.")

    divisor = n if params.estimate == "mle" else n - classes
    pooled = scatters.sum(axis=0) / divisor
    covariance = (1 - params.shrinkage) * pooled + params.shrinkage * mean_variance(pooled) * np.eye(2)
    require_width(covariance)
    model = PooledGaussians.equal_priors(means, covariance)
    shrunk = f", shrink by {params.shrinkage:.2g}" if params.shrinkage else ""
    yield Step(model, f"Add up the scatter round each mean, divide by {divisor:,}{shrunk}: one covariance for all.")

    model = model.with_priors(params.priors)
    yield Step(model, f"Weigh by the priors ({listed(params.priors)}): with one covariance, boundaries are straight.")


def require_width(covariance: Array) -> None:
    if is_singular(covariance[None])[0]:
        raise CannotFit(
            "Within the classes the points spread in one direction only, so the covariance is singular: its ellipse "
            "has no width. Raise the shrinkage, or add points off that line.",
            Offer("Set shrinkage to 0.1", params={"shrinkage": 0.1}),
        )


ALGORITHM = Algorithm(
    id="lda",
    name="LDA (GDA)",
    task=CLASSIFY,
    order=70,
    params=Params,
    fit=fit,
    idea="Model each class as a Gaussian with its own mean and one shared covariance, then apply Bayes' rule. The "
    "squared terms are the same for every class and cancel, so the boundaries are straight. It is generative: it "
    "models where the points lie, and can sample new ones.",
    formulas=[
        Formula(r"p(x \mid c) = \mathcal{N}(x;\ \mu_c, \Sigma)"),
        Formula(r"\Sigma = \frac{1}{n} \sum_i (x_i - \mu_{c_i})(x_i - \mu_{c_i})^T", when={"estimate": "mle"}),
        Formula(r"\Sigma = \frac{1}{n-k} \sum_i (x_i - \mu_{c_i})(x_i - \mu_{c_i})^T", when={"estimate": "unbiased"}),
        Formula(r"p(c \mid x) \propto p(c)\, p(x \mid c)"),
    ],
    things_to_try=[
        "Raise one prior: the line slides toward the other class, without turning.",
        "Add far points on the correct side: the line moves, where logistic regression's barely does.",
        "Set the shrinkage to 1: the line turns square to the segment between the means.",
        "Show the samples: do they look like your data?",
    ],
    layers=[*LAYERS, Layer("Projection axis"), Layer("Projected points", on=False)],
    probabilities=True,
)
