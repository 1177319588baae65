"""What the page's Python makes of a lesson's text, without a browser."""

import re

from playground.core import registry
from playground.library.lessons import built_in_course
from playground.web.lesson_view import stage_words, to_read
from playground.web.tree import as_html, rich


def test_every_built_in_formula_becomes_mathml_with_no_command_left_over():
    nodes = [node for each in registry.algorithms() for formula in each.formulas for node in rich(f"${formula.latex}$")]
    for lesson in (entry.lesson for entry in built_in_course().entries):
        for index, stage in enumerate(lesson.stages):
            nodes += [*stage_words(lesson, index, {}), *to_read(stage)]
    page = "".join(map(as_html, nodes))
    assert page.count("<math") > 1000 and re.findall(r"\\[a-zA-Z]+|\$", page) == []
