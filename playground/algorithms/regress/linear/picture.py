"""Least squares in pictures and words."""

from dataclasses import replace
from typing import Any

import numpy as np

from playground.algorithms.families.descent.fit import Descent
from playground.algorithms.families.polynomials.basis import Basis, Polynomial, centre_and_scale
from playground.algorithms.families.polynomials.picture import Written, sample_places, why_not_unique
from playground.algorithms.regress.linear import charts
from playground.algorithms.regress.linear.params import Params
from playground.algorithms.regress.linear.charts import YOURS
from playground.algorithms.regress.linear.curves import polynomial_of
from playground.algorithms.regress.linear.fit import Hypothesis
from playground.algorithms.regress.linear.plan import ceiling, has_converged, line_through, plan
from playground.algorithms.regress.linear.surface import CostSurface, Features, usual_height
from playground.algorithms.regress.linear.bowl import bowl_chart
from playground.algorithms.regress.linear.uncertainty import Estimate, bands, estimate_on_show, residual_chart
from playground.algorithms.regress.linear.working import working as working
from playground.core import (
    Chart,
    Areas, Array, Dataset, Drawing, Fact, Handle, InUse, Lines, Offer, Points, Step, View, Working, count, number,
)  # fmt: skip
from playground.plotting import curve, prediction, rectangles, residuals, segments
from playground.plotting.curves import MAX_SQUARES, Function, bells, near_view, some_points


def own_line(params: Params) -> Polynomial | None:
    if not params.own_line or params.degree != 1:
        return None
    from_first_grip = Features(float(params.line[0, 0]), 1.0, np.zeros(2), np.ones(2))
    return polynomial_of(from_first_grip, line_through(params.line, from_first_grip))


def caption(step: Step[Hypothesis], before: Step[Hypothesis] | None, data: Dataset, params: Params) -> str:
    h, J = step.model, f"J = {number(step.metrics['loss'], 4)}"
    if step.kind == "start" and params.solver == "normal":
        return f"{'Your line' if own_line(params) else 'Before solving, θ = 0'}: {J}."
    if step.kind == "start":
        return f"Start with {J}."
    if step.kind == "solve" and not h.surface.is_unique:
        return f"No unique answer: {why_not_unique(Basis(data.x, params.degree))}."
    if step.kind == "solve":
        against = f", against your {number(before.metrics['loss'], 4)}" if before and own_line(params) else ""
        return f"The normal equations jump to the least cost: {J}{against}."
    if step.converged is not None:
        return _verdict(step, data, params, J)
    if params.solver == "batch":
        return f"Step {step.iteration:,} against the gradient: {J}."
    used = "the ringed point" if len(h.rows) == 1 else f"the {len(h.rows):,} ringed points"
    return f"Update {step.iteration:,} follows the gradient at {used}: {J}."


def _verdict(step: Step[Hypothesis], data: Dataset, params: Params, J: str) -> str:
    surface, theta, batch = step.model.surface, step.model.theta, params.solver == "batch"
    descent, limit = plan(surface, params)[0], _rate_limit(surface)
    steps, rate = count(step.iteration, "step" if batch else "update"), number(descent.alpha)
    jitters = not (batch or params.decay) and params.batch_size < len(data)
    against = f"{J}, which is {number(surface.excess(theta), 2)} above the least"
    if step.converged and not surface.is_unique:
        return f"Converged to one answer of many: {why_not_unique(Basis(data.x, params.degree))}."
    if step.converged:
        return f"Converged after {steps}: {J if batch else against}."
    if batch and abs(descent.alpha / limit - 1) < 1e-12:
        return f"Cannot converge: α = {rate} is exactly 2 ÷ J's largest curvature, so θ bounces for ever."
    if batch and descent.alpha > limit:
        highest = number(limit, 4)
        return f"Diverging: to converge, α = {rate} must be below {highest}, which is 2 ÷ J's largest curvature."
    if _has_diverged(step.model, params):
        return f"Diverged after {steps}: α = {rate} overshoots further each time, so lower it to converge."
    if jitters and surface.excess(theta) < surface.least:
        return f"Not converged: a fixed α keeps θ jittering. {against}."
    return f"Not converged after {steps}: {against}."


def _rate_limit(surface: CostSurface) -> float:
    """Batch descent diverges at any higher α."""
    return 2 / float(surface.curvatures[0])


def _has_diverged(h: Hypothesis, params: Params) -> bool:
    return not h.surface.excess(h.theta) <= ceiling(h.surface, params)


def summary(h: Hypothesis, data: Dataset, params: Params) -> dict[str, Any]:
    polynomial = polynomial_of(h.surface.phi, h.theta)
    in_u = polynomial.about(*centre_and_scale(data.x))
    facts = {"coefficients": polynomial.in_axis_units, "loss": h.J, "unique": h.surface.is_unique}
    is_least = params.solver == "normal" or has_converged(h.surface, h.theta, params)
    facts["standard_errors"] = Estimate(data, params.degree, h.surface.least).errors if is_least else None
    return facts | {"u_centre": in_u.centre, "u_scale": in_u.scale, "u_coefficients": in_u.coefficients}


def draw(h: Hypothesis, view: View) -> Drawing:
    surface, yours, descending = h.surface, own_line(view.params), view.params.solver != "normal"
    yield from bands(h, view)
    if yours:
        yield _squares(view, yours, YOURS, layer="your-squares")
        yield Lines(curve(view, yours), "main", YOURS, legend="Your line", hint="drag its grips")
        yield Points(view.params.line, "grip", YOURS, handle=Handle("line"))
        yield Fact.of("your-cost", "Your line's J", _cost_of(yours, view.data), 4)
    shows_fit = not yours or descending or view.step.kind == "solve"
    if shows_fit:
        yield _squares(view, h.predict, layer="squares", glide="squares")
        yield residuals(view, h.predict, layer="residuals", glide="residuals")
        yield from _equally_good(view, surface, h.predict)
        yield Lines(curve(view, h.predict), "main", legend="h(x)", glide="curve")
        yield Fact.of("cost", "Cost J", view.step.metrics["loss"], 4)
    yield Fact.of("least-cost", "Least J", surface.least, 4)
    yield Fact.of("numbers-kept", "Numbers kept", len(h.theta), listed=False)
    polynomial = polynomial_of(h.surface.phi, h.theta)
    yield from Written(polynomial, view.data.x).notes("h(x)")
    if view.shows("surface") and len(h.theta) == 2:
        yield bowl_chart(view, surface)
    if view.shows("likelihood"):
        yield from _likelihood(view, surface, yours or h.predict, YOURS if yours else None)
        if view.params.degree == 1 and surface.is_unique:
            chart = charts.likelihood_chart(view, surface, yours or polynomial, YOURS if yours else None)
            # It names the best slope, so until that is shown it only keeps its place.
            yield chart if shows_fit else Chart("", (), axes=False, place=chart.place, id=chart.key, layer=chart.layer)
    if view.shows("cost-contours") and len(h.theta) == 2:
        yield charts.contour_chart(view, surface, yours, descending)
    if view.shows("residual-plot"):
        yield residual_chart(h, view)
    if descending:
        yield from _descent_notes(h, view, view.remember("descent", lambda: plan(surface, view.params)[0]))


def probe(h: Hypothesis, at: Array, view: View) -> Drawing:
    y, lines = h.predict(at[:1])[0], Written(polynomial_of(h.surface.phi, h.theta), view.data.x).working(at[0], "h(x)")
    yield from prediction(view, at[0], y)
    if (estimate := estimate_on_show(h, view)) and estimate.has_errors:
        for layer, what in (("confidence-band", "the mean of y"), ("prediction-band", "a new y")):
            if view.shows(layer):
                middle, (reach,) = estimate.curve(at[0]), estimate.reach(at[:1], layer == "prediction-band")
                lines.append(f"The 95% interval for {what} is {number(float(middle), 4)} ± {number(reach)}.")
    yield Working("At the probe", lines, answer=f"h(x) = {number(y, 4)}")


def _squares(view: View, function: Function, group: int | None = None, **options: Any) -> Areas:
    """A square on each residual. It is square on screen, so its area is in proportion to the squared error."""
    x, y = some_points(view, MAX_SQUARES).T
    fitted = near_view(view, function(x))
    side = np.abs(y - fitted) * view.pixel[0] / view.pixel[1]
    # Each square goes on the side where the curve will not cut through it.
    rising = near_view(view, function(x + view.pixel[0])) >= fitted
    left = np.where(rising == (y > fitted), x - side, x)
    squares = rectangles(left, left + side, np.minimum(y, fitted), np.maximum(y, fitted))
    return Areas(squares, "outlined", group, opacity=0.1, **options)


def _descent_notes(h: Hypothesis, view: View, descent: Descent) -> Drawing:
    """The step's points, the cost so far, and ways out of trouble."""
    yield InUse({"learning_rate": descent.alpha, "iterations": view.params.iterations or view.steps[-1].iteration or 1})
    yield charts.cost_chart(view, h.surface)
    rate = descent.rate(max(view.step.iteration, 1))
    batch, limit = view.params.solver == "batch", _rate_limit(h.surface)
    if batch:
        yield Fact.of("largest-learning-rate", "Diverges above α", limit)
    elif view.params.decay:
        yield Fact.of("learning-rate", f"α now, halved after {descent.half_life:,}", rate)
    if h.before is not None and not batch and view.step.converged is None:
        used, earlier = view.data.points[h.rows], replace(h, theta=h.before).predict
        yield Lines(curve(view, earlier), "ghost", legend="Before this update")
        yield Lines(segments(used, np.c_[used[:, 0], near_view(view, earlier(used[:, 0]))]), "accent", weight=0.6)
        yield Points(used, "active")
    if _has_diverged(view.steps[-1].model, view.params) or (batch and descent.alpha > limit):
        # The newest curve has often left the view, so its first swings stay on show.
        swings = [curve(view, step.model.predict) for step in view.history[:12]]
        yield Lines(np.array(swings), "ghost", legend="First steps")
        yield Offer("Use a safe α", params={"learning_rate": None}, id="safe-learning-rate")
    height, first = usual_height(view.data.y, view.params.solver), view.steps[0].model.theta
    if not view.params.by_hand and (first[0] != height or first[1:].any()):
        start = "the mean of y" if height else "θ = 0"
        yield Offer(f"Start from {start}", params={"start": None}, id="start-from-zero")


def _equally_good(view: View, surface: CostSurface, fitted: Function) -> Drawing:
    """Adding a polynomial that is zero at every x changes no prediction."""
    if surface.terms > view.params.degree:
        return
    roots = np.unique(view.data.x)
    base = curve(view, fitted)
    extra = np.prod((base[:, :1] - roots) / view.bounds.width, axis=1)
    extra *= view.bounds.height / (np.median(np.abs(extra)) or 1)
    others = np.array([base + np.c_[0 * extra, share * extra] for share in (-0.2, -0.08, 0.08, 0.2)])
    others[..., 1] = near_view(view, others[..., 1])
    yield Lines(others, "ghost", legend="Equally good")


def _cost_of(line: Function, data: Dataset) -> float:
    return float(np.mean((line(data.x) - data.y) ** 2) / 2)


def _likelihood(view: View, surface: CostSurface, line: Function, group: int | None) -> Drawing:
    """Bells along a curve, and how likely they make the data."""
    sigma, loss = view.params.sigma, _cost_of(line, view.data)
    x, room = sample_places(view)
    # A density's peak falls as σ grows, so that its area stays the same.
    peak = room * float(np.clip(0.8 * (np.sqrt(2 * surface.least) or sigma) / sigma, 0.05, 1.7))
    shapes = bells(view, x, line(x), sigma, peak)
    yield Areas(shapes, "outlined" if group else "accent", group, opacity=0.2, legend="p(y | x)", glide="bells")
    value = float(charts.log_likelihood(loss, len(view.data), sigma))
    yield Fact.of("log-likelihood", "Your line's log-likelihood" if group else "Log-likelihood", value, 5)
    yield Fact.of("sigma", "Likeliest σ = √(2J)", np.sqrt(2 * loss), 4)
