"""Editable copies of the built-in algorithms: `fit.py` as a plug-in that keeps the built-in's form and picture."""

import ast
import builtins
import importlib.util
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any

from playground.core import Algorithm, FastPath, PlaygroundError, registry
from playground.plugins.gathering import SHARED, definitions_of, gathered
from playground.plugins.key_functions import instructions, with_shapes_checked

_FOOTER = """

# This makes the file a plug-in, with the built-in's form and picture.
from playground import copy_of

ALGORITHM = copy_of(
    "{original}", globals(), id="{id}"{more}
)
"""


def _original(name: str) -> Algorithm:
    algorithm = registry.find(name)
    if not registry.is_built_in(name):
        raise PlaygroundError(f"“{name}” is a plug-in already, so edit its own file.")
    return algorithm


def id_for(path: Path) -> str:
    return "my-" + (re.sub(r"\W+|_", "-", path.stem.lower()).strip("-").removeprefix("my-") or "copy")


def source_of_copy(name: str, path: Path, exercise: bool = False) -> str:
    """In an exercise, the key function has only its docstring and what it must do."""
    algorithm = _original(name)
    lines = (text := gathered(algorithm)).splitlines(keepends=True)
    if exercise:
        key = next(node for node in ast.parse(text).body if getattr(node, "name", "") == algorithm.key_function)
        assert isinstance(key, ast.FunctionDef)
        blank = f'    raise NotImplementedError("Write {key.name}.")\n'
        lines[key.body[0].end_lineno : key.end_lineno] = [*instructions(algorithm), blank]
    return "".join(lines) + _FOOTER.format(original=name, id=id_for(path), more=", exercise=True" * exercise)


def _picture_over(algorithm: Algorithm, names: Mapping[str, Any]) -> Any:
    """The picture's modules are loaded again round the copy, so that what they draw comes from its functions."""
    copied, loaded = definitions_of(algorithm), dict[str, ModuleType]()

    def load(name: str) -> ModuleType:
        if name not in loaded:
            spec = importlib.util.find_spec(name)
            assert spec and spec.loader
            loaded[name] = importlib.util.module_from_spec(spec)
            vars(loaded[name])["__builtins__"] = vars(builtins) | {"__import__": redirected}
            spec.loader.exec_module(loaded[name])
            # A helper that the copy has renamed is still there for the picture.
            own = {each for definition in copied if definition.module == name for each in definition.names}
            vars(loaded[name]).update({each: names[each] for each in own & names.keys()})
        return loaded[name]

    def redirected(name: str, scope: Any = None, local: Any = None, parts: Sequence[str] = (), level: int = 0) -> Any:
        is_package = name.startswith(SHARED) and hasattr(importlib.import_module(name), "__path__")
        is_own = name.startswith(SHARED) and parts and not (is_package or name.endswith((".fast", ".params")))
        return load(name) if is_own else __import__(name, scope, local, parts, level)

    return load(algorithm.picture.__name__)  # type: ignore[attr-defined]


def copy_of(original: str, names: dict[str, Any], *, id: str, exercise: bool = False) -> Algorithm:
    """The built-in algorithm, with the `fit` that is among `names`. It takes no fast path.

    Layers that fit the built-in again, such as the elbow, are left out: they would say nothing about the copy.
    """
    algorithm = _original(original)
    if not callable(names.get("fit")):
        raise PlaygroundError("It must define fit(data, params, rng).")
    if exercise and callable(names.get(algorithm.key_function)):
        names[algorithm.key_function] = with_shapes_checked(names[algorithm.key_function], algorithm)
    return replace(
        algorithm,
        id=id,
        name=f"{algorithm.name} ({'written by you' if exercise else 'your copy'})",
        fit=names["fit"],
        picture=_picture_over(algorithm, names),
        fast=FastPath(),
        layers=[layer for layer in algorithm.layers if not layer.study],
        copied_from=original,
        key_function=algorithm.key_function if exercise else "",
    )
