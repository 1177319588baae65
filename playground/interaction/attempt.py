"""What is on screen of one question."""

import re
from dataclasses import dataclass

from numpy.random import Generator

from playground.core import Array
from playground.engine.ink import Position
from playground.lessons.cells import Cells
from playground.lessons.judging import Verdict
from playground.lessons.questions import Answer, Question

Guess = tuple[tuple[Position, ...], ...]
_ABOUT_THE_OTHERS = re.compile(r"(?i)\W*(all|none|both|neither)( of (the above|these|them))?\W*$|.*\babove\W*$")


@dataclass
class Attempt:
    guess: Guess = ()
    choice: int | None = None
    truth: Array | None = None
    verdict: Verdict | None = None
    shows_hint: bool = False
    solution: Answer | None = None
    cells: Cells | None = None
    checked: str = ""
    """The cells as they were last checked."""
    order: tuple[int, ...] = ()
    """Of the choices."""
    cursor: Position | None = None
    """Where the keys would put the next part of a guess."""


def shuffled(question: Question, rng: Generator) -> tuple[int, ...]:
    """A choice such as "None of the above" stays last."""
    order = rng.permutation(len(question.options)).tolist()
    return tuple(sorted(order, key=lambda at: at + 1 if _ABOUT_THE_OTHERS.match(question.options[at].text) else 0))
