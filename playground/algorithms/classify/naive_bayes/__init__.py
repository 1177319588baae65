"""Naive Bayes."""

import numpy as np

from playground.algorithms.families.generative import LAYERS
from playground.core import CLASSIFY, REGIONS, Algorithm, Example, Exercise, FastPath, Formula, Layer

from . import fast, fit, picture
from .params import BINNED, COUNTED, Params
from .refusals import check

ALGORITHM = Algorithm(
    id="naive-bayes",
    name="Naive Bayes",
    task=CLASSIFY,
    order=30,
    params=Params,
    fit=fit.fit,
    key_function="log_product",
    exercise=Exercise(
        {
            "log_prior": "(K,): log p(c) for each class",
            "log_p": "(features, m, K): log p(xⱼ | c) for each feature, position and class",
        },
        "(m, K): the log of each class's product at each position",
        {"log_prior": [-1.0, -1, -1], "log_p": [[[-1.0, -2, -3]], [[-4, -1, -2]]]},
    ),
    check=check,
    for_categories={"model": "categorical"},
    picture=picture,
    fast=FastPath(field=fast.field),
    idea="Model each feature on its own, then multiply. The naive assumption is conditional independence: within a "
    "class, x₁ tells nothing about x₂. That needs few points, but misses any tilt. For word counts, the assumption is "
    "that each word of a document is drawn independently of the others, given the class.",
    formulas=[
        Formula(r"p(c \mid x) \propto p(c)\, p(x_1 \mid c)\, p(x_2 \mid c)", {"model": ("gaussian", *BINNED["model"])}),
        Formula(r"p(x_j \mid c) = \mathcal{N}(x_j;\ \mu_{cj}, \sigma_{cj}^2)", {"model": "gaussian"}),
        Formula(r"p(x_j \mid c) = \frac{\mathrm{count} + s}{n_c + s \cdot \mathrm{bins}}", {"model": "categorical"}),
        Formula(r"p(x_j > t \mid c) = \frac{\mathrm{count} + s}{n_c + 2s}", {"model": "bernoulli"}),
        Formula(r"\log p(c) + x_1 \log \phi_1 + x_2 \log \phi_2", {"model": "multinomial"}),
        Formula(r"\phi = \frac{\mathrm{count} + s}{\mathrm{words}_c + 2s}", {"model": "multinomial"}),
    ],
    things_to_try=[
        "Tilt the blobs, and show the samples: the ellipses stay upright, and so do the new points.",
        "With many bins, take the smoothing from 0 to 1: the undecided stripes disappear.",
        "With word counts, probe ever longer documents of one mix: the words outweigh the prior.",
    ],
    layers=[
        REGIONS,
        Layer("Distributions", id="distributions"),
        Layer("Ellipses", when={"model": "gaussian"}, id="ellipses"),
        Layer("Bins", when=BINNED, id="bins"),
        Layer("Without smoothing", on=False, when=BINNED, id="without-smoothing"),
        Layer("Counts and smoothing", on=False, when=COUNTED, id="smoothed-counts"),
        Layer("Typical mix", when={"model": "multinomial"}, id="typical-mix"),
        Layer("Sum of logs", on=False, when={"model": "multinomial"}, id="sum-of-logs"),
        *LAYERS,
    ],
    example=Example("blobs", {"noise": 0.4, "seed": 26}, layers={"bayes-rule": True}, probe=(1.6, 0.3)),
    main_settings=("model", "bins", "smoothing", "priors"),
    main_facts=("training-accuracy",),
    probabilities=True,
    snap=lambda points, params: np.maximum(np.round(points), 0) if params.model == "multinomial" else points,
    invariant_to=("shift", "scale", "stretch"),
)
