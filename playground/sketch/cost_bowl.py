"""Least squares seen from its parameters: the cost's contours, the descent's arithmetic and the likelihood."""

from collections.abc import Iterator

import numpy as np

from playground.core import (
    Areas,
    Array,
    Bounds,
    Chart,
    Drawing,
    Fact,
    Handle,
    InUse,
    Lines,
    Mark,
    Offer,
    Points,
    Table,
    View,
    Working,
    count,
    number,
    subscript,
)
from playground.maths.least_squares import Cost, Descent
from playground.numerics.polynomials import Polynomial
from playground.plotting.curves import bells, bracketed, curve, near_view, residual_squares, stations, why_not_unique
from playground.plotting.progress import metric_curve
from playground.plotting.shapes import circle, line_across, segments

YOURS = 1
"""The group whose colour marks the user's own line."""
CONTOUR_RADII = np.arange(1, 17) / 4
LARGEST = 1e150


def theta_name(cost: Cost) -> str:
    """θ′ multiplies standardised features, and plain θ is kept for axis units."""
    return "θ" if (cost.features.centre, cost.features.scale) == (0, 1) and not cost.features.means.any() else "θ′"


def _bowl(cost: Cost, x: Array) -> tuple[Bounds, list[Mark]]:
    """The contours, and a window round the one through θ = 0. It ignores the start, so a drag cannot rescale it."""
    best, basis = cost.features.theta(cost.best), cost.basis
    radius = max(np.sqrt(2 * cost.excess(np.zeros(2))), cost.spread) or 1.0
    if basis.unique:
        # In standardised terms the contours are circles, so mapping those is exact however thin the ellipses are.
        axes = np.array([cost.features.theta(Polynomial(unit, basis.centre, basis.scale)) for unit in np.eye(2)])
        # A long valley is cut short, or the zigzag across it would be too small to see.
        across = radius / np.sqrt((cost.design**2).mean(axis=0))
        reach = np.minimum(1.15 * radius * np.hypot(*axes), np.maximum(1.5 * np.abs(best), 1.25 * across))
    else:
        normal = cost.features(x[:1])[0]
        reach = 1.5 * radius / np.where(normal, np.abs(normal), 1)
    window = Bounds(best[0] - reach[0], best[0] + reach[0], best[1] - reach[1], best[1] + reach[1])
    if basis.unique:
        # The contours spread out to reach the corners, or those of a thin valley would merge into one stripe.
        radius = max(radius, *(np.sqrt(2 * cost.excess(best + reach * [1, side])) / 4 for side in (1, -1)))
        rings = np.array([best + circle((0, 0), radius * each) @ axes for each in CONTOUR_RADII])
        return window, [*(Areas(ring, opacity=0.05) for ring in rings[:4]), Lines(rings, "thin")]
    offsets = np.r_[0, -1.5 * CONTOUR_RADII, 1.5 * CONTOUR_RADII] * radius - normal @ best
    floor, *sides = (line_across(window.scaled(4, 4), normal, offset) for offset in offsets)
    return window, [Lines(np.array(sides), "thin"), Lines(floor, "dashed", legend="All equally good")]


def contour_chart(view: View, cost: Cost, own_line: Polynomial | None, descending: bool) -> Chart:
    """J over (θ₀, θ₁), in the coordinates that the solver works in, with its path up to the step on show."""
    window, contours = view.remember("bowl", lambda: _bowl(cost, view.data.x))

    def placed(thetas: Array) -> Array:
        """Far points are drawn in, each along its own direction, so that a diverging path keeps its course."""
        offsets = thetas - window.centre
        windows_away = np.abs(offsets / (window.width, window.height)).max(axis=1, keepdims=True)
        return window.centre + offsets / np.maximum(windows_away / 100, 1)

    path = placed(np.array([step.model.theta for step in view.history]))
    marks = [*contours]
    marks += [Lines(path, "accent", weight=0.6), Points(path[:60], "dot", size=0.7)]
    if own_line is not None:
        marks.append(Points(placed(cost.features.theta(own_line)[None]), "dot", YOURS, size=2.2, legend="Your line"))
    if descending:
        marks.append(Points(view.params.start, "grip", legend="Start", hint="drag it", handle=Handle("start")))
    if descending or own_line is None or view.index:
        marks.append(Points(path[-1:], "dot", size=1.7, glide="theta"))
    if cost.basis.unique:
        marks.append(Points(np.array([window.centre]), "star", legend="" if descending else "Least J"))
    plain = theta_name(cost) == "θ"
    return Chart(
        "Contours of J" if plain else "Contours of J, with x standardised",
        marks,
        x_label="intercept θ₀" if plain else "θ′₀, height at the mean x",
        y_label="slope θ₁" if plain else "θ′₁, rise per deviation of x",
        x_range=(window.left, window.right),
        y_range=(window.bottom, window.top),
        equal=1 / 3 < window.width / window.height < 3,
        place="beside",
        layer="Cost contours",
    )


def cost_chart(view: View, cost: Cost) -> Chart:
    """J by iteration. An axis turns logarithmic when it spans orders of magnitude."""
    whole, last = metric_curve(view.steps, "loss"), max(view.steps[-1].iteration, 1)
    long = last > 2000
    tall = bool(whole[:, 1].max() > 30 * whole[:, 1].min() > 0) and cost.least > 0
    whole, so_far = whole[int(long) :], whole[int(long) : view.index + 1]
    span = (int(long), last)
    marks = [
        Lines(np.c_[span, [cost.least] * 2], "dashed", weight=0.6, legend="Least J"),
        Lines(whole, "faint"),
        Lines(so_far, "accent", weight=0.8),
        Points(so_far[-1:], "dot", size=1.4, glide="cost now"),
    ]
    return Chart(
        "Cost J", marks, x_label="iteration", x_range=span, x_whole=not long, x_log=long, y_log=tall, layer="Cost curve"
    )


def verdict(descent: Descent, theta: Array, iteration: int, converged: bool, jitters: bool, batch: bool) -> str:
    """The last caption of a descent."""
    cost, steps = descent.cost, count(iteration, "step" if batch else "update")
    loss, rate = number(cost(theta), 4), number(descent.rate)
    against = f"J = {loss}, which is {number(cost.excess(theta), 2)} above the least"
    if converged and not cost.basis.unique:
        return f"Converged to one answer of many: {why_not_unique(cost.basis)}."
    if converged:
        return f"Converged after {steps}: {f'J = {loss}' if batch else against}."
    if descent.bounces:
        return f"Cannot converge: α = {rate} is exactly 2 ÷ J's largest curvature, so θ bounces for ever."
    if batch and descent.rate > descent.limit:
        limit = number(descent.limit, 4)
        return f"Diverging: to converge, α = {rate} must be below {limit}, which is 2 ÷ J's largest curvature."
    if descent.diverged(theta):
        return f"Diverged after {steps}: α = {rate} overshoots further each time, so lower it to converge."
    if jitters and cost.excess(theta) < cost.least:
        return f"Not converged: a fixed α keeps θ jittering. {against}."
    return f"Not converged after {steps}: {against}."


def descent_notes(view: View, descent: Descent, before: Array | None, theta: Array, rows: Array | None) -> Drawing:
    """The step's points and arithmetic, the cost so far, and ways out of trouble."""
    cost, batch = descent.cost, view.params.solver == "batch"
    yield InUse({"learning_rate": descent.rate, "iterations": view.params.iterations or view.steps[-1].iteration or 1})
    yield cost_chart(view, cost)
    rate = descent.rate_at(max(view.step.iteration, 1))
    if batch:
        yield Fact("Diverges above α", number(descent.limit))
    elif descent.decays:
        yield Fact(f"α now, halved after {descent.half_life:,}", number(rate))
    if before is not None:
        yield update_working(cost, before, theta, rate, rows, view.data.points)
    if before is not None and rows is not None and view.step.converged is None:
        used, earlier = view.data.points[rows], cost.features.polynomial(before)
        yield Lines(curve(view, earlier), "ghost", legend="Before this update")
        yield Lines(segments(used, np.c_[used[:, 0], near_view(view, earlier(used[:, 0]))]), "accent", weight=0.6)
        yield Points(used, "active")
    if descent.diverged(view.steps[-1].model.theta) or (batch and descent.rate > descent.limit):
        # The newest curve has often left the view, so its first swings stay on show.
        swings = [curve(view, step.model.curve) for step in view.history[:12]]
        yield Lines(np.array(swings), "ghost", legend="First steps")
        yield Offer("Use a safe α", params={"learning_rate": None})
    if descent.start.any():
        yield Offer("Start from θ = 0", params={"start": None})


def update_working(cost: Cost, before: Array, after: Array, rate: float, rows: Array | None, points: Array) -> Working:
    """One step of θ ← θ − α·gradient."""
    name, used = theta_name(cost), slice(None) if rows is None else rows
    errors = cost.design[used] @ before - cost.y[used]
    gradient = cost.gradient(before) if rows is None else errors @ cost.design[used] / len(errors)
    lines: list[str | Table] = [f"{name} ← {name} − {number(rate)} × gradient"]
    if len(errors) == 1:
        x, y = points[used][0]
        lines.append(f"At x = {number(x, 4)}, h − y = {number(errors[0] + y, 4)} − {bracketed(y, 4)}.")
        lines.append(f"The gradient is {number(errors[0], 4)} × φ(x).")
    else:
        lines.append(f"The gradient is the mean of (h − y) φ(x) over {count(len(errors), 'point')}.")
    cells = np.c_[before, gradient, after]
    table = [(name + subscript(j), *(number(value, 4) for value in row)) for j, row in enumerate(cells)]
    lines.append(Table(("", "Before", "Gradient", "After"), table))
    if name != "θ":
        lines.append("θ′ multiplies the standardised features.")
    return Working("This step", lines)


def normal_equations_working(cost: Cost) -> Iterator[Working]:
    """XᵀXθ = Xᵀy with its numbers, while it is small enough to print."""
    if cost.design.shape[1] > 3:
        return
    name, system = theta_name(cost), cost.design.T @ np.c_[cost.design, cost.y]
    lengths = np.linalg.norm(np.c_[cost.design, cost.y], axis=0)
    system[np.abs(system) < 1e-12 * lengths[:-1, None] * lengths] = 0
    columns = [*(f"× {name}{subscript(j)}" for j in range(len(system))), "= Xᵀy"]
    solution = ", ".join(number(value, 4) for value in cost.features.theta(cost.best))
    lines: list[str | Table] = [
        Table(columns, [[number(value, 5) for value in row] for row in system]),
        f"{'The' if cost.basis.unique else 'One'} solution is {name} = ({solution}).",
    ]
    yield Working(f"XᵀX{name} = Xᵀy" + ("" if name == "θ" else ", with x standardised"), lines)


def equally_good(view: View, cost: Cost, fitted: Polynomial) -> Drawing:
    """Adding a polynomial that is zero at every x changes no prediction."""
    if cost.basis.distinct > cost.basis.degree:
        return
    roots = np.unique(view.data.x)
    base = curve(view, fitted)
    extra = np.prod((base[:, :1] - roots) / view.bounds.width, axis=1)
    extra *= view.bounds.height / (np.median(np.abs(extra)) or 1)
    others = np.array([base + np.c_[0 * extra, share * extra] for share in (-0.2, -0.08, 0.08, 0.2)])
    others[..., 1] = near_view(view, others[..., 1])
    yield Lines(others, "ghost", legend="Equally good")


def line_through(ends: Array) -> Polynomial:
    """The line through two grips. If one is dragged right above the other, it is the level line between them."""
    (x0, y0), (x1, y1) = ends
    if abs(x1 - x0) <= 1e-12 * max(abs(x0), abs(x1), 1e-50):
        return Polynomial(np.array([(y0 + y1) / 2, 0.0]))
    return Polynomial(np.array([y0, y1 - y0]), x0, x1 - x0)


def half_mean_square(line: Polynomial, points: Array) -> float:
    return float(np.mean((line(points[:, 0]) - points[:, 1]) ** 2) / 2)


def own_line_marks(view: View, line: Polynomial) -> Drawing:
    yield residual_squares(view, line, YOURS, layer="Your squares")
    yield Lines(curve(view, line), "main", YOURS, legend="Your line", hint="drag its grips")
    yield Points(view.params.line, "grip", YOURS, handle=Handle("line"))
    yield Fact("Your line's J", number(half_mean_square(line, view.data.points), 4))


def log_likelihood(loss: Array | float, size: int, sigma: float) -> Array:
    """Of Gaussian noise round a curve whose cost is J: ℓ = −n log(σ√2π) − nJ/σ²."""
    return -size * (np.log(sigma * np.sqrt(2 * np.pi)) + np.minimum(loss, LARGEST) / sigma**2)


def likelihood(view: View, cost: Cost, line: Polynomial, group: int | None) -> Drawing:
    """Bells along a curve, and how likely they make the data."""
    sigma, loss = view.params.sigma, half_mean_square(line, view.data.points)
    x, room = stations(view)
    # A density's peak falls as σ grows, so that its area stays the same.
    peak = room * float(np.clip(0.8 * (np.sqrt(2 * cost.least) or sigma) / sigma, 0.05, 1.7))
    shapes = bells(view, x, line(x), sigma, peak)
    yield Areas(shapes, "outlined" if group else "accent", group, opacity=0.2, legend="p(y | x)", glide="bells")
    value = float(log_likelihood(loss, len(view.data), sigma))
    yield Fact("Your line's log-likelihood" if group else "Log-likelihood", number(value, 5))
    yield Fact("Likeliest σ = √(2J)", number(np.sqrt(2 * loss), 4))
    if cost.basis.degree == 1 and cost.basis.unique:
        yield _likelihood_chart(view, cost, line, group)


def _likelihood_chart(view: View, cost: Cost, line: Polynomial, group: int | None) -> Chart:
    """ℓ as the line turns about its point at the mean x. Its peak is at the same slope for every σ."""
    centre, scale, sigma = cost.basis.centre, cost.basis.scale, view.params.sigma
    (height, rise), (best_height, best_rise) = line.about(centre, scale).coefficients, cost.best.coefficients
    reach = max(1.5 * cost.spread, 1.1 * abs(rise - best_rise), 1e3 * cost.rounding) or 1.0
    rises = np.r_[best_rise + reach * np.linspace(-1, 1, 81), rise]
    losses = cost.least + ((height - best_height) ** 2 + (rises - best_rise) ** 2) / 2
    now, wider = (np.c_[rises / scale, log_likelihood(losses, len(view.data), s)] for s in (sigma, 2 * sigma))
    heights = np.r_[now[:, 1], wider[:, 1]]
    marks = [
        Lines(np.c_[[best_rise / scale] * 2, [heights.min(), heights.max()]], "dashed", weight=0.6),
        Lines(wider[:-1], "ghost", legend=f"σ = {number(2 * sigma)}"),
        Lines(now[:-1], "accent", weight=0.8, legend=f"σ = {number(sigma)}"),
        Points(now[-1:], "dot", group, size=2),
    ]
    title = f"Log-likelihood peaks at slope {number(best_rise / scale, 4)}"
    return Chart(title, marks, x_label="slope θ₁, turning about the mean x", layer="Likelihood")
