"""Random forest: many trees, each grown on its own resample of the points, take a vote."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.core import CLASSIFY
from playground.core import (
    Algorithm, Array, Dataset, Drawing, Fact, Formula, Layer, Lines, PointStyle, Step, Steps, Table, View, Working,
    bootstrap_counts, count, integer, percent,
)  # fmt: skip
from playground.maths.growing import Grower, SortedPoints
from playground.maths.impurity import Gini
from playground.maths.trees import PAIRS_AT_ONCE, Trees, joined, vote_field, vote_shares
from playground.plotting.progress import progress_chart
from playground.sketch.cuts import cut_lines, outlines, own_boundary, sharp_regions, tally, winner_label


@dataclass(frozen=True)
class Params:
    trees: int = integer(100, low=1, high=500, slider=(1, 200), label="Trees", help="How many trees vote.")
    max_depth: int | None = integer(
        None,
        low=1,
        high=100,
        slider=(1, 15),
        none="No limit",
        label="Max depth",
        help="The most questions on the way to any leaf.",
    )
    features: int = integer(
        1,
        low=1,
        high=2,
        label="Axes per split",
        help="With 1, each split may use just one axis, drawn at random. With 2 it takes the better: plain bagging.",
    )


def fit(data: Dataset, params: Params, rng: Generator) -> Steps:
    n, classes = len(data), len(data.classes)
    points, gini = SortedPoints(data.points, data.labels), Gini(classes)
    sample_rng, axis_rng = rng.spawn(2)
    batches: tuple[Batch, ...] = ()
    unseen_votes = np.zeros((n, classes), dtype=int)
    judged, size = np.zeros(n, dtype=bool), 0

    while size < params.trees:
        # No tree depends on another, so a whole batch of them can grow side by side.
        together = min(params.trees - size, max(1, PAIRS_AT_ONCE // n))
        samples = bootstrap_counts(data.ids, sample_rng, together)  # n draws with replacement, for each tree
        seeds = axis_rng.integers(2**64, size=together, dtype=np.uint64) if params.features == 1 else None
        trees = yield from Grower(points, samples, gini, max_depth=params.max_depth, seeds=seeds).grow()
        batches += (Batch.of(trees, samples, data),)

        for left_out, verdicts in zip(samples == 0, batches[-1].verdicts, strict=True):
            # A point is tested only on the trees that never saw it.
            unseen_votes[np.arange(n), verdicts] += left_out
            judged |= left_out
            missed = judged & (unseen_votes.argmax(axis=1) != data.labels)
            size += 1
            model = Model(data, batches, size, int(judged.sum()), int(missed.sum()))
            yield model.step(f"Tree {size} learns from {n:,} draws, {n - left_out.sum():,} of them distinct")

    yield replace(model, finished=True).step(f"Done, with a vote of {count(size, 'tree')}")


@dataclass(frozen=True)
class Batch:
    trees: Trees
    samples: Array
    """(trees, n) times that each tree drew each point."""
    verdicts: Array
    """(trees, n) class that each tree gives each point."""

    @classmethod
    def of(cls, grown: Trees, samples: Array, data: Dataset) -> "Batch":
        trees, verdicts = grown.voting(), np.tile(data.labels.astype(np.int8), (len(samples), 1))
        # If every leaf is pure, a tree is right about its own sample, and need not be asked.
        pure = np.count_nonzero(grown.value[grown.is_leaf()]) == np.count_nonzero(grown.is_leaf())
        owners, rows = np.nonzero(samples == 0 if pure else np.ones_like(samples))
        verdicts[owners, rows] = trees.value[trees.descend(trees.roots[owners], data.points, rows)]
        return cls(trees, samples.astype(np.uint8), verdicts)


@dataclass(frozen=True)
class Model:
    data: Dataset
    batches: tuple[Batch, ...]
    size: int
    """How many of the batches' trees have joined the vote."""
    judged: int
    """The points that some tree has left out, and how many of them those trees' vote gets wrong."""
    missed: int
    finished: bool = False

    @property
    def trees(self) -> Trees:
        return joined([batch.trees for batch in self.batches]).only(slice(self.size))

    @property
    def oob_error(self) -> float | None:
        return self.missed / self.judged if self.judged else None

    def step(self, news: str) -> Step:
        if self.oob_error is None:
            return Step(self, f"{news}: no point has been left out to test on.", iteration=self.size)
        caption = f"{news}: out-of-bag error is {percent(self.oob_error)}."
        return Step(self, caption, iteration=self.size, metrics={"out-of-bag error": self.oob_error})

    def scores(self, points: Array) -> Array:
        """The share of the trees that vote for each class."""
        return vote_shares(self.trees, np.ones(self.size), len(self.data.classes), points)

    def field(self, xs: Array, ys: Array) -> Array:
        return vote_field(self.trees, np.ones(self.size), len(self.data.classes), xs, ys)

    def predict_points(self, data: Dataset) -> Array:
        if data is not self.data:
            return self.scores(data.points).argmax(axis=1)
        verdicts = np.concatenate([batch.verdicts for batch in self.batches])[: self.size]
        return np.argmax([(verdicts == group).sum(axis=0) for group in range(len(data.classes))], axis=0)

    def summary(self) -> dict[str, Any]:
        return {"oob_error": self.oob_error}

    def draw(self, view: View) -> Drawing:
        # Two bold boundaries would be hard to tell apart, so the vote's gives way to the newest tree's.
        bold = self.finished or not view.shows("Newest tree")
        yield sharp_regions(view, self.trees, "vote", boundary="main" if bold else "thin")
        chart = progress_chart(view, "Out-of-bag error", "out-of-bag error", x_label="trees", layer="Error curve")
        worst = max(step.model.oob_error or 0 for step in view.steps) or 0.1
        yield replace(chart, y_range=(-0.03 * worst, 1.08 * worst))
        yield Fact("Trees", f"{self.size}")
        if self.oob_error is not None:
            yield Fact("Out-of-bag error", percent(self.oob_error))
        if not self.finished:
            yield from self.newest_tree(view)

    def newest_tree(self, view: View) -> Drawing:
        batch, place = self.batches[-1], self.size - 1 - sum(len(batch.samples) for batch in self.batches[:-1])
        newest, drawn = batch.trees.only(slice(place, place + 1)), batch.samples[place].astype(int)
        if view.shows("Its cuts"):
            yield Lines(cut_lines(newest, *newest.boxes(view.bounds)), "thin", layer="Its cuts")
        yield own_boundary(view, newest, weight=0.75, layer="Newest tree", legend="Newest tree alone")
        yield PointStyle(sizes=np.sqrt(np.maximum(drawn, 1)) * 0.85, faded=drawn == 0, layer="Its sample")
        times = np.bincount(np.minimum(drawn, 3), minlength=4)
        names = ("Never (faded)", "Once", "Twice (larger)", "More often")
        table = Table(("Drawn", "Points"), [(name, f"{points:,}") for name, points in zip(names, times, strict=True)])
        tested = f"{count(self.judged, 'point')} left out so far; the trees that never saw them miss {self.missed:,}."
        yield Working(f"The sample of tree {self.size}", [table, tested])

    def probe(self, at: Array, view: View) -> Drawing:
        trees = self.trees
        verdicts, leaves = trees.value[trees.leaves_at(at[None])[:, 0]], outlines(trees.boxes_round(at, view.bounds))
        for group in np.unique(verdicts).tolist():
            yield Lines(leaves[verdicts == group], "faint", group, layer="Leaves at the probe")
        votes = np.bincount(verdicts)
        yield winner_label(view, at, votes, f"{votes.max()} of {count(self.size, 'tree')}")
        yield Working("At the probe", tally(view.data, "Trees", votes))


ALGORITHM = Algorithm(
    id="forest",
    name="Random forest",
    task=CLASSIFY,
    order=110,
    params=Params,
    fit=fit,
    idea="Grow each tree on n points drawn with replacement, and let each split use only a random axis. The trees "
    "overfit in different ways, so their vote is steadier than any one of them. Each leaves out about 37% of the "
    "points, which gives a test for free: the out-of-bag error.",
    formulas=[
        Formula(r"\hat{y} = \arg\max_k \sum_{b=1}^{B} [T_b(x) = k]"),
        Formula(r"P(\text{left out}) = (1 - \frac{1}{n})^n \approx 0.37"),
    ],
    things_to_try=[
        "Play from the first tree: each one is jagged, but the vote settles.",
        "Hold out test points, and compare their error with the out-of-bag error.",
        "Allow both axes per split: the trees grow more alike.",
    ],
    layers=[
        Layer("Regions"),
        Layer("Newest tree"),
        Layer("Its sample"),
        Layer("Its cuts", on=False),
        Layer("Leaves at the probe", on=False),
        Layer("Error curve"),
    ],
    probabilities=True,
)
