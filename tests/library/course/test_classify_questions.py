"""The right answers of the lessons from “Neighbours vote” to “Few points”, worked out on their own scenes."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit, logit, softmax
from scipy.stats import multivariate_normal

from playground import dataset
from playground.core import Points
from playground.engine import pane_edits
from playground.engine.compose import SampleGrid
from playground.engine.compute.run_cache import RunCache
from playground.engine.evaluation.scoring import error
from playground.lessons.judging import Judge
from playground.lessons.questions import Answer
from playground.library.lessons import lesson

A, B = 0, 1


class Asked:
    """A question's stage, fitted with its model shown. `run` is its first pane's."""

    def __init__(self, name, key, **params):
        (self.stage,) = (stage for stage in lesson(name).stages if stage.question and stage.question.id == key)
        self.question, self.data = self.stage.question, self.stage.scene.data
        self.right = next((option.text for option in self.question.options if option.right), None)
        self.scene = replace(pane_edits.with_values(self.stage.scene, 0, params), hide_model=False, resample=False)
        self.cache = fitted(self.scene)
        self.runs, self.run = self.cache.runs, self.cache.runs[0]

    def pane(self):
        return self.cache.frame([SampleGrid(self.scene.viewport.bounds, cell=40)], self.scene.step).panes[0]

    def fact(self, key):
        return next(fact.number for fact in self.pane().facts if fact.id == key)

    def rings(self):
        return next(mark.xy for mark in self.pane().marks if isinstance(mark, Points) and mark.role == "ring")

    def accepts(self, number):
        return abs(number - self.question.value) <= self.question.tolerance

    def passes(self, *strokes):
        return Judge(self.stage, self.cache.fitted).verdict(Answer(guess=strokes)).right


def fitted(scene):
    cache = RunCache()
    cache.open(scene)
    cache.finish()
    return cache


def line_of(run):
    """A long stroke along a straight decision boundary."""
    shares = run.scores([(0, 0), (0.1, 0), (0, 0.1)])
    level, *moved = logit(shares[:, B])
    w = (np.array(moved) - level) / 0.1
    return [(-level * w + reach * np.array([-w[1], w[0]]) * np.hypot(*w)) / (w @ w) for reach in (-30, 30)]


@pytest.mark.parametrize(
    ("name", "key", "described", "mistaken"),
    [
        ("naive-assumption", "upright-boundary", [(-6, 0), (6, 0)], [(0, -5), (0, 5)]),
        ("spam", "boundary", [(0, 0), (16, 16)], [(5, 0), (5, 16)]),
        ("collinearity", "round-boundary", [(-5, 5), (5, -5)], [(0, -5), (0, 5)]),
        ("perceptron", "next-update", [(-4, 6.5), (4, -4.3)], [(0, -5), (0, 5)]),
        ("generative-or-discriminative", "lda-boundary", [(-5, -5), (5, 5)], [(-5, 0), (5, 0)]),
        ("few-points", "gda-boundary", [(-6, -6), (6, 6)], [(-6, 0), (6, 0)]),
        (
            "lda-against-qda",
            "qda-boundary",
            [(0, -1), (-1.7, 1), (-3.5, -1), (-1.7, -2.5), (0, -1)],
            [(1, -6), (-2, 7)],
        ),
    ],
)
def test_the_line_that_a_solution_describes_passes_and_a_mistaken_one_fails(name, key, described, mistaken):
    asked = Asked(name, key)
    judge = Judge(asked.stage, asked.cache.fitted)
    assert [judge.verdict(Answer(guess=(stroke,))).right for stroke in (described, mistaken)] == [True, False]


@pytest.mark.parametrize(
    ("name", "key", "before"), [("bayes-rule", "shifted-boundary", 3), ("gda-against-logistic", "gda-boundary", 0)]
)
def test_tracing_the_grey_line_fails(name, key, before):
    asked, old = Asked(name, key), fitted(lesson(name).stages[before].scene).runs[0]
    assert asked.passes(line_of(asked.run)) and not asked.passes(line_of(old))


def test_four_of_the_five_voters_are_of_class_a():
    asked = Asked("neighbours-vote", "five-voters")
    nearest = np.argsort(np.hypot(*(asked.data.points - asked.scene.probe).T))[:5]
    assert_array_equal(asked.rings(), asked.data.points[nearest])
    assert np.bincount(asked.data.labels[nearest]).tolist() == [4, 1]


def test_the_feature_in_smaller_units_chooses_the_neighbours():
    asked = Asked("neighbours-vote", "units")
    gaps = np.abs(asked.data.points - asked.scene.probe)
    before, after = (set(np.argsort(np.hypot(*(gaps * [scale, 1]).T))[:5]) for scale in (1, 1000))
    assert before != after == set(np.argsort(gaps[:, 0])[:5]) and asked.right == "Almost only x₁"


def test_one_neighbour_is_perfect_in_training_and_poor_when_left_out():
    asked = Asked("bias-and-variance", "training-error")
    assert asked.fact("training-accuracy") == 1 and asked.right == "None"
    scores = [Asked("bias-and-variance", "choose-k", k=k).fact("leave-one-out-accuracy") for k in (1, 25, 151)]
    assert_allclose(scores, [0.725, 0.835, 0.79])


def test_noise_features_lower_the_accuracy_and_no_k_restores_it():
    def left_out(**params):
        return Asked("curse-of-dimension", "ruin-it", **params).fact("leave-one-out-accuracy")

    asked = Asked("curse-of-dimension", "noise-features")
    assert asked.fact("test-accuracy") == pytest.approx(0.85, abs=0.01) and asked.right == "Lower it"
    assert left_out(noise_dimensions=50) == pytest.approx(0.49, abs=0.01)
    assert max(left_out(noise_dimensions=50, k=k) for k in (1, 15, 61)) < 0.6
    assert left_out(noise_dimensions=0) == 1


def test_the_posteriors_follow_from_bayes_rule():
    asked = Asked("bayes-rule", "posterior")
    assert asked.scene.probe is None, "The probe would print the answer."
    assert asked.accepts(asked.run.scores(asked.data.points.mean(axis=0))[0, B]) and not asked.accepts(10 / 30)
    disease = Asked("bayes-rule", "base-rate")
    products = disease.run.summary["priors"] * [0.1, 0.9]
    assert disease.right == f"{products[B] / products.sum():.0%}"


def test_an_unseen_bin_has_no_share_until_it_is_smoothed():
    asked = Asked("laplace-smoothing", "one-zero")
    assert asked.run.model.log_joint(np.array([asked.scene.probe]))[0, A] == -np.inf and asked.right == "Exactly 0"
    assert asked.data.class_counts[A] == 32 and asked.run.predict(asked.scene.probe, asked.scene.step) == A
    smoothed = Asked("laplace-smoothing", "smoothed-share")
    assert smoothed.run.summary["shares"][A].min() == pytest.approx(1 / (32 + 10))
    assert smoothed.accepts(1 / (15 + 10)) and not smoothed.accepts(1 / 16)


def test_features_that_are_independent_in_each_class_are_correlated_when_pooled():
    data = Asked("naive-assumption", "assumption").data
    within = [np.corrcoef(data.points[data.labels == group].T)[0, 1] for group in (A, B)]
    by_chance = 2 / np.sqrt(data.class_counts.min())
    assert np.abs(within).max() < by_chance < np.corrcoef(data.points.T)[0, 1]


def test_the_log_odds_of_spam_add_up_word_by_word():
    doubled, weighed = Asked("spam", "doubled"), Asked("spam", "weigh-words")
    assert doubled.run.scores([(7, 5), (14, 10)])[:, 1].round(2).tolist() == [0.87, 0.98] and "0.98" in doubled.right
    log_odds = logit(weighed.run.scores([(2, 0), (7, 3), (10, 10), (1, 0), (0, 1), (0, 0)])[:, 1])
    assert_allclose(log_odds, [2.4, 4.5, -1.1, 1.2, -1.3, 0], atol=0.05)
    assert weighed.question.options[log_odds.argmax()].right


def test_presence_alone_hardly_tells_spam_from_ham_but_thresholds_do():
    asked = Asked("categories", "present")
    assert (asked.data.points > 0).all(axis=1).mean() > 0.75
    assert 0.5 < asked.fact("training-accuracy") < 0.6 and "coin toss" in asked.right
    assert round(Asked("categories", "thresholds", thresholds=[[4.5, 4.5]]).fact("training-accuracy"), 2) == 0.96


def test_the_black_scarf_and_the_white_dress_are_the_only_best_medoids():
    asked = Asked("categories", "medoids")
    points, (colours, garments) = asked.data.points, asked.data.scales
    assert {(colours[int(x)], garments[int(y)]) for x, y in asked.rings()} == {("black", "scarf"), ("white", "dress")}
    distances = (points[:, None] != points).sum(axis=2)
    costs = sorted(distances[list(pair)].min(axis=0).sum() for pair in combinations(range(len(points)), 2))
    assert asked.fact("cost") == costs[0] == len(points) - 2 == 12 < costs[1]


def test_the_sigmoid_flattens_and_a_confident_mistake_costs_the_most():
    asked = Asked("sigmoid", "twice-as-far")
    assert asked.accepts(expit(2)) and round(expit(1), 2) == 0.73
    asked = Asked("sigmoid", "costliest")
    own = asked.run.scores(asked.data.points)[np.arange(len(asked.data)), asked.data.labels]
    assert -np.log(own).mean() == pytest.approx(asked.fact("loss"))
    assert own.min() < 0.1 and "wrong side" in asked.right


def test_newton_ends_in_eight_steps_and_only_a_tuned_descent_comes_near():
    asked = Asked("newton-against-descent", "newton-steps")
    assert lesson("newton-against-descent").stages[2].scene.step == len(asked.run.steps) - 1 == 8
    assert round(asked.run.summary["loss"], 4) == 0.1706 and asked.right == "Fewer than 10"
    tuned = [Asked("newton-against-descent", "tune-descent", learning_rate=rate) for rate in (3, 5, 15, 20)]
    assert [each.fact("loss") < 0.18 for each in tuned] == [False, True, True, False]


def test_regularisation_bounds_the_weights_and_ten_features_separate_any_eight_labels():
    assert round(Asked("separation", "regularise", penalty=1).fact("weight-norm"), 1) == 1.8
    assert round(Asked("separation", "regularise", penalty=10).fact("weight-norm"), 2) == 0.92
    by_degree = [Asked("separation", "many-features", degree=degree) for degree in (1, 2, 3)]
    assert [each.run.summary["separable"] for each in by_degree] == [False, False, True]
    x1, x2 = by_degree[0].data.points.T
    features = np.array([x1**i * x2**j for i in range(4) for j in range(4 - i)])
    assert features.shape == (10, 8) and np.linalg.matrix_rank(features) == 8


def test_softmax_ignores_a_common_shift_so_a_baseline_changes_nothing():
    assert Asked("softmax", "by-hand").accepts(softmax([2, 1, -1])[0])
    asked = Asked("softmax", "shift")
    assert_allclose(*(run.scores(asked.data.points) for run in asked.runs), atol=1e-4)
    assert not asked.runs[1].model.theta[A].any() and asked.right == "Nothing"


def test_the_perceptron_subtracts_the_missed_point_and_leaves_a_close_one_alone():
    asked = Asked("perceptron", "next-update")
    now, then = (asked.run.steps[asked.scene.step + ahead] for ahead in (0, 1))
    assert_allclose([now.model.theta[B], then.model.theta[B]], [[0, 1.66, -0.05], [-1, 1.21, 0.9]], atol=1e-9)
    missed = then.model.mistake.row
    assert asked.data.points[missed].tolist() == [0.45, -0.95] and asked.data.labels[missed] == A
    assert asked.run.predict(asked.data.points[missed], asked.scene.step + 1) == A and then.metrics["wrong"] == 1
    settled = Asked("perceptron", "close-call")
    intercept, *w = settled.run.model.theta[B]
    assert 0 < (settled.data.points[settled.data.labels == B] @ w + intercept).min() / np.hypot(*w) < 0.2
    assert settled.run.summary["converged"] and settled.right == "Nothing"
    shown = settled.run.steps[settled.scene.step].model
    assert_array_equal(shown.theta, settled.run.model.theta)
    assert 0 < (settled.data.points[shown.mistake.row] @ w + intercept) / np.hypot(*w) < 0.2


def test_only_the_density_notices_a_far_point():
    asked, far = Asked("generative-or-discriminative", "novelty"), (0, 12)
    assert all(run.scores(far)[0, B] > 0.999 for run in asked.runs)
    gaussians = map(multivariate_normal, asked.run.summary["means"], asked.run.summary["covariances"])
    *near, there = sum(gaussian.pdf([*asked.data.points, far]) for gaussian in gaussians)
    assert there < 1e-9 * min(near) and "p(x)" in asked.right


def test_logistic_regression_keeps_its_line_when_far_points_are_added():
    asked = Asked("gda-against-logistic", "which-moves")
    old = fitted(asked.scene.ghost).runs[1]
    assert_allclose(line_of(asked.runs[1]), line_of(old), atol=0.01)
    assert asked.right == "Hardly move"


def test_the_twelve_points_to_draw_from_are_those_that_both_models_train_on():
    drawn, trained = (Asked("few-points", key).run.split.train for key in ("gda-boundary", "who-wins"))
    assert_array_equal(drawn.points, trained.points)
    assert_array_equal(drawn.labels, trained.labels)


def errors_of(runs):
    return np.array([error(run, run.split.test) for run in runs])


def test_gda_leads_on_twelve_points_and_not_on_a_hundred():
    few, many = Asked("few-points", "who-wins"), Asked("few-points", "when-gda")
    assert (len(few.run.split.train), len(many.run.split.train)) == (12, pytest.approx(100, abs=1))
    assert few.runs[1].summary["separable"] and np.diff(errors_of(few.runs)) > 0.04
    assert abs(np.diff(errors_of(many.runs))) < 0.005


def test_gda_leads_by_a_little_on_average_and_sometimes_loses():
    asked = Asked("few-points", "who-wins")
    samples = [dataset("tilted", size=120, noise=0.45, seed=seed) for seed in range(40)]
    assert asked.data.changed(axes=samples[0].axes) in samples
    leads = np.diff([errors_of(fitted(replace(asked.scene, data=data)).runs) for data in samples])
    assert 0.01 < leads.mean() < 0.025 and (leads < 0).any() and asked.right == "GDA"
