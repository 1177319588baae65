import numpy as np
import pytest

from playground import Dataset
from playground.interaction.commands.point_table import set_cells
from playground.interaction.commands.points import choose_class, nudge, reorder, select_next
from tests.interaction.conftest import SIX


def test_a_click_adds_a_drag_moves_and_a_right_click_removes_each_as_one_edit(begin):
    user = begin()
    choose_class(user.state, 1)
    user.click((0, 4))
    user.drag((0, 4), (-4, 4))
    assert user.state.data.points[-1] == pytest.approx((-4, 4)) and user.state.data.labels[-1] == 1
    user.click((-3, -2), button="right")
    assert len(user.state.data) == 6
    for _ in range(3):
        user.state.undo()
    assert user.state.data == SIX and not user.state.can_undo


@pytest.mark.parametrize("interruption", ["escape", "undo"])
def test_a_drag_that_is_interrupted_leaves_the_points_as_they_were(begin, interruption):
    user = begin()
    user.drag((3, 0), (4, 4), release=False)
    user.session.escape() if interruption == "escape" else user.state.undo()
    user.session.mouse.move(user.at((0, 0)))
    user.session.mouse.release()
    assert user.state.data == SIX


def test_a_box_selects_and_shift_adds_to_it(begin):
    user, bands = begin(), []
    user.session.mouse.band_changed.connect(bands.append)
    user.state.hand.take_tool("select")
    user.drag((-4, -4), (0, -1))
    user.drag((1.5, 2), (4, 4), shift=True)
    assert user.state.selected_rows.tolist() == [0, 2, 3] and bands[0] and bands[-1] is None
    user.drag((2, 3), (3, 3))
    np.testing.assert_allclose(user.state.data.x - SIX.x, [1, 0, 1, 1, 0, 0], atol=1e-9)


def test_snapped_points_have_round_coordinates(begin):
    user = begin()
    user.state.hand.toggle_snapping()
    user.click((0.43, 3.61))
    assert user.state.data.points[-1].tolist() == [0.5, 3.5]


def test_a_point_goes_into_a_time_series_at_its_time(begin):
    user = begin("kalman", Dataset([[x, 0] for x in range(-4, 4)]), observe="y")
    user.click((0.5, 2))
    assert user.state.data.y.argmax() == 5


def test_a_knob_is_dragged_with_any_tool_but_the_pointer(begin):
    user = begin("kmeans", k=2, init="manual", centres=((-4, 4), (4, -4)))
    for tool, expected in (("pointer", (-4, 4)), ("erase", (-2, 4))):
        user.state.hand.take_tool(tool)
        user.drag((-4, 4), (-2, 4))
        assert user.state.pane.params["centres"][0] == pytest.approx(expected)


def test_a_note_shows_as_it_is_typed_and_an_undo_takes_it_over(begin):
    user, drafts = begin(), []
    user.session.mouse.note_opened.connect(drafts.append)
    user.state.hand.take_tool("note")
    user.drag((0, 4), (2, 3))
    drafts[0].write("a stray")
    (note,) = user.state.scene.ink
    assert (note.text, drafts[0].is_overtaken) == ("a stray", False) and note.points_to == pytest.approx((2, 3))
    user.state.undo()
    assert drafts[0].is_overtaken and not user.state.scene.ink


def test_the_keys_can_do_what_the_mouse_does(begin):
    state = begin().state
    set_cells(state, 6, 0, [["40", "2", "B"]])
    select_next(state, -1)
    reorder(state, -6)
    state.select([])
    assert state.data.points[0].tolist() == [40, 2] and state.viewport.bounds.contains(state.data.points).all()
    select_next(state, 1)
    nudge(state, 0, 1)
    assert (state.data.y[1:] == SIX.y).all() and state.data.y[0] > 2


def test_taking_a_tool_wakes_only_those_who_listen_to_the_hand(begin):
    state, woken = begin().state, []
    for name, signal in {"hand": state.hand.changed, "scene": state.changed, "display": state.display.changed}.items():
        signal.connect(lambda name=name: woken.append(name), check_nargs=False, max_args=0)
    state.hand.take_tool("pen")
    assert woken == ["hand"]
