"""Support vector machine: the widest street between the classes, found by optimising two α at a time."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.core import CLASSIFY
from playground.core import (
    Algorithm, Array, CannotFit, Dataset, Drawing, Fact, Formula, Layer, Step, Steps, View, choice, count, integer,
    number, real, width, worth_showing,
)  # fmt: skip
from playground.numerics.distances import half_spread
from playground.maths.feature_spaces import PolynomialSpace, RbfSpace, Space, powers_lose_precision
from playground.maths.smo import Dual, Gram, Machine
from playground.sketch import street
from playground.plotting.progress import progress_chart
from playground.plotting.lift import lift
from playground.core.standardise import STANDARDISE

MAX_STEPS = 200_000


@dataclass(frozen=True)
class Params:
    kernel: str = choice(
        {"linear": "Linear", "polynomial": "Polynomial", "rbf": "RBF"},
        default="rbf",
        label="Kernel",
        help="How alike two points count as. It decides which shapes the boundary can take.",
    )
    C: float = real(
        1.0,
        low=1e-6,
        high=1e6,
        log=True,
        slider=(0.01, 1e4),
        label="Cost C",
        help="The price of a point inside the street or beyond it. A large C makes the margin hard.",
    )
    sigma: float = width(
        half_spread, when={"kernel": "rbf"}, label="Width σ", help="How far a point's influence reaches, in axis units."
    )
    degree: int = integer(
        2, low=1, high=10, when={"kernel": "polynomial"}, label="Degree d", help="The highest power in the boundary."
    )


def fit(data: Dataset, params: Params, rng: Generator) -> Steps:
    gram = Gram(feature_space(data, params))
    # Two classes need one machine. With more, each class gets its own, against the rest.
    positives = [1] if len(data.classes) == 2 else range(len(data.classes))
    duals = [Dual(gram, np.where(data.labels == group, 1.0, -1.0), params.C) for group in positives]
    yield step(duals, data, 0, "Start with every α at 0: no point holds up a boundary yet.")

    patience, newton_steps = min(gram.patience(), MAX_STEPS // 4), 0
    for iteration in range(1, min(4 * patience, MAX_STEPS)):
        pairs = [(dual, pair) for dual in duals if (pair := dual.worst_pair())]
        if not pairs:
            break
        for dual, (i, j) in pairs:
            dual.optimise_pair(i, j)
        yield pair_step(duals, data, iteration) if worth_showing(iteration) else None

        if iteration == patience:  # SMO is crawling: move all the α at once instead.
            for dual in duals:
                newton_steps += yield from dual.solve_by_newton()

    yield last_step(duals, data, params, iteration, newton_steps)


def feature_space(data: Dataset, params: Params) -> Space:
    if params.kernel == "rbf":
        return RbfSpace(data.points, params.sigma)
    degree = params.degree if params.kernel == "polynomial" else 1
    if powers_lose_precision(data.points, degree):
        problem = f"The coordinates are too large to raise to the power {degree} accurately."
        raise CannotFit(f"{problem} Standardise the axes, or lower the degree.", STANDARDISE)
    return PolynomialSpace(data.points, degree)


def step(duals: list[Dual], data: Dataset, iteration: int, caption: str, converged: bool | None = None) -> Step:
    machines = [dual.machine() for dual in duals]
    objective = sum(machine.dual_objective for machine in machines)
    if converged is None:
        caption += f" The dual objective is {number(objective, 4)}."
    return Step(Model(machines, data), caption, iteration=iteration, metrics={"dual": objective}, converged=converged)


def pair_step(duals: list[Dual], data: Dataset, iteration: int) -> Step:
    pairs = "the α of the highlighted pair" if len(duals) == 1 else "a pair of α in each unfinished machine"
    return step(duals, data, iteration, f"SMO step {iteration:,}: optimise {pairs}.")


def last_step(duals: list[Dual], data: Dataset, params: Params, iteration: int, newton_steps: int) -> Step:
    if not all(dual.solved for dual in duals):
        culprit = "the degree" if params.kernel == "polynomial" else "C"
        remedy = f"Standardise the axes, or lower {culprit}."
        caption = f"Not converged after {iteration:,} steps: this is not the optimum. {remedy}"
        return step(duals, data, iteration, caption, converged=False)
    support = np.count_nonzero(np.any([dual.beta for dual in duals], axis=0))
    finish = f", with {count(newton_steps, 'Newton step')} to finish" if newton_steps else ""
    held = "boundary" if len(duals) == 1 else "boundaries"
    caption = f"Converged{finish}: {support:,} of {len(data):,} points hold up the {held}."
    return step(duals, data, iteration, caption, converged=True)


@dataclass(frozen=True, eq=False)
class Model:
    machines: list[Machine]
    data: Dataset

    @cached_property
    def alpha(self) -> Array:
        """Each point's largest α in any machine."""
        return np.max([machine.alpha for machine in self.machines], axis=0)

    def scores(self, points: Array) -> Array:
        """Each class's f(x). With two classes, they are −f and f."""
        values = [machine.values(points) for machine in self.machines]
        return np.stack(values if len(values) > 1 else [-values[0], values[0]], axis=1)

    def field(self, xs: Array, ys: Array) -> Array:
        planes = np.empty((len(self.data.classes), len(ys), len(xs)))
        for machine, plane in zip(self.machines, planes[-len(self.machines) :], strict=True):
            machine.field(xs, ys, out=plane)
        if len(self.machines) == 1:
            np.negative(planes[1], out=planes[0])
        return np.moveaxis(planes, 0, -1)

    def summary(self) -> dict[str, Any]:
        """With more than two classes, what belongs to a machine has one row a class."""
        machines = self.machines
        each: dict[str, Any] = {
            "alpha": [machine.alpha[self.alpha > 0] for machine in machines],
            "intercept": [machine.intercept for machine in machines],
            "dual_objective": [machine.dual_objective for machine in machines],
        }
        if machines[0].is_linear:
            each["coefficients"] = [np.array([machine.intercept, *machine.normal]) for machine in machines]
            each["margin_width"] = [machine.street_width for machine in machines]
        rows = {"support": self.data.rows[self.alpha > 0], "at_bound": self.data.rows[self.alpha == machines[0].cost]}
        return rows | {key: np.array(values) if len(values) > 1 else values[0] for key, values in each.items()}

    def draw(self, view: View) -> Drawing:
        if self.alpha.any():  # Until then the scores all tie, and no class has a region.
            yield view.regions("smooth", full_lead=4)
        if view.shows("Convex hulls"):
            yield from street.hulls(self.machines, view)
        yield from street.support_vectors(self.data.points, self.alpha, view.params.C)
        yield from street.margins(self.machines, view)
        if view.shows("Slack"):
            yield from street.slack(self.machines, view)
        if view.shows("Dual objective"):
            yield progress_chart(view, "Dual objective", "dual", x_label="SMO step", layer="Dual objective")
        yield from lift(view, self.scores)
        if view.step.converged is None:
            yield from street.moved_pairs(self.machines, view)
        elif not view.step.converged:
            yield STANDARDISE
        yield Fact("Support vectors", f"{np.count_nonzero(self.alpha):,}")
        yield Fact("At the bound C", f"{np.count_nonzero(self.alpha == view.params.C):,}")
        if len(self.machines) == 1 and (machine := self.machines[0]).is_linear:
            if view.shows("Street width"):
                yield from street.width_label(machine, view)
            yield Fact("Street 2/‖w‖", number(machine.street_width) if machine.normal.any() else "None: w = 0")
            yield Fact("Total slack Σξ", number(machine.slack.sum()))

    def probe(self, at: Array, view: View) -> Drawing:
        yield from street.explain_prediction(self.machines, self.scores(at[None])[0], at, view)
        yield from lift(view, self.scores, at)


ALGORITHM = Algorithm(
    id="svm",
    name="Support vector machine",
    task=CLASSIFY,
    order=90,
    params=Params,
    fit=fit,
    idea="Finds the widest street between two classes, and charges C for each unit by which a point strays into it. "
    "Only the support vectors matter: delete any other point and the street stays put. With more classes, each "
    "gets a machine against the rest, and the largest score wins.",
    formulas=[
        Formula(r"f(x) = \sum_i \alpha_i y_i \, k(x_i, x) + b"),
        Formula(r"\max \sum_i \alpha_i - \frac{1}{2} \sum_{i,j} \alpha_i \alpha_j y_i y_j k_{ij}"),
        Formula(r"0 \le \alpha_i \le C, \quad \sum_i \alpha_i y_i = 0"),
        Formula(r"k(x, z) = x \cdot z", when={"kernel": "linear"}),
        Formula(r"k(x, z) = (1 + x \cdot z)^d", when={"kernel": "polynomial"}),
        Formula(r"k(x, z) = \exp(-\|x - z\|^2 / 2\sigma^2)", when={"kernel": "rbf"}),
    ],
    things_to_try=[
        "Lower C to 0.1: the street widens.",
        "Shrink σ: the regions break into islands.",
        "Delete a plain point, then a support vector.",
        "With a linear kernel and a large C, drag a hull's corner towards the other class.",
    ],
    layers=[
        Layer("Regions"),
        Layer("Margins"),
        Layer("Support vectors"),
        Layer("Convex hulls", when={"kernel": "linear"}),
        Layer("Street width", on=False, when={"kernel": "linear"}),
        Layer("Slack", on=False),
        Layer("Each against the rest", on=False),
        Layer("Lift", on=False, when={"kernel": "polynomial", "degree": 2}),
        Layer("Dual objective", on=False),
    ],
    uses_distance=True,
    max_points=5000,
)
