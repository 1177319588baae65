"""The course of a logistic or softmax fit: its settings, when it ends, and the words for each step."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.core import (
    Array,
    CannotFit,
    Chart,
    Dataset,
    Layer,
    Mark,
    Offer,
    Points,
    Step,
    bootstrap_counts,
    choice,
    count,
    flag,
    integer,
    number,
    point_order,
    real,
    worth_showing,
)
from playground.maths.log_loss import NEWTON_LIMIT, SHORTEST_STRIDE, LogLoss, Position, Scaling, Verdict, Work
from playground.numerics.monomials import Monomials, powers_up_to
from playground.sketch.log_odds import NO_MAXIMUM, LogOddsModel, Move
from playground.sketch.polynomial_scores import degree_parameter, terms_parameter

DESCENT = {"solver": ("batch", "sgd")}
LIMITS = {"newton": NEWTON_LIMIT, "batch": 5000, "sgd": 20_000}
LIMIT_WITHOUT_MAXIMUM = 1000
TOLERANCES = {"batch": 1e-7, "sgd": 1e-3}
"""How far above the lowest loss descent may stop, as a share of it."""
UPDATES_TO_HALVE_RATE = 200
RESAMPLES = 30


@dataclass(frozen=True)
class Params:
    solver: str = choice(
        {"newton": "Newton", "batch": "Batch", "sgd": "SGD"},
        label="Solver",
        help="Newton's method uses the curvature. Descent follows the gradient of all the points, or of one.",
    )
    degree: int = degree_parameter()
    terms: str = terms_parameter()
    penalty: float = real(
        0.0,
        low=0,
        high=1e9,
        log=True,
        slider=(1e-3, 1e3),
        label="Penalty λ",
        help="Adds λ/2 ‖w‖² to the summed loss, with w in axis units and the intercept free.",
    )
    learning_rate: float | None = real(
        None,
        low=1e-12,
        high=1e6,
        none="Auto",
        log=True,
        slider=(1e-3, 100),
        when=DESCENT,
        label="Learning rate α",
        help="Each step is α times the gradient. Auto chooses it from the loss's greatest curvature.",
    )
    iterations: int | None = integer(
        None,
        low=1,
        high=1_000_000,
        none="Auto",
        log=True,
        slider=(1, 20_000),
        label="Most steps",
        help="Stop here if it has not converged. A step of SGD uses one point.",
    )
    decay: bool = flag(
        True, when={"solver": "sgd"}, label="Decay the rate", help="SGD settles only if its steps shrink."
    )
    standardise: bool = flag(
        True,
        when=DESCENT,
        label="Standardise",
        help="Descend on centred, scaled features. The optimum is the same, and is usually reached sooner.",
    )


class Course:
    """Turns a solver's positions into steps, and sets `over` at the last one."""

    def __init__(
        self, data: Dataset, params: Params, loss: LogLoss, lowest: Position | None, model: type[LogOddsModel]
    ) -> None:
        self.data, self.params, self.loss, self.lowest, self.model = data, params, loss, lowest, model
        self.iteration, self.over = 0, False
        self.start = self._previous = loss.origin()
        self._theta = self.start.theta
        self._bounces = False
        self.limit = params.iterations or LIMITS[params.solver]
        if lowest and lowest.verdict in NO_MAXIMUM:
            self.limit = params.iterations or LIMIT_WITHOUT_MAXIMUM
        self._first_rate = params.learning_rate or loss.safe_rate(stochastic=params.solver == "sgd")
        self._in_use = {"iterations": self.limit} | ({"learning_rate": self._first_rate} if lowest else {})

    @classmethod
    def planned(cls, data: Dataset, params: Params, model: type[LogOddsModel], baseline: bool) -> "Work[Course]":
        powers = powers_up_to(params.degree, params.terms)
        if params.penalty:
            _require_precision(data, params)
        loss = yield from LogLoss.of(data, powers, params.penalty, "white", baseline)
        if params.solver == "newton":
            return cls(data, params, loss, None, model)
        # A small gradient may only mean a narrow valley, so descent is judged against the true minimum.
        lowest = yield from loss.lowest()
        scaling: Scaling = "standard" if params.standardise else "none"
        loss = yield from LogLoss.of(data, powers, params.penalty, scaling, baseline)
        return cls(data, params, loss, lowest, model)

    @property
    def rate(self) -> float:
        """α for the next step."""
        decays = self.params.solver == "sgd" and self.params.decay
        return self._first_rate / (1 + decays * self.iteration / UPDATES_TO_HALVE_RATE)

    def shuffled_rows(self, rng: Generator) -> Iterator[int]:
        """Pass after pass over the points, each in a new order, until the fit is over."""
        passes = (point_order(self.data.ids, rng).tolist() for _ in itertools.count())
        return itertools.takewhile(lambda _: not self.over, itertools.chain.from_iterable(passes))

    def first_step(self) -> Step:
        caption = f"Start from θ = 0: each class has probability 1/{len(self.data.classes)} everywhere."
        return self._step(self.start, None, caption)

    def step(self, here: Position, row: int | None = None) -> Step | None:
        rate = self.rate if self.lowest else None
        before, self._theta, self.iteration = self._theta, here.theta, self.iteration + 1
        previous, self._previous = self._previous, here
        self._bounces |= here.loss > previous.loss * (1 + 1e-9) and 2 * self.iteration > self.limit
        ending, converged = self._ending(here)
        self.over = bool(ending)
        if not (ending or worth_showing(self.iteration)):
            return None
        move = Move(before @ self.loss.to_basis, rate, row)
        return self._step(here, move, ending or self._progress(previous, here, move), converged)

    def stochastic_step(self, theta: Array, row: int) -> Step | None:
        """The loss over all the points is worked out only for the updates that are shown."""
        following = self.iteration + 1
        if worth_showing(following) or following >= self.limit or np.vdot(theta, theta) > 1e60:
            return self.step(self.loss.at(theta), row)
        self._theta, self.iteration = theta, following
        return None

    def _step(self, here: Position, move: Move | None, caption: str, converged: bool | None = None) -> Step:
        verdict: Verdict = "unknown" if self.params.penalty else (self.lowest or here).verdict
        weights = here.theta @ self.loss.to_basis
        model = self.model(self.loss.basis, weights, self.data, here.data_loss, here.loss, verdict, move, self._in_use)
        metrics = {"loss": here.loss, "norm": model.norm}
        return Step(model, caption, iteration=self.iteration, metrics=metrics, converged=converged)

    def _progress(self, previous: Position, here: Position, move: Move) -> str:
        before, after = number(previous.loss, 4), number(here.loss, 4)
        verb = "falls" if here.loss < previous.loss else "rises"
        change = f"the loss is {after}" if before == after else f"the loss {verb} from {before} to {after}"
        if move.rate is None:
            shortened = f", cut to 1/{1 / here.stride:,.0f} so as not to overshoot" if here.stride < 1 else ""
            return f"Newton step {self.iteration}{shortened}: {change}."
        if move.row is None:
            return f"Step {self.iteration:,} down the mean gradient: the loss is {after}."
        return (
            f"Update {self.iteration:,} follows the ringed point alone, α = {number(move.rate)}: the loss is {after}."
        )

    def _ending(self, here: Position) -> tuple[str, bool | None]:
        """The last caption and whether the fit converged, or no words if it goes on."""
        solver, verdict = self.params.solver, (self.lowest or here).verdict
        steps = count(self.iteration, {"newton": "Newton step", "batch": "step", "sgd": "update"}[solver])
        if here.loss > 1e12:
            return f"Not converged: the loss blew up to {number(here.loss)} in {steps}. Lower α.", False
        if verdict == "minimum" and self._has_arrived(here):
            nearly = ", within 0.1% of the lowest" if solver == "sgd" else ""
            if len(self.loss.features) < len(self.loss.to_basis.T):
                nearly = ", but the features are redundant, so θ is not unique"
            return f"Converged in {steps}: the loss is {number(here.loss, 4)}{nearly}.", True
        if verdict == "unknown" and here.stride == SHORTEST_STRIDE:
            return f"Not converged after {steps}: rounding hides any further gain. Lower the degree.", False
        if self.iteration < self.limit and here.verdict == "unknown":
            return "", None
        if verdict == "separable":
            return "Cannot converge: the classes are separable, so no maximum exists and ‖w‖ grows without end.", False
        if verdict == "partly separable":
            return (
                "Cannot converge: the data is partly separable, so no maximum exists and ‖w‖ grows without end.",
                False,
            )
        return f"Not converged after {steps}: the loss is {number(here.loss, 4)}. {self._remedy(here)}", False

    def _has_arrived(self, here: Position) -> bool:
        if self.lowest is None:
            return True
        settles = self.params.solver == "batch" or self.params.decay
        return settles and here.loss <= self.lowest.loss * (1 + TOLERANCES[self.params.solver])

    def _remedy(self, here: Position) -> str:
        if self.params.solver == "sgd" and not self.params.decay:
            return "SGD settles only if its rate decays."
        if self.params.learning_rate and (
            here.loss > self.start.loss or (self._bounces and self.params.solver != "sgd")
        ):
            return "The steps overshoot: lower α."
        if self.lowest and not self.params.standardise:
            return "Standardise, or allow more steps."
        return "Allow more steps."


def _require_precision(data: Dataset, params: Params) -> None:
    """Far from the origin, the penalised weights of high powers cancel by more digits than a float has."""
    basis = Monomials.around(data.points, powers_up_to(params.degree, params.terms))
    if np.abs(basis.centre / basis.scale).max() ** (params.degree - 1) > 1e12:
        raise CannotFit(
            f"The points are too far from the origin for a penalty at degree {params.degree}. "
            "Standardise the axes, or lower the degree.",
            Offer("Remove the penalty", params={"penalty": 0.0}),
        )


def resampled_weights(data: Dataset, params: Params, rng: Generator, baseline: bool) -> Iterator[Chart | None]:
    """The weights of x and y, refitted to bootstrap samples. Collinear axes draw the cloud out into a streak."""

    def slopes(sample: Dataset) -> Work[Array]:
        loss = yield from LogLoss.of(sample, powers_up_to(1), params.penalty, "white", baseline)
        end = yield from loss.lowest()
        coefficients = end.theta @ loss.to_basis @ loss.basis.expansion
        return coefficients[int(baseline) :, 1:] if end.verdict == "minimum" else np.empty((0, 2))

    groups = np.arange(int(baseline), len(data.classes))
    fits = []
    for _ in range(RESAMPLES):
        rows = np.repeat(np.arange(len(data)), bootstrap_counts(data.ids, rng)[0])
        sample = data.select(rows)
        if sample.class_counts.all() and len(weights := (yield from slopes(sample))):
            fits.append(weights)
    marks: list[Mark] = [Points(np.reshape(fits, (-1, 2)), "dot", np.tile(groups, len(fits)))]
    if len(whole := (yield from slopes(data))):
        marks.append(Points(whole, "star", legend="All the points"))
    missing = f" ({RESAMPLES - len(fits)} have no maximum)" if len(fits) < RESAMPLES else ""
    title = f"Weights in {RESAMPLES} resamples{missing}"
    yield Chart(title, marks, x_label="weight of x", y_label="weight of y", place="beside", layer="Resampled weights")


def layers(own_chart: str, baseline: bool) -> list[Layer]:
    def study(data: Dataset, params: Params, rng: Generator) -> Iterator[Chart | None]:
        return resampled_weights(data, params, rng, baseline)

    return [
        Layer("Regions"),
        Layer("Contours", on=baseline),
        Layer(own_chart),
        Layer("Loss"),
        Layer("Weight size", on=False),
        Layer("Lift", on=False, when={"degree": 2}),
        Layer("Resampled weights", on=False, when={"degree": 1}, study=study, place="beside"),
    ]
