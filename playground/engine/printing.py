"""What a plug-in prints, which the window can show beside its code."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeAlias

Printed: TypeAlias = deque[str]
KEPT, LONGEST = 400, 2000
_target = ContextVar[Printed | None]("printed", default=None)


def new_log() -> Printed:
    return deque(maxlen=KEPT)


@contextmanager
def printing_to(log: Printed | None) -> Iterator[None]:
    """On this thread alone. With None, it is dropped."""
    token = _target.set(log)
    try:
        yield
    finally:
        _target.reset(token)


def pass_on(text: str) -> None:
    if (log := _target.get()) is not None:
        log.append(text)
