"""Support vector machine."""

from playground.core import CLASSIFY, REGIONS, SURFACE, Algorithm, Example, Exercise, FastPath, Formula, Layer

from . import fast, fit, picture
from .params import Params
from .units import require_usable_powers

ALGORITHM = Algorithm(
    id="svm",
    name="Support vector machine",
    task=CLASSIFY,
    order=90,
    params=Params,
    fit=fit.fit,
    key_function="update_pair",
    exercise=Exercise(
        {
            "y": "(n,): each point's class, as +1 or −1",
            "C": "a number: the most that an α may be",
            "alpha": "(n,): the α so far",
            "i": "a number: the index of the pair's first point",
            "j": "a number: the index of its second",
            "gap": "a number: Eⱼ − Eᵢ, the difference between their errors",
            "eta": "a number: η = Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ, which is above 0",
        },
        "(n,): the new α, in a new array. One that reaches 0 or C must equal it exactly\na number: the δ that was used",
        {"y": [1.0, -1, 1], "C": 5.0, "alpha": [1.0, 3, 2], "i": 0, "j": 1, "gap": 6.0, "eta": 2.0},
    ),
    check=require_usable_powers,
    picture=picture,
    fast=FastPath(field=fast.field, fit=fast.fit, warm=fast.warm),
    idea="Finds the hyperplane with the maximum margin, the widest street between two classes, and charges C times "
    "the hinge loss ξ of each point that strays into the margin or beyond. Only the support vectors matter: delete "
    "any other point and the decision boundary stays put. With more classes, each gets a machine against the rest, "
    "and the largest score wins.",
    formulas=[
        Formula(r"\min \frac{1}{2} \|w\|^2 + C \sum_i \xi_i"),
        Formula(r"\xi_i = \max(0, 1 - y_i f(x_i))"),
        Formula(r"f(x) = \sum_i \alpha_i y_i \, k(x_i, x) + b"),
        Formula(r"\max \sum_i \alpha_i - \frac{1}{2} \sum_{i,j} \alpha_i \alpha_j y_i y_j k_{ij}"),
        Formula(r"0 \le \alpha_i \le C, \quad \sum_i \alpha_i y_i = 0"),
        Formula(r"k(x, z) = x \cdot z", when={"kernel": "linear"}),
        Formula(r"k(x, z) = (1 + x \cdot z)^d", when={"kernel": "polynomial"}),
        Formula(r"k(x, z) = \exp(-\|x - z\|^2 / 2\sigma^2)", when={"kernel": "rbf"}),
    ],
    things_to_try=[
        "Lower C to 0.1: the margin widens.",
        "Shrink σ: the regions break into islands.",
        "Delete a plain point, then a support vector.",
        "Put one class in a ring round the other, and choose the polynomial kernel: a plane cuts the 3-D surface.",
        "With a linear kernel and a large C, drag a hull's corner towards the other class.",
    ],
    layers=[
        REGIONS,
        Layer("Margins", id="margins"),
        Layer("Support vectors", id="support-vectors"),
        Layer("Convex hulls", when={"kernel": "linear"}, id="convex-hulls"),
        Layer("Margin width", on=False, when={"kernel": "linear"}, id="margin-width"),
        Layer("Slack", on=False, id="slack"),
        Layer("Each against the rest", on=False, id="one-against-rest"),
        SURFACE,
        Layer("Lift", on=False, when={"kernel": "polynomial", "degree": 2}, id="lift"),
        Layer("Dual objective", on=False, id="dual-objective"),
    ],
    example=Example("moons", params={"C": 10}, layers={"surface": True}),
    main_settings=("C", "kernel", "sigma", "degree"),
    main_facts=("margin-width", "support-vectors", "training-accuracy"),
    weight_letter="w",
    uses_distance=True,
    max_points=5000,
)
