"""How far least squares can be trusted: its standard errors, its bands and its residuals."""

import numpy as np

from playground.algorithms.families.polynomials.basis import Basis, powers
from playground.algorithms.families.polynomials.picture import Written, why_not_unique
from playground.algorithms.families.polynomials.uncertainty import coefficients_working, standard_errors, t_quantile
from playground.algorithms.regress.linear.fit import Hypothesis
from playground.core import Areas, Array, Bounds, Chart, Dataset, Drawing, Lines, Points, View, Working, count, number
from playground.plotting.curves import across_view, band, some_points


class Estimate:
    """The least-squares curve, if the noise is independent and Gaussian, with one variance everywhere."""

    def __init__(self, data: Dataset, degree: int, least: float) -> None:
        self.basis = Basis(data.x, degree)
        self.curve = self.basis.least_squares(data.y)
        self.freedom = len(data) - degree - 1
        self.has_errors = self.basis.unique and self.freedom > 0
        self.s = float(np.sqrt(2 * len(data) * least / max(self.freedom, 1)))

    @property
    def errors(self) -> Array | None:
        return standard_errors(self.basis, self.s * np.eye(self.basis.rank)) if self.has_errors else None

    def reach(self, x: Array, new_point: bool) -> Array:
        """Half the width of the 95% interval for the mean of y at each x, or for a new y."""
        rows = powers(self.basis.u(x), self.basis.degree) @ self.basis.mixtures
        return t_quantile(self.freedom) * self.s * np.hypot.reduce(rows, axis=1, initial=float(new_point))


def estimate_on_show(h: Hypothesis, view: View) -> Estimate | None:
    """The errors are those of the least-squares curve, so they wait until the run has reached it."""
    if view.step.kind != "solve" and not view.step.converged:
        return None
    return view.remember("estimate", lambda: Estimate(view.data, view.params.degree, h.surface.least))


def bands(h: Hypothesis, view: View) -> Drawing:
    wanted = view.shows("prediction-band") or view.shows("confidence-band")
    if wanted and (estimate := estimate_on_show(h, view)) and estimate.has_errors:
        x = across_view(view)
        wide, narrow = (band(view, x, estimate.curve(x), estimate.reach(x, new) / 2) for new in (True, False))
        yield Areas(wide, "fill", opacity=0.1, layer="prediction-band", legend="95% prediction band, for a new y")
        yield Areas(narrow, "accent", opacity=0.25, layer="confidence-band", legend="95% confidence band, for the mean")


def coefficients(estimate: Estimate, theta: Array, view: View) -> Working:
    """`theta` is the solver's own answer, which is listed where there are many."""
    if estimate.has_errors:
        rule = (
            f"s = √(Σ(h − y)² / (n − p)) = {number(estimate.s, 4)}, with {count(estimate.freedom, 'degree')} of "
            "freedom. The standard errors are s times the roots of the diagonal of (XᵀX)⁻¹, and t is estimate ÷ error."
        )
    elif estimate.basis.unique:
        rule = "There are no standard errors: with as many coefficients as points, none is left to measure the noise."
    else:
        rule = f"This is one answer of many, so there are no standard errors: {why_not_unique(estimate.basis)}."
    estimates = Written(estimate.curve, view.data.x).in_axis_units if estimate.basis.unique else theta
    return coefficients_working("The least-squares coefficients", estimates, estimate.errors, "t", rule)


def residual_chart(h: Hypothesis, view: View) -> Chart:
    x, y = some_points(view, 1000).T
    misses = y - h.predict(x)
    misses = np.where(np.abs(misses) > 10 * h.surface.rounding, np.clip(misses, -1e150, 1e150), 0)
    reach = 1.2 * max(np.abs(misses).max(), 1e3 * h.surface.rounding) or 1.0
    across = Bounds.around(view.data.points)[:2]
    marks = [Lines(np.c_[across, [0, 0]], "dashed", weight=0.6), Points(np.c_[x, misses], "dot", glide="residuals")]
    return Chart(
        "Residuals y − h(x)", marks, x_label=view.data.axes[0], x_range=across, y_range=(-reach, reach),
        layer="residual-plot", id="residual-plot",
    )  # fmt: skip
