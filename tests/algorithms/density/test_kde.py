import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import multivariate_normal
from sklearn.neighbors import KernelDensity

import playground
from playground.algorithms.density.kde import ALGORITHM
from playground.conformance.soundness import frame_of
from playground.core import Dataset, Table, grid_points
from tests.algorithms.both_ways import both_ways

DATA = playground.dataset("outliers", size=240)
FEW = DATA.select(np.arange(12))


@pytest.mark.parametrize("h", [0.3, 2])
def test_the_log_density_matches_scikit_learn_and_the_field(h):
    run, xs, ys = playground.fit("kde", DATA, bandwidth=h), np.linspace(-4, 4, 9), np.linspace(-3, 3, 7)
    scores = run.score_samples(grid_points(xs, ys))
    reference = KernelDensity(bandwidth=h, leaf_size=len(DATA)).fit(DATA.points)
    assert_allclose(scores, reference.score_samples(grid_points(xs, ys)))
    assert_allclose(run.field(xs, ys).ravel(), scores)


def test_a_far_position_keeps_its_log_density():
    run = playground.fit("kde", Dataset([[1, 2]]), bandwidth=0.1)
    assert run.score_samples([[90, 0]])[0] == pytest.approx(multivariate_normal([1, 2], 0.01).logpdf([90, 0]))


def test_each_kernel_adds_its_share_of_the_mass():
    run, axis = playground.fit("kde", FEW, bandwidth=0.7), np.arange(-12, 12, 0.2)
    masses = [np.exp(run.field_of(step.model, axis, axis)).sum() * 0.2**2 for step in run.steps]
    assert_allclose(masses, np.r_[1:13, 12] / 12)


@pytest.mark.parametrize("share", [0, 0.05, 0.5])
def test_the_threshold_flags_the_share_with_the_least_density(share):
    run = playground.fit("kde", DATA, outliers=share)
    lowest = np.sort(run.score_samples(DATA.points).argsort()[: round(share * len(DATA))])
    assert_array_equal(run.summary["outliers"], lowest)
    assert_array_equal(np.flatnonzero(run.predict(DATA.points) < 0), lowest)


def test_the_leave_one_out_figure_is_that_of_refitting():
    kernels = np.array([multivariate_normal(point, 0.25).pdf(DATA.points) for point in DATA.points])
    expected = np.mean([np.log(np.delete(row, place).mean()) for place, row in enumerate(kernels)])
    facts = {fact.id: fact.number for fact in frame_of(playground.fit("kde", DATA, bandwidth=0.5)).facts}
    assert facts["left-out"] == pytest.approx(expected)


def test_the_probes_terms_and_the_slices_kernels_add_up():
    frame = frame_of(playground.fit("kde", FEW, bandwidth=2))
    table = next(line for line in frame.workings[0].lines if isinstance(line, Table))
    kernels, total, _, at_probe = frame.charts[0].marks
    assert sum(row[3] for row in table.rows) == pytest.approx(at_probe.xy[0, 1]) == table.total[3]
    assert_allclose(kernels.xy[..., 1].sum(axis=0), total.xy[:, 1])


CLOUD = np.random.default_rng(0).normal(size=(500, 2))


@pytest.mark.parametrize(
    ("points", "h"),
    [
        (CLOUD, 0.5), (CLOUD, 0.01), (CLOUD, 1e-30), (CLOUD.round(), 0.5), (CLOUD * [0, 1], 0.1), (CLOUD + 1e8, 0.5),
        (CLOUD * 1e-20, 5e-21), (0 * CLOUD, 1), (CLOUD[:1], 1), (CLOUD[:3], 1),
    ],
)  # fmt: skip
def test_the_fast_fit_takes_the_same_steps(points, h):
    plain, fast = both_ways(ALGORITHM, Dataset(points), {"bandwidth": h})
    assert [step.caption for step in fast.steps] == [step.caption for step in plain.steps]
    assert_allclose(fast.model.log_p, plain.model.log_p, atol=1e-10)
    assert_array_equal(fast.summary["outliers"], plain.summary["outliers"])
