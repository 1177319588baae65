"""Derivations, the keyboard, revising, and a teacher's own course."""

import json
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton
from scipy.optimize import linear_sum_assignment

import playground
from playground.files.scenes import from_json, to_json
from playground.lessons.derivation import Line
from playground.lessons.following import Following
from playground.lessons.guesses import _best_matching
from playground.lessons.lesson import Lesson
from playground.library.lessons import lesson
from playground.library.sources import Source, of_lesson
from tests import homework
from tests.gui.driver import click, fill, giving_path, named, pause, press_button, wait_until

DESCENT = {
    "data": {"points": [[0, 1], [1, 3], [2, 2], [3, 5]]},
    "panes": [
        {"algorithm": "linear", "params": {"solver": "batch", "by_hand": True, "start": [0, 0], "learning_rate": 0.1}}
    ],
    "step": 0,
}
LINES = [
    {"math": r"J = {{cost}}", "why": "At the start."},
    {"math": r"\lit{h - y}", "why": "A residual.", "lights": ["residuals", "h − y"], "step": 1},
]
CELLS = {"kind": "cells", "prompt": "Go on.", "table": "errors", "columns": ["h"], "moment": "next", "varies": True}
STAGES = [
    {"title": "Descent", "words": "Look.", "scene": DESCENT, "derivation": LINES, "shows_working": True},
    {"words": "Now you.", "scene": {"step": 0}, "question": CELLS | {"solution": "Use θ = (0.275, 0.55)."}},
]
DERIVED = homework.homework({"format": "model-playground-lesson", "version": 3, "title": "LMS", "stages": STAGES})


def keys_to_focus(*keys):
    for key in keys:
        (QTest.keyClicks if isinstance(key, str) else QTest.keyClick)(QApplication.focusWidget(), key)
        pause(0)


def test_a_derivation_appears_line_by_line_and_lights_its_marks_and_column(start):
    user = start(opened=of_lesson(DERIVED))
    user.settle()
    view, column = user.window.workspace.work.derivation, user.window.lesson_card
    assert [line.isVisible() for line in view.lines] == [True] and "4.875" in view.lines[0].math.text()
    assert column.controls.next.text() == "Next line" and not user.window.settings.isVisible()
    user.keys("Return")
    user.settle()
    assert user.state.step == 1 and user.canvas.figure.panes[0].frame.marks[-1].role == "accent"
    assert "h − y" in user.page("working").shown.views[0]._look.lit
    click(view.lines[0])
    assert (user.state.step, user.state.spotlight.names) == (0, frozenset())
    user.keys("Ctrl+5")
    assert column.words.isVisible()


def test_the_clicker_goes_through_the_lines_and_exports_have_them(start, tmp_path):
    user = start(opened=of_lesson(DERIVED))
    user.keys("F5", "PgDown")
    assert user.window.session.reading.shown == 2 and user.window.workspace.work.derivation.lines[1].isVisible()
    user.keys("PgUp")
    assert user.window.session.reading.shown == 1
    files = playground.render(DERIVED, tmp_path / "a.svg", (960, 540))
    assert ["residual" in file.read_text("utf-8") for file in files] == [False, True, False, False]
    assert ["1.925" in file.read_text("utf-8") for file in files[2:]] == [False, True]


def test_cells_are_typed_and_the_first_wrong_one_is_named(start):
    user = start(opened=of_lesson(DERIVED, 1))
    card, enter = user.window.workspace.question, Qt.Key.Key_Return
    wait_until(lambda: card.grid.entries)
    user.settle()
    user.keys("Right")
    assert user.state.step == 0 and user.window.workspace.timeline.count.text() == "Step 0"
    assert user.window.lesson_card.controls.next.text() == "Skip"
    user.keys("Tab")
    keys_to_focus("0.275", enter, "0.275+0.55", enter, "1.5", enter, "1.93", enter)
    assert "“h” in row 3 is too high. 3 of the 4" in card.feedback.text()
    fill(card.grid.entries[2, 3], "11/8", enter)
    assert card.feedback.text().startswith("✓") and user.state.step == 1 and user.window.session.answering.answer.missed


def test_a_second_try_has_other_points_and_leaves_the_lesson_as_it_was(start):
    user = start(opened=of_lesson(DERIVED, 1))
    before = user.state.data
    user.press("Solution")
    user.press("Try again")
    assert user.state.data != before and user.state.step == 0 and not user.state.document.unsaved
    assert user.state.to_save().stages[1].scene.data == before and not user.window.session.answering.is_outdated


def test_a_choice_a_line_and_points_are_answered_by_keyboard(start):
    user, key = start(opened=of_lesson(homework.LESSON)), Qt.Key
    answering, card = user.window.session.answering, user.window.workspace.question
    user.settle()
    user.keys("Tab")
    keys_to_focus(*[key.Key_Down] * answering.attempt.order.index(0), key.Key_Space)
    assert answering.attempt.verdict.right
    user.keys("Esc", "Return", "Return", "Tab")
    assert card.keys.hasFocus()
    keys_to_focus(*[key.Key_Down] * 10, key.Key_Space, *[key.Key_Up] * 20, key.Key_Space, key.Key_Return)
    assert answering.attempt.verdict.score == 1
    user.keys("Ctrl+PgDown", "Tab")
    keys_to_focus(key.Key_Space, key.Key_Right, key.Key_Space, key.Key_Return)
    assert answering.attempt.verdict.score == 1


def test_choices_are_shuffled_for_a_learner_and_not_for_a_hall(start):
    record = homework.record()
    record["stages"][0]["question"]["options"] += [
        {"text": text, "feedback": "No."} for text in ("None of these", "C", "D")
    ]
    user = start(opened=of_lesson(homework.homework(record)))
    answering, orders = user.window.session.answering, set()
    for _ in range(20):
        answering.start_afresh()
        orders.add(answering.attempt.order)
    assert len(orders) > 3 and {order[-1] for order in orders} == {2}
    user.keys("F5")
    assert answering.attempt.order == (0, 1, 2, 3, 4)


def test_the_recap_says_what_was_right_first_time_and_the_review_asks_again(start):
    user = start(opened=of_lesson(homework.LESSON))
    card = user.window.workspace.question
    click(card.choices[1])
    click(card.choices[0])
    user.keys("Ctrl+PgDown")
    user.type("Your number", "2")

    def review(recap):
        texts = [each.text() for each in recap.findChildren(QPushButton)]
        assert texts.count("Right in the end") == texts.count("✓ Right first time") == 1 and not recap.name.isVisible()
        press_button(recap, "Review 1 missed")

    user.answering(lambda: user.menu("Recap and hand in"), review)
    assert [stage.title for stage in user.state.lesson.stages] == ["Homework"] and card.feedback.text() == ""
    click(card.choices[0])
    assert user.window.session.documents.missed([homework.LESSON]) == []


def test_search_looks_inside_lessons_and_says_when_it_finds_nothing(start):
    user = start()

    def search(gallery):
        fill(gallery.search, "zebra")
        assert "zebra" in gallery.note.text()
        fill(gallery.search, "viterbi", Qt.Key.Key_Return)

    user.answering(lambda: user.keys("Ctrl+L"), search)
    assert user.state.lesson.id == lesson("hindsight").id


def test_hands_are_typed_drawn_before_the_answer_and_undone(start):
    user = start(opened=of_lesson(homework.LESSON))
    user.keys("F5")
    user.press("Show of hands")
    keys_to_focus("30", Qt.Key.Key_Tab, "10", Qt.Key.Key_Return)
    card = user.window.workspace.question
    assert [choice.share for choice in card.choices] == [0.75, 0.25] and card.feedback.text() == ""
    assert (
        user.state.marked_up.stages[0].scene.hands == (30, 10)
        and not user.state.marked_up.for_marks().stages[0].scene.hands
    )
    user.state.undo()
    assert [choice.share for choice in card.choices] == [1, 0]


def choosing(name):
    return lambda gallery: fill(gallery.search, name, Qt.Key.Key_Return)


def test_a_lecture_is_built_from_other_lessons_stages_and_a_derivation(start):
    linked = homework.LESSON.with_stage(1, ghost=True, keep_axes=True)
    start(opened=of_lesson(linked, 1)).menu("Copy the stage")
    user = start(opened=of_lesson(DERIVED))
    user.keys("Ctrl+B")
    user.menu("Paste the stage")
    assert user.state.scene.ghost == Following(linked).scene(1).ghost and not user.state.stage.ghost

    def tick(picker):
        QTest.keyClick(picker.boxes[1], Qt.Key.Key_Space)
        press_button(picker, "OK")

    user.answering(lambda: user.press("Take…"), choosing("lloyd"), tick)
    assert user.state.stage.words == lesson("lloyd").stages[1].words and len(user.state.lesson.stages) == 4

    def write(dialog):
        fill(dialog.math, r"J = \sum_i \lit{d_i^2}")
        fill(dialog.why, "The spokes.")
        click(named(dialog, "spokes"))
        press_button(dialog, "Done")

    user.answering(lambda: user.press("Derivation…"), write)
    again = from_json("a", to_json(user.state.to_save()), playground.dataset)
    assert again.stages[2].derivation[0].lights[-1] == "spokes" and again == user.state.lesson


def test_a_course_is_ordered_edited_undone_recovered_handed_out_and_exported(start, tmp_path):
    (own := tmp_path / "own.lesson").write_text(to_json(homework.LESSON), "utf-8")
    user = start()

    def arrange(dialog):
        press_button(dialog, "Add a file")
        press_button(dialog, "Earlier")
        dialog.tree.setCurrentItem(dialog.tree.topLevelItem(0).child(1))
        fill(dialog.chapter, "Week 2", Qt.Key.Key_Return)
        dialog.tree.setCurrentItem(dialog.tree.topLevelItem(0).child(0))
        press_button(dialog, "Open")

    user.answering(lambda: user.menu("New course"), choosing("lloyd"), arrange, giving_path(own))
    user.keys("Ctrl+B")
    user.window.builder.fields["words"].insertPlainText(" More.")
    course = user.state.to_save()
    assert [(each.chapter, each.built_in) for each in course.entries] == [("Week 1", ""), ("Week 2", "lloyd")]
    assert course.entries[0].lesson.stages[0].words == "Look. More."
    user.window.autosave.flush()
    (copy,) = (tmp_path / "home" / "autosave").glob("*.lesson")
    assert Source(copy).open().course == course
    user.answering(lambda: user.menu("Save the course for students"), giving_path(handout := tmp_path / "a.course"))
    record = json.loads(text := handout.read_text("utf-8"))
    assert record["chapters"][1]["lessons"] == ["lloyd"] and "Secret" not in text
    user.state.undo()
    assert user.state.to_save().entries[0].lesson.stages[0].words == "Look."
    short = replace(course, entries=(replace(course.entries[0], lesson=DERIVED),) * 2)
    assert len(playground.render(short, tmp_path / "a.png", (320, 180))) == 8


@pytest.mark.parametrize("shape", [(1, 1), (3, 3), (7, 4), (12, 12)])
def test_guessed_centres_are_matched_at_best(shape):
    for worth in np.random.default_rng(0).random((20, *shape)).round(1):
        assert _best_matching(worth) == pytest.approx(worth[linear_sum_assignment(worth, maximize=True)].sum())


def test_a_hall_reads_the_last_line_before_the_question_and_page_up_takes_each_click_back(start):
    stage = replace(homework.LESSON.stages[0], derivation=(Line("a", "One."), Line("b", "Two.")))
    user = start(opened=of_lesson(Lesson("Hall", (stage,))))
    session, seen = user.window.session, []
    user.keys("F5")
    for key in ("PgDown",) * 3 + ("PgUp",) * 3:
        user.keys(key)
        is_asked = user.window.workspace.question.isVisible()
        seen.append((session.reading.shown, is_asked, session.answering.attempt.solution is not None))
    there = [(1, False, False), (2, False, False), (2, True, False), (2, True, True)]
    assert seen == there[1:] + there[-2::-1]


def test_the_last_count_of_hands_is_kept_and_a_rehearsal_hides_its_answers_again(start):
    user = start(opened=of_lesson(homework.LESSON))
    user.keys("F5")
    user.press("Show of hands")
    for choice, hands in zip(user.window.workspace.question.choices, ("12", "3"), strict=True):
        choice.hands.selectAll()
        QTest.keyClicks(choice.hands, hands)
    user.keys("PgDown")
    assert user.state.scene.hands == (12, 3)
    user.keys("Ctrl+PgDown", "Ctrl+PgDown", "PgDown")
    assert not user.state.scene.hide_model
    user.press("Exit")
    assert user.state.scene.hide_model and user.window.session.answering.is_guessing


def test_enter_goes_on_after_a_choice(start):
    user = start(opened=of_lesson(homework.LESSON))
    user.keys("Tab", "Space", "Return")
    assert user.state.stage_index == 1
