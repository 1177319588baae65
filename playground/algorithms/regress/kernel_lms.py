"""Kernel LMS: gradient descent on a feature map that is never written out, with one coefficient a point."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.core import REGRESS
from playground.core import (
    Algorithm, Array, CannotFit, Dataset, Drawing, Fact, Formula, InUse, Layer, Offer, Step, Steps, View, choice, count,
    integer, number, real, width,
)  # fmt: skip
from playground.numerics.distances import rounded, spread
from playground.maths.kernel_descent import Descent, kernel_matrix, loss, strides
from playground.numerics.kernels import Polynomial, Rbf
from playground.sketch import bumps
from playground.plotting.curves import residuals
from playground.core.standardise import STANDARDISE

MOST_ITERATIONS = 10**9
PATIENCE = 100
"""Steps before Auto settles for the tolerance. A few points have converged outright by then."""


def default_sigma(data: Dataset, params: "Params") -> float:
    return rounded(spread(data.x) / 4)


@dataclass(frozen=True)
class Params:
    kernel: str = choice(
        {"polynomial": "Polynomial", "rbf": "RBF"},
        default="rbf",
        label="Kernel",
        help="The shape that each point adds to the curve.",
    )
    sigma: float = width(
        default_sigma, when={"kernel": "rbf"}, label="Width σ", help="How wide each point's bump is, in units of x."
    )
    degree: int = integer(
        3, low=1, high=10, when={"kernel": "polynomial"}, label="Degree d", help="The highest power of x in the curve."
    )
    learning_rate: float | None = real(
        None,
        low=1e-100,
        high=1e6,
        none="Auto",
        log=True,
        slider=(1e-6, 1),
        label="Learning rate α",
        help="The share of its error that each β gains in a step. Auto is 1 over the largest eigenvalue of K.",
    )
    iterations: int | None = integer(
        None,
        low=1,
        high=MOST_ITERATIONS,
        none="Auto",
        log=True,
        slider=(1, 10**6),
        label="Iterations",
        help="Auto stops once it converges: for RBF, to a tolerance, well short of fitting the noise.",
    )


def fit(data: Dataset, params: Params, rng: Generator) -> Steps:
    x, y, kernel = data.x, data.y, chosen_kernel(data, params)
    K = yield from kernel_matrix(kernel, x)
    if K is None:
        raise CannotFit(f"σ = {number(params.sigma)} is too narrow for {len(x):,} points. Widen σ, or take a sample.")
    rate = params.learning_rate or rounded(1 / K.largest_eigenvalue)
    descent = Descent(kernel, K, data, rate)

    beta, errors = np.zeros(len(x)), y
    start = Model(descent, beta, errors)
    yield start.step(0, f"Start with every β at 0, so the curve is flat and J = {number(start.loss, 4)}.")

    for iteration, steps in strides(params.iterations or MOST_ITERATIONS):
        # β ← β + α(y − Kβ). Late in a run, one step shows too little, so several are summed.
        beta = beta + rate * K.summed_errors(errors, rate, steps)
        errors = y - K @ beta
        model = Model(descent, beta, errors)
        yield model.step(
            iteration, f"Step {iteration:,}: each β gains α × its point's error. J = {number(model.loss, 4)}."
        )
        if descent.distance_left(errors) < 1e-8 or model.loss > 1e4 * start.loss:
            break
        if not params.iterations and iteration >= PATIENCE and descent.within_tolerance(errors, iteration):
            break
    yield last_step(model, iteration)


def chosen_kernel(data: Dataset, params: Params) -> Polynomial | Rbf:
    if params.kernel == "rbf":
        return Rbf(params.sigma)
    if np.abs(data.x).max() > 10 ** (45 / params.degree):
        raise CannotFit(f"x is too large for degree {params.degree}. Standardise the axes, or lower it.", STANDARDISE)
    return Polynomial(params.degree)


def last_step(model: "Model", iteration: int) -> Step:
    descent, steps, now = model.descent, count(iteration, "step"), number(model.loss, 4)
    if descent.distance_left(model.errors) < 1e-4:
        least = number(descent.least_loss, 4)
        return model.step(
            iteration, f"Converged after {steps}: J is down to {least}, the least this kernel allows.", True
        )
    if descent.within_tolerance(model.errors, iteration):
        later = f"ten times as many would give {number(descent.loss_after(model.errors, 9 * iteration), 4)}"
        return model.step(iteration, f"Converged to tolerance after {steps}: J = {now}, and {later}.", True)
    if descent.rate >= descent.rate_limit:
        caption = (
            f"It cannot converge: α = {number(descent.rate)} overshoots. Keep α below {number(descent.rate_limit)}."
        )
    elif iteration < MOST_ITERATIONS:
        caption = f"Not converged after {steps}: J = {now}. Allow more iterations."
    elif descent.rate < descent.rate_limit / 10:
        caption = f"Not converged after {steps}: J = {now}. Raise α towards {number(descent.rate_limit / 2)}."
    elif isinstance(descent.kernel, Rbf):
        caption = f"Not converged after {steps}: J = {now}. Bumps this wide make descent crawl, so narrow σ."
    else:
        caption = f"Not converged after {steps}: J = {now}. Powers of a large or tiny x make descent crawl."
    return model.step(iteration, caption, converged=False)


@dataclass(frozen=True, eq=False)
class Model:
    descent: Descent
    beta: Array
    errors: Array

    @property
    def loss(self) -> float:
        return loss(self.errors)

    def step(self, iteration: int, caption: str, converged: bool | None = None) -> Step:
        return Step(self, caption, iteration=iteration, metrics={"loss": self.loss}, converged=converged)

    def predict(self, x: Array) -> Array:
        """h(x) = Σ βᵢ k(xᵢ, x)"""
        if np.array_equal(x, self.descent.data.x):
            return self.descent.data.y - self.errors
        return self.descent.kernel.sums(x[:, None], self.descent.data.x[:, None], self.beta)

    def summary(self) -> dict[str, Any]:
        descent = self.descent
        return {"loss": self.loss, "least_loss": descent.least_loss, "beta": self.beta, "learning_rate": descent.rate}

    def draw(self, view: View) -> Drawing:
        descent = self.descent
        yield from bumps.bumps(descent.kernel, self.beta, view)
        yield residuals(view, self.predict, layer="Residuals")
        yield bumps.summed_curve(self.predict, view)
        if isinstance(descent.kernel, Polynomial):
            yield from bumps.explicit_features(descent.kernel, descent.rate, view)
        yield bumps.loss_chart(view)
        yield bumps.coefficient_chart(self.beta, view)
        yield from bumps.update_working(descent.rate, view)
        taken = view.steps[-1].iteration
        yield InUse({"learning_rate": descent.rate, "iterations": view.params.iterations or taken or 1})
        yield Fact("Loss J", number(self.loss, 4))
        yield Fact("J in the limit", number(descent.least_loss, 4))
        yield Fact("Coefficients β", f"{len(self.beta):,}")
        yield Fact("Diverges for α above", number(descent.rate_limit))
        if view.step.converged is False:
            if descent.rate >= descent.rate_limit or (taken == MOST_ITERATIONS and view.params.learning_rate):
                yield Offer("Choose α automatically", params={"learning_rate": None})
            elif taken == MOST_ITERATIONS and isinstance(descent.kernel, Polynomial):
                yield STANDARDISE

    def probe(self, at: Array, view: View) -> Drawing:
        return bumps.explain_prediction(self.descent.kernel, self.beta, float(at[0]), view)


ALGORITHM = Algorithm(
    id="kernel-lms",
    name="Kernel LMS",
    task=REGRESS,
    order=50,
    params=Params,
    fit=fit,
    idea="Gradient descent from θ = 0 only ever adds multiples of the points' own features, so it is enough to keep "
    "one coefficient β for each point. The features then appear only in dot products, which the kernel gives "
    "directly, even when there are infinitely many.",
    formulas=[
        Formula(r"h(x) = \sum_i \beta_i \, k(x_i, x)"),
        Formula(r"\beta \leftarrow \beta + \alpha (y - K \beta)"),
        Formula(r"k(x, z) = (1 + x z)^d", when={"kernel": "polynomial"}),
        Formula(r"k(x, z) = \exp(-(x - z)^2 / 2\sigma^2)", when={"kernel": "rbf"}),
    ],
    things_to_try=[
        "Place five points, and step: each bump grows until the sum meets its point.",
        "With the polynomial kernel, show the explicit features: the same curve at every step.",
        "With RBF, ask for a million iterations: J creeps down as the curve starts to chase the noise.",
    ],
    layers=[
        Layer("Bumps", when={"kernel": "rbf"}),
        Layer("Each point's term", on=False, when={"kernel": "polynomial"}),
        Layer("Explicit features", on=False, when={"kernel": "polynomial"}),
        Layer("Residuals", on=False),
        Layer("Loss"),
        Layer("Coefficients", on=False),
    ],
    max_points=5000,
)
