"""Softmax regression."""

from playground.algorithms.families.log_loss import fast
from playground.algorithms.families.log_loss.layers import layers
from playground.algorithms.families.log_loss.params import SoftmaxParams
from playground.algorithms.families.log_loss.refusals import require_precision
from playground.core import CLASSIFY, Algorithm, Example, Exercise, Formula, Layer
from . import fit, picture

ALGORITHM = Algorithm(
    id="softmax",
    name="Softmax regression",
    task=CLASSIFY,
    order=50,
    params=SoftmaxParams,
    fit=fit.fit,
    key_function="gradient",
    exercise=Exercise(
        {
            "P": "(classes, n): each class's probability, a column for each point",
            "Y": "(classes, n): 1 at each point's own class, and 0 elsewhere",
            "Phi": "(terms, n): the features φ(x), a column for each point",
        },
        "(classes, terms): the gradient, a row for each class",
        {"P": [[0.5, 0], [0.5, 0.5], [0, 0.5]], "Y": [[1.0, 0], [0, 0], [0, 1]], "Phi": [[1.0, 1], [4, 8]]},
    ),
    check=require_precision,
    picture=picture,
    fast=fast.fast_path(fit.Softmax, baseline=False),
    idea="Each class has its own weighted sum of the features, its logit. Their exponentials, divided by the total, "
    "are the probabilities, and the weights minimise the cross-entropy J, which makes the labels most likely. It is "
    "the GLM of a categorical y. At degree 1 a class wins where its plane is the highest, so every region is convex.",
    formulas=[
        Formula(r"p(k | x) = \frac{e^{\theta_k^T \phi(x)}}{\sum_j e^{\theta_j^T \phi(x)}}"),
        Formula(r"nJ = -\sum_i \log p(y_i | x_i) + \frac{\lambda}{2} \sum_{k, j \geq 1} \theta_{kj}^2"),
        Formula(r"\nabla_k (-\log p) = (p_k - y_k) \, \phi(x)"),
    ],
    things_to_try=[
        "Add a class: at degree 1 the regions stay convex, with straight edges.",
        "Probe where three regions meet: those three classes are equally likely.",
        "Put one class on both sides of another. It needs degree 2.",
        "Compare it with logistic regression: without regularisation, they have the same optimum.",
    ],
    layers=layers(Layer("Probabilities", id="probabilities"), baseline=False),
    example=Example("blobs", {"classes": 3, "size": 120, "noise": 0.45, "seed": 26}),
    main_settings=("solver", "learning_rate", "penalty", "degree"),
    main_facts=("training-accuracy", "loss"),
    probabilities=True,
)
