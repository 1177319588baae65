"""Splines: least squares on basis functions that are smooth at the knots."""

from dataclasses import dataclass

import numpy as np
from numpy.linalg import eigh, lstsq, qr, solve
from numpy.random import Generator

from playground.algorithms.regress.spline.params import ONE_BY_ONE, Params, require_two_places  # fmt: skip
from playground.core import Array, Dataset, Step, Steps


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Spline"]:
    x, y = data.x, data.y
    require_two_places(x)
    if params.method == "knots":
        knots = np.unique(params.places[:, 0])
        knots = knots[(x.min() < knots) & (knots < x.max())]
        for k in range(len(knots) + 1):
            basis = BSplines(np.r_[x.min(), knots[:k], x.max()], params.degree)
            B = b_splines(x, basis.edges, basis.degree)
            # Each row of B sums to 1, so the mean can be set aside.
            theta, _, df, _ = lstsq(B, y - y.mean(), rcond=1e-10)
            model = Spline(basis, theta + y.mean(), float(df))
            yield Step(model, kind="knot" if k else "polynomial")
    else:
        natural, B = natural_splines(x)
        shares = 1 / (1 + params.penalty * natural.roughness)
        theta = shares * (B.T @ y)  # BᵀB = I, so Bᵀy is least squares
        for k in range(2, min(len(theta), ONE_BY_ONE) + 1):
            model = Spline(natural, theta[:k], shares[:k].sum())
            yield Step(model, kind="shrink" if k > 2 else "line")
        model = Spline(natural, theta, shares.sum())
    yield Step(model, kind="end")


def b_splines(x: Array, edges: Array, degree: int) -> Array:
    """B[i, j] = Bⱼ(xᵢ), by the Cox–de Boor recursion.

    t is the edges, with each end repeated `degree` more times.
    At degree 0, Bⱼ is 1 from tⱼ up to tⱼ₊₁. The end pieces run on outwards.
    At degree p, Bⱼ ← wⱼ Bⱼ + (1 − wⱼ₊₁) Bⱼ₊₁,
    where wⱼ = (x − tⱼ)/(tⱼ₊ₚ − tⱼ), or 0 if that divides by 0.
    """
    t = np.pad(edges, degree, mode="edge")
    piece = edges[1:-1].searchsorted(x, side="right")
    B = np.eye(len(t) - 1)[degree + piece]
    for p in range(1, degree + 1):
        span = t[p:] - t[:-p]
        w = (x[:, None] - t[:-p]) / np.where(span > 0, span, np.inf)
        B = w[:, :-1] * B[:, :-1] + (1 - w[:, 1:]) * B[:, 1:]
    return B


def natural_splines(x: Array) -> tuple["NaturalSplines", Array]:
    """The Demmler–Reinsch basis, and its orthonormal values B at x.

    A natural spline is a line + Σᵢ cᵢ |u − uᵢ|³/12, with Σcᵢ = Σcᵢuᵢ = 0.
    Its roughness is cᵀKc, so K's eigenvectors do not interact in it.
    """
    u = (x - x.min()) / np.ptp(x)
    K = cubics(u, u)
    Q, R = qr(np.c_[np.ones(len(u)), u], mode="complete")
    lines, rest = Q[:, :2], Q[:, 2:]
    d, V = eigh(rest.T @ K @ rest)
    kept = np.flatnonzero(d > 1e-16 * len(u))[::-1]  # equal x give d = 0
    d, B = d[kept], np.c_[lines, rest @ V[:, kept]]  # the smoothest first
    B *= np.copysign(1, B[u.argmax()])  # signs are free, so fix them
    c = B * np.r_[0, 0, 1 / d]
    line = solve(R[:2], lines.T @ B - lines.T @ K @ c)
    roughness = np.r_[0, 0, 1 / d] / np.ptp(x) ** 3
    return NaturalSplines(x, line, c, roughness), B


def cubics(u: Array, knots: Array) -> Array:
    """|u − knot|³/12, carried on straight outside 0 ≤ u ≤ 1."""
    inside = np.clip(u, 0, 1)[:, None]
    r = inside - knots
    return np.abs(r) * r * (r + 3 * (u[:, None] - inside)) / 12


@dataclass(frozen=True)
class BSplines:
    edges: Array  # the least x, the knots, and the greatest x
    degree: int

    def weighted(self, x: Array, theta: Array) -> Array:
        return b_splines(x, self.edges, self.degree) @ theta


@dataclass(frozen=True)
class NaturalSplines:
    knots: Array
    line: Array  # column j is Bⱼ's intercept and slope, in u
    c: Array  # and its cᵢ
    roughness: Array  # ∫Bⱼ″², in axis units

    def weighted(self, x: Array, theta: Array) -> Array:
        low, span, k = self.knots.min(), np.ptp(self.knots), len(theta)
        u, knots = (x - low) / span, (self.knots - low) / span
        line = np.c_[np.ones(len(u)), u] @ (self.line[:, :k] @ theta)
        return line + cubics(u, knots) @ (self.c[:, :k] @ theta)


@dataclass(frozen=True)
class Spline:
    basis: BSplines | NaturalSplines
    theta: Array
    df: float  # degrees of freedom: the trace of the matrix from y to f(x)

    def predict(self, x: Array) -> Array:
        """f(x) = Σⱼ θⱼ Bⱼ(x)"""
        return self.basis.weighted(x, self.theta)
