"""Quadratic discriminant analysis."""

from playground.algorithms.families.generative import GAUSSIAN_LAYERS, spread_within_classes
from playground.algorithms.families.generative.fast import gaussian_field
from playground.core import CLASSIFY, Algorithm, CannotFit, Dataset, Example, Exercise, FastPath, Formula

from . import example, fit, picture
from .params import Params


def check(data: Dataset, params: Params) -> None:
    if not spread_within_classes(data).any():
        raise CannotFit("No class has any spread to measure. Give each class three points or more, not in a line.")


ALGORITHM = Algorithm(
    id="qda",
    name="QDA",
    task=CLASSIFY,
    order=80,
    params=Params,
    fit=fit.fit,
    key_function="covariance",
    exercise=Exercise(
        {
            "X": "(n, 2): the points of one class",
            "mu": "(2,): their mean",
            "unbiased": "True or False: whether to divide by n − 1. For a single point, divide by 1",
        },
        "(2, 2): the class's covariance",
        {"X": [[0.0, 0], [3, 0], [3, 3]], "mu": [2.0, 1], "unbiased": False},
    ),
    check=check,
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
    example=Example(example.tight_beside_wide, layers={"surface": True}),
    main_settings=("priors", "shrinkage"),
    main_facts=("training-accuracy", "boundary"),
    probabilities=True,
    invariant_to=("shift", "scale", "stretch"),
)
