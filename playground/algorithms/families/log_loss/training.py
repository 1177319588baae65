"""The bookkeeping of a fit: its rate, when it ends, and what each step records."""

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.log_loss import NO_MAXIMUM, Params, Verdict, Work, require_precision
from playground.algorithms.families.log_loss.minimum import NEWTON_LIMIT, SHORTEST_STRIDE, downhill, lowest
from playground.algorithms.families.log_loss.objective import LogLoss, Position, Scaling
from playground.algorithms.families.polynomial_scores.fit import PolynomialScores
from playground.core import Array, Dataset, Step, point_order, worth_showing
from playground.numerics.monomials import powers_up_to

LIMITS = {"newton": NEWTON_LIMIT, "batch": 5000, "sgd": 20_000}
LIMIT_WITHOUT_MAXIMUM = 1000
TOLERANCES = {"batch": 1e-7, "sgd": 1e-3}
"""How far above the lowest loss descent may stop, as a share of it."""
UPDATES_TO_HALVE_RATE = 200


class Update(NamedTuple):
    before: Array
    loss_before: float
    alpha: float
    """For Newton's method, the share of its step that was taken."""
    row: int | None
    """The point that SGD used."""


@dataclass(frozen=True, eq=False)
class Trained(PolynomialScores, ABC):
    loss: float
    """The mean negative log-likelihood."""
    objective: float
    """The same with the penalty."""
    verdict: Verdict
    """On the unpenalised likelihood, as far as the fit knows."""
    update: Update | None
    ending: str
    """On the last step, why the fit stopped."""
    in_use: dict[str, Any]

    @property
    def norm(self) -> float:
        return math.hypot(*self.coefficients[:, 1:].ravel().tolist())

    def logits(self, X: Array) -> Array:
        return self.linear_scores(X)

    @abstractmethod
    def scores(self, X: Array) -> Array:
        """(points, classes) probabilities."""

    def predict(self, X: Array) -> Array:
        return self.linear_scores(X).argmax(axis=1)


Model = TypeVar("Model", bound=Trained)


def prepare(data: Dataset, params: Params, model: type[Model], baseline: bool) -> "Work[Training[Model]]":
    powers, best = powers_up_to(params.degree, params.terms), None
    if params.penalty:
        require_precision(data, params)
    loss = yield from LogLoss.of(data, powers, params.penalty, "white", baseline)
    if params.solver != "newton":
        # A small gradient may only mean a narrow valley, so descent is judged against the true minimum.
        best = yield from lowest(loss)
        scaling: Scaling = "standard" if params.standardise else "none"
        loss = yield from LogLoss.of(data, powers, params.penalty, scaling, baseline)
    return Training(params, loss, best, model)


def batches(data: Dataset, params: Params, rng: Generator) -> Iterator[slice]:
    """The points of each step: all of them, or for SGD one, pass after pass, each in a new order."""
    if params.solver != "sgd":
        return itertools.repeat(slice(None))
    return (slice(row, row + 1) for _ in itertools.count() for row in point_order(data.ids, rng).tolist())


class Training(Generic[Model]):
    """Turns each θ into a step, and sets `over` at the last one."""

    def __init__(self, params: Params, loss: LogLoss, best: Position | None, model: type[Model]) -> None:
        self.params, self.loss, self.best, self.model = params, loss, best, model
        self.iteration, self.over, self._bounces = 0, False, False
        self._start = self._here = self._searched = loss.origin()
        self._theta = self._start.theta
        endless = best and best.verdict in NO_MAXIMUM
        self.limit = params.iterations or (LIMIT_WITHOUT_MAXIMUM if endless else LIMITS[params.solver])
        self._first_rate = params.learning_rate or (loss.safe_rate(params.solver == "sgd") if best else 1.0)
        self._in_use = {"iterations": self.limit} | ({"learning_rate": self._first_rate} if best else {})

    def learning_rate(self) -> float:
        """α for the next step of descent."""
        decays = self.params.solver == "sgd" and self.params.decay
        return self._first_rate / (1 + decays * self.iteration / UPDATES_TO_HALVE_RATE)

    def line_search(self, g: Array, d: Array) -> Work[float]:
        """α for Newton's method: 1, halved until θ − αd lowers the loss."""
        self._searched = yield from downhill(self.loss, self._here, g, d)
        return self._searched.stride

    def start(self, theta: Array) -> Step[Model]:
        self._theta, self._here = theta, self.loss.at(theta) if theta.any() else self._start
        return self._step("start", None, "")

    def step(self, theta: Array, alpha: float, batch: slice) -> Step[Model] | None:
        before, self._theta, self.iteration = self._theta, theta, self.iteration + 1
        shown = worth_showing(self.iteration)
        # SGD works out the loss over all the points only for the updates that are shown.
        if self.params.solver == "sgd" and not shown and self.iteration < self.limit and np.vdot(theta, theta) <= 1e60:
            return None
        searched = self.best is None and (theta == self._searched.theta).all()
        previous, self._here = self._here.loss, self._searched if searched else self.loss.at(theta)
        self._bounces |= self._here.loss > previous * (1 + 1e-9) and 2 * self.iteration > self.limit
        ending = self._ending(self._here)
        self.over = bool(ending)
        if not (ending or shown):
            return None
        return self._step(self.params.solver, Update(before @ self.loss.to_basis, previous, alpha, batch.start), ending)

    def _step(self, kind: str, update: Update | None, ending: str) -> Step[Model]:
        here, theta = self._here, self._here.theta @ self.loss.to_basis
        verdict: Verdict = "unknown" if self.params.penalty else (self.best or here).verdict
        model = self.model(self.loss.basis, theta, here.data_loss, here.loss, verdict, update, ending, self._in_use)
        metrics = {"loss": here.loss, "norm": model.norm}
        converged = ending in ("minimum", "not unique") if ending else None
        return Step(model, kind=kind, iteration=self.iteration, metrics=metrics, converged=converged)

    def _ending(self, here: Position) -> str:
        verdict = (self.best or here).verdict
        if here.loss > 1e12:
            return "diverged"
        if verdict == "minimum" and self._has_arrived(here):
            return "not unique" if len(self.loss.Phi) < len(self.loss.basis.powers) else "minimum"
        if verdict == "unknown" and here.stride == SHORTEST_STRIDE:
            return "rounding"
        if self.iteration < self.limit and here.verdict == "unknown":
            return ""
        if verdict in NO_MAXIMUM:
            return verdict
        overshoots = here.loss > self._start.loss or (self._bounces and self.params.solver != "sgd")
        return "overshoot" if self.params.learning_rate and overshoots else "limit"

    def _has_arrived(self, here: Position) -> bool:
        if self.best is None:
            return True
        settles = self.params.solver == "batch" or self.params.decay
        return settles and here.loss <= self.best.loss * (1 + TOLERANCES[self.params.solver])
