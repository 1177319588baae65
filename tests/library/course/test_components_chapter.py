"""What the chapter on components says, checked on its own scenes."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import kurtosis
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import playground
from playground.core import Dataset
from playground.lessons.judging import Judge
from playground.lessons.questions import Answer
from tests.library.course.stages import at, slope_of

SIGMA = np.array([[5, 2], [2, 2]])
FIRST, SECOND = np.array([[2, 1], [-1, 2]]) / np.sqrt(5)


@pytest.mark.parametrize(
    ("name", "key", "fair", "mistaken"),
    [
        ("pca", "outlier", [[(-6, 10), (2.5, -2.5)]], [[(-8, -3), (6, 2.6)]]),
        (
            "ica",
            "directions",
            [[(-4.5, -1.2), (5, 1.4)], [(-1.8, -3.4), (2.2, 3.6)]],
            [[(-4.5, -3.3), (5, 3.5)], [(-2, 3), (2, -3)]],
        ),
    ],
)
def test_a_fair_sketch_passes_and_the_usual_mistake_does_not(name, key, fair, mistaken):
    judge = Judge(at(name, key).stage)
    assert [judge.verdict(Answer(guess=guess)).right for guess in (fair, mistaken)] == [True, False]


def test_kept_and_lost_add_up_to_the_total_variance():
    start, best = at("pca", "by-hand"), at("pca", "trade")
    total = best.data.points.var(axis=0).sum()
    assert_allclose([stage.fact("kept") + stage.fact("lost") for stage in (start, best)], total)
    assert (round(total, 1), round(best.fact("kept"), 2), round(best.fact("angle"))) == (4.4, 3.65, 20)
    assert best.takes(total - 1.5)


def test_the_variance_along_a_direction():
    table, stage = at("pca", "covariance-by-hand"), at("pca", "along")
    points = stage.data.points
    assert_allclose(np.cov(points.T, ddof=0), SIGMA)
    assert_allclose([table.column("covariance", name) for name in "xy"], SIGMA)
    shown, asked = np.array([[0.6, 0.8], [0.8, 0.6]])
    assert_allclose([stage.fact("kept"), np.var(points @ shown), shown @ SIGMA @ shown], 5)
    assert_allclose(SIGMA @ asked, [5.2, 2.8])
    assert stage.takes(np.var(points @ asked))


def test_the_lagrangian_is_level_at_the_eigenvectors_and_the_first_keeps_most():
    u = np.array([0.3, -1.1])
    assert_allclose(slope_of(lambda u: u @ SIGMA @ u - 1.7 * (u @ u - 1), u), 2 * SIGMA @ u - 2 * 1.7 * u)
    assert_allclose([SIGMA @ FIRST, SIGMA @ SECOND], [6 * FIRST, SECOND])
    angles = np.linspace(0, np.pi, 2000)
    kept = np.var(at("pca", "along").data.points @ [np.cos(angles), np.sin(angles)], axis=0)
    assert_allclose([kept.max(), kept.min(), np.tan(angles[kept.argmax()])], [6, 1, 0.5], atol=0.002)


def test_the_eigenvalues_and_the_scores_by_hand():
    values, scores = at("pca", "eigenvalues-by-hand"), at("pca", "scores-by-hand")
    assert_allclose(np.poly(SIGMA), [1, -7, 6])
    assert_allclose([values.column("characteristic", name)[0] for name in values.question.columns], [7, 6, 6, 1])
    found = scores.column("scores", "z₁")
    assert_allclose(found * np.sqrt(5), [-8, -2, 4, 6])
    assert_allclose(np.abs(PCA(1).fit_transform(scores.data.points)[:, 0]), np.abs(found))


def test_power_iteration_is_slowed_by_roundness_and_not_by_size():
    stage = at("pca", "slow")
    run, points = stage.run(), stage.data.points
    first, second = run.summary["variances"]
    along, across = run.summary["directions"] @ np.transpose([step.model.u for step in run.steps[:3]])
    assert_allclose((across / along)[1:] / (across / along)[:-1], second / first)
    turned = (points - run.summary["mean"]) @ run.summary["directions"].T
    thin, round_ = (len(stage.run(data=Dataset(turned * [1, width]), axis=[[1, 1]]).steps) for width in (0.1, 2))
    larger = stage.run(data=Dataset(10 * points), axis=10 * run.params.axis)
    assert thin < len(larger.steps) == len(run.steps) < round_


def test_the_outlier_takes_the_axis_until_it_is_dragged_in():
    *others, outlier = points = at("pca", "outlier").data.points
    without = PCA().fit(others)
    assert len(others) == 20 and round(abs(without.transform([outlier])[0, 1])) == 11
    far, near = (
        abs(PCA().fit(each).components_[0] @ without.components_[0]) for each in (points, [*others, outlier / 4])
    )
    assert far < 0.35 and near > 0.99


def test_one_number_is_enough_for_a_petal():
    stage = at("pca", "petals")
    assert np.linalg.eigvalsh(np.cov(stage.data.points.T, ddof=0)).round(3).tolist() == [0.036, 3.637]
    assert stage.takes(100 * PCA().fit(stage.data.points).explained_variance_ratio_[0])


def test_least_squares_is_flatter_and_x_on_y_is_steeper():
    stage = at("pca-in-practice", "least-squares")
    x, y = stage.data.points.T
    across, up = stage.run().model.u
    assert 0 < np.polyfit(x, y, 1)[0] < up / across < 1 / np.polyfit(y, x, 1)[0] and "Flatter" in stage.right


def test_fishers_direction_is_ldas_and_nearly_the_one_that_pca_drops():
    stage = at("pca-in-practice", "Fisher's discriminant")
    normal = LinearDiscriminantAnalysis().fit(stage.data.points, stage.data.labels).coef_[0]
    scores = stage.data.points @ normal
    means = np.array([scores[stage.data.labels == label].mean() for label in (0, 1)])[stage.data.labels]
    assert stage.fact("fisher") == pytest.approx(means.var() / (scores - means).var())
    assert stage.fact("separation") < 0.01 and abs(stage.run().model.u @ normal) < 0.05 * np.hypot(*normal)


def test_whitened_points_have_no_first_component():
    stage = at("pca-in-practice", "white")
    white = stage.run().transform(stage.data.points)
    assert_allclose(np.cov(white.T, ddof=0), np.eye(2), atol=1e-9)
    assert stage.takes(100 * PCA().fit(white).explained_variance_ratio_[0])


def test_the_larger_numbers_take_the_axis_unless_standardised():
    stage = at("pca-in-practice", "seconds")
    seconds = stage.data.points * [60, 1]
    assert [round(stage.data.x.std(), 2), *seconds.std(axis=0).round()] == [1.14, 68, 14]
    assert abs(stage.run().model.u[1]) > 0.99 and abs(PCA().fit(seconds).components_[0, 0]) > 0.98
    assert_allclose(stage.run(standardise=True).model.u ** 2, 0.5)
    assert stage.scene.enlarged == "to-scale"


def test_whitened_sources_are_uncorrelated_but_dependent():
    stage = at("ica", "uncorrelated")
    z1, z2 = stage.run().steps[1].model.transform(stage.data.points).T
    assert abs(z1 @ z2) < 1e-9 and z2[np.abs(z1) > 1.7].std() < 0.5 * z2[np.abs(z1) < 0.5].std()


def test_a_mix_is_more_gaussian_than_its_sources():
    first, second = np.reshape(np.meshgrid(*[np.linspace(-1, 1, 200)] * 2), (2, -1))
    assert kurtosis(0.6 * first + 0.8 * second) == pytest.approx(-1.2 * (0.6**4 + 0.8**4), abs=1e-3)
    assert at("ica", "equal-mix").takes(kurtosis(first + second))


def test_a_quarter_turn_swaps_the_sources_and_flips_one():
    stage = at("ica", "rotate")
    one, other = (stage.run(angle=angle).model.W for angle in (-40, 50))
    assert_allclose(other, [one[1], -one[0]])
    assert stage.met_by("angle", -40, 0, 50) == [True, False, True]
    assert stage.fact("non-gaussianity", angle=-40) == pytest.approx(np.abs(kurtosis(stage.data.points @ one.T)).sum())


def test_gaussian_sources_give_a_low_j_whose_peak_moves_with_the_sample():
    assert at("ica", "Gaussian sources cannot be unmixed").fact("non-gaussianity") < 0.6
    samples = (playground.dataset("correlated", size=300, noise=0.45, seed=seed) for seed in range(6))
    assert np.ptp([playground.fit("ica", data).model.theta for data in samples]) > 30
