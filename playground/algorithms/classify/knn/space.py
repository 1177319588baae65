"""The coordinates in which neighbours are sought: centred, in units of the spread, with any noise dimensions."""

import numpy as np
from numpy.random import Generator

from playground.core import Array, Dataset, point_normals, point_uniforms
from playground.numerics.distances import rounded, spread

NORMS = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}
JITTER = 1e-11
"""Manhattan and Chebyshev distances tie over whole areas, where rounding errors would speckle the regions. Moving
each point by this share of the data's spread settles a tie the same way all over."""
TOUCHING = 1e-9


class Space:
    def __init__(self, data: Dataset, hidden: int, rng: Generator) -> None:
        self.data, self.classes, self.hidden, self.seed = data, len(data.classes), hidden, int(rng.integers(2**32))
        self.centre, self.scale = data.points.mean(axis=0), spread(data.points)
        self.noise_deviation = rounded(self.scale / np.sqrt(2))
        self.X = self.of_points(data)
        self.X[:, :2] += JITTER * point_uniforms(data.ids, np.random.default_rng([self.seed, 1]), 2)
        self.block = 1 + 400_000 // self.X.size  # how many queries to set against every point at once

    def of_points(self, data: Dataset) -> Array:
        """The noise goes by id, so a point keeps its own, whether it is used for training or for testing."""
        noise = self.noise_deviation * point_normals(data.ids, np.random.default_rng(self.seed), self.hidden)
        # Column by column in memory, which makes a sum over the axes several times quicker.
        return np.asfortranarray(np.c_[data.points - self.centre, noise] / self.scale)

    def of_positions(self, positions: Array, columns: int = 0) -> Array:
        """In the plane, the noise coordinates are 0."""
        queries = np.zeros((len(positions), columns or 2 + self.hidden), order="F")
        queries[:, :2] = (positions - self.centre) / self.scale
        return queries
