"""Gathers an algorithm's `fit.py`, and the shared code that it calls, into one text that stands alone."""

import ast
import importlib
import inspect
import sys
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from playground.core import Algorithm

SHARED = "playground.algorithms."
WIDTH = 79


class Import(NamedTuple):
    module: str
    name: str
    """Empty where the module itself is imported."""
    alias: str


@dataclass(frozen=True, eq=False)
class Definition:
    """A statement at the top of a module, with the comments above it."""

    module: str
    node: ast.stmt
    text: str

    @property
    def names(self) -> list[str]:
        if isinstance(self.node, ast.FunctionDef | ast.ClassDef):
            return [self.node.name]
        return [each.id for each in ast.walk(self.node) if isinstance(each, ast.Name) and type(each.ctx) is ast.Store]


class Module(NamedTuple):
    docstring: str
    imports: dict[str, Import]
    definitions: list[Definition]


@cache
def _read(name: str) -> Module:
    lines = inspect.getsource(importlib.import_module(name)).splitlines(keepends=True)
    first, *rest = ast.parse("".join(lines)).body
    module, end = Module("".join(lines[: first.end_lineno]), {}, []), first.end_lineno
    for node in rest:
        text, end = "".join(lines[end : node.end_lineno]).lstrip("\n"), node.end_lineno
        if isinstance(node, ast.Import | ast.ImportFrom):
            for each in node.names:
                source = (node.module or "", each.name) if isinstance(node, ast.ImportFrom) else (each.name, "")
                module.imports[each.asname or each.name] = Import(*source, each.asname or "")
        elif isinstance(node, ast.Expr):  # the docstring of a constant
            above = module.definitions.pop()
            module.definitions.append(Definition(name, above.node, above.text + text))
        else:
            module.definitions.append(Definition(name, node, text))
    return module


def _names_in(node: ast.AST, at_once: bool) -> Iterator[str]:
    """With `at_once`, only those that must exist when the statement is run: none in a body or an annotation."""
    if isinstance(node, ast.Name):
        yield node.id
    later = {"annotation", "returns", *["body"] * isinstance(node, ast.FunctionDef | ast.Lambda)}
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and not (at_once and field in later):
                yield from _names_in(child, at_once)


def _origin(module: str, name: str) -> Definition | Import | None:
    if found := _read(module).imports.get(name):
        return _origin(found.module, found.name) if found.module.startswith(SHARED) and name != "Params" else found
    return next((each for each in _read(module).definitions if name in each.names), None)


def _used_by(definition: Definition, at_once: bool = False) -> list[Definition | Import]:
    names = dict.fromkeys(_names_in(definition.node, at_once))
    return [found for name in names if name != "Params" and (found := _origin(definition.module, name))]


def definitions_of(algorithm: Algorithm) -> list[Definition]:
    """Those of its `fit.py` come first, and then the shared ones, module by module."""
    found = list(_read(algorithm.fit.__module__).definitions)
    for definition in found:
        found += [each for each in _used_by(definition) if isinstance(each, Definition) and each not in found]
    modules = list(dict.fromkeys(each.module for each in found))
    return sorted(found, key=lambda each: (modules.index(each.module), each.node.lineno))


def _in_running_order(definitions: list[Definition]) -> list[Definition]:
    """Constants go to the top, and a base class or the like goes before whatever needs it."""
    ordered: list[Definition] = []

    def place(definition: Definition) -> None:
        for needed in _used_by(definition, at_once=True):
            if isinstance(needed, Definition) and needed is not definition and needed not in ordered:
                place(needed)
        if definition not in ordered:
            ordered.append(definition)

    for each in sorted(definitions, key=_is_block):
        place(each)
    return ordered


def _is_block(definition: Definition) -> bool:
    return isinstance(definition.node, ast.FunctionDef | ast.ClassDef)


def _import_lines(imports: Iterable[Import]) -> str:
    """The standard library, then NumPy, then the playground."""
    groups, names = [list[str]() for _ in range(3)], dict[tuple[bool, str], list[str]]()
    for module, name, alias in sorted(set(imports)):
        names.setdefault((bool(name), module), []).append(f"{name or module}{f' as {alias}' * bool(alias)}")
    for (is_from, module), listed in sorted(names.items()):
        start, text, package = f"from {module} " * is_from + "import ", ", ".join(listed), module.partition(".")[0]
        if len(start + text) > WIDTH:
            text = f"(\n{textwrap.indent(textwrap.fill(text + ',', WIDTH - 4), '    ')}\n)"
        groups[(package not in sys.stdlib_module_names) + (package == "playground")].append(f"{start}{text}\n")
    return "\n".join("".join(group) for group in groups if group)


def _params(algorithm: Algorithm) -> str:
    lines = ['class Params:\n    """What the side panel sets. The values come from there."""\n']
    for name, parameter in algorithm.parameters.items():
        kind = algorithm.params.__dataclass_fields__[name].type  # type: ignore[attr-defined]
        kind = kind.__name__ if kind in (int, float, str, bool) else "Array" if "ndarray" in str(kind) else kind
        options = ", ".join(f'"{option}"' for option in getattr(parameter, "options", ()))
        lines.append(textwrap.shorten(f"{name}: {kind} # {options or parameter.label}", WIDTH - 5, placeholder=" …"))
    return "\n    ".join(lines).replace(" # ", "  # ") + "\n"


def gathered(algorithm: Algorithm) -> str:
    definitions = _in_running_order(definitions_of(algorithm))
    imports = [each for definition in definitions for each in _used_by(definition) if isinstance(each, Import)]
    text = (
        f"{_read(algorithm.fit.__module__).docstring}\nfrom __future__ import annotations\n\n{_import_lines(imports)}"
    )
    for before, definition in zip([None, *definitions], definitions, strict=False):
        is_close = before and not _is_block(before) and not _is_block(definition)
        text += "" if is_close else "\n" * (1 + (_is_block(definition) or bool(before)))
        text += definition.text
    return f"{text}\n\n{_params(algorithm)}"
