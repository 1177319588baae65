import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal

import playground
from playground.algorithms.sequence.particle.exact import exact
from playground.algorithms.sequence.particle.fit import resample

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
