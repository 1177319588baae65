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
from playground.engine.compute.faults import CodeError
from playground.files.disk import read_text
from playground.plugins.old_copies import is_outdated, outdated, try_out

ENTRY_POINTS = "playground.algorithms"
FILES: dict[str, Path] = {}
"""The file of each algorithm that came from one, by its id."""


class Skipped(PlaygroundError):
    """A plug-in could not be loaded."""

    def __init__(self, path: Path, cause: CodeError) -> None:
        kind, colon, rest = cause.words.partition(":")
        placed = f"{kind} on line {cause.line}:{rest}" if cause.line and colon and kind.isidentifier() else cause.words
        super().__init__(f"The plug-in “{path.name}” was skipped. {placed.removesuffix('.')}.")
        self.cause = cause


def in_words(error: BaseException, path: Path) -> CodeError:
    """With the last line of the plug-in's file that it passed through."""
    if isinstance(error, Skipped | CodeError):
        return error.cause if isinstance(error, Skipped) else error
    kind = type(error).__name__
    if isinstance(error, SyntaxError) and error.filename == str(path):
        return CodeError(f"{kind}: {error.msg}", error.lineno)
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == str(path)]
    words = str(error) if isinstance(error, PlaygroundError) else f"{kind}: {str(error)[:400]}"
    words += ". Work on a copy of it, as in mu = mu.copy()." * words.endswith("is read-only")
    return CodeError(words, lines[-1] if lines else None, f"Your code raised {kind}.")


def _algorithm_in(found: Any) -> Algorithm:
    if not isinstance(algorithm := getattr(found, "ALGORITHM", found), Algorithm):
        raise PlaygroundError("It must define ALGORITHM = Algorithm(…).")
    checked(algorithm, with_defaults(algorithm, {}))
    return algorithm


def _admit(path: Path, load: Callable[[], Any]) -> Algorithm:
    try:
        registry.register(algorithm := _algorithm_in(load()))
    except (Exception, SystemExit) as error:
        raise Skipped(path, in_words(error, path)) from error
    return algorithm


def admit_file(path: Path, load: Callable[[], Algorithm]) -> Algorithm:
    FILES[(algorithm := _admit(path, load)).id] = path
    return algorithm


def code_in(path: Path) -> str:
    """It is also kept for the Code tab and for tracebacks, which must show the text that was run."""
    if path.suffix != ".py":
        raise PlaygroundError("A plug-in is a Python file, whose name ends in .py.")
    _keep_lines(path, text := read_text(path))
    return text


def _keep_lines(path: Path, text: str) -> None:
    linecache.cache[str(path)] = (len(text), None, text.splitlines(keepends=True), str(path))


def load_text(path: Path, text: str) -> Algorithm:
    """Runs it here. Python's own loader would miss an edit of the same length in the same second."""
    code, module = compile(text, path, "exec", dont_inherit=True), ModuleType(f"plugin_{path.stem}")
    _keep_lines(path, text)
    # Dataclasses look their module up by name.
    sys.modules[module.__name__], module.__file__ = module, str(path)
    try:
        exec(code, vars(module))
        algorithm = _algorithm_in(module)
        if is_outdated(text):
            try_out(algorithm)
    except Exception as error:
        if not is_outdated(text):
            raise
        raise outdated(text, in_words(error, path)) from error
    return algorithm


def load_file(path: Path) -> Algorithm:
    path = path.absolute()
    return admit_file(path, lambda: load_text(path, code_in(path)))


def problems_of(loads: Iterable[Callable[[], object]]) -> list[str]:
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
    return problems_of(partial(_admit, Path(entry.name), entry.load) for entry in entry_points(group=ENTRY_POINTS))


def load_all(files: Iterable[Path]) -> list[str]:
    return problems_of(partial(load_file, path) for path in files)
