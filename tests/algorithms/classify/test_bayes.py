import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.naive_bayes import CategoricalNB
from sklearn.preprocessing import KBinsDiscretizer

from playground import Dataset, fit
from playground.algorithms.classify.bayes.picture import sample
from playground.conformance.soundness import frame_of
from playground.core import Text, grid_points
from playground.engine.point_edits import from_symbols
from tests.algorithms.families.worked_classes import assert_cells, column, random_classes, tables_at

# In 2 × 2 cells: bottom left 3 A and 1 B, top left 1 A and 1 B, top right 3 B, bottom right nothing.
SMALL = Dataset([[0, 0], [1, 0], [0, 1], [0, 4], [1, 1], [1, 3], [4, 4], [3, 4], [4, 3]], "AAAABBBBB")
CELLS = [[0.5, 0.5], [0.5, 3.5], [3.5, 3.5], [3.5, 0.5]]


def test_with_the_class_shares_the_posterior_is_the_cells_vote():
    run = fit("bayes", SMALL, bins=2)
    assert_allclose(run.summary["priors"], [4 / 9, 5 / 9])
    assert_allclose(run.scores(CELLS), [[0.75, 0.25], [0.5, 0.5], [0, 1], [0.5, 0.5]])
    assert run.predict(CELLS).tolist() == [0, 0, 1, -1]


def test_a_prior_turns_a_mixed_cell_but_not_an_empty_one():
    run = fit("bayes", SMALL, bins=2, priors=[0.1, 0.9])
    assert_allclose(run.scores(CELLS[:1]), [[0.075 / 0.255, 0.18 / 0.255]])
    assert run.predict(CELLS).tolist() == [1, 1, 1, -1]


@pytest.mark.parametrize(("seed", "classes", "smoothing"), [(0, 2, 1), (1, 4, 0.1), (2, 20, 3)])
def test_matches_scikit_learn_on_the_cell_number(seed, classes, smoothing):
    rng = np.random.default_rng(seed)
    data = Dataset(rng.normal(size=(300, 2)) * [1, 50], rng.integers(classes, size=300))
    bins = KBinsDiscretizer(5, encode="ordinal", strategy="uniform").fit(data.points)
    xs, ys = np.linspace(-5, 5, 17), np.linspace(-200, 200, 13)
    cells, asked = (bins.transform(points) @ [[1], [5]] for points in (data.points, grid_points(xs, ys)))
    expected = CategoricalNB(alpha=smoothing, min_categories=25).fit(cells, data.labels).predict_proba(asked)
    run = fit("bayes", data, bins=5, smoothing=smoothing)
    assert_allclose(run.scores(grid_points(xs, ys)), expected)
    assert_allclose(run.field(xs, ys).reshape(-1, classes), expected)


@pytest.mark.parametrize("others", range(1, 12))
def test_rounding_does_not_break_a_tie(others):
    data = Dataset([[0, 0], [0, 0]] + [[1, 1]] * (others + 6), "AB" + "A" * others + "B" * 6)
    assert fit("bayes", data, bins=2).scores([[0, 0]]).tolist() == [[0.5, 0.5]]


def test_the_picture_holds_the_counts_and_hatches_the_empty_cell():
    marks = frame_of(fit("bayes", SMALL, bins=2), probe=False).marks
    counts = [(mark.group, mark.text) for mark in marks if isinstance(mark, Text)]
    assert counts == [(0, "3"), (1, "1"), (0, "1"), (1, "1"), (1, "3")]
    (hatched,) = (mark for mark in marks if mark.legend == "Undecided")
    assert_allclose(hatched.xy[0, [0, 2]], [[2, -0.4], [4.4, 2]])


def test_counts_keep_clear_of_the_points():
    marks = frame_of(fit("bayes", SMALL, bins=2), probe=False).marks
    places = np.array([mark.xy for mark in marks if isinstance(mark, Text)])
    assert np.linalg.norm(places[:, None] - SMALL.points, axis=2).min() > 0.1


def test_the_working_goes_from_counts_to_posterior():
    run = fit("bayes", SMALL, bins=2, smoothing=1)
    tables = tables_at(run, (1, 3))
    assert list(tables["counts"].rows) == [
        ("< 2", "< 2", 3, 1),
        ("≥ 2", "< 2", 0, 0),
        ("< 2", "≥ 2", 1, 1),
        ("≥ 2", "≥ 2", 0, 3),
    ]
    assert_allclose(column(tables["likelihoods"], "p(x | B)"), np.array([2, 1, 2, 4]) / 9)
    assert column(tables["products"], "Winner") == ["A", "B", "B", "B"]
    assert_cells(tables["cell"], [("A", 1, 2, 8, 1 / 4), ("B", 1, 2, 9, 2 / 9)])
    assert_cells(
        tables["posterior"],
        [("A", 4 / 9, 1 / 4, 1 / 9, 9 / 19), ("B", 5 / 9, 2 / 9, 10 / 81, 10 / 19), ("Sum", "", "", 19 / 81, 1)],
    )
    assert column(tables_at(fit("bayes", SMALL, bins=2))["products"], "Winner") == ["A", "Undecided", "Tie", "B"]


@pytest.mark.parametrize("seed", range(4))
def test_the_tables_agree_with_the_model(seed):
    data = random_classes(seed, 2 + seed)
    run = fit("bayes", data, bins=3 + seed, smoothing=seed / 2)
    tables = tables_at(run, data.points[0])
    assert_allclose(column(tables["posterior"], "Posterior"), run.scores(data.points[:1])[0])
    assert [sum(column(tables["counts"], f"n({name})")) for name in data.classes] == data.class_counts.tolist()
    assert len({row[:2] for row in tables["counts"].rows}) == (3 + seed) ** 2


def test_samples_fall_in_cells_as_often_as_the_classes_points():
    points = sample(fit("bayes", SMALL, bins=2).model, np.ones(5000, dtype=int), np.random.default_rng(0))
    shares = np.histogram2d(*points.T, bins=2, range=[[0, 4], [0, 4]])[0] / 5000
    assert_allclose(shares, [[0.2, 0.2], [0, 0.6]], atol=0.02)


def test_axes_with_different_numbers_of_bins_are_drawn():
    data = from_symbols("HHTHTTHHT")
    run = fit("bayes", data, bins=3)
    assert any(isinstance(mark, Text) for mark in frame_of(run).marks)
