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


def read_question(
    record: Any, solved_scene: Callable[[dict[str, Any]], Scene], taken: Collection[str], has_key: bool, is_old: bool
) -> Question:
    """One that was written by hand, with no id, is known by its prompt. An old one never held the timeline."""
    prompt, solved = typed(record, "prompt", str), typed(record, "solved", dict, None)
    key = typed(record, "id", str, "") or f"{zlib.crc32(prompt.encode(errors='replace')):08x}"
    while key in taken:
        key += "+"
    question = Question(
        key,
        one_of(record, "kind", KINDS),
        prompt,
        options=_options(typed(record, "options", list, [])),
        weight=finite(record, "weight", Question.weight),
        **{name: typed(record, name, bool, False) for name in ("is_share", "varies")},
        may_step=typed(record, "may_step", bool, is_old),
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
        **{name: typed(record, name, str, "") for name in ("hint", "solution", "fact", "table")},
        columns=tuple(texts(record, "columns", [])),
    )
    require_whole(question, has_key)
    return question


def _options(records: list[Any]) -> tuple[Option, ...]:
    options: list[Option] = []
    for each in records:
        text, feedback = typed(each, "text", str), typed(each, "feedback", str, "")
        option = Option(text, feedback, typed(each, "right", bool, False), typed(each, "id", str, ""))
        is_taken = any(other.id == option.id for other in options)
        options.append(replace(option, id=f"{option.id}+{len(options)}") if is_taken else option)
    return tuple(options)
