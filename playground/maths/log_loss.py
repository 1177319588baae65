"""The loss of logistic and softmax regression, its derivatives, and whether it has a minimum at all."""

import math
from collections.abc import Generator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np

from playground.core import Array, Dataset
from playground.numerics.monomials import Monomials, Powers

T = TypeVar("T")
Work: TypeAlias = Generator[None, None, T]
"""A calculation that yields None wherever the fit can be dropped."""

Scaling: TypeAlias = Literal["none", "standard", "white"]
Verdict: TypeAlias = Literal["unknown", "minimum", "separable", "partly separable"]

NEWTON_LIMIT = 200
SHORTEST_STRIDE = 2.0**-40
_FLOPS_BETWEEN_YIELDS = 100_000_000


def finished(work: Work[T]) -> T:
    while True:
        try:
            next(work)
        except StopIteration as end:
            return end.value


def softmax(scores: Array) -> Array:
    """Probabilities from scores, with the classes along the first axis."""
    shares = scores - scores.max(axis=0)
    np.exp(shares, out=shares)
    shares /= shares.sum(axis=0)
    return shares


@dataclass(frozen=True, eq=False)
class Position:
    """A θ with one row a class, and what the loss is doing there. Losses and gradients are means over the points."""

    theta: Array
    data_loss: float
    loss: float
    """With the penalty."""
    gradient: Array
    probabilities: Array
    """(classes, n)"""
    stride: float = 1.0
    """The share of Newton's step that was taken to get here."""
    verdict: Verdict = "unknown"


@dataclass(frozen=True, eq=False)
class LogLoss:
    """(Σ −log p(yᵢ|xᵢ) + λ/2 ‖w‖²) / n, where w is in axis units however the solver's features are scaled."""

    basis: Monomials
    to_basis: Array
    """`theta @ to_basis` are the weights of the basis."""
    features: Array
    """(terms, n), as the solver sees them."""
    truth: Array
    """(classes, n), 1 at each point's class and 0 elsewhere."""
    ridge: Array
    """The penalty's share of the mean loss is ½‖theta @ ridge‖²."""
    baseline: bool
    """The first class's scores are held at 0."""

    @classmethod
    def of(
        cls, data: Dataset, powers: Powers, penalty: float = 0.0, scaling: Scaling = "white", baseline: bool = True
    ) -> "Work[LogLoss]":
        """`standard` centres and scales each feature. `white` also decorrelates them, which Newton's steps ignore."""
        basis = Monomials.plain(powers) if scaling == "none" else Monomials.around(data.points, powers)
        features, to_basis = basis.at(data.points), np.eye(len(powers))
        ridge = math.sqrt(penalty / len(data)) * basis.expansion[:, 1:]
        yield None
        if scaling != "none":
            to_basis[1:, 0] = -features[1:].mean(axis=1)
            features[1:] += to_basis[1:, :1]
            # A point's curvature is at most ¼, so the penalty counts four times beside a feature's variance.
            variances = np.einsum("tn,tn->t", features, features) / len(data)
            varies = variances > 1e-28
            sizes = np.where(varies, np.sqrt(variances + 4 * (ridge**2).sum(axis=1)), np.inf)[:, None]
            features, ridge, to_basis = features / sizes, ridge / sizes, to_basis / sizes
        if scaling == "white":
            turn = yield from _whitening(features, ridge)
            features, ridge, to_basis = turn @ features, turn @ ridge, turn @ to_basis
        truth = (data.labels == np.arange(len(data.classes))[:, None]).astype(float)
        return cls(basis, to_basis, features, truth, ridge, baseline)

    @property
    def size(self) -> int:
        return self.features.shape[1]

    @cached_property
    def penalised(self) -> bool:
        return bool(self.ridge.any())

    @cached_property
    def _stiffness(self) -> Array:
        return self.ridge @ self.ridge.T

    @cached_property
    def _others(self) -> Array:
        return 1 - self.truth

    def origin(self) -> Position:
        return self.at(np.zeros((len(self.truth), len(self.features))))

    def at(self, theta: Array) -> Position:
        scores = theta @ self.features
        scores -= scores.max(axis=0)
        shares = np.exp(scores)
        # Summing the wrong classes' shares keeps a loss of 10⁻²⁰ accurate, where 1 − p would round to 0.
        errors = shares * self._others
        wrong, own_score = errors.sum(axis=0), np.einsum("kn,kn->n", scores, self.truth)
        excess = wrong + np.expm1(own_score)
        data_loss = float((np.log1p(excess) - own_score).sum()) / self.size
        totals = 1 + excess
        errors -= self.truth * wrong
        errors /= totals
        shares /= totals
        weights = theta @ self.ridge
        gradient = errors @ self.features.T / self.size + weights @ self.ridge.T
        if self.baseline:
            gradient[0] = 0
        return Position(theta, data_loss, data_loss + float(np.vdot(weights, weights)) / 2, gradient, shares)

    def point_gradient(self, theta: Array, row: int) -> Array:
        """One point's gradient, with its share of the penalty. Their mean is the gradient."""
        features = self.features[:, row]
        gradient = (softmax(theta @ features) - self.truth[:, row])[:, None] * features
        if self.penalised:
            gradient += theta @ self._stiffness
        if self.baseline:
            gradient[0] = 0
        return gradient

    def safe_rate(self, stochastic: bool) -> float:
        """One over a bound on the curvature, so that a batch step cannot raise the loss. SGD gets less."""
        steepest = 0.25 if self.baseline and len(self.truth) == 2 else 0.5
        bound = steepest * self.features @ self.features.T / self.size + self._stiffness
        return float(0.5 / np.trace(bound) if stochastic else 1 / np.linalg.eigvalsh(bound)[-1])

    def hessian(self, here: Position) -> Work[Array]:
        """(classes, terms, classes, terms)"""
        classes, terms = here.theta.shape
        if classes == 2:
            block = (here.probabilities.prod(axis=0) * self.features) @ self.features.T / self.size
            own = block + self._stiffness
            return np.array([[own, -block], [-block, own]]).swapaxes(1, 2)
        products = np.zeros((classes * terms, classes * terms))
        chunk = min(16384, _FLOPS_BETWEEN_YIELDS // products.size)
        for start in range(0, self.size, chunk):
            rows = slice(start, start + chunk)
            weighted = (here.probabilities[:, None, rows] * self.features[:, rows]).reshape(classes * terms, -1)
            products -= weighted @ weighted.T
            yield None
        blocks, each = products.reshape(classes, terms, classes, terms) / self.size, np.arange(classes)
        # p(1 − p) is p times the other classes' sum, which does not cancel when p is nearly 1.
        blocks[each, :, each] = 0
        blocks[each, :, each] = self._stiffness - blocks.sum(axis=2)
        return blocks

    def newton_direction(self, here: Position) -> Work[Array]:
        """H⁻¹∇J."""
        blocks = yield from self.hessian(here)
        if not self.baseline:
            # Adding one vector to every row of θ changes no probability. So solve for the differences from the
            # first row, under the penalty that they bear once the rows are centred.
            blocks = blocks - self._stiffness[:, None, :] / len(blocks)
        gradient = here.gradient[1:].ravel()
        matrix = blocks[1:, :, 1:].reshape(len(gradient), -1)
        matrix = matrix + np.diag(1e-14 * matrix.diagonal() + 1e-300)
        direction = np.zeros_like(here.theta)
        direction[1:] = np.linalg.solve(matrix, gradient).reshape(len(blocks) - 1, -1)
        return direction if self.baseline else direction - direction.mean(axis=0)

    def downhill(self, here: Position, direction: Array) -> Work[Position]:
        """Newton's step, halved until the loss falls, with what it reveals about the minimum."""
        promised, stride = float(np.vdot(here.gradient, direction)), 1.0
        there = self.at(here.theta - direction)
        yield None
        while there.loss > here.loss * (1 + 1e-14) and stride > SHORTEST_STRIDE:
            yield None
            stride /= 2
            there = self.at(here.theta - stride * direction)
        verdict: Verdict = "unknown"
        if not self.penalised and there.loss < min(1e-6, 0.5 / self.size):
            verdict = "separable"  # a single point on the wrong side would cost log 2
        elif promised <= 1e-11 * here.loss:
            endless = not self.penalised and (yield from self._flattens_out(here, direction))
            verdict = "partly separable" if endless else "minimum"
        return replace(there, stride=stride, verdict=verdict)

    def _flattens_out(self, here: Position, direction: Array) -> Work[bool]:
        """Whether a loss that has stopped falling only levels off towards infinity, and has no minimum."""
        # Near a minimum the steps shrink to nothing. Otherwise each still adds 1 or more to some point's log-odds.
        if np.abs(self._margins(direction)[here.probabilities > 1e-30]).max() > 0.5:
            return True
        if here.probabilities.min() > 1e-12:
            return False
        # Or those points are already too sure to be felt. Then part of θ lies where the loss is flat, and more of
        # that part would harm no point.
        blocks = yield from self.hessian(here)
        free = (here.theta[1:] - here.theta[0]).ravel()
        curvatures, directions = np.linalg.eigh(blocks[1:, :, 1:].reshape(len(free), -1))
        flat = directions[:, curvatures < 1e-13]
        part = np.zeros_like(here.theta)
        part[1:] = (flat @ (free @ flat)).reshape(len(part) - 1, -1)
        margins = self._margins(part)
        return bool(margins.max() > 1 and margins.min() > -1e-3)

    def _margins(self, theta: Array) -> Array:
        """(classes, n): how far each point's own score is above each class's."""
        scores = theta @ self.features
        return np.einsum("kn,kn->n", scores, self.truth) - scores

    def lowest(self) -> Work[Position]:
        """Where Newton's method ends."""
        here = self.origin()
        for _ in range(NEWTON_LIMIT):
            here = yield from self.downhill(here, (yield from self.newton_direction(here)))
            if here.verdict != "unknown" or here.stride == SHORTEST_STRIDE:
                break
        return here


def separation(data: Dataset, powers: Powers) -> Work[Verdict]:
    """Whether polynomials with these powers can part all the classes, only some of the points, or none."""
    loss = yield from LogLoss.of(data, powers)
    return (yield from loss.lowest()).verdict


def _whitening(features: Array, ridge: Array) -> Work[Array]:
    """Combinations of the features that are orthonormal, penalty included. Redundant ones are left out."""
    size = features.shape[1]
    triangle: Any = 2 * math.sqrt(size) * ridge.T
    for start in range(0, size, 4096):
        triangle = np.linalg.qr(np.vstack([triangle, features[:, start : start + 4096].T]), mode="r")
        yield None
    _, lengths, directions = np.linalg.svd(triangle, full_matrices=False)
    kept = lengths > (1e-14 if ridge.any() else 1e-10) * lengths[0]
    turn = directions[kept] * (math.sqrt(size) / lengths[kept, None])
    # Along the penalty's own axes, rounding in a heavily penalised direction cannot swamp a nearly free one.
    return np.linalg.svd(turn @ ridge)[0].T @ turn if ridge.any() else turn
