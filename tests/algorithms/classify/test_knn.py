from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import make_blobs, make_moons
from sklearn.neighbors import KNeighborsClassifier

from playground import CannotFit, Dataset, dataset, fit
from playground.algorithms.classify.knn import ALGORITHM, dragging
from playground.algorithms.classify.knn.curse import curse_of_dimension
from playground.algorithms.classify.knn.fast import NORMS, indexed
from playground.algorithms.classify.knn.fit import Neighbours
from playground.conformance.soundness import frame_of
from playground.core import Bounds, grid_points, point_normals
from playground.engine.compose import SampleGrid, compose_pane, view_of
from playground.engine.evaluation.scoring import error
from tests.algorithms.both_ways import both_ways
from tests.algorithms.families.worked_classes import assert_cells, column, random_classes, tables_at

METRICS = list(NORMS)


def blobs(seed=0, size=120):
    return Dataset(*make_blobs(size, centers=4, cluster_std=3, random_state=seed))


def probed(run, at):
    return compose_pane(run, view_of(run, 0, SampleGrid(Bounds.around(run.data.points), cell=50), ()), at)


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize(("seed", "k"), [(0, 1), (1, 4), (2, 15), (3, 61), (4, 120)])
@pytest.mark.parametrize("metric", METRICS)
def test_matches_scikit_learn(metric, seed, k, weights):
    data = blobs(seed)
    queries = np.r_[blobs(seed, 150).points + 0.1, data.points]
    run = fit("knn", data, k=k, metric=metric, weights=weights)
    reference = KNeighborsClassifier(k, metric=metric, weights=weights).fit(data.points, data.labels)
    assert_allclose(run.scores(queries), reference.predict_proba(queries), atol=1e-5)
    assert_array_equal(run.predict(queries), reference.predict(queries))


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    size=st.integers(8, 90),
    k=st.integers(1, 60),
    metric=st.sampled_from(METRICS),
    weights=st.sampled_from(["uniform", "distance"]),
    hidden=st.sampled_from([0, 1, 7]),
    seed=st.integers(0, 99),
)
def test_the_fast_path_takes_the_plain_vote(size, k, metric, weights, hidden, seed):
    data, queries = blobs(seed, size), blobs(seed, 60).points + 0.1
    values = {"k": min(k, size), "metric": metric, "weights": weights, "noise_dimensions": hidden}
    plain, fast = both_ways(ALGORITHM, data, values, seed)
    assert fast.took_fast_path and plain.summary == fast.summary
    assert [step.kind for step in plain.steps] == [step.kind for step in fast.steps]
    assert_allclose(fast.scores(queries), plain.scores(queries), atol=1e-9)
    assert_allclose(fast.model.score_points(data), plain.model.score_points(data), atol=1e-9)
    assert_array_equal(fast.predict_rows(data), plain.predict_rows(data))


def test_an_edited_model_is_never_given_the_quicker_search():
    class Edited(Neighbours):
        pass

    edited = Edited(**vars(fit("knn", blobs()).model))
    assert indexed(edited) is edited


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(
    "values", [{"k": 1}, {}, {"k": 30, "weights": "distance"}, {"k": 300}, {"noise_dimensions": 2}]
)
def test_a_drag_reuses_only_the_votes_that_still_hold(metric, values):
    data, rng, model = blobs(size=300), np.random.default_rng(0), None
    params, axis = fit("knn", data, metric=metric, **values).params, np.linspace(-15, 15, 30)
    for move, moved in enumerate([0, 1, 1, 0, 3, 40, 1, 1, 1]):
        points, labels, positions = data.points.copy(), data.labels.copy(), grid_points(axis, axis)[move:]
        points[rng.choice(300, moved)] = rng.uniform(-15, 15, (moved, 2))
        labels[:20] = labels[:20] * (move != 7)
        data, params = data.changed(points=points, labels=labels), replace(params, k=2) if move == 8 else params
        *_, dragged = dragging.fit(data, params, np.random.default_rng(1), model)
        *_, plain = ALGORITHM.fit(data, params, np.random.default_rng(1))
        model = dragged.model
        assert model.accuracy == plain.model.accuracy
        assert_array_equal(model.predict_points(data), plain.model.predict_points(data))
        assert_allclose(model.scores(positions), plain.model.scores(positions), atol=1e-8)
        if move == 2 and not values:
            assert len(model.standing.places) > len(positions) / 2


def test_leave_one_out_accuracy_is_that_of_refitting_without_each_point():
    data = blobs(size=40)
    right = [
        fit("knn", data.select(data.ids != row)).predict(data.points[row])[0] == data.labels[row] for row in range(40)
    ]
    assert fit("knn", data).summary["leave_one_out_accuracy"] == np.mean(right)


@pytest.mark.parametrize("values", [{"k": 1}, {}, {"k": 20, "weights": "distance"}, {"metric": "chebyshev"}, {"k": 41}])
def test_the_fast_field_agrees_with_the_plain_one(values):
    run, xs, ys = fit("knn", blobs(size=400), **values), np.linspace(-12, 12, 360), np.linspace(-10, 14, 181)
    field, scores = run.field(xs, ys).reshape(-1, 4), run.scores(grid_points(xs, ys))
    assert np.mean(field.argmax(axis=1) == scores.argmax(axis=1)) > 0.999
    assert np.abs(field - scores).mean() < 0.01


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize(("metric", "hidden"), [("euclidean", 3), ("manhattan", 0), ("chebyshev", 0)])
def test_an_unordered_vote_equals_the_ordered_one_even_among_duplicates(metric, hidden, weights):
    data = blobs().changed(points=np.round(blobs().points / 3) + 1e8)
    model = indexed(fit("knn", data, k=40, metric=metric, weights=weights, noise_dimensions=hidden).model)
    positions = 1e8 + grid_points(np.arange(-5, 5, 0.25), np.arange(-5, 5, 0.25))
    votes = model.votes(*model.nearest(model.space.of_positions(positions), 40))
    assert_allclose(model.scores(positions), votes / votes.sum(axis=1, keepdims=True), atol=1e-9)


def test_a_large_vote_that_is_nearly_tied_all_over_is_still_followed():
    run, axis = fit("knn", dataset("xor", size=200, noise=0.6, classes=3), k=100), np.linspace(-8, 8, 400)
    winners = run.field(axis, axis)[1::5, 3::5].argmax(axis=2)
    assert np.mean(winners.ravel() == run.predict(grid_points(axis[3::5], axis[1::5]))) >= 0.998


def test_a_tiny_island_is_found():
    ring = 0.05 * np.c_[np.cos(np.arange(7)), np.sin(np.arange(7))]
    run, axis = fit("knn", Dataset([(0, 0), *ring], "BAAAAAAA"), k=1), np.arange(-203, 309) / 100
    assert run.field(axis, axis)[203, 203, 1] == 1


def test_a_tie_over_a_whole_area_is_settled_one_way():
    run = fit("knn", Dataset([(0.1, 0.7), (0.7, 0.1)], "AB"), k=1, metric="manhattan")
    assert len(set(run.predict(np.random.default_rng(0).uniform(1, 5, (500, 2))))) == 1


@pytest.mark.parametrize("metric", METRICS)
def test_noise_dimensions_are_ordinary_coordinates_that_go_by_id(metric):
    run = fit("knn", blobs(), metric=metric, noise_dimensions=6, test_share=0.3)
    space, train, test = run.model.space, run.split.train, run.split.test

    def widened(part):
        return np.c_[part.points, space.noise_deviation * point_normals(part.ids, np.random.default_rng(space.seed), 6)]

    reference = KNeighborsClassifier(metric=metric).fit(widened(train), train.labels)
    for part in (train, test, test.select(np.arange(len(test))[::-2])):
        assert_array_equal(run.model.predict_points(part), reference.predict(widened(part)))
        assert_allclose(run.model.score_points(part), reference.predict_proba(widened(part)))
    assert_allclose(run.scores(test.points), reference.predict_proba(np.c_[test.points, np.zeros((len(test), 6))]))


def test_noise_raises_the_test_error_but_each_point_is_still_its_own_nearest():
    data = Dataset(*make_moons(300, noise=0.1, random_state=0))
    clean, noisy = (fit("knn", data, k=1, noise_dimensions=hidden, test_share=0.4) for hidden in (0, 40))
    assert error(noisy, noisy.split.train) == 0
    assert error(clean, clean.split.test) < 0.03 and error(noisy, noisy.split.test) > 0.25


def test_the_curse_chart_passes_through_the_current_fit():
    run = fit("knn", blobs(), noise_dimensions=7)
    *_, chart = curse_of_dimension(run.split.train, run.params, np.random.default_rng(0))
    assert_allclose(chart.marks[1].xy, [[7, 100 * (1 - run.summary["leave_one_out_accuracy"])]])


@pytest.mark.parametrize(("metric", "radius"), [("euclidean", 5), ("manhattan", 7), ("chebyshev", 4)])
def test_the_probe_reaches_the_last_neighbour_and_counts_the_votes(metric, radius):
    frame = probed(fit("knn", Dataset([(1, 0), (0, -2), (3, 4), (9, 9)], "ABBA"), k=3, metric=metric), (0, 0))
    (reach,) = (mark for mark in frame.marks if getattr(mark, "role", "") == "dashed")
    assert_allclose(np.linalg.norm(reach.xy, NORMS[metric], axis=1), radius)
    *_, tally, verdict = frame.workings[0].lines
    assert_cells(tally, [("A", 1, 1 / 3), ("B", 2, 2 / 3)])
    assert verdict == "B wins the vote."


def test_the_probe_gives_weights_in_axis_units_and_owns_up_to_a_tie():
    data = Dataset([(10, 0), (0, 40)], "BA")
    assert_cells(
        tables_at(fit("knn", data, k=2, weights="distance"), (0, 0))["votes"], [("A", 0.025, 0.2), ("B", 0.1, 0.8)]
    )
    assert frame_of(fit("knn", data, k=2)).workings[0].lines[-1] == "A tie, which goes to the class listed first: A."


def test_four_points_are_worked_as_on_paper():
    run = fit("knn", Dataset([(3, 4), (9, 12), (1, 0), (0, -2)], "BAAB", names="PQRS"), k=3)
    tables = tables_at(run, (0, 0))
    rows = [
        ("R", 1, 0, "A", 1, 1, 1),
        ("S", 0, -2, "B", 4, 2, 1),
        ("P", 3, 4, "B", 25, 5, 1),
        ("Q", 9, 12, "A", 225, 15, 0),
    ]
    assert_cells(tables["distances"], rows)
    assert list(tables["distances"].points) == [2, 3, 0, 1]
    assert tables["leave-one-out"].rows[0] == ("P", "B", "R, S, Q", 2, 1, "A")


@pytest.mark.parametrize(("seed", "size", "hidden"), [(0, 30, 0), (1, 30, 3), (2, 400, 0), (3, 400, 2)])
@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_the_tables_agree_with_the_model(seed, size, hidden, weights):
    data = random_classes(seed, 2 + seed, size)
    run = fit("knn", data, k=4 + seed, metric=METRICS[seed % 3], weights=weights, noise_dimensions=hidden)
    tables = tables_at(run, at := data.points.mean(axis=0))
    d, names, votes = (np.array(column(tables["distances"], heading)) for heading in ("d", "Class", "Vote"))
    assert len(d) == size and (np.diff(d) >= 0).all()
    assert_allclose([votes[names == name].sum() / votes.sum() for name in data.classes], run.scores([at])[0])
    assert tables["leave-one-out"].total[-1] / size == pytest.approx(run.summary["leave_one_out_accuracy"])


@pytest.mark.parametrize("size", [2, 3, 4])
def test_too_few_points_get_a_mend_that_works(size):
    data = blobs(size=size)
    with pytest.raises(CannotFit, match="lower k") as refusal:
        fit("knn", data)
    assert_array_equal(fit("knn", data, **refusal.value.mend.params).predict(data.points), data.labels)
