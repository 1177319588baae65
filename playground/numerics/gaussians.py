"""Gaussians in the plane. `means` are (k, 2); `covariances` are (k, 2, 2), or one (2, 2) for all, positive definite.

Each is factored as p(x) p(y | x), which needs no inverse and does not mind axes of very different scale.
"""

import numpy as np

from playground.core import Array

FLAT = 1e-12
"""With 1 − correlation² below this, a Gaussian is a line to within rounding."""


def _factors(covariances: Array) -> tuple[Array, Array, Array]:
    """The deviation of x, the slope of y on x, and the deviation of y given x: (k,) each."""
    xx, xy, yy = covariances[..., 0, 0], covariances[..., 0, 1], covariances[..., 1, 1]
    slope = xy / xx
    return np.sqrt(xx), slope, np.sqrt(yy - slope * xy)


def is_singular(covariances: Array) -> Array:
    """(k,) which of any covariances have no width in some direction, and so no density."""
    xx, xy, yy = covariances[..., 0, 0], covariances[..., 0, 1], covariances[..., 1, 1]
    return ~((xx > 0) & (xx * yy - xy * xy > FLAT * xx * yy))


def whitening(covariance: Array) -> Array:
    """W such that W Σ Wᵀ = I."""
    across, slope, up = _factors(covariance)
    return np.array([[1 / across, 0], [-slope / up, 1 / up]])


def fisher_direction(between: Array, within: Array) -> tuple[Array, float]:
    """The unit vector along which the scatter between classes is largest for that within them, and that ratio."""
    whiten = whitening(within)
    ratios, directions = np.linalg.eigh(whiten @ between @ whiten.T)
    axis = directions[:, -1] @ whiten
    return axis / np.hypot(*axis), float(ratios[-1])


def squared_mahalanobis(points: Array, means: Array, covariances: Array) -> Array:
    """(m, k) values of (x − μ)ᵀ Σ⁻¹ (x − μ)."""
    across, slope, up = (factor[..., None] for factor in _factors(covariances))
    dx, dy = points[:, 0] - means[:, :1], points[:, 1] - means[:, 1:]
    dy -= slope * dx
    dx /= across
    dy /= up
    return (dx * dx + dy * dy).T


def log_peaks(covariances: Array) -> Array:
    """(k,) log densities at the means: −log 2π − ½ log |Σ|."""
    across, _, up = _factors(covariances)
    return -np.log(2 * np.pi * across * up)


def log_densities(points: Array, means: Array, covariances: Array) -> Array:
    """(m, k) values of log N(x; μ, Σ)."""
    return log_peaks(covariances) - squared_mahalanobis(points, means, covariances) / 2


def log_density_planes(
    xs: Array, ys: Array, means: Array, covariances: Array, log_weights: Array | float = 0.0
) -> Array:
    """(k, len(ys), len(xs)) log densities on a grid, each plus its log weight."""
    across, slope, up = (factor[..., None] for factor in _factors(covariances))
    dx, dy = xs - means[:, :1], ys - means[:, 1:]
    of_x = (log_peaks(covariances) + log_weights)[..., None] - (dx / across) ** 2 / 2
    unit = np.sqrt(0.5) / up
    planes = (dy * unit)[:, :, None] - (slope * dx * unit)[:, None, :]
    planes *= planes
    return np.subtract(of_x[:, None, :], planes, out=planes)


def log_density_factors(
    xs: Array, ys: Array, means: Array, covariances: Array, log_weights: Array
) -> tuple[Array, Array] | None:
    """(k, len(ys), 3) and (k, 3, len(xs)), whose product is `log_density_planes`. None if that would lose digits."""
    across, slope, up = (factor[..., None] for factor in _factors(covariances))
    dx = xs - means[:, :1]
    u, v = (ys - means[:, 1:]) / up, slope * dx / up
    of_x = (log_peaks(covariances) + log_weights)[..., None] - ((dx / across) ** 2 + v * v) / 2
    of_y = -u * u / 2
    if not of_x.min() + of_y.min() > -1e8:
        return None
    left, right = np.ones((len(means), len(ys), 3)), np.ones((len(means), 3, len(xs)))
    left[..., 0], left[..., 1], right[:, 1], right[:, 2] = of_y, u, v, of_x
    return left, right


def normal_log_densities(values: Array, means: Array, variances: Array) -> Array:
    """(k, m) log densities of m numbers under k Gaussians on a line."""
    means, variances = means[:, None], variances[:, None]
    return -(np.log(2 * np.pi * variances) + (values - means) ** 2 / variances) / 2


def from_standard_normals(normals: Array, means: Array, covariances: Array) -> Array:
    """Turns (m, 2) standard normal numbers into one draw from each of m Gaussians."""
    across, slope, up = _factors(covariances)
    dx = across * normals[:, 0]
    return means + np.c_[dx, slope * dx + up * normals[:, 1]]
