import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose

from playground import CannotFit, Dataset, dataset, fit
from playground.conformance.soundness import frame_of
from playground.core import Bounds
from playground.engine.compose import SampleGrid, compose_pane, view_of

OZ = [[0.5, 0.25, 0.25], [0.5, 0, 0.5], [0.25, 0.25, 0.5]]
CYCLE = [[0, 1, 0], [0, 0, 1], [1, 0, 0]]
RUIN = [[1, 0, 0, 0], [0.5, 0, 0.5, 0], [0, 0.5, 0, 0.5], [0, 0, 0, 1]]


def visits(labels, **options):
    labels = [label.strip() for label in labels]
    return Dataset(np.c_[np.arange(len(labels)), np.zeros(len(labels))], labels, **options)


def facts(run):
    return {fact.label: fact.value for fact in frame_of(run).facts}


def test_the_land_of_oz_is_aperiodic_and_needs_no_points():
    run = fit("markov", Dataset(), transitions=OZ)
    assert_allclose(run.summary["stationary"], [0.4, 0.2, 0.4])
    assert facts(run) == {
        "Gap to stationary": "0.000",
        "Irreducible": "Yes",
        "Period": "1 (aperiodic)",
        "Stationary π": "Unique",
    }
    assert run.summary["converged"]


def test_each_step_is_a_power_of_the_matrix_and_a_possible_move():
    run = fit("markov", Dataset(), transitions=OZ, start=[0, 1, 0], moves=60)
    assert len(run.steps) == 61
    for move, step in enumerate(run.steps):
        assert_allclose(step.model.distribution, np.linalg.matrix_power(OZ, move)[1])
    assert run.model.visited[0] == 1
    assert all(OZ[before][after] for before, after in itertools.pairwise(run.model.visited))


def test_a_cycle_rotates_for_ever():
    run = fit("markov", Dataset(), transitions=CYCLE)
    assert (run.summary["period"], run.summary["unique"], run.summary["converged"]) == (3, True, False)
    assert "never converges" in run.steps[-1].caption
    assert fit("markov", Dataset(), transitions=CYCLE, start=[1 / 3] * 3).summary["converged"]


def test_a_slow_chain_is_not_mistaken_for_a_periodic_one():
    run = fit("markov", Dataset(), transitions=[[0.001, 0.999], [1, 0]])
    assert run.summary["period"] == 1
    assert run.steps[-1].caption.startswith("Not converged after 300 moves")


def test_the_gamblers_ruin_depends_on_the_start():
    run = fit("markov", Dataset(), transitions=RUIN, start=[0, 1, 0, 0])
    assert_allclose(run.summary["stationary"], [2 / 3, 0, 0, 1 / 3])
    assert facts(run) == {
        "Gap to stationary": "0.000",
        "Irreducible": "No: A never leads to B",
        "Period": "Differs by state: 1, 2",
        "Stationary π": "Not unique: 2 closed classes",
    }


def test_a_reducible_chain_can_have_one_stationary_distribution():
    summary = fit("markov", Dataset(), transitions=[[0.5, 0.5], [0, 1]]).summary
    assert (summary["irreducible"], summary["unique"]) == (False, True)


def test_labels_give_plain_shares_and_an_empty_class_is_no_state():
    run = fit("markov", visits("CAAACCA CC", classes="ABC"))
    assert run.summary["states"] == ["A", "C"]
    assert_allclose(run.summary["transitions"], [[2 / 3, 1 / 3], [1 / 2, 1 / 2]])
    assert_allclose(run.steps[0].model.distribution, [0, 1])
    assert run.summary["irreducible"]
    by_hand = fit("markov", run.data, **frame_of(run).offers[0].params)
    assert_allclose(by_hand.summary["distribution"], run.summary["distribution"])


def test_a_state_that_is_never_left_is_owned_up_to():
    assert facts(fit("markov", visits("ABAC")))["No move seen, so assumed to stay"] == "C"


@pytest.mark.parametrize("labels", ["", "A", "A B"])
def test_with_no_moves_the_matrix_is_offered(labels):
    with pytest.raises(CannotFit, match="no moves to count") as raised:
        fit("markov", visits(labels))
    assert fit("markov", visits(labels), **raised.value.mend.params).summary["irreducible"]


def canvas(run, bounds, layers=("Properties",)):
    return compose_pane(run, view_of(run, 0, SampleGrid(bounds, 800, 400), layers)).marks


@pytest.mark.parametrize(
    ("transitions", "line"),
    [
        (OZ, "Irreducible  ·  aperiodic  ·  stationary π is unique"),
        (CYCLE, "Irreducible  ·  period 3  ·  stationary π is unique"),
        (RUIN, "Reducible  ·  periods differ  ·  stationary π is not unique"),
    ],
)
def test_a_slide_states_the_properties(transitions, line):
    marks = canvas(fit("markov", Dataset(), transitions=transitions), Bounds(0, 8, 0, 4))
    assert [mark.text for mark in marks if mark.layer == "properties"] == [line]


@pytest.mark.parametrize("bounds", [Bounds(-20, 20, -10, 10), Bounds(100, 102, 0, 1)], ids=["far out", "panned away"])
def test_the_states_stay_apart_and_in_view(bounds):
    marks = canvas(fit("markov", dataset("sticky")), bounds)
    (nodes,) = (mark.xy for mark in marks if mark.role == "node")
    pixels = (nodes - (bounds.left, bounds.bottom)) * 800 / bounds.width
    assert ((pixels > 50) & (pixels < (750, 350))).all()
    assert min(np.hypot(*(one - other)) for one, other in itertools.combinations(pixels, 2)) > 130


def test_the_points_are_numbered_in_the_order_placed():
    marks = canvas(fit("markov", visits("ABBA")), Bounds(0.5, 8, -2, 2), ["Order placed"])
    assert {mark.text: mark.xy[0] for mark in marks if mark.role == "small"} == {"2": 1, "3": 2, "4": 3}


def test_the_chart_over_time_has_its_id():
    assert frame_of(fit("markov", Dataset(), transitions=OZ)).charts[0].id == "over-time"


def cells(run, step):
    return {table.id: list(table.rows) for table in run.tables(step)}


def test_the_working_cell_for_cell():
    run = fit("markov", visits("AAABABBB"), moves=2)
    first, last = cells(run, 0), cells(run, 2)
    assert first["counts"] == [("A", 2, 2, 4), ("B", 1, 2, 3)]
    wanted = {
        "transitions": [("A", 1 / 2, 1 / 2, 1), ("B", 1 / 3, 2 / 3, 1)],
        "move": [("A", 1 / 4, 1 / 6, 5 / 12), ("B", 1 / 4, 1 / 3, 7 / 12)],
        "stationary": [("A", 0.2, 0.2, 0.4, 0.4), ("B", 0.2, 0.4, 0.6, 0.6)],
    }
    for id, rows in wanted.items():
        assert last[id] == [pytest.approx(row) for row in rows]
    assert frame_of(run).equation == "πP = π for π = (0.4, 0.6)"
    (matrix,) = (chart for chart in frame_of(run).charts if chart.id == "matrix")
    assert [mark.text for mark in matrix.marks if mark.role == "label"] == ["2/4", "2/4", "1/3", "2/3"]


@pytest.mark.parametrize("states", [1, 4, 9])
def test_each_move_s_terms_add_up_to_the_distribution(states):
    P = np.random.default_rng(states).dirichlet(np.ones(states), states)
    run = fit("markov", Dataset(), transitions=P, names=["Sun"], moves=4)
    assert run.summary["states"][0] == "Sun"
    for move in range(1, 5):
        terms = np.array([row[1:] for row in cells(run, move)["move"]])
        assert_allclose([terms[:, :-1].sum(axis=1), terms[:, -1]], [np.linalg.matrix_power(P, move)[0]] * 2)


def test_a_run_that_was_thinned_still_works_each_move_from_the_one_before():
    run = fit("markov", visits("AAB"), transitions=[[0.01, 0.99], [1, 0]], moves=6)
    del run.steps[3:5]
    terms = np.array([row[1:] for row in cells(run, 3)["move"]])
    assert_allclose(terms[:, :-1].sum(axis=1), terms[:, -1])
    assert [row[0] for row in cells(run, 3)["run"]] == [0, 1, 2, 5]
