"""A drag's quicker fit ends where the plain fit does."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import playground
from playground.conformance.soundness import frame_of
from playground.engine.run import Run

MOONS, SINE = playground.dataset("moons", size=45), playground.dataset("sine", size=45)


def warm_and_cold(name, data, values, change, before=None):
    points = data.points.copy()
    points[3] += 0.8
    cold = playground.fit(name, data.changed(points=points), **values | change)
    warm = Run.of(cold.identity)
    warm.earlier_model = playground.fit(name, before or data, **values).model
    frame_of(warm.finish())
    return warm, cold


@pytest.mark.parametrize("change", [{}, {"sigma": 0.5}, {"nu": 0.4}, {"nu": 1}])
def test_the_one_class_svm_starts_warm_while_its_constraints_are_the_same(change):
    warm, cold = warm_and_cold("one-class-svm", MOONS, {"nu": 0.2, "sigma": 1.0}, change)
    assert warm.is_warm == ("nu" not in change)
    assert_allclose(warm.score_samples(MOONS.points), cold.score_samples(MOONS.points), atol=1e-3)
    assert warm.model.rho == pytest.approx(cold.model.rho, abs=1e-3)


@pytest.mark.parametrize("kernel", ["rbf", "linear", "polynomial"])
@pytest.mark.parametrize("change", [{}, {"C": 30}, {"C": 0.05}, {"sigma": 0.7}, {"epsilon": 0.6}, {"kernel": "rbf"}])
def test_a_warm_svr_reaches_the_cold_ones_optimum(kernel, change):
    warm, cold = warm_and_cold("svr", SINE, {"kernel": kernel, "sigma": 1.5, "C": 1, "epsilon": 0.2}, change)
    assert warm.is_warm and warm.steps[-1].converged
    assert_allclose(warm.predict(SINE.x), cold.predict(SINE.x), atol=0.02)


@pytest.mark.parametrize(("name", "data"), [("svr", SINE), ("one-class-svm", MOONS)])
def test_another_number_of_points_starts_cold(name, data):
    assert not warm_and_cold(name, data, {}, {}, before=data.select(np.arange(40)))[0].is_warm


def test_the_kernel_density_skips_to_the_same_threshold():
    warm, cold = warm_and_cold("kde", playground.dataset("outliers", size=900), {"bandwidth": 0.8}, {})
    assert warm.is_warm and warm.steps[-1].caption == cold.steps[-1].caption
    assert_allclose(warm.model.log_p, cold.model.log_p, atol=1e-10)
    assert_array_equal(warm.summary["outliers"], cold.summary["outliers"])


@pytest.mark.parametrize("question", ["filter", "smooth"])
@pytest.mark.parametrize("motion", ["level", "velocity"])
def test_the_kalman_filter_skips_to_the_same_last_step(motion, question):
    values = {"motion": motion, "question": question}
    warm, cold = warm_and_cold("kalman", playground.dataset("track", size=150), values, {})
    assert warm.is_warm and warm.steps[-1].caption == cold.steps[-1].caption
    assert_allclose(warm.model.m, cold.model.m, rtol=1e-11)
    assert_allclose(warm.model.P, cold.model.P, rtol=1e-11)


@pytest.mark.parametrize("resampling", [True, False])
@pytest.mark.parametrize("motion", ["level", "velocity"])
@pytest.mark.parametrize("observe", ["both", "y"])
def test_the_particle_filter_skips_gaps_and_unequal_axes_alike(observe, motion, resampling):
    time = np.r_[0:10, 9, 12:20, 60:70, 5000]
    data = playground.Dataset(np.c_[time, 1e6 * np.sin(time / 5)])
    warm, cold = warm_and_cold("particle", data, {"observe": observe, "motion": motion, "resampling": resampling}, {})
    assert warm.is_warm and warm.steps[-1].caption == cold.steps[-1].caption
    assert_allclose(warm.summary["filtered"], cold.summary["filtered"], rtol=1e-6)


@pytest.mark.parametrize("resampling", [True, False])
@pytest.mark.parametrize("values", [{"motion": "level", "observe": "y"}, {"motion": "velocity"}, {"particles": 1}])
def test_the_particle_filter_skips_to_the_same_last_step(values, resampling):
    runs = warm_and_cold("particle", playground.dataset("track", size=40), values | {"resampling": resampling}, {})
    warm, cold = (run.steps[-1] for run in runs)
    assert runs[0].is_warm and (warm.kind, warm.iteration, warm.caption) == (cold.kind, cold.iteration, cold.caption)
    assert_array_equal(warm.model.parents, cold.model.parents)
    for part in ("x", "v", "w") if values.get("motion") == "velocity" else ("x", "w"):
        assert_allclose(getattr(warm.model, part), getattr(cold.model, part), atol=1e-12)
    for name, value in runs[1].summary.items():
        assert_allclose(runs[0].summary[name], value)
