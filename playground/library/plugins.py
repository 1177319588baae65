"""Loads algorithms from outside the package: from a file that the user names, or from an entry point."""

import importlib.util
import sys
import traceback
from collections.abc import Callable, Iterable
from functools import cache, partial
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from playground.core import Algorithm, PlaygroundError, registry
from playground.core.settings import checked, with_defaults

ENTRY_POINTS = "playground.algorithms"


def _admit(source: str, load: Callable[[], Any]) -> Algorithm:
    try:
        found = load()
        algorithm = getattr(found, "ALGORITHM", found)
        if not isinstance(algorithm, Algorithm):
            raise PlaygroundError("It must define ALGORITHM = Algorithm(…).")
        checked(algorithm, with_defaults(algorithm, {}))
        registry.register(algorithm)
    except (Exception, SystemExit) as error:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if Path(frame.filename).name == source
        ]
        cause = (
            str(error)
            if isinstance(error, PlaygroundError)
            else f"{type(error).__name__}{f' on line {lines[-1]}' if lines else ''}: {error}."
        )
        raise PlaygroundError(f"The plug-in “{source}” was skipped. {cause}") from error
    return algorithm


def load_file(path: Path) -> Algorithm:
    def run() -> Any:
        spec = importlib.util.spec_from_file_location(f"playground_plugin_{path.stem}", path.absolute())
        if spec is None or spec.loader is None:
            raise PlaygroundError("A plug-in is a Python file, whose name ends in .py.")
        # Dataclasses look their module up by name.
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module

    return _admit(path.name, run)


def _problems(loads: Iterable[Callable[[], object]]) -> list[str]:
    problems = []
    for load in loads:
        try:
            load()
        except PlaygroundError as error:
            problems.append(str(error))
    return problems


@cache
def load_installed() -> list[str]:
    """Returns a sentence for each plug-in that was skipped."""
    return _problems(partial(_admit, entry.name, entry.load) for entry in entry_points(group=ENTRY_POINTS))


def load_all(files: Iterable[Path]) -> list[str]:
    return load_installed() + _problems(partial(load_file, path) for path in files)
