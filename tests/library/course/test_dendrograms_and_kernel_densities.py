from functools import cache

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import playground
from playground.conformance.soundness import frame_of
from playground.core import Dataset
from playground.library.lessons import lesson

STRAYS = [12, 37]


@cache
def stage(name, index, pane=0):
    scene = lesson(name).stages[index].scene
    return playground.fit(scene.panes[pane].algorithm, scene.data, **scene.panes[pane].params)


def changed(run, data=None, **params):
    return playground.fit(run.algorithm.id, run.data if data is None else data, **(run.values | params))


def fact(run, name):
    return next(each.number for each in frame_of(run, probe=False).facts if each.id == name)


def modes(run, h):
    return len(playground.fit("mean-shift", run.data, bandwidth=h).summary["modes"])


def test_the_six_points_merge_as_the_words_say():
    run = stage("dendrograms", 1)
    merges = run.summary["merges"]
    assert merges[:2].tolist() == [[0, 1, 1, 2], [2, 3, 2, 2]]
    assert merges[3].tolist() == [6, 7, lesson("dendrograms").stages[1].question.value, 4]
    for method in ("single", "average", "ward"):
        assert changed(run, linkage=method).summary["merges"][3, :2].tolist() == [6, 7]


def test_a_wide_range_of_cuts_gives_the_three_blobs():
    run = stage("dendrograms", 3)
    assert [changed(run, cut=[[1, height]]).model.k for height in (5, 18)] == [3, 3]


def test_only_single_linkage_finds_the_rings_until_a_trail_joins_them():
    single = stage("dendrograms", 5)
    rings = single.data.labels

    def agreement(run):
        return adjusted_rand_score(rings, run.summary["labels"][: len(rings)])

    assert agreement(single) == 1
    assert max(agreement(changed(single, linkage=method)) for method in ("ward", "complete")) < 0.3
    outer = single.data.points[rings == 1]
    assert np.hypot(*(outer - outer.mean(axis=0)).T).min() > 2
    trail = np.c_[np.arange(1, 3.1, 0.2), np.zeros(11)]
    assert agreement(changed(single, Dataset(np.r_[single.data.points, trail]))) < 0.3


def test_the_kernels_heights_and_their_mean():
    run = stage("kernel-density", 1)
    heights = np.exp(changed(run, Dataset([[0, 0]])).score_samples([[0, 0], [1, 0], [6, 0]]))
    assert heights.round(3).tolist() == [0.159, 0.097, 0]
    assert np.exp(run.score_samples([[0, 0]])[0]).round(3) == lesson("kernel-density").stages[1].question.value


def test_the_likelihood_wants_spikes_and_leaving_out_does_not():
    run = stage("kernel-density", 2)
    assert modes(run, 0.2) > 20 and modes(run, 2) == 1
    runs = [changed(run, bandwidth=h) for h in (0.02, 0.2, 0.45, 0.8, 2)]
    assert (np.diff([fact(each, "log-likelihood") for each in runs]) < 0).all()
    assert [fact(each, "left-out") > -3.75 for each in runs] == [False, False, True, True, False]


def test_without_the_strays_two_ordinary_points_are_flagged():
    run = stage("kernel-density", 4)
    clean = changed(run, Dataset(np.delete(run.data.points, STRAYS, axis=0)))
    assert run.summary["outliers"].tolist() == STRAYS and len(clean.summary["outliers"]) == 2
    assert clean.summary["threshold"] > run.summary["threshold"]


def test_three_modes_last_from_a_half_to_one_and_a_half():
    run = stage("mean-shift", 2)
    assert adjusted_rand_score(run.data.labels, run.summary["labels"]) == pytest.approx(1, abs=0.06)
    assert modes(run, 0.3) > 10 and [modes(run, h) for h in (0.5, 1, 1.5, 2)] == [3, 3, 3, 1]


def test_each_stray_is_a_cluster_until_the_kernels_are_wide():
    run = stage("mean-shift", 5)
    narrow, wide = (each.summary["labels"] for each in (run, changed(run, bandwidth=1.5)))
    assert np.bincount(narrow)[narrow[STRAYS]].tolist() == [1, 1]
    assert np.bincount(wide)[wide[STRAYS]].min() > 10
