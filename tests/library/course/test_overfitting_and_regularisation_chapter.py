"""What the lessons on overfitting and regularisation claim."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize_scalar
from sklearn.linear_model import ElasticNet, Lasso, Ridge

from playground.engine.evaluation.scoring import error
from playground.engine.holdout import TEST, TRAINING, VALIDATION, folds_of
from tests.library.course.stages import at, slope_of

fit = np.polynomial.Polynomial.fit
WAVE = np.linspace(-3.5, 3.5, 50)


def rms(values):
    return np.sqrt(np.mean(np.square(values)))


def part(scene, which):
    return scene.data.points[scene.holdout.parts(scene.data, scene.seed, False) == which].T


def errors(scene, degree, parts=(TRAINING, VALIDATION)):
    curve = fit(*part(scene, TRAINING), degree)
    return np.array([rms(curve(x) - y) for x, y in (part(scene, each) for each in parts)])


def cross_validated(data, degree):
    folds = folds_of(data, 0, False)
    misses = (fit(*data.points[folds != k].T, degree)(data.x[folds == k]) - data.y[folds == k] for k in set(folds))
    return rms(np.concatenate(list(misses)))


def charted(stage, *legends):
    marks = {mark.legend: mark.xy for chart in stage.frame().charts for mark in chart.marks}
    return [marks[legend] for legend in legends]


def test_training_error_falls_with_the_degree_and_validation_error_is_least_at_three():
    stage = at("under-and-overfitting", "fourteen")
    training, validation = np.transpose([errors(stage.scene, degree) for degree in range(15)])
    assert len(part(stage.scene, TRAINING)[0]) == 17 and (np.diff(training) <= 0).all()
    assert np.flatnonzero(validation < 0.6).tolist() == [3, 4, 5] and validation.argmin() == 3
    assert validation[14] > 10 * validation[3] and min(training[0], validation[0]) > 2 * validation[3]
    assert stage.right == "Lower the training error, raise the validation error"


def test_more_points_cure_degree_fourteen_but_not_a_line():
    stage = at("under-and-overfitting", "cure")
    line, flexible = errors(stage.scene, 1), errors(stage.scene, 14)
    assert len(stage.data) == 5 * 36 and len(part(stage.scene, TRAINING)[0]) == approx(90, abs=5)
    assert (
        flexible[1] < 1.25 * flexible[0] and rms(fit(*part(stage.scene, TRAINING), 14)(WAVE) - 2 * np.sin(WAVE)) < 0.3
    )
    assert line.max() < 1.15 * line.min() and line.min() > 2 * flexible.max() and stage.right == "A higher degree"


def test_each_set_of_points_favours_its_own_degree():
    scene = at("train-validate-test", "flattered").scene
    training, validation, test = np.transpose([errors(scene, d, (TRAINING, VALIDATION, TEST)) for d in range(15)])
    assert scene.sealed and [len(part(scene, each)[0]) for each in (VALIDATION, TEST)] == [11, 16]
    assert np.flatnonzero(training <= 0.33).tolist() == [13, 14]
    assert np.flatnonzero(validation < 0.5).tolist() == [5] and validation[10] < min(validation[[9, 11]])
    assert (validation[5], test[5]) == approx((0.45, 0.67), abs=0.005) and test.argmin() == 6
    assert at("train-validate-test", "report").right == "The test RMSE"
    assert "choosing" in at("train-validate-test", "peeking").right


def test_the_winner_of_a_validation_is_flattered_on_average():
    rng, gaps = np.random.default_rng(0), []
    for _ in range(60):
        x = rng.uniform(-4, 4, 48)
        y = 2 * np.sin(x) + 0.6 * rng.normal(size=48)
        misses = [fit(x[:21], y[:21], degree)(x) - y for degree in range(15)]
        best = min(misses, key=lambda miss: rms(miss[21:32]))
        gaps.append(rms(best[32:]) - rms(best[21:32]))
    assert np.median(gaps) > 0 and at("train-validate-test", "flattered").right == "Probably higher"


def test_the_folds_differ_and_together_choose_degree_five():
    stage = at("cross-validation", "choose-degree")
    scenes = [replace(stage.scene, fold=fold) for fold in range(1, 6)]
    each = [errors(scene, 1)[1] for scene in scenes]
    assert each[:2] == approx([1.37, 0.69], abs=0.005) and "chance" in at("cross-validation", "next-fold").right
    assert stage.fact("cv-error") == approx(rms(each)) == cross_validated(stage.data, 1)
    trained = np.array([scene.holdout.parts(stage.data, 0, False) for scene in scenes]) == TRAINING
    assert set(trained.sum(axis=1)) == {24} and all(map(at("cross-validation", "times-trained").takes, trained.sum(0)))
    found = np.array([cross_validated(stage.data, degree) for degree in range(15)])
    assert np.flatnonzero(found < 0.56).tolist() == [5] and found[5] == approx(0.54, abs=0.005)
    assert 0.58 < found[6:9].min() < found[6:9].max() < 0.64
    assert at("cross-validation", "cost").takes(4 * len(stage.data))


def test_leave_one_out_by_hand():
    stage = at("cross-validation", "by-hand")
    y = stage.data.y
    predictions = [np.delete(y, row).mean() for row in range(3)]
    assert predictions == [5, 3, 4] and stage.takes(rms(y - predictions) ** 2) and y.var() == approx(2.67, abs=0.005)


def test_food_spending_bends_down():
    data = at("cross-validation", "engel").data
    found = np.array([cross_validated(data, degree) for degree in range(15)])
    assert (
        len(data) == 235 and np.flatnonzero(found < 110).tolist() == [2] and found[1:3].round().tolist() == [119, 105]
    )
    assert np.polyfit(data.x, data.y, 2)[0] < 0 and np.sum(data.x > 3000) == 1
    assert found[4] > 10 * cross_validated(data.select(np.flatnonzero(data.x < 3000)), 4)


def test_descent_learns_the_wave_and_then_the_noise():
    stage = at("early-stopping", "report")
    run, best = stage.run(), stage.scene.step
    training, validation = (
        np.array([error(run, run.split.parts[name], step) for step in range(len(run.steps))])
        for name in ("training", "validation")
    )
    early = at("early-stopping", "course").scene.step
    assert run.steps[early].iteration == 20 and training[early] > 2 * training[best]
    assert validation.argmin() == best and round(run.steps[best].iteration, -4) == 20_000
    assert round(validation[best], 2) == 0.58 and rms(run.predict(WAVE, best) - 2 * np.sin(WAVE)) < 0.5
    assert (np.diff(training) < 0).all() and validation[-1] > 3 * validation[best]
    assert run.steps[-1].iteration == 10**9 and at("early-stopping", "course").right == "Fall, then rise"
    assert at("early-stopping", "stop").met_by("iterations", 200, 10_000, 10**7) == [False, True, False]


def standardised(x, degree):
    powers = x[:, None] ** np.arange(1, degree + 1)
    return (powers - powers.mean(axis=0)) / powers.std(axis=0)


def test_the_lasso_drops_a_large_term_that_another_can_stand_in_for():
    stage = at("ridge-and-lasso", "dropped")
    features, y, n = standardised(stage.data.x, 6), stage.data.y, len(stage.data)
    ridges = np.array([Ridge(strength / 2).fit(features, y).coef_ for strength in (1, 10, 100, 1000)])
    assert at("ridge-and-lasso", "lasso").run().model.beta == approx(ridges[0], abs=1e-5)
    assert ridges.all() and (np.diff((ridges**2).sum(axis=1)) < 0).all() and abs(ridges[1, 4]) > abs(ridges[0, 4])
    beta = stage.run().model.beta
    assert beta == approx(Lasso(10 / (2 * n), tol=1e-10, max_iter=10**5).fit(features, y).coef_, abs=1e-5)
    assert np.flatnonzero(beta).tolist() == [0, 4] and np.argsort(-np.abs(ridges[0]))[1] == 2
    assert np.corrcoef(features.T)[2, 4] == approx(0.98, abs=0.005)
    assert abs(2 * features[:, 2] @ (y - features @ beta)) < 10 and stage.right == "It was not worth its penalty"
    assert (stage.run(penalty=3).model.beta[[2, 4]] != 0).tolist() == [True, False]
    assert np.abs(np.linalg.lstsq(features, y)[0]).argmax() == 2
    blend = ElasticNet(10 / (2 * n), l1_ratio=0.5, tol=1e-10, max_iter=10**5).fit(features, y).coef_
    assert at("ridge-and-lasso", "mix").run(mix=0.5).model.beta == approx(blend, abs=1e-5)
    assert np.count_nonzero(blend) == 3


@pytest.mark.parametrize("degree", [1, 2, 5])
def test_each_line_of_ridge(degree):
    stage, strength = at("ridge-and-lasso", "The penalised normal equations"), 10
    powers, y = stage.data.x[:, None] ** np.arange(1, degree + 1), stage.data.y
    z, r, beta = powers - powers.mean(axis=0), y - y.mean(), np.random.default_rng(0).normal(size=degree) / 100

    def cost(intercept, beta):
        return np.sum((y - intercept - z @ beta) ** 2) + strength / 2 * np.sum(beta**2)

    assert slope_of(lambda each: cost(each, beta), 1.0) == approx(-2 * np.sum(y - 1 - z @ beta))
    assert minimize_scalar(lambda each: cost(each, beta)).x == approx(y.mean())
    assert cost(y.mean(), beta) == approx((r - z @ beta) @ (r - z @ beta) + strength / 2 * beta @ beta)
    gradient = 2 * z.T @ z @ beta - 2 * z.T @ r + strength * beta
    assert slope_of(lambda each: cost(y.mean(), each), beta) == approx(gradient, rel=1e-5)
    solved = np.linalg.inv(z.T @ z + strength / 2 * np.eye(degree)) @ z.T @ r
    assert solved == approx(Ridge(strength / 2).fit(powers, y).coef_)
    assert degree > 2 or stage.run(degree=degree).model.beta == approx(solved)


def test_ridge_by_hand():
    stage = at("ridge-and-lasso", "ridge-by-hand")
    assert stage.data.points.mean(axis=0).tolist() == [2, 3]
    assert [stage.column("pull", heading).sum() for heading in ("zr", "z²")] == approx([15, 10])
    assert stage.takes(Ridge(20 / 2).fit(stage.data.x[:, None], stage.data.y).coef_[0])


@pytest.mark.parametrize(("key", "pull"), [("The lasso's soft threshold", 30), ("lasso-by-hand", -18)])
def test_each_line_of_the_soft_threshold(key, pull):
    stage = at("ridge-and-lasso", key)
    z, r = (stage.data.points - stage.data.points.mean(axis=0)).T
    assert (2 * z @ r, 2 * z @ z) == (pull, 20)
    for strength in (6, 10, 25, 31):

        def cost(beta, strength=strength):
            return np.sum((r - beta * z) ** 2) + strength * abs(beta)

        for beta in (-0.5, 0.5):
            assert slope_of(cost, beta) == approx(20 * beta - pull + np.sign(beta) * strength, abs=1e-6)
        best = np.sign(pull) * max(abs(pull) - strength, 0) / 20
        assert minimize_scalar(cost).x == approx(best, abs=1e-6) == stage.run(penalty=strength).model.beta[0]


def test_the_lasso_by_hand():
    stage = at("ridge-and-lasso", "lasso-by-hand")
    assert [stage.column("thresholds", each)[0] for each in stage.question.columns] == approx([-18, -12, 20, -0.6])


@pytest.mark.parametrize(("mix", "norm", "zeros"), [(0, 2, [False, False]), (1, 1, [False, True])])
def test_the_ellipse_touches_the_circle_or_the_corner(mix, norm, zeros):
    stage = at("ridge-and-lasso", "A diamond or a circle")
    beta, (chart,) = stage.run(mix=mix).model.beta, stage.frame(mix=mix).charts
    marks, size = {mark.legend: mark.xy for mark in chart.marks}, np.linalg.norm(beta, norm)
    assert np.linalg.norm(marks["Same penalty"], norm, axis=1) == approx(size)
    assert np.linalg.norm(marks["Same error"], norm, axis=1).min() == approx(size)
    assert (beta == 0).tolist() == zeros and stage.run(mix=mix, penalty=5).model.beta.all()


def test_a_huge_penalty_leaves_the_mean():
    stage = at("ridge-and-lasso", "huge")
    assert stage.run().predict(WAVE) == approx(1.45, abs=0.005) == stage.data.y.mean()
    assert np.abs(2 * stage.data.y @ standardised(stage.data.x, 2)).max() < 100


def test_units_decide_what_the_lasso_keeps_unless_it_standardises():
    large, small = at("scale-before-you-penalise", "unscaled"), at("scale-before-you-penalise", "Why units matter")
    x, shrunk = large.data.x, small.data.x
    assert np.flatnonzero(large.run().model.beta).tolist() == [0] and x.max() ** 5 == approx(600, rel=0.01)
    assert np.flatnonzero(large.run(standardise=False).model.beta).tolist() == [2, 3, 4]
    assert shrunk == approx(x / 10) and standardised(shrunk, 5) == approx(standardised(x, 5))
    assert small.run(standardise=True).predict(shrunk) == approx(large.run().predict(x))
    assert np.ptp(small.run().predict(shrunk)) < np.ptp(large.run().predict(x)) / 5
    assert np.polyfit(shrunk, small.data.y, 1) == approx(np.polyfit(x, large.data.y, 1) * [10, 1])
    for mix, factor in ((1, 10), (0, 100)):
        line = {"degree": 1, "mix": mix, "standardise": False}
        assert small.run(**line, penalty=10 / factor).predict(shrunk) == approx(large.run(**line).predict(x))
    assert at("scale-before-you-penalise", "invariant").right == "Least squares"


def test_standardising_by_hand():
    stage = at("scale-before-you-penalise", "by-hand")
    assert stage.takes((18 - stage.data.x.mean()) / stage.data.x.std()) and stage.data.x.std() == 5


def test_more_points_close_a_gap():
    few, many = at("learning-curves", "training-error"), at("learning-curves", "The gap closes")
    assert [len(part(each.scene, TRAINING)[0]) for each in (few, many)] == [14, 149]
    before, after = errors(few.scene, 7), errors(many.scene, 7)
    assert before[1] > 2 * before[0] and before[0] < after[0] and few.right == "It will rise"
    training, held_out = charted(many, "Training", "Cross-validated")
    assert training[-1, 0] == 240 and held_out[0, 1] > 2 * training[0, 1]
    assert [*after, training[-1, 1], held_out[-1, 1], *errors(many.scene, 5)] == approx([0.6] * 6, abs=0.03)


def test_more_points_do_not_lower_a_floor():
    rigid, steps = at("learning-curves", "lower-floor"), at("learning-curves", "diagnose")
    assert (
        errors(rigid.scene, 1)[1] == approx(1.45, abs=0.005) and at("learning-curves", "rigid").right == "Close to 1.5"
    )
    (training,) = errors(steps.scene, 1, [TRAINING])
    assert cross_validated(steps.data, 1) == approx(training, abs=0.02)
    assert cross_validated(steps.data, 9) < 0.7 < training and steps.right == "Switch to a more flexible model"


def test_a_floor_with_no_gap_can_be_noise_alone():
    stage = at("learning-curves", "diagnose")
    x = stage.data.x
    noisy = stage.data.changed(points=np.c_[x, x + np.random.default_rng(0).normal(0, 1.1, len(x))])
    training = rms(fit(*noisy.points.T, 1)(x) - noisy.y)
    assert cross_validated(noisy, 1) == approx(training, abs=0.02) and cross_validated(noisy, 9) > training > 1
    assert "bias or noise" in stage.question.solution


def test_the_floor_of_the_carbon_dioxide_is_its_seasons():
    stage = at("learning-curves", "co2")
    x, y = stage.data.points.T
    assert [curve[-1, 1] for curve in charted(stage, "Training", "Cross-validated")] == approx([2.3, 2.3], abs=0.06)
    seasonal = np.c_[np.ones(len(x)), x - 1996, np.sin(2 * np.pi * x), np.cos(2 * np.pi * x)]
    assert rms(y - seasonal @ np.linalg.lstsq(seasonal, y)[0]) == approx(0.8, abs=0.03) and "season" in stage.right


def error_parts(degree, size=40):
    """From the same samples as the chart's."""
    rng, grid, fits = np.random.default_rng([0, 6]), np.linspace(-4, 4, 201)[1::2], []
    for _ in range(40):
        x = rng.uniform(-4, 4, size)
        fits.append(fit(x, 2 * np.sin(x) + 0.6 * rng.normal(size=size), degree)(grid))
    variance = np.var(fits, axis=0, ddof=1).mean()
    return rms(np.mean(fits, axis=0) - 2 * np.sin(grid)) ** 2 - variance / 40, variance


def test_degree_five_alone_has_little_bias_and_little_variance():
    bias, variance = np.transpose([error_parts(degree) for degree in range(10)])
    assert np.flatnonzero((bias < 0.05) & (variance < 0.2)).tolist() == [5] == [(bias + variance).argmin()]
    assert (bias[:5] > 0.05).all() and (variance[6:] > 0.2).all()
    assert at("bias-variance-noise", "sum").takes(bias[5] + variance[5] + 0.6**2)
    assert [bias[1], error_parts(1, 400)[0]] == approx([1.6, 1.6], abs=0.03)
    assert at("bias-variance-noise", "samples").right == "It would stay about the same"
    assert sum(error_parts(5, 400)) < 0.01 and float(at("bias-variance-noise", "irreducible").right) == approx(0.6**2)


def test_the_charted_bias_does_not_rise_with_the_variance():
    (bias,) = charted(at("bias-variance-noise", "trade-off"), "Bias²")
    assert bias[bias[:, 0] >= 5, 1].max() < 0.05


def test_each_line_of_the_split_on_the_exercise():
    stage = at("bias-variance-noise", "by-hand")
    (h, noise), f = np.meshgrid(stage.data.y, [-2, 2]), 1
    y, b, v = f + noise, f - h.mean(), h.mean() - h
    assert (y - h) ** 2 == approx((f - h) ** 2 + 2 * (f - h) * noise + noise**2)
    assert np.mean((f - h) * noise) == 0 == v.mean() and f - h == approx(b + v)
    assert np.mean((y - h) ** 2) == np.mean((f - h) ** 2) + 2**2 == b**2 + np.mean(v**2) + 2**2
    assert (b**2, np.mean(v**2)) == (9, 2.5) and stage.takes(np.mean((y - h) ** 2))
