"""The settings, with their defaults and limits."""

from dataclasses import dataclass

from playground.algorithms.families.polynomial_scores import degree_parameter, terms_parameter
from playground.core import choice, flag, integer, real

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
        help="Adds the L2 penalty (λ/2)‖w‖² to the summed loss, with w in axis units and the intercept free. "
        "scikit-learn's C is 1/λ.",
    )
    learning_rate: float | None = real(
        None,
        low=1e-12,
        high=1e6,
        none="Auto",
        log=True,
        slider=(1e-3, 100),
        when=DESCENT,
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
        True, when={"solver": "sgd"}, label="Decay the rate", help="SGD settles only if its steps shrink."
    )
    standardise: bool = flag(
        True,
        when=DESCENT,
        label="Standardise",
        help="Descend on centred, scaled features. The optimum is the same, and is usually reached sooner.",
    )
