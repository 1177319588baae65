"""Hidden Markov model: filter, smooth, decode and learn.

Long products underflow, so all is in logs: × is +, and Σ is logsumexp.
Where only ratios matter, `levelled` scales the largest to 1.
Each pass fills in its tables of `tab`, which have a row for each time t and
a column for each state k, and yields what it has just done.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.chains.fit import (
    expected_moves, row_shares,
)  # fmt: skip
from playground.algorithms.sequence.hmm.params import Params, observations, require_possible  # fmt: skip
from playground.algorithms.sequence.hmm.learning import (
    Round, Rounds, given_parameters, learn,
)  # fmt: skip
from playground.algorithms.sequence.hmm.trellis import (
    Hmm, Pass, Trellis, finish, levelled, logsumexp, shown,
)  # fmt: skip
from playground.core import Array, Dataset, Step, Steps


def fit(
    data: Dataset, params: Params, rng: Generator
) -> Steps["Belief | Round"]:
    x, question = observations(data, params), params.question
    if params.source == "learn":
        end = yield from learn(data, x, params, rng, baum_welch)
        yield replace(end, model=Belief(end.model, question, "done", 0))
        return
    tab = Trellis(given_parameters(data, x, params), x)
    yield from require_possible(tab, data, params)
    if question == "smooth":
        finish(forward(tab))
    answer = {"filter": forward, "smooth": backward, "viterbi": viterbi}
    for kind, t in shown(answer[question](tab), len(x)):
        yield Step(Belief(tab, question, kind, t), kind=kind)


def forward(tab: Trellis) -> Pass:
    """The filter: qₜ(k) = p(state k at time t | x₁ … xₜ)"""
    log_p, log_q = tab.log_p, tab.log_q
    for t in range(tab.T):
        log_p[t] = predict(log_q[t - 1], tab.log_P) if t else tab.log_start
        yield "predict", t
        log_q[t] = update(log_p[t], tab.log_b[t])
        yield "update", t


def predict(log_q: Array, log_P: Array) -> Array:
    """pₜ(k) = Σⱼ qₜ₋₁(j) Pⱼₖ"""
    return logsumexp(log_q[:, None] + log_P, axis=0)


def update(log_p: Array, log_b: Array) -> Array:
    """Bayes' rule: qₜ(k) ∝ pₜ(k) bₜ(k), where bₜ(k) ∝ p(xₜ | k)"""
    log_q = log_p + log_b
    return log_q - logsumexp(log_q)


def backward(tab: Trellis) -> Pass:
    """βₜ₋₁(j) = Σₖ Pⱼₖ bₜ(k) βₜ(k), and smoothed γₜ(k) ∝ qₜ(k) βₜ(k)"""
    log_beta = tab.log_beta
    for t in reversed(range(tab.T)):
        if t < tab.T - 1:  # the last β is 1
            later = tab.log_b[t + 1] + log_beta[t + 1]
            log_beta[t] = levelled(logsumexp(tab.log_P + later, axis=1))
        tab.log_gamma[t] = update(tab.log_q[t], log_beta[t])
        yield "smooth", t
    yield "done", 0


def viterbi(tab: Trellis) -> Pass:
    """δₜ(k) = bₜ(k) maxⱼ δₜ₋₁(j) Pⱼₖ. Then follow the best j's back."""
    log_delta, came_from, path = tab.log_delta, tab.came_from, tab.path
    for t in range(tab.T):
        ways = log_delta[t - 1, :, None] + tab.log_P if t else [tab.log_start]
        came_from[t] = np.argmax(ways, axis=0)
        log_delta[t] = levelled(np.max(ways, axis=0) + tab.log_b[t])
        yield "extend", t
    for t in reversed(range(tab.T)):
        if t == tab.T - 1:
            path[t] = log_delta[t].argmax()
        else:
            path[t] = came_from[t + 1, path[t + 1]]
        yield "trace", t
    yield "done", 0


def baum_welch(hmm: Hmm, x: Array) -> Rounds:
    """EM, which `learn` stops when the log-likelihood no longer rises."""
    while True:
        tab = Trellis(hmm, x)
        finish(forward(tab))  # which also gives the log-likelihood
        yield "maximise", tab
        gamma, n = e_step(tab)
        yield "expect", tab
        hmm = m_step(hmm, x, gamma, n)


def e_step(tab: Trellis) -> tuple[Array, Array]:
    """γₜ(k), and how often each move j → k is expected to have been made."""
    finish(backward(tab))
    n = expected_moves(tab.log_q, tab.log_P, tab.log_b + tab.log_beta)
    return np.exp(tab.log_gamma), n


def m_step(hmm: Hmm, x: Array, gamma: Array, n: Array) -> Hmm:
    """Start = γ₁, Pⱼₖ ∝ nⱼₖ, and state k's emissions fit x with weights γ."""
    P = row_shares(n, otherwise=hmm.P)
    return Hmm(gamma[0].copy(), P, hmm.emissions.refitted(x, gamma.T))


@dataclass(frozen=True)
class Belief:
    tab: Trellis  # filled in as far as this kind of step at time t
    question: str
    kind: str
    t: int

    def answers(self) -> Trellis:
        """The tables of every pass, to the end."""
        tab = Trellis(self.tab.hmm, self.tab.x)
        finish(forward(tab), backward(tab), viterbi(tab))
        return tab

    def predict_points(self, data: Dataset) -> Array:
        """The sequence's states: argmax qₜ, argmax γₜ, or Viterbi's path."""
        return self.answers().states[self.question]

    def scores(self, X: Array) -> Array:
        """The belief in each state, if each row of X were observed next."""
        return self.next_beliefs(self.answers().forecast(self.kind, self.t), X)

    def next_beliefs(self, log_p: Array, X: Array) -> Array:
        log_b = levelled(self.tab.hmm.emissions.log_likelihoods_at(X))
        return np.exp(update(log_p[:, None], log_b)).T
