"""The perceptron on two classes that overlap, where mistakes come too often for NumPy's calls to pay."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
from numpy.random import Generator

from playground.algorithms.classify.perceptron.fit import Mistake, Perceptron, h, next_mistake
from playground.algorithms.classify.perceptron.fit import fit as plain_fit
from playground.algorithms.classify.perceptron.params import Params
from playground.core import Array, Dataset, Step, Steps, point_order, worth_showing
from playground.numerics import Monomials, powers_up_to

PATIENCE = 100
"""As in `fit.py`, for classes that no line separates."""
NEAR = 48
"""How many points are tried one by one after a mistake, before NumPy looks through the rest."""
PAIRS_AT_ONCE = 1 << 16
"""Of a step and a point, when the wrong points are counted."""
NOT_SEPARABLE = "minimum"
"""The verdict of logistic regression on such classes."""


def needed(data: Dataset, params: Params) -> bool:
    return len(data) > 100 and len(data.classes) == 2 and params.degree == 1 and params.init != "manual"


def fit(data: Dataset, params: Params, rng: Generator) -> Steps[Perceptron]:
    return _overlapping(data, params, rng) if is_surrounded(data) else plain_fit(data, params, rng)


def is_surrounded(data: Dataset) -> bool:
    """Whether some point has the other class in all four quadrants around it. No line can then separate the two."""
    order = data.x.argsort()
    x, y, labels = data.x[order], data.y[order], data.labels[order]
    for group in (0, 1):
        ring_x, ring_y, own_x, own_y = (
            values[rows] for rows in (labels != group, labels == group) for values in (x, y)
        )
        inside = np.ones(len(own_x), dtype=bool)
        to_left, to_right = ring_x.searchsorted(own_x), len(ring_x) - ring_x.searchsorted(own_x, side="right")
        for heights, passed in ((ring_y, to_left), (ring_y[::-1], to_right)):
            lowest, highest = np.minimum.accumulate(heights)[passed - 1], np.maximum.accumulate(heights)[passed - 1]
            inside &= (passed > 0) & (lowest < own_y) & (own_y < highest)
        if inside.any():
            return True
    return False


def _overlapping(data: Dataset, params: Params, rng: Generator) -> Steps[Perceptron]:
    n, powers = len(data), powers_up_to(1, params.terms)
    order = point_order(data.ids, rng) if params.shuffle else np.arange(n)
    phi = Monomials.around(data.points, powers) if params.standardise else Monomials.plain(powers)
    Phi, y = phi.at(data.points[order]).T.copy(), data.labels[order]

    theta, mistakes, visited = np.zeros((2, 3)), 0, 0
    start = Perceptron(phi, theta, None, 0, 0, NOT_SEPARABLE, order, range(0), 0.0)
    yield Step(start, kind="start", iteration=0, metrics={"wrong": _wrong(theta, Phi, y)})
    # With its features signed, a point is right if its score is above 0.
    signed = np.ascontiguousarray(Phi.T) * (2 * y - 1)
    # Each update adds no more than this to a score's rounding error.
    rounding = 1e-14 * (params.learning_rate or 1.0) * float(np.abs(Phi).max()) ** 2
    updates = _updates(Phi, y, signed, rounding, params)
    while batch := list(islice(updates, min(1000, 1 + PAIRS_AT_ONCE // n))):
        visits, *weights = zip(*batch, strict=True)
        thetas = np.zeros((len(batch) + 1, 2, 3))
        thetas[0], thetas[1:, 1] = theta, np.array(weights).T
        counts = range(mistakes + 1, mistakes + len(batch) + 1)
        shown = [k for k, count in enumerate(counts) if count <= PATIENCE or worth_showing(count)]
        scores, doubt = thetas[1:, 1][shown] @ signed, counts[-1] * rounding
        bounds = (each.sum(axis=1, dtype=np.int32).tolist() for each in (scores < -doubt, scores <= doubt))
        for k, fewest, most in zip(shown, *bounds, strict=True):
            wrong = most if fewest == most else _wrong(thetas[k + 1], Phi, y)
            (epoch, i), since = divmod(visits[k], n), range(visits[k - 1] + 1 if k else visited, visits[k] + 1)
            mistake = Mistake(order.item(i), 1 - y.item(i), thetas[k])
            model = Perceptron(phi, thetas[k + 1], mistake, epoch + 1, counts[k], NOT_SEPARABLE, order, since, 0.0)
            yield Step(model, kind="update", iteration=counts[k], metrics={"wrong": wrong})
        theta, mistakes, visited = thetas[-1].copy(), counts[-1], visits[-1] + 1
        yield None
    epochs, wrong = -(-visited // n), _wrong(theta, Phi, y)
    end = replace(start, theta=theta, epoch=epochs, mistakes=mistakes, visits=range(visited, epochs * n))
    yield Step(end, kind="end", iteration=mistakes, metrics={"wrong": wrong}, converged=wrong == 0)


def _wrong(theta: Array, Phi: Array, y: Array) -> int:
    return int(np.count_nonzero(h(theta, Phi) != y))


def _updates(
    Phi: Array, y: Array, signed: Array, rounding: float, params: Params
) -> Iterator[tuple[int, float, float, float]]:
    """For each mistake, the visit that made it, counted over the run, and the weights after it."""
    n, alpha = len(y), params.learning_rate or 1.0
    ones, xs, ys = signed.tolist()
    a = b = c = 0.0
    epoch = mistakes = 0
    while epoch < params.epochs if params.epochs else mistakes < PATIENCE:
        start = 0
        while start < n:
            doubt = mistakes * rounding
            for i in range(start, min(start + NEAR, n)):
                if (score := a * ones[i] + b * xs[i] + c * ys[i]) <= doubt:
                    break
            # Where rounding might decide, the plain code does.
            if score >= -doubt:
                if not (found := next_mistake(np.array([[0, 0, 0], [a, b, c]]), Phi, y, start, 0.0)):
                    break
                i = found[0]
            a, b, c = a + alpha * ones[i], b + alpha * xs[i], c + alpha * ys[i]
            start, mistakes = i + 1, mistakes + 1
            yield epoch * n + i, a, b, c
        if not start:  # Only rounding can let a whole epoch pass without a mistake.
            return
        epoch += 1
