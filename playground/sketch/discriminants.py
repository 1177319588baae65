"""The model that LDA and QDA both fit, a Gaussian and a prior for each class, and its picture."""

from dataclasses import dataclass
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.random import Generator

from playground.core import (
    Areas,
    Array,
    Chart,
    Contours,
    Drawing,
    Fact,
    Layer,
    Lines,
    Mark,
    Points,
    Regions,
    Table,
    View,
    Working,
    number,
)
from playground.maths.bayes_rule import log_of, posterior_field, separable_field
from playground.maths.class_gaussians import boundary_shape, fisher_axis, linear_scores
from playground.numerics import gaussians
from playground.plotting.shapes import ellipse, line_across, segments
from playground.sketch.generative import (
    EQUAL_PRIORS,
    RULE_LAYER,
    awaiting_probe,
    bayes_rule_at,
    class_ellipses,
    class_table,
    leading_classes,
    log_product_regions,
    priors_fact,
    sampled,
)

Stage: TypeAlias = Literal["means", "covariances", "boundary"]

MAX_SPOKES = 600
ENTRIES = ("Var x", "Var y", "Cov xy")
LAYERS = (
    Layer("Regions"),
    Layer("Ellipses"),
    Layer("90% contour", on=False),
    Layer(RULE_LAYER, on=False),
    Layer("Samples", on=False),
)


@dataclass(frozen=True)
class GaussianClasses:
    """Each stage is a classifier in its own right, with what has been estimated so far."""

    stage: Stage
    means: Array
    covariances: Array
    priors: Array

    @classmethod
    def nearest_mean(cls, means: Array, variance: float) -> Self:
        """With equal, round Gaussians and equal priors, the nearest mean wins."""
        return cls.equal_priors(means, variance * np.eye(2), "means")

    @classmethod
    def equal_priors(cls, means: Array, covariances: Array, stage: Stage = "covariances") -> Self:
        size = len(means)
        return cls(stage, means, np.broadcast_to(covariances, (size, 2, 2)), np.full(size, 1 / size))

    def with_priors(self, priors: Array) -> Self:
        return type(self)("boundary", self.means, self.covariances, priors)

    def scores(self, points: Array) -> Array:
        logs = gaussians.log_densities(points, self.means, self.covariances) + log_of(self.priors)
        return gaussians.to_shares(logs.T).T

    def log_products(self, xs: Array, ys: Array) -> Array:
        return gaussians.log_density_planes(xs, ys, self.means, self.covariances, log_of(self.priors))

    def field(self, xs: Array, ys: Array) -> Array:
        return posterior_field(self.log_products(xs, ys))

    def sample(self, groups: Array, rng: Generator) -> Array:
        normals = rng.normal(size=(len(groups), 2))
        return gaussians.from_standard_normals(normals, self.means[groups], self.covariances[groups])

    def summary(self) -> dict[str, Any]:
        return {"means": self.means, "covariances": self.covariances, "priors": self.priors}

    def draw(self, view: View) -> Drawing:
        planes = self.log_products(view.xs, view.ys)
        if self.stage == "boundary":
            yield log_product_regions(view.xs, view.ys, planes)
            yield from sampled(view, self.priors, self.sample)
            yield priors_fact(self.priors)
        else:
            scores = np.moveaxis(planes, 0, -1)
            yield Regions(view.xs, view.ys, scores, boundary="ghost", layer="Regions", legend="Boundary so far")
        if view.shows("90% contour") and self.stage != "means":
            sure = posterior_field(planes.copy()).max(axis=2)
            yield Contours(view.xs, view.ys, sure, [0.9], "thin", layer="90% contour", legend="90% sure")
        if self.stage == "means":
            yield from self._averaging(view)
        else:
            yield from class_ellipses(self.means, self.covariances)
            yield from self.explained(view)
        yield Points(self.means, "centre", np.arange(len(self.means)), legend="Mean")
        yield awaiting_probe()

    def _averaging(self, view: View) -> Drawing:
        some = view.data.select(_thinned(view))
        for group, mean in enumerate(self.means):
            yield Lines(segments(some.points[some.labels == group], mean), "faint", group)
        sizes = view.data.class_counts
        rows = [(f"{size:,}", number(x, 4), number(y, 4)) for size, (x, y) in zip(sizes, self.means, strict=True)]
        yield Working("The means", [class_table(("Points", "Mean x", "Mean y"), rows)])

    def explained(self, view: View) -> Drawing:
        """The facts and workings, once there are covariances."""
        size = len(self.means)
        if self.stage == "boundary" and size == 2:
            yield Fact("Boundary", boundary_shape(self.means, self.covariances, self.priors))
        yield Fact("Covariance parameters", str(3 * size))
        yield Working("Each class's covariance", [class_table(ENTRIES, [_entries(each) for each in self.covariances])])

    def probe(self, at: Array, view: View) -> Drawing:
        distances = np.sqrt(gaussians.squared_mahalanobis(at[None], self.means, self.covariances)[0])
        likelihoods = gaussians.log_peaks(self.covariances) - distances**2 / 2
        shown = leading_classes(likelihoods + log_of(self.priors))
        if self.stage == "means":
            winner = int(distances.argmin())
            yield Lines(segments(at, self.means[shown]), "thin")
            yield Lines(segments(at, self.means[winner]), "accent", winner)
            table = class_table(("Distance",), [(number(gap),) for gap in np.hypot(*(self.means - at).T)], shown)
            yield Working("At the probe", [table, f"The mean of class {view.data.classes[winner]} is the nearest."])
            yield awaiting_probe(hint="The next step brings the likelihoods.")
            return
        for group in shown.tolist():
            yield Lines(segments(at, self.means[group]), "dashed", group)
        peaks = np.exp(gaussians.log_peaks(self.covariances))
        rows = [(number(peak), f"{number(distance)} σ") for peak, distance in zip(peaks, distances, strict=True)]
        lines: list[str | Table] = [
            class_table(("Peak density", "Distance d"), rows, shown),
            "Likelihood = peak × exp(−d²/2).",
        ]
        if self.stage == "covariances":
            lines.append(EQUAL_PRIORS)
        yield from bayes_rule_at(at, view, self.priors, likelihoods, lines)


class PooledGaussians(GaussianClasses):
    """All classes have one covariance, so the boundaries are straight and there is an axis to project on."""

    def field(self, xs: Array, ys: Array) -> Array:
        x, y = centre = self.means.mean(axis=0)
        slopes, offsets = linear_scores(self.means - centre, self.covariances[0])
        across = slopes[:, :1] * (xs - x) + (offsets + log_of(self.priors))[:, None]
        return separable_field(across, slopes[:, 1:] * (ys - y))

    def draw(self, view: View) -> Drawing:
        yield from super().draw(view)
        if view.shows("Projection axis") or view.shows("Projected points"):
            yield from self._projection(view)

    def explained(self, view: View) -> Drawing:
        yield Fact("Covariance parameters", "3")
        if self.stage == "boundary" and len(self.means) == 2 and self.priors.all():
            weights = linear_scores(self.means - self.means[0], self.covariances[0])[0][1]
            intercept = np.log(self.priors[1] / self.priors[0]) - weights @ self.means.mean(axis=0)
            table = Table(("θ₀", "θ₁", "θ₂"), [[number(theta) for theta in (intercept, *weights)]])
            sentence = f"The log odds of class {view.data.classes[1]} are θ₀ + θ₁x + θ₂y, as in logistic regression."
            yield Working("The line", [sentence, table])
        yield Working("The pooled covariance", [Table(ENTRIES, [_entries(self.covariances[0])])])
        if self.stage == "covariances" and view.shows("Ellipses"):
            for group, mean in enumerate(self.means):
                own = np.cov(view.data.points[view.data.labels == group].T, bias=True)
                yield Lines(ellipse(mean, own, 2), "dashed", group, layer="Ellipses", legend="Its own 2σ")

    def _projection(self, view: View) -> Drawing:
        centre = np.average(self.means, axis=0, weights=view.data.class_counts)
        axis = fisher_axis(self.means, self.covariances[0], view.data.class_counts)
        marks: list[Mark] = []
        if axis is not None:
            normal = np.array([-axis[1], axis[0]])
            line = line_across(view.bounds, normal, -normal @ centre)
            yield Lines(line, "accent", weight=0.5, layer="Projection axis", legend="Projection axis")
        if axis is not None and view.shows("Projected points"):
            some = view.data.select(_thinned(view))
            along = (some.points - centre) @ axis
            feet = centre + along[:, None] * axis
            yield Lines(segments(some.points, feet), "faint", layer="Projected points")
            yield Points(feet, "dot", some.labels, layer="Projected points")
            marks = self._bells(centre, axis, along, some.labels)
        title = "Prior × density along the projection axis"
        yield Chart(title, marks, x_label="distance from the overall mean", y_ticks={}, layer="Projected points")

    def _bells(self, centre: Array, axis: Array, along: Array, labels: Array) -> list[Mark]:
        means, variance = (self.means - centre) @ axis, axis @ self.covariances[0] @ axis
        places = np.unique(means[:, None] + np.sqrt(variance) * np.linspace(-4, 4, 41))
        logs = gaussians.normal_log_densities(places, means, np.full(len(means), variance))
        heights = self.priors[:, None] * np.exp(logs)
        marks: list[Mark] = []
        for group, height in enumerate(heights):
            curve = np.c_[places, height]
            marks += [Areas(np.r_[[[places[0], 0]], curve, [[places[-1], 0]]], "fill", group)]
            marks += [Lines(curve, "plain", group)]
        rug = -heights.max() * (0.08 + 0.3 * labels / max(len(means), 3))
        return [*marks, Points(np.c_[along, rug], "dot", labels)]


def _entries(covariance: Array) -> list[str]:
    return [number(covariance[place]) for place in ((0, 0), (1, 1), (0, 1))]


def _thinned(view: View) -> Array:
    """The rows of few enough points to draw a line from each."""
    return np.arange(0, len(view.data), -(-len(view.data) // MAX_SPOKES))
