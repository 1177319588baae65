import itertools
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog
from sklearn.datasets import make_blobs, make_moons
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

from playground import CannotFit, Dataset, fit, load_plugin
from playground.algorithms.classify.svm.picture import largest_alpha
from playground.algorithms.families.smo import gram, interior_point
from playground.algorithms.families.smo.fit import TOLERANCE
from playground.conformance.soundness import frame_of
from playground.core import Points, Table, grid_points, registry
from playground.plugins.copies import source_of_copy
from tests.algorithms.both_ways import both_ways
from tests.algorithms.families.paper import assert_cells, by_equation, column, matrix, tables_at
from tests.algorithms.families.smo_steps import assert_same_smo_steps

KERNELS = {
    "linear": ({"kernel": "linear"}, {"kernel": "linear"}),
    "cubic": ({"kernel": "polynomial", "degree": 3}, {"kernel": "poly", "degree": 3, "gamma": 1, "coef0": 1}),
    "rbf": ({"kernel": "rbf", "sigma": 0.5}, {"kernel": "rbf", "gamma": 2}),
}
BLACKBOARD = Dataset([(0, 0), (-1, -2), (2, 2), (4, 3)], "AABB")


def moons(seed=0, size=80):
    return Dataset(*make_moons(size, noise=0.3, random_state=seed))


def marks(frame, legend):
    return [mark for mark in frame.marks if mark.legend == legend]


def margins(run):
    return (2 * run.data.labels - 1) * run.scores(run.data.points)[:, 1]


@pytest.mark.parametrize(("seed", "cost"), [(0, 0.05), (1, 1), (2, 100)])
@pytest.mark.parametrize("kernel", KERNELS)
def test_matches_scikit_learn(kernel, seed, cost):
    data, (ours, theirs) = moons(seed), KERNELS[kernel]
    run, reference = fit("svm", data, C=cost, **ours), SVC(C=cost, tol=1e-7, **theirs).fit(data.points, data.labels)
    assert run.summary["converged"]
    assert_allclose(run.scores(data.points)[:, 1], reference.decision_function(data.points), atol=5e-3, rtol=2e-3)
    assert_array_equal(run.summary["support"], np.sort(reference.support_))
    assert run.summary["intercept"] == pytest.approx(reference.intercept_[0], abs=5e-3)


@pytest.mark.parametrize("kernel", KERNELS)
def test_more_classes_go_each_against_the_rest(kernel):
    points, labels = make_blobs(80, centers=[(-1, 0), (0, 1), (1, 0), (0, -1)], cluster_std=0.5, random_state=3)
    ours, theirs = KERNELS[kernel]
    run = fit("svm", Dataset(points, labels), **ours)
    reference = OneVsRestClassifier(SVC(tol=1e-7, **theirs)).fit(points, labels)
    assert_allclose(run.scores(points), reference.decision_function(points), atol=5e-3, rtol=2e-3)
    xs, ys = np.linspace(-2, 3, 17), np.linspace(-3, 2, 11)
    assert_allclose(run.field(xs, ys).reshape(-1, 4), run.scores(grid_points(xs, ys)), atol=1e-9)


def test_blackboard_example():
    run = fit("svm", BLACKBOARD, kernel="linear", C=1000)
    assert_array_equal(run.summary["support"], [0, 2])
    assert_allclose(run.summary["alpha"], [0.25, 0.25])
    assert_allclose(run.summary["coefficients"], [-1, 0.5, 0.5])
    assert run.summary["margin_width"] == pytest.approx(8**0.5)


def test_the_shortest_segment_may_end_on_an_edge_and_needs_a_hard_margin():
    data = Dataset([(0, -1), (0, 3), (-2, 0), (2, 0), (4, 1)], "AAABB")
    (segment,) = marks(frame_of(fit("svm", data, kernel="linear", C=1000)), "Shortest segment")
    assert_allclose(segment.xy, [(0, 0), (2, 0)], atol=1e-9)
    hulls = [mark for mark in frame_of(fit("svm", data, kernel="linear", C=1000)).marks if mark.layer == "convex-hulls"]
    assert not any(isinstance(mark, Points) for mark in hulls), "a mark on a support vector would hide its class"
    assert not marks(frame_of(fit("svm", data, kernel="linear", C=0.1)), "Shortest segment")


@pytest.mark.parametrize(("scale", "shift", "cost"), [(1, 0, 1e4), (1e8, 0, 1), (1, 1e8, 1e6)])
def test_ill_conditioned_problems_reach_the_least_slack(scale, shift, cost):
    data = moons(size=200)
    run = fit("svm", data.changed(points=data.points * scale + shift), kernel="linear", C=cost)
    # With so large a C, the problem is all but a linear programme.
    signed = (2 * data.labels - 1)[:, None] * np.c_[data.points, np.ones(200)]
    bounds = [(None, None)] * 3 + [(0, None)] * 200
    best = linprog(np.r_[0, 0, 0, np.ones(200)], -np.c_[signed, np.eye(200)], -np.ones(200), bounds=bounds)
    assert run.summary["converged"] and run.model.machines[0].newton
    assert np.maximum(1 - margins(run), 0).sum() == pytest.approx(best.fun, rel=1e-5)


@pytest.mark.parametrize("values", [{"C": 1e4}, {"kernel": "polynomial", "degree": 6, "C": 100}])
def test_the_newton_finish_meets_the_optimality_conditions(values):
    run = fit("svm", moons(size=150), **values)
    alpha, margin = np.zeros(150), margins(run)
    alpha[run.summary["support"]] = run.summary["alpha"]
    assert run.model.machines[0].newton
    assert margin[alpha < values["C"]].min() > 0.999 and margin[alpha > 0].max() < 1.001
    assert abs(alpha @ (2 * run.data.labels - 1)) < 1e-6 * values["C"]


def test_a_tiny_cost_still_finds_the_right_direction():
    data = moons().select(np.r_[:50, np.flatnonzero(moons().labels[50:]) + 50])
    reference = SVC(kernel="linear", C=1e-5, tol=1e-12).fit(data.points, data.labels)
    assert_allclose(
        fit("svm", data, kernel="linear", C=1e-5).summary["coefficients"][1:], reference.coef_[0], rtol=0.01
    )


def test_where_no_line_helps_there_is_no_margin():
    run = fit("svm", Dataset([(0.1, 0.1), (1.3, 1.3), (0.1, 1.3), (1.3, 0.1)], "AABB"), kernel="linear")
    assert run.summary["margin_width"] == np.inf
    assert not marks(frame_of(run), "Margin")


def test_an_unfinished_fit_says_so(monkeypatch):
    monkeypatch.setattr(gram, "MAX_STEPS", 20)
    monkeypatch.setattr(interior_point, "MAX_STEPS", 2)
    run = fit("svm", moons())
    assert run.summary["converged"] is False
    assert run.steps[-1].caption.startswith("Not converged")


def test_each_step_moves_one_pair_and_raises_the_dual():
    run = fit("svm", moons(), C=10)
    for before, after in itertools.pairwise(run.steps[:40]):
        assert after.metrics["dual"] > before.metrics["dual"]
        assert np.count_nonzero(largest_alpha(after.model) != largest_alpha(before.model)) == 2


def test_only_the_support_vectors_matter():
    data = moons()
    run = fit("svm", data, C=10, sigma=0.6)
    kept = fit("svm", data.select(run.summary["support"]), C=10, sigma=0.6)
    assert_allclose(kept.scores(data.points), run.scores(data.points), atol=TOLERANCE)


def test_support_counts_the_rows_that_were_left_out():
    data = Dataset([(9, 9), *BLACKBOARD.points], [None, *"AABB"])
    assert_array_equal(fit("svm", data, kernel="linear", C=1000).summary["support"], [1, 3])


@pytest.mark.parametrize(("kernel", "error"), [("linear", 1e-9), ("rbf", 0.1)])
def test_slack_runs_from_a_boxed_point_to_its_own_margin(kernel, error):
    run = fit("svm", moons(), kernel=kernel)
    frame = frame_of(run)
    boxed = {tuple(point) for point in marks(frame, "Support, α = C")[0].xy}
    lines = marks(frame, "Slack ξ/‖w‖" if kernel == "linear" else "Way to the margin")
    assert len(lines) == 2
    for mark in lines:
        assert {tuple(point) for point in mark.xy[:, 0]} <= boxed
        assert_allclose(run.scores(mark.xy[:, 1])[:, mark.group], 1, atol=error)


def test_the_probe_lists_the_terms_of_the_sum():
    run = fit("svm", Dataset([(0, 0), (1, 0)], "AB"), sigma=1, C=100)
    (table,) = (line for line in frame_of(run).workings[0].lines if isinstance(line, Table))
    assert_allclose(column(table, "αy"), np.array([-1, 1]) / (1 - np.exp(-0.5)))


def test_powers_that_rounding_would_ruin_are_refused_with_a_mend():
    data = moons().changed(points=moons().points + 1e8)
    with pytest.raises(CannotFit, match="Standardise") as refusal:
        fit("svm", data, kernel="polynomial")
    assert fit("svm", refusal.value.mend.edit(data, None), kernel="polynomial").summary["converged"]


def test_the_opening_example_does_not_wait_for_scipy():
    script = (
        "import sys, playground; from playground.conformance.soundness import frame_of;"
        "frame_of(playground.fit('svm', playground.dataset('moons'), C=1000)); sys.exit('scipy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_the_margins_width_is_written_on_the_boundary():
    run = fit("svm", BLACKBOARD, kernel="linear", C=1000)
    (label,) = (mark for mark in frame_of(run).marks if mark.layer == "margin-width")
    assert label.text == "Width 2.83"
    assert_allclose(run.scores([label.xy]), 0, atol=1e-9)


def test_no_class_has_a_region_before_the_first_step():
    assert not any(mark.layer == "regions" for mark in frame_of(fit("svm", BLACKBOARD), 0).marks)


def test_a_degree_too_high_for_the_coordinates_is_blamed():
    data = moons(size=40).changed(points=moons(size=40).points * 1e4)
    with pytest.raises(CannotFit, match="or lower the degree"):
        fit("svm", data, kernel="polynomial", degree=8)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(8, 60), st.integers(2, 4), st.sampled_from(list(KERNELS)), st.sampled_from([0.01, 1, 1e4]))
def test_the_fast_field_is_the_plain_scores_at_any_step(size, classes, kernel, cost):
    run = fit("svm", Dataset(moons(size, size).points, np.arange(size) % classes), C=cost, **KERNELS[kernel][0])
    xs, ys = np.linspace(-2, 3, 7), np.linspace(-3, 2, 5)
    for step in (*run.steps[::40], run.steps[-1]):
        plain = step.model.scores(grid_points(xs, ys))
        assert_allclose(run.field_of(step.model, xs, ys).reshape(plain.shape), plain, atol=1e-8)


@settings(max_examples=12, deadline=None, derandomize=True)
@given(st.integers(8, 60), st.integers(2, 3), st.sampled_from(list(KERNELS)), st.sampled_from([0.01, 1, 1e4]))
def test_the_fast_fit_takes_the_plain_steps(size, classes, kernel, cost):
    data = Dataset(moons(size, size).points, np.arange(size) % classes)
    plain, fast = both_ways(registry.find("svm"), data, {"C": cost, **KERNELS[kernel][0]})
    assert_same_smo_steps(plain, fast)


@pytest.mark.parametrize(("sigma", "cost", "shift"), [(0.5, 1, 0), (0.2, 0.1, 1e8), (1, 100, 0)])
def test_the_fast_fit_of_many_points_some_repeated_reaches_the_plain_optimum(sigma, cost, shift, monkeypatch):
    data = moons(size=500).select(np.r_[:500, :20])
    data = Dataset(data.points + shift, data.labels)
    fast = fit("svm", data, C=cost, sigma=sigma)
    # Nothing polishes the plain answer, so only a finer tolerance brings it as near to the optimum.
    monkeypatch.setattr("playground.algorithms.families.smo.fit.TOLERANCE", 1e-4)
    plain, _ = both_ways(registry.find("svm"), data, {"C": cost, "sigma": sigma})
    assert fast.summary["converged"] and fast.took_fast_path and not plain.took_fast_path
    assert_allclose(fast.scores(data.points), plain.scores(data.points), atol=5e-3)


@pytest.mark.parametrize("kernel", KERNELS)
def test_the_plain_fit_has_the_fast_fits_answer_and_facts(kernel):
    plain, fast = both_ways(registry.find("svm"), moons(), {"C": 0.3, **KERNELS[kernel][0]})
    assert plain.summary["converged"] and plain.summary.keys() == fast.summary.keys()
    for key, value in fast.summary.items():
        assert_allclose(plain.summary[key], value, atol=0.01)
    assert_allclose(*([fact.number or 0 for fact in frame_of(run).facts] for run in (plain, fast)), rtol=5e-3)


def test_a_copy_that_chooses_its_pairs_at_random_takes_other_steps_to_the_same_optimum(tmp_path):
    text = source_of_copy("svm", file := tmp_path / "mine.py")
    text = text.replace("= worst_pair(m)", "= RNG.choice(len(m.y), 2, replace=False)")
    file.write_text(text + "RNG = np.random.default_rng(0)\n", "utf-8")
    data = moons(size=12)
    mine, theirs = fit(load_plugin(file), data), fit("svm", data)
    rings = [
        [mark.xy.tolist() for mark in frame_of(run, 3).marks if getattr(mark, "role", "") == "active"]
        for run in (mine, theirs)
    ]
    assert rings[0] != rings[1] and mine.steps[-1].iteration > theirs.steps[-1].iteration
    assert np.diff([step.metrics["dual"] for step in mine.steps]).min() > -1e-12
    assert mine.summary["converged"]
    assert_allclose(mine.scores(data.points), theirs.scores(data.points), atol=5e-3)


def test_a_slack_line_is_as_long_as_its_legend_says():
    run = fit("svm", moons(), kernel="linear")
    slack, norm = 1 - margins(run), np.hypot(*run.summary["coefficients"][1:])
    for mark in marks(frame_of(run), "Slack ξ/‖w‖"):
        own = slack[(run.data.labels == mark.group) & (slack > TOLERANCE)]
        assert_allclose(np.hypot(*(mark.xy[:, 1] - mark.xy[:, 0]).T), own / norm)
    assert abs(norm - 1) > 0.2


@pytest.mark.parametrize("cost", [0.1, 10])
@pytest.mark.parametrize("kernel", KERNELS)
def test_the_primal_objective_comes_down_to_meet_the_dual(kernel, cost):
    run = fit("svm", moons(), C=cost, **KERNELS[kernel][0])
    early, last = (
        next(fact.number for fact in frame_of(run, index).facts if fact.id == "primal-objective")
        for index in (2, len(run.steps) - 1)
    )
    assert early > last == pytest.approx(run.summary["dual_objective"], rel=2e-3)


def test_the_tables_of_a_worked_example():
    run = fit("svm", Dataset([(1, 1), (0, 0), (3, 3), (5, 4)], "AABB"), kernel="linear", C=1000)
    first, last = tables_at(run, 1), tables_at(run)
    assert_cells(first["pair"], ("3", "i", 1, -1, 0, 0.25), ("1", "j", -1, 1, 0, 0.25))
    assert_cells(first["move"], (2, 8, 0.25, 0.25))
    assert_cells(
        last["multipliers"],
        (1, -1, 0.25, -1, 1, 0), (2, -1, 0, -2, 2, 0), (3, 1, 0.25, 1, 1, 0), (4, 1, 0, 2.5, 2.5, 0),
    )  # fmt: skip
    assert_cells(last["weights"], (1, 1, 1, -0.25, -0.25, -0.25), (3, 3, 3, 0.25, 0.75, 0.75))
    assert_cells(last["margin"], (0.5, 0.5, -2, 0.5**0.5, 8**0.5))
    assert_cells(last["dual"], (-2, 0.5, 0.25, 0.25))
    assert_cells(last["kernel"], (1, 2, 0, 6, 9), (2, 0, 0, 0, 0), (3, 6, 0, 18, 27), (4, 9, 0, 27, 41))
    assert frame_of(run).equation == "f(x) = 0.5x₁ + 0.5x₂ − 2"


@pytest.mark.parametrize(
    ("points", "labels", "values", "alpha"),
    [
        ([(0, 0), (2, 2), (2, 0), (3, 0)], "AABB", {"kernel": "linear"}, [0.5, 0.5, 1, 0]),
        ([(3, 3), (4, 3), (1, 1)], "BBA", {"kernel": "linear"}, [0.25, 0, 0.25]),
        ([(1, 2), (2, 3), (3, 3), (2, 1), (3, 2)], "BBBAA", {"kernel": "linear"}, [0.5, 0, 2, 0, 2.5]),
        ([(1, 1), (-1, -1), (1, -1), (-1, 1)], "AABB", {"kernel": "polynomial"}, [1 / 8] * 4),
    ],
)
def test_textbook_multipliers_are_exact(points, labels, values, alpha):
    run = fit("svm", Dataset(points, labels), C=1000, **values)
    assert_allclose(column(tables_at(run)["multipliers"], "α"), alpha, rtol=1e-9)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("kernel", KERNELS)
def test_each_table_follows_from_the_last_by_its_rule(kernel, classes):
    data = Dataset(np.random.default_rng(classes).normal(size=(8, 2)), np.arange(8) % classes)
    suffix = "-2" * (classes > 2)
    for run in both_ways(registry.find("svm"), data, {"C": 3, **KERNELS[kernel][0]}):
        before, after = tables_at(run, 1), tables_at(run, 2)
        y, alpha, values, _, slack = matrix(after["multipliers" + suffix]).T
        K, b = matrix(after["kernel"]), after["dual" + suffix].rows[0][0]
        assert_allclose([K @ (alpha * y) + b, run.steps[2].model.scores(data.points)[:, 1]], [values] * 2, atol=1e-7)
        assert_allclose(slack, np.maximum(1 - y * values, 0), atol=1e-7)
        i, j = pair = list(after["multipliers" + suffix].active)
        _, old, old_values, *_ = matrix(before["multipliers" + suffix]).T
        assert_allclose(matrix(after["pair" + suffix], 2), np.c_[y, old_values - y, old, alpha][pair], atol=1e-7)
        assert after["move" + suffix].rows[0][1] == pytest.approx(K[i, i] + K[j, j] - 2 * K[i, j])


@pytest.mark.parametrize("standardise", [False, True])
@pytest.mark.parametrize(("kernel", "shift"), [("linear", 0), ("linear", 2000), ("polynomial", 1)])
def test_the_equation_is_true_in_axis_units(kernel, shift, standardise):
    data = moons().changed(points=moons().points * [3, 2] + shift)
    run = fit("svm", data, kernel=kernel, standardise=standardise)
    assert_allclose(by_equation(run, u=data.x, v=data.y), run.scores(data.points)[:, 1], atol=0.05)


def surface_of(run, step):
    (chart,) = (each for each in frame_of(run, step).charts if each.id == "surface")
    solid = {type(mark).__name__: mark.xy for mark in chart.marks if np.shape(getattr(mark, "xy", [0]))[-1] == 3}
    return chart.title, solid


@pytest.mark.parametrize("step", [1, 5, -1])
@pytest.mark.parametrize("shift", [0, 3])
def test_the_lifts_plane_separates_the_points_as_the_machine_does(shift, step):
    run = fit("svm", data := moons().changed(points=moons().points + shift), kernel="polynomial")
    title, solid = surface_of(run, step)
    corner, cut = solid["Areas"][0], solid["Lines"][np.isfinite(solid["Lines"][:, 0])]
    normal = np.linalg.svd(solid["Areas"] - corner)[2][2]
    heights, values = (solid["Points"] - corner) @ normal, run.steps[step].model.scores(data.points)[:, 1]
    assert title.startswith("Lifted")
    assert_allclose(heights * (heights @ values) / (heights @ heights), values, atol=1e-6)
    assert_allclose((cut - corner) @ normal, 0, atol=2e-3)


@pytest.mark.parametrize(("classes", "words"), [(2, "decision function"), (3, "largest f")])
def test_any_other_surface_is_the_score_and_says_so(classes, words):
    run = fit("svm", data := Dataset(moons().points, np.arange(80) % classes))
    (title, solid), scores = surface_of(run, -1), run.scores(data.points)
    assert words in title
    assert_allclose(solid["Points"][:, 2], scores[:, 1] if classes == 2 else scores.max(axis=1))
