"""What the lessons on Bayes classifiers claim, checked from their own points."""

import re
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize_scalar
from scipy.special import expit, logit
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, GaussianNB, MultinomialNB

from playground.lessons.judging import Judge
from playground.lessons.questions import Answer
from tests.library.course.stages import at, slope_of

A, B = 0, 1


def counted(data, bins):
    """(classes, rows, columns)"""
    edges = [np.linspace(x.min(), x.max(), bins + 1) for x in data.points.T]
    return np.array([np.histogram2d(*data.points[data.labels == c].T, edges)[0].T for c in range(len(data.classes))])


def normalised(products):
    return np.divide(products, np.sum(products))


def fills(asked, rows):
    text = "\n".join("\t".join(f"{cell:.6f}" for cell in row) for row in rows)
    return Judge(asked.stage).verdict(Answer(text=text)).right


def draws(asked, *strokes):
    judge = Judge(asked.stage)
    return [judge.verdict(Answer(guess=(stroke,))).right for stroke in strokes]


def correlations(data):
    return np.array([np.corrcoef(data.points[data.labels == c].T)[0, 1] for c in range(len(data.classes))])


def log_likelihood(phi, m, n):
    return m * np.log(phi) + (n - m) * np.log(1 - phi)


def likeliest(m, n):
    return minimize_scalar(lambda phi: -log_likelihood(phi, m, n), bounds=(0, 1)).x


def test_both_ways_to_the_joint_probability_agree_and_give_bayes_rule():
    shown = at("bayes-rule", "Bayes' rule")
    counts, sizes = counted(shown.data, 3), shown.data.class_counts
    cell = counts[:, 0, 1]
    assert sizes.tolist() == [12, 8] and cell.tolist() == [3, 1] and counts[:, 1, 1].tolist() == [2, 4]
    assert_allclose(shown.column("posterior", "Product"), cell / 20)
    assert_allclose(shown.column("posterior", "Prior") * shown.column("posterior", "p(x | c)"), cell / 20)
    assert_allclose(cell.sum() / 20 * shown.column("posterior", "Posterior"), cell / 20)
    assert at("bayes-rule", "likelihood").takes(4 / 8) and not at("bayes-rule", "likelihood").takes(4 / 6)
    assert at("bayes-rule", "posterior").takes(4 / 6) and not at("bayes-rule", "posterior").takes(4 / 8)


def test_no_rule_on_the_cells_beats_the_largest_posterior():
    shown = at("bayes-rule", "The Bayes classifier")
    counts = counted(shown.data, 3).reshape(2, 9)
    best = max(counts[rule, range(9)].sum() for rule in product((A, B), repeat=9))
    assert shown.fact("training-accuracy") == pytest.approx(best / 20)


def test_a_prior_multiplies_the_odds_and_takes_cells_only_from_the_rarer_class():
    asked, tie = at("bayes-rule", "new-prior"), at("bayes-rule", "tie")
    products = np.array([0.9 * 2 / 12, 0.1 * 4 / 8])
    assert fills(asked, np.c_[products, normalised(products)])
    assert_allclose(tie.column("posterior", "Posterior"), [0.75, 0.25])
    new, old = (tie.run(priors=priors).predict(tie.data.points) for priors in ([0.9, 0.1], [0.6, 0.4]))
    assert (new <= old).all() and (new < old).any()
    assert tie.takes(2 / 3) and tie.run(priors=[1 / 3, 2 / 3]).scores((6, 2))[0, B] == pytest.approx(0.5)


def test_a_positive_test_leaves_a_rare_disease_improbable():
    asked = at("bayes-rule", "base-rate")
    assert np.bincount(asked.data.labels[asked.data.x > 5]).tolist() == [1, 9]
    assert asked.right == f"{9 / (9 + 99):.1%}" == f"{asked.run().scores((8, 0))[0, B]:.1%}"


def test_the_clinics_prior_turns_the_tumours_cell():
    asked = at("bayes-rule", "clinic")
    assert counted(asked.data, 3)[:, 0, 1].tolist() == [37, 44] and asked.data.class_counts.tolist() == [357, 212]
    assert asked.run().predict((17, 15)) == B and asked.takes(asked.run(priors=[0.9, 0.1]).scores((17, 15))[0, B])


def test_counting_is_maximum_likelihood_and_no_prior_mends_its_zero():
    shown = at("laplace-smoothing", "Why we count")
    assert slope_of(lambda phi: log_likelihood(phi, 4, 6), 0.3) == pytest.approx(4 / 0.3 - 2 / 0.7)
    assert_allclose(shown.column("cell", "p(x | c)"), [likeliest(4, 6), likeliest(0, 4)], atol=1e-4)
    asked = at("laplace-smoothing", "zero-wins")
    assert float(asked.right) == asked.run(priors=[0.01, 0.99]).scores((1, 1))[0, B] == 0
    assert asked.fact("undecided-cells") == 1


def test_smoothing_adds_to_every_cell_and_is_a_weighted_average():
    asked = at("laplace-smoothing", "smoothed-table")
    counts = counted(asked.data, 2).reshape(2, 4)
    assert counts.tolist() == [[4, 2, 0, 0], [0, 1, 0, 3]]
    assert fills(asked, np.transpose([normalised(each + 1) for each in counts]))
    w = 6 / (6 + 3 * 4)
    assert_allclose(asked.column("likelihoods", "p(x | A)", smoothing=3), w * counts[A] / 6 + (1 - w) / 4)
    other = at("laplace-smoothing", "smoothed-share")
    assert other.takes(1 / 25) and not other.takes(1 / 16)


def test_the_bars_show_each_count_before_and_after():
    (chart,) = at("laplace-smoothing", "Add one to every count").frame().charts
    texts = [mark.text for mark in chart.marks if hasattr(mark, "text")]
    assert texts[::2] == ["4→5", "2→3", "0→1", "0→1"] and texts[1::2] == ["0→1", "1→2", "0→1", "3→4"]


def test_smoothing_makes_a_gentoo_possible():
    assert at("laplace-smoothing", "decide-all").met_by("smoothing", 0, 0.01, 1) == [False, True, True]
    asked = at("laplace-smoothing", "gentoo")
    cell, sizes = counted(asked.data, 5)[:, 2, 1], asked.data.class_counts
    products = sizes / 342 * (cell + 1) / (sizes + 25)
    assert cell.tolist() == [36, 4, 0] and sizes[2] == 123
    assert_allclose(products, [0.0928, 0.0107, 0.00243], rtol=2e-3)
    assert_allclose(asked.column("posterior", "Product"), products)
    assert asked.takes(normalised(products)[2])


def test_naive_bayes_counts_each_feature_and_so_decides_the_empty_cell():
    asked = at("naive-assumption", "by-hand")
    high, y = (asked.data.points > 3).astype(int), asked.data.labels
    assert at("naive-assumption", "Too many cells").run().predict(asked.scene.probe) == -1
    phi = np.array([[likeliest(m, (y == c).sum()) for m in high[y == c].sum(axis=0)] for c in (A, B)])
    products = [likeliest(6, 10), likeliest(4, 10)] * (1 - phi[:, 0]) * phi[:, 1]
    assert_allclose(products, [0.05, 0.075], atol=1e-4)
    posterior = BernoulliNB(alpha=1e-9).fit(high, y).predict_proba([[0, 1]])[0]
    assert fills(asked, np.c_[(1 - phi[:, 0]).round(4), phi[:, 1].round(4), products, posterior])


def test_the_features_are_correlated_only_when_pooled_until_they_are_turned():
    upright, turned = at("naive-assumption", "assumption"), at("naive-assumption", "turned")
    assert np.abs(correlations(upright.data)).max() < 2 / np.sqrt(40) < np.corrcoef(upright.data.points.T)[0, 1]
    assert_allclose(upright.data.points @ [[1, 1], [-1, 1]] / np.sqrt(2), turned.data.points, atol=0.02)
    before, after = (GaussianNB().fit(each.data.points, each.data.labels) for each in (upright, turned))
    assert (after.var_.prod(axis=1) > 2 * before.var_.prod(axis=1)).all() and turned.right.startswith("Swell")
    assert correlations(turned.data).min() > 0.8 and "within any one class" in upright.right
    assert all(set(after.predict(turned.data.points[turned.data.labels == c])) == {A, B} for c in (A, B))
    assert draws(at("naive-assumption", "upright-boundary"), [(-6, 0), (6, 0)], [(0, -5), (0, 5)]) == [True, False]


def test_penguins_break_the_assumption_and_are_mostly_named_correctly():
    asked = at("naive-assumption", "penguins")
    assert correlations(asked.data).round(2).tolist() == [0.39, 0.65, 0.64] and "within a species" in asked.right
    assert np.corrcoef(asked.data.points.T)[0, 1].round(2) == -0.24
    assert round(asked.fact("training-accuracy"), 2) == 0.93


def uses(message):
    return [re.findall(r"\w+", message.lower()).count(word) for word in ("free", "meeting")]


def test_the_points_are_the_messages_word_counts():
    asked, unseen = at("spam", "count-words"), at("spam", "unseen")
    assert [uses(name) for name in asked.data.names] == asked.data.points.tolist()
    assert asked.scene.show_names and all(name in asked.stage.words for name in asked.data.names)
    assert fills(asked, [[1], [5], [6], [0]])
    assert_allclose(asked.column("words", "φ")[[0, 2]], [likeliest(1, 6), likeliest(6, 6)], atol=1e-4)
    assert uses(re.search("“(.*?)”", unseen.stage.words)[1]) == list(unseen.scene.probe)
    assert float(unseen.right) == unseen.run().scores((3, 1))[0, B] == 0


def test_the_multinomial_model_adds_evidence_word_by_word():
    asked = at("spam", "classify")
    model = MultinomialNB().fit(asked.data.points, asked.data.labels)
    assert fills(at("spam", "smooth-words"), np.c_[[8] * 4, np.exp(model.feature_log_prob_).ravel()])
    z = logit(model.predict_proba([(3, 1), (6, 2), (1, 0), (0, 1), (0, 0), (2, 0), (7, 3), (10, 10)])[:, B])
    assert asked.takes(expit(z[0])) and z[1] == pytest.approx(2 * z[0])
    assert f"{expit(z[1]):.2f}: the log-odds double" in at("spam", "doubled").right
    assert_allclose(z[2:5], [1.25, -1.79, 0], atol=0.005)
    weighed = at("spam", "weigh-words")
    assert z[5:].round(1).tolist() == [2.5, 3.4, -5.4] and weighed.question.options[z[5:].argmax()].right
    assert np.diff(weighed.column("logs", "Sum")) == pytest.approx(z[0])
    assert draws(at("spam", "boundary"), [(0, 0), (16, 16)], [(5, 0), (5, 16)]) == [True, False]


def test_the_bernoulli_model_calls_the_same_message_ham():
    asked = at("spam", "bernoulli")
    model = BernoulliNB().fit(asked.data.points, asked.data.labels)
    assert_allclose(np.exp(model.feature_log_prob_), [[2 / 5, 4 / 5], [4 / 5, 1 / 5]])
    assert_allclose(asked.run().scores([(3, 1), (1, 0)]), model.predict_proba([(3, 1), (1, 0)]))
    assert asked.takes(model.predict_proba([(3, 1)])[0, B])


def test_presence_alone_hardly_tells_spam_from_ham_but_thresholds_do():
    asked = at("categories", "present")
    assert (asked.data.points > 0).all(axis=1).mean() > 0.75
    assert 0.5 < asked.fact("training-accuracy") < 0.6 and "little better" in asked.right
    assert round(asked.fact("training-accuracy", thresholds=[[4.5, 4.5]]), 2) == 0.96


def test_categories_are_counted_and_only_gaussians_mind_their_order():
    shown, asked = at("categories", "More than two values"), at("categories", "red-shirt")
    X, y = asked.data.points.astype(int), asked.data.labels
    model = CategoricalNB().fit(X, y)
    colours, garments = (np.exp(each) for each in model.feature_log_prob_)
    assert_allclose([colours[A, 0], garments[A, 3]], [4 / 9, 2 / 10])
    assert shown.column("posterior", "Product")[A] == pytest.approx(0.0533, abs=5e-5)
    assert fills(asked, np.c_[colours[:, 2], garments[:, 3], model.predict_proba([(2, 3)])[0]])
    other = np.c_[np.array([1, 0, 2])[X[:, 0]], X[:, 1]]
    for kind, same in ((CategoricalNB, True), (GaussianNB, False)):
        assert np.allclose(*(kind().fit(each, y).predict_proba(each) for each in (X, other))) == same
    assert "order" in at("categories", "codes").right


def test_wine_wants_neither_few_bins_nor_many():
    asked = at("categories", "wine-bins")
    assert asked.met_by("bins", 2, 5, 30) == [False, True, False] and len(asked.run().split.validation) == 54
    assert round(asked.fact("validation-accuracy", bins=5), 2) == 0.89
    assert asked.fact("training-accuracy", bins=2) < 0.8 and asked.fact("training-accuracy") > 0.95
