import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.interpolate import BSpline, CubicSpline, make_lsq_spline, make_smoothing_spline

from playground import Dataset, PlaygroundError, dataset, fit
from playground.algorithms.regress.spline.fit import b_splines
from playground.conformance.soundness import frame_of
from tests.algorithms.families.paper import assert_cells, column, matrix, tables_at

X, Y = (POINTS := (SINE := dataset("sine", size=50)).points[SINE.x.argsort()]).T
DATA, INSIDE, WIDE = Dataset(POINTS), np.linspace(X[0], X[-1], 41), np.linspace(-6, 6, 41)


def places(*knots):
    return [[knot, 0] for knot in knots]


@pytest.mark.parametrize("degree", [1, 2, 3])
def test_a_regression_spline_and_its_basis_match_scipy_inside_and_outside_the_points(degree):
    edges = np.array([X[0], -2, 0.5, 1, X[-1]])
    t, run = np.pad(edges, degree, mode="edge"), fit("spline", SINE, places=places(1, -2, 0.5), degree=degree)
    assert_allclose(b_splines(WIDE, edges, degree), BSpline(t, np.eye(4 + degree), degree)(WIDE), atol=1e-12)
    assert_allclose(run.predict(WIDE), make_lsq_spline(X, Y, t, degree)(WIDE))
    assert [step.model.df for step in run.steps[:-1]] == list(range(degree + 1, degree + 5))


@pytest.mark.parametrize("penalty", [1e-4, 0.3, 100])
def test_a_smoothing_spline_its_roughness_and_its_degrees_of_freedom_match_scipy(penalty):
    run, reference = fit("spline", SINE, penalty=penalty), make_smoothing_spline(X, Y, lam=penalty)
    assert_allclose(run.predict(INSIDE), reference(INSIDE), atol=1e-5)
    fine = np.linspace(X[0], X[-1], 20_000)
    assert run.summary["roughness"] == pytest.approx(np.mean(reference(fine, 2) ** 2) * np.ptp(X), rel=1e-3)
    trace = sum(make_smoothing_spline(X, unit, lam=penalty)(x) for x, unit in zip(X, np.eye(len(X)), strict=True))
    assert run.summary["degrees_of_freedom"] == pytest.approx(trace, rel=1e-5)


def test_the_penalty_runs_from_the_natural_interpolant_to_the_least_squares_line():
    x, y = POINTS[::7].T
    loose, natural = fit("spline", Dataset(POINTS[::7]), penalty=0), CubicSpline(x, y, bc_type="natural")
    assert_allclose(loose.predict(INSIDE), natural(INSIDE), atol=1e-8)
    assert_allclose(loose.predict([x[-1] + 50]), y[-1] + 50 * natural(x[-1], 1))
    assert_allclose(fit("spline", DATA, penalty=1e20).predict(WIDE), np.polyval(np.polyfit(X, Y, 1), WIDE))


def test_points_with_the_same_x_count_as_their_weighted_mean():
    x, which, weights = np.unique(X.round(), return_inverse=True, return_counts=True)
    tied = Dataset(np.c_[X.round(), Y])
    reference = make_smoothing_spline(x, np.bincount(which, Y) / weights, weights, lam=0.5)
    assert_allclose(fit("spline", tied, penalty=0.5).predict(INSIDE), reference(INSIDE), atol=1e-8)
    assert fit("spline", tied, penalty=0).summary["degrees_of_freedom"] == len(x)


def test_idle_knots_and_unsettled_weights_are_owned_up_to():
    idle, few = fit("spline", DATA, places=places(0, 0, 9)), fit("spline", Dataset(POINTS[::20]), method="knots")
    assert idle.summary["degrees_of_freedom"] == 5 and "counts only inside" in idle.steps[-1].caption
    assert "settle only 3 of the 7" in few.steps[-1].caption
    with pytest.raises(PlaygroundError, match="two different x"):
        fit("spline", Dataset([[1, 0], [1, 2]]))


def test_the_weighted_basis_sums_to_the_curve_and_the_grips_are_the_knots():
    run = fit("spline", DATA, places=places(1, -2))
    marks = frame_of(run).marks
    terms = np.concatenate([mark.xy for mark in marks if mark.layer == "terms"])
    x, which = np.unique(terms[:, 0], return_inverse=True)
    assert_allclose(np.bincount(which, terms[:, 1]), run.predict(x))
    assert next(mark.xy for mark in marks if getattr(mark, "handle", None))[:, 0].tolist() == [1, -2]


def test_the_tables_of_a_worked_regression_spline():
    tables = tables_at(fit("spline", Dataset([(0, 0), (1, 4), (2, 2), (4, 1)]), places=places(2), degree=1))
    assert_cells(tables["design"], (1, 0, 1, 0, 0), (2, 1, 0.5, 0.5, 0), (3, 2, 0, 1, 0), (4, 4, 0, 0, 1))
    assert_cells(tables["coefficients"], ("B₁", 0, 2, 1), ("B₂", 0, 4, 3), ("B₃", 2, 4, 1))
    assert_cells(tables["residuals"], (1, 0, 0, 1, -1, 1), (2, 1, 4, 2, 2, 4), (3, 2, 2, 3, -1, 1), (4, 4, 1, 1, 0, 0))


def test_the_tables_of_a_worked_smoothing_spline():
    # The one bend is (1, −2, 1)/√6 at the points. Its f″ is a tent of height 9/√6, so ∫f″² = 9.
    tables = tables_at(fit("spline", Dataset([(0, 0), (1, 3), (2, 0)]), method="smoothing", penalty=1 / 9))
    assert_cells(
        tables["coefficients"],
        ("B₁", 0, 3**0.5, 1, 3**0.5), ("B₂", 0, 0, 1, 0), ("B₃", 9, -(6**0.5), 0.5, -(1.5**0.5)),
    )  # fmt: skip
    assert_cells(tables["objective"], (1 / 9, 1.5, 13.5, 3))


@pytest.mark.parametrize("method", ["knots", "smoothing"])
def test_the_design_matrix_times_the_coefficients_is_the_curve(method):
    run = fit("spline", data := Dataset(np.random.default_rng(0).normal(size=(8, 2))), method=method)
    for step in range(len(run.steps)):
        tables, values = tables_at(run, step), run.steps[step].model.predict(data.x)
        B = np.hstack([matrix(table, 2) for key, table in tables.items() if key.startswith("design")])
        by_rule = B @ column(tables["coefficients"], "θ")
        assert_allclose([by_rule, column(tables["residuals"], "f(x)")], [values] * 2, atol=1e-8)
