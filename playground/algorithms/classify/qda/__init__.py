"""Quadratic discriminant analysis."""

from playground.algorithms.families.generative import GAUSSIAN_LAYERS
from playground.algorithms.families.generative.fast import gaussian_field
from playground.core import CLASSIFY, Algorithm, Example, FastPath, Formula

from . import example, fit, picture
from .params import Params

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
