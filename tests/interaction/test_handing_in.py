from dataclasses import replace

import pytest

from playground.files.answers import read_answers
from playground.interaction.commands import model, stages
from playground.library.sources import of_lesson
from playground.library.variants import for_student
from tests.homework import LESSON, homework, varying

ASSIGNMENT = LESSON.for_marks()


def test_two_windows_add_to_each_others_answers(begin):
    one, other = begin(opened=of_lesson(ASSIGNMENT)), begin(opened=of_lesson(ASSIGNMENT, 6))
    one.answering.give(choice=1)
    other.answering.write(essay := "Long. " * 5000)
    stages.turn(one.state, 1)
    one.answering.give_number("1234567")
    answers = read_answers(other.documents.save_answers()).answers
    assert (answers["q1"].choice, answers["q2"].text, answers["q7"].text) == (1, "1234567", essay)


def test_progress_follows_a_reissue_and_a_changed_question_says_so(begin):
    begin(opened=of_lesson(ASSIGNMENT)).answering.give(choice=1)
    first = ASSIGNMENT.stages[0].question
    swapped = ASSIGNMENT.with_stage(0, question=replace(first, options=first.options[::-1]))
    again = begin(opened=of_lesson(replace(swapped, title="Week 3", stages=swapped.stages[::-1]), 6))
    assert again.answering.attempt.choice == 0 and not again.answering.is_outdated
    reworded = ASSIGNMENT.with_stage(0, question=replace(first, prompt="Which not?"))
    assert begin(opened=of_lesson(reworded)).answering.is_outdated
    second = begin(opened=of_lesson(replace(reworded, title="Homework 2")))
    assert second.answering.answer is None
    second.answering.give(choice=0)
    assert begin(opened=of_lesson(ASSIGNMENT)).answering.attempt.choice == 1


def test_answers_that_cannot_be_kept_are_offered_a_file_which_can_be_taken_up_again(begin, tmp_path):
    (tmp_path / "progress").write_text("in the way")
    user = begin(opened=of_lesson(ASSIGNMENT))
    user.answering.give(choice=1)
    user.answering.give(choice=0)
    user.replies = [None, "Save answers…"]
    assert len(user.said) == 1 and not user.documents.may_give_up() and user.documents.may_give_up()
    again = begin(opened=of_lesson(ASSIGNMENT))
    (tmp_path / "progress").unlink()
    again.documents.open_answers(tmp_path / "Homework.answers")
    assert again.answering.attempt.choice == 0


@pytest.mark.parametrize("lesson", [ASSIGNMENT, LESSON.for_practice()])
def test_presenting_a_students_copy_reveals_nothing(begin, lesson):
    user = begin(opened=of_lesson(lesson))
    stages.present(user.state, True)
    for index, stage in enumerate(lesson.stages):
        assert (user.state.stage_index, user.state.scene.hide_model) == (index, stage.scene.hide_model)
        assert not (user.answering.may_show_solution or user.answering.attempt.solution)
        user.session.click_on()
        user.settle()


def test_an_assignment_gives_no_verdict_and_keeps_its_model_and_its_next_step_hidden(begin):
    user = begin(opened=of_lesson(ASSIGNMENT, 1))
    user.answering.give_number("2")
    model.toggle_hidden(user.state)
    assert user.state.scene.hide_model and not (user.answering.attempt.verdict or user.answering.answer.seemed_right)
    stages.open_stage(user.state, 4)
    user.settle()
    user.session.player.toggle()
    user.let_time_pass()
    assert user.state.step == 1 and "would show the answer" in user.said[-1]
    stages.turn(user.state, 1)
    model.set_values(user.state, {"k": 2})
    user.settle()
    assert not user.answering.attempt.verdict.right and "✓" not in user.answering.attempt.verdict.feedback
    user.answering.give()
    model.set_values(user.state, {"k": 3})
    user.settle()
    assert user.answering.answer.scene.panes[0].params["k"] == 2


def test_a_student_gives_their_id_once_and_undo_cannot_take_their_points_away(begin):
    lesson = homework(varying()).for_marks()
    user = begin(opened=of_lesson(lesson))
    assert user.answering.needs_id
    user.documents.identify("s1")
    user.state.undo()
    own = for_student(lesson, "s1").stages[0].scene.data
    assert user.state.data == own == begin(opened=of_lesson(lesson)).state.data and not user.state.document.unsaved
