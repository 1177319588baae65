"""What the chapter on clustering says, checked on its own scenes."""

from itertools import combinations, product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster.hierarchy import linkage
from scipy.optimize import minimize
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_normal
from sklearn.cluster import DBSCAN
from sklearn.metrics import adjusted_rand_score, confusion_matrix
from sklearn.mixture import GaussianMixture
from sklearn.svm import SVC

from playground.core import Dataset, Lines, Points
from tests.library.course.stages import at, slope_of


def groups(run):
    return run.predict(run.data.points)


def agreement(run):
    return adjusted_rand_score(run.data.labels, groups(run))


def scatter(points, centre=None):
    return np.sum((points - (points.mean(axis=0) if centre is None else centre)) ** 2)


def charted(stage, kind):
    (chart,) = stage.frame().charts
    return [mark.xy[:, 1] for mark in chart.marks if isinstance(mark, kind)]


def test_only_the_classifier_follows_the_labels():
    first, second = (
        at("supervised-or-not", "relabel"),
        at("supervised-or-not", "Only the classifier follows the labels"),
    )
    assert first.right == "Just the classifier" and agreement(first.run()) == agreement(first.run(1)) == 1
    assert_array_equal(groups(second.run()), second.data.y < 0)
    for later in (second.run(1), at("supervised-or-not", "centres").run()):
        assert_array_equal(later.summary["centres"], first.run(1).summary["centres"])


def test_the_clusters_match_144_irises_without_their_labels():
    stage = at("supervised-or-not", "botanist")
    found = groups(stage.run())
    assert confusion_matrix(stage.data.labels, found).max(axis=1).sum() == 144
    assert_array_equal(groups(stage.run(data=Dataset(stage.data.points))), found)


def test_after_the_first_move_some_points_are_nearer_to_another_centroid():
    steps = at("lloyd", "assign").run().steps
    assert (steps[3].model.c != steps[2].model.c).any()
    assert (np.diff([step.metrics["inertia"] for step in steps[1:]]) <= 0).all()


def test_the_nearest_centroids_are_the_best_of_all_32_assignments():
    stage = at("lloyd", "Why assigning cannot raise J")
    squares = cdist(stage.data.points, [[0, 2], [6, 3]], "sqeuclidean")
    costs = [squares[range(5), clusters].sum() for clusters in product((0, 1), repeat=5)]
    assert squares.min(axis=1).tolist() == [2, 2, 5, 10, 29]
    assert len(costs) == 32 and min(costs) == stage.fact("inertia") == 48


def test_the_mean_is_the_best_place_for_a_centroid():
    stage = at("lloyd", "means-by-hand")
    own, start = stage.data.points[2:], np.array([6, 3])
    assert_allclose(slope_of(lambda mu: scatter(own, mu), start), -2 * (own - start).sum(axis=0), atol=1e-6)
    assert_allclose(minimize(lambda mu: scatter(own, mu), start).x, own.mean(axis=0), atol=1e-5)
    assert [stage.column("means", name, step=2).tolist() for name in ("x", "y", "Σd²")] == [[1, 8], [2, 3], [2, 32]]


def test_the_second_round_moves_point_3_and_then_it_stops():
    stage = at("lloyd", "distances-by-hand")
    found = np.transpose([stage.column("distances", name, step=3) for name in stage.question.columns])
    assert_allclose(found, cdist(stage.data.points, [[1, 2], [8, 3]], "sqeuclidean"))
    run, points = at("lloyd", "stopped").run(), stage.data.points
    assert [step.metrics["inertia"] for step in run.steps[1:]] == [48, 34, 26, 14.5, 14.5]
    assert found.argmin(axis=1).tolist() == groups(run).tolist() == [0, 0, 0, 1, 1]
    assert_allclose(run.summary["centres"], [points[:3].mean(axis=0), points[3:].mean(axis=0)])


def test_standardising_helps_with_the_penguins_and_centimetres_do_not():
    stage = at("lloyd", "penguins")
    run = stage.run()
    assert len(stage.data) == 342 and stage.data.points.std(axis=0).round(1).tolist() == [5.5, 2.0]
    assert run.summary["converged"] and agreement(run) < 0.6 < 0.8 < agreement(stage.run(standardise=True))
    assert adjusted_rand_score(groups(run), groups(stage.run(data=Dataset(stage.data.points / 10)))) > 0.99


def test_a_poor_start_splits_one_blob_and_joins_two():
    stage = at("local-minimum", "trap")
    run, best = stage.run(), at("local-minimum", "Random restarts").run()
    assert_array_equal(confusion_matrix(stage.data.labels, groups(run)) > 0, [[1, 1, 0], [0, 0, 1], [0, 0, 1]])
    assert all(((step.model.c == 2) == (stage.data.labels > 0)).all() for step in run.steps[1:])
    assert np.hypot(*(run.summary["centres"] - run.params.centres).T).min() > 1
    assert agreement(best) == 1 and best.summary["inertia"] < run.summary["inertia"] / 5
    ends = np.concatenate(charted(at("local-minimum", "keep"), Points)) / best.summary["inertia"]
    assert len(ends) == 20 and np.isclose(ends, 1).sum() == 18 and (ends > 5).sum() == 2


def test_the_next_start_is_picked_by_its_squared_distance():
    stage = at("local-minimum", "plus-plus")
    squares = stage.column("chances", "D²")
    assert_allclose(squares, cdist(stage.data.points, stage.data.points, "sqeuclidean")[squares.argmin()])
    assert_allclose(stage.column("chances", "Chance"), squares / squares.sum())


def test_the_elbows_are_at_four_and_at_two():
    stage = at("choosing-k", "every")
    drops = -np.diff(charted(stage, Lines)[0])
    assert drops.min() > 0 and drops[:3].min() > 5 * drops[3:].max()
    assert adjusted_rand_score(np.arange(60) % 4, groups(stage.run())) == 1
    assert len(np.unique(stage.data.points, axis=0)) == 60
    costs = charted(geyser := at("choosing-k", "geyser"), Lines)[0]
    assert round(1 - costs[1] / costs[0], 2) == 0.85 and geyser.takes(2)


def test_the_mean_follows_the_outlier_and_the_medoid_stays():
    stages = [at("medoids", key) for key in ("who", "The mean follows an outlier", "words")]
    centres = np.array([stage.run().summary["centres"][1] for stage in stages])
    assert_allclose(np.diff(centres, axis=0), np.diff([stage.data.points[-1] for stage in stages], axis=0) / 8)
    assert len({tuple(stage.run(1).summary["medoids"]) for stage in stages}) == 1
    *others, outlier = stages[2].data.points
    gains = np.diff(cdist([stages[1].data.points[-1], outlier], others[7:]), axis=0)
    assert np.ptp(gains) < 0.05 * gains.mean()


def test_a_very_far_outlier_gets_a_cluster_of_its_own():
    stage = at("medoids", "words")
    far = Dataset([*stage.data.points[:-1], (3.5, 100)])
    assert [np.bincount(groups(stage.run(pane, far))).min() for pane in (0, 1)] == [1, 1]
    points, distances = far.points, cdist(far.points, far.points)
    assert 14 in min(combinations(range(15), 2), key=lambda pair: distances[list(pair)].min(axis=0).sum())
    # Any cluster that holds the outlier and another point costs at least half of their squared distance.
    assert scatter(points[:14]) < distances[14, :14].min() ** 2 / 2


def test_the_medoid_is_not_the_point_nearest_to_the_mean():
    stage = at("medoids", "sums-by-hand")
    points, sums = stage.data.points, stage.column("sums", "Σd", step=1)
    assert_allclose(sums, cdist(points, points, "cityblock").sum(axis=1))
    assert (sums.argmin(), cdist([points.mean(axis=0)], points).argmin()) == (2, 3)


def test_one_pair_of_clothes_has_the_least_hamming_cost():
    stage = at("medoids", "clothes")
    points = stage.data.points
    differences = 2 * cdist(points, points, "hamming")
    costs = {pair: differences[list(pair)].min(axis=0).sum() for pair in combinations(range(14), 2)}
    black_scarf, white_dress = 0, 7
    assert [(pair, cost) for pair, cost in costs.items() if cost <= 12] == [((black_scarf, white_dress), 12)]
    assert_array_equal(points[[black_scarf, white_dress]], [[0, 3], [4, 1]])
    assert sorted(stage.run().summary["medoids"]) == [black_scarf, white_dress]


def test_the_four_linkages_are_scipys():
    stage = at("dendrograms", "average")
    points = stage.data.points
    pairs, rise = cdist(points[:2], points[2:4]), scatter(points[:4]) - scatter(points[:2]) - scatter(points[2:4])
    heights = {"complete": pairs.max(), "single": pairs.min(), "average": pairs.mean(), "ward": np.sqrt(2 * rise)}
    for method, height in heights.items():
        assert linkage(points, method)[3, 2] == pytest.approx(height)
    assert at("dendrograms", "height").takes(pairs.max()) and stage.takes(pairs.mean()) and pairs.min() == 4
    assert at("dendrograms", "cut").met_by("cut", [[1, 5]], [[1, 18]]) == [True, True]


def test_only_single_linkage_finds_the_rings_until_a_trail_joins_them():
    stage = at("dendrograms", "Chaining")
    points, rings = stage.data.points, stage.data.labels
    trail = Dataset(np.r_[points, np.c_[np.arange(1, 3.1, 0.2), np.zeros(11)]])
    runs = stage.run(), stage.run(1), stage.run(linkage="complete"), stage.run(data=trail)
    single, *others = (adjusted_rand_score(rings, run.summary["labels"][: len(rings)]) for run in runs)
    assert single == 1 and max(others) < 0.3
    inner, outer = points[rings == 0], points[rings == 1]
    assert cdist(outer, outer).max(axis=1).min() > cdist(inner, outer).max()


def joint(points, phi, mu, Sigma):
    return phi * np.transpose([multivariate_normal(*each).pdf(points) for each in zip(mu, Sigma, strict=True)])


@pytest.fixture(scope="module")
def by_hand():
    """The points, their first responsibilities, and the parameters before and after the first M step."""
    stage = at("em", "responsibilities-by-hand")
    old, new = ((step.model.phi, step.model.mu, step.model.Sigma) for step in stage.run().steps[1:3])
    terms = joint(stage.data.points, *old)
    return stage.data.points, terms / terms.sum(axis=1, keepdims=True), old, new


def test_the_responsibilities_follow_bayes_rule(by_hand):
    points, w, old, _ = by_hand
    assert_allclose(joint(points, *old), 0.5 * np.exp(-cdist(points, [[1, 2], [3, 2]], "sqeuclidean") / 2) / 2 / np.pi)
    assert_allclose(at("em", "responsibilities-by-hand").column("responsibilities", "w₁", step=1), w[:, 0])


def test_the_bound_touches_and_then_rises(by_hand):
    points, w, old, new = by_hand
    entropy = -np.sum(w * np.log(w))
    (old_l, old_q), (new_l, new_q) = (
        (np.log(terms.sum(axis=1)).sum(), np.sum(w * np.log(terms)))
        for terms in (joint(points, *old), joint(points, *new))
    )
    assert old_l == pytest.approx(old_q + entropy) == at("em", "promise").fact("log-likelihood")
    assert new_l > new_q + entropy > old_l
    assert np.round([np.log(5), np.log([1, 9]).mean()], 2).tolist() == [1.61, 1.10]


def test_the_m_step_maximises_the_expected_log_likelihood(by_hand):
    points, w, _, (phi, mu, Sigma) = by_hand

    def expected(phi=phi, mu=mu, Sigma=Sigma):
        return np.sum(w * np.log(joint(points, phi, mu, (Sigma + Sigma.mT) / 2)))

    counts, off = w.sum(axis=0), mu + 0.3
    pulls = [np.linalg.solve(Sigma[j], w[:, j] @ (points - off[j])) for j in (0, 1)]
    assert_allclose(slope_of(lambda mu: expected(mu=mu), off), pulls, atol=1e-6)
    assert_allclose(mu, w.T @ points / counts[:, None])
    assert_allclose(phi, counts / 5)
    assert_allclose(Sigma, [np.cov(points.T, aweights=each, ddof=0) for each in w.T], atol=1e-5)
    assert_allclose(slope_of(lambda Sigma: expected(Sigma=Sigma), Sigma), 0, atol=1e-4)
    assert_allclose(slope_of(lambda first: expected(phi=np.r_[first, 1 - first]), phi[:1]), 0, atol=1e-6)
    assert_allclose(at("em", "means-by-hand").column("means", "Σwx", step=2), points[:, 0] @ w)
    assert at("em", "weight-by-hand").takes(1 - np.mean([0.9, 0.8, 0.6, 0.1]))


def test_em_never_falls_but_can_converge_on_a_lower_peak():
    good, poor = at("em", "The M step").run(), at("em", "escape").run()
    assert [round(run.summary["log_likelihood"]) for run in (poor, good)] == [-393, -378]
    assert agreement(poor) < 0.1 < 0.7 < agreement(good)
    for run in (good, poor):
        assert run.summary["converged"] and (np.diff([step.metrics["likelihood"] for step in run.steps]) >= 0).all()


def test_the_doubtful_eruption():
    stage = at("em", "geyser")
    found = stage.run().summary
    densities = joint([3, 65], 1, found["means"], found["covariances"])
    assert_allclose([*found["weights"], *densities], [0.644, 0.356, 0.000191, 0.0000975], rtol=0.002)
    other = GaussianMixture(2, tol=1e-6, random_state=0).fit(stage.data.points)
    assert stage.takes(other.predict_proba([[3.0, 65.0]])[0, other.means_[:, 0].argmax()])


def test_dbscan_follows_the_moons_which_no_line_separates():
    stage = at("density", "Any shape, and no k")
    points, moons = stage.data.points[:-3], stage.data.labels[:-3]
    cut, followed = groups(stage.run()), groups(stage.run(1))
    assert all(len(set(cut[:-3][moons == moon])) == 2 for moon in (0, 1))
    assert SVC(kernel="linear").fit(points, moons).score(points, moons) < 0.95
    assert adjusted_rand_score(moons, followed[:-3]) == 1
    for found in (followed, groups(at("density", "noise").run())):
        assert np.flatnonzero(found < 0).tolist() == [200, 201, 202]


def test_the_probe_is_on_a_border_point():
    stage = at("density", "Border points")
    (distances,) = cdist([stage.scene.probe], stage.data.points)
    assert distances.min() == 0 and (distances <= 0.55).sum() < 5 and stage.run().model.core[distances <= 0.55].any()


def test_the_six_points_kinds_are_scikit_learns():
    stage = at("density", "kinds-by-hand")
    other = DBSCAN(eps=1.5, min_samples=4).fit(stage.data.points)
    assert other.core_sample_indices_.tolist() == [1, 2, 3] and other.labels_.tolist() == [0, 0, 0, 0, 0, -1]
    assert stage.column("neighbours", "Count").tolist() == [3, 4, 4, 4, 2, 1]
    assert stage.column("neighbours", "Kind").tolist() == ["border", "core", "core", "core", "border", "noise"]


def test_the_radius_and_the_count_decide_the_clusters_and_the_noise():
    assert at("density", "radius").met_by("eps", 0.25, 0.5, 0.6, 1.2) == [False, True, True, False]
    stage = at("density", "stricter")
    noise = [np.sum(groups(stage.run(min_points=count)) < 0) for count in (3, 5, 8)]
    assert noise[0] < noise[1] < noise[2] and stage.fact("clusters", pane=1) == 1
