"""Quadratic discriminant analysis: a Gaussian for each class, each with its own covariance."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.core import CLASSIFY
from playground.core import Algorithm, Array, CannotFit, Dataset, Formula, Offer, Step, Steps, choice, count, real
from playground.maths.class_gaussians import mean_variance, means_and_scatters
from playground.numerics.gaussians import is_singular
from playground.sketch.discriminants import LAYERS, GaussianClasses
from playground.sketch.generative import class_priors, listed


@dataclass(frozen=True)
class Params:
    estimate: str = choice(
        {"mle": "Max. likelihood", "unbiased": "Unbiased"},
        label="Estimate",
        help="Divide a class's scatter by its number of points, or by one less.",
    )
    shrinkage: float = real(
        0.0,
        low=0,
        high=1,
        label="Shrinkage γ",
        help="Blend each covariance with a round one of the same mean variance. A class on a single spot borrows "
        "the pooled variance.",
    )
    priors: Array = class_priors()


def fit(data: Dataset, params: Params, rng: Generator) -> Steps:
    sizes = data.class_counts
    means, scatters = means_and_scatters(data)  # μ and Σ(x − μ)(x − μ)ᵀ, for each class
    pooled_variance = mean_variance(scatters).sum() / len(data)
    if not pooled_variance:
        raise CannotFit("No class has any spread to measure. Give each class three points or more, not in a line.")
    model = GaussianClasses.nearest_mean(means, pooled_variance)
    yield Step(model, f"Average each of the {len(sizes)} classes. On the means alone, the nearest one would win.")

    divisors = sizes if params.estimate == "mle" else np.maximum(sizes - 1, 1)
    own = scatters / divisors[:, None, None]
    variances = np.where(mean_variance(own) > 0, mean_variance(own), pooled_variance)
    covariances = (1 - params.shrinkage) * own + params.shrinkage * variances[:, None, None] * np.eye(2)
    require_width(covariances, data)
    model = GaussianClasses.equal_priors(means, covariances)
    shrunk = f", and shrink it by {params.shrinkage:.2g}" if params.shrinkage else ""
    yield Step(model, f"Measure each class's own covariance{shrunk}: {len(sizes)} ellipses, each with its own shape.")

    model = model.with_priors(params.priors)
    yield Step(model, f"Weigh by the priors ({listed(params.priors)}): with a covariance each, boundaries are conics.")


def require_width(covariances: Array, data: Dataset) -> None:
    flat = is_singular(covariances)
    if flat.any():
        group = int(flat.argmax())
        size = int(data.class_counts[group])
        cause = f"has only {count(size, 'point')}" if size < 3 else "lies on a line"
        raise CannotFit(
            f"Class “{data.classes[group]}” {cause}, so its covariance is singular: its ellipse has no width. "
            "Raise the shrinkage, or spread more points round it.",
            Offer("Set shrinkage to 0.1", params={"shrinkage": 0.1}),
        )


ALGORITHM = Algorithm(
    id="qda",
    name="QDA",
    task=CLASSIFY,
    order=80,
    params=Params,
    fit=fit,
    idea="Model each class as a Gaussian with its own mean and its own covariance, then apply Bayes' rule. The "
    "squared terms no longer cancel, so the boundary between two classes is a conic, such as an ellipse or a "
    "hyperbola. It is more flexible than LDA, and needs more points.",
    formulas=[
        Formula(r"p(x \mid c) = \mathcal{N}(x;\ \mu_c, \Sigma_c)"),
        Formula(r"\Sigma_c = \frac{1}{n_c} \sum_{i \in c} (x_i - \mu_c)(x_i - \mu_c)^T", when={"estimate": "mle"}),
        Formula(
            r"\Sigma_c = \frac{1}{n_c-1} \sum_{i \in c} (x_i - \mu_c)(x_i - \mu_c)^T", when={"estimate": "unbiased"}
        ),
        Formula(r"p(c \mid x) \propto p(c)\, p(x \mid c)"),
    ],
    things_to_try=[
        "Put a tight class inside a wide one: the boundary closes into an ellipse.",
        "Zoom out: far away, the class whose ellipse is longest in that direction wins, even behind the other.",
        "Erase a class down to two points, then mend its covariance with shrinkage.",
        "Compare with LDA on a few points, and resample: QDA's boundary swings more.",
    ],
    layers=LAYERS,
    probabilities=True,
)
