"""Keeps what an algorithm raises from reaching further than its own pane."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from playground.core import PlaygroundError
from playground.engine.printing import Printed, printing_to


class CodeError(Exception):
    """Something that went wrong in a user's code, already put into words."""

    def __init__(self, words: str, line: int | None = None, brief: str = "") -> None:
        super().__init__(words, line, brief)
        self.words, self.line, self.brief = words, line, brief or words

    def __str__(self) -> str:
        return self.words

    @property
    def placed(self) -> str:
        return f"Line {self.line}: " * bool(self.line) + self.words


class Halted(CodeError):
    """The process that ran it has been ended, or has ended itself."""


class Fault(PlaygroundError):
    """An algorithm raised something that was not meant for the user. The exception is its `__cause__`."""

    def __init__(self, name: str, cause: BaseException) -> None:
        what = f"{type(cause).__name__}: " * (not isinstance(cause, CodeError)) + str(cause)[:200].rstrip(".")
        sentence = f"{what}." if isinstance(cause, Halted) else f"{name} ran into a fault ({what})."
        super().__init__(f"{sentence} Your points are safe.")
        self.__cause__ = cause


@dataclass
class Outcome:
    problem: PlaygroundError | None = None

    @property
    def fault(self) -> BaseException | None:
        return self.problem.__cause__ if isinstance(self.problem, Fault) else None


@contextmanager
def contained(name: str, printed: Printed | None) -> Iterator[Outcome]:
    """Whatever the algorithm of that name raises in the block becomes the outcome's problem."""
    outcome = Outcome()
    try:
        with printing_to(printed):
            yield outcome
    except PlaygroundError as problem:
        outcome.problem = problem
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        outcome.problem = Fault(name, error)
