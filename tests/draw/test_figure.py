import pytest
from hypothesis import given
from hypothesis import strategies as st

import playground
from playground.core import registry
from playground.draw.axes import linear_ticks
from playground.draw.theme import LIGHT
from playground.engine.scene import Pane, Scene
from playground.export.options import ExportOptions
from playground.export.renderer import Renderer
from playground.qt.rich_text import typeset

MOONS = playground.dataset("moons", size=30)


def figure_of(scene, size=(1920, 1080)):
    renderer = Renderer(ExportOptions(size))
    renderer.picture(scene)
    return renderer.figure


@given(st.floats(-1e9, 1e9), st.floats(1e-2, 1e9), st.integers(3, 12))
def test_every_axis_has_two_ticks_or_more_and_no_two_labels_alike(low, span, most):
    labels, _ = linear_ticks(low, low + span, most)
    assert len(set(labels.values())) == len(labels) >= 2


def test_a_chart_goes_beside_the_plot_in_a_wide_figure_and_under_it_in_a_tall_one(qapp):
    scene = Scene(playground.dataset("sticky", size=20), (Pane("hmm"),))
    (wide,), (tall,) = ([pane.layout for pane in figure_of(scene, size).panes] for size in ((960, 540), (600, 600)))
    assert wide.charts[0].left > wide.plot.right and tall.charts[0].top > tall.plot.bottom


@pytest.mark.parametrize(
    ("first", "second", "titles"),
    [
        ({}, {"solver": "batch"}, ["Solver: Newton", "Solver: Batch"]),
        ({"solver": "sgd"}, {"solver": "sgd", "standardise": False}, ["Standardise: on", "Standardise: off"]),
        ({}, {}, ["Logistic regression"] * 2),
    ],
)
def test_panes_of_one_algorithm_are_titled_by_what_differs(qapp, first, second, titles):
    fixed = {"learning_rate": 0.1, "iterations": 20}
    figure = figure_of(Scene(MOONS, (Pane("logistic", first | fixed), Pane("logistic", second | fixed))))
    assert [pane.frame.title for pane in figure.panes] == titles


def test_every_formula_is_typeset_and_fits_the_side_panel(qapp):
    for algorithm in registry.algorithms():
        for formula in algorithm.formulas:
            assert 20 < typeset(formula.latex, LIGHT.ink).defaultSize().width() < 340, formula.latex


@pytest.mark.parametrize(
    "latex", [r"\left(\sum_i x_i\right)", r"\left[a \prod^n x\right]", r"\left(\sum_{i<j} x\right)^2"]
)
def test_brackets_round_a_sum_are_as_tall_as_the_sum(qapp, latex):
    assert 25 < typeset(latex, LIGHT.ink).defaultSize().height() < 60


def test_a_negative_number_is_not_spaced_as_a_subtraction(qapp):
    negative, difference = (typeset(each, LIGHT.ink).viewBoxF().width() for each in ("x = -1", "x = {} - 1"))
    assert negative < difference - 4
