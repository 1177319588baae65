import csv

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from playground.files.scenes import write_document
from playground.lessons.checking import flaws
from playground.library.sources import Source, of_lesson
from tests.gui.driver import choose, click, fill, giving_path, named, press_button, pressing, wait_until
from tests.homework import homework

LESSON = homework()


def at_stage(start, number):
    user = start(opened=of_lesson(LESSON))
    user.keys(*["Ctrl+PgDown"] * (number - 1))
    user.settle()
    return user


def feedback(user):
    user.settle()
    return user.window.workspace.question.feedback.text()


def go_on(user):
    click(user.window.lesson_card.controls.next)
    user.settle()


def test_homework_is_done_kept_between_runs_handed_in_and_marked(start, tmp_path):
    user = at_stage(start, 1)
    click(named(user.window, "All"))
    assert feedback(user) == "× Not yet. Far points have α = 0."
    user.press("Hint")
    assert "Move one." in feedback(user)
    click(named(user.window, "The nearest"))
    go_on(user)
    user.type("Your number", "two")
    assert "is not a number" in user.notice
    user.type("Your number", "4/2")
    assert "Right" in feedback(user) and not user.state.scene.hide_model
    go_on(user)
    user.drag((0.05, -4.9), (0.05, 4.9))
    user.press("Check")
    assert "Right" in feedback(user) and [mark.legend for mark in user.window.session.answering.overlay] == [
        "Your guess",
        "The model's answer",
    ]
    go_on(user)
    for place in ((-1, 0), (3, 2), (3, 2), (1, 0)):
        user.click(place)
    user.press("Check")
    assert "100" in feedback(user) and len(user.state.data) == 6
    go_on(user)
    user.click((-2.3, 0))
    user.click((2.3, 0))
    user.press("Check")
    assert "Right" in feedback(user) and user.state.step == 2
    go_on(user)
    assert "aim: under 30" in feedback(user)
    user.click((0, 3))
    assert "does not let you change the points" in user.notice and len(user.state.data) == 6
    user.type("Clusters k", "2")
    assert "Goal reached" in feedback(user)
    go_on(user)
    click(writing := named(user.window, "Your answer"))
    QTest.keyClicks(writing, "It is so")
    assert not user.state.document.unsaved

    again = at_stage(start, 7)
    (tmp_path / "in").mkdir()

    def hand_in(recap):
        press_button(recap, "Hand in")
        press_button(recap, "Save answers")
        assert "name first" in recap.note.text()
        fill(recap.name, "Student A")
        press_button(recap, "Save answers")
        press_button(recap, "Close")

    again.answering(lambda: again.press("Finish"), hand_in, giving_path(tmp_path / "in" / "a.answers"))

    def mark(view):
        press_button(view, "Open a folder")
        assert view.status.text() == "1 file. 1 answer left for you to mark."
        press_button(view, "Next to mark")
        assert view.answer.text() == "It is so"
        fill(view.marks, "1/2")
        QTest.keyClicks(view.comment, "Why?")
        press_button(view, "Save the marks")
        press_button(view, "Close")

    replies = (mark, giving_path(tmp_path / "in"), giving_path(tmp_path / "m.csv"))
    again.answering(lambda: again.menu("Mark answers"), *replies)
    _, marks = csv.reader((tmp_path / "m.csv").read_text("utf-8-sig").splitlines())
    assert marks[:13] == ["Student A", *["1.0"] * 6, "It is so", "0.5", "6.5", "", "Q7: Why?", ""]

    def go_on_marking(view):
        wait_until(lambda: "0 answers left" in view.status.text())
        press_button(view, "Close")

    user.answering(lambda: user.menu("Mark answers"), go_on_marking)


def test_what_was_typed_or_drawn_but_never_checked_is_kept_and_a_students_copy_cannot_be_edited(start):
    user = at_stage(start, 2)
    fill(named(user.window, "Your number"), "2")
    go_on(user)
    user.drag((0, -4), (0, 4))
    again = start(opened=of_lesson(LESSON.for_practice()))
    again.press("Go to stage 3")
    answers = again.window.session.answering.sheet.answers
    assert answers["q2"].number == 2 and answers["q3"].guess == again.window.session.answering.attempt.guess != ()
    again.keys("Ctrl+B")
    assert "students' copy" in again.notice and not again.state.content.building


def test_a_goals_solution_plays_out_and_earns_nothing(start):
    user = at_stage(start, 6)
    user.press("Solution")
    wait_until(lambda: user.state.content.scene.panes[0].params["k"] == 2)
    assert "Two will do." in feedback(user)
    assert (user.window.session.answering.answer.saw_solution, user.window.session.answering.answer.scene) == (
        True,
        None,
    )


def test_a_clicker_shows_the_answer_before_it_goes_on_and_the_halls_answers_are_not_kept(start):
    user = at_stage(start, 1)
    user.keys("F5")
    user.settle()
    card = user.window.workspace.question
    assert [choice.property("outcome") for choice in card.choices] == ["", ""]
    click(named(user.window, "All"))
    user.keys("PgDown")
    assert [choice.property("outcome") for choice in card.choices] == ["right", "wrong"] and not user.state.stage_index
    user.keys("F5")
    assert user.window.session.answering.sheet.answers == {}


def test_the_gallery_shows_progress_and_the_recap_opens_the_next_lesson(start, tmp_path):
    write_document(file := tmp_path / "h.lesson", LESSON)
    user = start()
    user.answering(lambda: user.keys("Ctrl+O"), giving_path(file))
    click(named(user.window, "The nearest"))

    def look(gallery):
        assert gallery.list.item(1).text() == "Homework\n1 of 7, 1 first time"
        fill(gallery.search, "loss", Qt.Key.Key_Return)

    user.answering(lambda: user.keys("Ctrl+L"), look)
    user.answering(lambda: user.menu("Recap and hand in"), pressing("Next: "))
    assert user.state.lesson.title == Source(lesson="learning-rate").open().lesson.title


def test_an_author_writes_each_kind_and_saves_a_copy_for_students(start, tmp_path):
    user = start("kmeans", k=1)

    def ask(kind, **fields):
        def write(dialog):
            choose(dialog.kind, kind)
            press_button(dialog, "OK")
            assert dialog.reason.text()
            for name, text in {"Question": "Well?", "Solution": "So.", **fields}.items():
                field = named(dialog, name)
                click(field) if text is True else (choose if hasattr(field, "showPopup") else fill)(field, text)
            press_button(dialog, "OK")

        user.answering(lambda: user.keys("Ctrl+U"), write)
        user.settle()

    ask("Choose", **{"Choice 1": "a", "Feedback 1": "No.", "Choice 2": "b", "Choice 2 is right": True})
    user.keys("Ctrl+M")
    ask("Give a number", **{"Checked against": "J", "Tolerance": "0,5"})
    user.keys("Ctrl+M")
    ask("Reach a goal", **{"Figure 1": "J", "Aim 1": "30"})
    user.type("Clusters k", "2")
    user.settle()
    user.press("Keep as the solution")
    assert user.state.content.building and user.state.pane.params["k"] == 1
    user.keys("Ctrl+M")
    ask("Predict", **{"The learner is to": "centres"})
    lesson = user.state.lesson
    assert list(flaws(lesson)) == [] and [each.kind for each in lesson.questions] == [
        "choose",
        "number",
        "goal",
        "predict",
    ]
    assert (lesson.questions[1].tolerance, lesson.questions[2].allowed) == (pytest.approx(0.5), ("k",))
    user.answering(
        lambda: user.menu("Save an assignment"),
        pressing("Save all the same"),
        giving_path(file := tmp_path / "s.lesson"),
    )
    assert Source(file).open().lesson == lesson.for_marks() != lesson and user.state.document.unsaved
    user.keys("Ctrl+Z")
    assert user.state.stage.question is None
