"""The perceptron."""

from playground.algorithms.families.polynomial_scores.fast import linear_field
from playground.core import CLASSIFY, REGIONS, Algorithm, Example, Exercise, FastPath, Formula, Layer

from . import fast, fit, picture
from .params import Params

ALGORITHM = Algorithm(
    id="perceptron",
    name="Perceptron",
    task=CLASSIFY,
    order=60,
    params=Params,
    fit=fit.fit,
    key_function="update",
    exercise=Exercise(
        {
            "theta": "(classes, terms): the weights, a row for each class. With two classes, only theta[1] changes",
            "x": "(terms,): the features of the mistaken point",
            "y": "a number: its true class",
            "guess": "a number: the class h(x) that it was taken for",
            "alpha": "a number: the learning rate",
        },
        "(classes, terms): the new weights, in a new array",
        {"theta": [[0.0, 0, 0], [1, 2, 0]], "x": [1.0, 3, -2], "y": 0, "guess": 1, "alpha": 1},
    ),
    picture=picture,
    fast=FastPath(field=linear_field, fit=fast.fit, needed=fast.needed),
    idea="Visit the points in turn. A right answer changes nothing; a wrong one brings an update, which adds the "
    "point's features to the weights, or subtracts them. With more classes, the true class's weights gain and the "
    "guessed one's lose. It stops only if the classes are separable, at whichever separating hyperplane it finds "
    "first.",
    formulas=[
        Formula(r"h(x) = 1 \text{ if } \theta^T \phi(x) \geq 0, \text{ else } 0"),
        Formula(r"\theta \leftarrow \theta + \alpha \, (y - h(x)) \, \phi(x)"),
    ],
    things_to_try=[
        "Step through two separate blobs: one update for each mistake, then silence.",
        "Flip one label deep inside a blob: it never settles.",
        "From θ = 0, change α: the weights scale, and the boundary stays where it is.",
        "Change the seed: another order of visits usually ends at another line.",
    ],
    layers=[
        REGIONS,
        Layer("Old boundary", id="old-boundary"),
        Layer("Weight vector", when={"degree": 1}, id="weight-vector"),
        Layer("Scores", id="scores"),
        Layer("Errors", id="errors"),
        Layer("Lift", on=False, when={"degree": 2}, id="lift"),
    ],
    example=Example("blobs", {"classes": 2, "size": 50, "noise": 0.5, "seed": 51}),
    main_settings=("init", "learning_rate", "degree"),
    main_facts=("training-accuracy", "mistakes-so-far"),
)
