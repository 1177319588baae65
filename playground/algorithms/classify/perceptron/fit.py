"""The perceptron: visit the points in turn, and update θ at each mistake.

θ has a row for each class. With two classes the first stays 0, and θ[1]
is the θ of the textbook.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from playground.algorithms.classify.perceptron.params import Params
from playground.algorithms.families.polynomial_scores.fit import (
    PolynomialScores,
)
from playground.core import (
    Array, Dataset, Step, Steps, point_order, worth_showing,
)  # fmt: skip
from playground.numerics import LogLoss, Monomials, powers_up_to


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Perceptron"]:
    n, alpha = len(data), params.learning_rate or 1.0
    order = point_order(data.ids, rng) if params.shuffle else np.arange(n)
    phi = Monomials.plain(powers_up_to(params.degree, params.terms))
    by_hand = params.init == "manual"
    if params.standardise and not by_hand:
        phi = Monomials.around(data.points, phi.powers)
    Phi, y = phi.at(data.points[order]).T.copy(), data.labels[order]
    # On paper, 0.3 − 3 × 0.1 is 0. So by hand, a score this near 0 is a tie.
    tie = 1e-12 * alpha * np.abs(Phi[:, 1:]).max() ** 2 if by_hand else 0.0

    # The perceptron cannot tell whether it will ever stop, but logistic
    # regression can. Auto is patient only if the classes are separable.
    loss = yield from LogLoss.of(data, phi.powers)
    verdict = (yield from loss.minimum()).verdict
    patience = 10_000 if verdict == "separable" else 100

    def step(kind: str, mistake: Mistake | None = None) -> Step[Perceptron]:
        wrong = int(np.count_nonzero(h(theta, Phi, tie) != y))
        progress = mistake, epoch, mistakes, verdict, order, visits
        return Step(
            Perceptron(phi, theta, *progress, tie),
            kind=kind, iteration=mistakes, metrics={"wrong": wrong},
            converged=wrong == 0 if kind == "end" else None,
        )  # fmt: skip

    theta = np.zeros((len(data.classes), len(phi.powers)))
    if by_hand:
        theta[-len(params.start) :] = params.start
    epoch, mistakes, visits = 0, 0, range(0)
    yield step("start")
    while epoch < params.epochs if params.epochs else mistakes < patience:
        epoch, i = epoch + 1, -1
        while found := next_mistake(theta, Phi, y, i + 1, tie):
            i, guess = found
            before, theta = theta, update(theta, Phi[i], y[i], guess, alpha)
            mistakes += 1
            visits = range(visits.stop, (epoch - 1) * n + i + 1)
            if mistakes <= 100 or worth_showing(mistakes):
                yield step("update", Mistake(int(order[i]), guess, before))
            else:
                yield None
        if i == -1:  # a whole epoch without a mistake
            break
    visits = range(visits.stop, epoch * n)
    yield step("end")


def update(theta: Array, x: Array, y: int, guess: int, alpha: float) -> Array:
    """θ ← θ + α (y − h(x)) x. With more classes, the true class gains αx
    and the guessed one loses it."""
    theta = theta.copy()
    if len(theta) == 2:
        theta[1] += alpha * (y - guess) * x
    else:
        theta[y] += alpha * x
        theta[guess] -= alpha * x
    return theta


def h(theta: Array, Phi: Array, tie: float = 0.0) -> Array:
    """h(x) = 1 if θᵀφ(x) ≥ 0, else 0. With more classes, argmaxₖ θₖᵀφ(x)."""
    if len(theta) == 2:
        return (Phi @ theta[1] >= -tie).astype(int)
    # Of classes that tie, the first wins.
    return (Phi @ theta.T - tie * np.arange(len(theta))).argmax(axis=1)


def next_mistake(
    theta: Array, Phi: Array, y: Array, start: int, tie: float
) -> tuple[int, int] | None:
    """The first i ≥ start with h(xᵢ) ≠ yᵢ, and that h(xᵢ). A right answer
    changes nothing, so many points can be checked at once."""
    for i in range(start, len(y), 256):
        guesses = h(theta, Phi[i : i + 256], tie)
        (wrong,) = (guesses != y[i : i + 256]).nonzero()
        if len(wrong):
            return i + int(wrong[0]), int(guesses[wrong[0]])
    return None


class Mistake(NamedTuple):
    row: int
    guess: int
    before: Array  # θ before the update


@dataclass(frozen=True, eq=False)
class Perceptron(PolynomialScores):
    mistake: Mistake | None
    epoch: int
    mistakes: int
    verdict: str  # whether the classes are separable
    order: Array  # the rows, as each epoch visits them
    visits: range  # those since the mistake before, counted over the run
    tie: float

    def scores(self, X: Array) -> Array:
        return self.linear_scores(X)

    def predict(self, X: Array) -> Array:
        return h(self.theta, self.phi.at(X).T.copy(), self.tie)
