import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal

import playground
from playground.algorithms.families.tracking.exact import exact
from playground.algorithms.sequence.particle.fit import resample
from playground.conformance.soundness import frame_of

TRACK = playground.dataset("track", size=12)
NOISES = {"process_sigma": 0.4, "sigma": 0.5, "start_speed": 0.6}


@pytest.mark.parametrize("motion", ["level", "velocity"])
@pytest.mark.parametrize("observe", ["both", "y"])
def test_many_particles_approach_the_kalman_filter_which_is_drawn_beside_them(motion, observe):
    values = NOISES | {"motion": motion, "observe": observe}
    run, kalman = (
        playground.fit("particle", TRACK, particles=10_000, **values),
        playground.fit("kalman", TRACK, **values),
    )
    assert_allclose(run.summary["filtered"], kalman.summary["filtered"], atol=0.05)
    assert_allclose(run.model.x.std(axis=0), kalman.summary["filtered_deviations"][-1], rtol=0.06)
    drawn, beliefs = (
        exact(kalman.model.track.z, kalman.model.track.times, run.params),
        [step.model for step in kalman.steps],
    )
    assert_allclose(np.concatenate(drawn.means)[1:], [belief.m[0] for belief in beliefs])
    assert_allclose(drawn.deviations.ravel()[1:] ** 2, [belief.P[0, 0] for belief in beliefs])


def test_without_resampling_a_weight_is_the_product_of_its_likelihoods():
    run = playground.fit("particle", TRACK, resampling=False, **NOISES)
    clouds = [step.model for step in run.steps if step.kind == "weigh"]
    product = np.prod([multivariate_normal(TRACK.points[each.t], 0.25).pdf(each.x) for each in clouds], axis=0)
    assert len(clouds) == 11
    assert_allclose(run.model.w, product / product.sum(), atol=1e-15)


def test_a_particle_gets_its_share_of_copies_rounded_up_or_down_and_exactly_on_average():
    rng = np.random.default_rng(0)
    w = np.r_[0, rng.dirichlet(np.ones(18)), 0]
    copies = np.array([np.bincount(resample(w, rng), minlength=20) for _ in range(1000)])
    assert (np.abs(copies - 20 * w) < 1).all()
    assert_allclose(copies.mean(axis=0), 20 * w, atol=0.06)


def numbers(run, step):
    return np.array(list(run.tables(step)[0].rows))[:, 1:]


def test_the_working_cell_for_cell():
    run = playground.fit("particle", playground.Dataset([[1, 2], [2, 3]]), observe="y", particles=4, **NOISES)
    old, new = (step.model.x[:, 0] for step in run.steps[:2])
    factors = np.exp(-((new - 3) ** 2) / (2 * 0.25))
    w, copies = factors / factors.sum(), (run.model.x == new).sum(axis=0)
    assert_allclose(numbers(run, 1), np.c_[old, new - old, new])
    assert_allclose(numbers(run, 2), np.c_[new, (new - 3) ** 2, factors, w])
    assert_allclose(numbers(run, 3), np.c_[w, w.cumsum(), 4 * w, copies])
    assert run.tables(3)[-1].rows[-1] == pytest.approx((2, 3, w @ new, 1 / (w @ w)))


def test_without_resampling_the_table_carries_the_old_weights():
    run = playground.fit("particle", TRACK, resampling=False, x_noise=2, **NOISES)
    *_, old, _, factors, w = numbers(run, 6).T
    assert_allclose(w, old * factors / (old @ factors))


@pytest.mark.parametrize("observe", ["both", "y"])
def test_after_resampling_all_discs_are_the_same_size(observe):
    run = playground.fit("particle", TRACK, observe=observe, **NOISES)

    def sizes(marks):
        return [len(set(mark.size)) for mark in marks if mark.role == "dot"]

    frame = frame_of(run, 3, probe=False)
    (close,) = (chart for chart in frame.charts if chart.id == "close-up")
    assert sizes(frame.marks) == [1]
    assert [count > 1 for count in sizes(close.marks)] == [False, False, True, False]
