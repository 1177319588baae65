"""The text of the Code tab: an algorithm's file, and under it the helpers that belong with it or were asked for."""

import inspect
import linecache
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from playground.core import Algorithm
from playground.engine.compute.code_lines import Line, is_shared_code

PACKAGE = Path(__file__).parents[1]


class Definition(NamedTuple):
    path: str
    first: int
    length: int
    names: Mapping[str, Any]
    """What the names in it stand for."""


def _definition(thing: object) -> Definition | None:
    if not (inspect.isfunction(thing := inspect.unwrap(thing)) or inspect.isclass(thing)):  # type: ignore[arg-type]
        return None
    try:
        lines, first = inspect.getsourcelines(thing)
    except (OSError, TypeError):
        return None
    names = getattr(thing, "__globals__", None) or vars(inspect.getmodule(thing))
    return Definition(inspect.getfile(thing), first, len(lines), names)


class Listing:
    def __init__(self, algorithm: Algorithm | None) -> None:
        self.path = algorithm.source_file if algorithm else ""
        self._lines: list[str] = []
        self._origins: list[tuple[Line, Mapping[str, Any]]] = []
        names = getattr(algorithm.fit, "__globals__", {}) if algorithm and not algorithm.source else {}
        self._append(Definition(self.path, 1, len(linecache.getlines(self.path)), names))
        # The list grows as it is read, so what the family's code calls in turn comes too.
        for row, line in enumerate(self._lines):
            for name in re.findall(r"[\w.]+", line.partition("#")[0]) if " import " not in line else ():
                if (helper := self.helper(row, name)) and is_shared_code(helper.path):
                    self.include(helper)

    @property
    def text(self) -> str:
        return "".join(self._lines)

    def rows_of(self, lines: Iterable[Line]) -> list[int]:
        wanted = set(lines)
        return [row for row, (origin, _) in enumerate(self._origins) if origin in wanted]

    def helper(self, row: int, dotted: str) -> Definition | None:
        """What a name in a row stands for, if that is the playground's own code or this file's."""
        if row >= len(self._origins):
            return None
        first, *rest = dotted.split(".")
        thing = self._origins[row][1].get(first)
        for name in rest:
            thing = getattr(thing, name, None) if inspect.ismodule(thing) or inspect.isclass(thing) else None
        module = str(getattr(thing, "__module__", ""))
        found = _definition(thing) if module.startswith("playground") else None
        return found if found and (found.path == self.path or PACKAGE in Path(found.path).parents) else None

    def include(self, helper: Definition) -> bool:
        """Returns whether it was missing."""
        if self.rows_of([(helper.path, helper.first)]):
            return False
        same_file = self._origins[-1][0][0] == helper.path
        heading = [] if same_file else [f"# ── {Path(helper.path).relative_to(PACKAGE).as_posix()} ──\n", "\n"]
        for line in ("\n", "\n", *heading):
            self._lines.append(line)
            self._origins.append((("", 0), {}))
        self._append(helper)
        return True

    def _append(self, part: Definition) -> None:
        for number in range(part.first, part.first + part.length):
            self._lines.append(linecache.getline(part.path, number))
            self._origins.append(((part.path, number), part.names))
