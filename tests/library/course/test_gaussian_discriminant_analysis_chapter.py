"""What the lessons on Gaussian discriminant analysis claim, checked from their own points."""

import numpy as np
import pytest
from numpy.linalg import det, inv
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit, logit
from scipy.stats import chi2, multivariate_normal, norm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from playground import fit
from playground.core import Points
from playground.lessons.judging import Judge
from playground.lessons.questions import Answer
from playground.library.datasets import dataset
from tests.library.course.stages import at, slope_of

A, B = 0, 1
PLACES = np.random.default_rng(0).uniform(1, 6, (8, 2))


def moments(data):
    """Each class's mean, and its own covariance."""
    classes = [data.points[data.labels == c] for c in range(len(data.classes))]
    return np.array([each.mean(axis=0) for each in classes]), np.array([np.cov(each.T, bias=True) for each in classes])


def draws(asked, *strokes):
    judge = Judge(asked.stage)
    return [judge.verdict(Answer(guess=(stroke,))).right for stroke in strokes]


def weights(run):
    """Of linear log-odds, the intercept first."""
    level, *moved = logit(run.scores([(0, 0), (0.1, 0), (0, 0.1)])[:, B])
    return np.r_[level, (np.array(moved) - level) / 0.1]


def direction(run):
    return np.degrees(np.arctan2(*weights(run)[:0:-1]))


def accuracy(run, data):
    return np.mean(run.predict(data.points) == data.labels)


def test_the_determinant_sets_the_peak_and_the_density_is_a_product_of_bells():
    mu, Sigma = moments(at("lda-against-qda", "The multivariate normal").data)
    assert_allclose(Sigma, [np.eye(2), [[8, 4], [4, 4]]])
    assert_allclose(det(Sigma), [1, 16])
    gaussians = list(map(multivariate_normal, mu, Sigma))
    assert gaussians[A].pdf(mu[A]) == pytest.approx(4 * gaussians[B].pdf(mu[B]))
    for matrix in (np.diag([4.0, 9]), Sigma[B]):
        ((s11, s12), (_, s22)), (d1, d2) = matrix, PLACES.T
        assert_allclose(inv(matrix), np.array([[s22, -s12], [-s12, s11]]) / det(matrix))
        squares = (s22 * d1**2 - 2 * s12 * d1 * d2 + s11 * d2**2) / det(matrix)
        densities = np.exp(-squares / 2) / (2 * np.pi * np.sqrt(det(matrix)))
        assert_allclose(densities, multivariate_normal(cov=matrix).pdf(PLACES))
        assert np.allclose(densities, norm.pdf(PLACES, scale=np.sqrt([s11, s22])).prod(axis=1)) == (s12 == 0)
    assert gaussians[A].pdf((4, 4)).round(4) == 0.0029
    assert at("lda-against-qda", "density").takes(gaussians[B].pdf((4, 4)).round(4))


def test_the_gradients_are_right_and_vanish_at_gdas_estimates():
    shown = at("lda-against-qda", "GDA: the covariance")
    X, y, n = shown.data.points, shown.data.labels, len(shown.data)

    def ell(phi, mu, P):
        d = X - mu[y]
        return np.log(np.where(y, 1 - phi, phi)).sum() + n / 2 * np.log(det(P)) - np.sum(d @ P * d) / 2

    mu, P = PLACES[:2], np.array([[2, 0.3], [0.3, 1]])
    d = X - mu[y]
    logs = np.log(np.where(y, 0.7, 0.3)) + multivariate_normal(cov=inv(P)).logpdf(d)
    assert ell(0.3, mu, P) - n * np.log(2 * np.pi) == pytest.approx(logs.sum())
    assert_allclose(slope_of(lambda m: ell(0.3, m, P), mu), [P @ d[y == c].sum(axis=0) for c in (A, B)], atol=1e-5)
    assert_allclose(slope_of(lambda p: np.log(det(p)), P), inv(P), atol=1e-6)
    assert_allclose(slope_of(lambda p: ell(0.3, mu, p), P), n / 2 * inv(P) - d.T @ d / 2, atol=1e-5)
    found = shown.run().summary
    best = np.r_[found["priors"][A], found["means"].ravel(), inv(found["covariances"][A]).ravel()]
    assert_allclose(slope_of(lambda v: ell(v[0], v[1:5].reshape(2, 2), v[5:].reshape(2, 2)), best), 0, atol=1e-6)


def test_the_pooled_covariance_by_hand():
    asked = at("lda-against-qda", "pooled")
    model = LinearDiscriminantAnalysis(store_covariance=True).fit(asked.data.points, asked.data.labels)
    for matrix, right in ((model.covariance_, True), (np.cov(asked.data.points.T, bias=True), False)):
        text = "\t".join(f"{cell:.4f}" for cell in matrix.ravel()[[0, 1, 3]])
        assert Judge(asked.stage).verdict(Answer(text=text)).right == right


def test_one_covariance_gives_a_line_and_a_sigmoid():
    shown, asked = at("lda-against-qda", "One covariance gives a line"), at("gda-against-logistic", "sigmoid-by-hand")
    mu, own = moments(shown.data)
    P = inv(own.mean(axis=0))
    assert shown.data == asked.data and mu.tolist() == [[2, 2], [6, 3]]
    assert_allclose(P, [[1, -1], [-1, 2]])
    scores = np.array([PLACES @ P @ mean - mean @ P @ mean / 2 for mean in mu])
    squares = np.array([np.sum((PLACES - mean) @ P * (PLACES - mean), axis=1) for mean in mu])
    assert_allclose(-squares / 2, scores - np.sum(PLACES @ P * PLACES, axis=1) / 2)
    assert_allclose(scores[B] - scores[A], PLACES @ [3, -2] - 7)
    a, b = (multivariate_normal(mean, inv(P)).pdf(PLACES) for mean in mu)
    assert_allclose(b / (a + b), expit(scores[B] - scores[A]))
    theta = P @ (mu[B] - mu[A])
    assert_allclose(weights(shown.run(priors=[0.2, 0.8])), [np.log(4) - theta @ mu.sum(axis=0) / 2, *theta])
    assert asked.takes(asked.run().scores((5, 3))[0, B])


def test_two_covariances_leave_a_quadratic_term():
    asked = at("lda-against-qda", "why-linear")
    mu, Sigma = moments(asked.data)
    squares = [
        np.sum((PLACES - mean) @ inv(own) * (PLACES - mean), axis=1) for mean, own in zip(mu, Sigma, strict=True)
    ]
    scores = -np.log(det(Sigma))[:, None] / 2 - np.array(squares) / 2
    assert_allclose(asked.run().scores(PLACES)[:, B], expit(scores[B] - scores[A]), atol=1e-12)
    rest = scores[B] - scores[A] - np.sum(PLACES @ (inv(Sigma[A]) - inv(Sigma[B])) * PLACES, axis=1) / 2
    assert np.linalg.lstsq(np.c_[np.ones(8), PLACES], rest)[1] < 1e-15 and "same covariance" in asked.right
    closed, straight = [(0, -1), (-1.7, 1), (-3.5, -1), (-1.7, -2.5), (0, -1)], [(1, -6), (-2, 7)]
    assert draws(at("lda-against-qda", "qda-boundary"), closed, straight) == [True, False]


def test_qda_varies_more_over_resamples():
    asked, rng = at("lda-against-qda", "few-points"), np.random.default_rng(0)
    places = rng.uniform(-5, 5, (200, 2))
    rows = [np.concatenate([rng.choice(np.flatnonzero(asked.data.labels == c), 10) for c in (A, B)]) for _ in range(12)]
    samples = [(asked.data.points[each], asked.data.labels[each]) for each in rows]
    lda, qda = (
        np.var([fit(name, type(asked.data)(*each)).predict(places) for each in samples], axis=0).mean()
        for name in ("lda", "qda")
    )
    assert qda > 2 * lda and asked.right.startswith("QDA")


def test_only_generative_models_sample_and_naive_bayes_ignores_the_tilt():
    name = "generative-or-discriminative"
    assert draws(at(name, "lda-boundary"), [(-5, -5), (5, 5)], [(-5, 0), (5, 0)]) == [True, False]
    both, shown = at(name, "Two ways to learn"), at(name, "Samples show the assumptions")
    runs, data = [both.run(0), both.run(1)], both.data
    assert abs(direction(runs[0]) - direction(runs[1])) < 5
    lda, logistic = (np.log(run.scores(data.points)[range(len(data)), data.labels]).sum() for run in runs)
    assert logistic > lda and "Samples" not in runs[1].algorithm.all_layers
    assert at(name, "invent").right.startswith("LDA")
    tilts = []
    for pane in (0, 1):
        (new,) = (mark for mark in shown.frame(pane=pane).marks if isinstance(mark, Points) and mark.role == "sample")
        tilts.append(np.corrcoef((new.xy - moments(data)[0][new.group]).T)[0, 1])
    assert tilts[0] > 0.7 and abs(tilts[1]) < 0.3


def test_only_the_density_notices_a_far_point():
    asked, far = at("generative-or-discriminative", "novelty"), (0, 12)
    assert all(asked.run(pane).scores(far)[0, B] > 0.999 for pane in (0, 1))
    mu, own = moments(asked.data)
    *near, there = sum(multivariate_normal(mean, own.mean(axis=0)).pdf([*asked.data.points, far]) for mean in mu)
    assert there < 1e-9 * min(near) and "p(x)" in asked.right


def test_the_strange_penguin_is_surely_a_gentoo_and_far_from_every_species():
    asked = at("generative-or-discriminative", "strange-bird")
    squares = asked.column("densities", "D²")
    assert round(squares.min()) == 38 and squares.argmin() == 2 and chi2(2).ppf(0.99).round(1) == 9.2
    scores = asked.run().scores([asked.scene.probe, (39, 18.1)])
    assert scores[0, 2] > 0.999 and scores[1, 0] > 0.95 and asked.right.startswith("Check")


def test_far_correct_points_move_gda_and_not_logistic_regression():
    before, after = at("gda-against-logistic", "One form, two ways to fit"), at("gda-against-logistic", "which-moves")
    far = after.data.points[len(before.data) :]
    (gda, logistic), (moved_gda, moved_logistic) = ([each.run(0), each.run(1)] for each in (before, after))
    assert after.scene.ghost.data == before.data and len(far) == 14
    assert (gda.predict(far) == B).all() and logistic.scores(far)[:, B].min() > 0.999
    assert abs(direction(gda) - direction(logistic)) < 5 and abs(direction(moved_gda)) < direction(gda) - 15
    assert_allclose(weights(moved_logistic), weights(logistic), atol=0.01)
    assert after.right.startswith("Stay")
    lines = [[(-(w[0] + w[2] * y) / w[1], y) for y in (-5, 17)] for w in map(weights, (moved_gda, gda))]
    assert draws(at("gda-against-logistic", "gda-boundary"), *lines) == [True, False]


def test_counts_have_linear_log_odds_too():
    asked = at("gda-against-logistic", "assumptions")
    run = asked.run()
    assert_allclose(logit(run.scores(PLACES.round())[:, B]), np.c_[np.ones(8), PLACES.round()] @ weights(run))
    assert asked.right.startswith("GDA's assumptions imply")


def test_the_tumours_do_not_have_one_covariance():
    asked = at("gda-against-logistic", "tumours")
    X, y = asked.data.points, asked.data.labels
    assert [np.bincount(y[asked.run(pane).predict(X) != y]).tolist() for pane in (0, 1)] == [[12, 53], [23, 39]]
    assert np.sqrt(moments(asked.data)[1][:, 0, 0]).round(1).tolist() == [1.8, 3.2] and "radius" in asked.right


def test_gda_leads_on_twelve_points_and_not_on_a_hundred():
    drawn, few, many = (at("few-points", key) for key in ("gda-boundary", "who-wins", "when-gda"))
    assert_array_equal(drawn.data.points, few.run().split.train.points)
    assert drawn.data.class_counts.tolist() == [6, 6] and len(many.run().split.train) == pytest.approx(100, abs=1)
    assert draws(drawn, [(-6, -6), (6, 6)], [(-6, 0), (6, 0)]) == [True, False]
    leads = [-np.diff([accuracy(run, run.split.test) for run in (each.run(0), each.run(1))]) for each in (few, many)]
    assert few.run(1).summary["separable"] and leads[0] > 0.04 and abs(leads[1]) < 0.005


def test_gda_leads_by_a_little_on_average_and_sometimes_loses():
    asked, leads = at("few-points", "who-wins"), []
    for seed in range(40):
        runs = asked._cache(dataset("tilted", size=120, noise=0.45, seed=seed), {}).runs
        leads.append(-np.diff([accuracy(run, run.split.test) for run in runs]))
    assert 0.01 < np.mean(leads) < 0.025 and min(leads) < 0 and asked.right.startswith("GDA")


def test_on_eighteen_wines_lda_usually_beats_qda():
    assert at("few-points", "parameters").takes(3 * len(np.triu_indices(13)[0]))
    asked, rng, scores = at("few-points", "wine"), np.random.default_rng(0), []
    data, sizes = asked.data, asked.run().split.train.class_counts
    assert sizes.tolist() == [6, 7, 5] and np.ptp(np.sqrt(moments(data)[1][:, 1, 1])) > 0.4
    for _ in range(60):
        rows = np.concatenate([rng.choice(np.flatnonzero(data.labels == c), n, False) for c, n in enumerate(sizes)])
        others = data.select(np.setdiff1d(range(len(data)), rows))
        scores.append([accuracy(fit(name, data.select(rows)), others) for name in ("lda", "qda")])
    assert_allclose(np.mean(scores, axis=0), [0.89, 0.85], atol=0.015)
    assert np.diff(scores).max() > 0 and asked.right.startswith("LDA")
