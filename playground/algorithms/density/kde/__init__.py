"""Kernel density estimation."""

from playground.core import DENSITY, SURFACE, Algorithm, Example, Exercise, FastPath, Formula, Layer

from . import example, fast, fit, picture
from .params import Params

ALGORITHM = Algorithm(
    id="kde",
    name="Kernel density",
    task=DENSITY,
    order=10,
    params=Params,
    fit=fit.fit,
    key_function="log_kernels",
    exercise=Exercise(
        {"Q": "(m, 2): the positions asked about", "X": "(n, 2): the points", "h": "a number: the bandwidth"},
        "(m, n): the logs, with a row for each position",
        {"Q": [[0.0, 0]], "X": [[0.0, 0], [2, 0]], "h": 1.0},
    ),
    picture=picture,
    fast=FastPath(field=fast.field, fit=fast.fit, needed=fast.needed, warm=fast.warm),
    example=Example(example.points, params={"bandwidth": 0.6}),
    main_settings=("bandwidth", "outliers"),
    main_facts=("outliers", "kernels", "left-out"),
    idea="Put a Gaussian kernel of width h on each point, with 1/n of the mass, and add them up. The sum is a density "
    "that can take any shape. A small h gives a spike on each point, and a large h blurs the groups together. Where "
    "the density is under a threshold, a point is called an outlier.",
    formulas=[
        Formula(r"p(x) = \frac{1}{n} \sum_i K_h(x - x_i)"),
        Formula(r"K_h(u) = \frac{1}{2 \pi h^2} \, e^{-\|u\|^2 / 2h^2}"),
        Formula(r"x \text{ is an outlier if } p(x) < \tau"),
    ],
    things_to_try=[
        "Play from the start, and watch the kernels add up in the slice.",
        "Shrink h: the training log p soars, while the leave-one-out log p collapses.",
        "Add a few points beside an outlier: together they stop being unusual.",
        "Erase the strays: the threshold flags its share all the same.",
    ],
    layers=[
        Layer("Shading", id="shading"),
        Layer("Contours", id="contours"),
        Layer("Outliers", id="outliers"),
        Layer("Kernels", on=False, id="kernels"),
        Layer("Slice", id="slice"),
        SURFACE,
    ],
    uses_distance=True,
    max_points=5000,
)
