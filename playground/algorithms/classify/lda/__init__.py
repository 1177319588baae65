"""Linear discriminant analysis, also called GDA."""

from playground.algorithms.families.generative import GAUSSIAN_LAYERS, spread_within_classes
from playground.core import CLASSIFY, Algorithm, CannotFit, Dataset, Example, Exercise, FastPath, Formula, Layer

from . import example, fast, fit, picture
from .params import Params


def check(data: Dataset, params: Params) -> None:
    if not spread_within_classes(data).any():
        raise CannotFit("Each class sits on a single spot, so there is no spread to measure. Add more points.")


ALGORITHM = Algorithm(
    id="lda",
    name="LDA (GDA)",
    task=CLASSIFY,
    order=70,
    params=Params,
    fit=fit.fit,
    key_function="pooled_covariance",
    exercise=Exercise(
        {
            "X": "(n, 2): the points",
            "y": "(n,): their classes, from 0 to K − 1",
            "mu": "(K, 2): each class's mean",
            "unbiased": "True or False: whether to divide by n − K",
        },
        "(2, 2): the covariance that all the classes share",
        {"X": [[0.0, 0], [4, 0], [5, 5], [9, 9]], "y": [0, 0, 1, 1], "mu": [[2.0, 0], [7, 7]], "unbiased": False},
    ),
    check=check,
    picture=picture,
    fast=FastPath(field=fast.field),
    idea="Model each class as a Gaussian with its own mean and one shared covariance, then apply Bayes' rule. With "
    "equal priors, the mean nearest in Mahalanobis distance wins. The squared terms are the same for every class and "
    "cancel, so the decision boundaries are straight. It is generative: it models where the points lie, and can "
    "sample new ones.",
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
    layers=[
        *GAUSSIAN_LAYERS,
        Layer("Projection axis", id="projection-axis"),
        Layer("Projected points", on=False, id="projected-points"),
    ],
    example=Example(example.tilted_side_by_side, layers={"projected-points": True}),
    main_settings=("priors", "shrinkage"),
    main_facts=("training-accuracy",),
    probabilities=True,
    invariant_to=("shift", "scale", "stretch"),
)
