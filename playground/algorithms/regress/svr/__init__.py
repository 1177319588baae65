"""Support vector regression."""

from playground.core import REGRESS, Algorithm, Example, Exercise, FastPath, Formula, Layer

from . import fast, fit, picture
from .defaults import require_usable_x
from .params import Params

ALGORITHM = Algorithm(
    id="svr",
    name="Support vector regression",
    task=REGRESS,
    order=55,
    params=Params,
    fit=fit.fit,
    key_function="edges",
    exercise=Exercise(
        {"y": "(n,): the points' heights", "epsilon": "a number: ε, half the tube's height"},
        "(2n,): the signs s\n(2n,): the targets t, which are the values of f(xᵢ) that put yᵢ on that edge",
        {"y": [3.0, 7], "epsilon": 1.0},
    ),
    check=require_usable_x,
    picture=picture,
    fast=FastPath(fit=fast.fit, warm=fast.warm),
    idea="Lays a tube of half-height ε along the points, with ‖w‖ as small as it can, and charges C for each unit by "
    "which a point lies outside. Points inside the tube cost nothing and have no say. Those on its edges or outside "
    "are the support vectors: α pulls the curve up, α* pulls it down, and neither can exceed C.",
    formulas=[
        Formula(r"\min \frac{1}{2} \|w\|^2 + C \sum_i \xi_i"),
        Formula(r"\xi_i = \max(0, |y_i - f(x_i)| - \varepsilon)"),
        Formula(r"f(x) = \sum_i \beta_i \, k(x_i, x) + b"),
        Formula(r"\beta_i = \alpha_i - \alpha_i^*, \quad \sum_i \beta_i = 0"),
        Formula(r"0 \le \alpha_i, \alpha_i^* \le C"),
        Formula(r"k(x, z) = x z", when={"kernel": "linear"}),
        Formula(r"k(x, z) = (1 + x z)^d", when={"kernel": "polynomial"}),
        Formula(r"k(x, z) = \exp(-(x - z)^2 / 2\sigma^2)", when={"kernel": "rbf"}),
    ],
    things_to_try=[
        "Widen ε: fewer points are support vectors.",
        "Move a point about inside the tube: the curve stays put.",
        "Drag a boxed point straight away from the tube: it pulls no harder.",
        "Lower C: the curve flattens, and leaves more points outside.",
    ],
    layers=[
        Layer("Tube", id="tube"),
        Layer("Support vectors", id="support-vectors"),
        Layer("Slack", id="slack"),
        Layer("Loss", on=False, id="loss"),
        Layer("Dual objective", on=False, id="dual-objective"),
    ],
    example=Example("sine", params={"epsilon": 0.35}, layers={"loss": True, "dual-objective": True}, equal=False),
    main_settings=("epsilon", "C", "kernel", "sigma", "degree"),
    main_facts=("support-vectors", "training-rmse"),
    weight_letter="w",
    max_points=5000,
)
