"""The passes of fit.py on all times at once. They yield None where a fit can be dropped."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from playground.algorithms.families.chains.timeline import times_shown
from playground.algorithms.sequence.hmm.fit import MAX_ROUNDS, Belief, m_step
from playground.algorithms.sequence.hmm.model import Hmm
from playground.algorithms.sequence.hmm.params import Params
from playground.algorithms.sequence.hmm.starts import TOLERANCE, best_start, given_model, observations
from playground.algorithms.sequence.hmm.trellis import Round, Trellis
from playground.core import Array, Dataset, Step, Steps
from playground.numerics import softmax

FEW_STATES = 5
"""Up to here, multiplying matrices in bulk beats a loop over time, although it is cubic in the states."""
BATCH = 300_000
"""The sums between two chances to drop the fit."""
LOG_RARE = -140
"""If no move is rarer, no prediction can underflow, so sums need no logs."""


class Answered(Belief):
    """Its tables are already full."""

    def answers(self) -> Trellis:
        return self.tab


def needed(data: Dataset, params: Params) -> bool:
    return len(data) * params.restarts > 20 if params.learns else len(data) > 100


def fit(data: Dataset, params: Params, rng: np.random.Generator) -> Steps[object]:
    if not params.learns:
        yield from _answering(data, params, slice(None))
        return
    hmm, ends = yield from best_start(data, params, rng, partial(baum_welch, is_drawn=False))
    for step in baum_welch(hmm, observations(data, params), params.question, ends):
        if step and step.kind == "done":
            yield from backward(step.model.tab)
            yield from viterbi(step.model.tab)
            step = replace(step, model=Answered(step.model.tab, params.question))
        yield step


def _answering(data: Dataset, params: Params, wanted: slice) -> Steps[object]:
    x, question = observations(data, params), params.question
    tab = Trellis(given_model(data, x, params), x)
    for sweep_over in (forward, backward, viterbi):
        yield from sweep_over(tab)
    ts, done = sorted(times_shown(tab.T)), ("done", 0)
    steps = {
        "filter": [(kind, t) for t in ts for kind in ("predict", "update")] or [done],
        "smooth": [*(("smooth", t) for t in ts[::-1]), done],
        "viterbi": [*(("extend", t) for t in ts), *(("trace", t) for t in ts[::-1]), done],
    }
    tables = {"predict": tab.log_p, "update": tab.log_q, "smooth": tab.log_gamma}
    for kind, t in steps[question][wanted]:
        row = None if kind == "done" else tables.get(kind, tab.log_delta)[t]
        yield Step(Answered(tab, question, t, row), kind=kind)


def warm(data: Dataset, params: Params, rng: np.random.Generator, earlier: object) -> Steps[object] | None:
    """Nothing needs learning, so there is nothing to carry over. Only the steps before the last are saved."""
    return None if params.learns else _answering(data, params, slice(-1, None))


def forward(tab: Trellis) -> Iterator[None]:
    tab.log_p[:] = _normalised((yield from summed(tab.log_start, tab.log_P, tab.log_b.T)).T)
    tab.log_q[:] = _normalised(tab.log_p + tab.log_b)


def backward(tab: Trellis) -> Iterator[None]:
    """The same sweep, against the arrows and against time."""
    tab.log_beta[::-1] = (yield from summed(np.zeros(len(tab.log_P)), tab.log_P.T, tab.log_b[::-1].T)).T
    tab.log_gamma[:] = _normalised(tab.log_q + tab.log_beta)


def viterbi(tab: Trellis) -> Iterator[None]:
    tab.log_delta[:] = levelled((yield from sweep(tab.log_start, tab.log_P, tab.log_b.T, np.maximum)) + tab.log_b.T).T
    for state, into in enumerate(tab.log_P.T):
        tab.came_from[1:, state] = (tab.log_delta[:-1] + into).argmax(axis=1)
        yield None
    tab.path[:] = path_up_to(tab, tab.T - 1)


def path_up_to(tab: Trellis, last: int) -> Array:
    """The likeliest path given only the observations so far."""
    backwards = tab.log_delta[last : last + 1].argmax(axis=1).tolist()
    if backwards:
        state, came_from = backwards[0], tab.came_from.data  # a view that gives plain numbers quickly
        backwards += [state := came_from[t, state] for t in range(last, 0, -1)]
    return np.array(backwards[::-1], dtype=int)


def baum_welch(hmm: Hmm, x: Array, question: str, ends: list[float], is_drawn: bool = True) -> Steps[Any]:
    """A round's γ is only drawn, so it is kept in half precision."""
    drawn, before = np.zeros((len(x), len(hmm.P)), np.float16), -np.inf
    for i in range(MAX_ROUNDS + 1):
        yield from forward(tab := Trellis(hmm, x))
        metrics = {"log-likelihood": (L := float(tab.log_evidence.sum()))}
        yield Step(Round(hmm, drawn, ends), kind="maximise", iteration=i, metrics=metrics)
        if (converged := L - before < TOLERANCE * len(x)) or i == MAX_ROUNDS:
            break
        yield from backward(tab)
        gamma, n = np.exp(tab.log_gamma), np.zeros_like(hmm.P)
        for part in expected_moves(tab):
            n += part
            yield None
        if is_drawn:
            drawn = gamma.astype(np.float16)
        yield Step(Round(hmm, drawn, ends), kind="expect", iteration=i, metrics=metrics)
        hmm, before = m_step(hmm, x, gamma, n), L
    yield Step(Belief(tab, question), kind="done", iteration=i, metrics=metrics, converged=converged)


def expected_moves(tab: Trellis) -> Iterator[Array]:
    """Those of one stretch of time after another."""
    log_q, log_P, later = tab.log_q[:-1].T, tab.log_P, (tab.log_b + tab.log_beta)[1:].T
    if log_P.min() > LOG_RARE:
        q, P, later = np.exp(log_q), np.exp(log_P), np.exp(levelled(later))
        yield P * (q / (q * (P @ later)).sum(axis=0) @ later.T)
        return
    size = BATCH // log_P.size
    for t in range(0, tab.T - 1, size):
        log_xi = log_q[:, None, t : t + size] + log_P[:, :, None] + later[:, t : t + size]
        yield softmax(log_xi.reshape(log_P.size, -1), axis=0).sum(axis=1).reshape(log_P.shape)


def levelled(log_weights: Array, axis: int | tuple[int, int] = 0) -> Array:
    """Shifted so that the largest is 0, which keeps the digits of the differences. All −∞ stays so."""
    return log_weights - np.maximum.reduce(log_weights, axis, initial=-1e300)


def _normalised(log_weights: Array) -> Array:
    relative = levelled(log_weights.T)
    return (relative - np.log(np.exp(relative).sum(axis=0))).T


def summed(first: Array, moves: Array, emitted: Array) -> Generator[None, None, Array]:
    """`sweep` with sums, which are many times as quick outside the logs."""
    states, length = emitted.shape
    if length < 2 or moves.min() <= LOG_RARE:
        return (yield from sweep(first, moves, emitted, np.logaddexp))
    P, b, values = np.exp(moves), np.exp(emitted), np.ones((states, length))
    # The start alone may rule out the state that explains its observation best.
    values[:, 1] = np.exp(levelled(first + emitted[:, 0])) @ P
    size = 10 * BATCH // (states**3 + 100)
    for time in range(1, length - 1, size):
        stop = min(time + size, length - 1)
        _fill_by_halving(values[:, time : stop + 1], b[:, None, time:stop] * P[:, :, None])
        yield None
    values = np.log(values)
    values[:, 0] = first
    return levelled(values)


def _fill_by_halving(vectors: Array, matrices: Array) -> None:
    """`by_halving` without logs. Each column of `vectors` becomes a multiple of the one before times its matrix."""
    if matrices.shape[2] > 1:
        pairs = np.einsum("ijt,jkt->ikt", matrices[:, :, :-1:2], matrices[:, :, 1::2])
        pairs /= np.add.reduce(pairs, axis=(0, 1))
        _fill_by_halving(vectors[:, ::2], pairs)
    between = np.einsum("jt,jkt->kt", vectors[:, :-1:2], matrices[:, :, ::2])
    np.divide(between, np.add.reduce(between), out=vectors[:, 1::2])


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
