"""What is said round a question, and which of its buttons are offered."""

from playground.core import number
from playground.engine.arithmetic import as_typed
from playground.engine.markup import escaped
from playground.interaction.answering import Answering
from playground.interaction.commands import goals
from playground.interaction.state import State
from playground.lessons import rules

HOW_TO_GUESS = {
    "centres": "Click on the plot where you expect each. Click again to take one away.",
    "points": "Click the points that you expect. Click again to take one away.",
    "line": "Drag on the plot to draw it.",
}
BY_KEYS = "The arrows move the cursor, finely with Shift. Space marks its place, Backspace undoes, and Enter checks."
WHY_ID = "This question gives each student their own points. Type your ID as your teacher has it."
NUMBER_HINT = "A number, or a sum such as 2 * 0.3 + 1"
AIDS = {"hint": "Hint", "solution": "Solution", "mine": "My answer", "again": "Try again", "clear": "Clear"}
VERDICTS = {"keep": "Keep as the solution", "check": "Check", "save": "Save answer", "identify": "Get my points"}


class ShownQuestion:
    def __init__(self, state: State, answering: Answering) -> None:
        assert state.stage and answering.question
        self._state, self._answering = state, answering
        self._stage, self._question = state.stage, answering.question

    @property
    def is_guessing(self) -> bool:
        attempt = self._answering.attempt
        return self._question.kind == "predict" and not (
            attempt.verdict or attempt.solution or self._answering.needs_id
        )

    @property
    def typed(self) -> str:
        """What was typed as the answer, unless this is a second try on other points."""
        answer = self._answering.answer if self._answering.is_on_own_points else None
        return answer.text or ("" if answer.number is None else as_typed(answer.number)) if answer else ""

    @property
    def how(self) -> str:
        answering, question = self._answering, self._question
        free = f"You may change {rules.in_words(question.freedoms, self._stage.scene)}." if question.freedoms else ""
        how = (
            WHY_ID if answering.needs_id else "Reach the goal, then keep that as its solution." * answering.is_recording
        )
        worth = f"{number(question.weight)} mark{'s' * (question.weight != 1)}. " * answering.is_for_marks
        return f"{worth}{how or free}".strip()

    def outcome(self, place: int) -> str:
        """Of a choice: "right", "wrong", "chosen" or nothing."""
        attempt = self._answering.attempt
        is_right, is_chosen = self._question.options[place].right, attempt.choice == place
        if self._answering.is_for_marks:
            return "chosen" * is_chosen
        return "right" if is_right and (is_chosen or attempt.solution) else "wrong" * is_chosen

    @property
    def wrong_cells(self) -> list[tuple[int, int]]:
        """The first alone."""
        attempt, answer = self._answering.attempt, self._answering.answer
        is_checked = attempt.verdict and not (attempt.solution or (answer and answer.is_unchecked))
        return (
            list(attempt.cells.faults(attempt.checked))[:1] if attempt.cells and attempt.checked and is_checked else []
        )

    @property
    def buttons(self) -> list[str]:
        answering, question, kind = self._answering, self._question, self._question.kind
        attempt, answer, for_marks = answering.attempt, answering.answer, answering.is_for_marks
        if answering.needs_id:
            return ["identify"]
        verdict, solution = attempt.verdict, attempt.solution
        is_met, is_elsewhere = (
            bool(verdict and verdict.right),
            kind == "goal" and not goals.is_on_screen(self._state, answer),
        )
        may_retry = (attempt.guess or verdict or solution) if kind == "predict" else solution and question.varies
        offered = {
            "hint": question.hint and not (attempt.shows_hint or is_met or solution),
            "solution": not solution and answering.may_show_solution,
            "mine": is_elsewhere and answer and (answer.scene if for_marks else answer.seemed_right and not is_met),
            "again": may_retry and not for_marks,
            "clear": attempt.guess and for_marks,
            "keep": answering.is_recording and is_met,
            "check": (kind in ("number", "cells") or (self.is_guessing and attempt.guess)) and not for_marks,
            "save": kind in ("number", "goal", "cells") and for_marks,
        }
        return [name for name, is_offered in offered.items() if is_offered]

    def press(self, button: str, typed: str = "") -> None:
        answering, kind = self._answering, self._question.kind
        if button not in ("check", "save"):
            {
                "hint": answering.show_hint,
                "solution": answering.show_solution,
                "mine": lambda: goals.put_on_screen(self._state, answering.answer),
                "again": answering.try_again,
                "clear": answering.try_again,
                "keep": lambda: goals.keep_solution(self._state),
            }[button]()
        elif kind == "number":
            answering.give_number(typed)
        elif kind == "predict":
            answering.check_guess()
        else:
            answering.attempt.checked = typed
            answering.give(text=typed * (kind == "cells"))

    @property
    def feedback(self) -> str:
        """As markup."""
        answering, question, attempt, lines = self._answering, self._question, self._answering.attempt, []
        if (verdict := attempt.verdict) and question.kind == "goal":
            lines += ["**✓ Goal reached.**" * verdict.right, verdict.feedback]
        elif verdict:
            lines.append(f"**{'✓ Right.' if verdict.right else '× Not yet.'}** {verdict.feedback}")
        if answering.is_outdated:
            lines.append("**This question has changed since you answered it.** Answer it again.")
        elif answering.is_for_marks and (answer := answering.answer) and answer.is_given:
            lines.append(self._saved(answer.number is None))
        if attempt.shows_hint and not (verdict and verdict.right):
            lines.append(f"*Hint:* {question.hint}")
        if solution := attempt.solution:
            value = "" if solution.number is None else f"**{escaped(number(solution.number, 4))}.** "
            why = "" if solution.choice is None else question.options[solution.choice].feedback
            lines.append(value + (question.solution or why))
        return "" if answering.needs_id else "\n".join(filter(None, lines))

    def _saved(self, has_no_number: bool) -> str:
        if self._question.kind == "number" and has_no_number:
            return "That cannot be read as a number yet."
        if self._question.kind == "goal" and not goals.is_on_screen(self._state, self._answering.answer):
            return "Your saved answer has other settings than these."
        return "Your answer is saved."
