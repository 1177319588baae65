"""Proves that each student's own version of a question can be answered."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from playground.core import registry
from playground.engine import automatic, pane_edits
from playground.engine.scene import Scene
from playground.engine.sweeps import slider_ends, spaced, sweepable
from playground.lessons import rules
from playground.lessons.checking import flaws
from playground.lessons.judging import Judge
from playground.lessons.lesson import Lesson, Stage
from playground.lessons.questions import Answer
from playground.library.variants import can_vary, for_student
from playground.marking.roster import Roster

TRIAL_IDS, TRIAL_VALUES = 20, 40


def ids_to_prove(roster: Roster | None) -> list[str]:
    """A student may type any of their IDs. Without a roster, some made-up ones give an idea."""
    if roster is None:
        return [f"trial-{place}" for place in range(1, TRIAL_IDS + 1)]
    return [each for row in roster.rows for each in roster.ids(row) if not each.startswith("Participant ")]


def _tries(stage: Stage, start: Scene) -> Iterator[Scene]:
    """The author's solution, and then other values of each slider that is allowed."""
    assert stage.question and stage.question.solved
    yield (solved := rules.carried_to(stage.question, start, replace(stage.question.solved, data=start.data)))
    pane = solved.panes[0]
    algorithm, train = registry.find(pane.algorithm), automatic.training_points(solved, 0)
    for name, parameter in sweepable(algorithm, pane.params).items():
        if name in stage.question.freedoms:
            for value in spaced(parameter, *slider_ends(algorithm, name, pane.params, train), TRIAL_VALUES):
                yield pane_edits.with_values(solved, 0, {name: value})


def _with_own_solution(stage: Stage) -> Stage:
    if not (stage.question and stage.question.kind == "goal" and stage.question.solved):
        return stage
    judge, tried = Judge(stage), []
    for scene in _tries(stage, judge.start):
        tried.append(scene)
        if judge.verdict(Answer(scene=scene)).right:
            break
    else:
        scene = tried[0]
    return replace(stage, question=replace(stage.question, solved=scene))


def all_flaws(lesson: Lesson, ids: Sequence[str], progress: Callable[[float], None] = lambda _: None) -> Iterator[str]:
    """Those of the lesson itself, and then those of the students' versions."""
    yield from (found := list(flaws(lesson, progress)))
    for index, stage in enumerate(lesson.stages):
        place = f"Stage {index + 1}: "
        if not (stage.question and stage.question.varies) or any(flaw.startswith(place) for flaw in found):
            continue
        if not can_vary(stage.scene):
            yield f"{place}Its points are neither a generator's own nor a few whole numbers, so they cannot vary."
            continue
        alone, failing = replace(lesson, stages=(stage,)), dict[str, str]()
        for done, student_id in enumerate(ids):
            progress(done / len(ids))
            own = _with_own_solution(for_student(alone, student_id).stages[0])
            if flaw := next(flaws(replace(alone, stages=(own,))), ""):
                failing[student_id] = flaw.removeprefix("Stage 1: ")
        if failing:
            first = next(iter(failing))
            tally = f"{len(failing)} of {len(ids)} versions fail ({', '.join(failing)})"
            yield f"{place}{tally}. For {first}: {failing[first]}"
