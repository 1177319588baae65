"""What the Code tab promises of every built-in algorithm."""

import ast
import inspect
import linecache
import statistics
import sys
from pathlib import Path

import numpy as np
import pytest

import playground
from playground import core, numerics
from playground.conformance.soundness import typical
from playground.core import registry
from playground.engine.compute.code_lines import code_lines
from playground.plugins.code_listing import Listing
from playground.plugins.copies import source_of_copy
from playground.plugins.gathering import definitions_of
from playground.plugins.key_functions import example_arguments, key_function_of

FILES = sorted(Path(playground.__file__).parent.glob("algorithms/*/*/fit.py"))
DRAWN = {"Lines", "Points", "Areas", "Text", "Chart", "Fact", "Working", "View"}
PUBLIC = {"playground": playground, "playground.core": core, "playground.numerics": numerics}
each_algorithm = pytest.mark.parametrize("algorithm", registry.algorithms(), ids=lambda each: each.id)


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.parent.name)
def test_a_fit_file_is_short_and_narrow_and_draws_nothing(file):
    text = file.read_text("utf-8")
    assert len(text.splitlines()) <= 150 and max(map(len, text.splitlines())) <= 79
    imports = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.ImportFrom)]
    assert not DRAWN & {alias.name for node in imports for alias in node.names}
    assert not [node.module for node in imports if node.module.endswith((".fast", ".picture"))]


def test_the_median_fit_file_is_short():
    assert (
        statistics.median(len(Path(each.source_file).read_text("utf-8").splitlines()) for each in registry.algorithms())
        <= 90
    )


@each_algorithm
def test_a_copy_imports_only_the_standard_library_numpy_and_public_names(algorithm):
    text = source_of_copy(algorithm.id, Path("mine.py"))
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for each in node.names:
                module = getattr(node, "module", each.name)
                if module.partition(".")[0] not in (*sys.stdlib_module_names, "numpy"):
                    assert module in PUBLIC and each.name in PUBLIC[module].__all__, f"{module}: {each.name}"
    names = [name for each in definitions_of(algorithm) for name in each.names]
    imports = [node for node in ast.parse(text).body if isinstance(node, ast.Import | ast.ImportFrom)]
    names += [each.asname or each.name for node in imports for each in node.names]
    assert len(names) == len(set(names)), "two of its modules give one name two meanings"
    # The HMM answers three questions and learns, with two kinds of emission.
    assert len(text.splitlines()) <= (430 if algorithm.id == "hmm" else 300) and max(map(len, text.splitlines())) <= 79


@each_algorithm
def test_an_exercise_explains_every_argument_and_works_an_example(algorithm):
    function, exercise = key_function_of(algorithm), algorithm.exercise
    assert list(exercise.arguments) == list(exercise.example) == list(inspect.signature(function).parameters)
    given = example_arguments(algorithm)
    for name, words in exercise.arguments.items():
        shape = words.partition(":")[0]
        assert np.ndim(given[name]) == (len(shape.rstrip(",)").split(",")) if shape.startswith("(") else 0), name
    first = function(**given)
    np.testing.assert_equal(given, example_arguments(algorithm))
    np.testing.assert_equal(function(**given), first)
    assert len(exercise.returns.splitlines()) == (len(first) if isinstance(first, tuple) else 1)
    assert "it returns" in source_of_copy(algorithm.id, Path("mine.py"), exercise=True)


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
