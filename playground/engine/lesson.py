"""A lesson is a list of scenes with words."""

from dataclasses import dataclass

from playground.engine.scene import Scene

MAX_STAGES = 100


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


@dataclass(frozen=True)
class Lesson:
    title: str
    stages: tuple[Stage, ...]
