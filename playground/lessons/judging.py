"""Says how good an answer is, from a fit of its own."""

import math
import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from playground.core import Array, Fact, PlaygroundError, number
from playground.core.wording import percent
from playground.engine import automatic
from playground.engine.arithmetic import typed_number
from playground.engine.compose import SampleGrid
from playground.engine.compute.run_cache import RunCache
from playground.engine.frame import PaneFrame
from playground.engine.markup import escaped
from playground.engine.run import Run
from playground.engine.scene import Scene
from playground.lessons import guesses, rules
from playground.lessons.cells import Cells
from playground.lessons.lesson import Stage
from playground.lessons.questions import RELATIONS, Answer, Condition, Question

_TESTS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt, "<=": operator.le, "=": lambda a, b: False, ">=": operator.ge, ">": operator.gt,
}  # fmt: skip


@dataclass(frozen=True)
class Verdict:
    score: float | None
    """From 0 to 1. None is for a teacher to mark."""
    right: bool
    feedback: str
    """Markup."""


def is_share(fact: Fact) -> bool:
    return fact.value.endswith("%")


def _fact(facts: Sequence[Fact], key: str) -> Fact | None:
    return next((fact for fact in facts if fact.id == key and fact.number is not None), None)


def _known(facts: Sequence[Fact]) -> str:
    return f"It has: {', '.join(fact.id for fact in facts if fact.number is not None)}."


def _progress(condition: Condition, facts: Sequence[Fact], ticks: bool) -> tuple[bool, str]:
    if (fact := _fact(facts, condition.fact)) is None or fact.number is None:
        return False, escaped(f"There is no figure “{condition.fact}” for this model yet. {_known(facts)}")
    # 19 of 20 must count as 95%, however the division was rounded.
    is_equal = math.isclose(fact.number, condition.value, rel_tol=1e-9, abs_tol=1e-12)
    met = "=" in condition.relation if is_equal else _TESTS[condition.relation](fact.number, condition.value)
    value = f"{number(100 * condition.value, 6)}%" if is_share(fact) else number(condition.value, 6)
    aim = f"{RELATIONS[condition.relation]} {value}"
    return bool(met), f"{'✓ ' * bool(met and ticks)}{escaped(fact.label)}: **{escaped(fact.value)}** (aim: {aim})"


def goal_verdict(question: Question, frame: PaneFrame, ticks: bool = True) -> Verdict:
    if frame.problem:
        return Verdict(0.0, False, escaped(frame.problem))
    if not frame.facts:
        return Verdict(0.0, False, escaped(frame.caption))
    met, lines = zip(*(_progress(each, frame.facts, ticks) for each in question.conditions), strict=True)
    return Verdict(float(all(met)), all(met), "\n".join(lines))


@dataclass(frozen=True)
class Key:
    """What a typed number is held against."""

    values: tuple[float, ...]
    """The exact one, and then the figure as the screen rounds it."""
    tolerance: float
    is_share: bool

    def fits(self, given: float) -> bool:
        return any(abs(given - each) <= self.tolerance * (1 + 1e-9) + 1e-9 * abs(each) for each in self.values)


def number_verdict(answer: Answer, key: Key) -> Verdict:
    """A share may be typed with or without its per cent sign. The page's typed.js mirrors this."""
    if answer.number is None and not answer.text.strip():
        return Verdict(0.0, False, "")
    given = typed_number(answer.text) if answer.number is None else answer.number
    has_sign = "%" in answer.text
    other = given * 100 if has_sign else given / 100
    if key.fits(given) or (key.fits(other) and has_sign != key.is_share):
        return Verdict(1.0, True, "")
    if not has_sign and key.fits(other) and 0 < key.values[0] <= 1 < given:
        raise PlaygroundError("Is that a percentage? Then it needs its sign.")
    is_in_hundredths = (key.is_share and given > 1 and not has_sign) or (has_sign and abs(key.values[0]) > 1)
    return Verdict(
        0.0, False, f"That is too {'high' if (other if is_in_hundredths else given) > key.values[0] else 'low'}."
    )


class Judge:
    """Of one stage's question. It keeps its last fit, since a class's answers are much alike."""

    def __init__(self, stage: Stage, runs: Sequence[Run] = (), pulse: Callable[[], None] = lambda: None) -> None:
        """`pulse` is called often during a fit, and may raise to end it."""
        assert stage.question
        self.question, self._pulse, self._cache = stage.question, pulse, RunCache(runs)
        self._cache.worked = self.question.kind == "cells"
        self.start = automatic.settle(stage.scene)

    def frame(self, scene: Scene, step: int | None, cell: float = 25) -> PaneFrame:
        self._cache.open(scene := rules.to_judge(self.start, scene))
        for _ in self._cache.fitting():
            self._pulse()
        grids = [SampleGrid(scene.shown_viewport.on(800, 500), 800, 500, cell)]
        wanted = {self.question.fact, *(each.fact for each in self.question.conditions)} - {""}
        if wanted <= set((frame := self._cache.frame(grids, step).panes[0]).values):
            return frame
        # Some figures come from a study of many fits.
        for _ in self._cache.studying():
            self._pulse()
        return self._cache.frame(grids, step).panes[0]

    @property
    def step_of_truth(self) -> int | None:
        step, moment = self.start.step, self.question.moment
        return None if step is None or moment == "end" else step + (moment == "next")

    @cached_property
    def truth(self) -> Array:
        frame = self.frame(self.start, self.step_of_truth, cell=3)
        truth = guesses.truth_among(frame.marks, self.question.target)
        if not guesses.can_be_guessed(truth, self.question.target, self.start):
            raise PlaygroundError(frame.problem or f"The model draws no {self.question.target} here to predict.")
        return truth

    @cached_property
    def cells(self) -> Cells:
        if (frame := self.frame(self.start, self.step_of_truth)).problem:
            raise PlaygroundError(frame.problem)
        return Cells.among(frame.tables, self.question)

    def _cells_verdict(self, text: str) -> Verdict:
        faults, total = self.cells.faults(text), len(self.cells.places)
        if not faults:
            return Verdict(1.0, True, "")
        at, fault = next(iter(faults.items()))
        first = f"{self.cells.name_of(at)} {fault}. {total - len(faults)} of the {total} cells are right."
        return Verdict(1 - len(faults) / total, False, escaped(first))

    def fact(self, scene: Scene) -> Fact:
        frame = self.frame(scene, self.start.step)
        if fact := _fact(frame.facts, self.question.fact):
            return fact
        raise PlaygroundError(
            frame.problem or f"The model has no number “{self.question.fact}” here. {_known(frame.facts)}"
        )

    def objection(self, scene: Scene) -> str:
        return rules.objection(self.question, self.start, scene) if self.question.uses_model else ""

    def verdict(self, answer: Answer) -> Verdict:
        question, scene = self.question, answer.scene or self.start
        if question.kind == "write":
            return Verdict(None, bool(answer.text.strip()), "")
        if question.kind == "choose":
            if (place := answer.place_among(question.options)) is None:
                return Verdict(0.0, False, "")
            option = question.options[place]
            return Verdict(float(option.right), option.right, option.feedback)
        if question.kind == "predict":
            score = round(guesses.score(answer.guess, self.truth, question.target, self.start), 2)
            right = score >= question.pass_mark
            return Verdict(1.0 if right else score, right, f"Your guess scores {percent(score)}.")
        if question.kind == "cells":
            return self._cells_verdict(answer.text)
        if objection := self.objection(scene):
            return Verdict(0.0, False, escaped(objection))
        if question.kind == "goal":
            return goal_verdict(question, self.frame(scene, self.start.step))
        return number_verdict(answer, self.key(scene))

    def key(self, scene: Scene) -> Key:
        question = self.question
        if not question.fact:
            assert question.value is not None
            return Key((question.value,), question.tolerance, question.is_share)
        fact = self.fact(scene)
        assert fact.number is not None
        values = [fact.number]
        with suppress(PlaygroundError):  # it may be worded, such as "3 of 20"
            values.append(typed_number(fact.value.replace(",", "")))
        return Key(tuple(values), question.tolerance, is_share(fact))

    def model_answer(self) -> Answer:
        """A goal has none in a students' copy."""
        question, answer = self.question, Answer(tries=0, saw_solution=True)
        if question.kind == "choose":
            return replace(answer, choice=next(at for at, option in enumerate(question.options) if option.right))
        if question.kind == "cells":
            return replace(answer, text=self.cells.solution)
        if question.kind == "number":
            return replace(answer, number=self.fact(self.start).number if question.fact else question.value)
        return replace(answer, scene=question.solved) if question.kind == "goal" else answer
