import pytest

from playground.files.scenes import write_document
from playground.interaction.commands.builder import add_stage, change_stage
from playground.interaction.commands.model import set_values
from playground.interaction.commands.stages import present
from playground.interaction.documents import COPY, KEEP, LEAVE_OUT
from playground.lessons.lesson import Lesson, Stage
from playground.library.sources import Source
from tests.interaction.conftest import scene_of


@pytest.fixture
def marked_up(begin, tmp_path):
    write_document(path := tmp_path / "talk.lesson", Lesson("Talk", (Stage("Look.", scene_of()),)))
    user = begin(opened=Source(path).open())
    user.click((0, 4))
    return user


def sizes(folder):
    return {file.stem: len(Source(file).open().lesson.stages[0].scene.data) for file in folder.glob("*.lesson")}


@pytest.mark.parametrize(
    ("reply", "expected"),
    [(COPY, {"talk": 6, "talk copy": 7}), (KEEP, {"talk": 7}), (LEAVE_OUT, {"talk": 6}), (None, {"talk": 6})],
)
def test_saving_puts_what_was_done_to_a_lesson_only_where_the_user_says(marked_up, tmp_path, reply, expected):
    marked_up.replies = [reply]
    marked_up.documents.save()
    assert sizes(tmp_path) == expected and len(marked_up.state.data) == 7
    assert marked_up.state.document.unsaved == (reply in (LEAVE_OUT, None))


@pytest.mark.parametrize(("reply", "size"), [(KEEP, 7), (LEAVE_OUT, 6)])
def test_the_builder_asks_before_it_takes_them_in(marked_up, reply, size):
    marked_up.replies = [reply]
    marked_up.documents.toggle_building()
    assert marked_up.state.content.building and len(marked_up.state.lesson.stages[0].scene.data) == size


def test_presenting_from_the_builder_changes_no_stage_and_comes_back_to_it(begin):
    user = begin()
    user.documents.toggle_building()
    add_stage(user.state)
    change_stage(user.state, words="Second")
    built = user.state.lesson
    present(user.state, True)
    set_values(user.state, {"C": 9})
    present(user.state, False)
    assert user.state.content.building and user.state.lesson == built


def test_new_asks_about_points_and_can_be_cancelled_or_undone(begin):
    user = begin()
    user.click((0, 4))
    user.replies = [None, "Discard"]
    user.documents.new()
    assert len(user.state.data) == 7
    user.documents.new()
    assert len(user.state.data) == 0
    user.state.undo()
    assert len(user.state.data) == 7 and user.questions == ["Save the scene first?"] * 2
