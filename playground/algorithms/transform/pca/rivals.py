"""Other lines through the same cloud: least squares, and Fisher's discriminant."""

import numpy as np

from playground.algorithms.families.components.fit import covariance, mean
from playground.algorithms.families.components.picture import line_through
from playground.algorithms.transform.pca.fit import Axes
from playground.core import Array, Dataset, Drawing, Fact, Lines, View, number
from playground.numerics.gaussians import fisher_direction, is_singular

LEAST_SQUARES, FISHER = 2, 3


def least_squares(axes: Axes, view: View) -> Drawing:
    run, rise = axes.Sigma[0] * axes.s
    if run:
        line = line_through(view, axes.mu, np.array([run, rise]))
        yield Lines(line, "plain", LEAST_SQUARES, weight=1.6, legend="Least squares")
        yield Fact.of("least-squares-slope", "Least-squares slope", rise / run)
    else:
        yield Fact("Least-squares slope", "needs two values of x", id="least-squares-slope")
    across, up = axes.u * axes.s
    if abs(across) > 1e-12 * abs(up):
        yield Fact.of("slope", "The axis's slope", up / across)


def scatters(axes: Axes, data: Dataset) -> tuple[Array, Array] | None:
    """The covariances between and within the classes, if there are two or more with some spread every way."""
    labelled = data.labels >= 0
    X, labels = (data.points[labelled] - axes.mu) / axes.s, data.labels[labelled]
    if len(present := np.unique(labels)) < 2:
        return None
    centres = np.array([mean(X[labels == label]) for label in present])[np.searchsorted(present, labels)]
    within = covariance(X - centres)
    return None if is_singular(within) else (covariance(centres - mean(X)), within)


def fisher(axes: Axes, view: View) -> Drawing:
    if (found := view.remember("scatters", lambda: scatters(axes, view.data))) is None:
        if view.shows("fisher"):
            yield Fact("Fisher's direction", "needs two classes with spread", id="fisher")
        return
    between, within = found
    ratio = (axes.u @ between @ axes.u) / (axes.u @ within @ axes.u)
    yield Fact("Between ÷ within classes", number(round(ratio, 4)), id="separation", number=float(ratio))
    if view.shows("fisher") and between.any():
        best, largest = fisher_direction(between, within)
        yield Lines(
            line_through(view, axes.mu, best * axes.s), "plain", FISHER, weight=1.6, legend="Fisher's direction"
        )
        yield Fact.of("fisher", "On Fisher's direction", largest)
