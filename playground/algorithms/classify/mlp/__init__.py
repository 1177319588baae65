"""A multilayer perceptron."""

from playground.core import CLASSIFY, REGIONS, SURFACE, Algorithm, Exercise, FastPath, Formula, Layer

from . import example, fit, picture
from .params import Params

ALGORITHM = Algorithm(
    id="mlp",
    name="Neural network",
    task=CLASSIFY,
    order=200,
    params=Params,
    fit=fit.fit,
    key_function="backpropagate",
    exercise=Exercise(
        {
            "delta": "(units, n): this layer's δ = ∂J/∂z, a column for each point",
            "W": "(units, inputs): this layer's weights",
            "slope": "(inputs, n): g′(z) in the layer below. For the linear activation it is just the number 1",
        },
        "(inputs, n): the δ of the layer below",
        {"delta": [[1.0, 2]], "W": [[3.0, -1]], "slope": [[1.0, 0], [1, 1]]},
    ),
    picture=picture,
    fast=FastPath(early=lambda params: not params.one_example),
    idea="Each unit of the first layer draws a line, and answers by how far a point is to one side of it. Later "
    "layers mix those answers into curved shapes, and the output is logistic or softmax regression on the last of "
    "them. Backpropagation uses the chain rule to find how every weight affects the cross-entropy J, so that all can "
    "move downhill together.",
    formulas=[
        Formula(r"z_l = W_l a_{l-1} + b_l, \quad a_l = g(z_l)"),
        Formula(r"nJ = \frac{\lambda}{2} \|W\|^2 - \sum_i \log p(y_i | x_i)"),
        Formula(r"\delta_l = g'(z_l) \odot W_{l+1}^T \delta_{l+1}"),
        Formula(r"\partial J / \partial W_l = \delta_l a_{l-1}^T"),
    ],
    things_to_try=[
        "On rings, go from two units to three: it takes three lines to fence in a patch.",
        "Choose the linear activation: however many layers there are, the boundaries are straight.",
        "Show the hidden space and play: the layers move the points until a straight line parts two classes.",
        "Follow one example, and step from the start: values go forward, then gradients come back.",
        "Start from all zeros: the units stay alike, and act as one at best.",
        "On spirals, add a second layer. Then change the seed: another start finds another answer.",
    ],
    layers=[
        REGIONS,
        Layer("Unit lines", id="unit-lines"),
        Layer("Network", id="network"),
        Layer("Loss", id="loss"),
        Layer("Hidden space", on=False, id="hidden-space"),
        SURFACE,
    ],
    example=example.EXAMPLE,
    main_settings=("units", "layers", "activation"),
    main_facts=("training-accuracy", "loss"),
    probabilities=True,
    weight_letter="w",
    invariant_to=("shift", "scale", "stretch"),
)
