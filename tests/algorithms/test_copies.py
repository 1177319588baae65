import re

import numpy as np
import pytest

import playground
from playground.cli import main
from playground.core import registry
from playground.engine.compose import SampleGrid
from playground.engine.compute.run_cache import RunCache
from playground.library.sources import of_example
from playground.plugins import loading
from playground.plugins.copies import source_of_copy
from playground.plugins.exercises import compare
from playground.plugins.key_functions import key_function_of

BUILT_IN = [each for each in registry.algorithms() if registry.is_built_in(each.id)]
every_algorithm = pytest.mark.parametrize("original", BUILT_IN, ids=lambda each: each.id)
# It spoils whatever the key function returns, a little.
SPOILER = """
def spoilt(value):
    import dataclasses
    if isinstance(value, (tuple, list)):
        return type(value)(map(spoilt, value))
    if dataclasses.is_dataclass(value):
        return dataclasses.replace(value, **{k: spoilt(v) for k, v in vars(value).items()})
    if np.asarray(value).dtype.kind == "f":
        return value * (1 - 0.2 * np.arange(1, np.size(value) + 1).reshape(np.shape(value)) / max(np.size(value), 1))
    return value
right = KEY
KEY = lambda *given, **named: spoilt(right(*given, **named))
"""
EDITS = {
    "kmedoids": ("def medoid(", "def medoid(X, members, *_): return members.argmax()\ndef right("),
    "dbscan": ("<= ", "<= 0.5 * "),
    "tree": ("argmax", "argmin"),
}


@pytest.fixture
def loaded(tmp_path):
    def load(original, edit=lambda text: text, exercise=False):
        (file := tmp_path / "mine.py").write_text(edit(source_of_copy(original.id, file, exercise)), "utf-8")
        return playground.load_plugin(file)

    return load


def picture(scene):
    (cache := RunCache()).open(scene)
    cache.finish()
    return cache.frame([SampleGrid(scene.shown_viewport.bounds, cell=40)]).panes[0]


@every_algorithm
def test_a_copy_gives_the_built_ins_steps_and_picture(original, loaded):
    copy, scene = loaded(original), of_example(original).scene
    assert compare(copy).parting is None and copy.fast.fit is copy.fast.field is None
    mine, theirs = picture(scene.with_pane(0, algorithm=copy.id)), picture(scene)
    assert not mine.problem and (mine.caption, mine.probe_answer) == (theirs.caption, theirs.probe_answer)
    assert [fact.value for fact in mine.main_facts] == [fact.value for fact in theirs.main_facts]


@every_algorithm
def test_an_edit_to_the_key_function_gives_another_answer(original, loaded):
    def edit(text):
        if original.id in EDITS:
            return text.replace(*EDITS[original.id])
        return text.replace("# This makes the file", SPOILER.replace("KEY", original.key_function) + "#")

    parted = compare(loaded(original, edit))
    assert re.search(r"yours first differs at step \d+: ", parted.words) and len(parted.parting.panes) == 2


@every_algorithm
def test_an_exercise_keeps_the_docstring_and_stops_at_the_blank(original, loaded):
    exercise = loaded(original, exercise=True)
    blank = exercise.fit.__globals__[original.key_function]
    assert blank.__doc__ == key_function_of(original).__doc__
    with pytest.raises(NotImplementedError) as raised:
        compare(exercise)
    error = loading.in_words(raised.value, loading.FILES[exercise.id])
    assert error.line > blank.__wrapped__.__code__.co_firstlineno and original.key_function in error.words


def test_the_command_writes_a_plug_in_whose_median_is_a_median_and_never_overwrites_work(tmp_path, capsys):
    file, blank = tmp_path / "medians.py", tmp_path / "blank.py"
    assert main(["copy", "kmeans", "-o", str(file)]) == 0
    file.write_text(file.read_text("utf-8").replace("X[c == j].mean(axis=0)", "np.median(X[c == j], axis=0)"), "utf-8")
    data = playground.dataset("outliers")
    run = playground.fit(playground.load_plugin(file), data, k=1)
    assert run.algorithm.id == "my-medians" and run.model.mu[0] == pytest.approx(np.median(data.points, axis=0))
    assert main(["copy", "kmeans", "-o", str(file)]) == 2 and "np.median" in file.read_text("utf-8")
    assert main(["copy", "kmeans", "--exercise", "-o", str(blank)]) == 0
    assert main(["check", str(blank)]) == 1 and "NotImplementedError: Write move." in capsys.readouterr().out
