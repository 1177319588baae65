import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose

from playground.algorithms.families.chains.fit import logs
from playground.algorithms.sequence.hmm import fast, fit
from playground.algorithms.sequence.hmm.fast import by_halving, one_by_one, path_up_to
from playground.algorithms.sequence.hmm.model import Hmm, Symbols
from playground.algorithms.sequence.hmm.refusals import first_impossible
from playground.algorithms.sequence.hmm.trellis import Trellis


def answered(code, hmm, observed):
    tab = Trellis(hmm, observed)
    list(itertools.chain(code.forward(tab), code.backward(tab), code.viterbi(tab)))
    return tab


def moves_handed_to_the_m_step(code, hmm, observed, monkeypatch):
    handed = []
    monkeypatch.setattr(code, "m_step", lambda hmm, x, gamma, n: handed.append(n) or hmm)
    rounds = code.baum_welch(hmm, observed, "filter", [])
    while not handed:
        next(rounds)
    return handed[0]


def with_zeros(rng, rows, columns):
    weights = rng.random((rows, columns)) * (rng.random((rows, columns)) < 0.6)
    weights[np.arange(rows), rng.integers(columns, size=rows)] += 0.2
    return weights / weights.sum(axis=1, keepdims=True)


def enumerated(hmm, observed):
    """Every path, and its joint probability with the observations."""
    paths = np.array(list(itertools.product(range(len(hmm.start)), repeat=len(observed))))
    moves = hmm.P[paths[:, :-1], paths[:, 1:]].prod(axis=1)
    return paths, hmm.start[paths[:, 0]] * moves * hmm.emissions.table[paths, observed].prod(axis=1)


@pytest.mark.parametrize("code", [fit, fast], ids=["plain", "fast"])
@pytest.mark.parametrize("seed", range(24))
def test_every_answer_agrees_with_enumeration(seed, code, monkeypatch):
    rng = np.random.default_rng(seed)
    states, length = [(2, 7), (3, 6), (6, 4), (1, 3)][seed % 4]
    hmm = Hmm(with_zeros(rng, 1, states)[0], with_zeros(rng, states, states), Symbols(with_zeros(rng, states, 2)))
    observed = rng.integers(2, size=length)
    prefixes = [enumerated(hmm, observed[: time + 1]) for time in range(length)]
    impossible = next((time for time, (_, joint) in enumerate(prefixes) if not joint.any()), None)
    assert first_impossible(hmm.start, hmm.P, hmm.emissions.table, observed) == impossible
    if impossible is not None:
        return

    tab, (paths, joint) = answered(code, hmm, observed), prefixes[-1]
    for time, (early_paths, early) in enumerate(prefixes):
        assert_allclose(np.exp(tab.log_q[time]), np.bincount(early_paths[:, -1], early) / early.sum())
        assert_allclose(np.exp(tab.log_gamma[time]), np.bincount(paths[:, time], joint) / joint.sum())
        assert_allclose(early[(early_paths == path_up_to(tab, time)).all(axis=1)], early.max())
    assert_allclose(tab.log_evidence.sum(), np.log(joint.sum()), atol=1e-12)
    assert_allclose(joint[(paths == tab.path).all(axis=1)], joint.max())
    moves = np.zeros((states, states))
    np.add.at(moves, (paths[:, :-1], paths[:, 1:]), joint[:, None] / joint.sum())
    assert_allclose(moves_handed_to_the_m_step(code, hmm, observed, monkeypatch), moves)


def test_a_symbol_that_was_not_seen_is_possible_and_takes_a_move():
    ring, own_symbol, first = np.roll(np.eye(20), 1, axis=1), np.eye(20), np.eye(20)[0]
    symbols = np.where(np.arange(50) % 3, np.arange(50) % 20, -1)
    assert first_impossible(first, ring, own_symbol, symbols) is None
    assert first_impossible(first, ring, own_symbol, np.delete(symbols, 39)) == 39


@pytest.mark.parametrize("add", [np.logaddexp, np.maximum])
def test_halving_agrees_with_the_plain_loop(add):
    rng = np.random.default_rng(0)
    for length in (1, 2, 3, 8, 13, 101):
        matrices = logs(with_zeros(rng, 4, 4))[:, :, None] + rng.normal(0, 30, (4, 1, length))
        vector = logs(with_zeros(rng, 1, 4)[0])
        assert_allclose(by_halving(vector, matrices, add), one_by_one(vector, matrices, add), atol=1e-9)


def test_batches_join_up(monkeypatch):
    rng = np.random.default_rng(0)
    hmm = Hmm(np.ones(3) / 3, rng.dirichlet(np.ones(3), 3), Symbols(rng.dirichlet(np.ones(4), 3)))
    observed = rng.integers(4, size=100)
    whole = answered(fast, hmm, observed)
    moves = moves_handed_to_the_m_step(fast, hmm, observed, monkeypatch)
    monkeypatch.setattr(fast, "BATCH", 350)
    assert_allclose(np.exp(answered(fast, hmm, observed).log_gamma), np.exp(whole.log_gamma))
    assert_allclose(moves_handed_to_the_m_step(fast, hmm, observed, monkeypatch), moves)
