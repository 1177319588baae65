"""The tables of the clusterers and of kernel density: against paper, and against the model on any points."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_normal

from playground import CannotFit, Dataset, fit
from playground.conformance.soundness import frame_of
from playground.core import Areas, Bounds, Mesh, Text, registry
from tests.algorithms.both_ways import both_ways

SIX = Dataset([[1, 1], [2, 1], [4, 3], [5, 4], [1, 2], [8, 7]])
each_seed = pytest.mark.parametrize("seed", range(3))


def table(run, id, step=-1):
    return next(each for each in run.tables(step) if each.id == id)


def rows(run, id, step=-1):
    return [tuple(row) for row in table(run, id, step).rows]


def cells(table, first=1, last=None):
    return np.array([row[first:last] for row in table.rows], dtype=float)


def probe_of(run):
    """Where `frame_of` puts it."""
    bounds = Bounds.around(run.data.points)
    return np.array([bounds.left + 0.4 * bounds.width, bounds.bottom + 0.7 * bounds.height])


def probe_table(run):
    return frame_of(run).workings[0].lines[0]


def anywhere(seed, n=24):
    """Three loose groups, with x like a year."""
    rng = np.random.default_rng(seed)
    return Dataset(rng.normal(size=(n, 2)) + 3 * rng.normal(size=(3, 2))[np.arange(n) % 3] + [2000, 0])


def test_kmeans_on_paper():
    run = fit("kmeans", SIX, centres=[[1, 1], [2, 1]])
    assert rows(run, "distances", 1) == [
        (1, 1, 1, 0, 1, 1), (2, 2, 1, 1, 0, 2), (3, 4, 3, 13, 8, 2),
        (4, 5, 4, 25, 18, 2), (5, 1, 2, 1, 2, 1), (6, 8, 7, 85, 72, 2),
    ]  # fmt: skip
    assert rows(run, "means", 2) == [("μ₁", 2, 2, 3, 1, 1.5, 0.5), ("μ₂", 4, 19, 15, 4.75, 3.75, 37.5)]
    assert rows(run, "run", 2)[1:] == [(1, "assign", 99, 1, 1, 2, 1), (2, "move", 38, 1, 1.5, 4.75, 3.75)]


@each_seed
def test_kmeans_tables_agree_with_the_model(seed):
    data = anywhere(seed)
    run = fit("kmeans", data, seed=seed, init="kmeans++", restarts=10)
    squares, at = cells(table(run, "distances"), 3, -1), probe_of(run)
    assert_allclose(squares, cdist(data.points, run.summary["centres"], "sqeuclidean"))
    assert squares.min(axis=1).sum() == pytest.approx(run.summary["inertia"]) == table(run, "means", -2).total[-1]
    assert_allclose(cells(probe_table(run), 3).T, cdist([at], run.summary["centres"], "sqeuclidean"))


@pytest.mark.parametrize("name", ["kmeans", "kmedoids", "hierarchical", "dbscan", "mean-shift", "kde"])
def test_tables_in_standard_units_say_so(name):
    run, plain = fit(name, SIX, standardise=True), fit(name, SIX)
    assert run.tables(1)[0].title == plain.tables(1)[0].title + ", standardised"
    assert "x stands for (x − 3.5) / 2.5" in frame_of(run, 1, probe=False).workings[0].lines[-1]


def test_kmedoids_on_paper():
    run = fit("kmedoids", SIX, centres=[[1, 1], [2, 1]], metric="manhattan")
    assert [row[3:] for row in rows(run, "distances", 0)] == [
        (0, 1, 1), (1, 0, 2), (5, 4, 2), (7, 6, 2), (1, 2, 1), (13, 12, 2),
    ]  # fmt: skip
    assert [row[4] for row in rows(run, "sums", 1)] == [1, 22, 14, 14, 1, 26]
    assert rows(run, "medoids", 1) == [("m₁", "1", 1, 1, 2, 1), ("m₂", "3", 4, 3, 4, 14)]
    pam = fit("kmedoids", SIX, centres=[[1, 1], [2, 1]], metric="manhattan", method="pam")
    assert rows(pam, "swaps", 1) == [(3, 13, 12), (4, 11, 10), (5, 23, 23), (6, 13, 13)]
    assert table(pam, "swaps", 1).active == [1]


@pytest.mark.parametrize("method", ["alternate", "pam"])
def test_starts_by_hand_take_different_points_on_both_paths(method):
    values = {"k": 2, "init": "manual", "centres": [[0, 0], [0, 0]], "method": method}
    plain, fast = both_ways(registry.find("kmedoids"), SIX, values)
    assert_array_equal(plain.steps[0].model.m, [0, 1])
    assert [step.model.m.tolist() for step in plain.steps] == [step.model.m.tolist() for step in fast.steps]


@each_seed
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "hamming"])
def test_kmedoids_tables_agree_with_the_model(seed, metric):
    run, pam = (fit("kmedoids", anywhere(seed), seed=seed, metric=metric, method=way) for way in ("alternate", "pam"))
    sums = table(run, "sums", -2)
    assert cells(sums, 4)[sums.active].sum() == pytest.approx(run.summary["cost"])
    assert cells(table(run, "distances"), 3, -1).min(axis=1).sum() == pytest.approx(run.summary["cost"])
    for index, step in enumerate(pam.steps[1:-1], 1):
        assert cells(table(pam, "swaps", index)).min() == pytest.approx(step.metrics["cost"])
    assert cells(table(pam, "swaps")).min() >= pam.summary["cost"] - 1e-9


def test_em_on_paper():
    run, X = (
        fit("em", SIX, means=[[1, 1], [5, 4]], weights=[0.25, 0.75], covariances=[[1, 0, 1], [4, 1, 2]]),
        SIX.points,
    )
    assert rows(run, "components", 0) == [(1, 0.25, 1, 1, 1, 0, 1), (2, 0.75, 5, 4, 4, 1, 2)]
    joint = np.c_[
        0.25 * multivariate_normal([1, 1]).pdf(X), 0.75 * multivariate_normal([5, 4], [[4, 1], [1, 2]]).pdf(X)
    ]
    p = joint.sum(axis=1)
    w = joint / p[:, None]
    assert_allclose(cells(table(run, "densities", 1)), np.c_[joint, p, np.log(p)])
    assert_allclose(cells(table(run, "responsibilities", 1)), np.c_[X, w])
    n = w.sum(axis=0)
    assert_allclose(cells(table(run, "means", 2)), np.c_[n, w.T @ X, n / 6, w.T @ X / n[:, None]])
    spread = np.array([np.cov(X.T, aweights=each, bias=True).ravel()[[0, 1, 3]] for each in w.T])
    assert_allclose(cells(table(run, "covariances", 2)), np.c_[spread * n[:, None], spread])
    assert frame_of(run, 0).equation == "p(x) = 0.25 N(μ₁, Σ₁) + 0.75 N(μ₂, Σ₂)"


@pytest.mark.parametrize(("seed", "kind"), list(enumerate(["full", "diagonal", "spherical", "tied"])))
def test_em_tables_follow_their_own_rules(seed, kind):
    run = fit("em", anywhere(seed, 120), covariance=kind, init="random")
    means, (sums, spread) = cells(table(run, "means", 4)), np.hsplit(cells(table(run, "covariances", 4)), 2)
    assert_allclose(means[:, 1:3] / means[:, :1], run.steps[4].model.mu)
    own = sums / means[:, :1]
    rules = {
        "full": own,
        "diagonal": own * [1, 0, 1],
        "spherical": np.outer(own[:, 0] + own[:, 2], [0.5, 0, 0.5]),
        "tied": np.tile(sums.sum(axis=0) / 120, (3, 1)),
    }
    assert_allclose(spread, rules[kind])
    assert table(run, "densities", 3).total[-1] == pytest.approx(run.steps[3].metrics["likelihood"])


def test_em_gives_logarithms_where_densities_underflow():
    run = fit("em", SIX, means=[[1, 1], [2, 1]], covariances=[[0.01, 0, 0.01]] * 2)
    assert table(run, "densities", 1).columns == ["Point", "log φ₁N₁", "log φ₂N₂", "log p(x)"]


@pytest.mark.parametrize("row", [[-1, 0, -1], [1, 2, 1]])
def test_em_refuses_what_is_no_covariance(row):
    with pytest.raises(CannotFit, match="Gaussian 2"):
        fit("em", SIX, covariances=[[1, 0, 1], row])


@pytest.mark.parametrize("name", ["em", "kde", "mean-shift"])
def test_the_surface_is_the_density(name):
    run = fit(name, anywhere(1, 60), **({} if name == "em" else {"bandwidth": 1}))
    chart = next(chart for chart in frame_of(run).charts if chart.id == "surface")
    xyz = next(mark for mark in chart.marks if isinstance(mark, Mesh)).xyz.reshape(-1, 3)
    parts = [(1 / 60, point, 1) for point in run.data.points]
    if name == "em":
        parts = zip(run.model.phi, run.model.mu, run.model.Sigma, strict=True)
    assert_allclose(xyz[:, 2], sum(phi * multivariate_normal(mu, Sigma).pdf(xyz[:, :2]) for phi, mu, Sigma in parts))


def test_hierarchical_on_paper():
    run = fit("hierarchical", Dataset([[0, 0], [1, 0], [4, 0], [9, 0]], names=list("ABCD")), linkage="average", k=2)
    assert rows(run, "distances", 0)[1] == ("B", 1, 0, 3, 8)
    assert rows(run, "updated", 1) == [("C", 4, 3, 3.5), ("D", 9, 8, 8.5)]
    assert rows(run, "distances", 2) == [("{A, B}", 0, 3.5, 8.5), ("C", 3.5, 0, 5), ("D", 8.5, 5, 0)]
    assert rows(run, "run")[:2] == [(1, "A", "B", 1, 2), (2, "{A, B}", "C", 3.5, 3)]
    assert rows(run, "clusters") == [(1, 3, "A, B, C"), (2, 1, "D")]


@pytest.mark.parametrize(("seed", "method"), list(enumerate(["single", "complete", "average", "ward"])))
def test_each_merge_is_the_least_of_its_matrix(seed, method):
    run = fit("hierarchical", data := anywhere(seed, 14), linkage=method)
    for step, height in enumerate(linkage(data.points, method)[:, 2], 1):
        matrix = table(run, "distances", step)
        D = cells(matrix)
        assert_allclose(D, D.T)
        assert D[D > 0].min() == pytest.approx(height) == D[tuple(matrix.active)]


def test_hulls_hold_their_clusters_and_only_single_linkage_has_links():
    run = fit("hierarchical", anywhere(0))
    marks, labels = frame_of(run).marks, run.summary["labels"]
    hulls = [mark for mark in marks if isinstance(mark, Areas)]
    assert len(hulls) == 3 and "links" not in {mark.layer for mark in marks}
    for hull in hulls:
        ring, points = hull.xy[0] @ [1, 1j], run.data.points[labels == hull.group] @ [1, 1j]
        assert ((points[:, None] - ring[:-1]) * np.diff(ring).conj()).imag.min() > 0
    layers = {mark.layer for mark in frame_of(fit("hierarchical", run.data, linkage="single")).marks}
    assert "links" in layers and "hulls" not in layers


def test_a_dendrogram_with_names_has_no_negative_height():
    chart = frame_of(fit("hierarchical", Dataset(SIX.points, names=[f"A long name {i}" for i in range(6)]))).charts[0]
    assert min(chart.y_ticks) == 0 and len(chart.y_ticks) > 2
    assert sum(isinstance(mark, Text) for mark in chart.marks) == 6


def test_dbscan_on_paper():
    run = fit("dbscan", SIX, eps=1, min_points=3)
    assert rows(run, "neighbours") == [
        (1, "1, 2, 5", 3, "core", 1), (2, "1, 2", 2, "border", 1), (3, "3", 1, "noise", ""),
        (4, "4", 1, "noise", ""), (5, "1, 5", 2, "border", 1), (6, "6", 1, "noise", ""),
    ]  # fmt: skip
    assert rows(run, "run") == [(1, 1, "", "1"), (2, 1, "1", "2, 5")]
    assert rows(run, "clusters") == [(1, 1, 2)] and table(run, "neighbours", 2).active == [1, 4]


@each_seed
def test_dbscan_tables_agree_with_the_model_on_both_paths(seed):
    data = anywhere(seed, 40)
    for run in both_ways(registry.find("dbscan"), data, {"eps": 0.9, "min_points": 4}):
        _, _, counts, kinds, clusters = zip(*frame_of(run, probe=False).workings[0].lines[0].rows, strict=True)
        assert_array_equal(counts, (cdist(data.points, data.points) <= 0.9).sum(axis=1))
        assert_array_equal(np.array(kinds) == "core", np.array(counts) >= 4)
        assert_array_equal([cluster or 0 for cluster in clusters], run.summary["clusters"] + 1)


def test_mean_shift_on_paper():
    run, w = fit("mean-shift", Dataset([[0, 0], [2, 0]]), bandwidth=2), np.exp(-0.5)
    assert_allclose(cells(table(run, "weights", 1)), [[0, 0, 1, w], [2, 0, w, 1]])
    move = 2 * w / (1 + w)
    assert_allclose(
        cells(table(run, "shifts", 1)), [[1 + w, 2 * w, 0, move, 0, move], [1 + w, 2, 0, 2 - move, 0, move]]
    )
    assert_allclose(cells(table(run, "modes")), [[1, 0, 2]], atol=1e-3)


@pytest.mark.parametrize("data", [anywhere(0), anywhere(1, 120), Dataset([[0, 0], [2, 0], [40, 0]])])
def test_each_shift_is_its_sums_ratio_even_where_steps_are_skipped(data):
    run = fit("mean-shift", data, bandwidth=1)
    for step in (1, 2, len(run.steps) - 3, len(run.steps) - 2):
        sums = cells(table(run, "shifts", step))
        assert_allclose(sums[:, 1:3] / sums[:, :1], sums[:, 3:5], rtol=0, atol=1e-8)
    w = np.exp(-cdist([probe_of(run)], data.points, "sqeuclidean")[0] / 2)
    assert_allclose(probe_table(run).total[2:], [w.sum(), *w @ data.points])


def test_kernel_density_on_paper():
    run = fit("kde", Dataset([[0, 0], [1, 0], [0, 2]]), bandwidth=1, outliers=0.25)
    squares = np.array([[0, 1, 4], [1, 0, 5], [4, 5, 0]])
    K = np.exp(-squares / 2) / (2 * np.pi)
    assert_allclose(cells(table(run, "kernel", 1)), np.c_[squares[1], K[1], K[1] / 3, (K[0] + K[1]) / 3])
    assert_allclose(cells(table(run, "matrix")), K)
    assert_allclose(cells(table(run, "densities"), 3, 5), np.c_[K.mean(axis=1), np.log(K.mean(axis=1))])
    assert [row[-1] for row in rows(run, "densities")] == ["no", "no", "yes"]
    assert frame_of(run, 1).equation == "p(x) = [K(x − x₁) + K(x − x₂)] / 3, with h = 1"


@each_seed
def test_kernel_density_tables_agree_with_the_model(seed):
    run = fit("kde", anywhere(seed))
    assert_allclose(cells(table(run, "kernel", -2), 4), cells(table(run, "densities"), 3, 4))
    assert cells(probe_table(run), 3).sum() == pytest.approx(np.exp(run.model.score_samples(probe_of(run)[None])[0]))
