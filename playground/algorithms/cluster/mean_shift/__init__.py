"""Mean shift."""

from dataclasses import replace

from playground.core import CLUSTER, SURFACE, Algorithm, Example, Exercise, FastPath, Formula, Layer

from . import example, fast, fit, picture
from .params import Params

ALGORITHM = Algorithm(
    id="mean-shift",
    name="Mean shift",
    task=CLUSTER,
    order=50,
    params=Params,
    fit=fit.fit,
    key_function="shift",
    exercise=Exercise(
        {"Y": "(m, 2): the climbers", "X": "(n, 2): the points", "h": "a number: the bandwidth"},
        "(m, 2): where each climber moves to",
        {"Y": [[1.0, 3], [0, 0]], "X": [[0.0, 0], [2, 0]], "h": 1.0},
    ),
    picture=picture,
    fast=FastPath(field=fast.field, fit=fast.fit, needed=fast.needed, warm=fast.warm),
    example=Example(example.points, params={"bandwidth": 0.8}),
    main_settings=("bandwidth",),
    main_facts=("modes", "moving", "shifts"),
    idea="A climber starts on each point, and moves again and again to the mean of the points, weighted by a Gaussian "
    "kernel round itself. Each shift goes uphill on the kernel density estimate. Points whose climbers reach the same "
    "peak, or mode, form a cluster. The bandwidth decides how many there are.",
    formulas=[
        Formula(r"w_i = e^{-\|y - x_i\|^2 / 2h^2}"),
        Formula(r"y \leftarrow m(y) = \frac{\sum_i w_i x_i}{\sum_i w_i}"),
        Formula(r"m(y) - y = h^2 \, \nabla \log p(y)"),
    ],
    things_to_try=[
        "Raise h until the modes run together, and lower it until stray points are modes of their own.",
        "Probe on each side of a basin's edge: the two paths part at a pass between the peaks.",
        "Compare it with the kernel density at the same h: the modes are its peaks.",
    ],
    layers=[
        Layer("Paths", id="paths"),
        Layer("Basins", id="basins"),
        Layer("Contours", id="contours"),
        replace(SURFACE, on=True),
    ],
    uses_distance=True,
    max_points=5000,
)
