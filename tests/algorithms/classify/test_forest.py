import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import make_blobs
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from playground import Dataset, dataset, fit, load_plugin
from playground.algorithms.classify.forest import ALGORITHM, fast
from playground.algorithms.families.trees.table import joined
from playground.conformance.soundness import frame_of
from playground.plugins.copies import source_of_copy
from tests.algorithms.both_ways import both_ways
from tests.algorithms.families.tree_paper import SIX, arbitrary, assert_rows, column, tables


def blobs(seed, classes, size=200):
    return Dataset(*make_blobs(size, centers=classes, cluster_std=3, random_state=seed))


def queries(data):
    return np.random.default_rng(0).uniform(data.points.min(axis=0), data.points.max(axis=0), (1000, 2))


def samples_of(run):
    return np.array([step.model.drawn for step in run.steps[:-1]])


@pytest.mark.parametrize(("seed", "classes", "features"), [(0, 2, 1), (1, 4, 1), (2, 3, 2)])
def test_it_votes_much_as_scikit_learn_does(seed, classes, features):
    data = blobs(seed, classes)
    run = fit("forest", data, features=features)
    reference = RandomForestClassifier(max_features=features, oob_score=True, random_state=0)
    reference.fit(data.points, data.labels)
    # Two seeds of scikit-learn's own forest differ by up to 0.036 in the shares, and 0.025 in the error.
    assert np.abs(run.scores(queries(data)) - reference.predict_proba(queries(data))).mean() < 0.05
    assert run.summary["oob_error"] == pytest.approx(1 - reference.oob_score_, abs=0.05)


def test_bagging_is_the_vote_of_scikit_learn_trees_on_the_same_samples():
    data = blobs(1, 4)
    run = fit("forest", data, trees=10, features=2, max_depth=2)
    trees = [DecisionTreeClassifier(max_depth=2).fit(data.points, data.labels, times) for times in samples_of(run)]
    votes = np.mean([np.eye(4)[tree.predict(queries(data))] for tree in trees], axis=0)
    assert_allclose(run.scores(queries(data)), votes)


@pytest.mark.parametrize(("depth", "decimals"), [(None, 9), (2, 9), (None, 0)])
def test_out_of_bag_error_and_training_votes_match_asking_every_tree(depth, decimals):
    data = blobs(0, 3, 80)
    data = data.changed(points=data.points.round(decimals))
    run = fit("forest", data, trees=12, max_depth=depth)
    trees = joined(run.model.trees)
    ballots = np.eye(3)[trees.value[trees.leaves_at(data.points)]]
    unseen = np.cumsum(ballots * (samples_of(run) == 0)[..., None], axis=0)
    for index, (step, votes) in enumerate(zip(run.steps[:-1], unseen, strict=True)):
        assert step.model.oob_error == np.mean((votes.argmax(axis=1) != data.labels)[votes.any(axis=1)])
        assert_array_equal(step.model.predict_points(run.split.train), run.predict(data.points, index))


def test_more_trees_or_other_batches_leave_the_earlier_trees_alone(monkeypatch):
    data = blobs(0, 3)
    few = fit("forest", data, trees=8)
    monkeypatch.setattr(fast, "PAIRS_AT_ONCE", 600)
    many = fit("forest", data, trees=20)
    assert len({id(tree.child) for tree in many.model.trees}) == 7
    assert_array_equal(many.steps[7].model.scores(queries(data)), few.scores(queries(data)))
    assert_array_equal(frame_of(many, 7).style.faded, samples_of(few)[7] == 0)


@given(st.integers(0, 99), st.sampled_from([0, 9]), st.integers(1, 4), st.integers(1, 2), st.sampled_from([2, None]))
def test_the_fast_path_takes_the_plain_steps(seed, decimals, trees, features, depth):
    data = blobs(seed, 3, 30)
    data = data.changed(points=data.points.round(decimals))
    plain, quick = both_ways(ALGORITHM, data, {"trees": trees, "features": features, "max_depth": depth}, seed)
    assert quick.took_fast_path
    for ours, theirs in zip(plain.steps, quick.steps, strict=True):
        assert (ours.kind, ours.caption, ours.metrics) == (theirs.kind, theirs.caption, theirs.metrics)
        assert_array_equal(ours.model.drawn, theirs.model.drawn)
    assert_array_equal(plain.scores(queries(data)), quick.scores(queries(data)))
    assert_array_equal(plain.predict_rows(plain.split.train), quick.predict_rows(quick.split.train))
    axes = [np.linspace(-15, 15, 21)] * 2
    assert_array_equal(plain.field(*axes), quick.field(*axes))


def test_erasing_a_point_changes_the_vote_far_less_than_a_new_seed():
    data = blobs(0, 2)
    before = fit("forest", data).scores(queries(data))
    erased, reseeded = fit("forest", data.select(np.arange(1, 200))), fit("forest", data, seed=1)
    changes = [np.abs(run.scores(queries(data)) - before).mean() for run in (erased, reseeded)]
    assert changes[0] < changes[1] / 2


def test_there_is_no_out_of_bag_error_until_a_point_is_left_out():
    runs = [fit("forest", Dataset([[0, 0], [1, 1]], [0, 1]), trees=1, seed=seed) for seed in range(8)]
    assert {(samples_of(run).min(), run.summary["oob_error"]) for run in runs} == {(0, 1.0), (1, None)}


def test_the_probe_counts_every_tree():
    table = frame_of(fit("forest", blobs(1, 4), trees=30), 16).workings[0].lines[0]
    assert sum(int(row[1]) for row in table.rows) == 17


def test_trees_that_may_use_both_axes_are_more_alike():
    data = dataset("moons")
    votes = [fit("forest", data, features=features).scores(queries(data)) for features in (1, 2)]
    one_axis, both = (np.square(shares).sum(axis=1).mean() for shares in votes)
    assert both > one_axis + 0.03


def test_with_both_features_each_tree_is_the_decision_tree_of_its_sample():
    data = blobs(0, 3, 60)
    for run in both_ways(ALGORITHM, data, {"trees": 5, "features": 2}):
        for tree, times in zip(run.model.trees, samples_of(run), strict=True):
            alone = fit("tree", Dataset(data.points.repeat(times, axis=0), data.labels.repeat(times)))
            assert_array_equal(tree.predict(queries(data)), alone.predict(queries(data)))


@pytest.mark.parametrize("name", ["tree", "forest", "adaboost"])
def test_another_impurity_in_a_copy_changes_the_regions(name, tmp_path):
    data, file, fields = blobs(0, 3, 40), tmp_path / "mine.py", []
    for rule in ("(p**2).sum(axis=-1)", "p.max(axis=-1)"):
        file.write_text(source_of_copy(name, file).replace("(p**2).sum(axis=-1)", rule), "utf-8")
        fields.append(fit(load_plugin(file), data).field(*np.linspace(*np.sort(data.points, axis=0)[[0, -1]], 30).T))
    assert np.mean(fields[0].argmax(axis=2) != fields[1].argmax(axis=2)) > 0.01


def test_a_trees_sample_and_splits_are_those_on_paper():
    found = tables(fit("forest", SIX, trees=3), 2)
    assert column(found["sample"], "Drawn") == [1, 1, 1, 0, 2, 1]
    assert_rows(found["splits"], [
        ("Root", "x₂ ≤ 1.5", "[3, 0]", "[1, 2]", 2 / 9), ("N", "x₂ ≤ 2.5", "[0, 1]", "[1, 1]", 1 / 9),
        ("NN", "x₂ ≤ 3.5", "[1, 0]", "[0, 1]", 1 / 2),
    ])  # fmt: skip
    assert column(found["sample"], "Vote") == list("AABBAB")


@pytest.mark.parametrize("seed", range(2))
def test_the_out_of_bag_table_follows_from_the_samples_and_gives_the_error(seed):
    data = arbitrary(seed, 40)
    run, right = fit("forest", data, trees=5, seed=seed), np.zeros(40, int)
    for index, step in enumerate(run.steps[:-1]):
        sample, bag = (tables(run, index)[key] for key in ("sample", "out-of-bag"))
        right += [drawn == 0 and own == vote for *_, own, drawn, vote in sample.rows]
        assert column(bag, "Right") == right.tolist()
        assert np.mean([cell for cell in column(bag, "Wrong") if cell != ""]) == pytest.approx(step.model.oob_error)
