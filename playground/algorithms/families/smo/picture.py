"""Support vectors, and the sum over them, in pictures and words."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from playground.algorithms.families.smo.fit import Machine, intercept
from playground.algorithms.families.smo.gram import FastMachine
from playground.core import Array, Drawing, Fact, Points, Step, count, number
from playground.numerics.kernels import Polynomial

CROWD = 150
"""With more support vectors than this, their rings shrink."""
TERMS_DRAWN = 5


def is_linear(m: Machine) -> bool:
    return m.k.name == "linear" or (m.k.name == "polynomial" and m.k.degree == 1)


def written_out(m: Machine) -> Array | None:
    """w, if the machine has it. It rounds less than a sum over the support vectors does."""
    return m.weights if isinstance(m, FastMachine) and m.k.name != "rbf" else None


def slopes(m: Machine) -> Array:
    """w, for a linear kernel."""
    return (m.alpha * m.y) @ m.X if (w := written_out(m)) is None else w[1:]


def plain_weights(m: Machine) -> Array:
    """The coefficients in f of x₁, x₂, x₁², x₁x₂, …, for a linear or polynomial kernel."""
    features = Polynomial(1 if is_linear(m) else m.k.degree).features
    w = (m.alpha * m.y) @ features(m.X) if (own := written_out(m)) is None else own
    return (w * features(np.ones_like(m.X[:1]))[0])[1:]


def quadratic(m: Machine) -> tuple[Array, Array]:
    """A and w in f(x) = xᵀAx + w·x + b, for the kernel of degree 2 in the plane."""
    x, y, xx, xy, yy = plain_weights(m)
    return np.array([[xx, xy / 2], [xy / 2, yy]]), np.array([x, y])


def squared_norm(m: Machine) -> float:
    """‖w‖² = ΣΣ αᵢαⱼyᵢyⱼKᵢⱼ"""
    return float((m.alpha * m.y) @ (m.E + m.t) if (w := written_out(m)) is None else np.square(w).sum())


def textbook_intercept(m: Machine) -> float:
    """b for the kernel as it is written. If w is written out, the machine's own b goes with centred features."""
    return intercept(m) + (0 if written_out(m) is None else float(m.kernel_sum(np.zeros_like(m.X[:1]))[0]))


def ending(step: Step[Any], result: str, remedy: str) -> str:
    """The last step's caption."""
    if not step.converged:
        problem = f"Not converged after {step.iteration:,} steps: this is not the optimum."
        return f"{problem} Standardise the axes, or {remedy}."
    return f"Converged: {result}."


def solver_facts(step: Step[Any], machines: Sequence[Machine]) -> Drawing:
    yield Fact.of("dual-objective", "Dual objective W", step.metrics["dual"], 4)
    newton_steps = sum(m.newton.steps for m in machines if isinstance(m, FastMachine) and m.newton)
    finish = f", then {count(newton_steps, 'Newton step')}" if newton_steps else ""
    yield Fact("Solver", count(step.iteration, "SMO step") + finish, id="solver")


def support_marks(points: Array, alpha: Array, C: float, at_bound: str) -> Drawing:
    """A ring round each support vector, or a box where its α has reached C."""
    size = 1.0 if np.count_nonzero(alpha) <= CROWD else 0.7
    yield Points(points[(alpha > 0) & (alpha < C)], "ring", size=size, layer="support-vectors", legend="Support vector")
    yield Points(points[alpha == C], "box", size=size, layer="support-vectors", legend=at_bound)


def largest(terms: Array) -> Array:
    """Those that a probe draws a line to."""
    return np.argsort(-np.abs(terms))[:TERMS_DRAWN]


def small(value: float) -> str:
    return number(value) if abs(value) > 1e-99 else "0"
