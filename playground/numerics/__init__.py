"""Mathematics that unrelated algorithms share. A `fit.py` and a plug-in may use the names below."""

from playground.numerics.distances import squared_distances
from playground.numerics.exponentials import log_sum_exp, softmax
from playground.numerics.gaussians import is_singular, log_densities, normal_log_densities
from playground.numerics.log_loss import LogLoss
from playground.numerics.monomials import Monomials, powers_up_to

__all__ = [
    "LogLoss", "Monomials", "is_singular", "log_densities", "log_sum_exp", "normal_log_densities", "powers_up_to",
    "softmax", "squared_distances",
]  # fmt: skip
