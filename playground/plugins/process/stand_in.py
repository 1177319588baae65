"""The algorithm that the window holds in place of a plug-in's own."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import field, make_dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from playground.core import Algorithm, Array, Drawing, FastPath, View, Worked, registry
from playground.core.parameters import Parameter
from playground.engine.compute.faults import Halted
from playground.plugins import loading
from playground.plugins.process import connection, tasks
from playground.plugins.process.connection import Plugin, Remote, ask

_numbers = itertools.count()


class InChild:
    """The host and the picture of one plug-in."""

    def __init__(self, plugin: Plugin, algorithm: Remote) -> None:
        self._ask, self._algorithm = partial(ask, plugin), algorithm

    def through(self, function: Any, *arguments: Any) -> Iterator[Any]:
        """What a generator in the child yields."""
        steps, is_last = self._ask(tasks.begin, function, *arguments), False
        while not is_last:
            batch, is_last = self._ask(tasks.next_batch, steps)
            yield from batch or [None]

    def steps_of(self, function: Callable[..., Iterator[Any]], *arguments: Any) -> Iterator[Any]:
        return self.through(function, self._algorithm, *arguments)

    def halt(self) -> Halted:
        return connection.halt()

    def caption(self, *arguments: Any) -> str:
        return self._ask(tasks.of_picture, self._algorithm, "caption", *arguments)

    def summary(self, *arguments: Any) -> dict[str, Any]:
        return self._ask(tasks.of_picture, self._algorithm, "summary", *arguments)

    def draw(self, model: Any, view: View) -> Drawing:
        return self._shown("draw", view)

    def probe(self, model: Any, at: Array, view: View) -> Drawing:
        return self._shown("probe", view, at)

    def working(self, model: Any, view: View) -> Worked:
        return self._shown("working", view)

    def _shown(self, name: str, view: View, *at: Array) -> Iterator[Any]:
        parts: dict[str, Any] = {"memory": view.remember(self, partial(self._ask, tasks.new_memory)), "field_of": None}
        return iter(self._ask(tasks.drawing, self._algorithm, name, replace(view, **parts), *at))


def _params(plugin: Plugin, parameters: dict[str, Parameter]) -> type:
    parts = [
        (name, Any, field(default=each.default, metadata={"parameter": each})) for name, each in parameters.items()
    ]
    return make_dataclass("Params", parts, frozen=True, namespace={"_of_plugin": plugin.number})


def _stand_in(plugin: Plugin) -> Algorithm:
    parts = ask(plugin, None, plugin.text)
    host = InChild(plugin, parts.pop("itself"))
    if "parameters" in parts:
        parts["params"] = _params(plugin, parts.pop("parameters"))
    if "layers" in parts:
        parts["layers"] = [
            replace(each, study=each.study and partial(host.through, each.study)) for each in parts["layers"]
        ]
    parts |= {"fast": FastPath(field=parts.pop("field")), "check": lambda data, params: None}
    parts |= {"fit": partial(host.steps_of, tasks.fitting), "picture": host, "host": host}
    original = registry.lookup(parts.get("copied_from", ""))
    return replace(original, **parts) if original else Algorithm(**parts)


def load_file(path: Path) -> Algorithm:
    """As `loading.load_file`, but none of the file's code runs in this process."""
    path = path.absolute()
    return loading.admit_file(path, lambda: _stand_in(Plugin(next(_numbers), path, loading.code_in(path))))


def load_all(files: Iterable[Path]) -> list[str]:
    return loading.problems_of(partial(load_file, path) for path in files)
