"""Bayes by counting: cut the plane into cells, and apply Bayes' rule to the counts in each."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.core import CLASSIFY
from playground.core import (
    Algorithm, Array, Dataset, Drawing, Fact, Formula, Layer, Lines, Step, Steps, Table, View, Working, count, integer,
    number, real,
)  # fmt: skip
from playground.maths.bayes_rule import UNDECIDED, draw_outcomes, log_of, posteriors, smoothed_shares, winners
from playground.maths.bins import Bins, tally
from playground.sketch.cells import Cells
from playground.sketch.generative import (
    EQUAL_PRIORS, RULE_LAYER, awaiting_probe, bayes_rule_at, class_priors, class_table, leading_classes, listed,
    priors_fact, sampled,
)  # fmt: skip


@dataclass(frozen=True)
class Params:
    bins: int = integer(
        6, low=1, high=40, label="Bins per axis", help="Equal bins across the data. The outer ones go on without end."
    )
    smoothing: float = real(
        0.0,
        low=0,
        high=1000,
        log=True,
        slider=(0.01, 100),
        label="Smoothing s",
        help="Pretend that each class has this many more points in every cell.",
    )
    priors: Array = class_priors()


def fit(data: Dataset, params: Params, rng: Generator) -> Steps:
    classes, size = len(data.classes), params.bins
    across, up = Bins.equal(data.points, size)
    counts = tally((classes, size, size), data.labels, up.index(data.y), across.index(data.x))

    likelihoods = smoothed_shares(counts, params.smoothing)  # (count + s) / (class size + s · cells)
    model = Model(across, up, counts, likelihoods, np.full(classes, 1 / classes))
    added = f", plus {number(params.smoothing)}" if params.smoothing else ""
    yield Step(model, f"Count each class in {count(size**2, 'cell')}{added}: its share in a cell is the likelihood.")

    model = Model(across, up, counts, likelihoods, params.priors)
    outcome = f"{count(model.undecided, 'cell')} left undecided" if model.undecided else "the largest product wins"
    yield Step(model, f"Multiply by the priors ({listed(params.priors)}): {outcome}.")


@dataclass(frozen=True)
class Model:
    across: Bins
    up: Bins
    counts: Array  # (classes, rows, columns), as are the likelihoods
    likelihoods: Array
    priors: Array

    @property
    def log_products(self) -> Array:
        return log_of(self.priors[:, None, None] * self.likelihoods)

    @property
    def undecided(self) -> int:
        return int((winners(self.log_products) == UNDECIDED).sum())

    def cell_of(self, points: Array) -> tuple[Array, Array]:
        return self.up.index(points[..., 1]), self.across.index(points[..., 0])

    def scores(self, points: Array) -> Array:
        return posteriors(self.log_products)[:, *self.cell_of(points)].T

    def predict(self, points: Array) -> Array:
        return winners(self.log_products)[self.cell_of(points)]

    def field(self, xs: Array, ys: Array) -> Array:
        columns = posteriors(self.log_products).take(self.across.index(xs), axis=2)
        return np.moveaxis(columns.take(self.up.index(ys), axis=1), 0, -1)

    def sample(self, groups: Array, rng: Generator) -> Array:
        cells = draw_outcomes(self.likelihoods[groups].reshape(len(groups), -1), rng.random(len(groups)))
        rows, columns = np.divmod(cells, len(self.across))
        return np.c_[self.across.anywhere_in(columns, rng), self.up.anywhere_in(rows, rng)]

    def summary(self) -> dict[str, Any]:
        edges = np.array([self.across.edges, self.up.edges])
        return {"priors": self.priors, "edges": edges, "counts": self.counts, "undecided": self.undecided}

    def draw(self, view: View) -> Drawing:
        cells, empty = Cells(view, self.across, self.up), ~self.counts.any(axis=0)
        yield cells.grid("Bins")
        yield from cells.decisions(self.log_products)
        if view.shows("Counts"):
            yield from cells.counts(self.counts, "Counts")
        yield awaiting_probe()
        yield Fact("Empty cells", f"{empty.sum():,} of {empty.size:,}")
        yield Fact("Undecided cells", f"{self.undecided:,}")
        if view.index:
            yield priors_fact(self.priors)
            yield from sampled(view, self.priors, self.sample)
        sizes = view.data.class_counts
        rows = [(f"{size:,}", number(size / sizes.sum())) for size in sizes]
        yield Working("The classes", [class_table(("Points", "Share"), rows)])

    def probe(self, at: Array, view: View) -> Drawing:
        here, smoothing = (slice(None), *self.cell_of(at)), view.params.smoothing
        yield Lines(Cells(view, self.across, self.up).around(at), "accent")
        above, below = (f" + {number(smoothing * times)}" if smoothing else "" for times in (1, self.counts[0].size))
        rows = [
            (f"{inside:,}{above}", f"{size:,}{below}", number(share))
            for inside, size, share in zip(
                self.counts[here], view.data.class_counts, self.likelihoods[here], strict=True
            )
        ]
        table = class_table(("In the cell", "÷ in all", "Likelihood"), rows, leading_classes(self.log_products[here]))
        lines: list[str | Table] = [table] if view.index else [table, EQUAL_PRIORS]
        yield from bayes_rule_at(at, view, self.priors, log_of(self.likelihoods[here]), lines)


ALGORITHM = Algorithm(
    id="bayes",
    name="Bayes by counting",
    task=CLASSIFY,
    order=20,
    params=Params,
    fit=fit,
    idea="Cut the plane into cells and count. A class's likelihood is the share of its points that fall in the cell; "
    "multiply by its prior, and the largest product wins. An empty cell gives no evidence and stays undecided, "
    "unless smoothing fills it. A tied cell is plain grey.",
    formulas=[
        Formula(r"p(c \mid x) = \frac{p(c)\, p(x \mid c)}{\sum_j p(j)\, p(x \mid j)}"),
        Formula(r"p(x \mid c) = \frac{\mathrm{count} + s}{n_c + s \cdot \mathrm{cells}}"),
    ],
    things_to_try=[
        "Probe a mixed cell, then raise the loser's prior until the cell changes hands.",
        "Raise the bins: the fit gets finer, but ever more cells are empty.",
        "Add smoothing: empty cells get a posterior, from the priors and the class sizes alone.",
        "Compare with binned naive Bayes, which needs far fewer counts.",
    ],
    layers=[Layer("Regions"), Layer("Bins"), Layer("Counts"), Layer(RULE_LAYER, on=False), Layer("Samples", on=False)],
    probabilities=True,
)
