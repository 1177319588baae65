"""Questions and answers. They are data, and never run code."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from playground.core import PlaygroundError
from playground.engine.ink import Position
from playground.engine.scene import Scene

KINDS = {
    "choose": "Choose",
    "number": "Give a number",
    "cells": "Fill in a table",
    "predict": "Predict on the canvas",
    "goal": "Reach a goal",
    "write": "Write an answer",
}
TARGETS = {"centres": "Click where the centres are", "points": "Pick the ringed points", "line": "Draw the line"}
MOMENTS = {"now": "at this step, which is hidden", "next": "at the next step", "end": "when the fit has ended"}
RELATIONS = {"<": "under", "<=": "at most", "=": "exactly", ">=": "at least", ">": "over"}
FREEDOMS = {"points": "the points", "seed": "the seed", "algorithm": "the algorithm", "threshold": "the threshold"}
"""What a question may let a learner change, beside parameters."""
MAX_OPTIONS, MAX_CONDITIONS, MAX_GUESS, MAX_WEIGHT = 8, 4, 5000, 1000
UNNAMED_FACT = "?"
"""In an assignment, it stands for the figure that a number is checked against."""


def digest(text: str, length: int = 10) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:length]


@dataclass(frozen=True)
class Option:
    text: str
    feedback: str = ""
    right: bool = False
    id: str = ""
    """It lasts when the choice is moved or reworded. At first it comes from the words."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "id", self.id or digest(self.text))


@dataclass(frozen=True)
class Condition:
    fact: str
    relation: str
    value: float


@dataclass(frozen=True)
class Question:
    """Its texts are markup. It keeps the parts of other kinds, so that an author can try one kind after another."""

    id: str
    """Answers are filed under it, so that stages can be reordered and reworded after work has been set."""
    kind: str
    prompt: str
    hint: str = ""
    solution: str = ""
    options: tuple[Option, ...] = ()
    value: float | None = None
    """The right number, unless it is that of a `fact` of the model."""
    fact: str = ""
    tolerance: float = 0.0
    is_share: bool = False
    """The author gave the `value` as a percentage."""
    target: str = "line"
    moment: str = "now"
    table: str = ""
    """The id of the one to fill in."""
    columns: tuple[str, ...] = ()
    """The headings of those that are left blank. With none, all are that the table does not give."""
    pass_mark: float = 0.7
    """The score at which a prediction is right."""
    conditions: tuple[Condition, ...] = ()
    allowed: tuple[str, ...] = ()
    """Parameters' names, and any of the freedoms."""
    solved: Scene | None = None
    """One that meets the goal."""
    weight: float = 1.0
    """The marks for a right answer."""
    varies: bool = False
    """Each student gets other points, and so does a second try."""
    may_step: bool = False
    """The timeline may go on before a choice or a number is given, since that is how the answer is to be found."""

    @property
    def uses_model(self) -> bool:
        return self.kind in ("predict", "goal", "cells") or (self.kind == "number" and bool(self.fact))

    @property
    def holds_timeline(self) -> bool:
        """Later steps could give its answer away."""
        return self.kind in ("predict", "cells") or (self.kind in ("choose", "number") and not self.may_step)

    @property
    def freedoms(self) -> tuple[str, ...]:
        return self.allowed if self.uses_model and self.kind in ("goal", "number") else ()

    @property
    def may_vary(self) -> bool:
        """A right choice or a fixed number would not follow the points."""
        return self.uses_model or self.kind == "write"

    def without_key(self) -> "Question":
        """Only what is asked. The parts that it keeps for other kinds go too."""
        is_choice, is_number = self.kind == "choose", self.kind == "number"
        return replace(
            self,
            options=tuple(Option(each.text, id=each.id) for each in self.options if is_choice),
            conditions=self.conditions if self.kind == "goal" else (),
            fact=UNNAMED_FACT if is_number and self.fact else "",
            value=None, tolerance=0.0, is_share=False, solution="", solved=None,
        )  # fmt: skip


def require_whole(question: Question, has_key: bool = True) -> None:
    kind, options = question.kind, question.options
    for is_wrong, remedy in (
        (not question.prompt.strip(), "Write the question."),
        (len(options) > MAX_OPTIONS or (kind == "choose" and len(options) < 2), f"Give 2 to {MAX_OPTIONS} choices."),
        (has_key and kind == "choose" and not any(option.right for option in options), "Say which choice is right."),
        (
            has_key and kind == "number" and question.value is None and not question.fact,
            "Give the right number, or a figure.",
        ),
        (kind == "cells" and not question.table, "Choose the table to fill in."),
        (question.tolerance < 0, "A tolerance cannot be negative."),
        (not 0 <= question.weight <= MAX_WEIGHT, f"A question is worth 0 to {MAX_WEIGHT:,} marks."),
        (
            question.varies and not question.may_vary,
            "Only a question about the model, or an essay, can vary its points.",
        ),
        (not 0 < question.pass_mark <= 1, "A pass mark is over 0, and at most 100%."),
        (
            len(question.conditions) > MAX_CONDITIONS or (kind == "goal" and not question.conditions),
            f"Choose a figure for the goal, or up to {MAX_CONDITIONS}.",
        ),
    ):
        if is_wrong:
            raise PlaygroundError(remedy)


@dataclass(frozen=True)
class Answer:
    choice: int | None = None
    """Its place among the choices at the time."""
    number: float | None = None
    guess: tuple[tuple[Position, ...], ...] = ()
    """Strokes. A click is a stroke of one place."""
    scene: Scene | None = None
    text: str = ""
    """An essay, a number as it was typed, or a table's blank cells, with tabs between those of a row."""
    tries: int = 1
    saw_solution: bool = False
    is_unchecked: bool = False
    """It was typed or drawn, and left at that. It is marked all the same."""
    seemed_right: bool = False
    """For the gallery, which cannot refit every lesson. It never earns a mark."""
    missed: bool = False
    """A wrong answer, or the solution, came before any right one."""
    choice_id: str = ""
    version: Mapping[str, str] = field(default_factory=dict)
    """Digests of what was asked. An answer from version 2 of the format has none."""

    @property
    def is_given(self) -> bool:
        return bool(self.choice is not None or self.number is not None or self.guess or self.scene or self.text.strip())

    def place_among(self, options: tuple[Option, ...]) -> int | None:
        """Of its choice, if that is still there."""
        if self.choice_id:
            return next((place for place, option in enumerate(options) if option.id == self.choice_id), None)
        return self.choice if self.choice in range(len(options)) else None


@dataclass(frozen=True)
class Sheet:
    """One learner's way through one lesson."""

    lesson: str
    """Its title."""
    name: str = ""
    answers: Mapping[str, Answer] = field(default_factory=dict)
    finished: bool = False
    lesson_id: str = ""
    student_id: str = ""
    handout: str = ""
    """The kind of copy that it was done on."""
    saved: str = ""
    """When it was handed in, as ISO 8601 in UTC."""
