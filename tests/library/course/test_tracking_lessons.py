import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import playground
from playground.core import Dataset
from playground.library.lessons import lesson


def fitted(name, number, data=None, seed=None, **changes):
    scene = lesson(name).stages[number - 1].scene
    pane, seed = scene.panes[0], scene.seed if seed is None else seed
    return playground.fit(pane.algorithm, data or scene.data, seed=seed, **{**pane.params, **changes})


def gap(run):
    noises = {name: run.values[name] for name in ("process_sigma", "sigma")}
    misses = run.summary["filtered"] - playground.fit("kalman", run.data, **noises).summary["filtered"]
    return np.sqrt(np.mean(np.sum(misses**2, axis=1)))


def test_the_first_update_has_the_numbers_given_whatever_the_reading():
    beliefs = [(step.model.m.item(), step.model.P.item() ** 0.5) for step in fitted("kalman", 1).steps[:3]]
    assert_allclose(beliefs, [(20, 3), (20, 5), (32.5, 2.57)], atol=0.005)
    assert_allclose(fitted("kalman", 3, Dataset([[1, 20], [2, 21]])).model.P ** 0.5, 2.57, atol=0.005)


def test_a_larger_q_cures_the_lag_and_a_velocity_scores_better_still():
    runs = fitted("kalman", 4), fitted("kalman", 4, process_sigma=0.4), fitted("kalman", 4, motion="velocity")
    slow, loose, carried = (run.summary["log_likelihood"] for run in runs)
    assert slow < lesson("kalman").stages[3].question.conditions[0].value < loose < carried
    lags = [np.mean(run.data.x - run.summary["filtered"][:, 0]) for run in runs]
    assert lags[0] > 1 and np.abs(lags[1:]).max() < 0.3


def test_the_smoother_is_surer_at_every_time_but_the_last():
    summary = fitted("kalman", 5).summary
    gained = summary["filtered_deviations"] - summary["smoothed_deviations"]
    assert (gained[:-1] > 0).all() and gained[-1] == 0


def test_weighing_moves_no_particle_and_resampling_drops_most_light_ones():
    run = fitted("particles", 2)
    moved, weighed, resampled = (step.model for step in run.steps[1:4])
    assert_array_equal(moved.x, weighed.x)
    kalman = playground.fit("kalman", run.data, process_sigma=1, sigma=0.5).steps[2].model
    assert weighed.w[np.linalg.norm(weighed.x - kalman.m, axis=1) < 2 * kalman.P.item() ** 0.5].sum() > 0.8
    assert np.isin(np.flatnonzero(weighed.w < 1 / 200), resampled.parents).mean() < 0.2 and np.ptp(resampled.w) == 0


def test_without_resampling_the_weights_collapse_and_the_track_is_lost():
    run = fitted("particles", 4)
    assert_allclose(run.summary["effective_sizes"][[0, -1]], [200, 1], atol=0.1)
    assert len(run.data) == 40 and gap(run) > 10 * gap(fitted("particles", 4, resampling=True))


def test_it_takes_several_hundred_particles_and_four_times_as_many_halve_the_gap():
    few, many = ([gap(fitted("particles", 5, seed=seed, particles=N)) for seed in range(8)] for N in (200, 800))
    assert np.mean(many) < lesson("particles").stages[4].question.conditions[0].value < np.mean(few)
    assert 1.5 < np.mean(few) / np.mean(many) < 2.5
