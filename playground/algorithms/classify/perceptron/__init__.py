"""The perceptron."""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.families.log_loss import Verdict
from playground.algorithms.families.polynomial_scores import degree_parameter, terms_parameter
from playground.algorithms.families.polynomial_scores.fit import PolynomialScores
from playground.core import (
    CLASSIFY, REGIONS, Algorithm, Dataset, Example, FastPath, Formula, Layer, flag, integer, real,
)  # fmt: skip
from playground.numerics.monomials import Monomials, powers_up_to

TRIAL = 150
"""How many points a trial on the plain features takes, and how many mistakes it may make."""


def would_crawl(data: Dataset, params: "Params") -> bool:
    """Whether the units are far from standard, and a short trial fails. Set epochs or order ask for the textbook."""
    if params.epochs or not params.shuffle or np.count_nonzero(data.class_counts) < 2:
        return False
    if np.linalg.cond(Monomials.around(data.points, powers_up_to(1)).expansion) < (100 if params.degree == 1 else 30):
        return False
    # Sorted first, so that the order of the rows plays no part.
    rows = np.random.default_rng(0).permutation(np.argsort(data.x + np.pi * data.y)[:: len(data) // TRIAL + 1])
    Phi, y = Monomials.plain(powers_up_to(params.degree, params.terms)).at(data.points[rows]).T, data.labels[rows]
    theta, i = np.zeros((len(data.classes), Phi.shape[1])), -1
    for _ in range(TRIAL):
        if not (found := fit.next_mistake(theta, Phi, y, i + 1) or fit.next_mistake(theta, Phi, y, 0)):
            return False
        i, guess = found
        theta = fit.update(theta, Phi[i], y[i], guess, 1.0)
    return True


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
    standardise: bool = flag(
        None, auto=would_crawl, label="Standardise",
        help="Learn on centred, scaled coordinates. Unless it, the epochs or the order are set, it is on where the "
        "units would make learning crawl.",
    )  # fmt: skip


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
