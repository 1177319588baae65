"""A course as a site, whose open page also holds the browser's numbers to the desktop's."""

import pytest

import playground
from playground.core import registry
from playground.files.scenes import to_json
from playground.lessons.course import Course, Entry
from playground.library.lessons import built_in_course
from tests.homework import homework
from tests.web.visitor import Visitor, needs_runtime

pytestmark = needs_runtime
NUMBERS = """
from playground.core import registry
from playground.engine.automatic import settle
from playground.engine.compose import SampleGrid
from playground.engine.compute.run_cache import RunCache
from playground.library.sources import of_example

def numbers(name):
    scene, cache = settle(of_example(registry.find(name)).scene), RunCache()
    cache.worked = True
    cache.open(scene)
    list(cache.fitting())
    pane = cache.frame([SampleGrid(scene.shown_viewport.bounds, cell=20)]).panes[0]
    found = {fact.id: fact.number for fact in pane.facts if fact.number is not None}
    return found | {"problems": len(pane.problem or ""), "tables": len(pane.tables), "marks": len(pane.marks)}

{name: numbers(name) for name in names}
"""
GOALS = """
from playground.files.scenes import from_json
from playground.lessons.judging import Judge
from playground.library.datasets import dataset

stages = [stage for text in lessons for stage in from_json("lesson", text, dataset).stages if stage.question]
judges = (Judge(stage) for stage in stages if stage.question.kind == "goal")
[(judge.question.id, judge.verdict(judge.model_answer()).right) for judge in judges]
"""


@pytest.fixture(scope="module")
def site(qapp, tmp_path_factory):
    course = Course("<Mine>", (Entry("One", homework()), built_in_course().entries[1]))
    playground.render(course, place := tmp_path_factory.mktemp("site"), live=True)
    return place


def test_pages_share_the_runtime_and_a_scene_is_shared_as_a_link(browser, site):
    assert [path.name for path in site.iterdir() if path.stat().st_size > 1e6] == ["runtime.js"]
    assert "Mozilla Public License" in (site / "licences.txt").read_text("utf-8")
    with Visitor(browser, site / "1-homework.html") as visitor:
        visitor.press("Share a link")
        link, points = visitor.page.get_by_label("Text to copy").input_value(), visitor.points
        while not (onward := visitor.page.locator("#navigation a")).count():
            visitor.press(visitor.text("#navigation [data-click=next]"))
        assert (site / onward.get_attribute("href")).exists()
        visitor.tab.goto(link)
        visitor.settle()
        assert (visitor.points == points).all()


def test_every_algorithm_gives_the_desktops_numbers_and_every_goal_is_met(browser, site):
    names = [algorithm.id for algorithm in registry.algorithms()]
    *source, last = NUMBERS.strip().splitlines()
    exec("\n".join(source), scope := {"names": names})
    lessons = [entry.lesson for entry in built_in_course().entries]
    with Visitor(browser, site / "playground.html") as visitor:
        found = visitor.python(NUMBERS, names=names)
        goals = visitor.python(GOALS, lessons=[to_json(lesson) for lesson in lessons])
    wanted = eval(last, scope)
    assert len(wanted) == 38 and not any(each["problems"] for each in wanted.values())
    assert {name: found[name] for name in names if found[name] != pytest.approx(wanted[name], rel=1e-6, abs=1e-8)} == {}
    assert len(goals) == sum(question.kind == "goal" for lesson in lessons for question in lesson.questions)
    assert [name for name, is_met in goals if not is_met] == []
