"""Bayes by counting in pictures and words."""

from typing import Any

import numpy as np
from numpy.random import Generator

from playground.algorithms.classify.bayes.params import Params
from playground.algorithms.classify.bayes.fit import Bayes
from playground.algorithms.classify.bayes.working import counts_at
from playground.algorithms.classify.bayes.working import working as working
from playground.algorithms.families.generative.cells import Cells, anywhere_in
from playground.algorithms.families.generative.count_bars import LAYER, count_bars
from playground.algorithms.families.generative.fit import log
from playground.algorithms.families.generative.picture import (
    EQUAL_PRIORS, awaiting_probe, bayes_rule_at, draw_outcomes, listed, priors_fact, sampled,
)  # fmt: skip
from playground.algorithms.families.generative.working import bin_names
from playground.core import Array, Dataset, Drawing, Fact, Lines, Step, View, count, number


def _size(model: Bayes) -> int:
    return len(model.across) * len(model.up)


def caption(step: Step[Bayes], before: Step[Bayes] | None, data: Dataset, params: Params) -> str:
    if step.kind == "count":
        added = f", plus {number(params.smoothing)}" if params.smoothing else ""
        cells = count(_size(step.model), "cell")
        return f"Count each class in {cells}{added}: the proportion in a cell is the likelihood."
    undecided = _undecided(step.model)
    outcome = f"{count(undecided, 'cell')} left undecided" if undecided else "the largest product wins"
    return f"Multiply by the priors ({listed(step.model.prior)}): {outcome}."


def _undecided(model: Bayes) -> int:
    return int(np.isneginf(model.log_joint()).all(axis=-1).sum())


def summary(model: Bayes, data: Dataset, params: Params) -> dict[str, Any]:
    edges, counts = np.array([model.across.edges, model.up.edges]), np.moveaxis(model.counts, -1, 0)
    return {"priors": model.prior, "edges": edges, "counts": counts, "undecided": _undecided(model)}


def sample(model: Bayes, groups: Array, rng: Generator) -> Array:
    cells = draw_outcomes(model.p.reshape(-1, len(model.prior)).T[groups], rng.random(len(groups)))
    rows, columns = np.divmod(cells, len(model.across))
    return np.c_[anywhere_in(model.across, columns, rng), anywhere_in(model.up, rows, rng)]


def draw(model: Bayes, view: View) -> Drawing:
    cells, empty = Cells(view, model.across, model.up), ~model.counts.any(axis=-1)
    yield cells.grid()
    yield from cells.decisions(model.log_joint())
    if view.shows("counts"):
        yield from cells.counts(model.counts)
    if view.shows(LAYER):
        across, up = map(bin_names, (model.across, model.up), view.data.scales)
        names, counts = [f"{x}, {y}" for y in up for x in across], model.counts.reshape(_size(model), -1)
        yield count_bars(LAYER, "each cell", counts, names, view.params.smoothing, view)
    yield awaiting_probe()
    yield Fact("Empty cells", f"{empty.sum():,} of {empty.size:,}", id="empty-cells", number=float(empty.sum()))
    yield Fact.of("undecided-cells", "Undecided cells", _undecided(model))
    if view.step.kind == "priors":
        yield priors_fact(model.prior)
        yield from sampled(view, model.prior, lambda groups, rng: sample(model, groups, rng))


def probe(model: Bayes, at: Array, view: View) -> Drawing:
    yield Lines(Cells(view, model.across, model.up).around(at), "accent")
    remark = "" if view.step.kind == "priors" else EQUAL_PRIORS
    yield from bayes_rule_at(view, model.prior, {"p(x | c)": log(model.p[model.cell(at)])}, remark)
    yield counts_at(model, at, view)
