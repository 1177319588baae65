"""The claims and right answers of What learning is and of Evaluating a model, worked out on their own scenes."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from playground import fit
from playground.engine.evaluation.studies import GRID, decomposed
from playground.engine.holdout import TEST, TRAINING, VALIDATION
from playground.lessons.judging import Judge
from playground.lessons.questions import Answer
from playground.library.lessons import lesson

NAMES = (
    "what-learning-is", "train-validate-test", "cross-validation", "learning-curves", "bias-variance-noise",
    "precision-and-recall",
)  # fmt: skip


def scenes(name):
    return [stage.scene for stage in lesson(name).stages]


def stage_asking(name, key):
    return next(stage for stage in lesson(name).stages if stage.question and stage.question.id == key)


def right(name, key):
    return next(option.text for option in stage_asking(name, key).question.options if option.right)


def part(scene, which):
    return scene.data.select(np.flatnonzero(scene.holdout.parts(scene.data, scene.seed, False) == which))


def curve(scene, degree=None):
    train = part(scene, TRAINING)
    return np.polynomial.Polynomial.fit(train.x, train.y, scene.panes[0].params["degree"] if degree is None else degree)


def rmse(scene, which, degree=None):
    points = part(scene, which)
    return np.sqrt(np.mean((curve(scene, degree)(points.x) - points.y) ** 2))


def cross_validated(scene, degree):
    return np.sqrt(np.mean([rmse(replace(scene, fold=fold), VALIDATION, degree) ** 2 for fold in range(1, 6)]))


def error_parts(scene, degree, size=None):
    """Bias², variance and noise, from the samples that the figure draws."""
    rng, truth, fits = np.random.default_rng([scene.seed, 6]), scene.true_curve, []
    for _ in range(40):
        x = rng.uniform(-4, 4, size or len(scene.data))
        fits.append(np.polynomial.Polynomial.fit(x, truth(x) + truth.sigma * rng.normal(size=len(x)), degree)(GRID))
    return decomposed(np.array(fits), truth)


@pytest.mark.parametrize("name", NAMES)
def test_each_lesson_has_an_aim_titles_and_questions_to_its_end(name):
    own = lesson(name)
    assert own.aim and own.recap and all(stage.title for stage in own.stages) and own.stages[-1].question
    assert len(own.questions) >= 3 and all(question.hint and question.solution for question in own.questions)
    assert any(question.kind in ("predict", "goal") for question in own.questions)


@pytest.mark.parametrize(
    ("name", "key", "wrong"),
    [
        ("what-learning-is", "more-examples", lambda x: 2.8 + 0 * x),
        ("cross-validation", "refit", lambda x: 0.1 * x),
        ("learning-curves", "grown", lambda x: 0.2 * x),
        ("bias-variance-noise", "best-line", lambda x: 2 * x),
    ],
)
def test_a_drawn_curve_passes_only_near_the_fit(name, key, wrong):
    judge = Judge(stage := stage_asking(name, key))
    guesses = [(np.c_[GRID, drawn(GRID)].tolist(),) for drawn in (curve(stage.scene), wrong)]
    assert [judge.verdict(Answer(guess=guess)).right for guess in guesses] == [True, False]


def test_experience_lowers_the_error_on_the_same_test_points_to_the_noise():
    empty, two, tested, _, many, _ = scenes("what-learning-is")
    assert [len(empty.data), len(part(tested, TRAINING)), len(part(many, TRAINING))] == [0, 2, 42]
    assert part(tested, TRAINING).points == approx(two.data.points)
    assert part(tested, TEST).points == approx(part(many, TEST).points, abs=1e-4)
    assert rmse(tested, TEST) == approx(2.86, abs=0.005)
    test = part(many, TEST)
    assert rmse(many, TEST) == approx(np.sqrt(np.mean((1 + 0.6 * test.x - test.y) ** 2)), abs=0.1)
    assert curve(many).deriv()(0) == approx(0.6, abs=0.01)
    assert right("what-learning-is", "two-points").startswith("Perhaps badly")
    assert right("what-learning-is", "a-million") == "About what it is now"


def test_each_set_of_points_favours_its_own_degree_and_the_winner_is_flattered():
    stages = scenes("train-validate-test")
    training, validation, test = (
        np.array([rmse(stages[0], which, degree) for degree in range(15)]) for which in (TRAINING, VALIDATION, TEST)
    )
    assert [scene.sealed for scene in stages] == [True, True, True, False, False]
    assert [len(part(stages[0], which)) for which in (VALIDATION, TEST)] == [11, 16]
    assert np.flatnonzero(training <= 0.33).tolist() == [13, 14]
    assert np.flatnonzero(validation < 0.5).tolist() == [5] and validation[10] < min(validation[[9, 11]])
    assert (validation[5], test[5]) == approx((0.45, 0.67), abs=0.005) and test.argmin() == 6
    assert right("train-validate-test", "flattered") == "Probably higher"


def test_the_folds_differ_and_together_choose_degree_five():
    first, second, whole, *_ = scenes("cross-validation")
    assert (rmse(first, VALIDATION), rmse(second, VALIDATION)) == approx((1.37, 0.69), abs=0.005)
    trained = (
        np.array([replace(whole, fold=fold).holdout.parts(whole.data, 0, False) for fold in range(1, 6)]) == TRAINING
    )
    assert set(trained.sum(axis=1)) == {24}
    assert set(trained.sum(axis=0)) == {stage_asking("cross-validation", "times-trained").question.value}
    errors = np.array([cross_validated(whole, degree) for degree in range(15)])
    assert np.flatnonzero(errors < 0.56).tolist() == [5]
    assert errors[5] == approx(0.54, abs=0.005) and errors[6:9].max() < 0.64
    assert stage_asking("cross-validation", "cost").question.value == 4 * len(whole.data)


def test_more_points_close_a_gap_but_do_not_lower_a_floor():
    few, _, many, _, rigid, steps = scenes("learning-curves")
    assert [len(part(scene, TRAINING)) for scene in (few, many)] == [14, 149]
    assert rmse(few, VALIDATION) > 2 * rmse(few, TRAINING)
    assert rmse(few, TRAINING) < rmse(many, TRAINING) and right("learning-curves", "training-error") == "Rise"
    for degree in (5, 7):
        assert [rmse(many, which, degree) for which in (TRAINING, VALIDATION)] == approx([0.6, 0.6], abs=0.03)
    assert rmse(rigid, VALIDATION) == approx(1.45, abs=0.005) and rmse(rigid, TRAINING) > 1.3
    assert right("learning-curves", "rigid") == "Still well above 1"
    assert cross_validated(steps, 1) == approx(rmse(steps, TRAINING), abs=0.02)
    assert cross_validated(steps, 9) < 0.7 < rmse(steps, TRAINING)
    assert right("learning-curves", "diagnose") == "Use a more flexible model"


def test_degree_five_alone_has_little_bias_and_little_variance():
    small, *_, large = scenes("bias-variance-noise")
    assert np.std(large.data.y - large.true_curve(large.data.x)) == approx(large.true_curve.sigma, abs=0.05)
    parts = np.array([error_parts(small, degree) for degree in range(15)])
    assert np.flatnonzero((parts[:, 0] < 0.05) & (parts[:, 1] < 0.2)).tolist() == [5] == [parts.sum(axis=1).argmin()]
    assert parts[5] == approx([0, 0.111, 0.36], abs=0.0005)
    assert stage_asking("bias-variance-noise", "sum").question.value == approx(parts[5].sum(), abs=0.005)
    assert [parts[1, 0], error_parts(small, 1, 400)[0]] == approx([1.6, 1.6], abs=0.03)
    assert right("bias-variance-noise", "samples") == "It would hardly change"
    bias, variance, noise = error_parts(large, 5)
    assert bias + variance < 0.01 and float(right("bias-variance-noise", "irreducible")) == approx(noise)


def test_the_threshold_trades_precision_for_recall():
    scene = scenes("precision-and-recall")[1]
    held = part(scene, VALIDATION)
    chances, is_b = fit("logistic", part(scene, TRAINING)).scores(held.points)[:, 1], held.labels == 1

    def hits_and_alarms(threshold):
        return [int((chances[own] >= threshold).sum()) for own in (is_b, ~is_b)]

    assert (len(held), is_b.sum()) == (200, 20) and right("precision-and-recall", "always-a") == "90%"
    assert list(map(hits_and_alarms, (0.1, 0.5, 0.8))) == [[18, 23], [12, 4], [7, 0]]
    assert stage_asking("precision-and-recall", "recall").question.value == 100 * 12 / 20
    assert right("precision-and-recall", "lower") == "Recall rises, and precision falls"
    assert np.mean(chances[is_b, None] > chances[~is_b]) == approx(0.962, abs=0.0005)
