import itertools
import math
from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from playground.core import bootstrap_counts, draws


def drawn(ids, samples, seed=0):
    return bootstrap_counts(np.asarray(ids), np.random.default_rng(seed), samples)


@pytest.mark.parametrize("size", [1, 2, 7, 500])
def test_a_bootstrap_sample_has_n_draws(size):
    counts = drawn(np.arange(size), 200)
    assert counts.shape == (200, size)
    assert_array_equal(counts.sum(axis=1), size)


def test_bootstrap_samples_of_four_points_follow_the_multinomial_law():
    seen = Counter(map(tuple, drawn([0, 1, 2, 50], 30_000).tolist()))
    outcomes = [counts for counts in itertools.product(range(5), repeat=4) if sum(counts) == 4]
    expected = [30_000 * 24 / math.prod(map(math.factorial, counts)) / 4**4 for counts in outcomes]
    assert stats.chisquare([seen[counts] for counts in outcomes], expected).pvalue > 0.01


def test_large_bootstrap_samples_are_binomial_and_unrelated():
    counts = drawn(np.arange(1000), 200)
    assert_allclose(np.bincount(counts.ravel())[:6] / counts.size, stats.binom.pmf(range(6), 1000, 0.001), atol=0.003)
    assert abs(np.corrcoef(counts[1:].ravel(), counts[:-1].ravel())[0, 1]) < 0.01
    assert abs(np.corrcoef(counts[:, 1:].ravel(), counts[:, :-1].ravel())[0, 1]) < 0.01


def test_bootstrap_draws_follow_their_points_to_other_rows():
    order = np.random.default_rng(1).permutation(100)
    assert_array_equal(drawn(order, 20), drawn(np.arange(100), 20)[:, order])


def test_one_more_point_changes_only_the_draws_that_it_must():
    before, after = drawn(np.arange(200), 50), drawn(np.arange(201), 50)
    assert_array_equal(np.abs(after[:, :200] - before).sum(axis=1), np.abs(after[:, 200] - 1))


def test_bootstrap_samples_are_the_same_together_or_in_turn():
    rng = np.random.default_rng(0)
    in_turn = [bootstrap_counts(np.arange(30), rng, samples) for samples in (1, 4, 5)]
    assert_array_equal(np.concatenate(in_turn), drawn(np.arange(30), 10))


def test_a_sample_that_is_slow_to_fill_is_waited_for(monkeypatch):
    usual, uniforms = drawn(np.arange(30), 10), draws._uniforms
    monkeypatch.setattr(draws, "_uniforms", lambda bits: uniforms(bits) ** 8)  # every wait is eight times as long
    assert_array_equal(drawn(np.arange(30), 10), usual)
