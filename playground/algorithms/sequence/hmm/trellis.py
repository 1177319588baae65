"""The tables that the passes over a sequence fill in.

This goes into a learner's copy, so it is written at 79 columns.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground.algorithms.families.chains.fit import logs
from playground.algorithms.sequence.hmm.model import Hmm
from playground.core import Array
from playground.numerics import log_sum_exp

Pass = Iterator[tuple[str, int, Array]]  # what was done, at which t, the row
logsumexp = np.logaddexp.reduce  # log Σ exp, which does not overflow


class Trellis:
    """A model, its T observations x, and the tables. A row is written once."""

    def __init__(self, hmm: Hmm, x: Array) -> None:
        self.hmm, self.x, self.T = hmm, x, len(x)
        self.log_start, self.log_P = logs(hmm.start), logs(hmm.P)
        self.log_emitted = emitted = hmm.emissions.log_likelihoods(x)
        # Only the ratios of b matter, and this keeps their digits.
        self.log_b = emitted - emitted.max(axis=1, keepdims=True)
        self.log_p = np.zeros_like(emitted)  # predicted
        self.log_q = np.zeros_like(emitted)  # filtered
        self.log_beta = np.zeros_like(emitted)  # how well k explains the rest
        self.log_gamma = np.zeros_like(emitted)  # smoothed
        self.log_delta = np.zeros_like(emitted)  # the best path into k
        self.came_from = np.zeros(emitted.shape, int)  # its state at t − 1
        self.path = np.zeros(self.T, int)  # the likeliest path

    @cached_property
    def log_evidence(self) -> Array:
        """p(xₜ | x₁ … xₜ₋₁) = Σₖ pₜ(k) p(xₜ | k). The logs add up to L."""
        return log_sum_exp(self.log_p + self.log_emitted, axis=1)

    @cached_property
    def states(self) -> dict[str, Array]:
        """The state at each time, as each question answers it."""
        q, gamma = self.log_q.argmax(axis=1), self.log_gamma.argmax(axis=1)
        return {"filter": q, "smooth": gamma, "viterbi": self.path}


@dataclass(frozen=True, eq=False)
class Round:
    hmm: Hmm
    gamma: Array  # from the latest E step
    ends: list[float]  # the L at which each restart ends


def quietly(rows: Pass) -> Iterator[None]:
    """Show no row of a pass, but let a long one be interrupted."""
    return (None for _, t, _ in rows if t % 500 == 499)
