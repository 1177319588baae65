"""The parts of each exponential family, in symbols and in numbers."""

import math

import numpy as np

from playground.algorithms.regress.glm.fit import response
from playground.algorithms.regress.glm.refusals import nearest_allowed
from playground.core import Array, Table, Working, number
from playground.core.wording import from_log
from playground.plotting.curves import bracketed

PARTS = ("b(y)", "T(y)", "a(η)", "Link", "Mean a′(η)")
WRITTEN = {
    "gaussian": ("exp(−y²/2)/√(2π)", "y", "η²/2", "identity: η = μ", "μ = η"),
    "bernoulli": ("1", "y", "log(1 + exp η)", "logit: η = log(μ/(1 − μ))", "μ = 1/(1 + exp(−η))"),
    "poisson": ("1/y!", "y", "exp η", "log: η = log μ", "μ = exp η"),
}
LARGEST_WORKED = 1e4
"""Beyond this η or y, the parts are too large to read, and cancel."""


def family_working(name: str) -> Working:
    table = Table(("Part", name.title()), list(zip(PARTS, WRITTEN[name], strict=True)), id="family")
    unit = ["This takes σ = 1, which has no effect on θ."] if name == "gaussian" else []
    return Working("The exponential family", ["p(y; η) = b(y) exp(η T(y) − a(η))", table, *unit])


def parts_working(name: str, eta: float, height: float) -> list[str]:
    """The family's parts in numbers, at the allowed y nearest to a height."""
    y = float(nearest_allowed(np.array([height]), name)[0])
    if not max(abs(y), abs(eta)) < LARGEST_WORKED:
        return []
    log_b, a = _log_base(name, y), float(log_partition(np.array(eta), name))
    return [
        f"At y = {number(y)}{', taking σ = 1' if name == 'gaussian' else ''}: "
        f"b(y) = {from_log(log_b)}, T(y) = {number(y)} and a(η) = {number(a, 4)}.",
        f"b(y) exp(η T(y) − a(η)) = {from_log(log_b + eta * y - a)}",
    ]


def _log_base(name: str, y: float) -> float:
    """log b(y)"""
    if name == "gaussian":
        return -(y * y + math.log(2 * math.pi)) / 2
    return 0.0 if name == "bernoulli" else -math.lgamma(y + 1)


def log_partition(eta: Array, name: str) -> Array:
    """a(η)"""
    if name == "gaussian":
        return eta**2 / 2
    return np.logaddexp(0, eta) if name == "bernoulli" else response(eta, name)


def poisson_probabilities(counts: Array, mean: float) -> Array:
    if mean > 1e7:  # the exact form cancels here, and the Gaussian is as good
        return np.exp(-((counts - mean) ** 2) / (2 * mean)) / math.sqrt(2 * math.pi * mean)
    log_factorials = np.array([math.lgamma(each + 1) for each in counts])
    return np.exp(counts * math.log(max(mean, 1e-300)) - mean - log_factorials)


def mean_working(name: str, eta: float, mean: float, sigma: float) -> list[str]:
    """From the score to the distribution, in numbers."""
    if name == "gaussian":
        return [f"μ = η = {number(mean, 4)}", f"y is Gaussian round μ, with σ = {number(sigma)}."]
    if name == "bernoulli":
        rest = response(np.array([-eta]), name)[0]
        chance = f"1 − {number(rest)}" if 0 < rest < 1e-3 else number(mean)
        return [f"μ = 1/(1 + exp(−{bracketed(eta, 4)})) = {chance}", f"So P(y = 1) = {chance}."]
    likeliest = np.floor(mean)
    chance = number(poisson_probabilities(np.array([likeliest]), mean)[0])
    return [
        f"μ = exp({number(eta, 4)}) = {number(mean, 4)}",
        f"The likeliest count is {number(likeliest)}, with probability {chance}.",
    ]
