"""A scene, as a part of a JSON file. docs/files.md describes the format."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from playground.core import Bounds, Dataset, PlaygroundError, registry
from playground.core.settings import checked
from playground.core.true_curves import TrueCurve
from playground.engine.automatic import may_be_automatic
from playground.engine.ink import Ink, Note, Stroke
from playground.engine.scene import CAMERA, MAX_PANES, Pane, Recipe, Scene, Viewport, require_window_size
from playground.files.migrations import scene_from
from playground.files.records import finite, texts, typed, whole_numbers
from playground.lessons.lesson import MAX_TEXT

_SWITCHES = (
    "hide_model", "disagreement", "resample", "stratify", "sealed", "show_names", "fractions", "hide_headline",
    "hide_equation",
)  # fmt: skip


def scene_record(scene: Scene) -> dict[str, Any]:
    data, view = scene.data, scene.viewport
    require_window_size(scene)
    return {
        "panes": [_pane_record(pane) for pane in scene.panes],
        "remembered": [_pane_record(pane) for pane in scene.remembered.values()],
        "seed": int(scene.seed),
        "test_share": scene.test_share,
        **{name: getattr(scene, name) for name in ("validation_share", "fold", "positive", "threshold")},
        "true_curve": scene.true_curve and vars(scene.true_curve),
        "view": view and {"bounds": [float(edge) for edge in view.bounds], "equal": bool(view.equal)},
        "step": scene.step,
        "probe": scene.probe,
        **{name: getattr(scene, name) for name in _SWITCHES},
        "ink": [vars(each) for each in scene.ink],
        **{name: getattr(scene, name) for name in ("enlarged", "camera", "table", "hands")},
        "axis_markup": scene.axis_markup,
        "ghost": scene.ghost and scene_record(scene.ghost),
        "data": {
            "recipe": scene.recipe and {"dataset": scene.recipe.dataset, "settings": dict(scene.recipe.settings)},
            "axes": data.axes,
            "scales": data.scales,
            "classes": data.classes,
            "names": data.names if data.name_by_id else None,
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
    more = {"automatic": sorted(pane.automatic), "layers": dict(pane.layers), "sweep": pane.sweep}
    return {"algorithm": pane.algorithm, "params": params, **more}


def read_scene(record: dict[str, Any], built_in: Callable[..., Dataset], version: int) -> Scene:
    curve, ghost, view = (typed(record, key, dict, None) for key in ("true_curve", "ghost", "view"))
    if not 1 <= len(typed(record, "panes", list)) <= MAX_PANES:
        raise PlaygroundError(f"A scene has 1 to {MAX_PANES} panes, not {len(record['panes'])}.")
    scene = Scene(
        _data(typed(record, "data", dict), built_in),
        tuple(_pane(pane) for pane in typed(record, "panes", list)),
        typed(record, "seed", int, 0),
        typed(record, "test_share", int | float, 0.0),
        {pane.algorithm: pane for pane in map(_pane, typed(record, "remembered", list, []))},
        step=typed(record, "step", int, None),
        probe=typed(record, "probe", list, None),
        ink=tuple(map(_ink, typed(record, "ink", list, []))),
        enlarged=typed(record, "enlarged", str, ""),
        camera=typed(record, "camera", list, CAMERA),
        table=typed(record, "table", str, ""),
        hands=tuple(min(max(each, 0), 99_999) for each in whole_numbers(record, "hands", [])),
        axis_markup=_axis_markup(record),
        validation_share=finite(record, "validation_share", 0.0),
        fold=typed(record, "fold", int, None),
        positive=typed(record, "positive", str, ""),
        threshold=finite(record, "threshold", None),
        true_curve=None if curve is None else TrueCurve(typed(curve, "name", str), finite(curve, "sigma")),
        recipe=_recipe(record["data"]),
        ghost=read_scene(ghost | {"ghost": None}, built_in, version) if ghost else None,
        **{name: typed(record, name, bool, False) for name in _SWITCHES},
    )
    if view is not None:
        bounds = Bounds(*map(float, typed(view, "bounds", list)))
        scene = replace(scene, viewport=Viewport(bounds, typed(view, "equal", bool, True)))
    return scene_from(version, scene)


def _ink(record: Any) -> Ink:
    pen = typed(record, "pen", int, 0)
    if (text := typed(record, "text", str, None)) is not None:
        return Note(text, typed(record, "at", list), typed(record, "points_to", list, None), pen)
    return Stroke(typed(record, "path", list), typed(record, "arrow", bool, False), pen)


def _axis_markup(record: dict[str, Any]) -> tuple[str, str]:
    if len(names := texts(record, "axis_markup", ["", ""])) != 2 or max(map(len, names)) > MAX_TEXT:
        raise ValueError("“axis_markup” must be two short texts")
    return names[0], names[1]


def _recipe(data: dict[str, Any]) -> Recipe | None:
    given = data if "dataset" in data else typed(data, "recipe", dict, None)
    return Recipe(typed(given, "dataset", str), typed(given, "settings", dict, {})) if given else None


def _data(record: dict[str, Any], built_in: Callable[..., Dataset]) -> Dataset:
    if "dataset" in record:
        data = built_in(typed(record, "dataset", str), **typed(record, "settings", dict, {}))
        for x, y, label in typed(record, "add", list, []):
            data = data.added([[x, y]], label)
        return data.changed(axes=texts(record, "axes", list(data.axes)))
    points = typed(record, "points", list)
    labels = whole_numbers(record, "labels", [-1] * len(points))
    ids = whole_numbers(record, "ids", list(range(len(points))))
    if len(set(ids)) < len(ids) or not all(0 <= each < 2**53 for each in ids):
        raise ValueError("the ids are not distinct numbers from 0 up")
    return Dataset.indexed(
        points,
        np.array(labels, dtype=int),
        texts(record, "classes", []),
        texts(record, "axes", ["x", "y"]),
        ids,
        scales=typed(record, "scales", list, [None, None]),
        names=texts(record, "names", []) or None,
    )


def _pane(record: Any) -> Pane:
    name, params = typed(record, "algorithm", str), typed(record, "params", dict, {})
    layers = typed(record, "layers", dict, {})
    # The settings of an algorithm that is not installed are kept as they are, for when it is.
    algorithm = registry.lookup(name)
    pane = Pane(name, params, {layer: typed(layers, layer, bool) for layer in layers}, typed(record, "sweep", str, ""))
    # Before version 3 a file did not say who chose a value, so all of its values count as set.
    automatic = frozenset(texts(record, "automatic", []))
    if algorithm is None:
        return replace(pane, automatic=automatic)
    params = checked(algorithm, params)
    automatic &= {name for name in params if params[name] is not None and may_be_automatic(algorithm, name)}
    return replace(pane, params=params, automatic=automatic).with_layers(algorithm, {})
