import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.metrics.pairwise import rbf_kernel

from playground import Dataset, dataset, fit
from playground.algorithms.regress.kernel_lms import ALGORITHM
from playground.conformance.soundness import frame_of
from playground.core import Bounds, number
from tests.algorithms.both_ways import both_ways
from tests.algorithms.families.paper import assert_cells, by_equation, column, matrix, tables_at

QUERIES = np.linspace(-2.5, 2.5, 11)


def wave(seed=0, size=40):
    rng = np.random.default_rng(seed)
    x = rng.uniform(-2, 2, size)
    return Dataset(np.c_[x, np.sin(2 * x) + rng.normal(0, 0.2, size)])


def legended(frame, start):
    return next(mark for mark in frame.marks if mark.legend.startswith(start))


@pytest.mark.parametrize(("seed", "degree"), [(0, 1), (1, 3), (2, 5)])
def test_every_step_equals_lms_on_the_explicit_features(seed, degree):
    def features(x):
        return np.stack([math.comb(degree, power) ** 0.5 * x**power for power in range(degree + 1)], axis=1)

    data = wave(seed)
    run = fit("kernel-lms", data, kernel="polynomial", degree=degree, iterations=600)
    rate, design, thetas = run.summary["learning_rate"], features(data.x), [np.zeros(degree + 1)]
    for _ in range(600):
        thetas.append(thetas[-1] + rate * design.T @ (data.y - design @ thetas[-1]))
    for index, step in enumerate(run.steps):
        assert_allclose(run.predict(QUERIES, index), features(QUERIES) @ thetas[step.iteration], atol=1e-9)


@pytest.mark.parametrize(("seed", "sigma", "rate"), [(0, 0.05, 0.1), (1, 0.4, 0.01), (2, 2, 0.05)])
def test_equals_the_plain_update_with_the_whole_kernel_matrix(seed, sigma, rate):
    data, beta = wave(seed), np.zeros(40)
    gram = rbf_kernel(data.x[:, None], gamma=0.5 / sigma**2)
    for _ in range(500):
        beta += rate * (data.y - gram @ beta)
    run = fit("kernel-lms", data, sigma=sigma, learning_rate=rate, iterations=500)
    assert_allclose(run.summary["beta"], beta, atol=1e-8)
    assert run.summary["loss"] == pytest.approx(np.mean((data.y - gram @ beta) ** 2) / 2)
    assert_allclose(
        run.predict(QUERIES), rbf_kernel(QUERIES[:, None], data.x[:, None], 0.5 / sigma**2) @ beta, atol=1e-8
    )


@pytest.mark.parametrize("degree", [1, 3, 6])
def test_a_polynomial_converges_to_least_squares(degree):
    data = wave()
    run = fit("kernel-lms", data, kernel="polynomial", degree=degree)
    assert run.summary["converged"]
    assert_allclose(run.predict(QUERIES), np.polyval(np.polyfit(data.x, data.y, degree), QUERIES), atol=1e-4)


def test_rbf_converges_through_the_mean_at_each_x():
    run = fit("kernel-lms", Dataset([(0, 1), (0, 3), (1, -1), (3, 4)]), sigma=0.5)
    assert run.summary["converged"]
    assert_allclose(run.predict([0, 1, 3]), [2, -1, 4], atol=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_rbf_stops_at_a_tolerance_and_says_truly_what_more_steps_would_give(seed):
    run = fit("kernel-lms", wave(seed))
    assert all(late.metrics["loss"] <= early.metrics["loss"] for early, late in itertools.pairwise(run.steps))
    longer = fit("kernel-lms", wave(seed), iterations=10 * run.steps[-1].iteration).summary["loss"]
    assert run.summary["converged"] and run.summary["least_loss"] == 0
    assert run.steps[-1].caption.startswith("Converged closely enough")
    assert {fact.id: fact.value for fact in frame_of(run).facts}["later-loss"] == number(longer, 4)
    assert 0 < 2 * (run.summary["loss"] - longer) <= 0.02 * run.data.y.var()


@pytest.mark.parametrize("params", [{"iterations": 5}, {"learning_rate": 1e-14}])
def test_stopping_short_or_barely_moving_is_not_called_converged(params):
    run = fit("kernel-lms", wave(), **params)
    assert run.summary["converged"] is False and run.steps[-1].caption.startswith("Not converged")


def test_a_plateau_under_wide_bumps_is_not_taken_for_the_end():
    data = dataset("sine")
    run = fit("kernel-lms", data, sigma=5 * data.x.std())
    assert run.summary["loss"] < 1.1 * fit("linear", data, degree=3).summary["loss"]


def test_bumps_stay_in_sight_when_zero_is_not():
    data = dataset("nile")
    run, box = fit("kernel-lms", data), Bounds.around(data.points)
    bumps = legended(frame_of(run), "Each")
    assert box.bottom <= bumps.xy[..., 1].min() and bumps.xy[..., 1].max() <= box.top
    (baseline,) = (
        mark.xy for mark in frame_of(run).marks if mark.layer == "basis-functions" and np.shape(mark.xy) == (2, 2)
    )
    peaks = bumps.xy[:, bumps.xy.shape[1] // 2, 1] - baseline[0, 1]
    assert_allclose(peaks * float(bumps.legend.partition(" ÷ ")[2]), run.summary["beta"])


@pytest.mark.parametrize(("share", "diverges"), [(0.98, False), (1.02, True), (1e5, True)])
def test_it_diverges_above_two_over_the_largest_eigenvalue(share, diverges):
    data = wave()
    limit = 2 / np.linalg.eigvalsh(rbf_kernel(data.x[:, None], gamma=2))[-1]
    run = fit("kernel-lms", data, sigma=0.5, learning_rate=share * limit, iterations=10**6)
    assert ("cannot converge" in run.steps[-1].caption) == diverges
    assert (run.summary["loss"] > run.steps[0].metrics["loss"]) == diverges


def test_a_crawl_on_years_is_owned_up_to_and_the_mend_works():
    data = wave().changed(points=wave().points * [25, 1] + [1950, 0])
    run = fit("kernel-lms", data, kernel="polynomial", iterations=10**9)
    assert run.summary["converged"] is False
    (mend,) = frame_of(run).offers
    assert fit("kernel-lms", mend.edit(data, None), kernel="polynomial").summary["converged"]


def test_the_overlay_lies_on_the_curve_part_way_through():
    frame = frame_of(fit("kernel-lms", wave(), kernel="polynomial"), 30)
    assert_allclose(legended(frame, "Descent on 4").xy, legended(frame, "Their sum").xy, atol=1e-9)


def test_a_bump_peaks_at_its_coefficient_and_the_legend_states_any_shrinking():
    run = fit("kernel-lms", wave())
    for index, shrunk in ((1, False), (-1, True)):
        bumps = legended(frame_of(run, index), "Each")
        _, sign, divisor = bumps.legend.partition(" ÷ ")
        assert bool(sign) == shrunk
        peaks = bumps.xy[:, bumps.xy.shape[1] // 2] * [1, float(divisor or 1)]
        assert_allclose(peaks, np.c_[run.data.x, run.steps[index].model.beta])


def test_the_curve_reaches_the_peaks_of_very_narrow_bumps():
    frame = frame_of(fit("kernel-lms", Dataset([(0, 0), (1.234, 5), (7, 1)]), sigma=1e-4))
    assert legended(frame, "Their sum").xy[:, 1].max() == pytest.approx(5)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(2, 80), st.sampled_from(["rbf", "polynomial"]), st.integers(0, 99))
def test_the_fast_path_predicts_as_the_plain_code(size, kernel, seed):
    plain, fast = both_ways(ALGORITHM, wave(seed, size), {"kernel": kernel, "iterations": 2000})
    assert fast.took_fast_path and [step.caption for step in plain.steps] == [step.caption for step in fast.steps]
    for x, step in itertools.product((QUERIES, plain.data.x), (1, -1)):
        assert_allclose(fast.predict(x, step), plain.predict(x, step), atol=1e-8)


@pytest.mark.parametrize("kernel", ["rbf", "polynomial"])
def test_the_fast_models_of_many_points_predict_as_the_plain_ones(kernel):
    plain, fast = both_ways(ALGORITHM, wave(0, 450), {"kernel": kernel, "iterations": 200})
    for x in (QUERIES, plain.data.x):
        assert_allclose(fast.predict(x), plain.predict(x), atol=1e-8)


def test_a_few_points_take_the_plain_way_unless_it_would_be_long():
    few = Dataset([(0, 1), (1, -1), (3, 4), (4, 0), (6, 2)])
    assert not fit("kernel-lms", few, sigma=0.5).took_fast_path
    assert fit("kernel-lms", few, kernel="polynomial").took_fast_path


def test_auto_goes_through_a_few_noisy_points_and_stops_short_of_many():
    rng = np.random.default_rng(0)
    few, many = (
        Dataset(np.c_[x, np.sin(x) + rng.normal(0, 0.3, len(x))]) for x in (np.linspace(-3, 3, n) for n in (6, 60))
    )
    assert_allclose(fit("kernel-lms", few).predict(few.x), few.y, atol=1e-4)
    assert np.std(fit("kernel-lms", many).predict(many.x) - many.y) > 0.2


def test_the_tables_of_a_worked_example():
    run = fit("kernel-lms", Dataset([(0, 1), (1, 3), (2, 2)]), kernel="polynomial", degree=1, learning_rate=0.1)
    tables = tables_at(run, 2)
    assert_cells(tables["kernel"], (1, 1, 1, 1), (2, 1, 2, 3), (3, 1, 3, 5))
    assert_cells(
        tables["update"], (1, 0, 1, 0.1, 0.6, 0.4, 0.14), (2, 1, 3, 0.3, 1.3, 1.7, 0.47), (3, 2, 2, 0.2, 2, 0, 0.2)
    )
    assert frame_of(run, 2).equation == "h(x) = 0.81 + 0.87x"


@pytest.mark.parametrize("values", [{"sigma": 1}, {"kernel": "polynomial", "degree": 3}])
def test_the_update_table_holds_where_the_timeline_skips_updates(values):
    data = wave(size=8)
    for run in both_ways(ALGORITHM, data, {"iterations": 400, **values}):
        for step in (1, 30, -1):
            tables, model = tables_at(run, step), run.steps[step].model
            _, y, old, h, errors, new = matrix(tables["update"]).T
            assert_allclose([matrix(tables["kernel"]) @ old, y - errors], [h, h], atol=1e-8)
            assert_allclose([old + run.summary["learning_rate"] * errors, model.beta], [new, new], atol=1e-10)
            assert_allclose(column(tables["errors"], "h(x)"), model.predict(data.x), atol=1e-8)
            if "degree" in values:
                assert_allclose(by_equation(run, step, x=data.x), model.predict(data.x), atol=0.02)
