"""Least squares seen from its parameters: the cost's contours and course, and the likelihood."""

import numpy as np

from playground.algorithms.families.polynomials.basis import Basis, Polynomial
from playground.algorithms.regress.linear.curves import theta_of
from playground.algorithms.regress.linear.surface import CostSurface
from playground.core import Areas, Array, Bounds, Chart, Handle, Lines, Mark, Points, View, number
from playground.plotting import circle, line_across
from playground.plotting.progress import metric_curve

YOURS = 1
"""The group whose colour marks the user's own line."""
CONTOUR_RADII = np.arange(1, 17) / 4
LARGEST = 1e150


def theta_name(surface: CostSurface) -> str:
    """θ′ multiplies standardised features, and plain θ is kept for axis units."""
    return "θ" if (surface.phi.centre, surface.phi.scale) == (0, 1) and not surface.phi.means.any() else "θ′"


def best_line(view: View) -> Polynomial:
    """In powers of standardised x."""
    return view.remember("best line", lambda: Basis(view.data.x, 1).least_squares(view.data.y))


def unit_axes(surface: CostSurface, line: Polynomial) -> Array:
    """In standardised terms the contours are circles. These rows map those to θ exactly, however thin the ellipses."""
    return np.array([theta_of(surface.phi, Polynomial(unit, line.centre, line.scale)) for unit in np.eye(2)])


def _contours(surface: CostSurface, line: Polynomial, x: Array) -> tuple[Bounds, list[Mark]]:
    """The contours, and a window round the one through θ = 0. It ignores the start, so a drag cannot rescale it."""
    best = theta_of(surface.phi, line)
    radius = max(np.sqrt(2 * surface.excess(np.zeros(2))), surface.spread) or 1.0
    if surface.is_unique:
        axes = unit_axes(surface, line)
        # A long valley is cut short, or the zigzag across it would be too small to see.
        across = radius / np.sqrt((surface.X**2).mean(axis=0))
        reach = np.minimum(1.15 * radius * np.hypot(*axes), np.maximum(1.5 * np.abs(best), 1.25 * across))
    else:
        normal = surface.phi(x[:1])[0]
        reach = 1.5 * radius / np.where(normal, np.abs(normal), 1)
    window = Bounds(best[0] - reach[0], best[0] + reach[0], best[1] - reach[1], best[1] + reach[1])
    if surface.is_unique:
        # The contours spread out to reach the corners, or those of a thin valley would merge into one stripe.
        radius = max(radius, *(np.sqrt(2 * surface.excess(best + reach * [1, side])) / 4 for side in (1, -1)))
        rings = np.array([best + circle((0, 0), radius * each) @ axes for each in CONTOUR_RADII])
        return window, [*(Areas(ring, opacity=0.05) for ring in rings[:4]), Lines(rings, "thin")]
    offsets = np.r_[0, -1.5 * CONTOUR_RADII, 1.5 * CONTOUR_RADII] * radius - normal @ best
    floor, *sides = (line_across(window.scaled(4, 4), normal, offset) for offset in offsets)
    return window, [Lines(np.array(sides), "thin"), Lines(floor, "dashed", legend="All equally good")]


def contour_chart(view: View, surface: CostSurface, own_line: Polynomial | None, descending: bool) -> Chart:
    """J over (θ₀, θ₁), in the coordinates that the solver works in, with its path up to the step on show."""
    window, contours = view.remember("contours", lambda: _contours(surface, best_line(view), view.data.x))

    def placed(thetas: Array) -> Array:
        """Far points are drawn in, each along its own direction, so that a diverging path keeps its course."""
        offsets = thetas - window.centre
        windows_away = np.abs(offsets / (window.width, window.height)).max(axis=1, keepdims=True)
        return window.centre + offsets / np.maximum(windows_away / 100, 1)

    path = placed(np.array([step.model.theta for step in view.history]))
    marks = [*contours]
    marks += [Lines(path, "accent", weight=0.6), Points(path[:60], "dot", size=0.7)]
    if own_line is not None:
        marks.append(Points(placed(theta_of(surface.phi, own_line)[None]), "dot", YOURS, size=2.2, legend="Your line"))
    if descending:
        handle = Handle("start", {"by_hand": True} if view.params.by_hand else {})
        marks.append(Points(view.params.start.reshape(1, 2), "grip", legend="Start", hint="drag it", handle=handle))
    if descending or own_line is None or view.index:
        marks.append(Points(path[-1:], "dot", size=1.7, glide="theta"))
    if surface.is_unique:
        marks.append(Points(np.array([window.centre]), "star", legend="" if descending else "Least J"))
    plain = theta_name(surface) == "θ"
    return Chart(
        "Contours of J" if plain else "Contours of J, with x standardised",
        marks,
        x_label="intercept θ₀" if plain else "θ′₀, height at the mean x",
        y_label="slope θ₁" if plain else "θ′₁, rise per deviation",
        x_range=(window.left, window.right),
        y_range=(window.bottom, window.top),
        equal=1 / 3 < window.width / window.height < 3,
        place="beside",
        layer="cost-contours",
        id="cost-contours",
    )


def cost_chart(view: View, surface: CostSurface) -> Chart:
    """J by iteration. An axis turns logarithmic when it spans orders of magnitude."""
    whole, last = metric_curve(view.steps, "loss"), max(view.steps[-1].iteration, 1)
    long = last > 2000
    tall = bool(whole[:, 1].max() > 30 * whole[:, 1].min() > 0) and surface.least > 0
    whole, so_far = whole[int(long) :], whole[int(long) : view.index + 1]
    span = (int(long), last)
    marks = [
        Lines(np.c_[span, [surface.least] * 2], "dashed", weight=0.6, legend="Least J"),
        Lines(whole, "faint"),
        Lines(so_far, "accent", weight=0.8),
        Points(so_far[-1:], "dot", size=1.4, glide="cost now"),
    ]
    return Chart(
        "Cost J", marks, x_label="iteration", x_range=span, x_whole=not long, x_log=long, y_log=tall, layer="cost-curve"
    )


def log_likelihood(loss: Array | float, size: int, sigma: float) -> Array:
    """Of Gaussian noise round a curve whose cost is J: ℓ = −n log(σ√2π) − nJ/σ²."""
    return -size * (np.log(sigma * np.sqrt(2 * np.pi)) + np.minimum(loss, LARGEST) / sigma**2)


def likelihood_chart(view: View, surface: CostSurface, line: Polynomial, group: int | None) -> Chart:
    """ℓ as the line turns about its point at the mean x. Its peak is at the same slope for every σ."""
    best = best_line(view)
    centre, scale, sigma = best.centre, best.scale, view.params.sigma
    (height, rise), (best_height, best_rise) = line.about(centre, scale).coefficients, best.coefficients
    reach = max(1.5 * surface.spread, 1.1 * abs(rise - best_rise), 1e3 * surface.rounding) or 1.0
    rises = np.r_[best_rise + reach * np.linspace(-1, 1, 81), rise]
    losses = surface.least + ((height - best_height) ** 2 + (rises - best_rise) ** 2) / 2
    now, wider = (np.c_[rises / scale, log_likelihood(losses, len(view.data), s)] for s in (sigma, 2 * sigma))
    heights = np.r_[now[:, 1], wider[:, 1]]
    marks = [
        Lines(np.c_[[best_rise / scale] * 2, [heights.min(), heights.max()]], "dashed", weight=0.6),
        Lines(wider[:-1], "ghost", legend=f"σ = {number(2 * sigma)}"),
        Lines(now[:-1], "accent", weight=0.8, legend=f"σ = {number(sigma)}"),
        Points(now[-1:], "dot", group, size=2),
    ]
    title = f"Log-likelihood peaks at slope {number(best_rise / scale, 4)}"
    return Chart(title, marks, x_label="slope θ₁, turning about the mean x", layer="likelihood", id="likelihood")
