"""Decision tree."""

from playground.core import CLASSIFY, REGIONS, Algorithm, Example, Exercise, FastPath, Formula, Layer

from . import fast, fit, picture
from .params import Params

ALGORITHM = Algorithm(
    id="tree",
    name="Decision tree",
    task=CLASSIFY,
    order=100,
    params=Params,
    fit=fit.fit,
    key_function="best_split",
    exercise=Exercise(
        {
            "X": "(n, d): the points in the leaf, where n is 2 or more",
            "Y": "(n, K): Y[i, k] is 1 if point i is of class k, and otherwise 0",
            "criterion": 'a text: "gini" or "entropy", to pass to impurity(counts, criterion)',
            "min_leaf": "a number: the fewest points that each side may have",
        },
        "a number: j, the column of X to ask about\n"
        "a number: t, halfway between two neighbouring values\n"
        "a number: the gain, or -np.inf if no cut is allowed",
        {
            "X": [[0.0, 1], [2, 7], [4, 3], [6, 5]],
            "Y": [[1.0, 0], [0, 1], [1, 0], [0, 1]],
            "criterion": "gini",
            "min_leaf": 1,
        },
    ),
    picture=picture,
    fast=FastPath(field=fast.field, fit=fast.fit, needed=fast.needed),
    idea="Ask the yes-or-no question about one feature that most lowers the impurity, then do the same on each side. "
    "With entropy, that fall is the information gain. Every leaf is a rectangle that predicts its commonest class. "
    "Each choice is greedy: it never looks ahead.",
    formulas=[
        Formula(r"I = 1 - \sum_k p_k^2", when={"criterion": "gini"}),
        Formula(r"I = -\sum_k p_k \log_2 p_k", when={"criterion": "entropy"}),
        Formula(r"\text{gain} = I - \frac{n_L}{n} I_L - \frac{n_R}{n} I_R"),
    ],
    things_to_try=[
        "Part two classes along a diagonal: the tree needs a staircase.",
        "Put one point deep inside the other class: it gets a rectangle of its own. Then raise the leaf size.",
        "Try XOR: the first cut gains almost nothing, so it seldom lands in the middle.",
    ],
    layers=[
        REGIONS,
        Layer("Cuts", id="cuts"),
        Layer("Newest split", id="newest-split"),
        Layer("Diagram", id="diagram"),
        Layer("Gains", on=False, id="gains"),
    ],
    example=Example("moons", {"noise": 0.45, "seed": 5}, params={"max_depth": 3}),
    main_settings=("max_depth", "criterion"),
    main_facts=("training-accuracy", "leaves"),
    probabilities=True,
    invariant_to=("shift", "scale", "stretch"),
)
