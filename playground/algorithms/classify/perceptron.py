"""The perceptron: visit the points in turn, and after each mistake push the weights towards the right answer."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.core import CLASSIFY
from playground.core import (
    Algorithm, Array, Dataset, Drawing, Fact, Formula, InUse, Layer, Step, Steps, Table, View, Working, count, flag,
    integer, number, point_order, real, worth_showing,
)  # fmt: skip
from playground.maths.log_loss import Verdict, separation
from playground.numerics.monomials import Monomials, centre_and_spread, powers_up_to
from playground.plotting.progress import progress_chart
from playground.sketch.kicks import Kick, kick_marks, kick_working, weight_arrows
from playground.core.standardise import STANDARDISE
from playground.sketch.polynomial_scores import PolynomialScores, degree_parameter, short, terms_parameter

EVERY_MISTAKE_UP_TO = 100
PATIENCE_IF_SEPARABLE = 10_000
PATIENCE_OTHERWISE = 100
"""With epochs on Auto, no new epoch starts after this many mistakes."""


@dataclass(frozen=True)
class Params:
    learning_rate: float | None = real(
        None,
        low=1e-6,
        high=1e6,
        none="Auto",
        log=True,
        slider=(0.01, 100),
        label="Learning rate α",
        help="From θ = 0 it only scales the weights, and apart from rounding moves no boundary. So Auto is 1.",
    )
    epochs: int | None = integer(
        None,
        low=1,
        high=100_000,
        none="Auto",
        log=True,
        slider=(1, 1000),
        label="Most epochs",
        help="Passes over the points. Auto gives up early if no boundary can separate the classes.",
    )
    degree: int = degree_parameter()
    terms: str = terms_parameter()
    shuffle: bool = flag(True, label="Shuffle", help="Visit the points in one random order, not that of their rows.")


def fit(data: Dataset, params: Params, rng: Generator) -> Steps:
    basis = Monomials.plain(powers_up_to(params.degree, params.terms))
    order = point_order(data.ids, rng) if params.shuffle else np.arange(len(data))
    features, labels = np.ascontiguousarray(basis.at(data.points[order]).T), data.labels[order]
    verdict = yield from separation(data, basis.powers)
    patience = PATIENCE_IF_SEPARABLE if verdict == "separable" else PATIENCE_OTHERWISE
    alpha = params.learning_rate or 1.0
    theta, epoch, mistakes = np.zeros((len(data.classes), len(basis.powers))), 0, 0

    def step(caption: str, kick: Kick | None = None, converged: bool | None = None) -> Step:
        wrong = int(np.count_nonzero(guesses(features, theta) != labels))
        model = Model(basis, theta.copy(), kick, epoch, mistakes, verdict)
        return Step(model, caption, iteration=mistakes, metrics={"wrong": wrong}, converged=converged)

    yield step("Start from θ = 0, which draws no boundary yet.")
    while (epoch < params.epochs) if params.epochs else (mistakes < patience):
        epoch, earlier = epoch + 1, mistakes
        for place, guess in mistakes_in_turn(features, labels, theta):
            before, label, push = theta.copy(), labels[place], alpha * features[place]
            if len(theta) == 2:
                theta[1] += (label - guess) * push  # θ ← θ + α (y − h(x)) φ(x)
            else:
                theta[label] += push
                theta[guess] -= push
            mistakes += 1
            if mistakes <= EVERY_MISTAKE_UP_TO or worth_showing(mistakes):
                kick = Kick(int(order[place]), int(label), guess, before)
                yield step(f"Mistake {mistakes:,}, in epoch {epoch:,}: {kick.described(data.classes)}.", kick)
            else:
                yield None
        if mistakes == earlier:
            break
    settled = bool((guesses(features, theta) == labels).all())
    yield step(last_words(settled, verdict, epoch, mistakes, params.degree), converged=settled)


def guesses(features: Array, theta: Array) -> Array:
    """With two classes, h(x) is 1 where θᵀφ(x) ≥ 0. With more, the largest score wins."""
    if len(theta) == 2:
        return (features @ theta[1] >= 0).astype(int)
    return (features @ theta.T).argmax(axis=1)


def mistakes_in_turn(features: Array, labels: Array, theta: Array) -> Iterator[tuple[int, int]]:
    """The place and the wrong guess of each mistake in one epoch, while the caller changes θ in between.

    θ stands still from one mistake to the next, so a stretch of points can be checked at once.
    """
    start, stretch = 0, 64
    while start < len(labels):
        guessed = guesses(features[start : start + stretch], theta)
        wrong = guessed != labels[start : start + stretch]
        first = int(wrong.argmax())
        if wrong[first]:
            yield start + first, int(guessed[first])
            start, stretch = start + first + 1, 64
        else:
            start, stretch = start + stretch, 4 * stretch


def last_words(settled: bool, verdict: Verdict, epochs: int, mistakes: int, degree: int) -> str:
    if settled:
        return f"Converged after {count(mistakes, 'mistake')}: every point is on its own side, so nothing moves again."
    spent = count(epochs, "epoch")
    if verdict == "separable":
        return (
            f"Not converged after {spent}, but it will: the classes are separable. Allow more, or standardise the axes."
        )
    if verdict == "unknown":
        return f"Not converged after {spent} and {count(mistakes, 'mistake')}."
    features = "linearly separable" if degree == 1 else "separable with these features"
    return f"It will never converge: the classes are not {features}. Stopped after {spent}."


@dataclass(frozen=True, eq=False)
class Model(PolynomialScores):
    kick: Kick | None
    epoch: int
    mistakes: int
    verdict: Verdict

    def scores(self, points: Array) -> Array:
        return self.linear_scores(points)

    def field(self, xs: Array, ys: Array) -> Array:
        return self.linear_field(xs, ys)

    def predict(self, points: Array) -> Array:
        return guesses(np.ascontiguousarray(self.basis.at(points).T), self.weights)

    def summary(self) -> dict[str, Any]:
        return {
            "coefficients": self.weights[1] if len(self.weights) == 2 else self.weights,
            "terms": self.basis.names,
            "mistakes": self.mistakes,
            "epochs": self.epoch,
            "separable": None if self.verdict == "unknown" else self.verdict == "separable",
        }

    def draw(self, view: View) -> Drawing:
        yield from self.regions(view)
        if self.kick:
            yield from kick_marks(self, self.kick, view)
            yield kick_working(self, self.kick, view)
        if self.basis.degree == 1:
            yield from weight_arrows(self, self.kick, view)
        yield from self.lifted(view)
        yield progress_chart(view, "Points on the wrong side", "wrong", x_label="mistakes so far", layer="Errors")
        yield InUse({"learning_rate": view.params.learning_rate or 1.0})
        yield Fact("Mistakes so far", f"{self.mistakes:,}")
        yield Fact("Epoch", f"{self.epoch:,}")
        if self.verdict != "unknown":
            yield Fact("Separable", "Yes" if self.verdict == "separable" else "No")
        centre, spread = centre_and_spread(view.data.points)
        # Far from the origin, the intercept's pushes of ±α are tiny beside the others, and learning crawls.
        if view.steps[-1].converged is False and (np.abs(centre) > 3 * spread).any():
            yield STANDARDISE

    def probe(self, at: Array, view: View) -> Drawing:
        yield from self.lifted(view, at)
        scores, names = self.scores(at[None])[0], [short(name) for name in view.data.classes]
        winner = int(self.predict(at[None])[0])
        if len(scores) == 2:
            side = "0 or more" if winner else "below 0"
            table, reason = self.products(at, 1), f"Their sum is {number(scores[1])}, which is {side}"
        else:
            rows = [(name, number(score)) for name, score in zip(names, scores, strict=True)]
            table = Table(("Class", "Score θᵀφ"), rows, range(len(rows)))
            reason = "The largest score wins" if np.ptp(scores) else "The first class wins a tie"
        yield Working("At the probe", [table, f"{reason}, so the answer is {names[winner]}."])


ALGORITHM = Algorithm(
    id="perceptron",
    name="Perceptron",
    task=CLASSIFY,
    order=60,
    params=Params,
    fit=fit,
    idea="Visit the points in turn. A right answer changes nothing; a wrong one adds the point's features to the "
    "weights, or subtracts them. With more classes, the true class's weights gain and the guessed one's lose. It "
    "stops only if the classes are separable, at whichever boundary it finds first.",
    formulas=[
        Formula(r"h(x) = 1 \text{ if } \theta^T \phi(x) \geq 0, \text{ else } 0"),
        Formula(r"\theta \leftarrow \theta + \alpha \, (y - h(x)) \, \phi(x)"),
    ],
    things_to_try=[
        "Step through two separate blobs: one kick for each mistake, then silence.",
        "Flip one label deep inside a blob: it never settles.",
        "Change α: the weights scale, and the boundary stays where it is.",
        "Change the seed: another order of visits usually ends at another line.",
    ],
    layers=[
        Layer("Regions"),
        Layer("Old boundary"),
        Layer("Weight vector", when={"degree": 1}),
        Layer("Errors"),
        Layer("Lift", on=False, when={"degree": 2}),
    ],
)
