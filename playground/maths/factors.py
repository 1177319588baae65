"""The factors of naive Bayes: what each class expects of one axis. Their logs come as (classes, values)."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.core import Array
from playground.maths.bayes_rule import draw_outcomes, log_of, smoothed_shares
from playground.maths.bins import Bins
from playground.numerics.gaussians import normal_log_densities


@dataclass(frozen=True)
class Bells:
    """A Gaussian for each class."""

    means: Array
    variances: Array

    def logs(self, values: Array) -> Array:
        return normal_log_densities(values, self.means, self.variances)

    def sample(self, groups: Array, rng: Generator) -> Array:
        return rng.normal(self.means[groups], np.sqrt(self.variances[groups]))


@dataclass(frozen=True)
class Bars:
    """A probability for each class and bin, from its count there plus the smoothing."""

    bins: Bins
    counts: Array
    smoothing: float = 0.0

    @property
    def shares(self) -> Array:
        return smoothed_shares(self.counts, self.smoothing)

    def logs(self, values: Array) -> Array:
        return log_of(self.shares)[:, self.bins.index(values)]

    def sample(self, groups: Array, rng: Generator) -> Array:
        return self.bins.anywhere_in(draw_outcomes(self.shares[groups], rng.random(len(groups))), rng)


@dataclass(frozen=True)
class Word:
    """A word's share φ of each class's words, and the count that it came from. Each use is one factor of φ."""

    counts: Array
    shares: Array

    def logs(self, values: Array) -> Array:
        # A word that is not used costs nothing, even if its share is 0.
        logs = np.zeros((len(self.shares), len(values)))
        return np.multiply(log_of(self.shares)[:, None], values, out=logs, where=values > 0)
