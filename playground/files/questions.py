"""A question, as a part of a lesson's JSON."""

import zlib
from collections.abc import Callable, Collection
from dataclasses import asdict, replace
from typing import Any

from playground.engine.scene import Scene
from playground.files.records import finite, one_of, texts, typed
from playground.lessons.questions import KINDS, MOMENTS, RELATIONS, TARGETS, Condition, Option, Question, require_whole


def question_record(question: Question, scene_record: Callable[[Scene], object]) -> dict[str, Any]:
    return asdict(replace(question, solved=None)) | {"solved": question.solved and scene_record(question.solved)}


def read_question(record: Any, solved_scene: Callable[[dict[str, Any]], Scene], taken: Collection[str]) -> Question:
    """One that was written by hand, with no id, is known by its prompt."""
    prompt, solved = typed(record, "prompt", str), typed(record, "solved", dict, None)
    key = typed(record, "id", str, "") or f"{zlib.crc32(prompt.encode(errors='replace')):08x}"
    while key in taken:
        key += "+"
    question = Question(
        key,
        one_of(record, "kind", KINDS),
        prompt,
        options=tuple(
            Option(typed(each, "text", str), typed(each, "feedback", str, ""), typed(each, "right", bool, False))
            for each in typed(record, "options", list, [])
        ),
        value=finite(record, "value", None),
        tolerance=finite(record, "tolerance", 0.0),
        pass_mark=finite(record, "pass_mark", Question.pass_mark),
        target=one_of(record, "target", TARGETS, Question.target),
        moment=one_of(record, "moment", MOMENTS, Question.moment),
        conditions=tuple(
            Condition(typed(each, "fact", str), one_of(each, "relation", RELATIONS), finite(each, "value"))
            for each in typed(record, "conditions", list, [])
        ),
        allowed=tuple(texts(record, "allowed", [])),
        solved=None if solved is None else solved_scene(solved),
        **{name: typed(record, name, str, "") for name in ("hint", "solution", "fact")},
    )
    require_whole(question)
    return question
