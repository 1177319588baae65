"""Logistic regression: the log-odds are linear in the features, and θ maximises the likelihood.

θ has a row for each class. The first class is the baseline, whose row stays 0, so that with two classes the
probability of the second is the sigmoid of its score.
"""

from typing import Any

from numpy.random import Generator

from playground.core import CLASSIFY
from playground.core import Algorithm, Array, Dataset, Drawing, Formula, Steps, View, Working, number
from playground.sketch.log_loss_course import Course, Params, layers
from playground.sketch.log_odds import LogOddsModel, probability, sigmoid_chart
from playground.sketch.polynomial_scores import short


def fit(data: Dataset, params: Params, rng: Generator) -> Steps:
    course = yield from Course.planned(data, params, Model, baseline=True)
    yield course.first_step()  # θ = 0
    if params.solver == "newton":
        yield from newton(course)
    elif params.solver == "batch":
        yield from batch_descent(course)
    else:
        yield from stochastic_descent(course, rng)


def newton(course: Course) -> Steps:
    """Jump to the bottom of the parabola that has the loss's slope and curvature."""
    loss, here = course.loss, course.start
    while not course.over:
        direction = yield from loss.newton_direction(here)  # H⁻¹∇J, where H is the mean of h(1 − h) φφᵀ
        here = yield from loss.downhill(here, direction)  # θ − direction, or less if that overshoots
        yield course.step(here)


def batch_descent(course: Course) -> Steps:
    loss, here = course.loss, course.start
    while not course.over:
        here = loss.at(here.theta - course.rate * here.gradient)  # the mean of (h − y) φ
        yield course.step(here)


def stochastic_descent(course: Course, rng: Generator) -> Steps:
    loss, theta = course.loss, course.start.theta
    for row in course.shuffled_rows(rng):
        theta = theta - course.rate * loss.point_gradient(theta, row)  # one point's (h − y) φ
        yield course.stochastic_step(theta, row)


class Model(LogOddsModel):
    def summary(self) -> dict[str, Any]:
        """The coefficients are the log-odds against the first class: one vector, or a row for each other class."""
        odds = self.coefficients[1:]
        return super().summary() | {"coefficients": odds[0] if len(odds) == 1 else odds}

    def draw(self, view: View) -> Drawing:
        if view.shows("Sigmoid"):
            yield sigmoid_chart(self, view)
        yield from super().draw(view)
        yield self.step_working(view, len(self.weights) - 1)

    def probe(self, at: Array, view: View) -> Drawing:
        if view.shows("Sigmoid"):
            yield sigmoid_chart(self, view, at)
        yield from self.lifted(view, at)
        if len(self.weights) > 2:
            working = self.softmax_working(at, view)
            baseline = f"{short(view.data.classes[0])} is the baseline, so its score is 0."
            yield Working(working.title, [baseline, *working.lines])
            return
        odds, share = self.linear_scores(at[None])[0, 1], self.scores(at[None])[0, 1]
        names = [short(name) for name in view.data.classes]
        written = probability(share)
        lines = [
            f"The log-odds are their sum, {number(odds)}.",
            f"P({names[1]}) = 1 / (1 + exp({number(-odds)})) {written if written[0] in '<>' else '= ' + written}",
            f"So class {names[int(odds > 0)]} is the likelier." if odds else "The classes are equally likely.",
        ]
        yield Working("At the probe", [self.products(at, 1), *lines])


ALGORITHM = Algorithm(
    id="logistic",
    name="Logistic regression",
    task=CLASSIFY,
    order=40,
    params=Params,
    fit=fit,
    idea="A weighted sum of the features gives the log-odds, and the sigmoid turns them into a probability. The "
    "weights are those that make the labels most likely. It is discriminative: it models p(y|x), and says nothing "
    "of where points fall. With more classes, each has its log-odds against the first.",
    formulas=[
        Formula(r"h(x) = \frac{1}{1 + e^{-\theta^T \phi(x)}}"),
        Formula(r"nJ = -\sum_i \log p(y_i | x_i) + \frac{\lambda}{2} \|w\|^2"),
        Formula(r"\theta \leftarrow \theta - H^{-1} \nabla J", {"solver": "newton"}),
        Formula(r"\theta \leftarrow \theta - \alpha \nabla J", {"solver": "batch"}),
        Formula(r"\theta \leftarrow \theta - \alpha \nabla J_i", {"solver": "sgd"}),
    ],
    things_to_try=[
        "Switch from Newton to Batch, and count the steps to the same answer.",
        "Pull two classes apart and show Weight size: ‖w‖ grows until you add a penalty or a crossing point.",
        "Add far points on their own side: the boundary barely moves.",
        "On rings, choose degree 2 with x² and y², and show the Lift.",
        "On a thin diagonal cloud, show Resampled weights: one weight rises as the other falls.",
    ],
    layers=layers("Sigmoid", baseline=True),
    probabilities=True,
)
