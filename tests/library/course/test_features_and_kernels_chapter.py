"""What the chapter on features and kernels claims, and the reasons that it gives."""

from itertools import product
from math import comb

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.stats import multivariate_normal, norm
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, DotProduct

from playground import Dataset, fit
from playground.lessons.judging import Judge
from playground.lessons.questions import Answer
from tests.library.course.stages import at, slope_of

TRICK, BAYES, GP = "the-kernel-trick", "bayesian-regression", "gaussian-process"


def passes(stage, *path):
    return Judge(stage.stage).verdict(Answer(guess=[np.column_stack(path).tolist()])).right


def accuracy(run):
    return np.mean(run.predict(run.data.points) == run.data.labels)


def rmse(run):
    return np.sqrt(np.mean((run.predict(run.split.train.x) - run.split.train.y) ** 2))


def cells(stage, **options):
    return np.column_stack([stage.column(stage.question.table, each, **options) for each in stage.question.columns])


def test_the_squares_separate_the_rings_by_a_line_in_feature_space():
    flat, lifted = at("feature-maps", "straight"), at("feature-maps", "lifted")
    run = lifted.run()
    assert accuracy(flat.run()) < 0.7 and accuracy(run) == 1 and flat.right.startswith("No")
    p, design = run.scores(run.data.points)[:, 1], np.c_[np.ones(len(run.data)), run.data.points**2]
    theta = np.linalg.lstsq(design, score := np.log(p / (1 - p)), rcond=None)[0]
    assert_allclose(design @ theta, score, atol=1e-3)
    assert theta[1] == pytest.approx(theta[2], rel=0.2)
    angles = np.linspace(0, 2 * np.pi, 60)
    assert passes(lifted, 2 * np.cos(angles), 2 * np.sin(angles))
    assert at("feature-maps", "radius").takes(np.sqrt(18 / 2))


def test_the_corners_need_the_product_and_the_features_multiply():
    corners = at("feature-maps", "corners")
    assert np.mean((corners.data.points.prod(axis=1) < 0) == corners.data.labels) > 0.95
    assert corners.met_by("terms", "squares", "all") == [False, True]
    assert at("feature-maps", "how-many").takes(sum(i + j <= 3 for i, j in product(range(4), repeat=2)))
    assert f"{comb(103, 3):,}" in at("feature-maps", "how-many").stage.words


def test_knots_belong_at_the_turns_and_each_adds_a_degree_of_freedom():
    assert at("splines", "place").met_by("places", [[-3, 0], [-0.2, 0]], [[-1.4, 0], [1.8, 0]]) == [False, True]
    count = at("splines", "count")
    assert count.takes(count.run(knots=5, places=None).model.df)


def test_the_penalty_shrinks_all_but_the_least_squares_line():
    limit, bars = at("splines", "limit"), at("splines", "Effective degrees of freedom")
    x, y = limit.data.points.T
    assert_allclose(limit.run(penalty=1e12).predict(x), np.polyval(np.polyfit(x, y, 1), x), atol=1e-6)
    assert "least-squares" in limit.right
    factors = bars.column("coefficients", "Factor")
    assert_allclose(factors[:2], 1)
    assert (np.diff(factors[1:]) < 0).all() and factors.sum() == pytest.approx(bars.run().model.df)


def test_validation_prefers_a_moderate_penalty_and_training_the_least():
    tune = at("splines", "tune")
    assert tune.met_by("penalty", 1e-3, 0.01, 1, 3) == [False, True, True, False]
    runs = [tune.run(penalty=penalty) for penalty in (1e-5, 0.1, 3)]
    assert rmse(runs[0]) < rmse(runs[1]) < rmse(runs[2]) and round(runs[1].model.df) == 8


def test_a_sudden_drop_in_the_nile_would_look_as_gentle():
    nile = at("splines", "nile")
    (x, y), run = nile.data.points.T, nile.run()
    step = np.where(x <= 1898, y[x <= 1898].mean(), y[x > 1898].mean())
    assert_allclose(step[[0, -1]], [1100, 850], atol=5)
    assert np.sqrt(np.mean((y - step) ** 2)) < rmse(run) and "smoothed" in nile.right
    for curve in (run, nile.run(data=Dataset(np.c_[x, step]))):
        falls = -np.diff(curve.predict(np.arange(1880.0, 1921)))
        assert falls.min() > 0 and falls.max() < 10


def test_the_kernel_matrix_holds_the_features_dot_products():
    stage = at(TRICK, "matrix")
    x = stage.data.x
    Phi, xz = np.c_[x**0, 2**0.5 * x, x**2], np.outer(x, x)
    for K in (Phi @ Phi.T, 1 + 2 * xz + xz**2, (1 + xz) ** 2, cells(stage)):
        assert_allclose(K, [[4, 1, 0], [1, 1, 1], [0, 1, 4]], atol=1e-12)


def test_theta_stays_a_sum_of_features_and_beta_needs_only_the_matrix():
    stage = at(TRICK, "update")
    x, y = stage.data.points.T
    Phi, theta, betas = np.c_[x**0, 2**0.5 * x, x**2], np.zeros(3), [np.zeros(3)]
    K = Phi @ Phi.T
    for step in (1, 2, 3):
        errors = y - Phi @ theta
        assert_allclose(errors, y - K @ betas[-1])
        assert_allclose(errors @ Phi, -slope_of(lambda t: np.sum((y - Phi @ t) ** 2) / 2, theta), atol=1e-6)
        theta = theta + 0.1 * errors @ Phi
        betas.append(betas[-1] + 0.1 * errors)
        assert_allclose(theta, betas[-1] @ Phi)
        assert_allclose(stage.column("update", "New β", step=step), betas[-1])
    assert_allclose(betas[1], [0.2, 0.1, 0.3])
    assert_allclose(cells(stage, step=2).T, [[0.9, 0.6, 1.3], [0.31, 0.14, 0.47]])


def test_the_kernel_and_its_features_agree_at_every_step():
    run = at(TRICK, "same").run()
    x, y = run.data.points.T
    Phi, thetas = np.c_[x**0, 3**0.5 * x, 3**0.5 * x**2, x**3], [np.zeros(4)]
    for _ in range(run.steps[-1].iteration):
        thetas.append(thetas[-1] + run.summary["learning_rate"] * (y - Phi @ thetas[-1]) @ Phi)
    for index, step in enumerate(run.steps):
        assert_allclose(run.predict(x, index), Phi @ thetas[step.iteration], atol=1e-9)
    assert "equal at each" in at(TRICK, "same").right


def test_the_kernel_sets_the_shape_and_the_points_set_the_cost():
    linear, price = at(TRICK, "linear"), at(TRICK, "price")
    x, y = linear.data.points.T
    across = np.linspace(-2, 2, 60)
    assert [passes(linear, across, np.polyval(np.polyfit(x, y, d), across)) for d in (1, 3)] == [True, False]
    rbf = at(TRICK, "Infinitely many features")
    assert [len(run.summary["beta"]) for run in (price.run(degree=6), rbf.run())] == [10, 10]
    assert np.linalg.eigvalsh(np.exp(-((x - x[:, None]) ** 2) / 0.08)).min() > 0 and "points" in price.right


def test_one_point_fixes_a_sum_of_weights_and_two_fix_a_slightly_flattened_line():
    _, first, second, *_ = (step.model for step in at(BAYES, "strip").run().steps)
    assert first.m.sum() == pytest.approx(1, abs=0.05) and "+" in at(BAYES, "strip").right
    assert first.deviation(np.ones(1)) < 0.3 and np.sqrt(first.S[1, 1]) > 0.7
    assert_allclose(second.predict(np.array([1, -1])), [1, -1.2], atol=0.06)
    assert second.m[1] < 1.1
    assert passes(at(BAYES, "second"), [-2.6, 2.8], [-3, 3]) and not passes(at(BAYES, "second"), [-3, 3], [-1, 1.9])


@pytest.mark.parametrize(("tau", "sigma"), [(1, 1), (0.7, 0.3)])
def test_completing_the_square_gives_the_posterior(tau, sigma):
    stage = at(BAYES, "precision")
    x, y = stage.data.points.T
    Phi, model = np.c_[x**0, x], stage.run(prior_sigma=tau, noise=sigma).model
    P = np.eye(2) / tau**2 + Phi.T @ Phi / sigma**2
    assert_allclose(np.linalg.inv(model.S), P)
    assert_allclose(P @ model.m, Phi.T @ y / sigma**2)

    def forms_of_q(t):
        return [
            -2 * (norm.logpdf(t, 0, tau).sum() + norm.logpdf(y, Phi @ t, sigma).sum()),
            t @ t / tau**2 + np.sum((y - Phi @ t) ** 2) / sigma**2,
            t @ P @ t - 2 * t @ Phi.T @ y / sigma**2,
            t @ P @ t - 2 * t @ P @ model.m,
            -2 * multivariate_normal(model.m, model.S).logpdf(t),
        ]

    values = np.array([forms_of_q(t) for t in np.random.default_rng(0).normal(size=(8, 2))])
    assert_allclose(np.ptp(values - values[:, :1], axis=0), 0, atol=1e-8)


def test_the_posterior_and_a_prediction_by_hand():
    assert_allclose(cells(at(BAYES, "precision")), [[3, 1, 4], [1, 2, 3]])
    assert_allclose(cells(at(BAYES, "belief")), [[1, 0.4, -0.2], [1, -0.2, 0.6]])
    stage, rng = at(BAYES, "variance"), np.random.default_rng(0)
    model, phi = stage.run().model, np.array([1, 2])
    heights = rng.multivariate_normal(model.m, model.S, 50_000) @ phi
    found = heights.mean(), heights.var(), np.var(heights + rng.normal(size=len(heights)))
    assert_allclose(found, [model.m @ phi, phi @ model.S @ phi, stage.question.value], rtol=0.03)
    assert stage.takes(phi @ model.S @ phi + 1)


def test_more_points_leave_only_the_noise():
    stage = at(BAYES, "million")
    assert (np.diff(stage.run().model.deviation(np.array([0, 0.8, 2, 3]))) > 0).all()
    many = fit("bayesian-linear", Dataset(np.tile(stage.data.points, (300, 1))), **stage.run().values)
    assert 2 * np.hypot(many.model.deviation(np.array([3])), 0.3) == pytest.approx(0.6, abs=0.005)
    assert "0.6" in stage.right


def test_a_narrow_prior_is_ridge_and_the_evidence_chooses_a_cubic():
    ridge, degree = at(BAYES, "ridge"), at(BAYES, "degree")
    x, y = ridge.data.points.T
    best = minimize(lambda t: np.sum((y - t[0] - t[1] * x) ** 2) + ridge.question.value * t @ t, [0, 0]).x
    assert_allclose(ridge.run().model.m, best, atol=1e-5)
    runs = [degree.run(degree=each) for each in range(10)]
    assert [each for each, run in enumerate(runs) if run.summary["log_evidence"] > -25] == [3]
    assert rmse(runs[8]) < rmse(runs[3])


def test_the_ridge_lesson_halves_its_penalty_so_it_needs_twice_the_lambda():
    ridge = at(BAYES, "ridge")
    x, y = ridge.data.points.T
    best = minimize(lambda t: np.sum((y - t[0] - t[1] * x) ** 2) + 18 / 2 * t @ t, [0, 0]).x
    assert_allclose(ridge.run().model.m, best, atol=1e-5)
    assert "would be 18" in ridge.question.solution


def test_the_band_is_too_narrow_for_rich_households():
    stage = at(BAYES, "engel")
    (x, y), model = stage.data.points.T, stage.run().model
    misses = y - model.predict(x)
    held = np.abs(misses) < 2 * np.hypot(model.deviation(x), 115)
    assert len(x) == 235 and misses.std() == pytest.approx(115, abs=2) and "narrow for rich" in stage.right
    assert held[x < 700].all() and round(held[x > 1500].mean(), 1) == 0.8
    assert held.mean() == pytest.approx(0.95, abs=0.03)


def test_a_gaussian_process_learns_only_near_its_points():
    x, run = np.linspace(-5, 5, 60), at(GP, "widest").run()
    assert passes(at(GP, "first"), x, 1.2 * np.exp(-((x + 2) ** 2) / 2)) and not passes(at(GP, "first"), x, 0 * x)
    assert_allclose(run.steps[1].model.deviation(np.array([-2.0, 4])), [0.1, 1], atol=1e-3)
    assert run.model.deviation(np.array([-1.3, 0.8, -4])).argmax() == 1 and "0.8" in at(GP, "widest").right
    assert at(GP, "widest").run(data=run.data.added([[0.8, 0]])).model.deviation(np.array([0.8])) < 0.1
    far, model = np.array([20.0]), at(GP, "far").run().model
    assert_allclose([model.predict(far), model.deviation(far)], [[0], [1]], atol=1e-9)
    assert "prior's" in at(GP, "far").right


def test_the_posterior_s_formulas():
    stage, places = at(GP, "far"), np.linspace(-5, 5, 7)
    (x, y), model = stage.data.points.T, stage.run().model
    K, k = (np.exp(-((x[:, None] - z) ** 2) / 2) for z in (x, places))
    solved = np.linalg.solve(K + 0.01 * np.eye(len(x)), k)
    oracle = GaussianProcessRegressor(RBF(1), alpha=0.01, optimizer=None).fit(x[:, None], y)
    for found in (oracle.predict(places[:, None], return_std=True), (model.predict(places), model.deviation(places))):
        assert_allclose(found, [y @ solved, np.sqrt(1 - np.sum(k * solved, axis=0))], atol=1e-6)
    assert at(GP, "one-point").takes(at(GP, "one-point").run().predict([1])[0])


def test_a_short_length_scale_forgets_and_is_less_likely():
    stage = at(GP, "length")
    x = np.sort(stage.data.x)
    assert np.abs(stage.run().predict((x[1:] + x[:-1]) / 2)).max() < 0.2
    assert np.argmax([stage.run(length_scale=each).model.log_likelihood for each in (1, 1.2, 1.5)]) == 1


def test_only_a_trend_in_the_prior_carries_carbon_dioxide_forward():
    stage = at(GP, "forecast")
    x, y = stage.data.points.T
    assert [round(stage.run(noise=noise).predict([2002])[0]) for noise in (0.25, 0.02)] == [362, 362]
    assert y[x > 1999].min() > 362.5 and round(np.polyfit(x, y, 1)[0], 1) == 1.7
    trend = GaussianProcessRegressor(16 * RBF(0.23) + DotProduct(), alpha=0.25**2, optimizer=None)
    trend.fit(x[:, None] - 1996, y - y.mean())
    assert trend.predict([[6]])[0] + y.mean() > 370 and "trend" in stage.right
