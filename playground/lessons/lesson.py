"""A lesson is a list of scenes with words."""

from dataclasses import dataclass, replace
from typing import Any

from playground.core import PlaygroundError
from playground.engine.house_style import HouseStyle
from playground.engine.scene import Scene
from playground.lessons.derivation import Line
from playground.lessons.questions import Question, digest

MAX_STAGES, MAX_TEXT = 100, 10_000
PRACTICE, ASSIGNMENT = "practice", "assignment"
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
    derivation: tuple[Line, ...] = ()
    shows_working: bool = False
    """It opens with the tables in sight."""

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
    handout: str = ""
    """The kind of students' copy that it is, if it is one. The builder opens neither kind."""
    id: str = ""
    """It lasts through every edit. Without one, the title and the first question make it."""
    house: HouseStyle | None = None
    """It takes the place of the reader's own."""

    def __post_init__(self) -> None:
        known_by = self.title + "".join(question.id for question in self.questions[:1])
        object.__setattr__(self, "id", self.id or digest(known_by, 20))

    @property
    def questions(self) -> list[Question]:
        return [stage.question for stage in self.stages if stage.question]

    @property
    def varies(self) -> bool:
        return any(question.varies for question in self.questions)

    def for_practice(self) -> "Lesson":
        """It gives feedback, but has no solutions and no speaker's notes."""
        stages = (
            _handed_out(stage, stage.question and replace(stage.question, solution="", solved=None))
            for stage in self.stages
        )
        return replace(self, stages=tuple(stages), handout=self.handout or PRACTICE)

    def for_marks(self) -> "Lesson":
        """It holds nothing that says which answer is right."""
        stages = (_handed_out(stage, stage.question and stage.question.without_key()) for stage in self.stages)
        return replace(self, stages=tuple(stages), recap="", handout=ASSIGNMENT)

    def with_stage(self, index: int, **changes: Any) -> "Lesson":
        stages = (*self.stages[:index], replace(self.stages[index], **changes), *self.stages[index + 1 :])
        return replace(self, stages=stages)


def _handed_out(stage: Stage, question: Question | None) -> Stage:
    return replace(stage, notes="", question=question, scene=replace(stage.scene, hands=()))


def require_teachers(lesson: Lesson) -> None:
    if lesson.handout == ASSIGNMENT:
        raise PlaygroundError("This is the students' copy, which holds no key. Use the teacher's own file.")
