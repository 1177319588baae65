"""Ridge, lasso and the elastic net, by coordinate descent: solve for one coefficient at a time."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.core import REGRESS
from playground.core import (
    Algorithm, Array, Dataset, Drawing, Fact, Formula, Layer, Lines, Step, Steps, View, Working, count, flag, integer,
    number, real, subscript,
)  # fmt: skip
from playground.maths.penalised import Problem, penalty
from playground.numerics.polynomials import MAX_DEGREE, Polynomial
from playground.plotting import curves
from playground.sketch import shrinkage
from playground.plotting.progress import progress_chart

SWEEPS = 30
SINGLE_UPDATES = 24
"""After about this many, the timeline shows whole sweeps."""


@dataclass(frozen=True)
class Params:
    degree: int = integer(1, low=1, high=MAX_DEGREE, label="Degree", help="The terms are x, x², … up to this power.")
    penalty: float = real(
        1.0,
        low=0,
        high=1e30,
        slider=(1e-3, 1e8),
        log=True,
        label="Penalty λ",
        help="How much large coefficients cost. At 0 this is least squares.",
    )
    mix: float = real(0.5, low=0, high=1, label="Mix α", help="0 is ridge, 1 is the lasso, and between is both.")
    standardise: bool = flag(
        True,
        label="Standardise",
        help="Scale each power to deviation 1 first. Without it, terms with large values are almost free.",
    )


def fit(data: Dataset, params: Params, rng: Generator) -> Steps:
    problem = Problem(data.x, data.y, params.degree, params.standardise)
    l1, l2 = params.penalty * params.mix, params.penalty * (1 - params.mix)
    beta, residual = np.zeros(params.degree), problem.target
    model = Model(problem, beta, l1, l2)
    yield model.step(0, f"Start with every β at 0: the level line through the mean, {number(problem.level, 4)}.")

    for sweep in range(1, SWEEPS + 1):
        one_by_one = sweep * params.degree <= SINGLE_UPDATES
        for j, z in enumerate(problem.terms.T):
            without_j = residual + beta[j] * z
            pull, stiffness = 2 * float(z @ without_j), 2 * problem.squares[j] + l2
            before, beta = beta[j], beta.copy()
            beta[j] = soft_threshold(pull, l1) / stiffness if stiffness else 0.0
            residual = without_j - beta[j] * z
            if one_by_one:
                model = Model(problem, beta, l1, l2, Update(j, before, pull))
                yield model.step((sweep - 1) * params.degree + j + 1, model.update_caption())
        if not one_by_one:
            model = Model(problem, beta, l1, l2)
            yield model.step(sweep * params.degree, f"Sweep {sweep} updates each β in turn: {model.standing}.")
        if problem.stationary(beta, l1, l2) and problem.is_optimal(beta, l1, l2):
            yield model.step(sweep * params.degree, f"Converged after {count(sweep, 'sweep')}: {model.standing}.", True)
            return
    yield exact_finish(problem, beta, l1, l2)


def soft_threshold(pull: float, threshold: float) -> float:
    """Shrink toward 0, and stop there: this is where the lasso's exact zeros come from."""
    return pull - threshold if pull > threshold else pull + threshold if pull < -threshold else 0.0


def exact_finish(problem: Problem, beta: Array, l1: float, l2: float) -> Step:
    """Powers of x are so alike that coordinate descent can need millions of sweeps."""
    updates = SWEEPS * len(beta) + 1
    if not l1 and not l2:
        beta, curve = problem.unpenalised()
        model, converged = Model(problem, beta, l1, l2, least_squares=curve), True
    else:
        solved = problem.solve(beta, l1, l2)
        model = Model(problem, min(solved, beta, key=lambda each: problem.objective(each, l1, l2)), l1, l2)
        converged = problem.is_optimal(model.beta, l1, l2)
    if not converged:
        remedy = "Raise λ or lower the degree" if problem.standardised else "Standardise, or lower the degree"
        return model.step(updates, f"Not converged: the powers of x are too alike. {remedy}.", False)
    if model.least_squares and not problem.basis.unique:
        return model.step(updates, f"Converged to one answer of many: {curves.why_not_unique(problem.basis)}.", True)
    return model.step(updates, f"Converged, by an exact solve after {SWEEPS} sweeps: {model.standing}.", True)


@dataclass(frozen=True)
class Update:
    term: int
    before: float
    pull: float


@dataclass(frozen=True)
class Model:
    problem: Problem
    beta: Array
    l1: float
    l2: float
    update: Update | None = None
    least_squares: Polynomial | None = None

    @property
    def curve(self) -> Polynomial:
        return self.least_squares or self.problem.polynomial(self.beta)

    @property
    def squared_error(self) -> float:
        return self.problem.least if self.least_squares else self.problem.squared_error(self.beta)

    @property
    def penalty(self) -> float:
        return 0.0 if self.least_squares else penalty(self.beta, self.l1, self.l2)

    @property
    def standing(self) -> str:
        dropped = int((self.beta == 0).sum())
        zeros = f", with {dropped} of {len(self.beta)} β exactly 0" if self.l1 and dropped else ""
        return f"the objective is {number(self.squared_error + self.penalty, 5)}{zeros}"

    def step(self, updates: int, caption: str, converged: bool | None = None) -> Step:
        metrics = {"loss": self.squared_error + self.penalty}
        return Step(self, caption, iteration=updates, metrics=metrics, converged=converged)

    def update_caption(self) -> str:
        assert self.update
        name, after = f"β{subscript(self.update.term + 1)}", self.beta[self.update.term]
        if not after and self.l1:
            return (
                f"{name} is exactly 0: the pull on it, {number(self.update.pull)}, is within ±λα = {number(self.l1)}."
            )
        return (
            f"Hold the rest still and solve for {name}: it goes from {number(self.update.before)} to {number(after)}."
        )

    def update_working(self, update: Update) -> Working:
        j, shrunk = subscript(update.term + 1), number(soft_threshold(update.pull, self.l1), 4)
        squares = number(2 * self.problem.squares[update.term], 4)
        scaled = "standardised" if self.problem.standardised else "centred"
        lines = [
            f"z is {curves.power('x', update.term + 1)}, {scaled}, and r is the residual without it.",
            f"Pull = 2 Σ z r = {number(update.pull, 4)}",
            f"Moved toward 0 by λα = {number(self.l1)}, it is {shrunk}.",
            f"β{j} = that ÷ (2 Σ z² + λ(1 − α))",
            f"= {shrunk} ÷ ({squares} + {number(self.l2)}) = {number(self.beta[update.term], 4)}",
        ]
        return Working("This update", lines)

    def predict(self, x: Array) -> Array:
        return self.curve(x)

    @property
    def coefficients(self) -> Array:
        return np.r_[self.curve.in_axis_units[0], self.problem.slopes(self.beta)]

    def summary(self) -> dict[str, Any]:
        objective = self.squared_error + self.penalty
        return {"coefficients": self.coefficients, "penalised_coefficients": self.beta, "objective": objective}

    def draw(self, view: View) -> Drawing:
        if view.shows("Least squares"):
            free = curves.curve(view, self.problem.unpenalised()[1])
            yield Lines(free, "ghost", layer="Least squares", legend="Least squares, λ = 0")
        yield curves.residuals(view, self.curve, layer="Residuals", glide="residuals")
        name = {0: "Ridge", 1: "Lasso"}.get(view.params.mix, "Elastic net")
        yield Lines(curves.curve(view, self.curve), "main", legend=name, glide="curve")
        if len(self.beta) == 2 and view.shows("Ellipses"):
            yield shrinkage.ellipse_chart(view, self.problem)
        yield shrinkage.bar_chart(view, self.beta)
        if view.shows("Objective"):
            yield progress_chart(view, "Squared error + penalty", "loss", x_label="update", layer="Objective")
        yield Fact("Squared error", number(self.squared_error, 5))
        yield Fact("Penalty", number(self.penalty, 5))
        yield Fact("Terms in use", f"{np.count_nonzero(self.beta)} of {len(self.beta)}")
        yield curves.Written(self.curve, view.data.x, self.coefficients).fact("h(x)")
        if self.update:
            yield self.update_working(self.update)

    def probe(self, at: Array, view: View) -> Drawing:
        yield from curves.prediction(view, at[0], float(self.curve(at[0])))
        yield Working("At the probe", curves.Written(self.curve, view.data.x, self.coefficients).working(at[0], "h(x)"))


ALGORITHM = Algorithm(
    id="elastic-net",
    name="Ridge and lasso",
    task=REGRESS,
    order=20,
    params=Params,
    fit=fit,
    idea="Least squares, with a price on the size of the coefficients. Ridge charges for their squares, which shrinks "
    "them smoothly. The lasso charges for their absolute values, which sets some to exactly 0. The elastic net mixes "
    "the two, and the intercept is always free.",
    formulas=[
        Formula(r"\min \sum_i (y_i - h(x_i))^2 + \lambda P"),
        Formula(r"P = \frac{1 - \alpha}{2} \sum_j \beta_j^2 + \alpha \sum_j |\beta_j|"),
        Formula(r"\beta_j \leftarrow \frac{S(2 z_j^T r, \lambda \alpha)}{2 z_j^T z_j + \lambda (1 - \alpha)}"),
    ],
    things_to_try=[
        "At degree 8, raise λ with α = 0 and then with α = 1: only the lasso's bars reach exactly 0.",
        "At degree 2 with α = 1, raise λ until the ellipse touches a corner of the diamond.",
        "Turn standardising off: the penalty now depends on the units, and the lasso may keep other terms.",
    ],
    layers=[
        Layer("Least squares"),
        Layer("Residuals", on=False),
        Layer("Coefficients"),
        Layer("Path over λ", study=shrinkage.path_study),
        Layer("Ellipses", when={"degree": 2}),
        Layer("Objective", on=False),
    ],
)
