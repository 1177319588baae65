"""Random forest."""

from playground.core import CLASSIFY, REGIONS, Algorithm, Example, Exercise, FastPath, Formula, Layer

from . import fast, fit, picture
from .params import Params

ALGORITHM = Algorithm(
    id="forest",
    name="Random forest",
    task=CLASSIFY,
    order=110,
    params=Params,
    fit=fit.fit,
    key_function="vote",
    exercise=Exercise(
        {
            "votes": "(n, B): the class, from 0 to K − 1, that each tree gives each point",
            "K": "a number: how many classes there are",
        },
        "(n, K): each class's share of each point's votes",
        {"votes": [[0, 0, 1, 0], [2, 1, 1, 2]], "K": 3},
    ),
    picture=picture,
    fast=FastPath(field=fast.field, fit=fast.fit, early=lambda params: True),
    idea="Grow each tree on a bootstrap sample, n points drawn with replacement, and let each split use only a random "
    "feature. The trees overfit in different ways, so their vote has less variance than any one of them. Each leaves "
    "out about 37% of the points, which gives validation for free: the out-of-bag error.",
    formulas=[
        Formula(r"\hat{y} = \arg\max_k \sum_{b=1}^{B} [T_b(x) = k]"),
        Formula(r"P(\text{left out}) = (1 - \frac{1}{n})^n \approx 0.37"),
    ],
    things_to_try=[
        "Play from the first tree: each one is jagged, but the vote settles.",
        "Hold out points, and compare their error with the out-of-bag error.",
        "Allow both features per split: the trees grow more alike.",
    ],
    layers=[
        REGIONS,
        Layer("Some trees", on=False, id="some-trees"),
        Layer("Newest tree", id="newest-tree"),
        Layer("Its sample", id="bootstrap-sample"),
        Layer("Its cuts", on=False, id="newest-cuts"),
        Layer("Leaves at the probe", on=False, id="probe-leaves"),
        Layer("Error curve", id="error-curve"),
    ],
    example=Example("moons", {"noise": 0.5, "seed": 5}, layers={"some-trees": True}),
    main_settings=("trees", "max_depth"),
    main_facts=("training-accuracy", "out-of-bag-error"),
    probabilities=True,
    invariant_to=("shift", "scale", "stretch"),
)
