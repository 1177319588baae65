"""A finger, a mouse or the keys on the page's plot."""

from functools import partial
from typing import Any

import numpy as np

from playground.interaction.commands import points, view
from playground.interaction.gestures import guess
from playground.interaction.gestures.reach import nearest
from playground.interaction.session import Session

ARROWS = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowUp": (0, 1), "ArrowDown": (0, -1)}
TURNS = {"j": (-15, 0), "k": (15, 0), "i": (0, 10), "u": (0, -10)}
FINGER = 18
"""Pixels, within which a touch is meant for a point."""


class Inputs:
    def __init__(self, session: Session) -> None:
        self._session, self._shift = session, np.zeros(2)

    def point(
        self, kind: str, x: float, y: float, button: Any = "left", shift: bool = False, touch: bool = False
    ) -> None:
        mouse, place = self._session.mouse, np.array([x, y])
        if kind in ("press", "double"):
            self._shift = self._to_nearest_point(place) if touch else np.zeros(2)
            (mouse.press if kind == "press" else mouse.double_click)(place + self._shift, button, shift)
        elif kind == "move":
            mouse.move(place + self._shift)
        elif kind == "cancel":
            mouse.cancel_gesture()
        else:
            mouse.release()

    def _to_nearest_point(self, place: np.ndarray) -> np.ndarray:
        state, panes = self._session.state, self._session.figure.panes
        plot = next((pane.plot for pane in panes if pane.plot.rect.contains(place)), None)
        if plot is None or state.hand.tool == "pen" or self._session.answering.is_guessing:
            return np.zeros(2)
        row = nearest(plot, state.data.points, place, FINGER)
        return np.zeros(2) if row is None else plot.to_pixels(state.data.points[row]) - place

    def key(self, key: str, shift: bool, command: bool) -> None:
        session, state, player = self._session, self._session.state, self._session.player
        if command:
            (state.redo if shift else state.undo)()
        elif session.answering.is_guessing and key in (*ARROWS, " ", "Backspace", "Enter"):
            self._guess(key, shift)
        elif key in ARROWS and shift:
            points.nudge(state, *ARROWS[key])
        elif key in TURNS:
            view.turn_surface(state, *TURNS[key])
        elif key.isdigit():
            points.choose_class(state, (int(key) - 1) % 10)
        elif action := {
            "ArrowLeft": partial(player.nudge, -1), "ArrowRight": partial(player.nudge, 1), " ": player.toggle,
            "Home": partial(player.go, 0), "End": partial(player.go, player.steps), "Escape": session.escape,
            ".": partial(points.select_next, state, 1), ",": partial(points.select_next, state, -1),
            "Delete": partial(points.delete_selection, state), "Backspace": partial(points.delete_selection, state),
            "f": partial(view.fit_view, state), "x": partial(view.swap_chart, state), "Enter": session.go_on,
            "+": partial(view.zoom, state, 0.8), "-": partial(view.zoom, state, 1.25),
            "p": partial(view.probe_at, state, state.viewport.bounds.centre),
        }.get(key):  # fmt: skip
            action()  # type: ignore[operator]

    def _guess(self, key: str, finely: bool) -> None:
        answering, state = self._session.answering, self._session.state
        if key in ARROWS or answering.attempt.cursor is None:
            guess.move_cursor(answering, state, *ARROWS.get(key, (0, 0)), finely)
        if key == " ":
            guess.mark_at_cursor(answering)
        elif key == "Backspace":
            guess.take_back(answering)
        elif key == "Enter" and answering.attempt.guess and not answering.is_for_marks:
            answering.check_guess()
