"""The log loss, its curvature, and when to stop lowering it."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from playground.algorithms.families.descent.fit import Descent
from playground.algorithms.families.log_loss.by_hand import InTurn
from playground.algorithms.families.log_loss.params import Params
from playground.algorithms.families.polynomial_scores.fit import (
    PolynomialScores,
)
from playground.core import Array, Dataset, Step
from playground.numerics import LogLoss, powers_up_to

SHORTEST_STRIDE = 2.0**-40  # of Newton's step
BLOWN_UP = 1e12  # a J beyond this has diverged


def cost(loss: LogLoss, theta: Array) -> tuple[float, float]:
    """J = −(1/n) Σᵢ log p(yᵢ|xᵢ) + (λ/2n) Σⱼ₌₁ θⱼ², and its first term."""
    Z = theta @ loss.Phi
    surprise = np.logaddexp.reduce(Z - (Z * loss.Y).sum(axis=0))  # −log p
    cross_entropy, w = float(surprise.mean()), theta @ loss.ridge
    return cross_entropy + float(np.vdot(w, w)) / 2, cross_entropy


def hessian(P: Array, Phi: Array, L: Array) -> Array:
    """H[j, :, k] = (1/n) Σᵢ pⱼ(δⱼₖ − pₖ) φφᵀ + δⱼₖL, for classes j and k."""
    (K, n), d = P.shape, len(Phi)
    H = np.zeros((K, d, K, d))
    for j in range(K):
        for k in range(j):
            H[j, :, k] = H[k, :, j] = -(P[j] * P[k] * Phi) @ Phi.T / n
    for j in range(K):
        H[j, :, j] = L - H[j].sum(axis=1)  # 1 − pⱼ is the sum of the others
    return H


def solve(H: Array, g: Array) -> Array:
    """d = H⁻¹g, with the first class's row held at 0."""
    d, A = np.zeros_like(g), H[1:, :, 1:].reshape(g[1:].size, -1)
    A = A + np.diag(1e-14 * A.diagonal() + 1e-300)  # so it is not singular
    d[1:] = np.linalg.solve(A, g[1:].ravel()).reshape(d[1:].shape)
    return np.nan_to_num(d).clip(-1e100, 1e100)  # Far out, H is almost 0.


def line_search(loss: LogLoss, theta: Array, d: Array, J: float) -> float:
    """1, halved until θ − αd costs no more than J."""
    alpha, limit = 1.0, J * (1 + 1e-14)
    while cost(loss, theta - alpha * d)[0] > limit and alpha > SHORTEST_STRIDE:
        alpha /= 2
    return alpha


def set_up(data: Dataset, params: Params, baseline: bool) -> Any:
    """The scaled features, the plan of the updates, and the best answer.
    A small gradient may only mean a narrow valley, so descent is judged
    against that answer. Newton's method needs none."""
    given = data, powers_up_to(params.degree, params.terms), params.penalty
    loss = yield from LogLoss.of(*given, baseline)
    is_newton, by_hand = params.solver == "newton", params.init == "manual"
    if is_newton and not by_hand:
        return loss, Descent(1.0, params.iterations or 200), None
    best = yield from loss.minimum()
    scaling = "standard" if params.standardise and not by_hand else "none"
    loss = yield from LogLoss.of(*given, baseline, scaling)
    if is_newton:
        return loss, Descent(1.0, params.iterations or 200), best

    # H is never above this bound, so a batch step cannot raise J.
    steepest = 1 / 4 if baseline and len(loss.Y) == 2 else 1 / 2
    bound = steepest * loss.Phi @ loss.Phi.T / len(data) + loss.L
    alpha, last = 1 / np.linalg.eigvalsh(bound)[-1], 5000
    size, half_life = None, np.inf
    if params.solver == "sgd":
        alpha, last = 0.5 / np.trace(bound), 20_000
        size, half_life = 1, 200 if params.decay else np.inf
    last = params.iterations or (1000 if "separable" in best.verdict else last)
    alpha = params.learning_rate or float(alpha)
    plan = InTurn if by_hand and size else Descent
    return loss, plan(alpha, last, size, half_life), best


def has_converged(J: float, best: Any, params: Params) -> bool:
    if params.solver == "sgd" and not params.decay:
        return False  # With a fixed α, being near is mere luck.
    slack = 1e-3 if params.solver == "sgd" else 1e-7
    return best.verdict == "minimum" and best.loss * (1 + slack) >= J


def is_over(model: Any, n: int, params: Params, gain: float) -> bool:
    """Newton's method ends when its gain gᵀd is tiny, when no step helps,
    or when J is so small that the classes must be separable."""
    J, (t, _, alpha, _) = model.J, model.update
    if t == model.descent.last or J > BLOWN_UP:
        return True
    if params.solver != "newton":
        return has_converged(J, model.best, params)
    is_parted = not params.penalty and min(1e-6, 0.5 / n) > J
    return gain <= 1e-11 * J or alpha == SHORTEST_STRIDE or is_parted


class Update(NamedTuple):
    t: int
    before: Array  # θ before it
    alpha: float
    rows: Any  # the points that it used


@dataclass(frozen=True, eq=False)
class Trained(PolynomialScores):
    J: float
    cross_entropy: float  # J without the penalty
    descent: Descent
    best: Any  # the lowest `loss` and the `verdict`, once they are known
    update: Update | None = None
    last_rise: int = 0  # the latest update that raised J

    def logits(self, X: Array) -> Array:
        return self.linear_scores(X)

    def predict(self, X: Array) -> Array:
        return self.linear_scores(X).argmax(axis=1)

    def moved(
        self, loss: LogLoss, theta: Array, costs: tuple, update: Update
    ) -> Any:
        """The model after an update. It holds θ as the weights of phi."""
        (J, cross_entropy), (t, before, alpha, rows) = costs, update
        update = Update(t, before @ loss.to_phi, alpha, rows)
        rise = t if self.J * (1 + 1e-9) < J else self.last_rise
        return type(self)(
            self.phi, theta @ loss.to_phi, J, cross_entropy, self.descent,
            self.best, update, rise,
        )  # fmt: skip

    def step(self, kind: str, **ending: Any) -> Step:
        t, w = self.update.t if self.update else 0, self.coefficients[:, 1:]
        sizes = {"loss": self.J, "norm": math.hypot(*w.flat)}
        return Step(self, kind=kind, iteration=t, metrics=sizes, **ending)
