"""Questions and answers. They are data, and never run code."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from playground.core import PlaygroundError
from playground.engine.ink import Position
from playground.engine.scene import Scene

KINDS = {
    "choose": "Choose",
    "number": "Give a number",
    "predict": "Predict on the canvas",
    "goal": "Reach a goal",
    "write": "Write an answer",
}
TARGETS = {"centres": "Click where the centres are", "points": "Pick the ringed points", "line": "Draw the line"}
MOMENTS = {"now": "at this step, which is hidden", "next": "at the next step", "end": "when the fit has ended"}
RELATIONS = {"<": "under", "<=": "at most", "=": "exactly", ">=": "at least", ">": "over"}
FREEDOMS = {"points": "the points", "seed": "the seed", "algorithm": "the algorithm", "threshold": "the threshold"}
"""What a question may let a learner change, beside parameters."""
MAX_OPTIONS, MAX_CONDITIONS, MAX_GUESS = 8, 4, 5000


@dataclass(frozen=True)
class Option:
    text: str
    feedback: str = ""
    right: bool = False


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
    target: str = "line"
    moment: str = "now"
    pass_mark: float = 0.7
    """The score at which a prediction is right."""
    conditions: tuple[Condition, ...] = ()
    allowed: tuple[str, ...] = ()
    """Parameters' names, and any of the freedoms."""
    solved: Scene | None = None
    """One that meets the goal."""

    @property
    def uses_model(self) -> bool:
        return self.kind in ("predict", "goal") or (self.kind == "number" and bool(self.fact))

    @property
    def freedoms(self) -> tuple[str, ...]:
        return self.allowed if self.uses_model and self.kind != "predict" else ()


def require_whole(question: Question) -> None:
    kind, options = question.kind, question.options
    for is_wrong, remedy in (
        (not question.prompt.strip(), "Write the question."),
        (len(options) > MAX_OPTIONS or (kind == "choose" and len(options) < 2), f"Give 2 to {MAX_OPTIONS} choices."),
        (kind == "choose" and not any(option.right for option in options), "Say which choice is right."),
        (kind == "number" and question.value is None and not question.fact, "Give the right number, or a figure."),
        (question.tolerance < 0, "A tolerance cannot be negative."),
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
    number: float | None = None
    guess: tuple[tuple[Position, ...], ...] = ()
    """Strokes. A click is a stroke of one place."""
    scene: Scene | None = None
    text: str = ""
    tries: int = 1
    saw_solution: bool = False
    is_unchecked: bool = False
    """It was typed or drawn, and left at that. It is marked all the same."""
    seemed_right: bool = False
    """For the gallery, which cannot refit every lesson. Marking never reads it."""


@dataclass(frozen=True)
class Sheet:
    """One learner's way through one lesson."""

    lesson: str
    """Its title."""
    name: str = ""
    answers: Mapping[str, Answer] = field(default_factory=dict)
    finished: bool = False
