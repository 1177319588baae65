"""What the chapter on generalised linear models claims, line by line."""

import numpy as np
import pytest
from pytest import approx
from scipy import special, stats
from sklearn.linear_model import LogisticRegression

from playground.lessons.judging import Judge
from playground.lessons.questions import Answer
from tests.library.course.stages import at, slope_of

THREE, FAMILY = "one-score-three-families", "exponential-family"
PARTS = {
    "bernoulli": (np.ones_like, lambda eta: np.log(1 + np.exp(eta)), special.expit),
    "gaussian": (lambda y: np.exp(-(y**2) / 2) / np.sqrt(2 * np.pi), lambda eta: eta**2 / 2, lambda eta: eta),
    "poisson": (lambda y: 1 / special.factorial(y), np.exp, np.exp),
}
"""b(y), a(η) and the response, as the lessons write them."""
REFERENCES = {
    "bernoulli": (stats.bernoulli.pmf, np.arange(2.0)),
    "gaussian": (stats.norm.pdf, np.arange(-12, 12, 0.05)),
    "poisson": (stats.poisson.pmf, np.arange(60.0)),
}


def drawn(stage, *curves):
    x, judge = np.linspace(*stage.scene.shown_viewport.bounds[:2], 40), Judge(stage.stage)
    return [judge.verdict(Answer(guess=(np.c_[x, curve(x)].tolist(),))).right for curve in curves]


@pytest.mark.parametrize("eta", [-1.2, 0.5])
@pytest.mark.parametrize("name", PARTS)
def test_each_family_has_the_form_and_the_slope_of_a_is_its_mean(name, eta):
    (b, a, response), (density, y) = PARTS[name], REFERENCES[name]
    p, width, slope = density(y, response(eta)), y[1] - y[0], slope_of(a, eta)
    assert b(y) * np.exp(eta * y - a(eta)) == approx(p)
    assert np.exp(a(eta)) == approx(width * b(y) @ np.exp(eta * y))
    assert slope * np.exp(a(eta)) == approx(width * (y * b(y)) @ np.exp(eta * y))
    assert [slope, width * y @ p] == approx([response(eta)] * 2)


def test_the_steps_between():
    mu, y, counts = 0.3, np.arange(2), np.arange(6)
    eta = np.log(mu / (1 - mu))
    for form in (
        mu**y * (1 - mu) ** (1 - y),
        np.exp(y * np.log(mu) + (1 - y) * np.log(1 - mu)),
        np.exp(y * eta + np.log(1 - mu)),
    ):
        assert form == approx(stats.bernoulli.pmf(y, mu))
    assert [np.exp(eta) / (1 + np.exp(eta)), 1 / (1 + np.exp(-eta))] == approx([mu, mu])
    assert -np.log(1 - mu) == approx(np.log(1 + np.exp(eta)))
    assert at(FAMILY, "natural").right == r"$\log(\mu / (1 - \mu))$"
    for form in (mu**counts * np.exp(-mu), np.exp(counts * np.log(mu) - mu)):
        assert form / special.factorial(counts) == approx(stats.poisson.pmf(counts, mu))


@pytest.mark.parametrize("name", PARTS)
def test_one_gradient_serves_every_family_and_is_zero_at_the_fit(name):
    stage, theta = at(FAMILY, "The three assumptions of a GLM"), np.array([0.2, -0.3])
    X, y = np.c_[np.ones(len(stage.data)), stage.data.x], stage.data.y
    response, density = PARTS[name][2], REFERENCES[name][0]
    slopes = slope_of(lambda each: np.log(density(y, response(X @ each))).sum(), theta)
    assert slopes == approx((y - response(X @ theta)) @ X)
    assert (y - response(X @ stage.run(family=name).summary["coefficients"])) @ X == approx([0, 0], abs=1e-5)


def test_the_assumptions_give_least_squares_and_logistic_regression():
    line, sigmoid = at(THREE, "One linear score"), at(THREE, "bernoulli")
    x, y = line.data.points.T
    assert line.run().summary["coefficients"] == approx(np.polyfit(x, y, 1)[::-1])
    assert line.run().predict(x).min() < 0 and line.run().predict(x).max() > 1
    reference = LogisticRegression(C=1e9, tol=1e-9).fit(x[:, None], y)
    assert sigmoid.run().predict(x) == approx(reference.predict_proba(x[:, None])[:, 1], abs=1e-4)
    assert drawn(sigmoid, special.expit, np.poly1d(np.polyfit(x, y, 1))) == [True, False]


def test_counts_need_a_positive_mean_which_the_slope_multiplies():
    stage = at(THREE, "slope")
    means = stage.run().predict([1, 2, 8, 9])
    assert round(stage.run().summary["coefficients"][1], 2) == 0.24
    assert means[1::2] / means[::2] == approx([1.27, 1.27], abs=0.005) and stage.right == "Multiplies it by 1.27"
    bell = stats.norm(stage.run(family="gaussian").predict([1])[0], stage.fact("sigma", family="gaussian"))
    assert bell.cdf(-0.5) > 0.25 and at(THREE, "counts").right == "The exponential"


def test_means_by_hand():
    stage = at(THREE, "means")
    assert np.exp(stage.data.x - 1) == approx([0.37, 1, 7.39], abs=0.005)
    assert Judge(stage.stage).verdict(Answer(text="-1\t0.37\n0\t1\n2\t7.39")).right


def test_the_geyser_does_not_spread_as_a_count_would():
    stage = at(THREE, "geyser")
    x, y = stage.data.points.T
    assert np.array([(each.mean(), each.std()) for each in (y[x < 3], y[x >= 3])]) == approx(
        np.array([[55, 6], [80, 6]]), abs=0.6
    )
    gaussian = stats.norm.logpdf(y, stage.run().predict(x), stage.fact("sigma")).sum()
    assert gaussian > stats.poisson.logpmf(y, stage.run(family="poisson").predict(x)).sum() + 10
    assert stage.right == "Gaussian" and (y == y.round()).all()


def test_fits_with_only_an_intercept():
    coin, counts = at(FAMILY, "log-odds"), at(FAMILY, "intercept")
    assert coin.data.y.mean() == 0.8 and coin.takes(special.logit(0.8))
    assert coin.takes(coin.run().summary["coefficients"][0])
    assert (len(counts.data), counts.data.y.sum()) == (17, 92)
    assert drawn(counts, lambda x: 92 / 17 + 0 * x, lambda x: 1.7 + 0 * x) == [True, False]


def test_the_pictures_have_what_the_words_assume():
    assert at(FAMILY, "Rewriting the Gaussian").fact("sigma") == approx(1)
    stage = at(FAMILY, "switch")
    assert stage.run().predict([0])[0] < 0 and stage.met_by("family", "poisson", "bernoulli") == [True, False]


def test_the_gradient_of_the_log_partition_is_the_softmax():
    slopes = slope_of(special.logsumexp, [1, 0, 0])
    assert slopes == approx(special.softmax([1, 0, 0])) and at(FAMILY, "softmax").takes(slopes[0])
