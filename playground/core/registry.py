"""Finds the algorithms, so that no other code needs to name one."""

import importlib
import pkgutil
from functools import cache
from weakref import WeakValueDictionary

from playground.core.algorithm import TASKS, Algorithm
from playground.core.errors import PlaygroundError, unknown

_added: WeakValueDictionary[str, Algorithm] = WeakValueDictionary()
_kept: dict[str, Algorithm] = {}


@cache
def _built_in() -> dict[str, Algorithm]:
    found = {}
    for task in TASKS:
        package = importlib.import_module(f"playground.algorithms.{task}")
        for entry in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
            algorithm = importlib.import_module(entry.name).ALGORITHM
            found[algorithm.id] = algorithm
    return found


def register(algorithm: Algorithm, while_in_use: bool = False) -> None:
    """Add an algorithm from outside the package. It replaces an earlier one of that id, but never a built-in one.

    With `while_in_use` it goes again with its last run, so that a script's loop over estimators leaves nothing behind.
    """
    if algorithm.id in _built_in():
        raise PlaygroundError(f"The id “{algorithm.id}” belongs to a built-in algorithm. Choose another.")
    if algorithm.task not in TASKS:
        raise unknown("task", algorithm.task, TASKS)
    _added[algorithm.id] = algorithm
    if not while_in_use:
        _kept[algorithm.id] = algorithm


def algorithms() -> list[Algorithm]:
    """Every algorithm, by task and in course order."""
    return sorted(
        [*_built_in().values(), *_added.values()], key=lambda each: (TASKS.index(each.task), each.order, each.id)
    )


def lookup(name: str) -> Algorithm | None:
    return _built_in().get(name) or _added.get(name)


def find(name: str) -> Algorithm:
    if found := lookup(name):
        return found
    raise unknown("algorithm", name, (each.id for each in algorithms()))
