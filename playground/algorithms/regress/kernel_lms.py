"""Kernel LMS: gradient descent on a feature map that is never written out, with one coefficient a point."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.core import (
    Algorithm,
    Array,
    CannotFit,
    Dataset,
    Drawing,
    Fact,
    Formula,
    InUse,
    Layer,
    Offer,
    Step,
    Steps,
    View,
    choice,
    count,
    integer,
    number,
    real,
    width,
)
from playground.maths.distances import rounded, spread
from playground.maths.kernel_descent import kernel_matrix, limit_of_descent, strides
from playground.maths.kernels import Polynomial, Rbf
from playground.sketch import bumps
from playground.sketch.curves import residuals
from playground.sketch.offers import STANDARDISE

AUTO_ITERATIONS = {"polynomial": 10**9, "rbf": 200}
"""With RBF the descent ends on a curve through every point, noise and all, so it is stopped early on purpose."""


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
        high=10**9,
        none="Auto",
        log=True,
        slider=(1, 10**6),
        label="Iterations",
        help="The most steps to take. Auto runs a polynomial until it converges, and stops RBF early, at 200.",
    )


def fit(data: Dataset, params: Params, rng: Generator) -> Steps:
    x, y, kernel = data.x, data.y, chosen_kernel(data, params)
    K = yield from kernel_matrix(kernel, x)
    if K is None:
        raise CannotFit(f"σ = {number(params.sigma)} is too narrow for {len(x):,} points. Widen σ, or take a sample.")
    rate = params.learning_rate or rounded(1 / K.largest_eigenvalue)
    descent = Descent(kernel, data, rate, 2 / K.largest_eigenvalue, limit_of_descent(kernel, x, y))

    beta, errors = np.zeros(len(x)), y
    start = Model(descent, beta, errors)
    yield start.step(0, f"Start with every β at 0, so the curve is flat and J = {number(start.loss, 4)}.")

    for iteration, steps in strides(params.iterations or AUTO_ITERATIONS[params.kernel]):
        # β ← β + α(y − Kβ). Late in a run, one step shows too little, so several are summed.
        beta = beta + rate * K.summed_errors(errors, rate, steps)
        errors = y - K @ beta
        model = Model(descent, beta, errors)
        yield model.step(
            iteration, f"Step {iteration:,}: each β gains α × its point's error. J = {number(model.loss, 4)}."
        )
        if model.distance_left < 1e-8 or model.loss > 1e4 * start.loss:
            break
    yield last_step(model, iteration)


def chosen_kernel(data: Dataset, params: Params) -> Polynomial | Rbf:
    if params.kernel == "rbf":
        return Rbf(params.sigma)
    if np.abs(data.x).max() > 10 ** (45 / params.degree):
        raise CannotFit(f"x is too large for degree {params.degree}. Standardise the axes, or lower it.", STANDARDISE)
    return Polynomial(params.degree)


def last_step(model: "Model", iteration: int) -> Step:
    descent, steps, loss = model.descent, count(iteration, "step"), number(model.loss, 4)
    if model.distance_left < 1e-4:
        return model.step(iteration, f"Converged after {steps}: J = {loss}, the least this kernel allows.", True)
    if descent.rate >= descent.rate_limit:
        caption = (
            f"It cannot converge: α = {number(descent.rate)} overshoots. Keep α below {number(descent.rate_limit)}."
        )
    elif isinstance(descent.kernel, Rbf):
        caption = f"Stopped after {steps} at J = {loss}, not converged: more steps bend the curve closer to each point."
    elif iteration < AUTO_ITERATIONS["polynomial"]:
        caption = f"Not converged after {steps}: J = {loss}. Allow more iterations."
    else:
        caption = f"Not converged after {steps}: J = {loss}. Powers of a large or tiny x make descent crawl."
    return model.step(iteration, caption, converged=False)


@dataclass(frozen=True, eq=False)
class Descent:
    """What all the steps of a run share."""

    kernel: Polynomial | Rbf
    data: Dataset
    rate: float
    rate_limit: float
    destination: Array
    """The fitted values that the descent tends to."""

    @cached_property
    def y_size(self) -> float:
        return float(max(self.data.y.std(), 1e-6 * np.abs(self.data.y).max())) or 1.0


@dataclass(frozen=True, eq=False)
class Model:
    descent: Descent
    beta: Array
    errors: Array

    @property
    def loss(self) -> float:
        return float(self.errors @ self.errors) / (2 * len(self.errors))

    @property
    def distance_left(self) -> float:
        """From the fitted values to where they are heading, as a share of how much y varies."""
        y = self.descent.data.y
        left = y - self.errors - self.descent.destination
        return float(np.sqrt(left @ left / len(y))) / self.descent.y_size

    def step(self, iteration: int, caption: str, converged: bool | None = None) -> Step:
        return Step(self, caption, iteration=iteration, metrics={"loss": self.loss}, converged=converged)

    def predict(self, x: Array) -> Array:
        """h(x) = Σ βᵢ k(xᵢ, x)"""
        if np.array_equal(x, self.descent.data.x):
            return self.descent.data.y - self.errors
        return self.descent.kernel.sums(x[:, None], self.descent.data.x[:, None], self.beta)

    def summary(self) -> dict[str, Any]:
        return {"loss": self.loss, "beta": self.beta, "learning_rate": self.descent.rate}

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
        yield InUse({"learning_rate": descent.rate})
        yield Fact("Loss J", number(self.loss, 4))
        yield Fact("Coefficients β", f"{len(self.beta):,}")
        yield Fact("Diverges for α above", number(descent.rate_limit))
        if view.step.converged is False and descent.rate >= descent.rate_limit:
            yield Offer("Choose α automatically", params={"learning_rate": None})
        elif view.step.converged is False and view.step.iteration == AUTO_ITERATIONS["polynomial"]:
            yield STANDARDISE

    def probe(self, at: Array, view: View) -> Drawing:
        return bumps.explain_prediction(self.descent.kernel, self.beta, float(at[0]), view)


ALGORITHM = Algorithm(
    id="kernel-lms",
    name="Kernel LMS",
    task="regress",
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
        "Shrink σ or add iterations: the curve starts to chase the noise.",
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
