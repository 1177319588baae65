"""What all three promise: steady colours, blindness to labels, and their studies."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import make_blobs

from playground import Dataset, fit
from playground.core import Lines

CLUSTERERS = ["kmeans", "kmedoids", "em"]
CENTRES = [[0, 0], [10, 0], [5, 9]]
POINTS, LABELS = make_blobs(45, centers=CENTRES, random_state=0)


def study(run, layer):
    *_, chart = run.algorithm.all_layers[layer].study(run.data, run.params, np.random.default_rng(0))
    return chart


@pytest.mark.parametrize("name", CLUSTERERS)
def test_adding_points_keeps_the_colours_whichever_restart_wins(name):
    data, rng = Dataset(POINTS), np.random.default_rng(0)
    colours = fit(name, data, restarts=6).predict(POINTS)
    for added in range(9):
        data = data.added([CENTRES[added % 3] + rng.normal(size=2)])
        assert_array_equal(fit(name, data, restarts=6, seed=added // 3).predict(POINTS), colours)


@pytest.mark.parametrize("name", CLUSTERERS)
def test_labels_change_nothing(name):
    assert_array_equal(*(fit(name, Dataset(POINTS, labels)).scores(POINTS) for labels in (None, LABELS)))


def test_the_elbow_starts_at_the_total_scatter_and_bends_at_three():
    curve = study(fit("kmeans", Dataset(POINTS)), "Elbow").marks[0].xy
    assert_allclose(curve[0], [1, POINTS.var(axis=0).sum() * 45])
    assert curve[1 + (curve[:-1, 1] / curve[1:, 1]).argmax(), 0] == 3


def test_bic_picks_the_planted_k():
    data = Dataset(make_blobs(150, centers=CENTRES, random_state=0)[0])
    assert study(fit("em", data, k=2), "BIC over k").title == "BIC is lowest at k = 3"


def test_the_spread_shows_how_far_a_bad_start_ends_from_the_best():
    run = fit("kmeans", Dataset(POINTS), centres=[[-1, 0], [1, -1], [8, 5]])
    _, best, own = study(run, "Spread over restarts").marks
    assert isinstance(own, Lines) and own.xy[0, 1] == pytest.approx(run.summary["inertia"], rel=1e-12)
    assert_allclose(best.xy[:, 1], fit("kmeans", run.data, restarts=10).summary["inertia"])
    assert own.xy[0, 1] > 5 * best.xy[0, 1]
