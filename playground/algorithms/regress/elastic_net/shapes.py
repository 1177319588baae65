"""The squared error and the penalty as two shapes that touch at the answer, from above and in three dimensions."""

import numpy as np

from playground.algorithms.families.polynomials.picture import power
from playground.algorithms.regress.elastic_net.fit import penalty
from playground.algorithms.regress.elastic_net.params import Params
from playground.algorithms.regress.elastic_net.problem import Problem
from playground.core import Areas, Array, Chart, Chart3D, Lines, Mark, Mesh, Points, Text, View, subscript
from playground.plotting import raised

PENALTY = 2
"""The group whose colour marks the penalty."""
RINGS = np.linspace(0, 1, 9)
_ANGLES = np.linspace(0, 2 * np.pi, 361)
_DIRECTIONS = np.c_[np.cos(_ANGLES), np.sin(_ANGLES)]


def units(params: Params) -> str:
    return "standardised" if params.standardise else "in axis units"


def _ball(level: float, mix: float) -> Array:
    """The β at which (1 − α)/2 Σβ² + α Σ|β| equals a level: a circle, a diamond, or a shape between."""
    linear = mix * np.abs(_DIRECTIONS).sum(axis=1)
    radii = 2 * level / (linear + np.sqrt(linear**2 + 2 * (1 - mix) * level)) if level else 0 * linear
    return radii[:, None] * _DIRECTIONS


def _ellipse(problem: Problem, centre: Array, through: Array, reach: float) -> Array:
    """The contour of the squared error through a point, sampled densely near it, as it can be long and thin."""
    _, sizes, right = np.linalg.svd(np.r_[problem.terms, np.zeros((1, 2))], full_matrices=False)
    sizes = np.maximum(sizes, min(1e-7 * sizes[0], sizes[1] or np.inf) or 1.0)
    start = sizes * (right @ (through - centre))
    radius, half_turn = float(np.hypot(*start)), np.linspace(-1, 1, 241)
    sharpness = np.arcsinh(max(radius / sizes[-1] / reach, 1))
    angles = np.arctan2(start[1], start[0]) + np.pi * np.sinh(sharpness * half_turn) / np.sinh(sharpness)
    outline = centre + radius * np.c_[np.cos(angles), np.sin(angles)] / sizes @ right
    return np.where((np.abs(outline) < 1e3 * reach).all(axis=1, keepdims=True), outline, np.nan)


def ellipse_chart(view: View, problem: Problem) -> Chart:
    """The answer is the point of the penalty's ball that the growing ellipses of the squared error touch first."""
    mix, answer = view.params.mix, view.steps[-1].model.beta
    free, outline = problem.unpenalised()[0], _ball(penalty(answer, mix, 1 - mix), mix)
    radius, distance = float(np.abs(outline).max()), float(np.abs(free).max())
    # Least squares is brought into view unless that would shrink the ball to a speck.
    seen = free * min(1, 5 * radius / distance) if radius and distance else free
    reach = max(radius, float(np.abs(seen).max())) or 1.0
    low, high = np.minimum(seen, -radius) - 0.3 * reach, np.maximum(seen, radius) + 0.3 * reach
    path = np.array([step.model.beta for step in view.history])
    marks: list[Mark] = [Lines(30 * reach * np.array([[[-1, 0], [1, 0]], [[0, -1], [0, 1]]]), "faint")]
    marks += [Lines(_ellipse(problem, free, free + k * (answer - free), reach), "thin") for k in (1 / 3, 2 / 3, 4 / 3)]
    marks += [
        Areas(outline, "outlined", PENALTY, opacity=0.2, legend="Same penalty"),
        Lines(_ellipse(problem, free, answer, reach), "plain", legend="Same error"),
        Points(free[None], "star", legend="λ = 0"),
        Lines(path, "accent", weight=0.4),
        Points(path[-1:], "dot", size=1.5, glide="beta"),
    ]
    return Chart(
        f"Error and penalty, {units(view.params)}",
        marks,
        x_label="β₁, of x",
        y_label="β₂, of x²",
        x_range=(low[0], high[0]),
        y_range=(low[1], high[1]),
        equal=True,
        place="beside",
        layer="ellipses",
        id="ellipses",
    )


def surface_chart(view: View, problem: Problem) -> Chart3D:
    """Each shape rises from its own lowest point to its value at the answer, and there their rims touch.

    With more terms it is a slice through the answer, along its smallest coefficients, where the penalty tells most.
    """
    mix, beta = view.params.mix, view.steps[-1].model.beta
    order, zeros = np.argsort(np.abs(beta), kind="stable"), int((beta == 0).sum())
    pair = np.sort(order[[0, np.clip(zeros, 1, len(beta) - 1)]])  # two zeros would leave the penalty no size
    terms, answer = problem.terms[:, pair], beta[pair]
    free = answer + np.linalg.lstsq(terms, problem.target - problem.terms @ beta, rcond=1e-7)[0]
    _, sizes, right = np.linalg.svd(np.r_[terms, np.zeros((1, 2))], full_matrices=False)
    sizes = np.maximum(sizes, 1e-7 * sizes[0] or 1.0)
    start = sizes * (right @ (answer - free))
    angles = np.arctan2(start[1], start[0]) + _ANGLES[::3]
    rim = np.hypot(*start) * np.c_[np.cos(angles), np.sin(angles)] / sizes @ right
    balls = np.array([_ball(height * penalty(answer, mix, 1 - mix), mix) for height in RINGS ** (2 - mix)])

    # A long valley is cut short, or the penalty would shrink to a speck.
    radius, places = float(np.abs(balls).max()), np.r_[balls[-1], free + rim]
    reach = 15 * radius or float(np.abs(places).max()) or 1.0
    low, high = np.clip(places.min(axis=0), -reach, 0), np.clip(places.max(axis=0), 0, reach)
    room = 0.1 * float((high - low).max()) or 1.0
    low, high = low - room, high + room

    def within(xy: Array, z: Array | float) -> Array:
        return np.where(((low <= xy) & (xy <= high)).all(axis=-1, keepdims=True), raised(xy, z), np.nan)

    marks: list[Mark] = [
        Lines(np.array([[[low[0], 0], [high[0], 0]], [[0, low[1]], [0, high[1]]]]), "faint"),
        Areas(balls[-1], "outlined", PENALTY, opacity=0.2),
        Lines(free + np.array([1 / 3, 2 / 3, 1])[:, None, None] * rim, "thin"),
        Mesh(within(free + RINGS[:, None, None] * rim[::3], RINGS[:, None] ** 2)),
        Mesh(raised(balls[:, ::10], RINGS[:, None] ** (2 - mix)), PENALTY),
        Lines(within(free + rim, 1), "accent", weight=0.5, legend="Squared error, above its least"),
        Lines(raised(balls[-1], 1), "plain", PENALTY, legend="Penalty"),
        Lines(raised(np.array([answer, answer]), [0, 1]), "dashed", weight=0.6),
        Points(raised(answer[None], 1), "dot", size=1.6),
        Text(raised(answer, 1.03), "The answer", "small", side="above"),
    ]
    if len(beta) == 2:
        path = np.array([step.model.beta for step in view.history])
        marks += [Lines(path, "accent", weight=0.4), Points(np.clip(path[-1:], low, high), "dot", glide="beta")]
    x_label, y_label = (f"β{subscript(j + 1)}, of {power('x', j + 1)}" for j in pair)
    return Chart3D(
        "Error meets penalty" + ", the other β held" * (len(beta) > 2), marks, x_label=x_label, y_label=y_label,
        z_label="each, scaled", x_range=(low[0], high[0]), y_range=(low[1], high[1]), z_range=(0, 1), equal=True,
    )  # fmt: skip
