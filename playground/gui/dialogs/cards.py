"""What the galleries offer."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from playground.core import PlaygroundError, count, registry
from playground.core.tasks import TASKS
from playground.engine.markup import plain, with_figures
from playground.engine.scene import Scene
from playground.gui.document.recent import OWN_LESSONS, recent_files
from playground.lessons.course import Course
from playground.lessons.lesson import Lesson
from playground.library.datasets import DATASETS
from playground.library.lessons import built_in_course
from playground.library.sources import Source, of_dataset, of_example

OWN = "Your lessons and courses"


@dataclass(frozen=True)
class Card:
    id: str
    title: str
    note: str
    scene: Scene
    section: str = ""
    lesson: Lesson | None = None
    entry: int | None = None
    """Its place in the course that is open."""
    path: Path | None = None


def algorithm_cards() -> list[Card]:
    return [
        Card(each.id, each.name, each.idea, replace(of_example(each).scene, probe=None), each.task.name)
        for each in registry.algorithms()
    ]


def dataset_cards() -> list[Card]:
    return [
        Card(
            name,
            entry.name,
            entry.credit or f"Generated, with sliders for its {', '.join(entry.defaults)}.",
            replace(of_dataset(name).scene, hide_model=True),
            entry.task.name,
        )
        for name, entry in sorted(DATASETS.items(), key=lambda pair: TASKS.index(pair[1].task))
    ]


def words_of(card: Card) -> Iterator[str]:
    """All that a learner would read in its lesson."""
    if lesson := card.lesson:
        yield from (lesson.aim, lesson.recap)
        for stage in lesson.stages:
            yield from (stage.title, stage.words, *(line.why for line in stage.derivation))
            if stage.question:
                yield from (stage.question.prompt, *(option.text for option in stage.question.options))
    yield card.note


def _lesson_card(key: str, title: str, found: Lesson, section: str, **more: Any) -> Card:
    stage = found.stages[0]
    scene = replace(stage.scene, panes=stage.scene.panes[:1])
    # The finished model could be the answer to the first question.
    scene = scene if stage.question else replace(scene, hide_model=False, step=None)
    return Card(key, title, plain(found.aim or with_figures(stage.words, {})), scene, section, found, **more)


@lru_cache(maxsize=OWN_LESSONS)
def _own_card(path: Path, changed_at: int) -> Card | None:
    if not (found := (opened := Source(path).open()).lesson):
        return None
    card = _lesson_card(str(path), plain(found.title) or path.stem, found, OWN, path=path)
    if course := opened.course:
        note = f"A course of {count(len(course.entries), 'lesson')}."
        return replace(card, title=course.title or path.stem, note=note, lesson=None)
    return card


def _own_cards() -> list[Card]:
    """Those that have been opened or saved, and are still there. Two of one title are told apart by their files."""
    cards: list[Card] = []
    for path in recent_files("lessons"):
        with suppress(OSError, PlaygroundError):
            cards += filter(None, [_own_card(path, path.stat().st_mtime_ns)])
    taken = Counter(
        [*(card.title for card in cards), *(plain(each.lesson.title) for each in built_in_course().entries)]
    )
    names = Counter(Path(card.id).name for card in cards)

    def told_apart(card: Card, path: Path) -> Card:
        file = path.name if names[path.name] == 1 else f"{path.parent.name}/{path.name}"
        return replace(
            card, title=f"{card.title} ({file})" if taken[card.title] > 1 else card.title, note=f"{card.note}\n{path}"
        )

    return [told_apart(card, Path(card.id)) for card in cards]


def lesson_cards(course: Course | None = None) -> list[Card]:
    """A course that is open comes first, and then the user's own."""
    of_course = (
        [
            _lesson_card(
                f"entry {place}",
                f"{place + 1}. {plain(each.lesson.title)}",
                each.lesson,
                f"{course.title}: {each.chapter}".strip(": "),
                entry=place,
            )
            for place, each in enumerate(course.entries)
        ]
        if course
        else []
    )
    built_in = [
        _lesson_card(each.built_in, f"{place}. {plain(each.lesson.title)}", each.lesson, each.chapter)
        for place, each in enumerate(built_in_course().entries, start=1)
    ]
    return [*of_course, *_own_cards(), *built_in]
