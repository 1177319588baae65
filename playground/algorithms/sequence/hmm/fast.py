"""The passes of fit.py on all times at once. They yield None where a fit can be dropped."""

from collections.abc import Generator, Iterator
from dataclasses import replace

import numpy as np

from playground.algorithms.families.chains.fit import expected_moves
from playground.algorithms.sequence.hmm.params import Params, observations, require_possible
from playground.algorithms.sequence.hmm.fit import Belief, m_step
from playground.algorithms.sequence.hmm.learning import Rounds, given_parameters, learn
from playground.algorithms.sequence.hmm.trellis import Hmm, Trellis, levelled, shown, times
from playground.core import Array, Dataset, Step, Steps

FEW_STATES = 5
"""Up to here, multiplying matrices in bulk beats a loop over time, although it is cubic in the states."""
BATCH = 300_000
"""The sums between two chances to drop the fit."""


class Answered(Belief):
    """Its tables are already full."""

    def answers(self) -> Trellis:
        return self.tab


def needed(data: Dataset, params: Params) -> bool:
    return len(data) * params.restarts > 20 if params.source == "learn" else len(data) > 100


def fit(data: Dataset, params: Params, rng: np.random.Generator) -> Steps[object]:
    x, question = observations(data, params), params.question
    if params.source == "learn":
        end = yield from learn(data, x, params, rng, baum_welch)
        yield from backward(end.model)
        yield from viterbi(end.model)
        yield replace(end, model=Answered(end.model, question, "done", 0))
    else:
        yield from _answering(data, params, slice(None))


def _answering(data: Dataset, params: Params, wanted: slice) -> Steps[object]:
    x, question = observations(data, params), params.question
    tab = Trellis(given_parameters(data, x, params), x)
    yield from require_possible(tab, data, params)
    for sweep_over in (forward, backward, viterbi):
        yield from sweep_over(tab)
    ts = times(tab.T)
    steps = {
        "filter": [(kind, t) for t in ts for kind in ("predict", "update")],
        "smooth": [*(("smooth", t) for t in ts[::-1]), ("done", 0)],
        "viterbi": [*(("extend", t) for t in ts), *(("trace", t) for t in ts[::-1]), ("done", 0)],
    }
    for kind, t in list(shown(iter(steps[question]), tab.T))[wanted]:
        yield Step(Answered(tab, question, kind, t), kind=kind)


def warm(data: Dataset, params: Params, rng: np.random.Generator, earlier: object) -> Steps[object] | None:
    """Nothing needs learning, so there is nothing to carry over. Only the steps before the last are saved."""
    return None if params.source == "learn" else _answering(data, params, slice(-1, None))


def forward(tab: Trellis) -> Iterator[None]:
    tab.log_p[:] = _normalised((yield from sweep(tab.log_start, tab.log_P, tab.log_b.T, np.logaddexp)).T)
    tab.log_q[:] = _normalised(tab.log_p + tab.log_b)


def backward(tab: Trellis) -> Iterator[None]:
    """The same sweep, against the arrows and against time."""
    tab.log_beta[::-1] = (yield from sweep(np.zeros(len(tab.log_P)), tab.log_P.T, tab.log_b[::-1].T, np.logaddexp)).T
    tab.log_gamma[:] = _normalised(tab.log_q + tab.log_beta)


def viterbi(tab: Trellis) -> Iterator[None]:
    tab.log_delta[:] = levelled((yield from sweep(tab.log_start, tab.log_P, tab.log_b.T, np.maximum)) + tab.log_b.T).T
    for state, into in enumerate(tab.log_P.T):
        tab.came_from[1:, state] = (tab.log_delta[:-1] + into).argmax(axis=1)
        yield None
    tab.path[:] = tab.path_up_to(tab.T - 1)


def baum_welch(hmm: Hmm, x: Array) -> Rounds:
    while True:
        yield from forward(tab := Trellis(hmm, x))
        yield "maximise", tab
        yield from backward(tab)
        gamma, later = np.exp(tab.log_gamma), tab.log_b + tab.log_beta
        n, size = np.zeros(hmm.P.shape), BATCH // hmm.P.size
        for t in range(0, tab.T, size):
            n += expected_moves(tab.log_q[t : t + size + 1], tab.log_P, later[t : t + size + 1])
            yield None
        yield "expect", tab
        hmm = m_step(hmm, x, gamma, n)


def _normalised(log_weights: Array) -> Array:
    relative = levelled(log_weights.T)
    return (relative - np.log(np.exp(relative).sum(axis=0))).T


def sweep(first: Array, moves: Array, emitted: Array, add: np.ufunc) -> Generator[None, None, Array]:
    """v₀ = first and vₜ₊₁(k) = addⱼ (vₜ(j) + emittedₜ(j) + movesⱼₖ), each shifted so that its largest is 0."""
    states, length = emitted.shape
    few = states <= FEW_STATES
    carry, size = (by_halving, BATCH // (states**3 + 20)) if few else (one_by_one, BATCH // (states**2 + 300))
    values = np.empty((states, length))
    values[:, :1] = levelled(first)[:, None]
    for time in range(0, length - 1, size):
        stop = min(time + size, length - 1)
        values[:, time + 1 : stop + 1] = carry(values[:, time], emitted[:, None, time:stop] + moves[:, :, None], add)
        yield None
    return values


def one_by_one(vector: Array, matrices: Array, add: np.ufunc) -> Array:
    """(states, m) products of a vector with the first 1, 2, … m of (states, states, m) matrices, all in logs."""
    products = np.empty(matrices.shape[1:])
    for time in range(matrices.shape[2]):
        products[:, time] = vector = levelled(add.reduce(vector[:, None] + matrices[:, :, time]))
    return products


def by_halving(vector: Array, matrices: Array, add: np.ufunc) -> Array:
    """`one_by_one` in log m array operations: multiply neighbours, solve that half, then fill in between."""
    states, _, length = matrices.shape
    products = np.empty((states, length + 1))
    products[:, 0] = vector
    if length > 1:
        left, right = matrices[:, :, :-1:2], matrices[:, :, 1::2]
        pairs = add.reduce(left.transpose(1, 0, 2)[:, :, None] + right[:, None])
        products[:, 2::2] = by_halving(vector, levelled(pairs, axis=(0, 1)), add)
    products[:, 1::2] = levelled(add.reduce(products[:, None, :-1:2] + matrices[:, :, ::2]))
    return products[:, 1:]
