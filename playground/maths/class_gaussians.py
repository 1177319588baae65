"""A Gaussian for each class: its estimates, and the geometry of the boundary that follows."""

import numpy as np

from playground.core import Array, Dataset


def means_and_scatters(data: Dataset) -> tuple[Array, Array]:
    """Each class's mean μ, (k, 2), and its scatter Σ(x − μ)(x − μ)ᵀ, (k, 2, 2)."""
    labels, size = data.labels, len(data.classes)
    # Measured from one of its own points, a class with no spread has a scatter of exactly 0.
    anchors = np.empty((size, 2))
    anchors[labels] = data.points
    offsets = data.points - anchors[labels]
    shifts = np.stack([np.bincount(labels, axis, size) for axis in offsets.T], axis=1) / data.class_counts[:, None]
    dx, dy = (offsets - shifts[labels]).T
    xx, xy, yy = (np.bincount(labels, product, size) for product in (dx * dx, dx * dy, dy * dy))
    return anchors + shifts, np.stack([xx, xy, xy, yy], axis=1).reshape(size, 2, 2)


def mean_variance(covariances: Array) -> Array:
    """The variance of the round Gaussian that is as wide on average."""
    return np.trace(covariances, axis1=-2, axis2=-1) / 2


def _whitening(covariance: Array) -> Array:
    """W such that W Σ Wᵀ = I."""
    deviations = np.sqrt(np.diag(covariance))
    return np.linalg.inv(np.linalg.cholesky(covariance / np.outer(deviations, deviations))) / deviations


def linear_scores(means: Array, covariance: Array) -> tuple[Array, Array]:
    """Σ⁻¹μ and −½ μᵀΣ⁻¹μ: the slopes and offsets of the log densities, less the part that all classes share."""
    whiten = _whitening(covariance)
    white = means @ whiten.T
    return white @ whiten, -(white**2).sum(axis=1) / 2


def fisher_axis(means: Array, covariance: Array, sizes: Array) -> Array | None:
    """The unit vector along which the means lie furthest apart for the classes' spread; None if they coincide."""
    whiten = _whitening(covariance)
    apart = (means - np.average(means, axis=0, weights=sizes)) @ whiten.T
    if np.abs(apart).max() < 1e-9:
        return None
    best = np.linalg.eigh((apart.T * sizes) @ apart)[1][:, -1]
    axis = whiten.T @ (best if best @ (apart[-1] - apart[0]) >= 0 else -best)
    return axis / np.hypot(*axis)


def boundary_shape(means: Array, covariances: Array, priors: Array) -> str:
    """The name of the conic on which two Gaussian classes are equally probable."""
    if not priors.all():
        return "None"
    # With class 0 made standard and class 1 upright, twice the log odds are Σ(a z² + b z) + c.
    whiten = _whitening(covariances[0])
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
