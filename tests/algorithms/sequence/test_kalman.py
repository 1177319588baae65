import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import multivariate_normal

import playground
from playground.conformance.soundness import frame_of
from playground.core import Dataset, registry
from playground.engine.point_edits import from_symbols
from playground.engine.run import Run
from playground.files.points_csv import points_text

TRACK = playground.dataset("track", size=12)
Q, SIGMA, SPEED = 0.3, 0.5, 0.8
both_filters = pytest.mark.parametrize("name", ["kalman", "particle"])


def joint_covariance(motion, size):
    """Of all the positions along an axis, each written as a sum of independent causes."""
    t = np.arange(size)
    since = (t[:, None] - t[1:] + 1).clip(0)
    pushes = since if motion == "velocity" else since > 0
    causes = np.c_[np.full(size, SIGMA), SPEED * t * (motion == "velocity"), Q * pushes]
    return causes @ causes.T


@pytest.mark.parametrize("motion", ["level", "velocity"])
@pytest.mark.parametrize("observe", ["both", "y"])
def test_the_answers_are_those_of_conditioning_one_joint_gaussian(motion, observe):
    values = {"motion": motion, "observe": observe, "process_sigma": Q, "sigma": SIGMA, "start_speed": SPEED}
    data = TRACK if observe == "both" else Dataset(np.c_[np.arange(12), TRACK.y])
    summary = playground.fit("kalman", data, **values).summary
    z, C = TRACK.points[:, int(observe == "y") :], joint_covariance(motion, 12)
    noisy = C + SIGMA**2 * np.eye(12)
    for t in range(12):
        for key, seen in (("filtered", slice(1, t + 1)), ("smoothed", slice(1, 12))):
            weights = np.linalg.solve(noisy[seen, seen], C[seen, t])
            assert_allclose(summary[key][t], z[0] + weights @ (z[seen] - z[0]))
            assert_allclose(summary[f"{key}_deviations"][t] ** 2, C[t, t] - weights @ C[seen, t])
    assert_allclose(summary["log_likelihood"], multivariate_normal(cov=noisy[1:, 1:]).logpdf((z[1:] - z[0]).T).sum())
    smoothing = playground.fit("kalman", data, question="smooth", **values)
    assert_allclose([step.model.m[0] for step in smoothing.steps[::-1]], summary["smoothed"])


def test_the_probe_gives_what_one_more_point_would():
    values = {"motion": "velocity", "process_sigma": Q, "sigma": SIGMA, "start_speed": SPEED}
    run = playground.fit("kalman", TRACK, **values)
    left, right, bottom, top = playground.core.Bounds.around(TRACK.points)
    longer = Dataset(np.r_[TRACK.points, [[left + 0.4 * (right - left), bottom + 0.7 * (top - bottom)]]])
    probed, stepped = frame_of(run), frame_of(playground.fit("kalman", longer, **values), probe=False)
    assert [list(each.rows) for each in probed.tables[:3]] == [list(each.rows) for each in stepped.tables[:3]]


@both_filters
def test_symbols_are_refused_in_a_sentence(name):
    assert "hidden Markov model" in str(Run(registry.find(name), from_symbols("HHTHT"), {}).finish().problem)


@both_filters
def test_a_time_series_is_offered_y_alone(name):
    run = playground.fit(name, nile := playground.dataset("nile"))
    (offer,) = frame_of(run).offers
    assert run.steps[-1].caption.endswith("observe y alone.")
    mended = playground.fit(name, nile, **offer.params)
    assert mended.summary["filtered"].shape == (100, 1) and not frame_of(mended).offers


def test_points_out_of_order_can_be_put_back():
    clicked = Dataset([[0, 0], [1, 1], [2, 1], [3, 0], [1.5, -1]])
    offer = frame_of(playground.fit("kalman", clicked, observe="y")).offers[-1]
    assert_array_equal(offer.edit(clicked, None).x, [0, 1, 1.5, 2, 3])


def test_the_track_is_saved_beside_the_points():
    run = playground.fit("kalman", playground.dataset("track", size=5))
    header, *rows = (line.split(",") for line in points_text(run.data, run).splitlines())
    assert header[3:] == ['"filtered x"', '"filtered y"']
    assert_array_equal(np.array(rows)[:, 3:].astype(float), run.summary["filtered"])


def cells(run, step):
    return {table.id: list(table.rows) for table in run.tables(step)}


def test_the_working_cell_for_cell():
    run = playground.fit("kalman", Dataset([[1, 20], [2, 37]]), observe="y", process_sigma=4, sigma=3)
    assert cells(run, 1)["predict"] == [("y", 20, 20, 9, 16, 25)]
    assert cells(run, 2)["gain"] == [pytest.approx(("y", 25, 9, 34, 25 / 34, 225 / 34))]
    assert cells(run, 2)["update"] == [pytest.approx(("y", 20, 37, 17, 25 / 34, 32.5))]
    assert cells(run, 2)["run"] == [(1, 20, "", "", "", 20, 9), pytest.approx((2, 37, 20, 25, 25 / 34, 32.5, 225 / 34))]
    assert frame_of(run).equation == "yₜ = yₜ₋₁ + N(0, 4²),  zₜ = yₜ + N(0, 3²)"


def test_a_start_by_hand_is_predicted_and_updated():
    given = {"observe": "y", "process_sigma": 4, "sigma": 3, "start_mean": 20, "start_sigma": 3}
    run = playground.fit("kalman", Dataset([[1, 37], [2, 30]]), **given)
    assert cells(run, 0)["predict"] == [("y", 20, 20, 9, 16, 25)]
    assert cells(run, 0)["update"] == [pytest.approx(("y", 20, 37, 17, 25 / 34, 32.5))]
    joint = multivariate_normal([20, 20], [[34, 25], [25, 50]])
    assert_allclose(run.summary["log_likelihood"], joint.logpdf([37, 30]))
    assert all(frame_of(run, step).marks for step in range(3))


@pytest.mark.parametrize("motion", ["level", "velocity"])
@pytest.mark.parametrize("start", ["first", "manual"])
def test_each_row_follows_its_rule(motion, start):
    data, values = Dataset(np.random.default_rng(1).normal(size=(5, 2))), {"motion": motion, "start": start}
    run, smoothed = (
        playground.fit("kalman", data, x_noise=3, question=each, **values) for each in ("filter", "smooth")
    )
    for t in range(1, 5):
        found = cells(run, 2 * t)
        for _, ahead, _, innovation, K, m in found["update"]:
            assert_allclose(ahead + K * innovation, m)
        for _, ahead, R, S, K, P in found["gain"]:
            assert_allclose([ahead + R, ahead / S, (1 - K) * ahead], [S, K, P])
        assert_allclose([row[-1] for row in found["update"][:2]], run.summary["filtered"][t])
        rows = np.array([row[1:] for row in cells(smoothed, t)["smooth"]])
        changes = rows[:, 1].reshape(-1, 2)[:, np.arange(len(rows)) % 2].T
        assert_allclose(rows[:, 0] + (rows[:, 2:-1] * changes).sum(axis=1), rows[:, -1])


@both_filters
def test_a_time_series_is_charted_and_told_in_its_own_units(name):
    run = playground.fit(name, Dataset([[1900, 1], [1910, 2], [1920, 2], [1950, 4]]), observe="y")
    (chart,) = (chart for chart in frame_of(run).charts if chart.place == "strip")
    assert_array_equal(chart.marks[0].xy[[0, -1], 0], [1900, 1950])
    assert "time 1910" in run.steps[1].caption
