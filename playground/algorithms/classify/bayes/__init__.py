"""Bayes by counting."""

from playground.algorithms.families.generative import LAYERS
from playground.core import CLASSIFY, REGIONS, Algorithm, Example, Exercise, FastPath, Formula, Layer

from . import example, fast, fit, picture
from .params import Params

ALGORITHM = Algorithm(
    id="bayes",
    name="Bayes by counting",
    task=CLASSIFY,
    order=20,
    params=Params,
    fit=fit.fit,
    key_function="likelihood",
    exercise=Exercise(
        {
            "counts": "(rows, columns, K): each cell's points of each class",
            "s": "a number: the smoothing",
        },
        "(rows, columns, K): p(cell | c). Each class's shares sum to 1",
        {"counts": [[[3, 0], [0, 2]]], "s": 1.0},
    ),
    picture=picture,
    fast=FastPath(field=fast.field),
    idea="Cut the plane into cells and count. A class's likelihood is the share of its points that fall in the cell; "
    "multiply by its prior, and the largest product wins. An empty cell gives no evidence and stays undecided, "
    "unless smoothing fills it. A tied cell is plain grey.",
    formulas=[
        Formula(r"p(c \mid x) = \frac{p(c)\, p(x \mid c)}{\sum_j p(j)\, p(x \mid j)}"),
        Formula(r"p(x \mid c) = \frac{\mathrm{count} + s}{n_c + s \cdot \mathrm{cells}}"),
    ],
    things_to_try=[
        "Probe a mixed cell, then raise the loser's prior until the cell changes hands.",
        "Raise the bins: the fit gets finer, but ever more cells are empty.",
        "Add smoothing: empty cells get a posterior, from the priors and the class sizes alone.",
        "Compare with binned naive Bayes, which needs far fewer counts.",
    ],
    layers=[
        REGIONS,
        Layer("Bins", id="bins"),
        Layer("Counts", id="counts"),
        Layer("Counts and smoothing", on=False, id="smoothed-counts"),
        *LAYERS,
    ],
    example=Example(
        example.twenty_points, params={"bins": 3}, layers={"bayes-rule": True}, probe=(2.75, 2.9), equal=False
    ),
    main_settings=("bins", "smoothing", "priors"),
    main_facts=("training-accuracy", "empty-cells"),
    probabilities=True,
    invariant_to=("shift", "scale", "stretch"),
)
