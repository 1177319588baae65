import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from playground.algorithms.classify.adaboost.fast import field
from playground.algorithms.classify.adaboost.fit import Ensemble
from playground.algorithms.families.trees.grids import leaf_field
from playground.algorithms.families.trees.growing import Gini, Grower, SortedPoints
from playground.algorithms.families.trees.table import joined
from playground.core import Bounds, grid_points

GRIDS = [
    (np.arange(-1, 12, 0.5), np.arange(-1, 11, 0.25)),  # ticks that fall exactly on thresholds
    (np.linspace(3.1, 4.9, 9), np.linspace(2, 30, 14)),
    (np.array([4.2]), np.array([-50.0])),
]


def grown(seed, count):
    rng = np.random.default_rng(seed)
    points = SortedPoints(rng.integers(10, size=(60, 2)).astype(float), rng.integers(4, size=60))
    grower = Grower(points, rng.integers(3, size=(count, 60)), Gini(4))
    list(grower.grow())
    return grower.trees.pruned(grower.size)


@pytest.mark.parametrize(("xs", "ys"), GRIDS)
def test_the_votes_at_points_and_on_a_grid_are_those_of_walking_each_tree(xs, ys):
    parts, alphas = [grown(seed, 1).voting() for seed in range(5)], np.array([0.3, 1.1, 0.7, 2.0, 0.01])
    points = grid_points(xs, ys)
    walked = [np.bincount([part.value[part.path(point)[-1]] for part in parts], alphas, 4) for point in points]
    model = Ensemble(4, parts, alphas, w=None, missed=None, epsilon=None, wrong=None)
    shares = model.scores(points)
    assert_allclose(shares, np.array(walked) / alphas.sum(), atol=1e-9)
    assert_array_equal(field(model, xs, ys).reshape(-1, 4), shares)


@pytest.mark.parametrize(("xs", "ys"), GRIDS)
@pytest.mark.parametrize("few", [0, 1000])
def test_the_leaf_field_holds_the_answer_of_each_leaf(xs, ys, few, monkeypatch):
    monkeypatch.setattr("playground.algorithms.families.trees.grids.FEW_NODES", few)
    tree = grown(0, 1)
    expected = tree.value[tree.leaves_at(grid_points(xs, ys))[0]]
    assert_array_equal(leaf_field(tree, tree.value, xs, ys).reshape(-1, 4), expected)


def test_joining_trees_that_share_a_table_copies_it_once():
    first, second, points = grown(0, 3).voting(), grown(1, 2).voting(), grid_points(*GRIDS[0])
    parts = [*first.each(), second.each()[1]]
    assert len(joined(parts).axis) == len(first.axis) + len(second.axis)
    assert_array_equal(joined(parts).votes(points).T, [part.predict(points) for part in parts])


def test_the_leaves_tile_the_bounds():
    tree, bounds = grown(1, 1), Bounds(2.2, 7.7, -3, 6.1)
    nodes, boxes = tree.boxes(bounds)
    left, right, bottom, top = boxes[tree.is_leaf(nodes)].T
    assert (right - left) @ (top - bottom) == pytest.approx(bounds.width * bounds.height)
    assert_array_equal(tree.leaves_at(np.c_[left + right, bottom + top] / 2)[0], nodes[tree.is_leaf(nodes)])


def test_the_boxes_round_a_point_are_those_of_its_leaves():
    trees, bounds, point = grown(2, 6), Bounds(-1, 11, -1, 11), np.array([4.3, 8.8])
    boxes = dict(zip(*trees.boxes(bounds), strict=True))
    assert_array_equal(trees.boxes_round(point, bounds), [boxes[leaf] for leaf in trees.leaves_at(point[None])[:, 0]])
