"""A lesson, as a part of a JSON file."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from playground.core import Dataset, PlaygroundError
from playground.engine import pane_edits
from playground.engine.automatic import settle
from playground.engine.house_style import HouseStyle
from playground.engine.scene import Scene
from playground.files.migrations import handout_from, text_from
from playground.files.questions import question_record, read_question
from playground.files.records import finite, one_of, texts, typed
from playground.files.scene_records import read_scene, scene_record
from playground.lessons.derivation import MAX_LINES, Line
from playground.lessons.lesson import ASSIGNMENT, MAX_STAGES, PRACTICE, TOOL_IDS, Lesson, Stage

_CARRIED = (
    "data",
    "panes",
    "view",
    "seed",
    "test_share",
    "validation_share",
    "stratify",
    "sealed",
    "positive",
    "true_curve",
    "show_names",
    "camera",
    "fractions",
)


def lesson_record(lesson: Lesson) -> dict[str, Any]:
    return vars(lesson) | {
        "house": lesson.house and vars(lesson.house),
        "stages": list(map(_stage_record, lesson.stages)),
    }


def _stage_record(stage: Stage) -> dict[str, Any]:
    question, lines = (
        stage.question and question_record(stage.question, scene_record),
        list(map(vars, stage.derivation)),
    )
    return vars(stage) | {"scene": scene_record(stage.scene), "question": question, "derivation": lines}


def read_lesson(record: dict[str, Any], built_in: Callable[..., Dataset], version: int) -> Lesson:
    stages, carried = list[Stage](), dict[str, Any]()
    if not 1 <= len(typed(record, "stages", list)) <= MAX_STAGES:
        raise PlaygroundError(f"A lesson has 1 to {MAX_STAGES} stages.")
    handout = one_of(record, "handout", (PRACTICE, ASSIGNMENT, ""), handout_from(record))
    for stage in record["stages"]:
        given = typed(stage, "scene", dict)
        stages.append(_stage(stage, read_scene(carried | given, built_in, version), version))
        carried |= {key: given[key] for key in _CARRIED if key in given}
        if (asked := typed(stage, "question", dict, None)) is not None:
            taken = [each.question.id for each in stages if each.question]
            question = read_question(
                asked, partial(_solved, carried, built_in, version), taken, handout != ASSIGNMENT, version < 3
            )
            stages[-1] = replace(stages[-1], question=question)
    more = {key: typed(record, key, str, "") for key in ("recap", "aim", "chapter")}
    title = text_from(version, typed(record, "title", str))
    house = read_house_style(given) if (given := typed(record, "house", dict, None)) else None
    return Lesson(title, tuple(stages), **more, handout=handout, id=typed(record, "id", str, ""), house=house)


def read_house_style(record: Any) -> HouseStyle:
    lists = {key: tuple(typed(record, key, list, [])) for key in ("colours", "pens", "limits")}
    return HouseStyle(marker_size=finite(record, "marker_size", 1.0), letter=typed(record, "letter", str, ""), **lists)


def _solved(stage: dict[str, Any], built_in: Callable[..., Dataset], version: int, given: dict[str, Any]) -> Scene:
    """It needs to hold only what differs from its stage. `params` stands for changes to the first pane's."""
    scene = read_scene(stage | given, built_in, version)
    return pane_edits.with_values(settle(scene), 0, changes) if (changes := typed(given, "params", dict, {})) else scene


def _stage(record: dict[str, Any], scene: Scene, version: int) -> Stage:
    parts: dict[str, Any] = {
        key: text_from(version, typed(record, key, str, "")) for key in ("words", "title", "notes")
    }
    parts |= {key: tuple(texts(record, key, [])) for key in ("controls", "scores") if record.get(key) is not None}
    parts |= {key: typed(record, key, bool, False) for key in ("keep_axes", "ghost", "carry_on", "shows_working")}
    parts["derivation"] = tuple(map(_line, typed(record, "derivation", list, [])))
    if len(parts["derivation"]) > MAX_LINES:
        raise PlaygroundError(f"A derivation has up to {MAX_LINES} lines.")
    return Stage(scene=scene, tool=one_of(record, "tool", TOOL_IDS, ""), **parts)


def _line(record: Any) -> Line:
    math, why = (typed(record, key, str, "") for key in ("math", "why"))
    if (step := typed(record, "step", int, None)) is not None and step < 0:
        raise PlaygroundError(f"A step is a whole number from 0 up, not {step}.")
    return Line(math, why, tuple(texts(record, "lights", [])), step)
