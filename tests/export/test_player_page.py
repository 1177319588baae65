import re
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

import playground
from playground.lessons.judging import Key, number_verdict
from playground.lessons.questions import Answer
from playground.library.sources import Source
from tests.homework import homework
from tests.typed_numbers import IN_DOUBT, NOT_NUMBERS, READINGS, VERDICTS

HOSTILE = "</script><img src=x onerror=alert(1)>"


@pytest.fixture
def visit(qapp, browser, tmp_path):
    errors = []

    def exported(subject, scripts=True, **options):
        (file,) = playground.render(subject, tmp_path / "page.html", **options)
        page = browser.new_page(viewport={"width": 390, "height": 800}, has_touch=True, java_script_enabled=scripts)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: errors.extend([request.url] * request.url.startswith("http")))
        page.goto(file.as_uri())
        return page

    yield exported
    assert errors == []


def test_a_run_steps_scrubs_and_plays_and_shows_its_first_frame_without_scripts(visit):
    run = playground.fit("kmeans", playground.dataset("blobs", size=30))
    page = visit(run, title=HOSTILE, embed_scene=False)
    expect(page.locator("h1")).to_have_text(HOSTILE)
    page.get_by_role("button", name="Step on").tap()
    expect(page.locator("#caption")).to_have_text(run.steps[1].caption)
    page.get_by_role("slider").press("End")
    expect(page.get_by_role("img")).to_have_attribute("alt", re.compile("Converged"))
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#caption")).to_have_text(run.steps[1].caption)
    assert page.evaluate("picture.naturalWidth > 0 && document.documentElement.scrollWidth <= 390")
    expect(page.get_by_role("link")).to_have_count(0)
    plain = visit(run, scripts=False)
    expect(plain.get_by_role("img")).to_be_visible()
    expect(plain.locator("#caption")).to_have_text(run.steps[0].caption)


def test_a_sweep_of_two_has_a_slider_for_each(visit):
    data = playground.dataset("moons", size=30)
    page = visit(playground.fit("svm", data), sweep=["C", "sigma"], values=[[0.1, 100], [0.2, 1, 3]])
    page.get_by_role("slider").first.press("ArrowRight")
    page.get_by_role("slider").last.press("ArrowRight")
    expect(page.locator("#caption")).to_have_text(playground.fit("svm", data, C=100, sigma=1).steps[-1].caption)


def test_a_lesson_checks_choices_and_numbers_and_offers_the_students_copy(visit, tmp_path):
    stages = [replace(stage, controls=("C",), words=HOSTILE + r" $\alpha$") for stage in homework().stages[:2]]
    page = visit(lesson := replace(homework(), stages=tuple(stages)), embed_scene=True)
    expect(page.locator("#words")).to_contain_text(HOSTILE)
    page.get_by_role("button", name="All").click()
    expect(page.locator("#feedback")).to_contain_text("Not yet. Far points")
    page.get_by_role("button", name="Next").press("Enter")
    expect(page.locator("#caption")).to_have_text("The model is hidden.")
    for typed, said in (("3", "too high"), ("4/2", "Right")):
        page.get_by_label("Your number").fill(typed)
        page.keyboard.press("Enter")
        expect(page.locator("#feedback")).to_contain_text(said)
    expect(page.locator("#caption")).to_contain_text("2 of 6")
    with page.expect_download() as download:
        page.get_by_role("link").click()
    download.value.save_as(tmp_path / "got.lesson")
    assert Source(tmp_path / "got.lesson").open().lesson == lesson.for_practice()
    assert "Secret" not in page.content()


def test_the_page_reads_and_judges_numbers_as_the_window_does(browser):
    page = browser.new_page()
    page.add_script_tag(path=Path(playground.__file__).parent / "export/web/typed.js")
    assert {text: page.evaluate("text => typedNumber(text)", text) for text in READINGS} == pytest.approx(READINGS)
    for text, value, is_share, _ in [*VERDICTS, *((text, 1, False, None) for text in IN_DOUBT + NOT_NUMBERS if text)]:
        key = Key((value,), 0, is_share)
        try:
            wanted = (verdict := number_verdict(Answer(text=text), key)).right, verdict.feedback
        except playground.PlaygroundError as problem:
            wanted = None, str(problem)
        assert tuple(page.evaluate("given => numberVerdict(...given)", [text, vars(key)]).values()) == wanted


def test_check_works_in_a_sandboxed_frame_and_play_fits_a_small_one(qapp, browser, tmp_path):
    playground.render(replace(homework(), stages=homework().stages[1:2]), tmp_path / "lesson.html")
    playground.render(playground.fit("kmeans", playground.dataset("blobs", size=30)), tmp_path / "run.html")
    frames = (
        f'<iframe sandbox="allow-scripts" width=800 height=600 src="{name}.html"></iframe>'
        for name in ("lesson", "run")
    )
    (host := tmp_path / "host.html").write_text("".join(frames))
    (page := browser.new_page()).goto(host.as_uri())
    lesson, run = page.frames[1:]
    lesson.get_by_label("Your number").fill("2")
    lesson.get_by_role("button", name="Check").click()
    expect(lesson.locator("#feedback")).to_contain_text("Right")
    assert run.get_by_role("button", name="Play").evaluate("each => each.getBoundingClientRect().bottom") <= 600


def test_a_sweep_with_repeated_and_close_values_shows_each_values_own_picture(visit):
    data = playground.dataset("moons", size=30)
    page = visit(playground.fit("svm", data), sweep="C", values=[0.1, 0.1, 1.0001, 1.0002, 100])
    page.get_by_role("slider").press("End")
    expect(page.locator("#caption")).to_have_text(playground.fit("svm", data, C=100).steps[-1].caption)
