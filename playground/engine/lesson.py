"""A lesson is a list of scenes with words."""

from dataclasses import dataclass

from playground.engine.scene import Scene

MAX_STAGES = 100


@dataclass(frozen=True)
class Stage:
    words: str
    scene: Scene


@dataclass(frozen=True)
class Lesson:
    title: str
    stages: tuple[Stage, ...]
