"""The cost J as a bowl over (θ₀, θ₁), with the solver's path down it."""

import numpy as np

from playground.algorithms.regress.linear.charts import best_line, theta_name, unit_axes
from playground.algorithms.regress.linear.curves import theta_of
from playground.algorithms.regress.linear.surface import CostSurface
from playground.core import Array, Bounds, Chart3D, Lines, Mark, Mesh, Points, View
from playground.plotting import circle, raised

RINGS = np.linspace(0, 1, 12)


def bowl_chart(view: View, surface: CostSurface) -> Chart3D:
    best = theta_of(surface.phi, best_line(view))
    thetas = np.array([step.model.theta for step in view.steps])
    excess = np.minimum([surface.excess(theta) for theta in thetas], 1e300)
    # The rim is level, and just over the run, unless that diverges.
    usual = max(excess[0], surface.least / 4, (1e3 * surface.rounding) ** 2) or 1.0
    depth = 1.12 * float(np.clip(excess.max(), usual, 4 * usual))
    top, radius = surface.least + depth, np.sqrt(2 * depth)
    if surface.is_unique:
        rim = circle((0, 0), radius) @ unit_axes(surface, best_line(view))
        places, contours = best + RINGS[:, None, None] * rim[::2], best + np.linspace(0.2, 1, 5)[:, None, None] * rim
        heights = surface.least + depth * RINGS[:, None] ** 2
    else:  # a trough, whose floor is all equally good
        normal, sides = surface.X.mean(axis=0), np.linspace(-1, 1, 21)
        across = radius * normal / (normal @ normal)
        along = np.array([-across[1], across[0]])
        middle = thetas[0] + across * ((best - thetas[0]) @ normal) / radius
        places = middle + sides[:, None, None] * across + sides[::2, None] * along
        contours, heights = places[::2], surface.least + depth * sides[:, None] ** 2
    path = _under(raised(thetas, surface.least + excess)[: view.index + 1], top)
    marks: list[Mark] = [
        Lines(contours, "thin"),
        Lines(path[:, :2], "accent", weight=0.35),
        Mesh(raised(places, heights)),
        Lines(path, "accent", weight=0.8),
        Points(path[: min(len(path), 40)][np.isfinite(path[:40, 2])], "dot", size=0.9),
    ]
    if excess[view.index] <= depth:
        marks.append(Points(path[-1:], "dot", size=1.8, glide="theta"))
    low, high, name = places.min(axis=(0, 1)), places.max(axis=(0, 1)), theta_name(surface)
    floor = Bounds(low[0], high[0], low[1], high[1]).scaled(1.15, 1.15)
    return Chart3D(
        "The bowl J(θ)" if name == "θ" else "The bowl J, with x standardised", marks,
        x_label=f"{name}₀", y_label=f"{name}₁", z_label="J", x_range=floor[:2], y_range=floor[2:],
        z_range=(max(surface.least - depth / 8, 0), top),
    )  # fmt: skip


def _under(path: Array, top: float) -> Array:
    """Without what is over the rim. A step that leaves the bowl is drawn as far as the rim's height."""
    inside = path[:, 2] <= top
    shown = np.where(inside[:, None], path, np.nan)
    for row in np.flatnonzero(inside[:-1] & ~inside[1:]):
        start, end = path[row : row + 2]
        shown[row + 1] = start + (end - start) * ((top - start[2]) / (end[2] - start[2]))
    return shown
