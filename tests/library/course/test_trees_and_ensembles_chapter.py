"""What the lessons on trees and ensembles claim."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx
from scipy.optimize import minimize_scalar
from scipy.stats import entropy
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from playground import dataset
from playground.algorithms.families.trees.table import joined, table
from playground.engine.evaluation.scoring import error
from tests.library.course.stages import at, slope_of


def gini(labels):
    """The probability that two draws differ."""
    return np.mean(labels[:, None] != labels)


def rss(y):
    return np.sum((y - y.mean()) ** 2)


def signs(stump, data):
    return 2 * table(stump).predict(data.points) - 1


@pytest.mark.parametrize(
    ("criterion", "root", "above", "gain"), [("gini", 0.5, 0.375, 0.25), ("entropy", 1, 0.811, 0.459)]
)
def test_both_impurities_choose_the_same_first_cut_with_the_quoted_gain(criterion, root, above, gain):
    stage, split = at("trees", criterion), at("trees", "The gain of a split")
    best = DecisionTreeClassifier(max_depth=1, criterion=criterion).fit(stage.data.points, stage.data.labels).tree_
    assert best.feature[0] == 1 and best.n_node_samples.tolist() == [60, 20, 40]
    upper = stage.data.labels[stage.data.y > best.threshold[0]]
    assert np.bincount(upper).tolist() == [30, 10]
    assert stage.takes(gini(upper) if criterion == "gini" else entropy([30, 10], base=2))
    assert_allclose([best.impurity, split.column("split", "I", criterion=criterion)], [[root, 0, above]] * 2, atol=5e-4)
    assert split.column("candidates", "Gain", criterion=criterion).max() == approx(gain, abs=5e-4)
    assert root - 40 * above / 60 == approx(gain, abs=5e-4)


def test_the_gains_by_hand():
    stage = at("trees", "gains")
    labels, cuts = stage.data.labels, (stage.data.x < 1.5, stage.data.x < 2.5, stage.data.y < 1.5)
    gains = [0.5 - yes.mean() * gini(labels[yes]) - (~yes).mean() * gini(labels[~yes]) for yes in cuts]
    assert_allclose([gains, stage.column("candidates", "Gain", step=1)], [[0.25, 0, 1 / 18]] * 2, atol=1e-12)


def test_five_pure_leaves_and_a_staircase_where_one_line_would_do():
    stage, stairs = at("trees", "From the root to a leaf"), at("trees", "prune")
    assert stage.column("leaves", "I").tolist() == [0] * 5
    points, labels = stairs.data.points, stairs.data.labels
    assert SVC(kernel="linear", C=1000).fit(points, labels).score(points, labels) == 1
    assert stairs.met_by("max_depth", 2, 3, 4) == [False, True, False]
    assert stairs.fact("training-accuracy", max_depth=3) == approx(0.98, abs=0.005)


def test_a_full_tree_fits_random_labels_too():
    stage = at("trees", "perfect")
    shuffled = np.random.default_rng(0).permutation(stage.data.labels)
    assert DecisionTreeClassifier().fit(stage.data.points, shuffled).score(stage.data.points, shuffled) == 1
    assert stage.fact("training-accuracy") == 1 and stage.right.startswith("Little")


def test_one_question_about_the_radius_beats_the_full_tree():
    stage = at("trees", "short-rule")
    assert (len(stage.data), stage.fact("leaves"), round(stage.fact("validation-accuracy"), 2)) == (569, 45, 0.81)
    assert stage.met_by("max_depth", 1, 2, 3) == [True, True, False]
    assert round(stage.fact("validation-accuracy", max_depth=1), 2) == 0.87
    assert stage.data.axes[stage.run(max_depth=1).model.nodes.axis[0]] == "mean radius"


def test_a_leaf_s_mean_has_the_least_rss():
    stage = at("regression-trees", "Why a leaf predicts the mean")
    y = stage.data.y[:4]
    assert slope_of(lambda c: np.sum((y - c) ** 2), 3) == approx(-2 * np.sum(y - 3))
    best = minimize_scalar(lambda c: np.sum((y - c) ** 2))
    assert (best.x, best.fun) == approx((1.5, 1)) and stage.column("leaves", "ȳ").tolist() == [1.5, 7]


def test_the_falls_in_rss_and_the_flat_end():
    fall, cuts, far = (at("regression-trees", key) for key in ("fall", "cuts", "far"))
    y = fall.data.y
    assert y[4:].tolist() == [6, 5, 9, 8] and fall.takes(rss(y[4:]) - rss(y[4:6]) - rss(y[6:]))
    y = cuts.data.y
    assert_allclose(cuts.column("candidates", "Sum", step=1), [rss(y[:i]) + rss(y[i:]) for i in (1, 2, 3)])
    assert far.run().predict([6.51, 20]).tolist() == [8.5, 8.5] and far.right.startswith("8.5")


def test_the_full_regression_tree_overfits_and_greed_costs_a_level():
    stage = at("regression-trees", "depth")
    full = stage.run()
    assert full.summary["leaves"] == len(full.split.train) and full.summary["rss"] == 0
    assert stage.met_by("max_depth", 2, 3, 4) == [False, True, False]
    assert abs(stage.run(max_depth=1).summary["edges"][0]) > 1.5


def test_the_nile_fell_after_1898():
    stage = at("regression-trees", "nile")
    best = DecisionTreeRegressor(max_depth=1).fit(stage.data.x[:, None], stage.data.y).tree_
    _, before, after = best.value.ravel()
    assert best.threshold[0] == 1898.5 and stage.takes(1 - after / before)


def test_a_bootstrap_sample_leaves_out_over_a_third():
    stage = at("forests", "four")
    assert stage.takes(np.mean([0 not in draws for draws in product(range(4), repeat=4)]))
    left_out = np.mean([step.model.drawn == 0 for step in stage.run().steps])
    assert_allclose([left_out, (149 / 150) ** 150, np.exp(-1)], 0.37, atol=0.01)
    assert at("forests", "left-out").right == "Close to a third"


def test_the_variance_of_a_mean_vote():
    covariances = 0.2 * (0.3 + 0.7 * np.eye(10))
    variance = np.full(10, 0.1) @ covariances @ np.full(10, 0.1)
    assert variance == approx((10 * 0.2 + 10 * 9 * 0.3 * 0.2) / 100) == 0.3 * 0.2 + 0.7 * 0.2 / 10
    assert at("forests", "variance").takes(variance)


def test_two_trees_tie_and_a_hundred_follow_the_moons():
    run, moons = at("forests", "features").run(), dataset("moons", size=1000, noise=0)
    two = run.steps[1].model
    first, second = joined(two.trees).votes(run.data.points).T
    assert_array_equal(two.scores(run.data.points)[:, 0] == 0.5, first != second)
    one, hundred = (np.mean(run.predict(moons.points, step) != moons.labels) for step in (0, -1))
    assert hundred < min(0.03, one / 3)
    errors = [step.model.oob_error for step in run.steps]
    assert (round(errors[0], 2), round(errors[-1], 2)) == (0.21, 0.09) and np.ptp(errors[59:]) < 0.015
    assert errors[19] < 0.12 < errors[2]


def test_random_features_make_the_trees_less_alike():
    stage, places = at("forests", "features"), dataset("moons", size=400, noise=0.45, seed=1).points
    one, both = (np.corrcoef(joined(stage.run(features=n).model.trees).votes(places).T).mean() for n in (1, 2))
    assert one < both and "correlation" in stage.right


def test_the_forest_s_error_on_tumours():
    stage = at("forests", "doctor")
    run = stage.run()
    assert error(run, run.split.train) == 0 and stage.right.startswith(f"{run.model.oob_error:.0%}")


def test_the_misses_swell_to_half_and_the_next_stump_gets_them_right():
    stage = at("boosting", "reweight")
    first, swollen, second = (step.model for step in stage.run().steps[:3])
    assert (first.missed.sum(), len(first.missed), stage.right) == (10, 60, "One half")
    assert swollen.w[first.missed].sum() == approx(0.5) and swollen.w.max() == approx(5 * swollen.w.min())
    assert second.missed.any() and not second.missed[first.missed].any()


@pytest.mark.parametrize("key", ["The exponential loss", "reweight"])
def test_alpha_and_the_weights_come_from_the_exponential_loss(key):
    stage = at("boosting", key)
    y, F, steps = 2 * stage.data.labels - 1, np.zeros(len(stage.data)), stage.run().steps
    for fitted, reweighted in zip(steps[:-1:2], steps[1::2], strict=True):
        h, losses = signs(fitted.model.trees[-1], stage.data), np.exp(-y * F)
        w = losses / losses.sum()
        epsilon, alpha = w[h != y].sum(), fitted.model.alphas[-1]

        def ratio(beta, F=F, h=h, losses=losses):
            return np.exp(-y * (F + beta * h)).sum() / losses.sum()

        assert_allclose(fitted.model.w, w)
        assert ratio(0.3) == approx(w @ np.exp(-0.3 * y * h))
        assert ratio(0.3) == approx((1 - epsilon) * np.exp(-0.3) + epsilon * np.exp(0.3))
        assert slope_of(ratio, alpha / 2) == approx(0, abs=1e-7) and ratio(alpha / 2) < 1
        assert alpha == approx(np.log((1 - epsilon) / epsilon))
        assert_allclose(reweighted.model.w, w * np.exp(alpha * (h != y)) / (2 * (1 - epsilon)))
        F = F + alpha / 2 * h


def test_the_second_round_by_hand():
    stage = at("boosting", "weights")
    first, _, second = (step.model for step in stage.run().steps[:3])
    assert first.alphas[0] == approx(np.log(5)) and np.flatnonzero(second.missed).tolist() == [0, 1]
    assert at("boosting", "alpha").takes(second.alphas[1]) and second.epsilon == approx(0.2)
    assert_allclose(stage.column("weights", "Product", step=3), [0.4, 0.4, 0.1, 0.1, 0.1, 0.5])
    assert_allclose(stage.column("weights", "New w", step=3), np.array([4, 4, 1, 1, 1, 5]) / 16)
    assert float(at("boosting", "coin").right) == np.log(0.5 / 0.5)


def test_the_accuracy_dips_twice_on_its_way_to_all_right():
    stage = at("boosting", "all-right")
    accuracies = [stage.fact("training-accuracy", rounds=rounds) for rounds in range(1, 6)]
    assert np.sign(np.diff(accuracies)).tolist() == [-1, 1, -1, 1] and accuracies[-1] == 1 > max(accuracies[:-1])


def test_residuals_are_the_negative_gradient_and_two_rounds_match_scikit_learn():
    stage = at("gradient-boosting", "round")
    x, y = stage.data.points.T
    for step, F, leaves in ((1, [9] * 4, [-6, -6, 6, 6]), (3, [6, 6, 12, 12], [-2, -2, -2, 6])):
        assert_allclose(stage.column("round", "F before", step=step), F)
        assert_allclose(stage.column("round", "Leaf", step=step), leaves)
        gradient = slope_of(lambda F: np.sum((y - F) ** 2) / 2, F)
        assert_allclose(stage.column("round", "r", step=step), -gradient, atol=1e-6)
    peer = GradientBoostingRegressor(n_estimators=2, learning_rate=0.5, max_depth=1).fit(x[:, None], y)
    assert at("gradient-boosting", "sum").takes(peer.predict([[3.2]])[0])
    assert "residuals" in at("gradient-boosting", "gradient").right


def test_the_absolute_loss_cuts_on_signs_and_takes_medians():
    stage = at("gradient-boosting", "Another loss, another gradient")
    y, F, r = (stage.column("round", heading) for heading in ("y", "F before", "r"))
    assert_allclose(F, np.median(y))
    assert_allclose(-slope_of(lambda F: np.abs(y - F).sum(), F), np.sign(r), atol=1e-6)
    assert_allclose(stage.column("round", "Leaf"), np.repeat([np.median(r[:3]), np.median(r[3:])], 3))


def test_more_rounds_fit_only_the_noise():
    stage, fresh = at("gradient-boosting", "more"), dataset("sine", size=2000, noise=0.3, seed=1)
    runs = stage.run(), stage.run(rounds=58)
    old, new = ([np.mean((run.predict(data.x) - data.y) ** 2) for run in runs] for data in (stage.data, fresh))
    assert old[1] < old[0] / 4 and new[1] > new[0] and "but not the test" in stage.right
    assert at("gradient-boosting", "stop").met_by("rounds", 1, 2, 5, 6) == [False, True, True, False]


def test_boosted_trees_cannot_continue_the_rise_in_co2():
    stage = at("gradient-boosting", "forecast")
    run = stage.run()
    last, later = run.predict([stage.data.x.max(), 2010])
    assert last == later > stage.data.y.mean() + 5 and stage.right.startswith("The same")
    assert np.abs(run.predict(stage.data.x) - stage.data.y).max() < 0.1
