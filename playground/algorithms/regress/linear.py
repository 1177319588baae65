"""Least squares: by the normal equations, by batch gradient descent, or a few points at a time (LMS)."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.core import REGRESS
from playground.core import (
    Algorithm, Array, Bounds, Dataset, Drawing, Fact, Formula, Layer, Lines, Step, Steps, View, Working, choice, flag,
    integer, number, positions, real, width,
)  # fmt: skip
from playground.maths.least_squares import Cost, Descent, milestones, mini_batches
from playground.numerics.polynomials import MAX_DEGREE, Basis, Features, Polynomial
from playground.plotting import curves
from playground.sketch import cost_bowl

DESCENT, STOCHASTIC = {"solver": ("batch", "sgd")}, {"solver": "sgd"}
MOST_ITERATIONS, MOST_UPDATES, USUAL_UPDATES = 10**12, 10**6, 1000


def a_poor_guess(data: Dataset, params: "Params") -> Array:
    box = Bounds.around(data.points)
    return box.centre + np.array([[-0.3, 0.0], [0.3, 0.0]]) * box.width


def likeliest_sigma(data: Dataset, params: "Params") -> float:
    if not len(data):
        return 1.0
    noise = np.std(data.y - Basis(data.x, params.degree).least_squares(data.y)(data.x))
    return float(f"{max(noise, Bounds.around(data.points).height / 200, 1e-28):.3g}")


@dataclass(frozen=True)
class Params:
    solver: str = choice(
        {"normal": "Exact", "batch": "Batch", "sgd": "Stochastic"},
        label="Solver",
        help="The normal equations, descent on every point's gradient, or descent on a few points at a time (LMS).",
    )
    degree: int = integer(1, low=0, high=MAX_DEGREE, label="Degree", help="The highest power of x among the features.")
    learning_rate: float | None = real(
        None, low=1e-30, high=1e6, slider=(1e-4, 3), log=True, none="Auto", when=DESCENT,
        label="Learning rate α", help="The step's length, as a multiple of the gradient.",
    )  # fmt: skip
    iterations: int | None = integer(
        None, low=1, high=MOST_ITERATIONS, slider=(1, 100_000), log=True, none="Auto", when=DESCENT,
        label="Iterations",
        help="Auto runs batch descent until it converges, and LMS for 1,000 updates. LMS takes a million at most.",
    )  # fmt: skip
    batch_size: int = integer(
        1, low=1, high=1000, log=True, when=STOCHASTIC, label="Batch size", help="How many points each update uses."
    )
    decay: bool = flag(True, when=STOCHASTIC, label="Decay α", help="Shrink α as 1/t, so that the jitter settles.")
    standardise: bool = flag(
        True, when=DESCENT, label="Standardise",
        help="Descend on features of mean 0 and deviation 1. The best curve is the same, but far easier to reach.",
    )  # fmt: skip
    start: Array = positions(
        lambda data, params: np.zeros((1, 2)), when=DESCENT | {"degree": 1},
        label="Starting θ", help="Drag it in the chart of contours, whose coordinates it is in.",
    )  # fmt: skip
    own_line: bool = flag(False, when={"degree": 1}, label="Your own line", help="Drag a line, and compare its cost.")
    line: Array = positions(
        a_poor_guess, settles=True, when={"own_line": True, "degree": 1},
        label="Your line's grips", help="Drag them on the canvas.",
    )  # fmt: skip
    sigma: float = width(
        likeliest_sigma, slider=(1 / 5, 5), label="Noise σ",
        help="The width of the bells in the Likelihood layer. It has no effect on the fit.",
    )  # fmt: skip


def fit(data: Dataset, params: Params, rng: Generator) -> Steps:
    cost = Cost(data.x, data.y, features_for(data.x, params))
    theta = np.array(params.start[0]) if params.degree == 1 else np.zeros(params.degree + 1)
    if params.solver == "normal":
        yield from normal_equations(cost, own_line(params))
    elif params.solver == "batch":
        descent = Descent(cost, theta, params.learning_rate, batch=None, decay=False)
        most = USUAL_UPDATES if descent.bounces else MOST_ITERATIONS
        yield from batch_descent(cost, theta, descent, params.iterations or most)
    else:
        descent = Descent(cost, theta, params.learning_rate, params.batch_size, params.decay)
        batches = mini_batches(data.ids, params.batch_size, rng)
        yield from lms(cost, theta, descent, min(params.iterations or USUAL_UPDATES, MOST_UPDATES), batches)


def normal_equations(cost: Cost, guess: Polynomial | None) -> Steps:
    theta = cost.features.theta(guess) if guess else np.zeros(cost.design.shape[1])
    yield Model(cost, theta).step(
        0, f"{'Your line' if guess else 'Before solving, θ = 0'}: J = {number(cost(theta), 4)}."
    )

    # XᵀXθ = Xᵀy is solved by factorising X, since forming and inverting XᵀX would lose half the digits.
    solved = Model(cost, cost.features.theta(cost.best), solved=True)
    if not cost.basis.unique:
        yield solved.step(1, f"No unique answer: {curves.why_not_unique(cost.basis)}.")
    else:
        against = f", against your {number(cost(theta), 4)}" if guess else ""
        yield solved.step(1, f"The normal equations jump to the least cost: J = {number(cost.least, 4)}{against}.")


def batch_descent(cost: Cost, theta: Array, descent: Descent, iterations: int) -> Steps:
    yield Model(cost, theta, descent).step(0, f"Start with J = {number(cost(theta), 4)}.")
    for iteration, skipped in milestones(iterations):
        before = cost.fast_forward(theta, descent.rate, skipped)  # the steps between those on the timeline
        theta = before - descent.rate * cost.gradient(before)
        model = Model(cost, theta, descent, before)
        if descent.diverged(theta) or cost.within(theta, 1e-6) or iteration == iterations:
            break
        yield model.step(iteration, f"Step {iteration:,} against the gradient: J = {number(cost(theta), 4)}.")
    yield model.last_step(iteration, converged=cost.within(theta, 1e-6))


def lms(cost: Cost, theta: Array, descent: Descent, iterations: int, batches: Iterator[Array]) -> Steps:
    yield Model(cost, theta, descent).step(0, f"Start with J = {number(cost(theta), 4)}.")
    shown = dict(milestones(iterations))
    for iteration, rows in enumerate(batches, start=1):
        before, phi = theta, cost.design[rows]
        errors = phi @ theta - cost.y[rows]
        theta = theta - descent.rate_at(iteration) / len(rows) * (errors @ phi)
        if iteration == iterations or descent.diverged(theta):
            break
        if iteration in shown or iteration % (iterations // 100 | 1) == 0:  # often enough to show the jitter
            used = "the ringed point" if len(rows) == 1 else f"the {len(rows):,} ringed points"
            caption = f"Update {iteration:,} follows the gradient at {used}: J = {number(cost(theta), 4)}."
            yield Model(cost, theta, descent, before, rows).step(iteration, caption)
        elif iteration % 500 == 0:
            yield None
    # A fixed α leaves θ jittering, so being near the least J is luck, unless no update can move it.
    settling = descent.decays or len(rows) == len(cost.y)
    near = cost.excess(theta) <= cost.least / 100 or cost.within(theta, 1e-3)
    model = Model(cost, theta, descent, before, rows)
    yield model.last_step(iteration, converged=(settling and near) or cost.within(theta, 1e-6), jitters=not settling)


def features_for(x: Array, params: Params) -> Features:
    """For the normal equations this only sets the chart's coordinates: axis units, unless the contours are needles."""
    readable = params.degree <= 2 and (abs(x.mean()) <= 40 * x.std() or not np.ptp(x)) and not 0 < abs(x).max() < 1e-20
    plain = readable if params.solver == "normal" else not params.standardise
    return Features.plain(x, params.degree) if plain else Features.standardised(x, params.degree)


def own_line(params: Params) -> Polynomial | None:
    return cost_bowl.line_through(params.line) if params.own_line and params.degree == 1 else None


@dataclass(frozen=True)
class Model:
    cost: Cost
    theta: Array
    descent: Descent | None = None
    before: Array | None = None
    rows: Array | None = None
    """The points that LMS has just used."""
    solved: bool = False

    @property
    def curve(self) -> Polynomial:
        return self.cost.best if self.solved else self.cost.features.polynomial(self.theta)

    @property
    def loss(self) -> float:
        return self.cost.least if self.solved else self.cost(self.theta)

    def step(self, iteration: int, caption: str, converged: bool | None = None) -> Step:
        return Step(self, caption, iteration=iteration, metrics={"loss": self.loss}, converged=converged)

    def last_step(self, iteration: int, converged: bool, jitters: bool = False) -> Step:
        assert self.descent
        caption = cost_bowl.verdict(self.descent, self.theta, iteration, converged, jitters, self.rows is None)
        return self.step(iteration, caption, converged)

    def predict(self, x: Array) -> Array:
        return self.curve(x)

    def summary(self) -> dict[str, Any]:
        in_u = self.curve.about(self.cost.basis.centre, self.cost.basis.scale)
        facts = {"coefficients": self.curve.in_axis_units, "loss": self.loss, "unique": self.cost.basis.unique}
        return facts | {"u_centre": in_u.centre, "u_scale": in_u.scale, "u_coefficients": in_u.coefficients}

    def draw(self, view: View) -> Drawing:
        cost, curve, yours = self.cost, self.curve, own_line(view.params)
        guessing = yours and not self.descent and not self.solved
        if yours:
            yield from cost_bowl.own_line_marks(view, yours)
        if not guessing:
            yield curves.residual_squares(view, curve, layer="Squares", glide="squares")
            yield curves.residuals(view, curve, layer="Residuals", glide="residuals")
            yield from cost_bowl.equally_good(view, cost, curve)
            yield Lines(curves.curve(view, curve), "main", legend="h(x)", glide="curve")
            yield Fact("Cost J", number(self.loss, 4))
        yield Fact("Least J", number(cost.least, 4))
        yield Fact("Numbers kept", str(len(self.theta)))
        yield curves.Written(curve, view.data.x).fact("h(x)")
        if view.shows("Likelihood"):
            yield from cost_bowl.likelihood(view, cost, yours or curve, cost_bowl.YOURS if yours else None)
        if view.shows("Cost contours") and len(self.theta) == 2:
            yield cost_bowl.contour_chart(view, cost, yours, descending=self.descent is not None)
        if self.solved:
            yield from cost_bowl.normal_equations_working(cost)
        if self.descent:
            yield from cost_bowl.descent_notes(view, self.descent, self.before, self.theta, self.rows)

    def probe(self, at: Array, view: View) -> Drawing:
        yield from curves.prediction(view, at[0], float(self.curve(at[0])))
        yield Working("At the probe", curves.Written(self.curve, view.data.x).working(at[0], "h(x)"))


ALGORITHM = Algorithm(
    id="linear",
    name="Linear regression",
    task=REGRESS,
    order=10,
    params=Params,
    fit=fit,
    idea="Find the curve whose vertical errors have the smallest mean square. The cost J is a bowl over θ: the "
    "normal equations jump to its bottom, and gradient descent walks there. If the noise is Gaussian, the same θ "
    "makes the data likeliest, whatever σ is.",
    formulas=[
        Formula(r"h(x) = \theta^T \phi(x)"),
        Formula(r"J = \frac{1}{2n} \sum_i (h(x_i) - y_i)^2"),
        Formula(r"X^T X \theta = X^T y", when={"solver": "normal"}),
        Formula(r"\theta \leftarrow \theta - \alpha \nabla J(\theta)", when={"solver": "batch"}),
        Formula(r"\theta \leftarrow \theta + \alpha (y_i - h(x_i)) \phi(x_i)", when=STOCHASTIC),
        Formula(r"\ell = -n \log(\sigma \sqrt{2\pi}) - n J / \sigma^2"),
    ],
    things_to_try=[
        "Turn on your own line and drag it: its J never gets below the least.",
        "With batch descent, turn standardising off and raise α: a crawl, then a zigzag, then divergence.",
        "With the stochastic solver, turn decay off: the line never stops jittering.",
        "Show the likelihood and change σ: the peak stays at the same slope.",
        "Raise the degree with a test share: the training error never rises, but the test error can.",
    ],
    layers=[
        Layer("Residuals"),
        Layer("Squares", on=False),
        Layer("Your squares", when={"own_line": True, "degree": 1}),
        Layer("Likelihood", on=False),
        Layer("Cost contours", when={"degree": 1}),
        Layer("Cost curve", when=DESCENT),
    ],
)
