"""A plug-in's `print`, which the window can show beside its code."""

import io
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeAlias

Printed: TypeAlias = deque[str]
KEPT, LONGEST = 200, 2000
_target = ContextVar[Printed | None]("printed", default=None)


def new_log() -> Printed:
    return deque(maxlen=KEPT)


@contextmanager
def printing_to(log: Printed | None) -> Iterator[None]:
    """On this thread alone. With None, it goes to the terminal."""
    token = _target.set(log)
    try:
        yield
    finally:
        _target.reset(token)


def plugin_print(*values: object, **options: Any) -> None:
    if (log := _target.get()) is None or options.get("file"):
        print(*values, **options)
    else:
        options["file"] = text = io.StringIO()
        print(*values, **options)
        log.append(text.getvalue()[:LONGEST])
