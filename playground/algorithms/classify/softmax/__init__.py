"""Softmax regression."""

from playground.algorithms.families.log_loss import Params, fast
from playground.algorithms.families.log_loss.layers import layers
from playground.core import CLASSIFY, Algorithm, Example, Formula, Layer
from . import fit, picture

ALGORITHM = Algorithm(
    id="softmax",
    name="Softmax regression",
    task=CLASSIFY,
    order=50,
    params=Params,
    fit=fit.fit,
    key_function="gradient",
    picture=picture,
    fast=fast.fast_path(fit.Softmax, fit.fit, baseline=False),
    idea="Each class has its own weighted sum of the features, its logit. Their exponentials, divided by the total, "
    "are the probabilities, and the weights minimise the cross-entropy J, which makes the labels most likely. It is "
    "the GLM of a categorical y. At degree 1 a class wins where its plane is the highest, so every region is convex.",
    formulas=[
        Formula(r"p(k | x) = \frac{e^{\theta_k^T \phi(x)}}{\sum_j e^{\theta_j^T \phi(x)}}"),
        Formula(r"nJ = -\sum_i \log p(y_i | x_i) + \frac{\lambda}{2} \|w\|^2"),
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
