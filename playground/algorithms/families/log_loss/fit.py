"""The log loss and its curvature. Phi, Y and P have a column a point."""

import numpy as np

from playground.algorithms.families.log_loss import Work
from playground.core import Array


def cross_entropy(Z: Array, Y: Array) -> float:
    """−(1/n) Σᵢ log p(yᵢ|xᵢ), from the scores Z = θᵀφ."""
    Z = Z - Z.max(axis=0)
    own = np.einsum("kn,kn->n", Z, Y)
    # Σₖ exp(zₖ) − 1, in a way that keeps a loss of 10⁻²⁰ accurate.
    excess = np.einsum("kn,kn->n", np.exp(Z), 1 - Y) + np.expm1(own)
    return float((np.log1p(excess) - own).sum()) / len(own)


def error(P: Array, Y: Array) -> Array:
    """P − Y. For the true class, p − 1 would round to 0, so it is found
    from the wrong classes' probabilities."""
    wrong = P - P * Y
    return wrong - Y * wrong.sum(axis=0)


def hessian(P: Array, Phi: Array, L: Array) -> Work[Array]:
    """Hⱼₖ = (1/n) Σᵢ pⱼ(δⱼₖ − pₖ) φφᵀ + δⱼₖL, for the classes j and k."""
    K, (d, n) = len(P), Phi.shape
    if K == 2:
        B = (P[0] * P[1] * Phi) @ Phi.T / n  # the mean of h(1 − h) φφᵀ
        return np.array([[B + L, -B], [-B, B + L]]).swapaxes(1, 2)
    H = np.zeros((K * d, K * d))
    size = min(16384, 10**8 // H.size)
    for i in range(0, n, size):
        A = (P[:, None, i : i + size] * Phi[:, i : i + size]).reshape(
            K * d, -1
        )
        H -= A @ A.T
        yield None
    H, k = H.reshape(K, d, K, d) / n, np.arange(K)
    # 1 − pₖ is the other classes' sum, which does not round to 0.
    H[k, :, k] = 0
    H[k, :, k] = L - H.sum(axis=2)
    return H
