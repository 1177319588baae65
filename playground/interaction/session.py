"""One user at work: everything behind a front, joined up."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from playground.core import registry
from playground.draw.figure import Figure
from playground.draw.layers import FigureLayer, Painting
from playground.engine.frame import Frame, PaneFrame
from playground.engine.scene import Scene
from playground.interaction.answering import Answering
from playground.interaction.commands import stages
from playground.interaction.commands.stages import present
from playground.interaction.display import MECHANISM
from playground.interaction.documents import Documents
from playground.interaction.front import Front
from playground.interaction.gestures.mouse import Mouse
from playground.interaction.handing_in import with_own_points
from playground.interaction.placing import snapping_grid
from playground.interaction.player import Player
from playground.interaction.reading import Reading
from playground.interaction.state import State
from playground.lessons.derivation import lit
from playground.library.sources import Opened


class Session:
    def __init__(
        self, opened: Opened, front: Front, on_screen: Callable[[Painting], FigureLayer] = FigureLayer
    ) -> None:
        self.state = State(with_own_points(opened, front.home), self._objection)
        self.figure, self.player = Figure(front.ruler, on_screen), Player(self.state, front)
        self.answering = Answering(self.state, self.player, front)
        self.reading = Reading(self.state)
        self.documents = Documents(self.state, front, self.answering)
        self.mouse = Mouse(self.state, self.figure, self.answering)
        self._lit = lru_cache(maxsize=1)(lit)
        self.state.document_changed.connect(self._follow_lesson)
        self._follow_lesson()

    def _follow_lesson(self) -> None:
        self.state.display.lend_house(self.state.lesson.house if self.state.lesson else None)

    def _objection(self, scene: Scene) -> str:
        return self.answering.objection(scene)

    def show(self, frame: Frame | None, cell: float) -> None:
        """Puts the points in the figure with this frame, and asks for fields with a sample every `cell` pixels."""
        state, scene = self.state, self.state.snapshot()
        panes = frame.panes if frame else [_waiting(pane.algorithm) for pane in scene.panes]
        if names := state.spotlight.names:
            panes = [self._lit(panes[0], names | frozenset(map(state.lettering.text, names))), *panes[1:]]
        if overlay := self.answering.overlay:
            panes = [replace(panes[0], marks=(*panes[0].marks, *overlay)), *panes[1:]]
        selected, grid = state.selected_rows, snapping_grid(state)
        pointed_at = selected[:0] if (lit := state.spotlight.point) is None else (scene.data.ids == lit).nonzero()[0]
        for index, pane in enumerate(self.figure.all_panes):
            pane.selected, pane.grid, pane.hurried = selected, grid, state.draft
            pane.pointed_at = pointed_at
            pane.active = index == state.pane_index and not state.display.presenting
        self.figure.show(scene, panes)
        state.set_grids(self.figure.grids(cell))

    @property
    def next_says(self) -> str:
        state = self.state
        if not self.reading.is_through:
            return "Next line" if self.reading.shown < len(self.reading.lines) else "Question"
        if self.answering.question and not self.answering.is_attempted and not state.display.presenting:
            return "Skip"
        return "Finish" if state.lesson and state.stage_index + 1 == len(state.lesson.stages) else "Next"

    def go_on(self) -> None:
        if not self.reading.advance():
            stages.go_on(self.state)

    def click_on(self) -> None:
        """A clicker's forward shows the lines of a derivation, and then the answer, before it goes on."""
        state, answering = self.state, self.answering
        if not state.display.blank and self.reading.advance():
            return
        question, attempt = answering.question, answering.attempt
        verdict, kind = attempt.verdict, question.kind if question else "write"
        is_shown = kind == "write" or attempt.solution or (verdict and (verdict.right or kind == "predict"))
        is_students = state.lesson and state.lesson.handout and question
        if is_students and not (state.display.blank or (is_shown and not answering.is_for_marks)):
            stages.turn(state, 1)
        elif state.display.presenting and not (is_shown or state.display.blank):
            (answering.check_guess if attempt.guess else answering.show_solution)()
        else:
            stages.click_on(state, self.player)

    def click_back(self) -> None:
        """It takes back what forward did, in the opposite order."""
        state, attempt, opening = self.state, self.answering.attempt, self.reading.step
        stepped_on = opening is not None and self.player.position > opening and not state.scene.hide_model
        is_shown = attempt.solution or (attempt.verdict and (attempt.guess or attempt.choice is not None))
        if state.content.building:
            stages.turn(state, -1)
        elif stepped_on and attempt.truth is None:
            self.player.stride(-1)
        elif is_shown and state.display.presenting and state.lesson and not state.lesson.handout:
            self.answering.hide_answer()
            state.set_step(opening)
        elif self.reading.retreat():
            pass
        elif state.stage_index:
            stages.turn(state, -1)
        else:
            self.player.stride(-1)

    def escape(self) -> None:
        """Puts away one thing, the most passing first."""
        state, display = self.state, self.state.display
        if self.mouse.cancel_gesture():
            return
        if display.blank:
            display.set_blank(False)
        elif display.presenting and display.page != MECHANISM:
            display.open_page(MECHANISM)
        elif display.presenting:
            present(state, False)
        elif len(state.selected):
            state.select([])
        else:
            state.set_probe(None)


def _waiting(name: str) -> PaneFrame:
    algorithm = registry.lookup(name)
    return PaneFrame(algorithm.name, algorithm.task) if algorithm else PaneFrame(name)
