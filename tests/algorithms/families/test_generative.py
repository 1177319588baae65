import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground import Dataset, fit
from playground.algorithms.families.generative.picture import LogJoint, verdict
from playground.conformance.soundness import typical
from playground.core import Areas, Bounds, Mesh, Text, registry
from playground.core.wording import from_log
from playground.engine.compose import SampleGrid, compose_pane, view_of
from tests.algorithms.both_ways import both_ways
from tests.algorithms.families.worked_classes import column, evaluated, frame_at, random_classes, tables_at


@pytest.mark.parametrize(
    ("log", "text"),
    [
        (math.log(0.0123), "0.0123"),
        (math.log(3.2e-40), "3.2×10⁻⁴⁰"),
        (math.log(9.99e-40), "1×10⁻³⁹"),
        (-1000, "5.1×10⁻⁴³⁵"),
        (-1e18, "≈ 0"),
        (-math.inf, "0"),
    ],
)
def test_tiny_likelihoods_do_not_read_as_zero(log, text):
    assert from_log(log) == text


@pytest.mark.parametrize(
    ("logs", "label"),
    [
        ([0, -math.log(3)], "P(A) = 75.0%"),
        ([-900, 0], "P(B) > 99.9%"),
        ([-math.inf, -5], "P(B) = 100%"),
        ([-1, -1], "Tie"),
    ],
)
def test_only_a_certain_class_reads_as_certain(logs, label):
    assert verdict(np.array(logs, dtype=float), "AB")[0] == label


def bars_at(run, at, layer):
    view = view_of(run, len(run.steps) - 1, SampleGrid(Bounds.around(run.data.points), cell=50), [layer])
    (chart,) = compose_pane(run, view, at).charts
    heights = [mark.xy[:, 2, 1] for mark in chart.marks if isinstance(mark, Areas)]
    return np.array(heights), [mark.text for mark in chart.marks if isinstance(mark, Text)]


def test_the_chart_of_bayes_rule_has_the_numbers_of_the_cell():
    run = fit("bayes", Dataset([(0, 0), (3, 3), (3, 3), (3, 3), (0, 0)], "AAAAB"), bins=2)
    heights, texts = bars_at(run, (0, 0), "Bayes' rule")
    np.testing.assert_allclose(heights, [[0.8, 0.25, 0.5], [0.2, 1, 0.5]])
    assert texts == ["0.8", "0.25", "50.0%", "0.2", "1", "50.0%"]


@pytest.mark.parametrize("name", ["lda", "qda", "naive-bayes"])
def test_a_density_s_bar_falls_with_the_distance_from_its_mean(name):
    square = np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)])
    run = fit(name, Dataset(np.r_[square, square + np.array([3, 0])], "AAAABBBB"))
    for x in (0, 1, 1.5):
        heights, _ = bars_at(run, (x, 0), "Bayes' rule")
        np.testing.assert_allclose(heights[:, 1], np.exp(-np.square([x, x - 3]) / 2))


def test_an_undecided_cell_has_no_likelihood_or_posterior_bars():
    heights, _ = bars_at(fit("bayes", Dataset([(0, 0), (3, 3)], "AB"), bins=2), (0, 3), "Bayes' rule")
    assert heights.tolist() == [[0.5, 0, 0], [0.5, 0, 0]]


def test_the_bars_of_logs_add_up_and_an_impossible_word_hangs_lowest():
    run = fit("naive-bayes", Dataset([(3, 1), (0, 4)], "AB"), model="multinomial", smoothing=0)
    heights, texts = bars_at(run, (2, 1), "Sum of logs")
    np.testing.assert_allclose(heights[0], np.log([0.5, 0.75**2, 0.25, 0.5 * 0.75**2 * 0.25]))
    assert texts[-1] == "−∞" and -np.inf < heights[1, -1] < heights[0].min()


@pytest.mark.parametrize(
    ("name", "model"),
    [("bayes", None), ("lda", None), ("qda", None)]
    + [("naive-bayes", model) for model in ("gaussian", "categorical", "bernoulli", "multinomial")],
)
@settings(max_examples=15)
@given(st.integers(2, 5), st.sampled_from([0, 0.5]), st.sampled_from([1, 100]), st.integers(0, 99))
def test_the_fast_field_has_the_plain_scores_at_every_step(name, model, classes, amount, zoom, seed):
    algorithm, rng = registry.find(name), np.random.default_rng(seed)
    data = typical(algorithm, 40, classes)
    data = data.changed(points=np.abs(data.points + rng.normal(size=(40, 2))))
    values = {"shrinkage" if name in ("lda", "qda") else "smoothing": amount} | ({"model": model} if model else {})
    runs = both_ways(algorithm, data, values)
    xs, ys = zoom * np.linspace(0, 5, 9), zoom * np.linspace(-1, 5, 7)
    assert runs[0].steps
    for step in runs[0].steps:
        for asked in [step.model] if name == "bayes" else [step.model, LogJoint(step.model)]:
            plain, fast = (run.field_of(asked, xs, ys) for run in runs)
            np.testing.assert_allclose(plain, fast, atol=1e-6 if fast.dtype == np.float32 else 1e-9)


def test_the_contour_is_named_for_the_posterior_that_it_traces():
    run = fit("lda", Dataset([(-2, 1), (-1, -1), (0, 0), (0, 1), (1, -1), (2, 0)], "AAABBB"))
    view = view_of(run, len(run.steps) - 1, SampleGrid(Bounds.around(run.data.points), cell=50), ["contour"])
    (contour,) = (mark for mark in compose_pane(run, view, None).marks if mark.layer == "contour")
    traced = contour.xy.reshape(-1, 2)
    assert contour.legend == "Posterior = 0.9"
    np.testing.assert_allclose(run.scores(traced[~np.isnan(traced[:, 0])]).max(axis=1), 0.9, atol=0.02)


@pytest.mark.parametrize("name", ["lda", "qda"])
@pytest.mark.parametrize("seed", range(6))
def test_the_gaussians_tables_and_equation_agree_with_the_model(name, seed):
    data, gamma = random_classes(seed, 2 + seed // 4, shift=2000 * (seed % 2)), 0.3 * (seed % 3)
    run = fit(name, data, estimate=("mle", "unbiased")[seed // 2 % 2], shrinkage=gamma)
    tables = tables_at(run, step=1)
    sums = [tables["scatter"].total] if name == "lda" else tables["scatter"].rows
    plain = np.array([row[1:] for row in tables["unshrunk" if gamma else "covariance"].rows])
    np.testing.assert_allclose(np.array([row[2:] for row in sums]) / plain[:, :1], plain[:, 1:])
    shrunk = (1 - gamma) * plain[:, 1] + gamma * (plain[:, 1] + plain[:, 3]) / 2
    np.testing.assert_allclose(column(tables["covariance"], "Σ₁₁"), shrunk)

    theta, (x, y) = np.array([row[1:] for row in tables_at(run)["discriminants"].rows]), data.points.T
    scores = np.c_[np.ones_like(x), x, y, x * x, x * y, y * y][:, : theta.shape[1]] @ theta.T
    np.testing.assert_allclose(np.diff(scores), np.diff(run.model.log_joint(data.points)), atol=1e-6)
    equations = [frame_at(run, step=step).equation for step in range(3)]
    assert all(equations) or not any(equations)
    assert all(equations) == (len(theta) == 2) or (name == "qda" and seed % 2)
    for step, equation in zip(run.steps, filter(None, equations), strict=False):
        odds = np.diff(step.model.log_joint(data.points))[:, 0]
        np.testing.assert_allclose(evaluated(equation, data.points), odds, atol=0.05 * np.abs(odds).mean())


@pytest.mark.parametrize("name", ["lda", "qda"])
def test_each_hill_is_a_prior_times_a_density_and_the_box_holds_still(name):
    run = fit(name, random_classes(0, 3), priors=[0.2, 0.3, 0.5])
    charts = [frame_at(run, step=step, layers=["surface"]).charts[0] for step in range(3)]
    assert len({(chart.x_range, chart.y_range, chart.z_range) for chart in charts}) == 1
    meshes = [mark.xyz.reshape(-1, 3) for mark in charts[-1].marks if isinstance(mark, Mesh)]
    assert len(meshes) == 3
    for group, xyz in enumerate(meshes):
        np.testing.assert_allclose(xyz[:, 2], np.exp(run.model.log_joint(xyz[:, :2])[:, group]))
