"""Gaussian process regression: start from a belief over all curves, and condition it on each point."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.core import REGRESS
from playground.core import (
    Algorithm, Areas, Array, Chart, Dataset, Drawing, Fact, Formula, Layer, Lines, Points, PointStyle, Step, Steps,
    Text, View, Working, choice, count, number, point_normals, width,
)  # fmt: skip
from playground.maths.conditioning import WAVES, Cholesky, Correlation, Solver, solver_for
from playground.numerics.distances import rounded, spread
from playground.plotting import curves
from playground.sketch import uncertainty
from playground.sketch.uncertainty import band, give_or_take, graph

ONE_BY_ONE = 40
"""After this many, points arrive in batches that double."""
SAMPLES = 3
LEAST_NOISE = 1e-4
"""As a share of the amplitude. With less, rounding would leave two close points' covariance singular."""


def usual_amplitude(data: Dataset, params: "Params") -> float:
    return rounded(spread(data.y if params.prior_mean == "mean" else np.r_[data.y, -data.y]))


def usual_noise(data: Dataset, params: "Params") -> float:
    """Given enough points, neighbours differ by little but their noise."""
    jumps = np.diff(data.y[data.x.argsort()])
    return rounded(max(spread(data.y) / 10, jumps.std() / math.sqrt(2) if len(data) >= 20 and jumps.any() else 0))


@dataclass(frozen=True)
class Params:
    kernel: str = choice(
        {"rbf": "RBF", "matern": "Matérn 3/2"}, label="Kernel", help="RBF expects smooth curves, Matérn rougher ones."
    )
    prior_mean: str = choice(
        {"mean": "Mean of y", "zero": "Zero"}, label="Prior mean m", help="What to expect far from every point."
    )
    length_scale: float = width(
        lambda data, _: rounded(spread(data.x) / 2), label="Length scale ℓ", help="How far along x heights stay alike."
    )
    amplitude: float = width(usual_amplitude, label="Amplitude a", help="The prior's standard deviation of a height.")
    noise: float = width(
        usual_noise, slider=(1 / 100, 10), label="Noise s", help="The standard deviation of a point about the curve."
    )


def fit(data: Dataset, params: Params, rng: Generator) -> Steps:
    kernel, m, a, s = prior(data, params)
    # C = K + s²I. One Cholesky factor of it conditions each point on all those before it.
    opening = yield from Cholesky.of(kernel, data.x[:ONE_BY_ONE], s / a)
    model = Model(opening.first(0), data.y[:0], m, a, s)
    yield Step(
        model, f"The prior: before any point is seen, every height is {give_or_take(m, a)} (mean ± 2σ).", iteration=0
    )

    surprises = opening.whiten(data.y[:ONE_BY_ONE] - m)
    for seen, (y, surprise, deviation) in enumerate(zip(data.y, surprises, opening.deviations, strict=False), 1):
        model = Model(opening.first(seen), data.y[:seen], m, a, s, new=1)
        expected = give_or_take(y - surprise * deviation, a * deviation)
        yield Step(model, f"Point {seen}: expected y = {expected}, and saw {number(y)}.", iteration=seen)

    whole = opening if seen == len(data) else (yield from solver_for(kernel, data.x, s / a))
    while seen < len(data):
        new = min(seen, len(data) - seen)
        seen += new
        model = Model(whole.first(seen), data.y[:seen], m, a, s, new)
        yield Step(model, f"Condition on {count(new, 'more point')}, which makes {seen:,}.", iteration=seen)

    ending = "if the prior is right, each height lies in the band with 95% probability"
    if s > params.noise:
        ending = f"the noise is taken as {number(s)}, the least that rounding allows"
    yield Step(replace(model, new=0), f"The posterior, given {count(seen, 'point')}: {ending}.", iteration=seen)


def prior(data: Dataset, params: Params) -> tuple[Correlation, float, float, float]:
    """The kernel, and the mean m, amplitude a and noise s."""
    mean = float(data.y.mean()) if params.prior_mean == "mean" else 0.0
    noise = max(params.noise, LEAST_NOISE * params.amplitude)
    return Correlation(params.length_scale, rough=params.kernel == "matern"), mean, params.amplitude, noise


@dataclass(frozen=True, eq=False)
class Model:
    solver: Solver
    y: Array
    """The heights of the points seen so far."""
    mean: float
    amplitude: float
    noise: float
    new: int = 0
    """How many of them this step has added."""

    def predict(self, x: Array) -> Array:
        """μ = m + kᵀC⁻¹(y − m)"""
        return self.mean + self.solver.smooth(x, self.y - self.mean)

    def deviation(self, x: Array) -> Array:
        """σ² = a² − kᵀC⁻¹k. It is the doubt about the curve, and leaves out the noise of a new point."""
        return self.amplitude * np.sqrt(np.maximum(1 - self.solver.explained(x), 0))

    @property
    def log_likelihood(self) -> float:
        """Of the heights under the prior, with the curve integrated out."""
        z = (self.y - self.mean) / self.amplitude
        constant = len(z) * math.log(2 * math.pi * self.amplitude**2)
        return -0.5 * (float(z @ self.solver.solve(z)) + self.solver.log_determinant + constant)

    def samples(self, x: Array, data: Dataset, rng: Generator, size: int = SAMPLES) -> Array:
        """(len(x), size) curves. Each is a curve from the prior, corrected by how it misses the points (Matheron)."""
        waves, mix = self.solver.kernel.waves, self.amplitude * rng.normal(size=(2 * WAVES, size))
        # A round origin near the data lets the curves stretch with ℓ, yet stay put while a point is dragged.
        origin = round(float(data.x.mean()), -1 - math.floor(math.log10(spread(data.x))))
        imagined = waves(self.solver.x - origin) @ mix + self.noise * point_normals(data.ids[: len(self.y)], rng, size)
        return self.mean + waves(x - origin) @ mix + self.solver.smooth(x, (self.y - self.mean)[:, None] - imagined)

    def summary(self) -> dict[str, Any]:
        settings = {"length_scale": self.solver.kernel.length, "amplitude": self.amplitude, "noise": self.noise}
        return {"log_likelihood": self.log_likelihood, "prior_mean": self.mean, **settings}

    def draw(self, view: View) -> Drawing:
        kernel, seen = self.solver.kernel, len(self.y)
        x = uncertainty.ticks(view, kernel.length)
        mean, deviation = self.predict(x), self.deviation(x)
        noisy = band(view, x, mean, np.hypot(deviation, self.noise))
        yield Areas(noisy, "outlined", opacity=0.08, layer="Band for new points", legend="95% of points", glide="noisy")
        yield Areas(band(view, x, mean, deviation), "accent", layer="Band", legend="Mean ± 2σ", glide="band")
        for place, y in enumerate(self.samples(x, view.data, view.rng()).T if view.shows("Samples") else ()):
            legend = "" if place else "Sampled curves"
            yield Lines(graph(view, x, y), "plain", place + 1, layer="Samples", legend=legend, glide=f"sample {place}")
        yield Lines(graph(view, x, mean), "main", legend="Mean μ", glide="mean")
        yield PointStyle(faded=np.arange(len(view.data)) >= seen)
        yield uncertainty.kernel_chart(view, kernel, kernel.length)
        yield Fact("Points seen", f"{seen:,}")
        yield Fact("Log likelihood", number(self.log_likelihood, 4))
        if self.new == 1:
            point, before = view.data.points[seen - 1 : seen], view.steps[view.index - 1].model
            yield Points(point, "active", legend="Newest point")
            (expected,), (doubt,) = before.predict(point[:, 0]), before.deviation(point[:, 0])
            yield uncertainty.update_working(seen, self.y[-1], expected, doubt**2, self.noise)

    def probe(self, at: Array, view: View) -> Drawing:
        x, a, m = at[:1], self.amplitude, self.mean
        (mean,), (deviation,) = self.predict(x), self.deviation(x)
        yield Areas(curves.bells(view, x, np.array([mean]), deviation, 45 * view.pixel[0]), "outlined", opacity=0.35)
        yield Points(graph(view, x, np.array([mean])), "dot", size=1.6)
        top = min(mean + max(2 * deviation, 14 * view.pixel[1]), view.bounds.top)
        yield Text((x[0], top), give_or_take(mean, deviation), "boxed", side="above")
        if not len(self.y):
            yield Working("At the probe", [f"No point has been seen, so μ = m = {number(m, 4)} and σ = {number(a)}."])
            return
        weights = self.solver.solve(self.solver.kernel(self.solver.x, x)[:, 0])
        lines = [
            f"μ = m + their sum = {number(m, 4)} + {curves.bracketed(mean - m, 4)} = {number(mean, 4)}",
            f"σ² = a² − Σwᵢkᵢ = {number(a**2, 5)} − {number(a**2 - deviation**2, 5)} = {number(deviation**2)}",
            f"With 95% probability the curve is at {give_or_take(mean, deviation)}, and a new point at "
            f"{give_or_take(mean, math.hypot(deviation, self.noise))}.",
        ]
        table = uncertainty.weights_table(self.solver.x, self.y - m, weights)
        yield Working("At the probe", [f"At x = {number(x[0], 4)}, the weights are w = C⁻¹k:", table, *lines])


def likelihood_by_length(data: Dataset, params: Params, rng: Generator) -> Iterator[Chart | None]:
    kernel, m, a, s = prior(data, params)
    lengths, scores = np.union1d(spread(data.x) * np.geomspace(1 / 40, 10, 41), kernel.length), []
    for length in lengths:
        solver = yield from solver_for(replace(kernel, length=length), data.x, s / a)
        scores.append(Model(solver, data.y, m, a, s).log_likelihood)
        yield None
    yield uncertainty.likelihood_chart(lengths, np.array(scores), kernel.length)


ALGORITHM = Algorithm(
    id="gaussian-process",
    name="Gaussian process",
    task=REGRESS,
    order=60,
    params=Params,
    fit=fit,
    idea="Before any data, treat the curve's heights as jointly Gaussian, with a kernel that makes nearby heights "
    "alike. Each point then rules out the curves that pass far from it. What is left is Gaussian too, so every x has a "
    "mean and a band, which is honest only as far as the kernel and the noise are right.",
    formulas=[
        Formula(r"k(x, z) = a^2 \exp(-(x - z)^2 / 2\ell^2)", when={"kernel": "rbf"}),
        Formula(r"k = a^2 (1 + r) e^{-r}, \; r = \frac{\sqrt{3} |x - z|}{\ell}", when={"kernel": "matern"}),
        Formula(r"C = K + s^2 I"),
        Formula(r"\mu(x) = m + k^T C^{-1} (y - m)"),
        Formula(r"\sigma^2(x) = a^2 - k^T C^{-1} k"),
    ],
    things_to_try=[
        "Erase a stretch of points: the band swells in the gap.",
        "Drag a point straight up: the mean follows, but the band keeps its width.",
        "Lower the noise until the mean chases every point.",
        "Show the likelihood, and move ℓ to its peak.",
    ],
    layers=[
        Layer("Band"),
        Layer("Samples"),
        Layer("Band for new points", on=False),
        Layer("Kernel", on=False),
        Layer("Likelihood", on=False, study=likelihood_by_length),
    ],
    max_points=5000,
)
