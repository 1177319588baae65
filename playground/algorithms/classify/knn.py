"""k-nearest neighbours: keep the points, and let the nearest ones vote."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.core import CLASSIFY
from playground.core import (
    Algorithm, Array, CannotFit, Chart, Dataset, Drawing, Fact, Formula, Layer, Lines, Offer, Points, Regions, Step,
    Steps, View, choice, count, integer, number, percent, point_order,
)  # fmt: skip
from playground.maths.neighbours import MANY_VOTERS, Neighbours
from playground.maths.refinement import antialiased, refined_field
from playground.sketch.neighbourhood import neighbourhood

MAX_POINTS_WITH_NOISE = 5000
"""A k-d tree is no help in many dimensions, so every pair of points is compared."""
STUDY_POINTS = 1000


@dataclass(frozen=True)
class Params:
    k: int = integer(
        5,
        low=1,
        high=1000,
        log=True,
        slider=(1, 200),
        label="Neighbours k",
        help="How many of the nearest points vote.",
    )
    metric: str = choice(
        {"euclidean": "Euclidean", "manhattan": "Manhattan", "chebyshev": "Chebyshev"},
        label="Distance",
        help="In a straight line, summed over the axes, or the largest along any one axis.",
    )
    weights: str = choice(
        {"uniform": "Equal", "distance": "1 / distance"},
        label="Votes",
        help="One vote for each neighbour, or more say for the nearer ones.",
    )
    noise_dimensions: int = integer(
        0,
        low=0,
        high=100,
        label="Noise dimensions",
        help="Give each point this many hidden coordinates, which are random and about as spread out as x and y.",
    )


def fit(data: Dataset, params: Params, rng: Generator) -> Steps:
    require_enough_points(data, params)
    # There is nothing to learn: the model is the points themselves.
    neighbours = Neighbours(data, params.metric, params.weights, params.noise_dimensions, noise_seed(rng))
    voted, voted_by_others = yield from neighbours.own_votes(params.k)
    model = Model(neighbours, params.k, float(np.mean(voted_by_others == data.labels)), {data: voted})
    yield Step(model, caption(params))


def noise_seed(rng: Generator) -> int:
    """Test points come later, and must draw their noise from the same stream."""
    return int(rng.integers(2**32))


def require_enough_points(data: Dataset, params: Params) -> None:
    if params.k > len(data):
        fewer = max(1, len(data) // 2 - 1) | 1
        mend = Offer(f"Set k to {fewer}", params={"k": fewer})
        raise CannotFit(f"k = {params.k} needs at least {params.k} points. Add points, or lower k.", mend)
    if params.noise_dimensions and len(data) > MAX_POINTS_WITH_NOISE:
        mend = Offer("Remove the noise dimensions", params={"noise_dimensions": 0})
        raise CannotFit(f"Noise dimensions work with up to {MAX_POINTS_WITH_NOISE:,} points. Take a sample.", mend)


def caption(params: Params) -> str:
    if params.noise_dimensions:
        noise = count(params.noise_dimensions, "hidden noise dimension")
        return f"“Nearest” now counts {noise} too. For the regions and the probe, they are 0."
    if params.k == 1:
        return "Each position takes the class of its nearest point."
    weighted = ", each weighted by 1 / distance" if params.weights == "distance" else ""
    return f"Each position takes the vote of its {params.k:,} nearest points{weighted}."


@dataclass(frozen=True, eq=False)
class Model:
    neighbours: Neighbours
    k: int
    left_out_accuracy: float
    voted: dict[Dataset, Array]
    """The predictions for the training and the test points, which every frame asks for."""

    def shares(self, points: Array) -> Array:
        return self.neighbours.shares(points, self.k)

    def scores(self, points: Array) -> Array:
        """Each class's share of the vote. A tie goes to the class that is listed first."""
        return self.shares(points).T

    def score_points(self, data: Dataset) -> Array:
        """Unlike a position in the plane, a point brings its own hidden coordinates."""
        votes = np.hstack([self.neighbours.tally(*block) for block in self.neighbours.nearest_to_points(data, self.k)])
        return (votes / votes.sum(axis=0)).T

    def predict_points(self, data: Dataset) -> Array:
        if data not in self.voted:
            self.voted[data] = self.score_points(data).argmax(axis=1)
        return self.voted[data]

    def field(self, xs: Array, ys: Array) -> Array:
        data = self.neighbours.data
        planes = refined_field(self.shares, xs, ys, data.points, self.voted[data], gentle=self.k >= MANY_VOTERS)
        return np.moveaxis(planes, 0, -1)

    def summary(self) -> dict[str, Any]:
        return {"leave_one_out_accuracy": self.left_out_accuracy}

    def draw(self, view: View) -> Drawing:
        if view.shows("Regions"):
            shares = antialiased(self.shares, view.xs, view.ys, view.field)
            # Half a vote short, so that no step of the shading falls exactly on a lead that whole areas have.
            full_lead = 1 - 0.5 / max(self.k, MANY_VOTERS)
            yield Regions(view.xs, view.ys, shares, "vote", layer="Regions", full_lead=full_lead)
        yield Fact("Accuracy when a point cannot vote for itself", percent(self.left_out_accuracy))
        if self.neighbours.hidden:
            yield Fact("Dimensions", f"2 + {self.neighbours.hidden}")
            yield Fact("Noise deviation", number(self.neighbours.noise_deviation))

    def probe(self, at: Array, view: View) -> Drawing:
        return neighbourhood(self.neighbours, self.k, at, view)


def curse_of_dimension(data: Dataset, params: Params, rng: Generator) -> Iterator[Chart | None]:
    sample, seed = data.select(point_order(data.ids, np.random.default_rng(0))[:STUDY_POINTS]), noise_seed(rng)
    errors = {}
    for hidden in sorted({0, 1, 2, 3, 5, 10, 20, 35, 50, params.noise_dimensions}):
        neighbours = Neighbours(sample, params.metric, params.weights, hidden, seed)
        _, voted_by_others = yield from neighbours.own_votes(min(params.k, len(sample)))
        errors[hidden] = 100 * np.mean(voted_by_others != sample.labels)
    now = np.array([[params.noise_dimensions, errors[params.noise_dimensions]]])
    yield Chart(
        "Leave-one-out error, %" + (f", on {STUDY_POINTS:,} of the points" if len(sample) < len(data) else ""),
        [Lines(np.array(list(errors.items())), "accent"), Points(now, "dot", size=1.4)],
        x_label="noise dimensions",
        y_range=(0, 1.1 * max(10, *errors.values())),
        x_whole=True,
        layer="Curse of dimension",
    )


ALGORITHM = Algorithm(
    id="knn",
    name="k-nearest neighbours",
    task=CLASSIFY,
    order=10,
    params=Params,
    fit=fit,
    idea="Keep every point. To classify a position, find the k nearest and let them vote. A small k follows each "
    "stray point; a larger k lowers the variance and raises the bias.",
    formulas=[
        Formula(r"\hat{y} = \arg\max_c \sum_{i \in N_k(x)} [y_i = c]", when={"weights": "uniform"}),
        Formula(r"\hat{y} = \arg\max_c \sum_{i \in N_k(x)} \frac{[y_i = c]}{d_i}", when={"weights": "distance"}),
        Formula(r"d = \sqrt{\sum_j (x_j - z_j)^2}", when={"metric": "euclidean"}),
        Formula(r"d = \sum_j |x_j - z_j|", when={"metric": "manhattan"}),
        Formula(r"d = \max_j |x_j - z_j|", when={"metric": "chebyshev"}),
    ],
    things_to_try=[
        "Move the probe: its circle grows where points are few.",
        "Set k to 1: each stray point gets an island. Raise k and they vanish.",
        "Add noise dimensions: the neighbours scatter and the test error rises.",
    ],
    layers=[Layer("Regions"), Layer("Curse of dimension", on=False, study=curse_of_dimension)],
    probabilities=True,
    uses_distance=True,
)
