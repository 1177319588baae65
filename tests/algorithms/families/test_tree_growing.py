import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.tree import DecisionTreeRegressor

from playground import Dataset
from playground.algorithms.classify.adaboost.fast import WeakLearner
from playground.algorithms.classify.adaboost.fit import small_tree
from playground.algorithms.classify.adaboost.params import Params as Boosting
from playground.algorithms.classify.tree.fast import Entropy
from playground.algorithms.families.trees.growing import Gini, Grower, SortedPoints


def finished(growth):
    try:
        while True:
            next(growth)
    except StopIteration as end:
        return end.value


def impurity(labels, weights, criterion):
    shares = np.bincount(labels, weights) / weights.sum()
    shares = shares[shares > 0]
    return -(shares @ np.log2(shares)) if isinstance(criterion, Entropy) else 1 - shares @ shares


def cost(yes, labels, weights, criterion):
    return sum(weights[side].sum() * impurity(labels[side], weights[side], criterion) for side in (yes, ~yes))


def assert_greedy(trees, node, points, labels, weights, criterion, min_leaf=1, depth_left=99, one_axis=False):
    """By brute force: each split is a best one, and each leaf has a reason to be a leaf."""
    assert_allclose(trees.value[node], np.bincount(labels, weights, criterion.classes), atol=1e-9)
    cuts = [(axis, points[:, axis] <= value) for axis in (0, 1) for value in np.unique(points[:, axis])]
    cuts = [(axis, yes) for axis, yes in cuts if min(yes.sum(), (~yes).sum()) >= min_leaf]
    may_split = bool(cuts) and len(set(labels)) > 1 and depth_left > 0
    assert trees.is_leaf(node) != may_split
    if may_split:
        values = points[:, trees.axis[node]]
        chosen = values <= trees.threshold[node]
        rivals = [
            cost(yes, labels, weights, criterion) for axis, yes in cuts if not one_axis or axis == trees.axis[node]
        ]
        assert cost(chosen, labels, weights, criterion) == pytest.approx(min(rivals), abs=1e-9)
        assert trees.threshold[node] == (values[chosen].max() + values[~chosen].min()) / 2
        assert min(chosen.sum(), (~chosen).sum()) >= min_leaf
        for child, side in enumerate((chosen, ~chosen), start=trees.child[node]):
            part = points[side], labels[side], weights[side]
            assert_greedy(trees, child, *part, criterion, min_leaf, depth_left - 1, one_axis)


def sample(seed, ticks, size=24):
    """Few ticks give many ties, and coinciding points of different classes."""
    rng = np.random.default_rng(seed)
    return rng, rng.integers(ticks, size=(size, 2)).astype(float), rng.integers(3, size=size)


seeds, ticks = st.integers(0, 10_000), st.sampled_from([1, 2, 5, 30, 10**6])


@given(seeds, ticks, st.sampled_from([Gini(3), Entropy(3)]), st.integers(1, 4), st.sampled_from([1, 3, 99]))
def test_every_split_is_the_best_that_the_limits_allow(seed, ticks, criterion, min_leaf, depth):
    rng, points, labels = sample(seed, ticks)
    weights = rng.uniform(0.1, 1, len(points))
    grower = Grower(SortedPoints(points, labels), weights[None], criterion, max_depth=depth, min_leaf=min_leaf)
    assert_greedy(finished(grower.grow()), 0, points, labels, weights, criterion, min_leaf, depth)


@given(seeds, ticks, st.booleans())
def test_trees_grown_together_each_fit_their_own_sample(seed, ticks, one_axis):
    rng, points, labels = sample(seed, ticks)
    counts = rng.multinomial(24, np.full(24, 1 / 24), size=3)
    keys = rng.integers(2**64, size=3, dtype=np.uint64) if one_axis else None
    trees = finished(Grower(SortedPoints(points, labels), counts, Gini(3), seeds=keys).grow())
    for root, times in zip(trees.roots, counts, strict=True):
        assert_greedy(trees, root, points[times > 0], labels[times > 0], times[times > 0], Gini(3), one_axis=one_axis)


@given(seeds, ticks)
def test_the_quick_stump_is_the_best_stump(seed, ticks):
    rng, points, labels = sample(seed, ticks)
    weights = rng.dirichlet(np.full(len(points), 0.5))
    stump = finished(WeakLearner(points, labels, 3, 1).grow(weights))
    assert_greedy(stump, 0, points, labels, weights, Gini(3), depth_left=1)


@given(seeds, ticks, st.integers(1, 3))
def test_the_quick_weak_learner_votes_as_the_plain_one_does(seed, ticks, depth):
    rng, points, labels = sample(seed, ticks)
    data, weights = Dataset(points, labels), rng.dirichlet(np.ones(len(points)))
    quick = finished(WeakLearner(points, data.labels, 3, depth).fit(weights))
    assert_array_equal(
        quick.predict(points), finished(small_tree(data, weights, Boosting(max_depth=depth))).predict(points)
    )


def test_random_axes_are_fair_and_unrelated():
    rng, points, labels = sample(0, 10**6, 200)
    keys = rng.integers(2**64, size=100, dtype=np.uint64)
    trees = finished(Grower(SortedPoints(points, labels), np.ones((100, 200)), Gini(3), seeds=keys).grow())
    splits = np.flatnonzero(~trees.is_leaf())[100:]
    assert trees.axis[splits].mean() == pytest.approx(0.5, abs=0.02)
    assert (trees.axis[splits] == trees.axis[trees.parents()[splits]]).mean() == pytest.approx(0.5, abs=0.02)


def test_neighbouring_floats_are_parted():
    low = np.nextafter(1.0, 2)
    points = np.array([[low, 0], [np.nextafter(low, 2), 0]])
    tree = finished(Grower(SortedPoints(points, np.array([0, 1])), np.ones((1, 2)), Gini(2)).grow())
    assert_array_equal(tree.leaves_at(points), [[1, 2]])


def test_leaves_too_many_for_narrow_keys_are_still_fitted():
    _, points, labels = sample(0, 10**9, 2000)
    tree = finished(Grower(SortedPoints(points, labels), np.ones((1, 2000)), Gini(3)).grow())
    grower = Grower(SortedPoints(points, labels), np.ones((1, 2000)), Gini(3))
    grower._bits = 29
    assert_array_equal(finished(grower.grow()).threshold, tree.threshold)


class SquaredError:
    def terms(self, targets, weights):
        return np.array([weights, weights * targets])

    def merit(self, sums):
        return sums[1] ** 2 / np.maximum(sums[0], 1e-300) * (sums[0] > 0)


def test_another_criterion_grows_a_regression_tree():
    rng = np.random.default_rng(0)
    points = np.c_[rng.uniform(-3, 3, 150), np.zeros(150)]
    targets = np.sin(points[:, 0]) + rng.normal(0, 0.2, 150)
    tree = finished(Grower(SortedPoints(points, targets), np.ones((1, 150)), SquaredError(), max_depth=4).grow())
    weight, total = tree.value[tree.leaves_at(points)[0]].T
    assert_allclose(total / weight, DecisionTreeRegressor(max_depth=4).fit(points, targets).predict(points))
