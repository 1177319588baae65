"""Softmax regression: each class has its own linear score, and the probabilities are their normalised exponentials.

Adding one vector to every row of θ changes no probability. Starting from 0, the rows always sum to 0.
"""

from numpy.random import Generator

from playground.core import CLASSIFY
from playground.core import Algorithm, Array, Dataset, Drawing, Formula, Steps, View
from playground.sketch.log_loss_course import Course, Params, layers
from playground.sketch.log_odds import LogOddsModel, probability_bars


def fit(data: Dataset, params: Params, rng: Generator) -> Steps:
    course = yield from Course.planned(data, params, Model, baseline=False)
    loss, here = course.loss, course.start
    theta, rows = here.theta, course.shuffled_rows(rng)
    yield course.first_step()  # θ = 0, with a row for each class
    while not course.over:
        # A point's gradient for class k is (pₖ − yₖ) φ, where yₖ is 1 for its own class and 0 for the others.
        match params.solver:
            case "newton":
                direction = yield from loss.newton_direction(here)  # H⁻¹∇J
                here = yield from loss.downhill(here, direction)
                yield course.step(here)
            case "batch":
                here = loss.at(here.theta - course.rate * here.gradient)
                yield course.step(here)
            case "sgd":
                row = next(rows)
                theta = theta - course.rate * loss.point_gradient(theta, row)
                yield course.stochastic_step(theta, row)


class Model(LogOddsModel):
    def draw(self, view: View) -> Drawing:
        yield probability_bars(self, view)
        yield from super().draw(view)
        row = self.move.row if self.move else None
        yield self.step_working(view, 0 if row is None else int(view.data.labels[row]))

    def probe(self, at: Array, view: View) -> Drawing:
        yield probability_bars(self, view, at)
        yield from self.lifted(view, at)
        yield self.softmax_working(at, view)


ALGORITHM = Algorithm(
    id="softmax",
    name="Softmax regression",
    task=CLASSIFY,
    order=50,
    params=Params,
    fit=fit,
    idea="Each class has its own weighted sum of the features. Their exponentials, divided by the total, are the "
    "probabilities, and the weights are those that make the labels most likely. At degree 1 a class wins where its "
    "plane is the highest, so every region is convex.",
    formulas=[
        Formula(r"p(k | x) = \frac{e^{\theta_k^T \phi(x)}}{\sum_j e^{\theta_j^T \phi(x)}}"),
        Formula(r"nJ = -\sum_i \log p(y_i | x_i) + \frac{\lambda}{2} \|w\|^2"),
        Formula(r"\nabla_k (-\log p) = (p_k - y_k) \, \phi(x)"),
    ],
    things_to_try=[
        "Add a class: at degree 1 the regions stay convex, with straight edges.",
        "Probe where three regions meet: those three classes are equally likely.",
        "Put one class on both sides of another. It needs degree 2.",
        "Compare it with logistic regression: without a penalty, they have the same optimum.",
    ],
    layers=layers("Probabilities", baseline=False),
    probabilities=True,
)
