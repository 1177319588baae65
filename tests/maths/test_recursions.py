import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose

from playground.maths import recursions
from playground.maths.chains import logs
from playground.maths.emissions import Symbols
from playground.maths.recursions import Hmm, Impossible, answer, by_halving, expected_moves, one_by_one


def finished(work):
    while True:
        try:
            next(work)
        except StopIteration as stop:
            return stop.value


def with_zeros(rng, rows, columns):
    weights = rng.random((rows, columns)) * (rng.random((rows, columns)) < 0.6)
    weights[np.arange(rows), rng.integers(columns, size=rows)] += 0.2
    return weights / weights.sum(axis=1, keepdims=True)


def enumerated(hmm, observed):
    """Every path, and its joint probability with the observations."""
    paths = np.array(list(itertools.product(range(len(hmm.start)), repeat=len(observed))))
    moves = hmm.transitions[paths[:, :-1], paths[:, 1:]].prod(axis=1)
    return paths, hmm.start[paths[:, 0]] * moves * hmm.emissions.table[paths, observed].prod(axis=1)


@pytest.mark.parametrize("seed", range(24))
def test_every_answer_agrees_with_enumeration(seed):
    rng = np.random.default_rng(seed)
    states, length = [(2, 7), (3, 6), (6, 4), (1, 3)][seed % 4]
    hmm = Hmm(with_zeros(rng, 1, states)[0], with_zeros(rng, states, states), Symbols(with_zeros(rng, states, 2)))
    observed = rng.integers(2, size=length)
    prefixes = [enumerated(hmm, observed[: time + 1]) for time in range(length)]
    if impossible := [time for time, (_, joint) in enumerate(prefixes) if not joint.any()]:
        with pytest.raises(Impossible) as raised:
            finished(answer(hmm, observed))
        assert raised.value.time == impossible[0]
        return

    answers, (paths, joint) = finished(answer(hmm, observed)), prefixes[-1]
    for time, (early_paths, early) in enumerate(prefixes):
        assert_allclose(answers.beliefs.filtered[:, time], np.bincount(early_paths[:, -1], early) / early.sum())
        assert_allclose(answers.beliefs.smoothed[:, time], np.bincount(paths[:, time], joint) / joint.sum())
        assert_allclose(early[(early_paths == answers.best.up_to(time)).all(axis=1)], early.max())
    assert_allclose(answers.beliefs.log_likelihood, np.log(joint.sum()), atol=1e-12)
    assert_allclose(joint[(paths == answers.best.path).all(axis=1)], joint.max())
    moves = np.zeros((states, states))
    np.add.at(moves, (paths[:, :-1], paths[:, 1:]), joint[:, None] / joint.sum())
    assert_allclose(finished(expected_moves(hmm, answers.beliefs)), moves)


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
    whole = finished(answer(hmm, observed))
    moves = finished(expected_moves(hmm, whole.beliefs))
    monkeypatch.setattr(recursions, "BATCH", 350)
    assert_allclose(finished(answer(hmm, observed)).beliefs.smoothed, whole.beliefs.smoothed)
    assert_allclose(finished(expected_moves(hmm, whole.beliefs)), moves)
