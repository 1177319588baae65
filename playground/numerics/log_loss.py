"""Where the log loss of a linear classifier is lowest, and whether it has a minimum at all.

This is Newton's method with every safeguard, for any size of data. The algorithms are judged against it.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from playground.core import Array, Dataset
from playground.numerics.exponentials import softmax
from playground.numerics.monomials import Monomials, Powers
from playground.numerics.work import Work, finished

SHORTEST_STRIDE = 2.0**-40
FEW = 500
"""Up to this many points, one call that is slow for each point beats several quick ones."""


class Position(NamedTuple):
    """A θ with one row a class, and the mean loss there."""

    theta: Array
    data_loss: float
    loss: float
    """With the penalty."""
    stride: float = 1.0
    """The share of Newton's step that was taken to get here."""
    verdict: Literal["unknown", "minimum", "separable", "partly separable"] = "unknown"

    @property
    def is_final(self) -> bool:
        return self.verdict != "unknown" or self.stride == SHORTEST_STRIDE


@dataclass(frozen=True, eq=False)
class LogLoss:
    """(Σ −log p(yᵢ|xᵢ) + λ/2 ‖w‖²) / n, where w is in axis units however the features are scaled.

    Its fields, `of` and `minimum` are public.
    """

    phi: Monomials
    to_phi: Array
    """`theta @ to_phi` are the weights of `phi`."""
    Phi: Array
    """(terms, n) scaled features."""
    Y: Array
    """(classes, n), 1 at each point's class and 0 elsewhere."""
    ridge: Array
    """The penalty's share of the mean loss is ½‖theta @ ridge‖²."""
    L: Array
    """The penalty's Hessian: λ/n, in the units of Phi."""
    baseline: bool
    """The first class's scores are held at 0."""

    @classmethod
    def of(
        cls, data: Dataset, powers: Powers, penalty: float = 0.0, baseline: bool = True, scaling: str = "white"
    ) -> "Work[LogLoss]":
        """The scaling is "none", "standard" to centre and scale each feature, or "white" to decorrelate them too."""
        phi = Monomials.plain(powers) if scaling == "none" else Monomials.around(data.points, powers)
        features, to_phi = phi.at(data.points), np.eye(len(powers))
        # Without a penalty the ridge has no columns, which spares every product with it.
        ridge = math.sqrt(penalty / len(data)) * phi.expansion[:, 1:] if penalty else to_phi[:, :0]
        yield None
        if scaling != "none":
            to_phi[1:, 0] = -features[1:].mean(axis=1)
            features[1:] += to_phi[1:, :1]
            # A point's curvature is at most ¼, so the penalty counts four times beside a feature's variance.
            variances = np.einsum("tn,tn->t", features, features) / len(data)
            varies = variances > 1e-28
            sizes = np.where(varies, np.sqrt(variances + 4 * (ridge**2).sum(axis=1)), np.inf)[:, None]
            features, ridge, to_phi = features / sizes, ridge / sizes, to_phi / sizes
        if scaling == "white":
            turn = yield from _whitening(features, ridge)
            features, ridge, to_phi = turn @ features, turn @ ridge, turn @ to_phi
        truth = (data.labels == np.arange(len(data.classes))[:, None]).astype(float)
        return cls(phi, to_phi, features, truth, ridge, ridge @ ridge.T, baseline)

    def minimum(self, start: Array | None = None, steps: int = 200) -> Work[Position]:
        """The `theta`, `loss` and `verdict` where Newton's method ends. It is surest with the "white" scaling."""
        for found in self.newton(start, steps):
            if found:
                end = found
            else:
                yield None
        return end

    def newton(self, start: Array | None, steps: int) -> Iterator[Position | None]:
        origin = Position(np.zeros((len(self.Y), len(self.Phi))), math.log(len(self.Y)), math.log(len(self.Y)))
        here = origin if start is None else self.at(start)
        for _ in range(steps):
            gradient, direction = yield from self._gradient_and_direction(here.theta)
            here = yield from _downhill(self, here, gradient, direction)
            yield here
            if here.is_final:
                return

    def at(self, theta: Array) -> Position:
        if len(theta) == 2 and self.Phi.shape[1] <= FEW:
            data_loss = float(np.logaddexp(0, (theta[1] - theta[0]) @ self._against).sum()) / self.Phi.shape[1]
        else:
            data_loss = _cross_entropy(theta @ self.Phi, self.Y)
        weights = theta @ self.ridge
        return Position(theta, data_loss, data_loss + float(np.vdot(weights, weights)) / 2)

    @cached_property
    def _against(self) -> Array:
        """Of two classes, the features signed so that θ gives the log-odds against each point's own."""
        return self.Phi * (self.Y[0] - self.Y[1])

    def _gradient_and_direction(self, theta: Array) -> Work[tuple[Array, Array]]:
        """∇J and H⁻¹∇J."""
        (g, d), n = np.zeros((2, *theta.shape)), self.Phi.shape[1]
        if self.baseline and len(theta) == 2:
            A = self._against
            odds = np.exp(np.minimum(np.maximum(theta[1] @ A, -600), 600))
            right = 1 / (1 + odds)
            wrong = odds * right
            g[1] = A @ wrong / n + theta[1] @ self.L
            d[1] = _solved((A * (wrong * right)) @ A.T / n + self.L, g[1])
            return g, d
        P = softmax(theta @ self.Phi, axis=0)
        g = _error(P, self.Y) @ self.Phi.T / n + theta @ self.L
        H = yield from _hessian(P, self.Phi, self.L)
        if not self.baseline:
            # Adding one vector to every row of θ changes no probability. So solve for the differences from the
            # first row, under the penalty that they bear once the rows are centred.
            H = H - self.L[:, None, :] / len(H)
        d[1:] = _solved(H[1:, :, 1:], g[1:].ravel()).reshape(len(H) - 1, -1)
        return g, d if self.baseline else d - d.mean(axis=0)


def separation(data: Dataset, powers: Powers) -> str:
    """Whether polynomials with these powers can part all the classes, only some of the points, or none."""
    return finished(finished(LogLoss.of(data, powers)).minimum()).verdict


def _cross_entropy(Z: Array, Y: Array) -> float:
    """−(1/n) Σᵢ log p(yᵢ|xᵢ), from the scores Z = θᵀφ."""
    Z = Z - Z.max(axis=0)
    own = np.einsum("kn,kn->n", Z, Y)
    # Σₖ exp(zₖ) − 1, in a way that keeps a loss of 10⁻²⁰ accurate.
    excess = np.einsum("kn,kn->n", np.exp(Z), 1 - Y) + np.expm1(own)
    return float((np.log1p(excess) - own).sum()) / len(own)


def _error(P: Array, Y: Array) -> Array:
    """P − Y. For the true class, p − 1 would round to 0, so it is found from the wrong classes' probabilities."""
    wrong = P - P * Y
    return wrong - Y * wrong.sum(axis=0)


def _hessian(P: Array, Phi: Array, L: Array) -> Work[Array]:
    """Hⱼₖ = (1/n) Σᵢ pⱼ(δⱼₖ − pₖ) φφᵀ + δⱼₖL, for the classes j and k."""
    K, (d, n) = len(P), Phi.shape
    if K == 2:
        B = (P[0] * P[1] * Phi) @ Phi.T / n  # the mean of h(1 − h) φφᵀ
        return np.array([[B + L, -B], [-B, B + L]]).swapaxes(1, 2)
    H = np.zeros((K * d, K * d))
    size = min(16384, 10**8 // H.size)
    for i in range(0, n, size):
        A = (P[:, None, i : i + size] * Phi[:, i : i + size]).reshape(K * d, -1)
        H -= A @ A.T
        yield None
    H, k = H.reshape(K, d, K, d) / n, np.arange(K)
    # 1 − pₖ is the other classes' sum, which does not round to 0.
    H[k, :, k] = 0
    H[k, :, k] = L - H.sum(axis=2)
    return H


def _solved(curvature: Array, gradient: Array) -> Array:
    """H⁻¹g, with the diagonal raised by a hair so that a flat direction cannot make H singular."""
    matrix = curvature.flatten()
    diagonal = matrix[:: len(gradient) + 1]
    diagonal += 1e-14 * diagonal + 1e-300
    return np.linalg.solve(matrix.reshape(len(gradient), -1), gradient)


def _downhill(loss: LogLoss, here: Position, gradient: Array, direction: Array) -> Work[Position]:
    """Newton's step, halved until the loss falls, with what it reveals about the minimum."""
    promised, stride = float(np.vdot(gradient, direction)), 1.0
    there = loss.at(here.theta - direction)
    yield None
    while there.loss > here.loss * (1 + 1e-14) and stride > SHORTEST_STRIDE:
        yield None
        stride /= 2
        there = loss.at(here.theta - stride * direction)
    verdict: Any = "unknown"
    penalised = loss.ridge.any()
    if not penalised and there.loss < min(1e-6, 0.5 / loss.Phi.shape[1]):
        verdict = "separable"  # a single point on the wrong side would cost log 2
    elif promised <= 1e-11 * here.loss:
        endless = not penalised and (yield from _flattens_out(loss, here, direction))
        verdict = "partly separable" if endless else "minimum"
    return Position(there.theta, there.data_loss, there.loss, stride, verdict)


def _flattens_out(loss: LogLoss, here: Position, direction: Array) -> Work[bool]:
    """Whether a loss that has stopped falling only levels off towards infinity, and has no minimum."""
    P = softmax(here.theta @ loss.Phi, axis=0)
    # Near a minimum the steps shrink to nothing. Otherwise each still adds 1 or more to some point's log-odds.
    if np.abs(_margins(loss, direction)[P > 1e-30]).max() > 0.5:
        return True
    if P.min() > 1e-12:
        return False
    # Or those points are already too sure to be felt. Then part of θ lies where the loss is flat, and more of
    # that part would harm no point.
    blocks = yield from _hessian(P, loss.Phi, loss.L)
    free = (here.theta[1:] - here.theta[0]).ravel()
    curvatures, directions = np.linalg.eigh(blocks[1:, :, 1:].reshape(len(free), -1))
    flat = directions[:, curvatures < 1e-13]
    part = np.zeros_like(here.theta)
    part[1:] = (flat @ (free @ flat)).reshape(len(part) - 1, -1)
    margins = _margins(loss, part)
    return bool(margins.max() > 1 and margins.min() > -1e-3)


def _margins(loss: LogLoss, theta: Array) -> Array:
    """(classes, n): how far each point's own score is above each class's."""
    scores = theta @ loss.Phi
    return np.einsum("kn,kn->n", scores, loss.Y) - scores


def _whitening(features: Array, ridge: Array) -> Work[Array]:
    """Combinations of the features that are orthonormal, penalty included. Redundant ones are left out."""
    size = features.shape[1]
    if not ridge.size:
        # The Gram matrix squares the condition number, so it serves only features that are far from redundant.
        squares, axes = np.linalg.eigh(features @ features.T / size)
        if squares[0] > 1e-4 * squares[-1]:
            return (axes / np.sqrt(squares)).T
    triangle: Any = 2 * math.sqrt(size) * ridge.T
    for start in range(0, size, 4096):
        triangle = np.linalg.qr(np.vstack([triangle, features[:, start : start + 4096].T]), mode="r")
        yield None
    _, lengths, directions = np.linalg.svd(triangle, full_matrices=False)
    kept = lengths > (1e-14 if ridge.any() else 1e-10) * lengths[0]
    turn = directions[kept] * (math.sqrt(size) / lengths[kept, None])
    # Along the penalty's own axes, rounding in a heavily penalised direction cannot swamp a nearly free one.
    return np.linalg.svd(turn @ ridge)[0].T @ turn if ridge.any() else turn
