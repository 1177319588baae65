"""What the Code tab promises of every built-in algorithm."""

import ast
import linecache
from pathlib import Path

import pytest

import playground
from playground.conformance.soundness import typical
from playground.core import registry
from playground.engine.code_lines import code_lines
from playground.engine.code_listing import Listing

FILES = sorted(Path(playground.__file__).parent.glob("algorithms/*/*/fit.py"))
DRAWN_OR_WORDED = {"Lines", "Points", "Areas", "Text", "Chart", "Fact", "Working", "View", "number", "CannotFit"}
each_algorithm = pytest.mark.parametrize("algorithm", registry.algorithms(), ids=lambda each: each.id)


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.parent.name)
def test_a_fit_file_is_short_and_narrow_and_neither_draws_nor_words(file):
    text = file.read_text("utf-8")
    assert len(text.splitlines()) <= 150 and max(map(len, text.splitlines())) <= 79
    imports = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.ImportFrom)]
    assert not DRAWN_OR_WORDED & {alias.name for node in imports for alias in node.names}
    assert not [node.module for node in imports if node.module.endswith((".fast", ".picture"))]


@each_algorithm
def test_every_step_lights_lines_that_are_on_show_and_are_no_yield(algorithm):
    assert Path(algorithm.source_file) in FILES
    run = playground.fit(algorithm, typical(algorithm, 24))
    *_, found = code_lines(run)
    listing = Listing(algorithm)
    for step in run.steps[:4]:
        lines = found.of(step)
        assert listing.rows_of(lines), step.caption
        assert step.kind and not [line for line in lines if linecache.getline(*line).strip().startswith("yield Step")]


def test_assigning_and_moving_light_their_own_lines():
    run = playground.fit("kmeans", playground.dataset("blobs"))
    *_, found = code_lines(run)
    assign, move = ("".join(linecache.getline(*line) for line in found.of(step)) for step in run.steps[1:3])
    assert "argmin" in assign and ".mean(" not in assign
    assert ".mean(" in move and "argmin" not in move
