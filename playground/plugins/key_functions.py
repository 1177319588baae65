"""The function that a learner writes in an exercise: what they are told of it, and a check of what it returns."""

import importlib
import textwrap
from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

from playground.core import Algorithm
from playground.engine.compute.faults import CodeError
from playground.plugins.gathering import WIDTH, definitions_of


def key_function_of(algorithm: Algorithm) -> Any:
    """The built-in's own, which may be in shared code."""
    (module,) = (each.module for each in definitions_of(algorithm) if algorithm.key_function in each.names)
    return getattr(importlib.import_module(module), algorithm.key_function)


def example_arguments(algorithm: Algorithm) -> dict[str, Any]:
    assert algorithm.exercise
    return {
        name: np.array(each) if isinstance(each, list) else each for name, each in algorithm.exercise.example.items()
    }


def _as_typed(value: Any) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(_as_typed, value))
    if isinstance(value, np.ndarray | np.generic):
        return _as_typed(value.tolist())
    if isinstance(value, list):
        return f"[{', '.join(map(_as_typed, value))}]"
    return f"{value:z.4g}" if isinstance(value, float) else repr(value)


def instructions(algorithm: Algorithm) -> list[str]:
    """The shapes, and an example whose answer the built-in works out."""
    exercise, given = algorithm.exercise, example_arguments(algorithm)
    assert exercise
    lines = [
        *(f"{name} is {words}" for name, words in exercise.arguments.items()),
        *(f"{'and' if place else 'Return'} {words}" for place, words in enumerate(exercise.returns.splitlines())),
        "",
        "For example, with",
        *(f"  {name} = {_as_typed(value)}" for name, value in given.items()),
        f"it returns {_as_typed(key_function_of(algorithm)(**given))}",
    ]
    wrapped = (textwrap.wrap(line, WIDTH - 6, subsequent_indent="    ") or [""] for line in lines)
    return [f"    # {part}".rstrip() + "\n" for parts in wrapped for part in parts]


def _mismatch(mine: Any, right: Any, wanted: str) -> str:
    """What was returned and what is needed, unless they have the same form."""
    needed = wanted.partition(":")[0]
    if right is None or (mine is None and "None" in wanted):
        return ""
    if mine is None:
        return f"nothing, but needs {needed}"
    if np.shape(mine) != np.shape(right):
        here = f", here {np.shape(right)}" * bool(np.ndim(right) and needed != str(np.shape(right)))
        return f"{f'shape {np.shape(mine)}' if np.ndim(mine) else 'a single number'}, but needs {needed}{here}"
    kinds = np.asarray(mine).dtype.kind, np.asarray(right).dtype.kind
    return "decimals, but needs whole numbers" if kinds in (("f", "i"), ("f", "b")) and np.size(right) else ""


def _first_mismatch(mine: Any, right: Any, returns: list[str]) -> str:
    if not isinstance(right, tuple):
        return _mismatch(mine, right, returns[0]) if len(returns) == 1 else ""
    if mine is None and "None" in "".join(returns):
        return ""
    if not isinstance(mine, tuple | list) or len(mine) != len(right):
        needed = " and ".join(each.partition(":")[0] for each in returns)
        return f"{'nothing' if mine is None else 'something else'}, but needs {len(right)} results: {needed}"
    found = (_mismatch(*each) for each in zip(mine, right, returns, strict=True))
    return next((f"as its result {place} {words}" for place, words in enumerate(found, start=1) if words), "")


def with_shapes_checked(mine: Callable[..., Any], original: Algorithm) -> Callable[..., Any]:
    """A wrong shape would otherwise fail later, in a line that the learner never wrote."""
    assert original.exercise
    built_in, returns, passed = key_function_of(original), original.exercise.returns.splitlines(), set()

    @wraps(mine)
    def checked(*given: Any, **named: Any) -> Any:
        shapes = tuple(getattr(each, "shape", None) for each in (*given, *named.values()))
        right = None if shapes in passed else built_in(*given, **named)
        result = mine(*given, **named)
        if shapes not in passed and (words := _first_mismatch(result, right, returns)):
            brief = f"Your {original.key_function} returned the wrong shape."
            raise CodeError(f"{original.key_function} returned {words}.", mine.__code__.co_firstlineno, brief)
        passed.add(shapes)
        return np.array(result) if isinstance(result, list) else result

    return checked
