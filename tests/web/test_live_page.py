"""The live page, by real clicks and touches."""

from dataclasses import replace

import numpy as np
import pytest

import playground
from playground.files.answers import read_answers
from playground.lessons.judging import Judge
from playground.lessons.lesson import ASSIGNMENT
from playground.library.sources import Source
from tests.homework import homework
from tests.web.visitor import Visitor, needs_runtime

pytestmark = needs_runtime
HOSTILE = "</script><img src=x onerror=alert(1)>"


def answer_everything(visitor, for_marks):
    def then(check=""):
        if check and not for_marks:
            visitor.press(check)
        said = visitor.text("#feedback")
        assert visitor.fits_its_space()
        visitor.press("Next")
        return said

    visitor.press("The nearest")
    yield then()
    visitor.type("Your number", "4/2")
    yield then()
    visitor.drag((0, -4.8), (0, 4.8))
    yield then("Check")
    visitor.drag((-1, 0))
    visitor.drag((1, 0))
    yield then("Check")
    visitor.drag((7 / 3, 0))
    visitor.drag((-7 / 3, 0))
    yield then("Check")
    visitor.type("Clusters k", "2")
    if for_marks:
        visitor.press("Save answer")
    yield then()
    visitor.type("Your answer", "Because", "End")
    visitor.press("Finish")


def test_every_kind_of_question_is_answered_by_mouse(qapp, browser, tmp_path):
    lesson = homework()
    lesson = replace(lesson, stages=tuple(replace(stage, words=HOSTILE + r" $\alpha$") for stage in lesson.stages))
    (file,) = playground.render(lesson, tmp_path / "page.html", live=True)
    assert file.stat().st_size < 15e6 and b"Secret" not in file.read_bytes()[:500_000]
    with Visitor(browser, file) as visitor:
        assert HOSTILE in visitor.text("#words") and visitor.page.locator("#words math").count() == 1
        assert "support vector" in visitor.page.locator("#plot").get_attribute("aria-label").lower()
        assert [said[0] for said in answer_everything(visitor, False)] == ["✓"] * 6
        assert "7 of 7 right the first time" in visitor.text("#words")


def test_an_assignment_is_done_by_finger_in_a_sandboxed_frame_and_is_marked_right(qapp, browser, tmp_path):
    lesson = homework()
    (file,) = playground.render(lesson.for_marks(), tmp_path / "page.html", live=True)
    assert not any(key in file.read_bytes()[:500_000] for key in (b"One on each side", b"Two will do", b"Far points"))
    with Visitor(browser, file, 390, 800, framed=True) as visitor:
        assert {said.splitlines()[-1] for said in answer_everything(visitor, True)} == {"Your answer is saved."}
        visitor.type("Your name", "Zoë", "Tab")
        visitor.press("Save answers")
        (answers := tmp_path / "got.answers").write_text(
            visitor.page.get_by_label("Text to copy").input_value(), "utf-8"
        )
        visitor.faults[:] = [each for each in visitor.faults if "Download is disallowed" not in str(each)]
    sheet = read_answers(answers)
    assert (sheet.name, sheet.handout) == ("Zoë", ASSIGNMENT)
    assert [Judge(stage).verdict(sheet.answers[stage.question.id]).right for stage in lesson.stages] == [True] * 7


def test_points_are_added_dragged_and_removed_and_the_scene_comes_back_to_the_desktop(qapp, browser, tmp_path):
    data = playground.Dataset([[0, 1], [1, 3], [2, 2], [3, 5]])
    (file,) = playground.render(playground.fit("linear", data), tmp_path / "page.html", live=True)
    with Visitor(browser, file, 800, 600) as visitor:
        visitor.drag((1.5, 4))
        visitor.drag((2, 2), (2.5, 3))
        visitor.press("Erase")
        visitor.drag((0, 1))
        assert visitor.points == pytest.approx(np.array([[1, 3], [2.5, 3], [3, 5], [1.5, 4]]), abs=0.05)
        visitor.press("Probe")
        visitor.drag((2, 4.5))
        assert visitor.text("#side h2") and visitor.fits_its_space()
        visitor.page.locator("#plot").press(".")
        visitor.page.locator("#plot").press("Delete")
        visitor.settle()
        with visitor.tab.expect_download() as download:
            visitor.press("Download the scene")
        download.value.save_as(saved := tmp_path / "got.playground")
        assert Source(saved).open().scene.data.points == pytest.approx(visitor.points) and len(visitor.points) == 3

        visitor.press("Settings")
        visitor.page.get_by_label("Algorithm").select_option("kmeans")
        visitor.settle()
        visitor.press("Step back")
        visitor.press("Working")
        assert visitor.page.locator("#side table").count() and visitor.python("page.state.step") is not None


def test_on_a_phone_the_task_is_in_sight_the_margin_scrolls_and_a_reload_goes_on(qapp, browser, tmp_path):
    (file,) = playground.render(homework(), tmp_path / "page.html", live=True)
    with Visitor(browser, file, 390, 600) as visitor:
        assert "Well?" in visitor.text("#task") and visitor.page.locator("#task").bounding_box()["y"] < 560
        top = visitor.page.locator("#plot").bounding_box()["y"]
        visitor.swipe([[200, top + 30 - 15 * move] for move in range(9)])
        visitor.page.wait_for_function("scrollY > 50")
        visitor.settle()
        assert len(visitor.points) == 6
        visitor.press("The nearest")
        visitor.tab.reload()
        visitor.settle()
        assert "2 of 7" in visitor.text("#words")


def test_a_surface_is_turned_and_a_fit_that_never_yields_is_stopped(qapp, browser, tmp_path):
    run = playground.fit("linear", playground.dataset("line", size=12))
    (file,) = playground.render(run, tmp_path / "page.html", live=True, layers={"surface": True}, enlarged="surface")
    with Visitor(browser, file) as visitor:
        camera, box = visitor.python("page.state.scene.camera"), visitor.page.locator("#plot").bounding_box()
        visitor.tab.mouse.move(box["x"] + 250, box["y"] + 250)
        visitor.tab.mouse.down()
        visitor.tab.mouse.move(box["x"] + 330, box["y"] + 250, steps=3)
        visitor.tab.mouse.up()
        visitor.settle()
        assert (turned := visitor.python("page.state.scene.camera")) != camera
        visitor.python(
            "import playground.engine.run as run\nsetattr(run.Run, 'advance', lambda _: all(iter(lambda: 1, 0)))"
        )
        visitor.page.get_by_label("Degree", exact=True).first.fill("3")
        visitor.tab.keyboard.press("Enter")
        visitor.press("Stop")
        assert "You stopped this fit" in visitor.page.locator("#plot").get_attribute("aria-label")
        assert visitor.python("page.state.scene.camera") == turned and len(visitor.points) == 12


def test_without_its_engine_a_page_says_why_and_stays_readable(qapp, browser, tmp_path):
    (file,) = playground.render(homework(), tmp_path / "page.html", live=True)
    policy = """<meta http-equiv="Content-Security-Policy" content="worker-src 'none'">"""
    file.write_text(file.read_text("utf-8").replace("<head>", "<head>" + policy, 1), "utf-8")
    (page := browser.new_page()).goto(file.as_uri())
    page.wait_for_selector("body[data-failed]")
    assert "forbid" in page.inner_text("#failure") and page.is_visible("#poster")
    assert page.inner_text("#whole").count("Well?") == 7
