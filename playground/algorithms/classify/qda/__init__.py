"""Quadratic discriminant analysis."""

from dataclasses import dataclass

from playground.algorithms.families.generative import GAUSSIAN_LAYERS, class_priors
from playground.algorithms.families.generative.fast import gaussian_field
from playground.core import (
    CLASSIFY, Algorithm, Array, CannotFit, Dataset, Example, FastPath, Formula, Offer, choice, count, real,
)  # fmt: skip
from playground.numerics.gaussians import is_singular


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


def require_spread(variance: float) -> None:
    if not variance:
        raise CannotFit("No class has any spread to measure. Give each class three points or more, not in a line.")


def require_width(covariances: Array, data: Dataset) -> None:
    flat = is_singular(covariances)
    if flat.any():
        group = int(flat.argmax())
        size = int(data.class_counts[group])
        cause = f"has only {count(size, 'point')}" if size < 3 else "lies on a line"
        raise CannotFit(
            f"Class “{data.classes[group]}” {cause}, so its covariance is singular: its ellipse has no width. "
            "Raise the shrinkage, or spread more points round it.",
            Offer("Set shrinkage to 0.1", params={"shrinkage": 0.1}, id="shrink"),
        )


from . import example, fit, picture

ALGORITHM = Algorithm(
    id="qda",
    name="QDA",
    task=CLASSIFY,
    order=80,
    params=Params,
    fit=fit.fit,
    key_function="covariance",
    picture=picture,
    fast=FastPath(field=gaussian_field),
    idea="Model each class as a Gaussian with its own mean and its own covariance, then apply Bayes' rule. Each class "
    "has its own Mahalanobis distance, so the squared terms no longer cancel, and the decision boundary between two "
    "classes is a conic, such as an ellipse or a hyperbola. It is more flexible than LDA, and needs more points.",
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
    layers=GAUSSIAN_LAYERS,
    example=Example(example.tight_beside_wide),
    main_settings=("priors", "shrinkage"),
    main_facts=("training-accuracy", "boundary"),
    probabilities=True,
    invariant_to=("shift", "scale", "stretch"),
)
