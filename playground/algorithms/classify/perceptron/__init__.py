"""The perceptron."""

from dataclasses import dataclass

from playground.algorithms.families.log_loss import Verdict
from playground.algorithms.families.polynomial_scores import degree_parameter, terms_parameter
from playground.algorithms.families.polynomial_scores.fit import PolynomialScores
from playground.core import CLASSIFY, REGIONS, Algorithm, Example, FastPath, Formula, Layer, flag, integer, real


@dataclass(frozen=True)
class Params:
    learning_rate: float | None = real(
        None,
        low=1e-6,
        high=1e6,
        none="Auto",
        log=True,
        slider=(0.01, 100),
        label="Learning rate α",
        help="From θ = 0 it only scales the weights, and apart from rounding moves no boundary. So Auto is 1.",
    )
    epochs: int | None = integer(
        None,
        low=1,
        high=100_000,
        none="Auto",
        log=True,
        slider=(1, 1000),
        label="Most epochs",
        help="Passes over the points. Auto gives up early if no boundary can separate the classes.",
    )
    degree: int = degree_parameter()
    terms: str = terms_parameter()
    shuffle: bool = flag(True, label="Shuffle", help="Visit the points in one random order, not that of their rows.")


def may_continue(params: Params, verdict: Verdict, epochs: int, mistakes: int) -> bool:
    """With epochs on Auto, it is patient only if the classes are separable."""
    return epochs < params.epochs if params.epochs else mistakes < (10_000 if verdict == "separable" else 100)


from . import fit, picture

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
