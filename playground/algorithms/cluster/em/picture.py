"""A mixture of Gaussians in pictures and words."""

from typing import Any

import numpy as np

from playground.algorithms.cluster.em.params import Params
from playground.algorithms.cluster.em.fit import EMPTY, MAX_ROUNDS, Mixture, log_likelihood
from playground.algorithms.cluster.em.working import at_probe, responsibilities, working as working
from playground.algorithms.families.clustering.picture import best_of, tag, trails
from playground.algorithms.families.clustering.surface import density_surface
from playground.algorithms.families.clustering.working import symbols
from playground.core import (
    Areas, Array, Chart3D, Contours, Dataset, Drawing, Equation, Fact, Handle, Lines, Points, PointStyle, Regions, Step,
    View, count, grid_points, number,
)  # fmt: skip
from playground.core.view import in_blocks
from playground.numerics.gaussians import is_singular
from playground.numerics.exponentials import log_sum_exp
from playground.plotting import ellipse, progress_chart

STARTS = {"kmeans": "placed by a short run of k-means", "random": "on random points", "manual": "placed by hand"}
ENCLOSED = (0.25, 0.5, 0.75, 0.9, 0.99)
"""The shares of the points that the density's contours enclose."""
CONTOUR_SAMPLES, PEAK_STEPS = 260, 12
SPELLED_OUT, LONGEST_EQUATION = 3, 5
"""In Gaussians."""


def caption(step: Step[Mixture], before: Step[Mixture] | None, data: Dataset, params: Params) -> str:
    model, turn = step.model, (step.iteration + 1) // 2
    if before is None:
        ending = best_of(1 if params.init == "manual" else params.restarts)
        return f"Start with {count(params.k, 'Gaussian')} {STARTS[params.init]}{ending}"
    if step.kind == "e-step":
        return f"E step {turn}: find each Gaussian's responsibility for each point, in proportion to weight × density."
    now = number(step.metrics["likelihood"], 5)
    if step.kind == "m-step":
        if (model.collapsed & ~before.model.collapsed).any():
            return f"M step {turn}: {_collapse(model, data.points)}."
        return f"M step {turn}: refit each Gaussian by its responsibilities, and the log-likelihood is {now}."
    if step.converged:
        return f"Converged after {count(turn - 1, 'round')}, at a log-likelihood of {now}."
    if model.collapsed.any():
        return f"Not converged: {_collapse(model, data.points)}."
    return f"Not converged: the log-likelihood still rises after {MAX_ROUNDS} rounds."


def _collapse(model: Mixture, points: Array) -> str:
    """What has happened to the first component that is held at the floor."""
    group = int(model.collapsed.argmax())
    held = points[model.log_joint(points).argmax(axis=1) == group]
    gaps = held - held[:1]
    if not len(held) or not is_singular((gaps.T @ gaps)[None])[0]:
        return f"component {group + 1} is too narrow to fit, beside the full range of the data"
    onto = f"a line of {count(len(held), 'point')}" if gaps.any() else "one point"
    return f"component {group + 1} collapsed onto {onto}, where the likelihood has no maximum"


def bic(step: Step[Mixture], data: Dataset, params: Params) -> float | None:
    """A collapsed mixture has none: its likelihood is set by the floor."""
    k = params.k
    free = (k - 1) + 2 * k + {"full": 3 * k, "diagonal": 2 * k, "spherical": k, "tied": 3}[params.covariance]
    return None if step.model.collapsed.any() else free * float(np.log(len(data))) - 2 * step.metrics["likelihood"]


def summary(model: Mixture, data: Dataset, params: Params) -> dict[str, Any]:
    ell = log_likelihood(data.points, model)
    parts = {"weights": model.phi, "means": model.mu, "covariances": model.Sigma, "collapsed": model.collapsed}
    return parts | {"log_likelihood": ell, "bic": bic(Step(model, metrics={"likelihood": ell}), data, params)}


def draw(model: Mixture, view: View) -> Drawing:
    shares, largest = responsibilities(model, view)
    yield PointStyle(groups=largest) if shares is None else PointStyle(blend=shares)
    if view.shows("regions"):
        yield Regions(view.xs, view.ys, _log_joints(model, view.xs, view.ys), boundary="plain", layer="regions")
    yield from _density_contours(view, model)
    visited = [step.model.mu for step in view.history]
    yield from trails(visited)
    groups, handle = np.arange(len(visited[0])), Handle("means", sets={"init": "manual"})
    yield Points(visited[0], "grip", groups, layer="starts", legend="Start", hint="drag it", handle=handle)
    yield from _components(view, model)
    yield progress_chart(view, "Log-likelihood", "likelihood", layer="likelihood")
    yield Fact.of("log-likelihood", "Log-likelihood", view.step.metrics["likelihood"], digits=5)
    score = bic(view.step, view.data, view.params)
    yield Fact("BIC", "none" if score is None else number(score, 5), id="bic", number=score)
    if (k := len(model.phi)) <= LONGEST_EQUATION:
        terms = zip(model.phi, symbols("N(μ#, Σ#)" if k <= SPELLED_OUT else "N#", k), strict=True)
        yield Equation("p(x) = " + " + ".join(f"{number(weight)} {name}" for weight, name in terms))
    if view.shows("surface"):
        yield _surface(model, view, largest)


def _surface(model: Mixture, view: View, groups: Array) -> Chart3D:
    def highest() -> float:
        """Of the run. A collapsed Gaussian's spike would flatten all else, so it is cut off."""
        steps = [*view.steps[:: len(view.steps) // PEAK_STEPS + 1], view.steps[-1]]
        peaks = np.concatenate([_density(step.model, step.model.mu)[~step.model.collapsed] for step in steps])
        return float(peaks.max(initial=0) or _density(model, view.data.points).max())

    top = max(1.1 * view.remember(("peak", len(view.steps)), highest), *_density(model, model.mu)[~model.collapsed], 0)
    # Along a line of the mesh, a tilted Gaussian is narrower than its shadow on that axis.
    narrowest = 1 / np.sqrt(np.linalg.inv(model.Sigma)[:, (0, 1), (0, 1)].max(axis=0))
    return density_surface(
        view, lambda xs, ys: _density(model, grid_points(xs, ys)), top, narrowest,
        groups=groups, group_at=lambda places: model.log_joint(places).argmax(axis=1),
    )  # fmt: skip


def _density(model: Mixture, places: Array) -> Array:
    return np.exp(log_sum_exp(model.log_joint(places)))


def _log_joints(model: Mixture, xs: Array, ys: Array) -> Array:
    """Unlike responsibilities, which jump from 0 to 1, these give smooth borders on a coarse grid."""
    return in_blocks(model.log_joint, grid_points(xs, ys)).reshape(len(ys), len(xs), -1)


def _components(view: View, model: Mixture) -> Drawing:
    """Ellipses at one and two deviations, the means, and a word on any component in trouble."""
    for group, (mean, covariance) in enumerate(zip(model.mu, model.Sigma, strict=True)):
        for deviations, weight in ((2, 0.9), (1, 1.5)):
            outline, name = ellipse(mean, covariance, deviations), f"{group} {deviations}"
            yield Areas(outline, "fill", group, opacity=0.08, layer="ellipses", glide=f"tint {name}")
            legend = "1σ and 2σ" if deviations == 1 else ""
            yield Lines(outline, "plain", group, weight=weight, layer="ellipses", legend=legend, glide=f"rim {name}")
        if model.phi[group] * len(view.data) < EMPTY:
            yield tag(view, mean, "no points", group)
        elif model.collapsed[group]:
            yield tag(view, mean, "collapsed", group)
    yield Points(model.mu, "centre", np.arange(len(model.mu)), legend="Mean", glide="means")


def _density_contours(view: View, model: Mixture) -> Drawing:
    if view.shows("density"):
        stride = 1 + len(view.xs) // CONTOUR_SAMPLES
        xs, ys = (np.linspace(axis[0], axis[-1], len(axis) // stride) for axis in (view.xs, view.ys))
        on_grid = log_sum_exp(_log_joints(model, xs, ys))
        at_points = log_sum_exp(model.log_joint(view.data.points[:: 1 + len(view.data) // 5000]))
        levels = np.quantile(at_points, 1 - np.array(ENCLOSED))
        yield Contours(xs, ys, on_grid, levels, "thin", layer="density", legend="Mixture density")


def probe(model: Mixture, at: Array, view: View) -> Drawing:
    yield at_probe(model, at, view)
