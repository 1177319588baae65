"""The right answers from support vector machines to sequences, each on its own stage's scene."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import multivariate_normal

import playground
from playground.algorithms.classify.mlp.fit import Network, forward, gradient
from playground.algorithms.classify.mlp.one_example import OneExample
from playground.algorithms.families.trees.table import joined
from playground.conformance.soundness import frame_of
from playground.engine.compute.run_cache import RunCache
from playground.engine.pane_edits import with_values
from playground.lessons.judging import Judge
from playground.lessons.questions import Answer
from playground.library.lessons import lesson

CIRCLE = np.c_[np.cos(turn := np.linspace(0, 2 * np.pi, 30)), np.sin(turn)]


def asking(name, key):
    return next(stage for stage in lesson(name).stages if stage.question and stage.question.id == key)


def fitted(scene, **params):
    runs = RunCache()
    runs.open(with_values(scene, 0, params))
    runs.finish()
    return runs.runs[0]


@cache
def run_of(name, key, **params):
    return fitted(asking(name, key).scene, **params)


def right(name, key):
    (text,) = (option.text for option in asking(name, key).question.options if option.right)
    return text


def accuracy(run, data=None):
    data = data or run.data
    return np.mean(run.predict(data.points) == data.labels)


def clicks(*places):
    return [[place] for place in places]


@pytest.mark.parametrize(
    ("name", "key", "fair", "mistaken"),
    [
        ("hulls", "widest", [[(1.2, -3), (-0.5, 3)]], [[(0, -3), (0, 3)]]),
        ("support-vectors", "which", clicks((-1.2, -0.2), (1.2, 2.2), (2.4, -1.4)), clicks((-1.2, -0.2), (1.2, 2.2))),
        ("support-vectors", "without", [[(0.5, -3), (0.7, 3)]], [[(1.4, -3.2), (-0.7, 3.2)]]),
        ("one-outlier", "deep", [[(1.2, -3), (-0.5, 3)]], [[(2.6, -3), (0.6, 3)]]),
        ("kernels", "ring", [2.1 * CIRCLE], [3 * CIRCLE]),
        ("trees", "first-cut", [[(-4, -0.8), (4, -0.7)]], [[(0, -3), (0, 3)]]),
        (
            "forests",
            "vote",
            [[(-2, -3), (-1.8, 0), (-1, 0.8), (0, 0), (1, -0.8), (2, 0), (2.7, 1.5), (4.5, 1.7)]],
            [[(-4.8, 0), (4.8, 0)]],
        ),
        ("boosting", "second-cut", [[(-4, 1), (4, 0.9)]], [[(-2.5, -3), (-2.5, 3)]]),
        (
            "gradient-boosting",
            "half",
            [[(-4.4, 0.8), (-3, 0.8), (-3, -0.7), (0, -0.7), (0, 0.8), (3, 0.8), (3, 0), (4.4, 0)]],
            [[(-4.4, 1.5), (-3, 1.5), (-3, -1.6), (0, -1.6), (0, 1.5), (3, 1.5), (3, -0.3), (4.4, -0.3)]],
        ),
        ("neural-network", "fence", [2 * CIRCLE], [[(0, -4), (0, 4)]]),
        ("supervised-or-not", "centres", clicks((-2.3, 0), (2.3, 0)), clicks((0, 1.4), (0, -1.1))),
        ("lloyd", "end", clicks((-2, -1), (0, 2.5), (2, -1.3)), clicks((-3.5, 2.5), (0, 2.5), (0, -1.3))),
        ("lloyd", "move", clicks((-2.8, 0), (0, 2.5), (0, -1.2)), clicks((-2.2, -1.2), (0, 2.6), (1.7, -1.3))),
        (
            "choosing-k",
            "elbow",
            clicks((-2.2, -1.2), (-1, 2.5), (1.3, -2.2), (2.2, 1)),
            clicks((-2.2, -1.2), (-1, 2.5), (1.3, -2.2)),
        ),
        ("medoids", "dragged", clicks((-3, -3), (2, -2)), clicks((-3, -3), (2, -3))),
        ("em", "means", clicks((-0.7, 0.7), (0.3, -0.8)), clicks((-2, 1.2), (0.8, -2))),
        ("density", "noise", clicks((-3.5, -2), (3.2, 2.3), (-0.2, 3)), clicks((-3.5, -2), (3.2, 2.3))),
    ],
)
def test_a_fair_sketch_passes_and_a_misconception_does_not(name, key, fair, mistaken):
    judge = Judge(asking(name, key))
    assert [judge.verdict(Answer(guess=guess)).right for guess in (fair, mistaken)] == [True, False]


@pytest.mark.parametrize(
    ("name", "key", "passing", "failing"),
    [
        ("soft-margin", "trade", (0.02, 0.06), (0.01, 0.1)),
        ("one-outlier", "give-up", (0.1, 1), (10,)),
        ("dropout", "narrow", (0.3, 0.6), (0.1,)),
        ("kernels", "width", (0.2, 4), (8,)),
        ("trees", "prune", (3,), (2, 4)),
        ("forests", "enough", (20,), (10,)),
        ("boosting", "all-right", (5,), (3, 4)),
        ("gradient-boosting", "stop", (2, 5), (1, 6)),
        ("density", "radius", (0.5, 0.6), (0.4, 0.7)),
        ("filtering", "noise", (0.3, 0.4), (0.1, 0.6)),
    ],
)
def test_a_goal_is_met_over_the_range_that_its_solution_names(name, key, passing, failing):
    judge = Judge(stage := asking(name, key))
    (setting,) = stage.question.allowed
    assert setting in stage.controls
    for value in (*passing, *failing):
        assert judge.verdict(Answer(scene=with_values(judge.start, 0, {setting: value}))).right == (value in passing)


def test_the_margin_is_two_over_the_norm():
    summary = run_of("hulls", "norm").summary
    assert summary["margin_width"] == pytest.approx(2 / np.hypot(*summary["coefficients"][1:]))
    assert "small" in right("hulls", "norm")


def test_only_a_newcomer_inside_the_margin_moves_the_boundary():
    scene, before = asking("support-vectors", "newcomer").scene, run_of("support-vectors", "newcomer")
    far, inside = (fitted(replace(scene, data=scene.data.added([place], 0))) for place in ((-30, 0), (-0.5, 0)))
    assert_allclose(far.summary["coefficients"], before.summary["coefficients"], atol=1e-6)
    assert before.predict([(-0.5, 0)]) == 0 and len(scene.data) in inside.summary["support"]
    assert inside.summary["margin_width"] < before.summary["margin_width"] - 0.5


def test_slack_under_one_is_on_the_right_side():
    run = run_of("soft-margin", "hinge")
    slack = 1 - (2 * run.data.labels - 1) * run.scores(run.data.points)[:, 1]
    assert ((slack > 0.1) & (slack < 1)).any()
    assert_array_equal(run.predict(run.data.points) == run.data.labels, slack < 1)


def primal(run, cost):
    slack = np.maximum(1 - (2 * run.data.labels - 1) * run.scores(run.data.points)[:, 1], 0)
    return np.square(run.summary["coefficients"][1:]).sum() / 2 + cost * slack.sum()


def test_one_stray_ruins_a_hard_margin_and_a_soft_one_pays_for_it():
    clean, sliver, soft, deep = (run_of("one-outlier", key) for key in ("stray", "give-up", "price", "growth"))
    assert sliver.summary["margin_width"] < 0.5 and accuracy(sliver) == 1
    assert (round(primal(clean, 0), 2), round(primal(sliver, 1), 1)) == (0.22, 8.9)
    for run in (soft, deep):
        assert_allclose(run.summary["coefficients"], clean.summary["coefficients"], atol=0.01)
    assert round(primal(soft, 1) - primal(soft, 0), 2) == 1.69 and primal(soft, 1000) > 1000
    assert round(primal(soft, 10), 1) == asking("one-outlier", "price").question.value
    assert primal(run_of("one-outlier", "price", C=10), 10) == pytest.approx(primal(sliver, 10), abs=0.05)
    w, moved = deep.summary["coefficients"][1:], deep.data.points[-1] - soft.data.points[-1]
    assert primal(deep, 1) - primal(soft, 1) == pytest.approx(w @ moved, abs=0.02)


def test_no_cost_mends_a_line_and_the_gaps_between_islands_go_to_the_outer_class():
    assert accuracy(run_of("kernels", "cure", C=1000)) < 0.8
    run = run_of("kernels", "islands")
    inner = run.data.points[run.data.labels == 0]
    gaps = [place for place in 0.8 * CIRCLE if np.hypot(*(inner - place).T).min() > 0.35]
    assert gaps and run.predict(gaps).all() and "outer" in right("kernels", "islands")


def test_the_gini_impurity_above_the_first_cut():
    run = run_of("trees", "gini")
    above = run.data.y > run.steps[1].model.nodes.threshold[0]
    counts = np.bincount(run.data.labels[above])
    assert counts.tolist() == [30, 10] and run.data.labels[~above].all()
    assert asking("trees", "gini").question.value == 1 - ((counts / 40) ** 2).sum()


def test_a_full_tree_fits_any_labels_and_does_worse_on_new_points():
    run = run_of("trees", "perfect")
    shuffled = run.data.changed(labels=np.random.default_rng(0).permutation(run.data.labels))
    assert accuracy(run) == accuracy(playground.fit("tree", shuffled)) == 1
    assert accuracy(run, playground.dataset("moons", size=1000, noise=0.7)) < 0.85


def test_a_bootstrap_leaves_out_a_third_and_random_features_make_trees_differ():
    one, both = (run_of("forests", "features", trees=30, features=features) for features in (1, 2))
    assert 1 / 3 < np.mean([step.model.drawn == 0 for step in one.steps[:-1]]) < 0.4
    fresh = playground.dataset("moons", size=500, noise=0.45, seed=1).points
    spreads = [joined(run.model.trees).votes(fresh).var(axis=1).mean() for run in (one, both)]
    assert spreads[0] > spreads[1]


def test_boosting_s_accuracy_dips_at_the_second_and_fourth_rounds():
    scores = [accuracy(run_of("boosting", "all-right", rounds=rounds)) for rounds in range(1, 6)]
    assert np.sign(np.diff(scores)).tolist() == [-1, 1, -1, 1]


def test_more_rounds_help_only_the_training_points():
    fresh = playground.dataset("sine", size=1000, noise=0.3, seed=1)
    few, many = (run_of("gradient-boosting", "more", rounds=rounds) for rounds in (8, 58))
    for data, most, least in ((few.data, 0.5, 0), (fresh, 2, 1)):
        before, after = (np.mean((run.predict(data.x) - data.y) ** 2) for run in (few, many))
        assert least < after / before < most


def test_a_network_s_parameters_are_counted():
    summary = run_of("neural-network", "count", layers=1, units=4, epochs=1).summary
    assert (
        sum(map(np.size, (*summary["weights"], *summary["biases"]))) == asking("neural-network", "count").question.value
    )


def test_the_example_s_values_and_gradients_are_those_quoted():
    network = run_of("backpropagation", "delta").steps[4].model
    example, weights = OneExample(network).at, network.layers[0]
    slopes, (hidden, output) = network.shape.unpack(example.gradient)
    quoted = [example.y.item(), output.item(), example.a[1][1, 0], weights[1][0, 1], hidden[1, 0]]
    assert_allclose(quoted, [1, -0.52, 0.76, -0.5, asking("backpropagation", "delta").question.value], atol=0.0051)
    assert slopes[1][0, 1] == pytest.approx(output.item() * example.a[1][1, 0])
    assert slopes[1][0, 1] < 0 and right("backpropagation", "direction") == "Up"


def test_zero_weights_never_move_and_equal_ones_move_together():
    for params in ({}, {"units": 12}, {"learning_rate": 3}):
        assert not any(map(np.any, run_of("backpropagation", "unstick", epochs=30, **params).summary["weights"]))
    run = run_of("backpropagation", "symmetry")
    shape = run.model.shape
    equal = Network(shape, np.full_like(run.model.theta, 0.5))
    z, a = forward(equal, shape.inputs(run.data.points))
    (first, second), _ = shape.unpack(gradient(equal, z, a, shape.targets(run.data.labels), 0, ()))
    assert accuracy(run) == 1 and first.all()
    assert_allclose(np.c_[first, second.T], np.tile([*first[0], second[0, 0]], (3, 1)))


def test_dropout_closes_the_gap_and_helps_on_fresh_points():
    runs = plain, dropped = run_of("dropout", "training"), run_of("dropout", "predicting")
    assert (len(plain.model.theta), len(plain.split.train)) == (205, 39)
    scores = [round(100 * accuracy(run, part)) for run in runs for part in (run.split.train, run.split.validation)]
    assert scores == [100, 80, 87, 90]
    fresh = playground.dataset("moons", size=2000, noise=0.7, seed=1)
    assert accuracy(dropped, fresh) > accuracy(plain, fresh) + 0.02
    assert_array_equal(dropped.scores(fresh.points), dropped.scores(fresh.points))


def test_kmeans_stops_with_each_centroid_at_the_mean_of_its_nearest_points():
    for run in (run_of("lloyd", "stopped"), run_of("local-minimum", "trap")):
        points, centres = run.data.points, run.summary["centres"]
        nearest = np.linalg.norm(points[:, None] - centres, axis=2).argmin(axis=1)
        assert_allclose(centres, [points[nearest == group].mean(axis=0) for group in range(3)])


def test_a_centroid_for_each_point_leaves_no_cost():
    stage = asking("choosing-k", "every")
    points = stage.scene.data.points
    assert len(np.unique(points, axis=0)) == 60
    run = playground.fit("kmeans", playground.Dataset(points[:20]), k=20, init="kmeans++")
    assert run.summary["inertia"] == stage.question.value


def test_responsibilities_are_posteriors_and_neither_run_of_em_ever_falls():
    run = run_of("em", "between")
    start = run.steps[0].model
    densities = np.array(
        [multivariate_normal(*each).pdf(run.data.points) for each in zip(start.mu, start.Sigma, strict=True)]
    )
    assert_allclose(frame_of(run, 1).style.blend, (densities / densities.sum(axis=0)).T)
    for each in (run, run_of("em", "escape")):
        assert (np.diff([step.metrics["likelihood"] for step in each.steps]) >= 0).all()


def test_a_stricter_core_only_adds_noise():
    loose, strict = (set(run_of("density", "stricter", min_points=count).summary["noise"]) for count in (5, 7))
    assert loose < strict


def test_two_moves_of_the_chain_and_mixtures_of_its_two_sides():
    run = run_of("chains", "two-moves")
    assert run.steps[2].model.distribution[2] == pytest.approx(asking("chains", "two-moves").question.value)
    cut = lesson("chains").stages[3].scene
    for share in (0.2, 0.7):
        summary = fitted(cut, start=(share, 0, 0, 1 - share)).summary
        assert_allclose(summary["stationary"] @ summary["transitions"], summary["stationary"])
        assert summary["stationary"][:2].sum() == pytest.approx(share)


def test_the_filter_s_prediction_and_the_odds_that_a_reading_gives():
    question, run = asking("filtering", "predict").question, run_of("filtering", "predict")
    beliefs = run.summary["filtered"]
    predicted = beliefs[4] @ run.summary["transitions"]
    assert predicted[0] == pytest.approx(question.value, abs=question.tolerance)
    assert run.data.y[5] == run.data.y[:6].max() == -0.6
    assert round(np.divide(*beliefs[5]) / np.divide(*predicted)) == 3


def test_viterbi_leaves_smoothing_s_likeliest_state_and_hindsight_needs_memory():
    summary = run_of("hindsight", "agree").summary
    assert (summary["viterbi"] != summary["smoothed"].argmax(axis=1)).any()
    summary = run_of("hindsight", "memory").summary
    assert_allclose(summary["smoothed"], summary["filtered"])


def test_every_stump_is_far_better_than_a_coin():
    run = run_of("boosting", "coin")
    errors = [step.model.w[step.model.missed].sum() for step in run.steps[:-1:2]]
    assert len(errors) == 5 and max(errors) < 0.2


def test_em_ends_with_its_two_runs_side_by_side():
    assert [pane.params for pane in asking("em", "promise").scene.panes] == [
        asking("em", key).scene.panes[0].params for key in ("between", "escape")
    ]


def test_no_missing_label_betrays_the_noise():
    assert (asking("density", "noise").scene.data.labels >= 0).all()
