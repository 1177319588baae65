"""Finds the algorithms, so that no other code needs to name one."""

import importlib
import pkgutil
from functools import cache

from playground.core.algorithm import TASKS, Algorithm
from playground.core.errors import unknown


@cache
def _registered() -> dict[str, Algorithm]:
    found = {}
    for task in TASKS:
        package = importlib.import_module(f"playground.algorithms.{task}")
        for entry in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
            algorithm = importlib.import_module(entry.name).ALGORITHM
            found[algorithm.id] = algorithm
    return found


def algorithms() -> list[Algorithm]:
    """Every algorithm, by task and in course order."""
    return sorted(_registered().values(), key=lambda each: (TASKS.index(each.task), each.order, each.id))


def find(name: str) -> Algorithm:
    if name not in _registered():
        raise unknown("algorithm", name, (each.id for each in algorithms()))
    return _registered()[name]
