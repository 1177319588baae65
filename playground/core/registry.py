"""Finds the algorithms, so that no other code needs to name one."""

import importlib
import pkgutil
from functools import cache
from weakref import WeakValueDictionary

from playground.core.algorithm import Algorithm
from playground.core.errors import PlaygroundError, unknown
from playground.core.tasks import TASKS

OWN = "own:"
"""How the id of a user's estimator begins."""

_added: WeakValueDictionary[str, Algorithm] = WeakValueDictionary()
_kept: dict[str, Algorithm] = {}


@cache
def _built_in() -> dict[str, str]:
    """Modules by id. A folder is named after its algorithm, so that only those in use need be loaded."""
    packages = [importlib.import_module(f"playground.algorithms.{task}") for task in TASKS]
    return {
        entry.name.replace("_", "-"): f"{package.__name__}.{entry.name}"
        for package in packages
        for entry in pkgutil.iter_modules(package.__path__)
    }


@cache
def _loaded(name: str) -> Algorithm:
    return importlib.import_module(_built_in()[name]).ALGORITHM


def register(algorithm: Algorithm, while_in_use: bool = False) -> None:
    """Add an algorithm from outside the package. It replaces an earlier one of that id, but never a built-in one.

    With `while_in_use` it goes again with its last run, so that a script's loop over estimators leaves nothing behind.
    """
    if algorithm.id in _built_in():
        raise PlaygroundError(f"The id “{algorithm.id}” belongs to a built-in algorithm. Choose another.")
    _added[algorithm.id] = algorithm
    if not while_in_use:
        _kept[algorithm.id] = algorithm


def algorithms() -> list[Algorithm]:
    """Every algorithm, by task and in course order."""
    return sorted(
        [*map(_loaded, _built_in()), *_added.values()], key=lambda each: (TASKS.index(each.task), each.order, each.id)
    )


def is_built_in(name: str) -> bool:
    return name in _built_in()


def lookup(name: str) -> Algorithm | None:
    return _loaded(name) if name in _built_in() else _added.get(name)


def find(name: str) -> Algorithm:
    if found := lookup(name):
        return found
    raise unknown("algorithm", name, (each.id for each in algorithms()))
