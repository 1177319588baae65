"""What logistic and softmax regression share. They differ in whether the first class is a baseline."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Literal, TypeAlias, TypeVar

import numpy as np

from playground.algorithms.families.polynomial_scores import degree_parameter, terms_parameter
from playground.core import CannotFit, Dataset, Offer, choice, flag, integer, real
from playground.numerics.monomials import Monomials, powers_up_to

T = TypeVar("T")
Work: TypeAlias = Generator[None, None, T]
"""A calculation that yields None wherever the fit can be dropped."""
Verdict: TypeAlias = Literal["unknown", "minimum", "separable", "partly separable"]
NO_MAXIMUM = ("separable", "partly separable")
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


def require_precision(data: Dataset, params: Params) -> None:
    """Far from the origin, the penalised weights of high powers cancel by more digits than a float has."""
    basis = Monomials.around(data.points, powers_up_to(params.degree, params.terms))
    if np.abs(basis.centre / basis.scale).max() ** (params.degree - 1) > 1e12:
        raise CannotFit(
            f"The points are too far from the origin to regularise at degree {params.degree}. "
            "Standardise the axes, or lower the degree.",
            Offer("Remove the regularisation", params={"penalty": 0.0}, id="remove-penalty"),
        )
