import subprocess
import sys
from pathlib import Path

from playground.interaction.commands.model import set_values
from playground.interaction.commands.stages import open_stage, present
from playground.library.sources import of_lesson
from tests.homework import homework

LESSON = homework()


def test_a_whole_lesson_is_played_where_qt_cannot_be_imported(tmp_path):
    without_qt = "import sys; sys.modules.update(PySide6=None, shiboken6=None, pyqtgraph=None)"
    command = [sys.executable, "-c", f"{without_qt}; import tests.interaction.whole_lesson", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2], check=False)
    assert done.stdout.split() == ["finished", *["True"] * 6], done.stderr


def test_answers_are_kept_between_runs_but_not_those_of_a_hall(begin):
    user = begin(opened=of_lesson(LESSON))
    user.answering.give(choice=1)
    present(user.state, True)
    user.answering.give(choice=0)
    answer = begin(opened=of_lesson(LESSON)).answering.answer
    assert (answer.choice, answer.tries, answer.seemed_right) == (1, 1, False)


def test_a_hall_may_change_what_the_question_forbids(begin):
    user = begin(opened=of_lesson(LESSON, 5))
    set_values(user.state, {"init": "random"})
    assert user.state.pane.params["init"] == "kmeans++" and "does not let you" in user.said[-1]
    present(user.state, True)
    set_values(user.state, {"init": "random"})
    assert user.state.pane.params["init"] == "random"


def test_a_goals_solution_is_played_out_as_one_edit_and_stops_at_another_stage(begin):
    user = begin(opened=of_lesson(LESSON, 5))
    user.answering.show_solution()
    user.let_time_pass()
    assert user.state.pane.params["k"] == 2 and user.answering.answer.saw_solution and not user.state.in_gesture
    user.state.undo()
    assert user.state.pane.params["k"] == 1
    user.answering.show_solution()
    open_stage(user.state, 0)
    user.let_time_pass()
    assert user.state.pane.algorithm == "svm"
