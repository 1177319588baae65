"""A smoothing spline on many points: the curve by a banded solve, and its first basis functions only when shown."""

from functools import cached_property

from numpy.random import Generator

from playground.algorithms.regress.spline.banded import Knots, Smoothed, smoothed
from playground.algorithms.regress.spline.fit import ONE_BY_ONE, NaturalSplines, Spline
from playground.algorithms.regress.spline.params import Params
from playground.algorithms.regress.spline.smoothest import Smoothest
from playground.core import Array, Dataset, Step, Steps

MANY, MANY_IN_A_DRAG = 200, 120


def needed(data: Dataset, params: Params) -> bool:
    return params.method == "smoothing" and len(data) > MANY


def fit(data: Dataset, params: Params, rng: Generator) -> Steps[Spline]:
    knots = Knots.of(data.x, data.y)
    basis = Smoothest(knots)
    for size in range(2, min(len(knots.x), ONE_BY_ONE) + 1):
        yield Step(Opening(basis, params.penalty, size), kind="shrink" if size > 2 else "line")
    yield Step(Whole(basis, params.penalty, (yield from smoothed(knots, params.penalty))), kind="end")


def warm(data: Dataset, params: Params, rng: Generator, earlier: Spline) -> Steps[Spline] | None:
    """The plain fit can list every basis function, which a drag has no time for."""
    is_slow = params.method == "smoothing" and MANY_IN_A_DRAG < len(data) <= MANY
    return fit(data, params, rng) if is_slow else None


class Opening(Spline):
    """The sum of the first `size` terms."""

    basis: Smoothest

    def __init__(self, basis: Smoothest, penalty: float, size: int) -> None:
        vars(self).update(basis=basis)
        self.penalty, self.size = penalty, size

    @cached_property
    def theta(self) -> Array:
        return (self.basis.shares(self.penalty) * self.basis.least_squares)[: self.size]

    @cached_property
    def df(self) -> float:
        return float(self.basis.shares(self.penalty)[: self.size].sum())


class Whole(Opening):
    """The sum of all the terms, of which θ holds only the first."""

    def __init__(self, basis: Smoothest, penalty: float, solved: Smoothed) -> None:
        super().__init__(basis, penalty, len(basis.knots))
        vars(self).update(df=solved.df)
        self.solved = solved

    def predict(self, x: Array) -> Array:
        return self.basis.points.curve(self.solved.heights, self.solved.slopes, x)


def size_of(model: Spline) -> int:
    """How many basis functions it sums."""
    return model.size if isinstance(model, Opening) else len(model.theta)


def roughness_of(model: Spline) -> float:
    """∫f″²"""
    assert isinstance(model.basis, NaturalSplines)
    if isinstance(model, Whole):
        return model.solved.roughness
    return float(model.basis.roughness[: len(model.theta)] @ model.theta**2)
