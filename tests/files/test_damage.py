"""Whatever is done to a saved file, it opens and can be used, or it is refused with its cause."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import playground
from playground import FileProblem
from playground.engine.scene import Scene
from playground.files.scenes import from_json, to_json
from playground.interaction.document import Document
from playground.library.sources import Opened, of_lesson

FILES = [
    *sorted((Path(__file__).parent / "saved").iterdir()),
    next(Path(playground.__file__).parent.glob("library/course/*-soft-margin.lesson")),
]
ODD = [
    None,
    [],
    {},
    "",
    "x",
    "1",
    "nan",
    0,
    -1,
    1.5,
    10**30,
    1e308,
    True,
    [[]],
    [None],
    [1],
    ["a", "b"],
    [1, 2, 3],
    [[1, 2], [3]],
    {"a": 1},
    "\ud800",
]
GONE = object()


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


def damaged(record, path, value):
    if not path:
        return None if value is GONE else value
    copy = record.copy()
    if len(path) == 1 and value is GONE:
        del copy[path[0]]
    else:
        copy[path[0]] = damaged(record[path[0]], path[1:], value)
    return copy


def opens_or_is_refused(text):
    try:
        document = from_json("mine", text, playground.dataset)
    except FileProblem as problem:
        assert "“mine”" in str(problem) and str(problem).endswith(".")
        return
    assert from_json("again", to_json(document), playground.dataset) == document
    assert Document(Opened(document) if isinstance(document, Scene) else of_lesson(document)).content.scene.panes


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
@settings(max_examples=150)
@given(st.data())
def test_any_value_may_be_replaced_or_left_out(file, data):
    record = json.loads(file.read_text("utf-8"))
    for _ in range(data.draw(st.integers(1, 2))):
        record = damaged(
            record, data.draw(st.sampled_from(list(places(record)))), data.draw(st.sampled_from([GONE, *ODD]))
        )
    opens_or_is_refused(json.dumps(record))


@given(st.sampled_from(FILES), st.integers(0, 2000), st.integers(0, 400), st.binary(max_size=3))
def test_any_bytes_may_be_cut_out_or_put_in(file, start, length, extra):
    content = file.read_bytes()
    opens_or_is_refused(content[:start] + extra + content[start + length :])


def test_an_empty_probe_is_refused_with_its_cause():
    record = json.loads(FILES[1].read_text("utf-8")) | {"probe": []}
    with pytest.raises(FileProblem, match="probe's point must be two numbers"):
        from_json("mine", json.dumps(record), playground.dataset)
