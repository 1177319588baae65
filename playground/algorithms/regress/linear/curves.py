"""Between a θ and the polynomial that it stands for."""

from playground.algorithms.families.polynomials.basis import Polynomial
from playground.algorithms.regress.linear.surface import Features
from playground.core import Array


def polynomial_of(phi: Features, theta: Array) -> Polynomial:
    """θᵀφ(x)"""
    coefficients = theta / phi.deviations
    coefficients[0] -= coefficients @ phi.means
    return Polynomial(coefficients, phi.centre, phi.scale)


def theta_of(phi: Features, polynomial: Polynomial) -> Array:
    """The θ for which θᵀφ(x) is this polynomial."""
    coefficients = polynomial.about(phi.centre, phi.scale).coefficients
    theta = coefficients * phi.deviations
    theta[0] += coefficients @ phi.means
    return theta
