from functools import cache

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import playground
from playground.conformance.soundness import frame_of
from playground.core import grid_points
from playground.engine.compute.run_cache import RunCache
from playground.library.lessons import lesson

GRID = grid_points(np.linspace(-4, 4, 25), np.linspace(-4, 4, 25))
STRAYS = slice(-3, None)


@cache
def stage(name, index):
    scene, cache = lesson(name).stages[index].scene, RunCache()
    cache.open(scene)
    cache.finish()
    return scene, *cache.runs


def changed(run, **params):
    return playground.fit(run.algorithm.id, run.data, seed=run.seed, **(run.values | params))


def accuracy(run, step=-1):
    return (run.predict(run.data.points, step) == run.data.labels).mean()


def bend(values):
    """How far values on the grid are from a plane, as a share of their spread."""
    design = np.c_[np.ones(len(GRID)), GRID]
    return (values - design @ np.linalg.lstsq(design, values)[0]).std() / values.std()


def test_it_takes_three_units_to_fence_in_the_ring():
    _, run = stage("neural-network", 0)
    assert run.params.units == 1
    assert accuracy(run) < 0.85
    assert accuracy(changed(run, units=2)) < accuracy(changed(run, units=3)) == 1


def test_three_random_lines_move_out_round_the_inner_ring():
    scene, run = stage("neural-network", 1)
    inner = run.data.points[run.data.labels == 0]

    def crosses_the_ring(step):
        summary = run.algorithm.picture.summary(run.steps[step].model, run.data, run.params)
        return (np.ptp(np.sign(inner @ summary["weights"][0].T + summary["biases"][0]), axis=0) > 0).tolist()

    assert scene.step == 0
    assert (crosses_the_ring(0), crosses_the_ring(-1), accuracy(run)) == ([True] * 3, [False] * 3, 1)


def test_a_line_parts_the_classes_in_the_hidden_space_only_after_training():
    _, run = stage("neural-network", 2)

    def parted(step):
        points, line = next(chart for chart in frame_of(run, step).charts if "output layer" in chart.title).marks
        return np.array_equal(points.xy[:, 0] > line.xy[0, 0], run.data.labels)

    assert parted(-1) and not parted(0)


def test_linear_layers_give_a_straight_boundary():
    _, run = stage("neural-network", 3)
    shares = run.scores(GRID)
    assert (run.params.layers, run.params.units) == (3, 6)
    assert bend(np.log(shares[:, 1] / shares[:, 0])) < 1e-9
    assert [accuracy(changed(run, activation=name)) for name in ("tanh", "relu")] == [1, 1]


def test_the_second_layer_bends_and_solves_the_spiral():
    _, run = stage("neural-network", 4)
    (first, second, _), _ = run.model.forward(GRID)
    assert max(map(bend, first)) < 1e-9
    assert min(map(bend, second)) > 0.2
    assert accuracy(run) >= 0.99


def test_dbscan_follows_the_moons_where_kmeans_cuts_them():
    scene, kmeans, dbscan = stage("density", 1)
    moons, (cut, followed) = scene.data.labels[:-3], (run.predict(scene.data.points) for run in (kmeans, dbscan))
    assert all(len(set(cut[:-3][moons == moon])) == 2 for moon in (0, 1)) and (cut[STRAYS] >= 0).all()
    assert adjusted_rand_score(moons, followed[:-3]) == 1 and (followed[STRAYS] == -1).all()


def test_the_second_cluster_starts_when_the_first_is_complete():
    scene, run = stage("density", 2)
    captions = [step.caption for step in run.steps]
    second = next(index for index, caption in enumerate(captions) if caption.startswith("Start cluster 2"))
    assert "Cluster 1 takes in" in captions[scene.step + 1]
    assert captions[second - 1].endswith("it is complete.")


def test_the_probe_is_on_a_border_point():
    scene, run = stage("density", 3)
    distances = np.hypot(*(scene.data.points - scene.probe).T)
    inside = distances <= run.params.eps
    assert distances.min() == pytest.approx(0) and distances.argmin() in run.summary["border"]
    assert inside.sum() < run.params.min_points == 5 and run.model.core[inside].any()


def test_eps_too_small_and_too_large():
    _, small, large = stage("density", 5)
    assert small.summary["cluster_count"] > 10 and len(small.summary["noise"]) > 20
    assert large.summary["cluster_count"] == 1
    assert changed(small, eps=0.55).summary["cluster_count"] == 2
