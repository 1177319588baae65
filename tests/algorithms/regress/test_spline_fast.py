"""The banded solve and the smoothest basis functions, against the plain fit and SciPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.interpolate import CubicSpline, make_smoothing_spline

from playground import Dataset, fit
from playground.algorithms.regress.spline import ALGORITHM
from playground.algorithms.regress.spline.fast import roughness_of
from playground.conformance.soundness import assert_sound, awkward, frame_of
from playground.engine.run import Run
from tests.algorithms.both_ways import both_ways
from tests.algorithms.families.paper import tables_at

RNG, WIDE = np.random.default_rng(0), np.linspace(-4, 4, 81)
PLACES = {
    "scattered": RNG.uniform(-3, 3, 210),
    "even": np.linspace(-3, 3, 210),
    "tied": RNG.uniform(-3, 3, 210).round(1),
    "nearly tied": RNG.uniform(-3, 3, 210).round(1) + RNG.normal(0, 1e-14, 210),
    "two clumps": np.r_[np.linspace(-3, -2, 105), np.linspace(2, 3, 105)],
    "two": np.array([-1.0, 2]),
    "three": np.array([-1.0, 0, 2]),
    "three, often": np.tile([-1.0, 0, 2], 20),
}


def wave(x):
    return Dataset(np.c_[x, 5 + np.sin(2 * x) + np.random.default_rng(1).normal(0, 0.3, len(x))])


@pytest.mark.parametrize("penalty", [1e-3, 1, 1e100])
@pytest.mark.parametrize("places", PLACES)
def test_the_fast_path_takes_the_plain_steps(places, penalty):
    plain, fast = both_ways(ALGORITHM, wave(PLACES[places]), {"penalty": penalty})
    assert [step.kind for step in fast.steps] == [step.kind for step in plain.steps]
    for ours, theirs in zip(*([step.model for step in run.steps] for run in (fast, plain)), strict=True):
        assert_allclose(ours.predict(WIDE), theirs.predict(WIDE), atol=1e-6)
        assert (ours.df, roughness_of(ours)) == pytest.approx((theirs.df, roughness_of(theirs)), rel=1e-6)
    size = len(ours.theta)
    assert_allclose(ours.basis.roughness, theirs.basis.roughness[:size], rtol=1e-5)
    assert_allclose(ours.theta, theirs.theta[:size], atol=1e-5)
    assert_allclose(*(model.basis.weighted(WIDE, np.eye(min(size, 8))) for model in (ours, theirs)), atol=1e-6)


def test_many_points_match_scipy():
    data = wave(np.linspace(-3, 3, 4500) + np.random.default_rng(2).uniform(0, 1e-3, 4500))
    reference = make_smoothing_spline(data.x, data.y, lam=0.01)
    assert_allclose(fit("spline", data, penalty=0.01).predict(data.x), reference(data.x), atol=1e-6)


def test_with_no_penalty_it_interpolates():
    data, x = wave(PLACES["even"]), np.linspace(-3, 3, 77)
    run = fit("spline", data, penalty=0)
    assert_allclose(run.predict(x), CubicSpline(data.x, data.y, bc_type="natural")(x), atol=1e-8)
    assert run.summary["degrees_of_freedom"] == pytest.approx(210)


@pytest.mark.parametrize(("shift", "scale"), [(1e8, 1), (0, 1e-9), (0, 1e12)])
def test_units_do_not_matter(shift, scale):
    data = wave(PLACES["scattered"])
    moved = fit("spline", Dataset(data.points * scale + shift), penalty=scale**3)
    expected = fit("spline", data, penalty=1).predict(WIDE)
    assert_allclose((moved.predict(WIDE * scale + shift) - shift) / scale, expected, atol=1e-6)


@pytest.mark.parametrize("values", [{}, {"penalty": 0}])
def test_awkward_data_is_drawn_soundly(values):
    far = wave(np.r_[PLACES["scattered"], 1e9])
    for what, data in (awkward(ALGORITHM) | {"one far point": far}).items():
        assert_sound(both_ways(ALGORITHM, data, values)[1], what)


def test_the_caption_and_the_tables_count_every_basis_function():
    plain, fast = both_ways(ALGORITHM, wave(PLACES["even"]), {"penalty": 1})
    assert fast.steps[-1].caption == plain.steps[-1].caption
    assert len(tables_at(fast, len(fast.steps) - 1)["coefficients"].rows) == 40


def test_a_drag_among_fewer_points_ends_at_the_plain_curve():
    cold = fit("spline", wave(PLACES["scattered"][:150]))
    warm = Run.of(cold.identity)
    warm.earlier_model = cold.model
    frame_of(warm.finish())
    assert warm.is_warm and not cold.took_fast_path
    assert_allclose(warm.predict(WIDE), cold.predict(WIDE), atol=1e-7)
