"""DBSCAN."""

from playground.core import CLUSTER, Algorithm, Example, Exercise, FastPath, Formula, Layer

from . import example, fast, fit, picture
from .params import Params

ALGORITHM = Algorithm(
    id="dbscan",
    name="DBSCAN",
    task=CLUSTER,
    order=40,
    params=Params,
    fit=fit.fit,
    key_function="expand",
    exercise=Exercise(
        {
            "X": "(n, 2): the points",
            "frontier": "(f,): the rows of the core points to search from",
            "c": "(n,): each point's cluster so far, or NOISE, which is −1",
            "eps": "a number: ε. neighbours(P, Q, eps) tells which pairs are that close",
        },
        "(r,): the rows that join the cluster, in rising order",
        {"X": [[0.0, 0], [1, 0], [3, 0], [1, 1], [9, 0]], "frontier": [1], "c": [0, 0, -1, -1, -1], "eps": 2.0},
    ),
    picture=picture,
    fast=FastPath(field=fast.field, fit=fast.fit, needed=fast.needed),
    example=Example(example.points, params={"eps": 0.65, "min_points": 5}),
    main_settings=("eps", "min_points"),
    main_facts=("clusters", "noise"),
    idea="A core point has at least m points within ε, itself included. A cluster starts at one and spreads to all "
    "within ε of it, and on from each core point that it meets. Other points that it reaches are its border, and those "
    "that no cluster reaches are noise. Clusters can take any shape, and their number is not set beforehand.",
    formulas=[
        Formula(r"N(p) = \{q : \|p - q\| \leq \varepsilon\}"),
        Formula(r"p \text{ is core if } |N(p)| \geq m"),
    ],
    things_to_try=[
        "Shrink ε until the clusters crumble into noise, then raise it until they merge.",
        "Draw a dense trail of points between two clusters: one bridge makes them one.",
        "Probe a ringed point: its circle holds too few points, but one of them is a core point.",
        "Put two tight blobs close together and a loose one apart: one ε may not suit them all.",
    ],
    layers=[Layer("Reach", id="reach"), Layer("Links", id="links"), Layer("Radius needed", id="k-distance")],
    uses_distance=True,
)
