"""What passes between the window and the child. Each side reads a handle in its own way."""

import io
import pickle
from collections.abc import Callable, Hashable
from typing import IO, Any, NamedTuple

RESULT, ERROR, PRINTED = "result", "error", "printed"


class Handle(NamedTuple):
    """Names an object that stays in the child."""

    key: Hashable
    methods: frozenset[str] = frozenset()
    values: frozenset[str] = frozenset()


class Settings(NamedTuple):
    """An instance of a plug-in's own `Params`, whose class only the child has."""

    plugin: int
    values: dict[str, Any]


def _reference(what: Handle | Settings) -> Any:
    """Stands in a pickle for whatever the reading side makes of it."""


def send(stream: IO[bytes], message: object, refer: Callable[[Any], Handle | Settings | None]) -> None:
    """`refer` gives a reference for each object that cannot go as it is."""

    class Writer(pickle.Pickler):
        def reducer_override(self, thing: Any) -> Any:
            return (_reference, (found,)) if (found := refer(thing)) else NotImplemented

    # Whole or not at all, or a failure would leave half a message in the pipe.
    Writer(buffer := io.BytesIO(), pickle.HIGHEST_PROTOCOL).dump(message)
    pickle.dump(buffer.getvalue(), stream)
    stream.flush()


def receive(stream: IO[bytes]) -> bytes:
    return pickle.load(stream)


def unpack(packed: bytes, resolve: Callable[[Any], Any]) -> Any:
    class Reader(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            return resolve if (module, name) == (__name__, "_reference") else super().find_class(module, name)

    return Reader(io.BytesIO(packed)).load()
