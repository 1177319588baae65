from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from statsmodels.tsa.statespace.kalman_smoother import KalmanSmoother

import playground
from playground.algorithms.families.tracking.exact import exact
from playground.algorithms.sequence.kalman.picture import course
from playground.conformance.sense import clicked
from playground.conformance.soundness import assert_sound, frame_of
from playground.core import Bounds, Dataset, registry
from playground.engine.automatic import follow, settle, with_set_values
from playground.engine.compose import SampleGrid, compose_pane, view_of
from playground.engine.scene import Pane, Scene

both_filters = pytest.mark.parametrize("name", ["kalman", "particle"])
both_motions = pytest.mark.parametrize("motion", ["level", "velocity"])

Q, SIGMA, SPEED = 0.3, 0.5, 0.8
GIVEN = {"observe": "y", "process_sigma": Q, "sigma": SIGMA, "start_speed": SPEED}
TIME = np.r_[0:6, 7:10, 20:26, 29]
GAPPED = Dataset(np.c_[1990 + TIME / 4, np.sin(TIME / 4) + np.random.default_rng(0).normal(0, 0.3, len(TIME))])
YEAR = np.arange(1961.0, 2021)
GROWN = Dataset(np.c_[YEAR, 1e6 * 1.06 ** (YEAR - 1961)])
CLICKS = Dataset(
    [[0, 0], [0.05, 0.03], [0.02, 0.08], [0.07, 0.06], [1, 1], [2, 2.5], [3.5, 2], [4, 0], [3, -2], [0, -3]]
)


def with_missing_readings(motion):
    """statsmodels on every time, starting from the first reading."""
    d, readings = 1 + (motion == "velocity"), np.full(TIME[-1] + 1, np.nan)
    readings[TIME[1:]] = GAPPED.y[1:]
    model = KalmanSmoother(1, d, 1, design=np.eye(1, d), obs_cov=[[SIGMA**2]], state_cov=[[Q**2]])
    model["transition"], model["selection"] = np.triu(np.ones((d, d))), np.ones((d, 1))
    model.bind(readings)
    model.initialize_known(np.array([GAPPED.y[0], 0])[:d], np.diag([SIGMA**2, SPEED**2][:d]))
    return model.smooth()


def viewed(run):
    return view_of(run, len(run.steps) - 1, SampleGrid(Bounds.around(run.data.points)), [])


@both_motions
def test_a_gap_is_missing_readings_both_in_the_answers_and_in_the_band(motion):
    run, expected = (
        playground.fit("kalman", GAPPED, motion=motion, question="smooth", **GIVEN),
        with_missing_readings(motion),
    )
    assert_allclose(run.summary["log_likelihood"], expected.llf_obs.sum())
    for key in ("filtered", "smoothed"):
        means, variances = getattr(expected, f"{key}_state")[0], getattr(expected, f"{key}_state_cov")[0, 0]
        assert_allclose(run.summary[key][:, 0], means[TIME])
        assert_allclose(run.summary[f"{key}_deviations"] ** 2, variances[TIME])
        drawn = course(viewed(run), run.model.track, range(len(TIME)), key == "smoothed")
        last = np.r_[np.diff(drawn.times) > 0, True]
        assert_allclose(drawn.x[last], 1990 + np.arange(30) / 4)
        assert_allclose(drawn.means[last, 0], means)
        assert_allclose(drawn.deviations[last] ** 2, variances)


@both_motions
@pytest.mark.parametrize("sigma", [0.1, SIGMA, 2])
def test_particles_cross_a_gap_as_the_kalman_filter_does(motion, sigma):
    values = GIVEN | {"motion": motion, "sigma": sigma, "process_sigma": Q if sigma > 0.1 else 0.6}
    run, kalman = (
        playground.fit("particle", GAPPED, particles=10_000, **values),
        playground.fit("kalman", GAPPED, **values),
    )
    assert_allclose(run.summary["filtered"], kalman.summary["filtered"], atol=0.12 * sigma)
    assert any(step.kind == "steer" for step in run.steps) == (sigma < 1 if motion == "velocity" else sigma < 0.2)
    drawn = exact(GAPPED.points[:, 1:], TIME, run.params)
    assert_allclose(drawn.means[:, 1], kalman.summary["filtered"])
    assert_allclose(drawn.deviations[:, 1], kalman.summary["filtered_deviations"])
    for cloud in (step.model for step in run.steps if step.kind in ("move", "resample")):
        P = drawn.P[cloud.t, int(cloud.parents is not None)]
        assert_allclose(np.c_[cloud.x, cloud.v].std(axis=0)[: len(P)], np.sqrt(P.diagonal()), rtol=0.1)


MONTHS = np.r_[0:14, 134:140]
EVERY = np.r_[0:12, 16:24]


@pytest.mark.parametrize(
    ("x", "times"),
    [
        ((np.datetime64("2001-01") + MONTHS).astype("datetime64[D]").astype(float), MONTHS),
        (EVERY + np.random.default_rng(0).uniform(-0.2, 0.2, 20), EVERY),
        ([0, 1, 1, 2, 5], [0, 1, 1, 2, 5]),
        ([0, 1, 3, 4, 7, 9, 10, 14, 17], [0, 1, 3, 4, 7, 9, 10, 14, 17]),
        ([0, 0.03, 0.05, 1, 2, 3, 4, 5, 6, 7], range(10)),
        ([2020, 2019, 2018, 2010], [0, 1, 2, 10]),
        ([0, 1, 9, 2, 3], range(5)),
        ([4, 4, 4], range(3)),
    ],
    ids=["months", "jitter", "repeats", "mostly missing", "tight group", "newest first", "out of order", "one x"],
)
def test_times_are_counted_in_usual_steps(x, times):
    run = playground.fit("kalman", Dataset(np.c_[x, np.arange(len(x))]), observe="y")
    assert_array_equal(run.model.track.times, times)


@both_filters
@both_motions
def test_readings_at_one_time_are_averaged(name, motion):
    many = {"particles": 10_000} if name == "particle" else {}
    run = playground.fit(name, Dataset([[0, 1], [0, 2], [0, 1.5], [1, 2]]), motion=motion, **GIVEN, **many)
    assert_allclose(run.summary["filtered"][1:3], 1.5, atol=0.02)
    assert "also at time 0" in run.steps[1].caption and frame_of(run, 1).marks


@both_filters
@both_motions
def test_a_gap_of_a_million_steps_is_one_step_of_the_run_and_the_track_is_found_again(name, motion):
    time = np.r_[0:20, 10**6 : 10**6 + 20]
    run = playground.fit(name, data := Dataset(np.c_[time, np.sin(time / 5)]), observe="y", motion=motion)
    assert_sound(run, "a long gap")
    assert sum("999,981 steps" in step.caption for step in run.steps) == 1
    assert_allclose(run.summary["filtered"][np.r_[20, 30:40], 0], data.y[np.r_[20, 30:40]], atol=0.15)


@both_motions
def test_after_a_very_long_gap_the_past_counts_for_nothing(motion):
    time = np.r_[0:10, 10**9 : 10**9 + 10]
    data, values = Dataset(np.c_[time, np.sin(time)]), GIVEN | {"motion": motion, "start_speed": 1e4}
    whole, first, second = (
        playground.fit("kalman", data.select(rows), **values).summary for rows in (np.r_[:20], np.r_[:10], np.r_[10:20])
    )
    for key in ("smoothed", "smoothed_deviations"):
        assert_allclose(whole[key], np.r_[first[key], second[key]], atol=1e-3)


def test_the_probe_is_as_many_steps_ahead_as_its_x():
    values = GIVEN | {"motion": "velocity"}
    run, longer = (playground.fit("kalman", GAPPED.select(np.arange(size)), **values) for size in (9, 10))
    probed = compose_pane(run, viewed(run), tuple(GAPPED.points[9]))
    assert [list(each.rows) for each in probed.tables] == [list(each.rows) for each in longer.tables(-1)[:3]]


@both_filters
@both_motions
@pytest.mark.parametrize("observe", ["both", "y"])
@pytest.mark.parametrize(
    ("data", "tolerance"),
    [
        (GROWN, 0.05),
        (Dataset(GROWN.points[::-1, ::-1] * [1e-15, 1]), 0.05),
        (Dataset(np.c_[YEAR, 1.4 ** (YEAR - 1961)]), 0.15),
        (CLICKS, 0.3),
        (playground.dataset("nile"), 0.3),
    ],
    ids=["growth", "tiny x", "fast growth", "clicks", "nile"],
)
def test_the_defaults_follow_each_axis(name, motion, observe, data, tolerance):
    z = data.points[:, int(observe == "y") :]
    misses = playground.fit(name, data, motion=motion, observe=observe).summary["filtered"] - z
    assert (np.abs(misses) < tolerance * np.ptp(z, axis=0)).all()


@both_filters
def test_a_path_that_begins_with_a_tight_group_is_followed_click_by_click(name):
    run = playground.fit(name, CLICKS, **clicked(registry.find(name), CLICKS).panes[0].params)
    assert np.abs(run.summary["filtered"] - CLICKS.points).max() < 1.2


@both_filters
def test_a_ratio_of_noises_is_a_change_of_units(name):
    track, values = playground.dataset("track", size=12), {"process_sigma": Q, "sigma": SIGMA}
    plain = playground.fit(name, track, **values).summary
    wide = playground.fit(name, Dataset(track.points * [1000, 1]), x_noise=1000, **values).summary
    assert_allclose(wide["filtered"], plain["filtered"] * [1000, 1])
    if name == "kalman":
        assert_allclose(wide["log_likelihood"], plain["log_likelihood"] - 11 * np.log(1000))


def test_given_noises_are_for_both_axes_but_tuning_them_keeps_a_held_ratio():
    tuned = {"process_sigma": 2e6, "sigma": 1e6}
    assert playground.fit("particle", GROWN, **tuned).params.x_noise == 1
    scene = settle(Scene(GROWN, (Pane("particle"),)))
    scene = scene.replacing(0, with_set_values(scene.panes[0], registry.find("particle"), tuned))
    edited = follow(scene, replace(scene, data=GROWN.select(np.arange(58))))
    assert edited.panes[0].params["x_noise"] == scene.panes[0].params["x_noise"] < 1e-5
