"""The settings, with their defaults and limits."""

import math
from dataclasses import dataclass

from playground.algorithms.families.polynomial_scores import (
    degree_parameter, init_parameter, start_parameter, terms_parameter, unless_by_hand,
)  # fmt: skip
from playground.core import Array, choice, flag, integer, real

DESCENT = {"solver": ("batch", "sgd")}


@dataclass(frozen=True)
class Params:
    solver: str = choice(
        {"newton": "Newton", "batch": "Batch", "sgd": "SGD"},
        label="Solver",
        help="Newton's method uses the Hessian. Descent follows the gradient of all the points, or of one.",
    )
    degree: int = degree_parameter()
    terms: str = terms_parameter()
    penalty: float = real(
        0.0,
        low=0,
        high=1e9,
        log=True,
        slider=(1e-3, 1e3),
        label="Regularisation λ",
        help="Adds the L2 penalty (λ/2)Σθⱼ² to the summed loss, with θ in axis units and the intercept θ₀ free. "
        "scikit-learn's C is 1/λ.",
    )
    init: str = init_parameter(
        "By hand, nothing is standardised, SGD takes the points in the order of their rows, and Newton's steps are "
        "never shortened."
    )
    start: Array = start_parameter(math.inf, "Each class but the first has a row.")
    learning_rate: float | None = real(
        None,
        low=1e-12,
        high=1e6,
        none="Auto",
        log=True,
        slider=(1e-3, 100),
        when=DESCENT,
        by_hand=True,
        label="Learning rate α",
        help="Each step is α times the gradient. Auto chooses it from the loss's greatest curvature.",
    )
    iterations: int | None = integer(
        None,
        low=1,
        high=1_000_000,
        none="Auto",
        log=True,
        slider=(1, 20_000),
        label="Most steps",
        help="Stop here if it has not converged. A step of SGD uses one point.",
    )
    decay: bool = flag(
        None,
        auto=unless_by_hand,
        when={"solver": "sgd"},
        label="Decay the rate",
        help="SGD settles only if its steps shrink. Unless you set it, it is off by hand.",
    )
    standardise: bool = flag(
        True,
        when={**DESCENT, "init": "zeros"},
        label="Standardise",
        help="Descend on centred, scaled features. The optimum is the same, and is usually reached sooner.",
    )


@dataclass(frozen=True)
class SoftmaxParams(Params):
    start: Array = start_parameter(0, "Each class has a row.")
