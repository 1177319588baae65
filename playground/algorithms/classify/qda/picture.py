"""QDA in pictures and words."""

import numpy as np

from playground.algorithms.classify.qda.params import Params
from playground.algorithms.classify.qda.fit import QDA
from playground.algorithms.families.generative.discriminants import draw_gaussians, means_caption, probe, summary
from playground.algorithms.families.generative.estimators import working
from playground.algorithms.families.generative.picture import listed
from playground.numerics.gaussians import whitening
from playground.core import Array, Dataset, Drawing, Fact, Step, View

__all__ = ["caption", "draw", "probe", "summary", "working"]


def caption(step: Step[QDA], before: Step[QDA] | None, data: Dataset, params: Params) -> str:
    if step.kind == "means":
        return means_caption(step.model)
    if step.kind == "priors":
        return f"Weigh by the priors ({listed(step.model.prior)}): with a covariance each, boundaries are conics."
    shrunk = f", and shrink it by {params.shrinkage:.2g}" if params.shrinkage else ""
    return f"Measure each class's own covariance{shrunk}: {len(data.classes)} ellipses, each with its own shape."


def draw(model: QDA, view: View) -> Drawing:
    return draw_gaussians(model, view, _explain(model, view))


def _explain(model: QDA, view: View) -> Drawing:
    if view.step.kind == "priors" and len(model.mu) == 2:
        yield Fact("Boundary", boundary_shape(model.mu, model.Sigma, model.prior), id="boundary")
    yield Fact.of("covariance-parameters", "Covariance parameters", 3 * len(model.mu))


def boundary_shape(means: Array, covariances: Array, priors: Array) -> str:
    """The name of the conic on which two Gaussian classes are equally probable."""
    if not priors.all():
        return "None"
    # With class 0 made standard and class 1 upright, twice the log odds are Σ(a z² + b z) + c.
    whiten = whitening(covariances[0])
    variances, turn = np.linalg.eigh(whiten @ covariances[1] @ whiten.T)
    variances = np.maximum(variances, 1e-16 * variances.max())
    mean = turn.T @ whiten @ (means[1] - means[0])
    a, b = 1 - 1 / variances, 2 * mean / variances
    c = 2 * np.log(priors[1] / priors[0]) - np.sum(mean**2 / variances + np.log(variances))
    curved = np.abs(a) > 1e-9
    if (np.abs(b[~curved]) > 1e-9).any():
        return "Parabola" if curved.any() else "Line"
    if not curved.any():
        return "None"
    at_centre = c - np.sum(b[curved] ** 2 / (4 * a[curved]))
    if curved.all() and a[0] * a[1] < 0:
        return "Hyperbola" if abs(at_centre) > 1e-9 else "Two lines"
    if at_centre * a[curved][0] >= 0:
        return "None"
    return "Ellipse" if curved.all() else "Two lines"
