"""Hidden Markov model: filter, smooth, decode and learn.

bₜ(k) is p(xₜ | state k), and Pⱼₖ is the chance of moving from state j to k.
A pass fills in tables, with a row for each time t and a column for each k.
Long products underflow, so tables hold logs: × is +, and Σ is `logsumexp`.
"""

from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.chains.fit import row_shares
from playground.algorithms.families.chains.timeline import times_shown
from playground.algorithms.sequence.hmm.model import Hmm
from playground.algorithms.sequence.hmm.params import Params
from playground.algorithms.sequence.hmm.starts import (
    TOLERANCE, best_start, given_model, observations,
)  # fmt: skip
from playground.algorithms.sequence.hmm.trellis import (
    Pass, Round, Trellis, logsumexp, quietly,
)  # fmt: skip
from playground.core import Array, Dataset, Step, Steps

MAX_ROUNDS = 300


def fit(data: Dataset, params: Params, rng: Generator) -> Steps:
    x, question = observations(data, params), params.question
    if params.source in ("learn", "refine"):
        hmm, ends = yield from best_start(data, params, rng, baum_welch)
        yield from baum_welch(hmm, x, question, ends)
        return
    tab, shown = Trellis(given_model(data, x, params), x), times_shown(len(x))
    if question == "smooth":
        yield from quietly(forward(tab))
    passes = {"filter": forward, "smooth": backward, "viterbi": viterbi}
    for kind, t, row in passes[question](tab):
        if t in shown:
            yield Step(Belief(tab, question, t, row), kind=kind)
    if question != "filter" or len(x) == 0:
        yield Step(Belief(tab, question), kind="done")


def forward(tab: Trellis) -> Pass:
    """The filter: qₜ(k) = p(state k at time t | x₁ … xₜ)"""
    log_p, log_q = tab.log_p, tab.log_q
    for t in range(tab.T):
        log_p[t] = predict(log_q[t - 1], tab.log_P) if t else tab.log_start
        yield "predict", t, log_p[t]
        log_q[t] = update(log_p[t], tab.log_b[t])
        yield "update", t, log_q[t]


def predict(log_q: Array, log_P: Array) -> Array:
    """pₜ(k) = Σⱼ qₜ₋₁(j) Pⱼₖ"""
    return logsumexp(log_q[:, None] + log_P, axis=0)


def update(log_p: Array, log_b: Array) -> Array:
    """Bayes' rule: qₜ(k) = pₜ(k) bₜ(k) / Σⱼ pₜ(j) bₜ(j)"""
    return log_p + log_b - logsumexp(log_p + log_b)


def backward(tab: Trellis) -> Pass:
    """βₜ(j) = Σₖ Pⱼₖ bₜ₊₁(k) βₜ₊₁(k). The smoothed γₜ(k) ∝ qₜ(k) βₜ(k)."""
    log_beta, log_gamma = tab.log_beta, tab.log_gamma
    for t in reversed(range(tab.T)):
        if t < tab.T - 1:  # the last β is 1
            later = tab.log_b[t + 1] + log_beta[t + 1]
            log_beta[t] = logsumexp(tab.log_P + later, axis=1)
            log_beta[t] -= log_beta[t].max()  # only the ratios matter
        log_gamma[t] = update(tab.log_q[t], log_beta[t])
        yield "smooth", t, log_gamma[t]


def viterbi(tab: Trellis) -> Pass:
    """δₜ(k) = bₜ(k) maxⱼ δₜ₋₁(j) Pⱼₖ. Then follow each best j back."""
    log_delta, came_from, path = tab.log_delta, tab.came_from, tab.path
    ways = tab.log_start[None]  # ways[j, k] scores the way into k from j
    for t in range(tab.T):
        came_from[t] = ways.argmax(axis=0)
        log_delta[t] = tab.log_b[t] + ways.max(axis=0)
        log_delta[t] -= log_delta[t].max()  # only the ratios matter
        yield "extend", t, log_delta[t]
        ways = log_delta[t][:, None] + tab.log_P
    for t in reversed(range(tab.T)):
        if t == tab.T - 1:
            path[t] = log_delta[t].argmax()
        else:
            path[t] = came_from[t + 1, path[t + 1]]
        yield "trace", t, log_delta[t]


def baum_welch(hmm: Hmm, x: Array, question: str, ends: list) -> Steps:
    """EM, until the log-likelihood L stops rising. `ends` is only shown."""
    gamma, before = np.zeros((len(x), len(hmm.P))), -np.inf
    for i in range(MAX_ROUNDS + 1):
        tab = Trellis(hmm, x)
        yield from quietly(forward(tab))
        L = tab.log_evidence.sum()
        about: dict = {"iteration": i, "metrics": {"log-likelihood": L}}
        yield Step(Round(hmm, gamma, ends), kind="maximise", **about)
        converged = bool(L - before < TOLERANCE * len(x))
        if converged or i == MAX_ROUNDS:
            break
        yield from quietly(backward(tab))
        gamma, n = e_step(tab)
        yield Step(Round(hmm, gamma, ends), kind="expect", **about)
        hmm, before = m_step(hmm, x, gamma, n), L
    end = Belief(tab, question)
    yield Step(end, kind="done", converged=converged, **about)


def e_step(tab: Trellis) -> tuple[Array, Array]:
    """γ, and the expected moves nⱼₖ = Σₜ ξₜ(j, k)."""
    # ξₜ(j, k) ∝ qₜ(j) Pⱼₖ bₜ₊₁(k) βₜ₊₁(k)
    later = tab.log_b[1:] + tab.log_beta[1:]
    log_xi = tab.log_q[:-1, :, None] + tab.log_P + later[:, None, :]
    xi = np.exp(log_xi - logsumexp(log_xi, axis=(1, 2), keepdims=True))
    return np.exp(tab.log_gamma), xi.sum(axis=0)


def m_step(hmm: Hmm, x: Array, gamma: Array, n: Array) -> Hmm:
    """Start = γ₁, Pⱼₖ ∝ nⱼₖ, and state k's emissions fit x with weights γ."""
    P = row_shares(n, otherwise=hmm.P)
    return Hmm(gamma[0].copy(), P, hmm.emissions.refitted(x, gamma))


@dataclass(frozen=True)
class Belief:
    tab: Trellis  # filled in as far as this step
    question: str
    t: int = 0
    log_row: Array | None = None  # what this step worked out

    def answers(self) -> Trellis:
        tab = Trellis(self.tab.hmm, self.tab.x)
        list(chain(forward(tab), backward(tab), viterbi(tab)))
        return tab

    def predict_points(self, data: Dataset) -> Array:
        return self.answers().states[self.question]

    def scores(self, X: Array) -> Array:
        """The belief in each state, if each row of X were observed next."""
        tab = self.answers()
        log_p = predict(tab.log_q[-1], tab.log_P) if tab.T else tab.log_start
        return tab.hmm.emissions.beliefs(log_p, X)
