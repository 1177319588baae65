"""The lesson's part of the page: its words, derivation, question and recap."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from playground.core.table import cell_text
from playground.engine.markup import plain, with_figures
from playground.interaction.commands.stages import is_changed, open_stage, reset_stage, reveal, turn
from playground.interaction.session import Session
from playground.interaction.shown.question import AIDS, BY_KEYS, HOW_TO_GUESS, NUMBER_HINT, VERDICTS, ShownQuestion
from playground.lessons.derivation import Line
from playground.lessons.lesson import Lesson, Stage
from playground.lessons.revising import outcome, tally
from playground.web.tree import Controls, Node, element, rich

SIGNS = {"right": "✓ ", "wrong": "× ", "chosen": "● ", "": ""}


def stage_words(lesson: Lesson, index: int, values: Mapping[str, str]) -> list[Node]:
    stage = lesson.stages[index]
    above = f"{plain(lesson.title if stage.title else lesson.chapter)} · {index + 1} of {len(lesson.stages)}"
    return [
        element("p", above.strip(" ·"), kind="small"),
        element("h1", *rich(with_figures(stage.title or lesson.title, values))),
        element("p", *rich(with_figures(stage.words, values))),
    ]


def line_parts(line: Line, values: Mapping[str, str], accent: str = "") -> list[Node]:
    return [
        element("span", *rich(line.formula(values, accent)), kind="math"),
        element("span", *rich(with_figures(line.why, values)), kind="small"),
    ]


def to_read(stage: Stage) -> list[Node]:
    """Its derivation and its question, for a page with no engine."""
    question = stage.question
    choices = (
        [element("li", *rich(each.text)) for each in question.options] if question and question.kind == "choose" else []
    )
    return [
        *(element("div", *line_parts(line, {}), kind="line") for line in stage.derivation),
        *([element("p", element("b", *rich(question.prompt))), element("ul", *choices)] if question else []),
    ]


class LessonView:
    def __init__(self, session: Session, controls: Controls, hand_in: Callable[[], object]) -> None:
        self._session, self._state, self._controls, self._hand_in = session, session.state, controls, hand_in
        self._typed: dict[object, str] = {}
        self._attempt: object = None
        self.is_at_recap, self.next_page = False, ("", "")
        """The title and the address of the next lesson."""
        session.state.finished.connect(self._finish)
        session.state.document_changed.connect(self._leave_recap)

    def _finish(self) -> None:
        self._session.answering.keep(finished=True)
        self.is_at_recap = True

    def _leave_recap(self) -> None:
        self.is_at_recap = False

    @property
    def _values(self) -> Mapping[str, str]:
        return self._state.frame.panes[0].values if self._state.frame else {}

    def words(self) -> list[Node]:
        if not (lesson := self._state.lesson):
            return []
        return self._recap(lesson) if self.is_at_recap else stage_words(lesson, self._state.stage_index, self._values)

    def work(self) -> list[Node]:
        reading, accent = self._session.reading, self._state.display.theme.accent
        if self.is_at_recap:
            return []
        lines = [
            self._controls.toggle(
                f"line {place}",
                line_parts(line, self._values, accent * (place == reading.current)),
                partial(reading.go, place),
                place == reading.current,
                kind="line",
            )
            for place, line in enumerate(reading.lines[: reading.shown])
        ]
        return [*lines, self._question()] if self._session.answering.question and reading.is_through else lines

    def task(self) -> list[Node]:
        """The question in brief, for a phone, where the plot stands between the words and the question."""
        answering = self._session.answering
        if self.is_at_recap or not (answering.question and self._session.reading.is_through):
            return []
        if (verdict := answering.attempt.verdict) and verdict.right:
            return [element("b", "✓ Goal reached." if answering.question.kind == "goal" else "✓ Right.")]
        return [element("b", "Question ↓ "), *rich(answering.question.prompt)]

    def _question(self) -> Node:
        state, answering, controls = self._state, self._session.answering, self._controls
        shown, question = ShownQuestion(state, answering), answering.question
        assert question
        if self._attempt is not answering.attempt:
            self._attempt, self._typed = answering.attempt, {"answer": shown.typed}
        buttons = (
            controls.button(
                name, (AIDS | VERDICTS)[name], partial(self._press, name), kind="flat" if name in AIDS else "primary"
            )
            for name in shown.buttons
        )
        guessing = f"{HOW_TO_GUESS[question.target]} Or Tab to the plot. {BY_KEYS}" * shown.is_guessing
        return element(
            "section",
            element("p", element("b", *rich(question.prompt))),
            element("p", shown.how or guessing, kind="small"),
            element("div", *self._fields(shown), kind="fields"),
            element("p", *rich(shown.feedback), id="feedback", role="status"),
            element("div", *buttons, kind="row"),
            id="question",
            data_key=f"{question.id} {id(answering.attempt)} {bool(answering.attempt.solution)}",
        )

    def _field(
        self, name: str, label: str, text: str, typing: Callable[[str], object], button: str, **more: Any
    ) -> Node:
        entered = self._controls.on(f"enter {button}", lambda _: self._press(button))
        return self._controls.entry(
            name, label, text, data_input=self._controls.on(name, typing), data_enter=entered, **more
        )

    def _fields(self, shown: ShownQuestion) -> list[Node]:
        answering, controls, typed = self._session.answering, self._controls, self._typed
        question = answering.question
        assert question
        if answering.needs_id:
            return [
                self._field("id", "Your student ID", typed.get("id", ""), partial(typed.__setitem__, "id"), "identify")
            ]
        if question.kind == "number":
            return [
                self._field(
                    "number", "Your number", typed["answer"], self._jot_number, "check", placeholder=NUMBER_HINT
                )
            ]
        if question.kind == "write":
            writing = controls.on("essay", answering.write)
            return [element("textarea", value=shown.typed, aria_label="Your answer", rows=5, data_input=writing)]
        if question.kind == "cells":
            return [self._cells(shown)]
        return [
            controls.button(
                f"choice {place}",
                [SIGNS[shown.outcome(place)], *rich(question.options[place].text)],
                partial(answering.give, choice=place),
                kind=f"choice {shown.outcome(place)}",
            )
            for place in (answering.attempt.order if question.kind == "choose" else ())
        ]

    def _jot_number(self, text: str) -> None:
        self._typed["answer"] = text
        self._session.answering.jot_number(text)

    def _cells(self, shown: ShownQuestion) -> Node:
        answering = self._session.answering
        if not (cells := answering.cells()):
            return ""
        solution, wrong = answering.attempt.solution, shown.wrong_cells
        texts = cells.typed_in(solution.text if solution else self._typed["answer"])

        def jot(place: tuple[int, int], text: str) -> None:
            self._typed["answer"] = cells.as_text(
                cells.typed_in(self._typed["answer"]) | {place: " ".join(text.split())}
            )
            answering.jot(text=self._typed["answer"])

        def cell(place: tuple[int, int], given: str) -> Node:
            if place not in texts:
                return given
            is_wrong = str(place in wrong).lower()
            return self._field(
                f"cell {place}", cells.name_of(place), texts[place], partial(jot, place), "check", aria_invalid=is_wrong
            )

        rows = (
            element("tr", *(element("td", cell((down, across), cell_text(given))) for across, given in enumerate(row)))
            for down, row in enumerate(cells.blank.rows)
        )
        return element("table", element("tr", *(element("th", heading) for heading in cells.blank.columns)), *rows)

    def _press(self, name: str) -> None:
        if name == "identify":
            self._session.documents.identify(self._typed.get("id", ""))
        else:
            ShownQuestion(self._state, self._session.answering).press(name, self._typed["answer"])

    def navigation(self) -> list[Node]:
        state, session, controls = self._state, self._session, self._controls
        if not state.lesson:
            return []
        if self.is_at_recap:
            title, address = self.next_page
            onward = [element("a", f"Next: {title}", href=address, kind="primary")] * bool(address)
            return [controls.button("back", "Back", self._leave_recap), *onward]
        question = session.answering.question
        may_reveal = state.scene.hide_model and not (
            question and (question.kind != "write" or session.answering.is_for_marks)
        )
        return [
            controls.button("back", "Back", partial(turn, state, -1), disabled=not state.stage_index),
            controls.button("reset", "Reset", partial(reset_stage, state), kind="flat", hidden=not is_changed(state)),
            controls.button("reveal", "Reveal", partial(reveal, state), kind="primary", hidden=not may_reveal),
            controls.button("next", session.next_says, session.go_on),
        ]

    def _go(self, index: int) -> None:
        self.is_at_recap = False
        open_stage(self._state, index)

    def _recap(self, lesson: Lesson) -> list[Node]:
        answering, controls = self._session.answering, self._controls
        sheet, for_marks, done = answering.sheet, answering.is_for_marks, tally([(lesson, answering.sheet)])
        outcomes = (
            element(
                "div",
                controls.button(
                    f"go {index}",
                    outcome(stage, sheet.answers.get(stage.question.id), for_marks),
                    partial(self._go, index),
                ),
                element("span", *rich(stage.question.prompt)),
                kind="outcome",
            )
            for index, stage in enumerate(lesson.stages)
            if stage.question
        )
        fields = (
            controls.entry(
                key,
                label,
                getattr(sheet, key),
                placeholder=label,
                data_input=controls.on(key, partial(self._keep, key)),
                disabled=key == "student_id" and bool(lesson.varies and sheet.student_id),
            )
            for key, label in (("name", "Your name"), ("student_id", "Your student ID"))
        )
        handing_in = element(
            "div", *fields, controls.button("hand in", "Save answers", self._hand_in, kind="primary"), kind="fields"
        )
        return [
            element("h1", *rich(lesson.title)),
            element("p", *rich("Save your answers to a file, and hand that file in." if for_marks else lesson.recap)),
            element(
                "p",
                element(
                    "b", f"{done.at_once} of {done.asked} right the first time" * (done.is_begun and not for_marks)
                ),
            ),
            *outcomes,
            handing_in if lesson.handout and lesson.questions else "",
            controls.button(
                "start over", "Start over", answering.start_over, kind="flat", data_confirm="Clear your answers?"
            ),
        ]

    def _keep(self, key: str, text: str) -> None:
        self._session.answering.keep(**{key: text.strip()[:200]})
