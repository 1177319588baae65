"""Mixtures of Gaussians in the plane. Responsibilities are laid out as (k, n)."""

from dataclasses import dataclass

import numpy as np

from playground.core import Array
from playground.numerics.distances import spread
from playground.numerics.gaussians import log_densities, log_density_planes

NARROWEST = 1e-5
"""The floor on a component's deviation in any direction, as a share of the data's."""
EMPTY = 1e-8
"""A component that is responsible for less than this much of a point has nothing to be fitted to."""
BAND = 130_000
COVARIANCE_NUMBERS = {"full": 3, "diagonal": 2, "spherical": 1}


@dataclass(frozen=True)
class Mixture:
    weights: Array
    means: Array
    covariances: Array
    collapsed: Array
    """(k,) which components are held at the floor."""

    def log_products(self, points: Array) -> Array:
        """(k, m) logs of weight × density."""
        return log_densities(points, self.means, self.covariances).T + np.log(self.weights)[:, None]

    def log_product_planes(self, xs: Array, ys: Array) -> Array:
        return log_density_planes(xs, ys, self.means, self.covariances, np.log(self.weights))

    def responsibility_planes(self, xs: Array, ys: Array) -> Array:
        """(k, len(ys), len(xs)), in single precision and in bands that stay in the processor's cache."""
        planes = np.empty((len(self.weights), len(ys), len(xs)), dtype=np.float32)
        rows = max(1, BAND // (len(self.weights) * len(xs)))
        for start in range(0, len(ys), rows):
            logs, band = self.log_product_planes(xs, ys[start : start + rows]), planes[:, start : start + rows]
            logs -= logs.max(axis=0)
            np.exp(np.maximum(logs, -80, out=logs).astype(np.float32), out=band)
            band /= band.sum(axis=0)
        return planes

    def reordered(self, order: Array) -> "Mixture":
        return Mixture(self.weights[order], self.means[order], self.covariances[order], self.collapsed[order])


def normalised(logs: Array) -> tuple[Array, Array]:
    """Turns (k, ...) logs into shares over the first axis, in place, and gives the log of what they summed to."""
    largest = logs.max(axis=0)
    logs -= largest
    # The exponential is many times slower where it underflows.
    np.exp(np.maximum(logs, -600, out=logs), out=logs)
    total = logs.sum(axis=0)
    logs /= total
    return logs, largest + np.log(total)


def weighted_covariances(points: Array, shares: Array, means: Array) -> Array:
    """(k, 2, 2), for (k, n) shares whose rows sum to 1."""
    gaps = points.T - means[:, :, None]
    covariances = (gaps * shares[:, None]) @ gaps.transpose(0, 2, 1)
    covariances[:, 1, 0] = covariances[:, 0, 1]
    return covariances


class Shape:
    """The covariances that a mixture may have: of one type, and never so narrow that the density is infinite."""

    def __init__(self, kind: str, points: Array) -> None:
        self.kind = kind
        scales = np.array([spread(points)] * 2 if kind == "spherical" else [spread(axis) for axis in points.T])
        floors = np.maximum(NARROWEST * scales, 1e-13 * np.abs(points).max(axis=0))
        floors = np.full(2, floors.max()) if kind == "spherical" else floors
        self._unit = np.outer(floors, floors)

    def nearest(self, covariances: Array, weights: Array) -> tuple[Array, Array]:
        """The likeliest allowed covariances for these scatters, and which of them are at the floor.

        Raising eigenvalues to the floor solves the constrained M step exactly, so the likelihood still never falls.
        """
        if self.kind == "tied":
            covariances = np.broadcast_to((weights[:, None, None] * covariances).sum(axis=0), covariances.shape)
        elif self.kind == "diagonal":
            covariances = covariances * np.eye(2)
        elif self.kind == "spherical":
            covariances = np.trace(covariances, axis1=1, axis2=2)[:, None, None] / 2 * np.eye(2)
        scaled = covariances / self._unit
        xx, xy, _, yy = scaled.reshape(-1, 4).T
        collapsed = (xx <= 1) | ((xx - 1) * (yy - 1) <= xy * xy)
        if collapsed.any():
            variances, directions = np.linalg.eigh(scaled)
            raised = (directions * np.maximum(variances, 1)[:, None]) @ directions.transpose(0, 2, 1) * self._unit
            covariances = np.where(collapsed[:, None, None], raised, covariances)
        return covariances, collapsed


def free_parameters(k: int, kind: str) -> int:
    return (k - 1) + 2 * k + (3 if kind == "tied" else k * COVARIANCE_NUMBERS[kind])
