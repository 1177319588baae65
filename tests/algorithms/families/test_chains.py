import itertools
import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from playground.algorithms.families.chains.fit import count_moves, walk
from playground.algorithms.sequence.markov.fit import long_run, settles
from playground.algorithms.sequence.markov.structure import structure_of


def chain_with(possible, rng):
    weights = possible * rng.uniform(0.3, 1, possible.shape)
    return weights / weights.sum(axis=1, keepdims=True)


def every_graph_of_three():
    rows = [row for row in itertools.product((0, 1), repeat=3) if any(row)]
    return [np.array(graph) for graph in itertools.product(rows, repeat=3)]


def sparse_graphs(rng):
    for states in rng.integers(4, 8, size=60):
        yield np.eye(states, dtype=int)[rng.integers(states, size=states)] | (rng.random((states, states)) < 0.1)


def test_properties_agree_with_powers_of_the_matrix():
    rng = np.random.default_rng(0)
    for graph in [*every_graph_of_three(), *sparse_graphs(rng)]:
        states, transitions = len(graph), chain_with(graph, rng)
        routes = np.array(list(itertools.accumulate([graph > 0] * 3 * states, np.matmul)))
        returns = [(1 + np.flatnonzero(routes[:, state, state])).tolist() for state in range(states)]
        structure = structure_of(transitions)
        assert structure.irreducible == routes.any(axis=0).all()
        assert structure.periods == [math.gcd(*times) for times in returns]
        assert len(structure.closed) == states - np.linalg.matrix_rank(transitions - np.eye(states), tol=1e-10)

        start = rng.dirichlet(np.ones(states))
        lazy = (transitions + np.eye(states)) / 2
        assert_allclose(long_run(start, transitions), start @ np.linalg.matrix_power(lazy, 2**14), atol=1e-9)
        late = start @ np.linalg.matrix_power(transitions, 2**14)
        assert settles(start, transitions) == np.allclose(late, late @ transitions, rtol=0, atol=1e-8)


def test_a_periodic_chain_settles_from_an_even_start():
    there_and_back = np.array([[0, 1, 0], [0.5, 0, 0.5], [0, 1, 0]])
    assert settles(np.array([0.5, 0.5, 0]), there_and_back)
    assert not settles(np.array([0.5, 0, 0.5]), there_and_back)


def test_cycles_of_several_lengths_share_out_the_start_that_falls_into_them():
    # State 0 lingers, then falls into a cycle of 3, 7 or 9 states.
    transitions, firsts, lengths, chances = np.zeros((20, 20)), [1, 4, 11], [3, 7, 9], np.array([0.5, 0.3, 0.2])
    transitions[0, [0, *firsts]] = 0.6, *(0.4 * chances)
    for first, length in zip(firsts, lengths, strict=True):
        transitions[first : first + length, first : first + length] = np.roll(np.eye(length), 1, axis=1)
    stationary = np.r_[0, np.repeat(chances / lengths, lengths)]
    assert_allclose(long_run(np.eye(20)[0], transitions), stationary, atol=1e-14)
    assert settles(stationary, transitions) and not settles(np.eye(20)[0], transitions)


def test_a_chain_that_is_all_but_periodic_settles():
    assert settles(np.array([1.0, 0]), np.array([[1e-20, 1], [1, 0]]))


@pytest.mark.parametrize("bridge", [1e-20, 1e-300])
def test_a_narrow_bridge_still_decides_the_stationary_distribution(bridge):
    assert_allclose(long_run(np.array([1.0, 0]), np.array([[1, bridge], [3 * bridge, 1]])), [0.75, 0.25])


def test_an_unknown_visit_breaks_the_count():
    assert count_moves(np.array([0, 0, 1, -1, 0, 1]), 2).tolist() == [[1, 2], [0, 0]]


def test_a_walk_follows_the_transitions():
    transitions = np.array([[0, 0.3, 0.7], [0.5, 0.5, 0], [0.2, 0, 0.8]])
    visited = walk(np.array([0, 1, 0]), transitions, np.random.default_rng(0).random(200_000))
    counts = count_moves(visited, 3)
    assert visited[0] == 1
    assert ((counts > 0) == (transitions > 0)).all()
    assert_allclose(counts / counts.sum(axis=1, keepdims=True), transitions, atol=0.01)
