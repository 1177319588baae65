"""The settings, with their defaults and limits."""

from dataclasses import dataclass

from playground.algorithms.families.smo import KERNELS
from playground.algorithms.regress.svr.defaults import plain_cost, usual_cost, usual_epsilon, usual_sigma
from playground.core import choice, integer, real, width
from playground.numerics.distances import rounded, spread


@dataclass(frozen=True)
class Params:
    kernel: str = choice(
        KERNELS, default="rbf", label="Kernel", help="How alike two x count as. It decides the curve's possible shapes."
    )
    degree: int = integer(
        2, low=1, high=10, when={"kernel": "polynomial"}, label="Degree d", help="The highest power in the curve."
    )
    C: float = width(
        usual_cost,
        follows=("kernel", "degree"),
        tolerance=3,
        slider=(1 / 100, 1000),
        unit=plain_cost,
        label="Cost C",
        help="The price of each unit of slack ξ, the distance outside the tube. No point can pull harder than C.",
    )
    epsilon: float = real(
        None,
        auto=usual_epsilon,
        settles=True,
        tolerance=1.5,
        low=0,
        high=1e30,
        log=True,
        slider=(1 / 20, 10),
        unit=lambda data, _: rounded(spread(data.y) / 4),
        label="Tube ε",
        help="Half the tube's height, in the units of y. A residual of up to ε costs nothing. Auto is a little "
        "under the noise.",
    )
    sigma: float = width(
        usual_sigma,
        tolerance=1.5,
        slider=(1 / 100, 20),
        unit=lambda data, _: rounded(spread(data.x) / 2),
        when={"kernel": "rbf"},
        label="Width σ",
        help="How far along x a point's influence reaches. Auto is the length scale that a Gaussian process would "
        "choose. scikit-learn's gamma is γ = 1/2σ².",
    )
