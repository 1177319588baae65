"""The loss on one dataset, with its features scaled so that the solvers keep their precision."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from playground.algorithms.families.log_loss import Verdict, Work
from playground.algorithms.families.log_loss.fit import cross_entropy
from playground.core import Array, Dataset
from playground.numerics.monomials import Monomials, Powers

Scaling: TypeAlias = Literal["none", "standard", "white"]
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
    verdict: Verdict = "unknown"


@dataclass(frozen=True, eq=False)
class LogLoss:
    """(Σ −log p(yᵢ|xᵢ) + λ/2 ‖w‖²) / n, where w is in axis units however the solver's features are scaled."""

    basis: Monomials
    to_basis: Array
    """`theta @ to_basis` are the weights of the basis."""
    Phi: Array
    """(terms, n) features, as the solver sees them."""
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
        cls, data: Dataset, powers: Powers, penalty: float = 0.0, scaling: Scaling = "white", baseline: bool = True
    ) -> "Work[LogLoss]":
        """`standard` centres and scales each feature. `white` also decorrelates them, which Newton's steps ignore."""
        basis = Monomials.plain(powers) if scaling == "none" else Monomials.around(data.points, powers)
        features, to_basis = basis.at(data.points), np.eye(len(powers))
        # Without a penalty the ridge has no columns, which spares every product with it.
        ridge = math.sqrt(penalty / len(data)) * basis.expansion[:, 1:] if penalty else to_basis[:, :0]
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
        return cls(basis, to_basis, features, truth, ridge, ridge @ ridge.T, baseline)

    def origin(self) -> Position:
        chance = math.log(len(self.Y))
        return Position(np.zeros((len(self.Y), len(self.Phi))), chance, chance)

    def at(self, theta: Array) -> Position:
        if len(theta) == 2 and self.Phi.shape[1] <= FEW:
            data_loss = float(np.logaddexp(0, (theta[1] - theta[0]) @ self.against).sum()) / self.Phi.shape[1]
        else:
            data_loss = cross_entropy(theta @ self.Phi, self.Y)
        weights = theta @ self.ridge
        return Position(theta, data_loss, data_loss + float(np.vdot(weights, weights)) / 2)

    @cached_property
    def against(self) -> Array:
        """Of two classes, the features signed so that θ gives the log-odds against each point's own."""
        return self.Phi * (self.Y[0] - self.Y[1])

    def safe_rate(self, stochastic: bool) -> float:
        """One over a bound on the curvature, so that a batch step cannot raise the loss. SGD gets less."""
        steepest = 0.25 if self.baseline and len(self.Y) == 2 else 0.5
        bound = steepest * self.Phi @ self.Phi.T / self.Phi.shape[1] + self.L
        return float(0.5 / np.trace(bound) if stochastic else 1 / np.linalg.eigvalsh(bound)[-1])

    def solve(self, H: Array, g: Array) -> Array:
        """H⁻¹g."""
        if not self.baseline:
            # Adding one vector to every row of θ changes no probability. So solve for the differences from the
            # first row, under the penalty that they bear once the rows are centred.
            H = H - self.L[:, None, :] / len(H)
        direction = np.zeros(g.shape)
        direction[1:] = solved(H[1:, :, 1:], g[1:].ravel()).reshape(len(H) - 1, -1)
        return direction if self.baseline else direction - direction.mean(axis=0)


def solved(curvature: Array, gradient: Array) -> Array:
    """H⁻¹g, with the diagonal raised by a hair so that a flat direction cannot make H singular."""
    matrix = curvature.flatten()
    diagonal = matrix[:: len(gradient) + 1]
    diagonal += 1e-14 * diagonal + 1e-300
    return np.linalg.solve(matrix.reshape(len(gradient), -1), gradient)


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
