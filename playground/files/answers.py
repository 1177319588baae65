"""A learner's answers as JSON: the file that is handed in, and the progress that is kept between runs."""

import json
from pathlib import Path
from typing import Any, NoReturn

from playground.core.errors import FileProblem
from playground.engine.ink import position
from playground.files.disk import read_bytes, write_text
from playground.files.records import VERSION, finite, parsed, reading, typed, version_of
from playground.files.scene_records import read_scene, scene_record
from playground.files.scenes import LESSON_FORMAT
from playground.lessons.questions import MAX_GUESS, Answer, Sheet

ANSWERS_FORMAT, ANSWERS_SUFFIX = "model-playground-answers", ".answers"
_FLAGS = ("saw_solution", "is_unchecked", "seemed_right")


def write_answers(path: Path, sheet: Sheet) -> None:
    write_text(path, answers_json(sheet) + "\n")


def answers_json(sheet: Sheet) -> str:
    answers = {
        key: vars(answer) | {"scene": answer.scene and scene_record(answer.scene)}
        for key, answer in sheet.answers.items()
    }
    record = {"format": ANSWERS_FORMAT, "version": VERSION, **vars(sheet), "answers": answers}
    return json.dumps(record, allow_nan=False)


def read_answers(path: Path) -> Sheet:
    return parse_answers(path.name, read_bytes(path))


def parse_answers(source: str, content: bytes) -> Sheet:
    """It goes by the content, whatever the file has been named."""
    with reading(source):
        is_ours = b"model-playground-" in content.replace(b"\0", b"")
        if (kind := (record := parsed(content) if is_ours else {}).get("format")) != ANSWERS_FORMAT:
            what = "the lesson itself, and holds no answers" if kind == LESSON_FORMAT else "not an answers file"
            raise FileProblem(f"“{source}” is {what}. Answers are saved from Teach ▸ Recap and hand in.")
        version = version_of(source, record)
        answers = {key: _answer(each, version) for key, each in typed(record, "answers", dict).items()}
        about = {key: typed(record, key, str, "") for key in ("name", "lesson_id", "student_id", "handout", "saved")}
        finished = typed(record, "finished", bool, False)
        return Sheet(typed(record, "lesson", str), answers=answers, finished=finished, **about)


def _no_dataset(name: str, **_: Any) -> NoReturn:
    raise ValueError("a scene does not list its points")


def _answer(record: Any, version: int) -> Answer:
    strokes, scene = typed(record, "guess", list, []), typed(record, "scene", dict, None)
    if not all(strokes) or sum(map(len, strokes)) > MAX_GUESS:
        raise ValueError(f"a guess has an empty stroke, or more than {MAX_GUESS:,} places")
    tries, (saw, unchecked, right) = typed(record, "tries", int, 1), (typed(record, key, bool, False) for key in _FLAGS)
    return Answer(
        typed(record, "choice", int, None),
        finite(record, "number", None),
        tuple(tuple(position(place, "A guess's place") for place in stroke) for stroke in strokes),
        scene and read_scene(scene, _no_dataset, version),
        typed(record, "text", str, ""),
        min(max(tries, 0), 1_000_000),
        saw,
        unchecked,
        right,
        missed=typed(record, "missed", bool, saw or tries > 1 or (tries == 1 and not (right or unchecked))),
        choice_id=typed(record, "choice_id", str, ""),
        version={part: str(code) for part, code in typed(record, "version", dict, {}).items()},
    )
