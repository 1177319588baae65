import re

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from playground import Dataset, fit
from playground.algorithms.regress.lwr import ALGORITHM
from playground.algorithms.regress.lwr.fit import LocalLines
from playground.conformance.soundness import assert_sound, frame_of
from tests.algorithms.both_ways import both_ways


def wave(seed=0, size=50):
    rng = np.random.default_rng(seed)
    x = rng.uniform(-3, 3, size).round(1 if seed % 2 else 9)
    return Dataset(np.c_[x, np.sin(2 * x) + rng.normal(0, 0.3, size)])


@pytest.mark.parametrize(("seed", "tau"), [(0, 0.3), (1, 0.2), (2, 1), (3, 5)])
def test_matches_weighted_least_squares(seed, tau):
    data, queries = wave(seed), np.linspace(-3.3, 3.3, 9)
    lines = [
        sm.WLS(data.y, sm.add_constant(data.x - query), np.exp(-((data.x - query) ** 2) / (2 * tau**2))).fit().params
        for query in queries
    ]
    assert_allclose(np.transpose(LocalLines(data.x, data.y, tau).lines(queries)), lines, atol=1e-8)
    assert_allclose(fit("lwr", data, tau=tau).predict(queries), np.array(lines)[:, 0], atol=1e-8)


@pytest.mark.parametrize("tau", [0.05, 1e-4, 1e-30])
def test_far_from_every_point_the_line_goes_through_the_nearest_two(tau):
    run = fit("lwr", Dataset([[0, 0], [1, 2], [3, 0], [3, 2], [7, 9]]), tau=tau)
    assert_allclose(run.predict([-1000, 0.4, 1.9, 2, 3, 6, 500]), [-2000, 0.8, 1.55, 1.5, 1, 7, 995])
    assert_sound(run, "a small τ")


def test_a_huge_bandwidth_is_least_squares():
    data = wave()
    assert_allclose(fit("lwr", data, tau=1e9).predict(data.x), np.polyval(np.polyfit(data.x, data.y, 1), data.x))


def test_one_x_predicts_the_mean():
    assert_allclose(fit("lwr", Dataset([[2, 1], [2, 5]])).predict([0, 2, 9]), 3)


@pytest.mark.parametrize("tau", [0.1, 0.4, 30])
def test_interpolation_agrees_with_the_plain_fit_even_across_a_gap(tau):
    x, y = wave(size=200).points.T
    plain, fast = both_ways(ALGORITHM, Dataset(np.c_[x + 2 * np.sign(x), y]), {"tau": tau})
    queries = np.linspace(-6, 6, 4001)
    assert_allclose(fast.predict(queries), plain.predict(queries), atol=1e-7)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(1, 120), st.sampled_from([1e-30, 1e-3, 0.05, 0.5, 20]), st.integers(0, 99))
def test_the_fast_path_takes_the_plain_steps(size, tau, seed):
    plain, fast = both_ways(ALGORITHM, wave(seed, size), {"tau": tau})
    assert fast.took_fast_path and [step.kind for step in plain.steps] == [step.kind for step in fast.steps]
    assert_allclose(*([step.model.query for step in run.steps[:-1]] for run in (fast, plain)), atol=1e-7)
    queries = np.linspace(-4, 4, 600)
    assert_allclose(fast.predict(queries), plain.predict(queries), atol=1e-7)


@pytest.mark.parametrize(("shift", "scale"), [(1e8, 1), (0, 1e-9)])
def test_units_do_not_matter(shift, scale):
    data = wave()
    moved = Dataset(data.points * scale + shift)
    expected = fit("lwr", data, tau=0.4).predict(data.x)
    assert_allclose((fit("lwr", moved, tau=0.4 * scale).predict(moved.x) - shift) / scale, expected, atol=1e-5)


def test_the_sweep_s_local_line_passes_through_the_curve():
    run = fit("lwr", wave())
    for index in (0, 17, 40):
        (line,) = (mark.xy for mark in frame_of(run, index, probe=False).marks if mark.layer == "local-line")
        query, _, _ = run.steps[index].model.query
        assert_allclose(np.interp(query, *line.T), run.predict([query])[0])


def test_the_default_tau_smooths_a_few_clicked_points_instead_of_joining_them():
    data = Dataset([(-3, -1), (-1.5, 1.2), (0.2, 0.4), (1.7, 2.5), (3.4, 1.1)])
    assert fit("lwr", data).predict([0.2])[0] > 0.9


def test_the_working_keeps_enough_digits_of_a_year_to_be_checked_by_hand():
    data = Dataset(wave().points + np.array([1950, 0]))
    working = frame_of(fit("lwr", data, tau=0.3)).workings[0]
    text = working.lines[-1].replace(",", "").replace("−", "-")
    mean_y, slope, query, mean_x, height = map(float, re.findall(r"-?\d+\.?\d*", text))
    assert mean_y + slope * (query - mean_x) == pytest.approx(height, abs=2e-3)


def test_a_query_by_hand():
    # With this τ, the weights are 1/2 at a distance of 1.
    run = fit("lwr", Dataset([[0, 0], [1, 2], [2, 8]]), tau=1 / np.sqrt(2 * np.log(2)))
    weights, slope, line, _ = run.tables(step=20)
    assert_allclose([row[3:] for row in weights.rows], [[0.5, 0, 0], [1, 1, 2], [0.5, 1, 4]])
    assert_allclose([row[1:] for row in slope.rows], [[-1, -3, 0.5, 1.5], [0, -1, 0, 0], [1, 5, 0.5, 2.5]], atol=1e-12)
    assert_allclose(line.rows[0], [1, 1, 3, 4, -1, 3])


@pytest.mark.parametrize("tau", [0.002, 0.3, 5])
def test_the_probe_s_sums_give_its_prediction(tau):
    run = fit("lwr", Dataset(np.random.default_rng(1).normal(size=(9, 2))), tau=tau)
    weights, slope, line, _ = frame_of(run).tables
    (w, wx, wy), x = weights.total[3:], line.rows[0][0]
    assert_allclose(wy / w + slope.total[-1] / slope.total[-2] * (x - wx / w), run.predict([x]))


@pytest.mark.parametrize("tau", [1e-4, 0.02, 0.3, 1e6])
@pytest.mark.parametrize(("shift", "scale"), [(0, 1), (1e8, 1), (0, 1e-9)])
def test_lines_from_sums_survive_ties_gaps_and_odd_units(tau, shift, scale):
    points = wave(0, 250).points
    x = np.r_[points[:200, 0].round(1), points[200:, 0] + 30]
    plain, fast = both_ways(ALGORITHM, Dataset(np.c_[x * scale + shift, points[:, 1]]), {"tau": tau * scale})
    queries = np.linspace(-10, 40, 900) * scale + shift
    assert_allclose(fast.predict(queries), plain.predict(queries), rtol=1e-6, atol=1e-7)
