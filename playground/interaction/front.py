"""What the interaction needs from the window or the page in front of it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol, TypeVar

from playground.draw.surface import Ruler
from playground.engine.run import Run

Result = TypeVar("Result")


class Cancelled(Exception):
    """The user did not want to wait."""


class Front(Protocol):
    @property
    def ruler(self) -> Ruler: ...

    @property
    def home(self) -> Path:
        """Where a learner's progress is kept."""

    @property
    def finished_runs(self) -> list[Run]:
        """The fits on screen, which need not be done again."""

    def later(self, milliseconds: float, action: Callable[[], object]) -> None: ...

    def wait_for(self, words: str, work: Callable[[], Result]) -> Result:
        """Does work that may be slow, saying so in these words. It may raise `Cancelled`."""

    def choice(self, question: str, answers: Sequence[str]) -> str | None:
        """None if the user cancels. The first answer is the default."""

    def file_to_save(self, title: str, stem: str, suffix: str) -> Path | None: ...
