"""Support vectors, and the sum over them, in pictures and words."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from playground.algorithms.families.smo.fit import Machine, intercept
from playground.algorithms.families.smo.gram import FastMachine
from playground.core import Array, Drawing, Points, Step, Table, count, number

CROWD = 150
"""With more support vectors than this, their rings shrink."""
TERMS_LISTED = 5


def is_linear(m: Machine) -> bool:
    return m.k.name == "linear" or (m.k.name == "polynomial" and m.k.degree == 1)


def written_out(m: Machine) -> Array | None:
    """w, if the machine has it. It rounds less than a sum over the support vectors does."""
    return m.weights if isinstance(m, FastMachine) and m.k.name != "rbf" else None


def slopes(m: Machine) -> Array:
    """w, for a linear kernel."""
    return (m.alpha * m.y) @ m.X if (w := written_out(m)) is None else w[1:]


def squared_norm(m: Machine) -> float:
    """‖w‖² = ΣΣ αᵢαⱼyᵢyⱼKᵢⱼ"""
    return float((m.alpha * m.y) @ (m.E + m.t) if (w := written_out(m)) is None else np.square(w).sum())


def textbook_intercept(m: Machine) -> float:
    """b for the kernel as it is written. If w is written out, the machine's own b goes with centred features."""
    return intercept(m) + (0 if written_out(m) is None else float(m.kernel_sum(np.zeros_like(m.X[:1]))[0]))


def ending(step: Step[Any], machines: Sequence[Machine], result: str, remedy: str) -> str:
    """The last step's caption."""
    if not step.converged:
        problem = f"Not converged after {step.iteration:,} steps: this is not the optimum."
        return f"{problem} Standardise the axes, or {remedy}."
    newton_steps = sum(m.newton.steps for m in machines if isinstance(m, FastMachine) and m.newton)
    finish = f", with {count(newton_steps, 'Newton step')} to finish" if newton_steps else ""
    return f"Converged{finish}: {result}."


def support_marks(points: Array, alpha: Array, C: float, at_bound: str) -> Drawing:
    """A ring round each support vector, or a box where its α has reached C."""
    size = 1.0 if np.count_nonzero(alpha) <= CROWD else 0.7
    yield Points(points[(alpha > 0) & (alpha < C)], "ring", size=size, layer="support-vectors", legend="Support vector")
    yield Points(points[alpha == C], "box", size=size, layer="support-vectors", legend=at_bound)


def largest_terms(
    name: str, weights: Array, similarity: Array, total: float, groups: Array | None = None
) -> tuple[Array, list[str | Table]]:
    """Which terms of Σ weight × k are the largest, and the lines that list them."""
    terms = weights * similarity
    top = np.argsort(-np.abs(terms))[:TERMS_LISTED]
    rows = [tuple(small(part[index]) for part in (weights, similarity, terms)) for index in top]
    markers = None if groups is None else groups[top].tolist()
    lines: list[str | Table] = [Table((name, "k", f"{name} × k"), rows, markers)] if rows else []
    if len(terms) > len(top):
        lines.append(f"{count(len(terms) - len(top), 'smaller term')}: {small(total - terms[top].sum())}")
    return top, lines


def small(value: float) -> str:
    return number(value) if abs(value) > 1e-99 else "0"
