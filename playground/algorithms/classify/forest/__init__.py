"""Random forest."""

from dataclasses import dataclass

from playground.algorithms.families.trees import depth_limit
from playground.core import CLASSIFY, REGIONS, Algorithm, Example, FastPath, Formula, Layer, integer


@dataclass(frozen=True)
class Params:
    trees: int = integer(100, low=1, high=500, slider=(1, 200), label="Trees", help="How many trees vote.")
    max_depth: int | None = depth_limit()
    features: int = integer(
        1,
        low=1,
        high=2,
        label="Features per split",
        help="With 1, each split may use just one feature, drawn at random. With 2 it takes the better: plain bagging.",
    )


from . import fast, fit, picture

ALGORITHM = Algorithm(
    id="forest",
    name="Random forest",
    task=CLASSIFY,
    order=110,
    params=Params,
    fit=fit.fit,
    key_function="vote",
    picture=picture,
    fast=FastPath(field=fast.field, fit=fast.fit, needed=fast.needed, early=lambda params: True),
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
