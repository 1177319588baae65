"""What the lessons on nearest neighbours and locally weighted regression claim."""

import numpy as np
import pytest
from pytest import approx
from scipy.ndimage import label
from scipy.spatial.distance import cdist
from scipy.stats import norm
from sklearn.neighbors import KNeighborsClassifier

from playground.engine.evaluation.scoring import error
from tests.library.course.stages import at, slope_of

WAVE = np.linspace(-3.5, 3.5, 50)
PLANE = np.stack(np.meshgrid(np.linspace(-5, 5, 80), np.linspace(-3.5, 3.5, 60)), axis=2).reshape(-1, 2)


def rms(values):
    return np.sqrt(np.mean(np.square(values)))


def distances(stage, metric="euclidean", probe=None):
    return cdist([probe or stage.scene.probe], stage.data.points, metric)[0]


def voters(data, k, rows=slice(None), **options):
    return KNeighborsClassifier(k, **options).fit(data.points[rows], data.labels[rows])


def leave_one_out(data, k):
    return np.mean((data.labels[voters(data, k).kneighbors()[1]].mean(axis=1) > 0.5) == data.labels)


def test_five_vote_and_their_circle_grows_where_points_are_few():
    stage = at("neighbours-vote", "five-voters")
    assert np.bincount(stage.data.labels[distances(stage).argsort()[:5]]).tolist() == [4, 1]
    assert np.sort(distances(stage, probe=(-4, -3)))[4] > 2.5 * np.sort(distances(stage))[4]


def test_distances_and_weighted_votes_by_hand():
    stage = at("neighbours-vote", "weighted")
    d, probe = distances(stage), [stage.scene.probe]
    assert d**2 == approx([1, 4, 16, 25, 34]) == at("neighbours-vote", "distances").column("distances", "d²")
    assert stage.takes(np.sum(stage.data.labels[:3] / d[:3]))
    assert [voters(stage.data, 3, weights=each).predict(probe)[0] for each in ("uniform", "distance")] == [1, 0]


def test_the_feature_in_millimetres_decides():
    stage = at("neighbours-vote", "units")
    gaps = stage.data.points - stage.scene.probe
    assert set(np.hypot(*(gaps * [1000, 1]).T).argsort()[:5]) == set(np.abs(gaps[:, 0]).argsort()[:5])
    assert stage.right == "Almost only x₁"


def test_the_nearest_penguin_is_outvoted():
    stage = at("neighbours-vote", "penguin")
    species = [stage.data.classes[each] for each in stage.data.labels[distances(stage).argsort()[:5]]]
    assert species == ["Adelie", *[stage.right] * 4]


def test_a_larger_k_removes_islands_and_variance_and_then_adds_bias():
    stage, rng = at("bias-and-variance", "trade-off"), np.random.default_rng(0)
    data = stage.data
    maps = [voters(data, k).predict(PLANE).reshape(60, 80) for k in (1, 31)]
    pieces = [sum(label(each == group, np.ones((3, 3)))[1] for group in (0, 1)) for each in maps]
    assert pieces[0] > 10 and pieces[1] == 2
    resamples = rng.integers(200, size=(8, 200))
    small, large = (
        np.var([voters(data, k, rows).predict(PLANE[::7]) for rows in resamples], 0).mean() for k in (1, 31)
    )
    assert small > 1.3 * large and stage.right == "It lowers the variance and raises the bias"
    one, some, many = (1 - voters(data, k).score(data.points, data.labels) for k in (1, 31, 151))
    assert one == 0 < 1.2 * some < many and at("bias-and-variance", "training-error").right == "Not one of the 200"
    assert data.class_counts.tolist() == [100, 100] and not stage.run(k=200).predict(PLANE[::50]).any()
    assert [leave_one_out(data, k) for k in (1, 25, 151)] == approx([0.725, 0.835, 0.79])


def test_leave_one_out_by_hand():
    stage = at("bias-and-variance", "by-hand")
    nearest = voters(stage.data, 1).kneighbors()[1][:, 0]
    winners = "".join(stage.data.classes[each] for each in stage.data.labels[nearest])
    assert winners == "AABABB" == "".join(stage.column("leave-one-out", "Winner")) and nearest[2:4].tolist() == [3, 2]


def test_tumours_need_dozens_of_voters():
    data = at("bias-and-variance", "tumours").data
    assert len(data) == 569 and data.class_counts[0] / 569 == approx(0.63, abs=0.005)
    assert voters(data, 1).score(data.points, data.labels) == 1
    assert [leave_one_out(data, k) for k in (1, 51)] == approx([0.851, 0.907], abs=0.0005)
    assert max(leave_one_out(data, k) for k in range(1, 20, 2)) < 0.9


@pytest.mark.parametrize(("key", "k", "side"), [("side", 10, 0.32), ("points-needed", 25, 0.5)])
def test_the_drawn_square_has_the_side_of_the_rule(key, k, side):
    stage = at("curse-of-dimension", key)
    assert stage.run().params.k == k and len(stage.data) == 100
    assert 2 * np.sort(distances(stage, "chebyshev"))[k - 1] == approx(side) == round(np.sqrt(k / 100), 2)


def test_cubes_in_ten_dimensions():
    sides = 2 * np.abs(np.random.default_rng(0).uniform(-0.5, 0.5, (200_000, 10))).max(axis=1)
    assert np.quantile(sides, [0.1, 0.01]) == approx([0.79, 0.631], abs=0.006)
    assert 100 * np.mean(sides < 0.5) == approx(0.1, abs=0.02)
    assert at("curse-of-dimension", "side").takes(0.01 ** (1 / 10))
    assert at("curse-of-dimension", "points-needed").takes(25 / 0.5**10)


def test_noise_dimensions_make_distances_alike_and_only_dropping_them_helps():
    stage = at("curse-of-dimension", "remedy")
    runs = [stage.run(noise_dimensions=hidden) for hidden in (0, 5, 50)]
    clean, some, many = (error(run, run.split.test) for run in runs)
    assert clean == 0 and some == approx(0.15, abs=0.03) and many == approx(0.5, abs=0.06)
    assert runs[2].model.accuracy == approx(0.49, abs=0.01)
    near, far = (stage.column("distances", "d", noise_dimensions=hidden) for hidden in (0, 50))
    assert far[11] < 1.2 * far[0] and near[11] > 3 * near[0]
    for change in ({"k": 1}, {"k": 51}, {"standardise": True}):
        assert stage.run(**change).model.accuracy < 0.65
    assert stage.right == "Leaving out the irrelevant features"
    assert at("curse-of-dimension", "noise-features").right == "Lower it"


def weights(x, query, tau):
    return np.exp(-((x - query) ** 2) / (2 * tau**2))


def test_a_small_tau_follows_the_noise_and_a_large_one_is_least_squares():
    stage = at("locally-weighted-regression", "weight")
    x, y = stage.data.points.T
    assert stage.takes(weights(1, 0, 0.5)) and np.sum(weights(x, 0.5, 0.1) > 0.02) <= 5
    assert rms(stage.run(tau=0.1).predict(x) - y) < 0.7 * rms(stage.run().predict(x) - y)
    assert stage.run(tau=10).predict(WAVE) == approx(np.polyval(np.polyfit(x, y, 1), WAVE), abs=0.06)
    assert at("locally-weighted-regression", "tune").met_by("tau", 0.05, 0.4, 1) == [False, True, False]


def test_each_line_from_the_likelihood_to_the_local_line():
    stage, sigma, anywhere = at("locally-weighted-regression", "Solve for the local line"), 0.7, np.array([0.3, 1.4])
    x, y = stage.data.points.T
    w, c, design = weights(x, 1, 1), -np.log(sigma * np.sqrt(2 * np.pi)), np.c_[np.ones(4), x]
    assert stage.column("probe-weights", "w") == approx(w)

    def cost(theta):
        return w @ (design @ theta - y) ** 2 / 2

    e, logs = design @ anywhere - y, norm.logpdf(y, design @ anywhere, sigma)
    assert logs == approx(c - e**2 / (2 * sigma**2)) and w @ logs == approx(c * w.sum() - cost(anywhere) / sigma**2)
    assert slope_of(cost, anywhere) == approx([w @ e, w @ (e * x)])
    mean_x, mean_y = w @ stage.data.points / w.sum()
    dx, dy = x - mean_x, y - mean_y
    slope = w @ (dx * dy) / (w @ dx**2)
    theta = np.array([mean_y - slope * mean_x, slope])
    e = design @ theta - y
    assert e == approx(slope * dx - dy) and [*slope_of(cost, theta), w @ (e * dx)] == approx([0, 0, 0], abs=1e-7)
    assert design.T @ np.diag(w) @ design @ theta == approx(design.T @ np.diag(w) @ y)
    assert [stage.column("probe-line", name)[0] for name in ("θ₀", "θ₁")] == approx(theta)


def test_a_local_prediction_by_hand():
    stage = at("locally-weighted-regression", "prediction")
    x, y = stage.data.points.T
    w, asked = weights(x, 2, 1), at("locally-weighted-regression", "weights-by-hand")
    assert asked.column("probe-weights", "wy") == approx(w * y)
    means = w @ stage.data.points / w.sum()
    dx, dy = (stage.data.points - means).T
    assert all(f"{each:.3f}" in stage.stage.words for each in (*means, w @ (dx * dy), w @ dx**2))
    assert all(f"{each:.3f}".removesuffix(".000") in asked.question.solution for each in (*w, *w * y, w.sum(), w @ y))
    assert stage.takes(np.polyval(np.polyfit(x, y, 1, w=np.sqrt(w)), 2)) and stage.takes(3.40)


def test_a_bandwidth_of_a_month_follows_the_seasons():
    stage = at("locally-weighted-regression", "co2")
    split = stage.run().split
    (x, y), held = split.train.points.T, split.parts["validation"]
    for tau, expected in ((0.08, 0.63), (1, 2.31)):
        guesses = [np.polyfit(x - each, y, 1, w=np.sqrt(weights(x, each, tau)))[1] for each in held.x]
        assert rms(guesses - held.y) == approx(expected, abs=0.005)


def test_a_line_keeps_two_numbers_and_the_local_fit_every_point():
    few, many, added = (at("parametric-or-not", key) for key in ("more", "far", "Global and local"))
    for stage, size in ((few, 12), (many, 80), (added, 88)):
        assert [stage.fact("numbers-kept", pane=pane) for pane in (0, 1)] == [2, 2 * size]
    line, local = (rms(many.run(pane).predict(WAVE) - 2 * np.sin(WAVE)) for pane in (0, 1))
    assert line > 1 and local < 0.35 and few.right == "The local fit"
    line, local = (added.run(pane).predict([-3.7, 3]) - many.run(pane).predict([-3.7, 3]) for pane in (0, 1))
    assert line[0] > 0.5 and line[1] < -0.3 and local[0] > 1 and abs(local[1]) < 1e-9
    assert many.right == "The straight line"
    ends = many.data.points[:, 0].min(), many.data.points[:, 0].max()
    left, right = added.run().predict(ends) - many.run().predict(ends)
    assert left > 0 > right  # It tilts about a place among the old points.
    assert at("parametric-or-not", "few-numbers").met_by("degree", 2, 3, 5, 6) == [False, True, True, False]
    flexible = at("parametric-or-not", "which")
    assert flexible.fact("numbers-kept") == 13 and "13" in flexible.right
