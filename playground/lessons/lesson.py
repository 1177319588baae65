"""A lesson is a list of scenes with words."""

from dataclasses import dataclass, replace
from typing import Any

from playground.engine.scene import Scene
from playground.lessons.questions import Question

MAX_STAGES, MAX_TEXT = 100, 10_000
TOOL_IDS = ("add", "spray", "select", "erase", "probe", "pen", "arrow", "note", "pointer", "pan")


@dataclass(frozen=True)
class Stage:
    words: str
    scene: Scene
    title: str = ""
    notes: str = ""
    """For the speaker alone. Like the title and the words, they are markup."""
    controls: tuple[str, ...] | None = None
    """The parameters to present as large controls. None is the algorithm's main ones."""
    scores: tuple[str, ...] | None = None
    """The ids of the facts to present. None is the algorithm's main ones."""
    tool: str = ""
    """The one that its words call for."""
    keep_axes: bool = False
    """It takes the view of the stage before."""
    ghost: bool = False
    """It shows that stage's model, faintly."""
    carry_on: bool = False
    """What the user did there to the points and the settings holds here too, unless this stage changes them itself."""
    question: Question | None = None

    @property
    def is_judged(self) -> bool:
        """Its question is about its own model, so everyone starts from the same scene."""
        return bool(self.question and self.question.uses_model)


@dataclass(frozen=True)
class Lesson:
    title: str
    stages: tuple[Stage, ...]
    recap: str = ""
    """What to remember, shown at the end."""
    aim: str = ""
    """What one will be able to do."""
    chapter: str = ""
    is_students_copy: bool = False
    """The builder does not open it, as that would show the right answers."""

    @property
    def questions(self) -> list[Question]:
        return [stage.question for stage in self.stages if stage.question]

    def for_students(self) -> "Lesson":
        """Without the solutions and the speaker's notes."""
        stages = (
            replace(stage, notes="", question=stage.question and replace(stage.question, solution="", solved=None))
            for stage in self.stages
        )
        return replace(self, stages=tuple(stages), is_students_copy=True)

    def with_stage(self, index: int, **changes: Any) -> "Lesson":
        stages = (*self.stages[:index], replace(self.stages[index], **changes), *self.stages[index + 1 :])
        return replace(self, stages=stages)
