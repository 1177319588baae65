"""A learner's answers as JSON: the file that is handed in, and the progress that is kept between runs."""

import json
from pathlib import Path
from typing import Any, NoReturn

from playground.core.errors import FileProblem
from playground.engine.ink import position
from playground.files.disk import read_bytes, write_text
from playground.files.records import VERSION, finite, parsed, reading, typed, version_of
from playground.files.scenes import read_scene, scene_record
from playground.lessons.questions import MAX_GUESS, Answer, Sheet

ANSWERS_FORMAT, ANSWERS_SUFFIX = "model-playground-answers", ".answers"


def write_answers(path: Path, sheet: Sheet) -> None:
    answers = {
        key: vars(answer) | {"scene": answer.scene and scene_record(answer.scene)}
        for key, answer in sheet.answers.items()
    }
    record = {"format": ANSWERS_FORMAT, "version": VERSION, **vars(sheet), "answers": answers}
    write_text(path, json.dumps(record, allow_nan=False) + "\n")


def read_answers(path: Path) -> Sheet:
    with reading(path.name):
        if (record := parsed(read_bytes(path))).get("format") != ANSWERS_FORMAT:
            raise FileProblem(f"“{path.name}” is not an answers file. Those come from Teach ▸ Recap and hand in.")
        version = version_of(path.name, record)
        answers = {key: _answer(each, version) for key, each in typed(record, "answers", dict).items()}
        name, finished = typed(record, "name", str, ""), typed(record, "finished", bool, False)
        return Sheet(typed(record, "lesson", str), name, answers, finished)


def _no_dataset(name: str, **_: Any) -> NoReturn:
    raise ValueError("a scene does not list its points")


def _answer(record: Any, version: int) -> Answer:
    strokes, scene = typed(record, "guess", list, []), typed(record, "scene", dict, None)
    if not all(strokes) or sum(map(len, strokes)) > MAX_GUESS:
        raise ValueError(f"a guess has an empty stroke, or more than {MAX_GUESS:,} places")
    return Answer(
        typed(record, "choice", int, None),
        finite(record, "number", None),
        tuple(tuple(position(place, "A guess's place") for place in stroke) for stroke in strokes),
        scene and read_scene(scene, _no_dataset, version),
        typed(record, "text", str, ""),
        min(max(typed(record, "tries", int, 1), 0), 1_000_000),
        *(typed(record, key, bool, False) for key in ("saw_solution", "is_unchecked", "seemed_right")),
    )
