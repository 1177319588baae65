import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import GradientBoostingRegressor

from playground import Dataset, dataset, fit
from playground.algorithms.regress.gradient_boosting.terms import terms_of
from playground.conformance.soundness import frame_of
from playground.core import Lines, Points
from tests.algorithms.families.tree_paper import arbitrary, assert_rows, column, tables

BY_HAND = Dataset([[0, 1], [1, 3], [2, 8], [3, 12]])
QUERIES = np.linspace(-4.1, 4.1, 211) + 1e-3


def wave(seed, size=120):
    rng = np.random.default_rng(seed)
    x = rng.uniform(-3, 3, size).round(1 if seed % 2 else 4)
    return Dataset(np.c_[x, np.sin(2 * x) + rng.normal(0, 0.3, size)])


@pytest.mark.parametrize(
    ("seed", "rate", "depth", "least"), [(0, 0.2, 2, 1), (1, 1, 1, 1), (2, 0.1, 4, 5), (3, 0.5, 6, 1)]
)
def test_it_matches_scikit_learn_round_for_round(seed, rate, depth, least):
    data = wave(seed)
    run = fit("gradient-boosting", data, rounds=20, learning_rate=rate, max_depth=depth, min_leaf=least)
    reference = GradientBoostingRegressor(n_estimators=20, learning_rate=rate, max_depth=depth, min_samples_leaf=least)
    reference.fit(data.points[:, :1], data.y)
    added = run.steps[2:-1:2]
    assert_allclose([step.model.predict(QUERIES) for step in added], list(reference.staged_predict(QUERIES[:, None])))
    assert run.summary["loss"] == pytest.approx(np.mean((reference.predict(data.points[:, :1]) - data.y) ** 2))


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_absolute_error_cuts_best_on_the_signs_and_steps_by_medians(seed):
    data = wave(seed, 41)
    run = fit("gradient-boosting", data, rounds=8, max_depth=1, loss="absolute")
    assert_allclose(run.predict([0], 0), np.median(data.y))
    for step in run.steps[1:-1:2]:
        residuals, tree = data.y - step.model.predict(data.x), step.model.waiting
        cuts = [data.x <= edge for edge in (*tree.edges, *np.unique(data.x)[:-1])]
        costs = [sum(side.sum() * np.sign(residuals[side]).var() for side in (cut, ~cut)) for cut in cuts]
        assert costs[0] == pytest.approx(min(costs))
        assert_allclose(tree.heights, [np.median(residuals[cuts[0]]), np.median(residuals[~cuts[0]])])


@pytest.mark.parametrize("loss", ["squared", "absolute"])
@pytest.mark.parametrize("rate", [0.1, 1])
def test_the_loss_never_rises(loss, rate):
    run = fit("gradient-boosting", wave(1), loss=loss, learning_rate=rate)
    assert np.diff([step.metrics["loss"] for step in run.steps]).max() <= 1e-15


def test_the_captions_and_workings_follow_a_calculation_by_hand():
    run = fit("gradient-boosting", BY_HAND, rounds=1, learning_rate=0.5, max_depth=1)
    assert [step.caption for step in run.steps] == [
        "Start flat, at the mean of y: 6.",
        "Round 1: fit a tree of 2 leaves to the residuals.",
        "Round 1: add 0.5 × the tree. The mean squared error is 6.5.",
        "Done, with 1 tree: the mean squared error is 6.5.",
    ]
    frame, found = frame_of(run, 2), tables(run, 2)
    assert frame.workings[0].lines[-1] == "F = 6 + 0.5 × (−4) = 4" and frame.equation == "F(x) = 6 + 0.5h₁"
    assert_rows(found["leaves"], [("x ≤ 1.5", 2, -4, -2), ("1.5 < x", 2, 4, 2)])
    assert_rows(
        found["round"],
        [(1, 0, 1, 6, -5, -4, 4), (2, 1, 3, 6, -3, -4, 4), (3, 2, 8, 6, 2, 4, 8), (4, 3, 12, 6, 6, 4, 8)],
    )
    assert_rows(found["run"], [(0, 0, "", 18.5), (2, 1, 2, 6.5)])
    assert column(tables(run, 1)["candidates"], "Sum") == pytest.approx([122 / 3, 10, 26])


def test_it_can_start_at_zero():
    run = fit("gradient-boosting", BY_HAND, rounds=1, learning_rate=0.5, max_depth=1, start="zero")
    assert column(tables(run, 2)["round"], "F after") == [1, 1, 5, 5]


@pytest.mark.parametrize("loss", ["squared", "absolute"])
def test_the_tables_and_the_pictured_terms_agree_with_the_model_on_any_points(loss):
    data = arbitrary(3, 40)
    run = fit("gradient-boosting", data, rounds=7, loss=loss)
    for index in range(2, len(run.steps) - 1, 2):
        found, cuts = tables(run, index)["round"], tables(run, index - 1)["candidates"]
        assert_allclose(column(found, "F before"), run.predict(data.x, index - 2), atol=1e-12)
        assert_allclose(column(found, "F after"), run.predict(data.x, index), atol=1e-12)
        assert cuts.rows[cuts.active[0]][-1] == pytest.approx(min(column(cuts, "Sum")))
        terms = terms_of(run.steps[index].model, run.steps[0].model.F, "mean", 0.2, True)
        assert_allclose(sum(term.function(data.x) for term in terms), run.predict(data.x, index), atol=1e-12)


def test_the_chart_holds_the_residuals_and_the_tree_fitted_to_them():
    chart = frame_of(fit("gradient-boosting", BY_HAND, max_depth=1), 1).charts[1]
    (points,) = (mark.xy for mark in chart.marks if isinstance(mark, Points))
    (tree,) = (mark.xy for mark in chart.marks if isinstance(mark, Lines) and mark.role == "accent")
    assert_array_equal(points[:, 1], [-5, -3, 2, 6])
    assert_allclose(tree, [[-0.3, -4], [1.5, -4], [1.5, 4], [3.3, 4]])


def test_the_probe_s_rows_account_for_every_tree():
    run = fit("gradient-boosting", wave(0))
    rows = frame_of(run).workings[0].lines[1].rows
    says, sums = np.array([row[1:] for row in rows]).T
    assert [row[0] for row in rows] == [1, 2, 3, 4, "24 more", 29, 30]
    assert_allclose(run.data.y.mean() + 0.2 * says.cumsum(), sums, atol=0.005)


@pytest.mark.parametrize(
    ("points", "rounds"), [([[1, 0.1], [1, 0.7]], 0), ([[0, 0.1], [1, 0.1], [2, 0.1]], 0), (BY_HAND.points, 1)]
)
def test_it_stops_when_nothing_is_left_to_fit(points, rounds):
    run = fit("gradient-boosting", Dataset(points), learning_rate=1)
    assert run.steps[-1].caption.startswith(f"Stopped, as tree {rounds + 1} would change nothing")


@pytest.mark.parametrize(("shift", "scale"), [(1e8, 1), (0, 1e-9)])
def test_units_do_not_matter(shift, scale):
    data = wave(0)
    moved = Dataset(data.points * scale + shift)
    expected = fit("gradient-boosting", data).predict(data.x)
    assert_allclose((fit("gradient-boosting", moved).predict(moved.x) - shift) / scale, expected, atol=1e-5)


def test_absolute_error_all_but_ignores_an_outlier():
    data = dataset("sine").added([[-1.2, 20]])
    squared, absolute = (fit("gradient-boosting", data, loss=loss).predict([-1.2]) for loss in ("squared", "absolute"))
    assert squared > 15 and absolute < 0


def test_an_edge_between_two_years_is_not_rounded_onto_one():
    run = fit("gradient-boosting", Dataset(BY_HAND.points + np.array([1872, 0])), max_depth=1)
    assert tables(run, 1)["leaves"].rows[0][:2] == ("x ≤ 1,873.5", 2)
