import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import make_blobs
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

from playground import Dataset, dataset, fit
from playground.conformance.soundness import frame_of
from playground.core import CannotFit, registry
from tests.algorithms.both_ways import both_ways
from tests.algorithms.families.tree_paper import SIX, arbitrary, assert_rows, column, tables

BY_HAND = Dataset(np.c_[np.arange(6), np.zeros(6)], list("AAABBA"))
XOR = Dataset([[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1])


def blobs(seed, classes):
    return Dataset(*make_blobs(200, centers=classes, cluster_std=4, random_state=seed))


@pytest.mark.parametrize(("seed", "classes", "depth"), [(0, 2, 1), (1, 3, 1), (2, 6, 1), (3, 4, 2)])
def test_it_matches_scikit_learn_round_for_round(seed, classes, depth):
    data = blobs(seed, classes)
    run = fit("adaboost", data, rounds=30, max_depth=depth)
    reference = AdaBoostClassifier(DecisionTreeClassifier(max_depth=depth), n_estimators=30, random_state=0)
    reference.fit(data.points, data.labels)
    assert_allclose(run.summary["says"], reference.estimator_weights_)
    assert_allclose([step.metrics["newest"] for step in run.steps[:-1:2]], reference.estimator_errors_)
    staged = [1 - score for score in reference.staged_score(data.points, data.labels)]
    assert_allclose([step.metrics["vote"] for step in run.steps[:-1:2]], staged)
    assert_array_equal(run.predict(data.points), reference.predict(data.points))


def test_the_first_round_follows_a_calculation_by_hand():
    run = fit("adaboost", BY_HAND)
    assert run.steps[0].caption == "Round 1: the stump misses 16.7% of the weight, so its estimator weight α is 1.61."
    assert_allclose(run.steps[1].model.w, [0.1] * 5 + [0.5])
    frame = frame_of(run, 1, probe=False)
    assert frame_of(run, 0, probe=False).workings[0].lines[1] == "If x₁ ≤ 2.5, vote A; otherwise B."
    assert_allclose(frame.style.sizes**2, [0.6] * 5 + [3])


@pytest.mark.parametrize("classes", [2, 5])
def test_reweighting_makes_the_last_tree_as_bad_as_a_guess(classes):
    for step in fit("adaboost", blobs(0, classes), rounds=10).steps[1::2]:
        assert step.model.w[step.model.missed].sum() == pytest.approx(1 - 1 / classes)


def test_a_faultless_tree_in_a_later_round_decides_alone():
    data = Dataset(*make_blobs(30, centers=2, cluster_std=4, random_state=2))
    run = fit("adaboost", data, max_depth=3)
    assert run.summary["rounds"] > 1
    assert "decides alone" in run.steps[-1].caption
    assert_array_equal(run.scores(data.points), np.eye(2)[data.labels])
    assert "decides alone" in frame_of(run).workings[0].lines[0]


def test_stumps_on_perfect_xor_are_refused_with_a_mend_that_works():
    with pytest.raises(CannotFit, match="no better than guessing") as refusal:
        fit("adaboost", XOR)
    assert_array_equal(fit("adaboost", XOR, **refusal.value.mend.params).predict(XOR.points), XOR.labels)


def test_deeper_trees_are_not_offered_for_points_that_coincide():
    with pytest.raises(CannotFit, match="Move the classes apart") as refusal:
        fit("adaboost", Dataset(np.ones((4, 2)), [0, 0, 1, 1]))
    assert refusal.value.mend is None


def test_trees_with_too_few_leaves_for_the_classes_come_with_an_offer():
    offers = [frame_of(fit("adaboost", blobs(0, 5), rounds=3, max_depth=depth)).offers for depth in (1, 3)]
    assert [[offer.params for offer in each] for each in offers] == [[{"max_depth": 3}], []]


def test_it_stops_when_no_tree_beats_guessing():
    run = fit("adaboost", Dataset(np.ones((3, 2)), [0, 0, 1]))
    assert run.steps[-1].caption == (
        "Stopped, as stump 2 is no better than guessing: the vote misses 33.3% of the training points."
    )
    assert_allclose(run.summary["says"], [np.log(2)])


def test_weights_that_span_many_powers_of_ten_stay_sound():
    data = blobs(0, 2)
    run = fit("adaboost", data, rounds=120, max_depth=6)
    assert run.model.w.min() < 1e-15
    assert_array_equal(run.predict(data.points), data.labels)


def test_a_stall_on_many_classes_says_how_many_are_lost():
    run = fit("adaboost", dataset("moons", classes=4, size=160))
    assert set(run.predict(run.data.points)) == {0, 1, 2}
    assert run.steps[-1].caption.endswith("including all of 1 class.")


def test_the_fast_path_takes_the_plain_steps():
    data = blobs(0, 2)
    plain, fast = both_ways(registry.find("adaboost"), data, {"rounds": 20})
    for ours, theirs in zip(plain.steps, fast.steps, strict=True):
        assert (ours.kind, ours.caption) == (theirs.kind, theirs.caption)
        assert_allclose(ours.model.w, theirs.model.w)
    assert_allclose(plain.scores(data.points + 0.5), fast.scores(data.points + 0.5))


def test_the_second_round_is_that_on_paper_with_or_without_the_half():
    run = fit("adaboost", SIX, rounds=2)
    assert column(tables(run, 2)["errors"], "h(x)") == list("ABBBAB")
    found, right = tables(run, 3), (0.1, 0, 1, 0.1, 1 / 18, 1 / 3)
    assert_rows(found["weights"], [
        (1, *right), (2, 0.1, 1, 9, 0.9, 1 / 2, 3), (3, *right), (4, *right), (5, 0.5, 0, 1, 0.5, 5 / 18, 1 / 3),
        (6, *right),
    ])  # fmt: skip
    assert_rows(found["run"], [
        (0, 1, "A if x₁ ≤ 2.5", 1 / 6, np.log(5), np.log(5) / 2), (2, 2, "A if x₂ ≤ 1.5", 0.1, np.log(9), np.log(3)),
    ])  # fmt: skip
    assert frame_of(run).equation == "H(x) = sign(1.61h₁ + 2.2h₂), where each h is ±1"


@pytest.mark.parametrize("criterion", ["gini", "error"])
def test_the_tables_agree_with_the_model_on_any_points(criterion):
    run = fit("adaboost", arbitrary(1, 40), rounds=5, criterion=criterion)
    for index in range(0, len(run.steps) - 1, 2):
        stumps, weights = tables(run, index)["candidates"], tables(run, index + 1)["weights"]
        (chosen,), errors = stumps.active, column(stumps, "ε")
        assert errors[chosen] == pytest.approx(run.steps[index].model.epsilon)
        merits = np.array(column(stumps, "Gain")) if criterion == "gini" else -np.array(errors)
        assert merits[chosen] == pytest.approx(merits.max())
        for heading in ("Factor", "½ factor"):
            products = np.multiply(column(weights, "w"), column(weights, heading))
            assert_allclose(products / products.sum(), column(weights, "New w"))
    votes = tables(run, -1)["votes"]
    assert [int(against > own) for *_, own, against, _ in votes.rows] == column(votes, "Wrong")
