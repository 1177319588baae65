"""Says how good an answer is, from a fit of its own."""

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from playground.core import Array, Fact, PlaygroundError, number
from playground.core.wording import percent
from playground.engine import automatic
from playground.engine.compose import SampleGrid
from playground.engine.compute.run_cache import RunCache
from playground.engine.frame import PaneFrame
from playground.engine.markup import escaped
from playground.engine.run import Run
from playground.engine.scene import Scene
from playground.lessons import guesses, rules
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


def _progress(condition: Condition, facts: Sequence[Fact]) -> tuple[bool, str]:
    if (fact := _fact(facts, condition.fact)) is None or fact.number is None:
        return False, escaped(f"There is no figure “{condition.fact}” for this model yet.")
    # 19 of 20 must count as 95%, however the division was rounded.
    is_equal = math.isclose(fact.number, condition.value, rel_tol=1e-9, abs_tol=1e-12)
    met = "=" in condition.relation if is_equal else _TESTS[condition.relation](fact.number, condition.value)
    value = f"{number(100 * condition.value, 6)}%" if is_share(fact) else number(condition.value, 6)
    aim = f"{RELATIONS[condition.relation]} {value}"
    return bool(met), f"{'✓ ' * bool(met)}{escaped(fact.label)}: **{escaped(fact.value)}** (aim: {aim})"


def goal_verdict(question: Question, frame: PaneFrame) -> Verdict:
    if frame.problem:
        return Verdict(0.0, False, escaped(frame.problem))
    if not frame.facts:
        return Verdict(0.0, False, escaped(frame.caption))
    met, lines = zip(*(_progress(each, frame.facts) for each in question.conditions), strict=True)
    return Verdict(float(all(met)), all(met), "\n".join(lines))


class Judge:
    """Of one stage's question. It keeps its last fit, since a class's answers are much alike."""

    def __init__(self, stage: Stage, runs: Sequence[Run] = (), pulse: Callable[[], None] = lambda: None) -> None:
        """`pulse` is called often during a fit, and may raise to end it."""
        assert stage.question
        self.question, self._pulse, self._cache = stage.question, pulse, RunCache(runs)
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

    def fact(self, scene: Scene) -> Fact:
        frame = self.frame(scene, self.start.step)
        if fact := _fact(frame.facts, self.question.fact):
            return fact
        raise PlaygroundError(frame.problem or f"The model has no number “{self.question.fact}” here.")

    def objection(self, scene: Scene) -> str:
        return rules.objection(self.question, self.start, scene) if self.question.uses_model else ""

    def verdict(self, answer: Answer) -> Verdict:
        question, scene = self.question, answer.scene or self.start
        if question.kind == "write":
            return Verdict(None, bool(answer.text.strip()), "")
        if question.kind == "choose":
            if answer.choice is None or not 0 <= answer.choice < len(question.options):
                return Verdict(0.0, False, "")
            option = question.options[answer.choice]
            return Verdict(float(option.right), option.right, option.feedback)
        if question.kind == "predict":
            score = round(guesses.score(answer.guess, self.truth, question.target, self.start), 2)
            right = score >= question.pass_mark
            return Verdict(1.0 if right else score, right, f"Your guess scores {percent(score)}.")
        if objection := self.objection(scene):
            return Verdict(0.0, False, escaped(objection))
        if question.kind == "goal":
            return goal_verdict(question, self.frame(scene, self.start.step))
        return self._number(answer.number, scene)

    def _number(self, given: float | None, scene: Scene) -> Verdict:
        if given is None:
            return Verdict(0.0, False, "")
        wanted = self.question.value
        if self.question.fact:
            wanted = (fact := self.fact(scene)).number
            given /= 100 if is_share(fact) and given > 1 else 1
        assert wanted is not None
        if abs(given - wanted) <= self.question.tolerance * (1 + 1e-9) + 1e-9 * abs(wanted):
            return Verdict(1.0, True, "")
        return Verdict(0.0, False, f"{number(given, 6)} is too {'high' if given > wanted else 'low'}.")

    def model_answer(self) -> Answer:
        """A goal has none in a students' copy."""
        question, answer = self.question, Answer(tries=0, saw_solution=True)
        if question.kind == "choose":
            return replace(answer, choice=next(at for at, option in enumerate(question.options) if option.right))
        if question.kind == "number":
            return replace(answer, number=self.fact(self.start).number if question.fact else question.value)
        return replace(answer, scene=question.solved) if question.kind == "goal" else answer
