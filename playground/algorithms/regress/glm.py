"""Generalised linear models: one linear score η, a family for y, and Newton's method."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.core import REGRESS
from playground.core import (
    Algorithm, Array, CannotFit, Dataset, Drawing, Fact, Formula, Layer, Lines, Offer, Step, Steps, Table, View,
    Working, choice, count, integer, number, subscript,
)  # fmt: skip
from playground.maths.families import FAMILIES, Family, has_no_maximum
from playground.numerics.polynomials import MAX_DEGREE, Basis, Polynomial
from playground.plotting import curves
from playground.sketch import responses
from playground.plotting.progress import progress_chart

MAX_STEPS, STEPS_WITHOUT_MAXIMUM, MAX_HALVINGS = 100, 12, 50
GAUSSIAN, BERNOULLI, POISSON = ({"family": name} for name in FAMILIES)


@dataclass(frozen=True)
class Params:
    family: str = choice(
        {"gaussian": "Gaussian", "bernoulli": "Bernoulli", "poisson": "Poisson"},
        label="Family",
        help="The distribution of y: any number, 0 or 1, or a count. New points snap to what it allows.",
    )
    degree: int = integer(1, low=0, high=MAX_DEGREE, label="Degree", help="The highest power of x in the score η.")


def fit(data: Dataset, params: Params, rng: Generator) -> Steps:
    require_allowed(data.y, params.family)
    family, basis, y = FAMILIES[params.family], Basis(data.x, params.degree), data.y
    # Newton's method takes the same steps on any features that span the same curves, and these are orthonormal.
    phi, theta, level = basis.columns, np.zeros(basis.rank), family.link(float(y.mean()))
    endless = has_no_maximum(params.family, data.x, y, params.degree)

    def model_at(theta: Array, before: Polynomial | None = None) -> Model:
        deviance = float(family.deviances(y, level + phi @ theta).sum())
        return Model(family, basis.polynomial(theta, level), deviance, len(y), endless, before)

    model = model_at(theta)
    yield model.step(0, f"Start with the same mean at every x: the deviance is {number(model.deviance, 5)}.")
    rounding = 1e-26 * float(y @ y if params.family == "gaussian" else y.sum())
    tolerance = 1e-15 * model.deviance + rounding

    for done in range(STEPS_WITHOUT_MAXIMUM if endless else MAX_STEPS):
        eta = level + phi @ theta
        gradient = phi.T @ (y - family.response(eta))
        curvature = phi.T @ (family.variance(eta)[:, None] * phi)
        newton = np.linalg.lstsq(curvature, gradient, rcond=1e-16)[0]
        if abs(gradient @ newton) <= tolerance and not endless:
            yield model.step(done, converged_caption(model, basis, done), converged=True)
            return

        # Far from the optimum a whole step can overshoot, so it is halved until the deviance falls.
        for halvings in range(MAX_HALVINGS):
            moved = model_at(theta + newton / 2**halvings, before=model.score)
            if moved.deviance <= model.deviance * (1 + 1e-12) + rounding:
                break
        else:
            break
        change = f"the deviance goes from {number(model.deviance, 5)} to {number(moved.deviance, 5)}"
        theta, model = theta + newton / 2**halvings, moved
        yield model.step(done + 1, f"Newton step {done + 1}{', shortened' if halvings else ''}: {change}.")
    yield model.step(done + 1, unconverged_caption(params.family, y, endless), converged=False)


def converged_caption(model: "Model", basis: Basis, steps: int) -> str:
    if not basis.unique:
        return f"Converged to one answer of many: {curves.why_not_unique(basis)}."
    return f"Converged after {count(steps, 'Newton step')}: the deviance is {number(model.deviance, 5)}."


def unconverged_caption(family: str, y: Array, endless: bool) -> str:
    if not endless:
        return "Not converged: the best curve is too steep to compute. Lower the degree, or add points."
    cause = "the 0s and 1s can be separated" if family == "bernoulli" else "the mean can sink for ever at the zeros"
    cause = cause if np.ptp(y) else f"every y is {y[0]:.0f}"
    return f"Cannot converge: {cause}, so the likelihood has no maximum."


def require_allowed(y: Array, family: str) -> None:
    wrong = y[y != FAMILIES[family].nearest_allowed(y)]
    if not len(wrong):
        return
    example = number(wrong[0], 4 if abs(wrong[0] - round(wrong[0])) > 5e-4 * abs(wrong[0]) else 16)
    found = (
        f"one point has y = {example}" if len(wrong) == 1 else f"{len(wrong):,} points have others, such as {example}"
    )
    if family == "poisson":
        label = "Round y, and raise negatives to 0" if y.min() < -0.5 else "Round y to whole numbers"
        mend = Offer(label, lambda data, rng: data.changed(points=snap(data.points, Params(family))))
        raise CannotFit(f"Poisson needs y values that are counts (0, 1, 2, …), but {found}. Round them.", mend)
    near_already = y.min() > -0.5 and y.max() < 1.5 and y.min() < 0.5 < y.max()
    cut = 0.5 if near_already else float(np.median(np.unique(y)))
    mend = Offer(
        f"Set y to 1 above {number(cut, 4)}, else 0", lambda data, rng: data.changed(points=np.c_[data.x, data.y > cut])
    )
    raise CannotFit(f"Bernoulli needs y values of 0 or 1, but {found}. Split them into 0s and 1s.", mend)


def snap(points: Array, params: Params) -> Array:
    return np.c_[points[:, 0], FAMILIES[params.family].nearest_allowed(points[:, 1])]


@dataclass(frozen=True)
class Model:
    family: Family
    score: Polynomial
    deviance: float
    size: int
    endless: bool
    before: Polynomial | None

    @property
    def sigma(self) -> float:
        """The likeliest σ, for the Gaussian family."""
        return float(np.sqrt(self.deviance / self.size))

    def step(self, iteration: int, caption: str, converged: bool | None = None) -> Step:
        return Step(self, caption, iteration=iteration, metrics={"deviance": self.deviance}, converged=converged)

    def predict(self, x: Array) -> Array:
        return self.family.response(self.score(x))

    def summary(self) -> dict[str, Any]:
        return {"coefficients": self.score.in_axis_units, "deviance": self.deviance, "has_maximum": not self.endless}

    def draw(self, view: View) -> Drawing:
        x, room = curves.stations(view)
        yield from responses.distribution_marks(view, x, self.predict(x), self.sigma, room)
        yield curves.residuals(view, self.predict, layer="Residuals", glide="residuals")
        yield Lines(curves.curve(view, self.score), "dashed", layer="Score η", legend="Score η", glide="score")
        yield Lines(curves.curve(view, self.predict), "main", legend="Mean of y", glide="curve")
        yield responses.response_chart(view)
        yield progress_chart(view, "Deviance", "deviance", x_label="Newton step", layer="Deviance")
        yield Fact("Deviance", number(self.deviance, 5))
        if view.params.family == "gaussian":
            yield Fact("Likeliest σ", number(self.sigma, 4))
        written = curves.Written(self.score, view.data.x)
        yield written.fact("Score η")
        if self.before and view.step.converged is None:
            before = self.before.about(written.polynomial.centre, written.polynomial.scale).coefficients
            cells = np.c_[before, written.coefficients - before, written.coefficients]
            rows = [(f"θ{subscript(j)}", *(number(value, 4) for value in row)) for j, row in enumerate(cells)]
            rule = "The step is (XᵀWX)⁻¹ Xᵀ(y − μ), halved if it overshoots. W holds each point's variance."
            table = Table(("", "Before", "Step", "After"), rows)
            yield Working(f"This step, in powers of {written.letter}", [rule, table])

    def probe(self, at: Array, view: View) -> Drawing:
        eta, mean = float(self.score(at[0])), self.predict(at[:1])
        yield from responses.distribution_marks(view, at[:1], mean, self.sigma, curves.stations(view)[1], probed=True)
        yield from curves.prediction(view, at[0], mean[0])
        yield responses.response_chart(view, eta)
        score = curves.Written(self.score, view.data.x).working(at[0], "η")
        yield Working("At the probe", [*score, *responses.mean_working(view.params.family, eta, mean[0], self.sigma)])


ALGORITHM = Algorithm(
    id="glm",
    name="Generalised linear model",
    task=REGRESS,
    order=40,
    params=Params,
    fit=fit,
    snap=snap,
    idea="Compute one linear score η, and let it be the natural parameter of an exponential family. The family then "
    "fixes how η becomes the mean of y: unchanged for the Gaussian, through the sigmoid for Bernoulli, and through "
    "the exponential for Poisson. Newton's method maximises the likelihood, which lowers the deviance.",
    formulas=[
        Formula(r"p(y) = b(y) \, e^{\eta T(y) - a(\eta)}"),
        Formula(r"\eta = \theta^T \phi(x), \quad T(y) = y"),
        Formula(r"\eta = \mu, \quad a(\eta) = \eta^2 / 2 \quad (\sigma = 1)", when=GAUSSIAN),
        Formula(r"\eta = \log \frac{\mu}{1 - \mu}, \quad \mu = \frac{1}{1 + e^{-\eta}}", when=BERNOULLI),
        Formula(r"a(\eta) = \log(1 + e^\eta)", when=BERNOULLI),
        Formula(r"\eta = \log \mu, \quad \mu = a(\eta) = e^\eta", when=POISSON),
        Formula(r"\theta \leftarrow \theta - H^{-1} \nabla \ell(\theta)"),
    ],
    things_to_try=[
        "On points with y = 0 or 1, switch the family: a line, a sigmoid and an exponential.",
        "Step the Gaussian fit: its log-likelihood is quadratic, so one Newton step is enough.",
        "With Poisson, move the probe: the distribution widens as its mean grows.",
        "With Bernoulli, put all the 1s to the right of the 0s: the sigmoid steepens without end.",
    ],
    layers=[
        Layer("Distributions"),
        Layer("Response"),
        Layer("Score η", on=False),
        Layer("Residuals", on=False),
        Layer("Deviance", on=False),
    ],
)
