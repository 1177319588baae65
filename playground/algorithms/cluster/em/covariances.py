"""The limits on a mixture's covariances."""

import numpy as np

from playground.core import Array
from playground.numerics.distances import spread

NARROWEST = 1e-5
"""The floor on a component's deviation in any direction, as a share of the data's."""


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
        covariances = (covariances + covariances.transpose(0, 2, 1)) / 2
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
