"""EM for a mixture of Gaussians: share the points among the components, then refit each to its share."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.core import CLUSTER
from playground.core import (
    Algorithm, Array, CannotFit, Dataset, Drawing, Fact, Formula, Handle, Layer, Offer, Points, PointStyle, Regions,
    Step, Steps, View, choice, count, integer, number, positions, real,
)  # fmt: skip
from playground.algorithms.families.clustering.fast import nearest_centres, offsets
from playground.maths.mixtures import EMPTY, Mixture, Shape, free_parameters, normalised, weighted_covariances
from playground.algorithms.families.clustering.picture import best_of
from playground.algorithms.families.clustering.starts import (
    final_model, first_lowest, kmeans_centres, oldest_first, random_rows, require_places, ring_of_starts,
)  # fmt: skip
from playground.plotting.progress import progress_chart
from playground.algorithms.families.clustering.studies import Studies
from playground.algorithms.families.clustering.picture import trails
from playground.sketch.mixtures import collapse, components, components_working, density_contours, responsibilities_at

MAX_ROUNDS = 500
STARTS = {"kmeans": "placed by a short run of k-means", "random": "on random points", "manual": "placed by hand"}


@dataclass(frozen=True)
class Params:
    k: int = integer(3, low=1, high=20, label="Components k", help="How many Gaussians to mix.")
    covariance: str = choice(
        {"full": "Full", "diagonal": "Diagonal", "spherical": "Spherical", "tied": "Tied"},
        label="Covariance",
        help="Any ellipses, ellipses along the axes, circles, or one ellipse shared by all.",
    )
    init: str = choice(
        {"kmeans": "k-means", "random": "Random", "manual": "By hand"},
        label="Start",
        help="Place the first means by a short run of k-means, on random points, or where you drag them.",
    )
    means: Array = positions(
        ring_of_starts, sized_by="k", settles=True, when={"init": "manual"},
        label="Starting means", help="Drag them on the canvas.",
    )  # fmt: skip
    restarts: int = integer(
        1, low=1, high=50, when={"init": ("kmeans", "random")},
        label="Restarts", help="Run from this many starts, and show the likeliest run that does not collapse.",
    )  # fmt: skip
    tolerance: float = real(
        1e-4, low=1e-10, high=1e-4, log=True,
        label="Stop below", help="Stop when a round adds less than this to the log-likelihood of the average point.",
    )  # fmt: skip


def fit(data: Dataset, params: Params, rng: np.random.Generator) -> Steps:
    points = np.asfortranarray(data.points)
    shape = Shape(params.covariance, points)
    require_width(points, shape)
    if params.init == "manual":
        start = first_mixture(points, params.means, shape)
    else:
        start = yield from best_start(data, params, shape, rng)
    yield from em(points, start, shape, params)


def em(points: Array, mixture: Mixture, shape: Shape, params: Params) -> Steps:
    responsibilities, likelihood = e_step(points, mixture)
    model = Model(mixture, None, likelihood, len(points), shape.kind)
    restarts = 1 if params.init == "manual" else params.restarts
    yield model.step(f"Start with {count(params.k, 'Gaussian')} {STARTS[params.init]}{best_of(restarts)}")
    for turn in range(1, MAX_ROUNDS + 1):
        model = Model(mixture, mixture, likelihood, len(points), shape.kind)
        yield model.step(f"E step {turn}: share each point among the Gaussians, in proportion to weight × density.")

        before, mixture = model, m_step(points, responsibilities, mixture, shape)
        responsibilities, likelihood = e_step(points, mixture)
        model = Model(mixture, before.mixture, likelihood, len(points), shape.kind)
        if (mixture.collapsed & ~before.mixture.collapsed).any():
            yield model.step(f"M step {turn}: {collapse(mixture, points)}.")
        else:
            now = number(likelihood, 5)
            yield model.step(f"M step {turn}: refit each Gaussian to its share, and the log-likelihood is {now}.")
        if settled := likelihood - before.likelihood < params.tolerance * len(points):
            break

    model = Model(mixture, mixture, likelihood, len(points), shape.kind)
    if mixture.collapsed.any():
        yield model.step(f"Not converged: {collapse(mixture, points)}.", False)
    elif settled:
        yield model.step(
            f"Converged after {count(turn, 'round')}, at a log-likelihood of {number(likelihood, 5)}.", True
        )
    else:
        yield model.step(f"Not converged: the log-likelihood still rises after {MAX_ROUNDS} rounds.", False)


def e_step(points: Array, mixture: Mixture) -> tuple[Array, float]:
    """Each component's responsibility for each point, (k, n), and the log-likelihood."""
    responsibilities, log_densities = normalised(mixture.log_products(points))
    return responsibilities, float(log_densities.sum())


def m_step(points: Array, responsibilities: Array, old: Mixture, shape: Shape) -> Mixture:
    sizes = responsibilities.sum(axis=1)
    weights, shares = sizes / len(points), responsibilities / sizes[:, None]
    means = points[0] + shares @ (points - points[0])
    covariances = weighted_covariances(points, shares, means)
    if (empty := sizes < EMPTY).any():
        means[empty], covariances[empty] = old.means[empty], old.covariances[empty]
    return Mixture(weights, means, *shape.nearest(covariances, weights))


def first_mixture(points: Array, means: Array, shape: Shape) -> Mixture:
    """Equal weights, and upright ellipses as wide as the points' scatter round their nearest mean."""
    variances = (offsets(points, means, nearest_centres(points, means)) ** 2).mean(axis=0)
    weights = np.full(len(means), 1 / len(means))
    return Mixture(weights, means, *shape.nearest(np.tile(np.diag(variances), (len(means), 1, 1)), weights))


def best_start(data: Dataset, params: Params, shape: Shape, rng: np.random.Generator) -> Generator[None, None, Mixture]:
    """The start that ends likeliest without collapsing, numbered to keep the colours steady."""
    points, k, trials = np.asfortranarray(data.points), params.k, []
    require_places(points, k)
    for stream in rng.spawn(params.restarts):
        if params.init == "random":
            means = points[random_rows(points, data.ids, k, stream)]
        else:
            means = yield from kmeans_centres(data, k, stream)
        start = first_mixture(points, means, shape)
        if params.restarts == 1 and params.init == "kmeans":
            return start.reordered(oldest_first(data.ids, nearest_centres(points, means), k))
        trials.append((start, (yield from final_model(em(points, start, shape, params)))))
    trials = [trial for trial in trials if not trial[1].mixture.collapsed.any()] or trials
    start, end = trials[first_lowest([-end.likelihood for _, end in trials])]
    return start.reordered(oldest_first(data.ids, end.scores(points).argmax(axis=1), k))


def require_width(points: Array, shape: Shape) -> None:
    if not np.ptp(points, axis=0).any():
        raise CannotFit("All the points are at one place, so a Gaussian would have no width. Add points elsewhere.")
    if shape.nearest(np.cov(points.T, bias=True)[None], np.ones(1))[1].any():
        mend = (
            Offer("Use spherical Gaussians", params={"covariance": "spherical"}) if shape.kind != "spherical" else None
        )
        raise CannotFit("The points lie on a line, so a Gaussian would have no width. Add points off the line.", mend)


@dataclass(frozen=True)
class Model:
    mixture: Mixture
    colouring: Mixture | None
    """The mixture of the last E step, whose responsibilities the points show."""
    likelihood: float
    size: int
    kind: str

    def step(self, caption: str, converged: bool | None = None) -> Step:
        return Step(self, caption, metrics={"likelihood": self.likelihood}, converged=converged)

    def bic(self) -> float | None:
        """A collapsed mixture has none: its likelihood is set by the floor."""
        charge = free_parameters(len(self.mixture.weights), self.kind) * float(np.log(self.size))
        return None if self.mixture.collapsed.any() else charge - 2 * self.likelihood

    def scores(self, points: Array) -> Array:
        return normalised(self.mixture.log_products(points))[0].T

    def field(self, xs: Array, ys: Array) -> Array:
        return np.moveaxis(self.mixture.responsibility_planes(xs, ys), 0, -1)

    def summary(self) -> dict[str, Any]:
        return vars(self.mixture) | {"log_likelihood": self.likelihood, "bic": self.bic()}

    def draw(self, view: View) -> Drawing:
        if self.colouring is None:
            yield PointStyle(groups=np.full(self.size, -1))
        else:
            yield PointStyle(blend=e_step(view.data.points, self.colouring)[0].T)
        if view.shows("Regions"):
            logs = np.moveaxis(self.mixture.log_product_planes(view.xs, view.ys), 0, -1)
            yield Regions(view.xs, view.ys, logs, boundary="plain", layer="Regions")
        yield from density_contours(view, self.mixture)
        visited = [step.model.mixture.means for step in view.history]
        yield from trails(visited)
        groups, handle = np.arange(len(visited[0])), Handle("means", sets={"init": "manual"})
        yield Points(visited[0], "grip", groups, layer="Starts", legend="Start", hint="drag it", handle=handle)
        yield from components(view, self.mixture)
        yield progress_chart(view, "Log-likelihood", "likelihood", layer="Likelihood")
        yield Fact("Log-likelihood", number(self.likelihood, 5))
        yield Fact("BIC", "none" if (bic := self.bic()) is None else number(bic, 5))
        yield components_working(self.mixture, self.size)

    def probe(self, at: Array, view: View) -> Drawing:
        yield responsibilities_at(at, self.mixture)


STUDIES = Studies(
    fit, lambda step: step.model.bic(), "BIC", {"init": "kmeans", "restarts": 3}, max_points=2000, criterion=True
)

ALGORITHM = Algorithm(
    id="em",
    name="Gaussian mixture (EM)",
    task=CLUSTER,
    order=30,
    params=Params,
    fit=fit,
    idea="Suppose that each point came from one of k Gaussians. The E step works out how responsible each Gaussian is "
    "for each point, and the M step refits it to the points, weighted so. The likelihood never falls, but it may stop "
    "at a local maximum.",
    formulas=[
        Formula(r"w_{ij} \propto \phi_j \, \mathcal{N}(x_i; \mu_j, \Sigma_j)"),
        Formula(r"\phi_j = \frac{\sum_i w_{ij}}{n}, \quad \mu_j = \frac{\sum_i w_{ij} x_i}{\sum_i w_{ij}}"),
        Formula(
            r"\Sigma_j = \frac{\sum_i w_{ij} (x_i - \mu_j)(x_i - \mu_j)^T}{\sum_i w_{ij}}", when={"covariance": "full"}
        ),
    ],
    things_to_try=[
        "Start at random and play: the colours blend, and the ellipses turn and stretch.",
        "Drag a start onto a far outlier: its Gaussian collapses, and the likelihood has no maximum.",
        "Show BIC over k: unlike the likelihood, it charges for each extra Gaussian.",
    ],
    layers=[
        *(Layer(name) for name in ("Ellipses", "Starts", "Likelihood")),
        *(Layer(name, on=False) for name in ("Density", "Regions", "Trails")),
        Layer("BIC over k", on=False, study=STUDIES.over_k),
        Layer("Spread over restarts", on=False, study=STUDIES.over_restarts),
    ],
    probabilities=True,
)
