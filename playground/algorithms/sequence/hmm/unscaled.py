"""The textbook's α, β and δ. The passes keep only their ratios, so the scale is put back here."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground.algorithms.sequence.hmm.trellis import Trellis, logsumexp
from playground.core import Array


@dataclass(frozen=True, eq=False)
class Unscaled:
    """Each is a table of logarithms, with a row for each time."""

    tab: Trellis

    @cached_property
    def alpha(self) -> Array:
        """p(x₁ … xₜ, state k at t)"""
        return self.tab.log_q + self.tab.log_evidence.cumsum()[:, None]

    @cached_property
    def beta(self) -> Array:
        """p(xₜ₊₁ … x_T | state k at t), whose mean under the filter is the likelihood of those observations."""
        tab = self.tab
        later = tab.log_evidence[:0:-1].cumsum()[::-1]
        scale = later - logsumexp(tab.log_q + tab.log_beta, axis=1)[:-1]
        return np.r_[tab.log_beta[:-1] + scale[:, None], np.zeros_like(tab.log_beta[-1:])]

    @cached_property
    def delta(self) -> Array:
        """The joint probability of x₁ … xₜ and the best path into k."""
        tab = self.tab
        times, best = np.arange(tab.T), tab.log_delta.argmax(axis=1)
        source = tab.came_from[times, best][1:]
        ways = np.r_[tab.log_start[best[:1]], tab.log_delta[times[:-1], source] + tab.log_P[source, best[1:]]]
        return tab.log_delta + (ways + tab.log_emitted[times, best] - tab.log_delta[times, best]).cumsum()[:, None]
