"""Loads algorithms from outside the package: from a file that the user names, or from an entry point."""

import linecache
import sys
import traceback
from collections.abc import Callable, Iterable
from functools import cache, partial
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

from playground.core import Algorithm, PlaygroundError, registry
from playground.core.settings import checked, with_defaults
from playground.engine.printing import plugin_print
from playground.files.disk import read_text

ENTRY_POINTS = "playground.algorithms"
FILES: dict[str, Path] = {}
"""The file of each algorithm that came from one, by its id."""


def where_and_what(error: BaseException, path: Path) -> tuple[int | None, str]:
    """The last line of a plug-in's file that an error passed through, and the error in words."""
    error = error.__cause__ or error if isinstance(error, PlaygroundError) else error
    if isinstance(error, SyntaxError) and error.filename == str(path):
        return error.lineno, f"{type(error).__name__}: {error.msg}"
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == str(path)]
    words = str(error) if isinstance(error, PlaygroundError) else f"{type(error).__name__}: {str(error)[:400]}"
    return lines[-1] if lines else None, words


def _admit(path: Path, load: Callable[[], Any]) -> Algorithm:
    try:
        found = load()
        algorithm = getattr(found, "ALGORITHM", found)
        if not isinstance(algorithm, Algorithm):
            raise PlaygroundError("It must define ALGORITHM = Algorithm(…).")
        checked(algorithm, with_defaults(algorithm, {}))
        registry.register(algorithm)
    except (Exception, SystemExit) as error:
        line, cause = where_and_what(error, path)
        if not isinstance(error, PlaygroundError):
            cause = f"{cause.replace(':', f' on line {line}:', 1) if line else cause}."
        raise PlaygroundError(f"The plug-in “{path.name}” was skipped. {cause}") from error
    return algorithm


def load_file(path: Path) -> Algorithm:
    path = path.absolute()

    def run() -> Any:
        if path.suffix != ".py":
            raise PlaygroundError("A plug-in is a Python file, whose name ends in .py.")
        # Python's own loader would take its cached code for an edit of the same length in the same second.
        code = compile(text := read_text(path), path, "exec", dont_inherit=True)
        linecache.cache[str(path)] = (len(text), None, text.splitlines(keepends=True), str(path))
        module = ModuleType(f"playground_plugin_{path.stem}")
        # Dataclasses look their module up by name.
        sys.modules[module.__name__] = module
        vars(module).update(__file__=str(path), print=plugin_print)
        exec(code, vars(module))
        return module

    FILES[(algorithm := _admit(path, run)).id] = path
    return algorithm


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
    return _problems(partial(_admit, Path(entry.name), entry.load) for entry in entry_points(group=ENTRY_POINTS))


def load_all(files: Iterable[Path]) -> list[str]:
    return load_installed() + _problems(partial(load_file, path) for path in files)
