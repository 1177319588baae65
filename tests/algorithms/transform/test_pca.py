import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.preprocessing import StandardScaler

import playground
from playground.conformance.soundness import frame_of
from playground.core import Bounds, Dataset, PlaygroundError, Text
from playground.engine.compose import SampleGrid, compose_pane, view_of
from tests.algorithms.families.worked_classes import (
    assert_cells,
    column,
    evaluated,
    frame_at,
    random_classes,
    tables_at,
)

CLOUD = playground.dataset("correlated")
CROSS = np.array([[2.0, 0], [-2, 0], [0, 1], [0, -1]])


def facts(run, index=-1):
    return {fact.id: fact.number for fact in frame_of(run, index).facts}


def mark(run, legend, index=-1):
    return next(each for each in frame_of(run, index).marks if each.legend == legend)


def slope(line):
    across, up = line.xy[1] - line.xy[0]
    return up / across


@pytest.mark.parametrize("name", ["correlated", "faithful", "rings"])
@pytest.mark.parametrize("standardise", [False, True])
@pytest.mark.parametrize(("components", "whiten"), [(1, False), (1, True), (2, False), (2, True)])
def test_it_agrees_with_scikit_learn(name, standardise, components, whiten):
    data = playground.dataset(name)
    run = playground.fit("pca", data, standardise=standardise, components=components, whiten=whiten)
    X, unbiased = StandardScaler(with_std=standardise).fit_transform(data.points), len(data) / (len(data) - 1)
    reference = PCA(whiten=whiten).fit(X)
    signs = np.sum(run.summary["directions"] * reference.components_, axis=1)
    assert_allclose(np.abs(signs), 1)
    assert_allclose(run.summary["variances"] * unbiased, reference.explained_variance_)
    expected = reference.transform(X) * signs * np.sqrt(unbiased if whiten else 1)
    assert_allclose(run.transform(data.points), expected[:, :components], atol=1e-9)


def test_the_marks_drawn_are_the_variances_quoted_and_no_step_keeps_less():
    run = playground.fit("pca", CLOUD)
    kept = [facts(run, index)["kept"] for index in range(len(run.steps))]
    assert len(kept) > 3 and (np.diff(kept) > 0).all()
    for index in (0, 1, -1):
        points, feet = np.swapaxes(mark(run, "Lost", index).xy, 0, 1)
        assert_allclose(points, CLOUD.points)
        assert np.sum((points - feet) ** 2) / len(CLOUD) == pytest.approx(facts(run, index)["lost"])
        assert feet.var(axis=0).sum() == pytest.approx(kept[index])


def test_by_hand_the_axis_runs_through_the_grip_even_when_standardised():
    run = playground.fit("pca", CLOUD, solver="hand", axis=[[1, 3]], standardise=True)
    across, up = [1, 3] - CLOUD.points.mean(axis=0)
    assert len(run.steps) == 1 and slope(mark(run, "Your axis")) == pytest.approx(up / across)


def test_the_grip_moves_the_start_at_first_and_takes_over_later():
    run = playground.fit("pca", CLOUD)
    assert [mark(run, "Start", index).handle.sets for index in (0, -1)] == [{}, {"solver": "hand"}]


@pytest.mark.parametrize(
    ("scale", "grip", "words"),
    [
        ([1, 1], [0, 1], "second eigenvector"),
        ([1, 0], [0, 1], "second eigenvector"),
        ([1, 1.99], [1, 1], "slow"),
        ([1, 2], [1, 1], "equal"),
        ([1, 1], [0, 0], "The axis has stopped turning"),
    ],
)
def test_a_start_that_cannot_arrive_is_explained_and_the_answer_is_still_right(scale, grip, words):
    run = playground.fit("pca", Dataset(CROSS * scale), axis=[grip])
    assert words in run.steps[-1].caption
    assert_allclose(run.summary["variances"], (CROSS * scale).var(axis=0))


def test_it_refuses_to_whiten_a_line_but_not_unequal_units():
    with pytest.raises(PlaygroundError, match="one line"):
        playground.fit("pca", Dataset(np.c_[CLOUD.x, 0.3 * CLOUD.x]), components=2, whiten=True)
    points = CLOUD.points * [1e-3, 1e5]
    white = playground.fit("pca", Dataset(points), components=2, whiten=True).transform(points)
    assert_allclose(np.cov(white.T, bias=True), np.eye(2), atol=1e-6)


@pytest.mark.parametrize("standardise", [False, True])
def test_least_squares_and_fisher_agree_with_their_references(standardise):
    data = playground.dataset("penguins")
    run = playground.fit("pca", data, standardise=standardise)
    assert slope(mark(run, "Least squares")) == pytest.approx(np.polyfit(data.x, data.y, 1)[0])
    # Drawn in the features' units, an axis is stretched by their scales, and its weights are shrunk by them.
    weights = LinearDiscriminantAnalysis().fit(data.points, data.labels).scalings_[:, 0]
    across, up = weights * run.summary["scale"] ** 2
    assert slope(mark(run, "Fisher's direction")) == pytest.approx(up / across)


@pytest.mark.parametrize(("top", "standardise", "warns"), [(3, False, False), (9, False, True), (3, True, True)])
def test_it_says_when_right_angles_will_not_look_right(top, standardise, warns):
    run = playground.fit("pca", CLOUD, standardise=standardise)
    frame = compose_pane(run, view_of(run, 0, SampleGrid(Bounds(-4, 4, -3, top), 800, 600), ()))
    assert any(isinstance(each, Text) and "Right angles" in each.text for each in frame.marks) == warns


def test_four_points_are_worked_as_on_paper():
    run, r = playground.fit("pca", Dataset([(1, 2), (2, 1), (4, 5), (5, 4)]), axis=[[4, 3]]), np.sqrt(0.5)
    tables = tables_at(run, step=0)
    assert_cells(
        tables["centred"],
        [(1, 1, 2, -2, -1), (2, 2, 1, -1, -2), (3, 4, 5, 1, 2), (4, 5, 4, 2, 1), ("Mean", 3, 3, 0, 0)],
    )
    assert_cells(tables["products"], [(1, 4, 2, 1), (2, 1, 2, 4), (3, 1, 2, 4), (4, 4, 2, 1), ("Sum", 10, 8, 10)])
    assert_cells(tables["covariance"], [("x", 2.5, 2), ("y", 2, 2.5)])
    length = np.hypot(2.5, 2)
    assert_cells(
        tables_at(run, step=1)["multiply"],
        [("x", 1, 2.5, 2.5 / length), ("y", 0, 2, 2 / length), ("Length", 1, length, 1)],
    )
    tables = tables_at(run)
    assert_cells(tables["characteristic"], [(5, 2.25, 4, 4.5, 0.5)])
    assert_cells(tables["eigenvectors"], [("u₁", r, r, 4.5, 0.9), ("u₂", -r, r, 0.5, 0.1), ("Sum", "", "", 5, 1)])
    assert_allclose(column(tables["scores"], "z₁"), [-3 * r, -3 * r, 3 * r, 3 * r])
    assert frame_at(run).equation == "z₁ = 0.707(x − 3) + 0.707(y − 3)"


@pytest.mark.parametrize("seed", range(8))
def test_the_tables_and_the_equation_agree_with_the_model(seed):
    data = random_classes(seed, 2, shift=2000 * (seed % 3))
    run = playground.fit("pca", data, standardise=bool(seed & 1), whiten=bool(seed & 2), components=1 + seed // 4)
    Z = run.transform(data.points)
    assert_allclose([row[3:] for row in tables_at(run)["scores"].rows], Z, atol=1e-9)
    assert_allclose(tables_at(run, step=-1 - run.params.whiten)["characteristic"].rows[0][3:], run.summary["variances"])
    assert_allclose(evaluated(frame_at(run).equation, data.points), Z[:, 0], atol=0.02 * Z[:, 0].std())


def test_true_to_scale_the_axis_of_old_faithful_is_almost_upright():
    (chart,) = frame_at(playground.fit("pca", playground.dataset("faithful")), layers=["to-scale"]).charts
    assert chart.equal and chart.title.endswith("86°")
