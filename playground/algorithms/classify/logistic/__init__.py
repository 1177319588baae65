"""Logistic regression."""

from playground.algorithms.families.log_loss import fast
from playground.algorithms.families.log_loss.layers import layers
from playground.algorithms.families.log_loss.params import Params
from playground.algorithms.families.log_loss.refusals import require_precision
from playground.core import CLASSIFY, Algorithm, Example, Exercise, Formula, Layer
from . import fit, picture

ALGORITHM = Algorithm(
    id="logistic",
    name="Logistic regression",
    task=CLASSIFY,
    order=40,
    params=Params,
    fit=fit.fit,
    key_function="gradient",
    exercise=Exercise(
        {
            "P": "(classes, n): each class's probability, a column for each point",
            "Y": "(classes, n): 1 at each point's own class, and 0 elsewhere",
            "Phi": "(terms, n): the features φ(x), a column for each point",
        },
        "(classes, terms): the gradient, a row for each class",
        {"P": [[0.5, 0.5], [0.5, 0.5]], "Y": [[1.0, 0], [0, 1]], "Phi": [[1.0, 1], [2, 6]]},
    ),
    check=require_precision,
    picture=picture,
    fast=fast.fast_path(fit.Logistic, baseline=True),
    idea="A weighted sum of the features gives the logit, or log-odds, and the sigmoid turns it into the hypothesis "
    "h(x), a probability. The decision boundary is where the logit is 0. The weights maximise the likelihood, which "
    "minimises the cross-entropy J; some books sum it, where this is a mean. It is discriminative: it models p(y|x), "
    "and not where points fall. With more classes, each has its logit against the first.",
    formulas=[
        Formula(r"h(x) = \frac{1}{1 + e^{-\theta^T \phi(x)}}"),
        Formula(r"nJ = -\sum_i \log p(y_i | x_i) + \frac{\lambda}{2} \sum_{j \geq 1} \theta_j^2"),
        Formula(r"\theta \leftarrow \theta - H^{-1} \nabla J", {"solver": "newton"}),
        Formula(r"\theta \leftarrow \theta - \alpha \nabla J", {"solver": "batch"}),
        Formula(r"\theta \leftarrow \theta - \alpha \nabla J_i", {"solver": "sgd"}),
    ],
    things_to_try=[
        "Switch from Newton to Batch, and count the steps to the same answer.",
        "Pull two classes apart and show Weight size: it grows until you add regularisation or a crossing point.",
        "Add far points on their own side: the boundary barely moves.",
        "On rings, choose degree 2 with x₁² and x₂², and show the Lift.",
        "On a thin diagonal cloud, show Resampled weights: one weight rises as the other falls.",
    ],
    layers=layers(Layer("Sigmoid", id="sigmoid"), baseline=True),
    example=Example("blobs", {"classes": 2, "size": 100, "noise": 0.75, "seed": 19}),
    main_settings=("solver", "learning_rate", "penalty", "degree"),
    main_facts=("training-accuracy", "loss"),
    probabilities=True,
)
