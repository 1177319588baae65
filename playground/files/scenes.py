"""Scenes and lessons as versioned JSON. docs/files.md describes the format."""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from playground.core import Bounds, Dataset, PlaygroundError, registry
from playground.core.errors import FileProblem, unknown
from playground.core.settings import checked
from playground.engine.ink import Ink, Note, Stroke
from playground.engine.markup import escaped
from playground.engine.scene import Pane, Scene, Viewport
from playground.files.disk import MAX_BYTES, write_text
from playground.lessons.lesson import MAX_STAGES, MAX_TEXT, TOOL_IDS, Lesson, Stage

SCENE_FORMAT, LESSON_FORMAT, VERSION = "model-playground-scene", "model-playground-lesson", 2
SCENE_SUFFIX, LESSON_SUFFIX = ".playground", ".lesson"
_SWITCHES = ("hide_model", "disagreement", "resample")


def to_json(document: Scene | Lesson) -> str:
    if isinstance(document, Scene):
        record = {"format": SCENE_FORMAT, "version": VERSION, **_scene_record(document)}
    else:
        stages = [vars(stage) | {"scene": _scene_record(stage.scene)} for stage in document.stages]
        record = {"format": LESSON_FORMAT, "version": VERSION, "title": document.title, "stages": stages}
    return json.dumps(record, allow_nan=False)


def write_document(path: Path, document: Scene | Lesson) -> None:
    text = to_json(document)
    if len(text) > MAX_BYTES:
        raise FileProblem("This would be larger than the 100 MB that can be opened again. Use fewer stages or points.")
    write_text(path, text + "\n")


def _scene_record(scene: Scene) -> dict[str, Any]:
    data, view = scene.data, scene.viewport
    return {
        "panes": [_pane_record(pane) for pane in scene.panes],
        "remembered": [_pane_record(pane) for pane in scene.remembered.values()],
        "seed": int(scene.seed),
        "test_share": scene.test_share,
        "view": view and {"bounds": [float(edge) for edge in view.bounds], "equal": bool(view.equal)},
        "step": scene.step,
        "probe": scene.probe,
        **{name: getattr(scene, name) for name in _SWITCHES},
        "ink": [vars(each) for each in scene.ink],
        "enlarged": scene.enlarged,
        "axis_markup": scene.axis_markup,
        "ghost": scene.ghost and _scene_record(scene.ghost),
        "data": {
            "axes": data.axes,
            "scales": data.scales,
            "classes": data.classes,
            **{name: getattr(data, name).tolist() for name in ("points", "labels", "ids")},
        },
    }


def _is_plain(value: object) -> bool:
    """An estimator's setting may be any object, which a file can no more hold than the estimator itself."""
    try:
        return bool(json.dumps(value, allow_nan=False))
    except (TypeError, ValueError):
        return False


def _pane_record(pane: Pane) -> dict[str, Any]:
    params = {name: value for name, value in pane.params.items() if _is_plain(value)}
    return {"algorithm": pane.algorithm, "params": params, "layers": dict(pane.layers), "sweep": pane.sweep}


def from_json(source: str, text: str | bytes, built_in: Callable[..., Dataset]) -> Scene | Lesson:
    """`built_in(name, **settings)` makes the datasets that a file names and does not list."""
    try:
        record = json.loads(text, parse_constant=_refuse_constant)
        kind = record.get("format") if isinstance(record, dict) else None
        if kind not in (SCENE_FORMAT, LESSON_FORMAT):
            raise FileProblem(f"“{source}” is JSON, but not a scene or a lesson. To bring in data, save it as CSV.")
        version = _typed(record, "version", int)
        if version > VERSION:
            raise FileProblem(
                f"“{source}” was saved by a newer Model Playground (format {version}; this one reads up to {VERSION}). "
                "Update the playground to open it."
            )
        return _scene(record, built_in) if kind == SCENE_FORMAT else _lesson(record, built_in, version)
    except FileProblem:
        raise
    except PlaygroundError as error:
        raise FileProblem(f"“{source}” cannot be opened. {error}") from error
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise FileProblem(f"“{source}” is damaged: {error}. Open another copy of it.") from error


def _refuse_constant(name: str) -> None:
    raise ValueError(f"it holds {name} in place of a number")


def _typed(record: Any, key: str, kind: Any, *default: Any) -> Any:
    if not isinstance(record, dict):
        raise ValueError(f"an object with “{key}” was expected")
    if record.get(key) is None:
        if not default:
            raise ValueError(f"“{key}” is missing")
        return default[0]
    if not isinstance(record[key], kind) or (isinstance(record[key], bool) and kind is not bool):
        raise ValueError(f"“{key}” is of the wrong kind")
    return record[key]


def _lesson(record: dict[str, Any], built_in: Callable[..., Dataset], version: int) -> Lesson:
    stages, carried = [], dict[str, Any]()
    if not 1 <= len(_typed(record, "stages", list)) <= MAX_STAGES:
        raise PlaygroundError(f"A lesson has 1 to {MAX_STAGES} stages.")
    for stage in record["stages"]:
        given = _typed(stage, "scene", dict)
        stages.append(_stage(stage, _scene(carried | given, built_in), version))
        carried |= {key: given[key] for key in ("data", "panes", "view", "seed", "test_share") if key in given}
    return Lesson(_markup(_typed(record, "title", str), version), tuple(stages))


def _markup(text: str, version: int) -> str:
    """Version 1 had no markup, so all of its text stays as it was typed."""
    return escaped(text) if version < 2 else text


def _stage(record: dict[str, Any], scene: Scene, version: int) -> Stage:
    parts: dict[str, Any] = {key: _markup(_typed(record, key, str, ""), version) for key in ("words", "title", "notes")}
    parts |= {key: tuple(_texts(record, key, [])) for key in ("controls", "scores") if record.get(key) is not None}
    parts |= {key: _typed(record, key, bool, False) for key in ("keep_axes", "ghost", "carry_on")}
    if (tool := _typed(record, "tool", str, "")) not in ("", *TOOL_IDS):
        raise unknown("tool", tool, TOOL_IDS)
    return Stage(scene=scene, tool=tool, **parts)


def _scene(record: dict[str, Any], built_in: Callable[..., Dataset]) -> Scene:
    scene = Scene(
        _data(_typed(record, "data", dict), built_in),
        tuple(_pane(pane) for pane in _typed(record, "panes", list)),
        _typed(record, "seed", int, 0),
        _typed(record, "test_share", int | float, 0.0),
        {pane.algorithm: pane for pane in map(_pane, _typed(record, "remembered", list, []))},
        step=_typed(record, "step", int, None),
        probe=_typed(record, "probe", list, None),
        ink=tuple(map(_ink, _typed(record, "ink", list, []))),
        enlarged=_typed(record, "enlarged", str, ""),
        axis_markup=_axis_markup(record),
        ghost=((ghost := _typed(record, "ghost", dict, None)) and _scene(ghost | {"ghost": None}, built_in)) or None,
        **{name: _typed(record, name, bool, False) for name in _SWITCHES},
    )
    if (view := _typed(record, "view", dict, None)) is None:
        return scene
    return replace(
        scene, viewport=Viewport(Bounds(*map(float, _typed(view, "bounds", list))), _typed(view, "equal", bool, True))
    )


def _ink(record: Any) -> Ink:
    if (text := _typed(record, "text", str, None)) is not None:
        return Note(text, _typed(record, "at", list), _typed(record, "points_to", list, None))
    return Stroke(_typed(record, "path", list), _typed(record, "arrow", bool, False))


def _axis_markup(record: dict[str, Any]) -> tuple[str, str]:
    if len(texts := _texts(record, "axis_markup", ["", ""])) != 2 or max(map(len, texts)) > MAX_TEXT:
        raise ValueError("“axis_markup” must be two short texts")
    return texts[0], texts[1]


def _data(record: dict[str, Any], built_in: Callable[..., Dataset]) -> Dataset:
    if "dataset" in record:
        data = built_in(_typed(record, "dataset", str), **_typed(record, "settings", dict, {}))
        for x, y, label in _typed(record, "add", list, []):
            data = data.added([[x, y]], label)
        return data.changed(axes=_texts(record, "axes", list(data.axes)))
    points = _typed(record, "points", list)
    labels = _whole_numbers(record, "labels", [-1] * len(points))
    ids = _whole_numbers(record, "ids", list(range(len(points))))
    if len(set(ids)) < len(ids) or not all(0 <= each < 2**53 for each in ids):
        raise ValueError("the ids are not distinct numbers from 0 up")
    return Dataset.indexed(
        points,
        np.array(labels, dtype=int),
        _texts(record, "classes", []),
        _texts(record, "axes", ["x", "y"]),
        ids,
        scales=_typed(record, "scales", list, [None, None]),
    )


def _texts(record: dict[str, Any], key: str, default: list[str]) -> list[str]:
    texts = _typed(record, key, list, default)
    if not all(isinstance(text, str) for text in texts):
        raise ValueError(f"“{key}” must be a list of texts")
    return texts


def _whole_numbers(record: dict[str, Any], key: str, default: list[int]) -> list[int]:
    values = _typed(record, key, list, default)
    if not all(type(value) is int for value in values):
        raise ValueError(f"“{key}” must be a list of whole numbers")
    return values


def _pane(record: Any) -> Pane:
    name, params = _typed(record, "algorithm", str), _typed(record, "params", dict, {})
    layers = _typed(record, "layers", dict, {})
    # The settings of an algorithm that is not installed are kept as they are, for when it is.
    algorithm = registry.lookup(name)
    pane = Pane(
        name, params, {layer: _typed(layers, layer, bool) for layer in layers}, _typed(record, "sweep", str, "")
    )
    return replace(pane, params=checked(algorithm, params)).with_layers(algorithm, {}) if algorithm else pane
