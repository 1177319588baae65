"""Splines: least squares on basis functions that are smooth at the knots."""

from dataclasses import dataclass

import numpy as np
from numpy.linalg import eigh, lstsq, qr, solve
from numpy.random import Generator

from playground.algorithms.regress.spline.params import Params
from playground.core import Array, Dataset, Step, Steps

ONE_BY_ONE = 8  # how many basis functions get a step of their own


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Spline"]:
    x, y = data.x, data.y
    if params.method == "knots":
        knots = np.unique(params.places[:, 0])
        knots = knots[(x.min() < knots) & (knots < x.max())]
        for k in range(len(knots) + 1):
            spline = regression_spline(x, y, knots[:k], params.degree)
            yield Step(spline, kind="knot" if k else "polynomial")
    else:
        # Minimise ‖y − Bθ‖² + λ∫f″². In this basis BᵀB = I, and ∫f″² is
        # Σⱼ θⱼ² roughnessⱼ. So least squares is Bᵀy, and λ shrinks each θⱼ.
        basis, B = natural_splines(x)
        shares = basis.shares(params.penalty)
        theta = shares * (B.T @ y)
        for k in range(2, min(len(theta), ONE_BY_ONE) + 1):
            so_far = Spline(basis, theta[:k], df=shares[:k].sum())
            yield Step(so_far, kind="shrink" if k > 2 else "line")
        spline = Spline(basis, theta, df=shares.sum())
    yield Step(spline, kind="end")


def regression_spline(
    x: Array, y: Array, knots: Array, degree: int
) -> "Spline":
    """θ minimises ‖y − Bθ‖²."""
    edges = np.r_[x.min(), knots, x.max()]
    B = b_splines(x, edges, degree)
    # Each row of B sums to 1, so the mean can be set aside and put back.
    theta, _, rank, _ = lstsq(B, y - y.mean(), rcond=1e-10)
    return Spline(BSplines(edges, degree), theta + y.mean(), df=float(rank))


def b_splines(x: Array, edges: Array, degree: int) -> Array:
    """B[i, j] = Bⱼ(xᵢ), by the Cox–de Boor recursion.

    t is the edges, with each end repeated `degree` more times.
    At degree 0, Bⱼ is 1 from tⱼ up to tⱼ₊₁, and 0 elsewhere. An x at or
    beyond an end counts as in the nearest piece that has any width.
    At degree p, Bⱼ ← wⱼ Bⱼ + (1 − wⱼ₊₁) Bⱼ₊₁,
    where wⱼ = (x − tⱼ)/(tⱼ₊ₚ − tⱼ), or 0 if that divides by 0.
    """
    t = np.pad(edges, degree, mode="edge")
    piece = edges[1:-1].searchsorted(x, side="right")
    B = np.zeros((len(x), len(t) - 1))
    B[np.arange(len(x)), degree + piece] = 1
    for p in range(1, degree + 1):
        span = t[p:] - t[:-p]
        w = (x[:, None] - t[:-p]) / np.where(span > 0, span, np.inf)
        B = w[:, :-1] * B[:, :-1] + (1 - w[:, 1:]) * B[:, 1:]
    return B


def natural_splines(x: Array) -> tuple["NaturalSplines", Array]:
    """The Demmler–Reinsch basis, with a knot at every x, and its values B.

    A natural cubic spline is a line + Σᵢ cᵢ |x − xᵢ|³/12, where c is at
    right angles to every line. Its roughness ∫f″² is cᵀKc.
    """
    K = cubics(x, knots=x)
    # Two columns of Q span the lines. The rest are at right angles to them.
    Q, R = qr(np.c_[np.ones(len(x)), x - x.min()], mode="complete")
    lines, bends = Q[:, :2], Q[:, 2:]
    # Among the bends, an eigenvector of K has the roughness 1 / eigenvalue.
    d, V = eigh(bends.T @ K @ bends)
    rounding = 1e-16 * len(x) * np.ptp(x) ** 3  # a repeated x gives d = 0
    kept = np.flatnonzero(d > rounding)[::-1]  # the smoothest first
    B = np.c_[lines, bends @ V[:, kept]]
    B *= np.copysign(1, B[x.argmax()])  # signs are free: end each above 0
    roughness = np.r_[0, 0, 1 / d[kept]]
    # Find the c and the line that carry each column between the points.
    c = B * roughness
    line = solve(R[:2], lines.T @ B - lines.T @ K @ c)
    return NaturalSplines(x, line, c, roughness), B


def cubics(x: Array, knots: Array) -> Array:
    """|x − knot|³/12 for each pair, carried on straight beyond the knots."""
    inside = np.clip(x, knots.min(), knots.max())[:, None]
    r, beyond = inside - knots, x[:, None] - inside
    return np.abs(r) * r * (r + 3 * beyond) / 12


@dataclass(frozen=True)
class BSplines:
    edges: Array  # the least x, the knots, and the greatest x
    degree: int

    def weighted(self, x: Array, theta: Array) -> Array:
        return b_splines(x, self.edges, self.degree) @ theta


@dataclass(frozen=True)
class NaturalSplines:
    knots: Array
    line: Array  # column j is Bⱼ's line: its height at the least x, its slope
    c: Array  # column j is Bⱼ's cᵢ
    roughness: Array  # ∫Bⱼ″²

    def shares(self, penalty: float) -> Array:
        """How much of its least-squares weight each basis function keeps."""
        return 1 / (1 + penalty * self.roughness)

    def weighted(self, x: Array, theta: Array) -> Array:
        """A short θ uses only the first, smoothest basis functions."""
        k = len(theta)
        line, c = self.line[:, :k] @ theta, self.c[:, :k] @ theta
        straight = np.c_[np.ones(len(x)), x - self.knots.min()] @ line
        return straight + cubics(x, self.knots) @ c


@dataclass(frozen=True)
class Spline:
    basis: BSplines | NaturalSplines
    theta: Array
    df: float  # degrees of freedom: the trace of the matrix from y to f(x)

    def predict(self, x: Array) -> Array:
        """f(x) = Σⱼ θⱼ Bⱼ(x)"""
        return self.basis.weighted(x, self.theta)
