"""The perceptron."""

from playground.algorithms.families.polynomial_scores.fit import PolynomialScores
from playground.core import CLASSIFY, REGIONS, Algorithm, Example, FastPath, Formula, Layer

from . import fit, picture
from .params import Params

ALGORITHM = Algorithm(
    id="perceptron",
    name="Perceptron",
    task=CLASSIFY,
    order=60,
    params=Params,
    fit=fit.fit,
    key_function="update",
    picture=picture,
    fast=FastPath(field=PolynomialScores.linear_field),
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
        "Change α: the weights scale, and the boundary stays where it is.",
        "Change the seed: another order of visits usually ends at another line.",
    ],
    layers=[
        REGIONS,
        Layer("Old boundary", id="old-boundary"),
        Layer("Weight vector", when={"degree": 1}, id="weight-vector"),
        Layer("Errors", id="errors"),
        Layer("Lift", on=False, when={"degree": 2}, id="lift"),
    ],
    example=Example("blobs", {"classes": 2, "size": 50, "noise": 0.5, "seed": 51}),
    main_settings=("epochs", "degree", "learning_rate"),
    main_facts=("training-accuracy", "mistakes-so-far"),
)
