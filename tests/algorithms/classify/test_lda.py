import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import make_blobs
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from playground import Dataset, fit
from playground.conformance.soundness import frame_of
from playground.core import CannotFit, grid_points
from tests.algorithms.families.worked_classes import assert_cells, tables_at

XS, YS = np.linspace(-6, 6, 13), np.linspace(-5, 7, 11)
QUERIES = grid_points(XS, YS)


def tilted(seed, classes=2):
    points, labels = make_blobs([20 + 9 * group for group in range(classes)], center_box=(-3, 3), random_state=seed)
    return Dataset(points @ [[1, 0.6], [0, 0.8]], labels)


@pytest.mark.parametrize(("seed", "classes"), [(0, 2), (1, 3), (2, 7)])
@pytest.mark.parametrize("shrinkage", [0, 0.3, 1])
def test_matches_scikit_learn(seed, classes, shrinkage):
    data = tilted(seed, classes)
    run = fit("lda", data, shrinkage=shrinkage)
    reference = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=shrinkage).fit(data.points, data.labels)
    assert_allclose(run.summary["means"], reference.means_)
    assert_allclose(run.summary["covariances"], [reference.covariance_] * classes, atol=1e-12)
    assert_allclose(run.scores(QUERIES), reference.predict_proba(QUERIES), atol=1e-10)
    assert_allclose(run.field(XS, YS).reshape(-1, classes), run.scores(QUERIES), atol=1e-6)


@pytest.mark.parametrize("classes", [2, 3])
def test_the_field_holds_far_from_the_data(classes):
    run, xs, ys = fit("lda", tilted(0, classes)), 1e4 * XS, 1e4 * YS
    assert_allclose(run.field(xs, ys).reshape(-1, classes), run.scores(grid_points(xs, ys)), atol=1e-9)


def test_the_unbiased_estimate_divides_by_n_less_the_classes():
    data = Dataset([[0, 0], [2, 0], [5, 0], [5, 4]], "AABB")
    assert_allclose(fit("lda", data, estimate="unbiased").summary["covariances"][0], [[1, 0], [0, 4]])


def test_priors_shift_the_log_odds_by_a_constant():
    even, uneven = (fit("lda", tilted(0), priors=priors).scores(QUERIES) for priors in ([0.5, 0.5], [0.2, 0.8]))
    assert_allclose(uneven[:, 1] / uneven[:, 0], 4 * even[:, 1] / even[:, 0])


def test_a_class_with_no_prior_never_wins():
    run = fit("lda", tilted(0), priors=[0, 1])
    assert_allclose(run.field(XS, YS).reshape(-1, 2), [[0, 1]] * len(QUERIES), atol=1e-200)
    assert frame_of(run).workings[0].lines[-1] == "Class 1 is the most probable, at 100%."


def test_the_first_step_is_the_nearest_mean():
    run = fit("lda", tilted(3, 4))
    nearest = np.linalg.norm(QUERIES[:, None] - run.summary["means"], axis=2).argmin(axis=1)
    assert run.predict(QUERIES, step=0).tolist() == nearest.tolist()


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1, 1e8), ([1e6, 1e-6], 0)])
def test_units_do_not_matter(scale, shift):
    data = tilted(1, 3)
    moved = fit("lda", data.changed(points=data.points * scale + shift))
    assert_allclose(moved.scores(QUERIES * scale + shift), fit("lda", data).scores(QUERIES), atol=1e-5)


def test_the_working_gives_the_log_odds():
    data = tilted(0)
    reference = LinearDiscriminantAnalysis(solver="lsqr").fit(data.points, data.labels)
    total = tables_at(fit("lda", data))["discriminants"].total
    assert_allclose(total[1:], [*reference.intercept_, *reference.coef_[0]])


def test_six_points_are_worked_as_on_paper():
    run = fit("lda", Dataset([(0, 0), (1, 2), (2, 1), (3, 1), (4, 3), (5, 2)], "AAABBB"))
    assert_cells(tables_at(run, step=0)["means"], [("A", 3, 0.5, 3, 3, 1, 1), ("B", 3, 0.5, 12, 6, 4, 2)])
    tables = tables_at(run, step=1)
    assert [row[4:] for row in tables["deviations"].rows] == [(-1, -1), (0, 1), (1, 0)] * 2
    assert [row[1:] for row in tables["products"].rows] == [(1, 1, 1), (0, 0, 1), (1, 0, 0)] * 2
    assert_cells(tables["scatter"], [("A", 3, 2, 1, 2), ("B", 3, 2, 1, 2), ("All", 6, 4, 2, 4)])
    assert_cells(tables["covariance"], [("All", 6, 2 / 3, 1 / 3, 2 / 3)])
    tables, half = tables_at(run, (2, 1)), np.log(0.5)
    assert_cells(tables["inverse"], [("All", 1 / 3, 2, -1, 2)])
    assert_cells(tables["discriminants"], [("A", half - 1, 1, 1), ("B", half - 12, 6, 0), ("B − A", -11, 5, -1)])
    peak = np.sqrt(3) / (2 * np.pi)
    assert_cells(tables["densities"], [("A", 1, 0, 2, 1 / 3, peak / np.e), ("B", -2, -1, 6, 1 / 3, peak / np.e**3)])
    assert frame_of(run).equation == "log odds(B) = −11 + 5x₁ − x₂"


@pytest.mark.parametrize("classes", [2, 4])
def test_the_projection_axis_is_fishers(classes):
    data = tilted(2, classes)
    (line,) = (mark.xy for mark in frame_of(fit("lda", data)).marks if mark.layer == "projection-axis")
    expected = LinearDiscriminantAnalysis(solver="eigen").fit(data.points, data.labels).scalings_[:, 0]
    run, rise = line[1] - line[0]
    assert rise / run == pytest.approx(expected[1] / expected[0])


@pytest.mark.parametrize("points", [[[x, 0.3 * x] for x in range(6)], [[0.1, y] for y in range(6)]])
def test_shrinkage_mends_a_singular_covariance(points):
    data = Dataset(points, "AAABBB")
    with pytest.raises(CannotFit, match="singular") as refusal:
        fit("lda", data)
    assert fit("lda", data, **refusal.value.mend.params).predict(points).tolist() == [0, 0, 0, 1, 1, 1]
