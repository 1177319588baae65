import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.ndimage import maximum_filter
from scipy.spatial.distance import cdist
from sklearn.neighbors import KernelDensity

import playground
from playground.algorithms.cluster.mean_shift import ALGORITHM
from playground.algorithms.cluster.mean_shift.fit import shift
from playground.algorithms.families.kernel_density import grid_totals, kernel_sums
from playground.conformance.soundness import frame_of
from playground.core import Dataset, Text, grid_points
from playground.engine.run import Run
from tests.algorithms.both_ways import both_ways

DATA = playground.dataset("blobs", size=45, classes=3)


def log_density(queries, h):
    return KernelDensity(bandwidth=h, leaf_size=len(DATA)).fit(DATA.points).score_samples(queries)


@pytest.mark.parametrize("h", [0.7, 3])
def test_the_modes_are_the_peaks_of_scikit_learns_density(h):
    grid = grid_points(*[np.linspace(-5, 5, 101)] * 2)
    heights = log_density(grid, h).reshape(101, 101)
    peaks = grid[(heights == maximum_filter(heights, 5)).ravel()]
    modes = playground.fit("mean-shift", DATA, bandwidth=h).summary["modes"]
    assert len(modes) == len(peaks) and cdist(peaks, modes).min(axis=1).max() < 0.1


def test_a_shift_is_h_squared_times_the_gradient_of_the_log_density():
    slopes = [(log_density(DATA.points + e, 0.6) - log_density(DATA.points - e, 0.6)) / 2e-5 for e in 1e-5 * np.eye(2)]
    assert_allclose(shift(DATA.points, DATA.points, 0.6) - DATA.points, 0.36 * np.transpose(slopes), atol=1e-7)


def test_no_climber_goes_downhill_and_a_point_is_predicted_its_own_cluster():
    run = playground.fit("mean-shift", DATA, bandwidth=0.5)
    heights = log_density(np.concatenate([step.model.Y for step in run.steps]), 0.5).reshape(-1, len(DATA))
    assert np.diff(heights, axis=0).min() > -1e-10
    assert_array_equal(run.predict(DATA.points), run.summary["labels"])


@settings(max_examples=8)
@given(st.integers(0, 1000), st.sampled_from([0.08, 0.3, 2]), st.sampled_from([0, 1e4]))
def test_the_fast_fit_takes_the_same_steps(seed, h, offset):
    data = Dataset(offset + np.random.default_rng(seed).uniform(-1, 1, (20, 2)))
    plain, fast = both_ways(ALGORITHM, data, {"bandwidth": h})
    assert_allclose(*([step.model.Y - offset for step in run.steps] for run in (plain, fast)), atol=1e-7)
    assert_array_equal(plain.summary["labels"], fast.summary["labels"])


def test_many_climbers_take_the_same_steps_through_the_grid():
    data = playground.dataset("blobs", size=400, classes=3)
    assert kernel_sums(data.points, 1.2, np.ones((400, 3)))
    plain, fast = both_ways(ALGORITHM, data, {"bandwidth": 1.2})
    assert_allclose(*([step.model.Y for step in run.steps] for run in (plain, fast)), atol=1e-9)


@pytest.mark.parametrize(("h", "reach"), [(0.4, 4), (0.7, 200), (0.01, 4)])
def test_the_basins_are_where_climbers_go_near_and_far(h, reach):
    run, axis = playground.fit("mean-shift", DATA, bandwidth=h), np.linspace(-reach, reach, 30)
    assert np.mean(run.field(axis, axis).argmax(axis=2).ravel() == run.predict(grid_points(axis, axis))) > 0.99


def test_a_climber_balanced_in_a_dip_is_not_passed_off_as_a_peak():
    run = playground.fit("mean-shift", Dataset([[0, 0]] + [[-2, 0], [2, 0]] * 3), bandwidth=1)
    assert [(mark.text, mark.xy[0]) for mark in frame_of(run).marks if isinstance(mark, Text)] == [
        ("not a peak", pytest.approx(0, abs=1e-9))
    ]


CLOUD = np.random.default_rng(0).normal(size=(210, 2))
AWKWARD = {
    "duplicates": (CLOUD.round(), 0.2),
    "one place": (0 * CLOUD, 1),
    "line": (CLOUD * [0, 1], 0.5),
    "far away": (CLOUD + 1e8, 0.8),
    "tiny": (CLOUD * 1e-20, 8e-21),
    "islands": (CLOUD + 30 * (np.arange(210) % 2)[:, None], 0.8),
}


def dragged(run):
    drag = Run.of(run.identity)
    drag.earlier_model = run.model
    return drag.finish()


@pytest.mark.parametrize(("points", "h"), [*AWKWARD.values(), (CLOUD, 0.02), (CLOUD, 1e-30), (CLOUD[:1], 1)])
def test_the_fast_fit_ends_alike_on_awkward_data(points, h):
    plain, fast = both_ways(ALGORITHM, Dataset(points), {"bandwidth": h})
    assert_allclose(fast.model.Y, plain.model.Y, rtol=1e-14, atol=2e-4 * h)
    assert_array_equal(plain.summary["labels"], fast.summary["labels"])


@pytest.mark.parametrize(("points", "h"), [*AWKWARD.values(), (playground.dataset("moons", size=1200).points, 0.4)])
def test_a_drags_draft_has_the_modes_to_a_twentieth_of_a_bandwidth_and_99_percent_of_the_labels(points, h):
    exact = playground.fit("mean-shift", Dataset(points), bandwidth=h)
    draft = dragged(exact)
    assert draft.is_warm and draft.steps[-1].caption == exact.steps[-1].caption
    assert np.abs(draft.model.modes - exact.model.modes).max() < h / 20
    assert np.mean(draft.summary["labels"] == exact.summary["labels"]) >= 0.99
    xs, ys = np.linspace(points.min(axis=0) - 2 * h, points.max(axis=0) + 2.1 * h, 40).T
    assert np.mean(draft.field(xs, ys).argmax(axis=2) == exact.field(xs, ys).argmax(axis=2)) > 0.98
    totals = grid_totals(points, h, xs, ys)
    assert_allclose(draft.model.table.totals(xs, ys), totals, atol=0.01 * totals.max())
    frame_of(draft)


def test_a_drag_of_few_points_is_exact():
    assert not dragged(playground.fit("mean-shift", Dataset(CLOUD[:100]))).is_warm
