"""Drawing, clicking or typing the answer to a prediction."""

import numpy as np

from playground.core import Array
from playground.draw.geometry import Plot
from playground.interaction.answering import Answering
from playground.interaction.gestures.reach import REACH, Gesture, nearest, place_at, travel
from playground.interaction.state import State
from playground.lessons.guesses import clicks_of

STRIDES = 20
"""Of an arrow key, across the view."""
GUESS_STEP = 4
"""Logical pixels between the places of a drawn guess."""


def guessing(answering: Answering, points: Array, plot: Plot, start: Array) -> Gesture:
    assert answering.question
    target, before = answering.question.target, answering.attempt.guess
    if target == "line":
        path, last = [place_at(plot, start)], start
        while (position := (yield)) is not None:
            if travel(last, position) >= GUESS_STEP:
                path.append(place_at(plot, last := position))
                answering.guess((*before, tuple(path)))
    elif (again := nearest(plot, clicks_of(before), start, REACH + 3)) is not None:
        answering.guess((*before[:again], *before[again + 1 :]))
    elif target == "centres":
        answering.guess((*before, (place_at(plot, start),)))
    elif (row := nearest(plot, points, start, 2 * REACH)) is not None:
        answering.guess(tuple(dict.fromkeys((*before, (tuple(points[row].tolist()),)))))
    answering.jot(guess=answering.attempt.guess)


def move_cursor(answering: Answering, state: State, across: int, up: int, finely: bool = False) -> None:
    """By a stride, or from point to point where points are to be picked."""
    assert answering.question
    bounds, points = state.viewport.bounds, state.data.points
    now = np.array(answering.attempt.cursor or bounds.centre)
    if answering.question.target == "points" and len(points):
        order = np.lexsort(points.T[::-1] if across or not up else points.T)
        here = np.abs(points[order] - now).sum(axis=1).argmin()
        place = points[order[(here + across + up) % len(order)]]
    else:
        place = now + np.multiply((across, up), (bounds.width, bounds.height)) / STRIDES / (4 if finely else 1)
        place = place.clip((bounds.left, bounds.bottom), (bounds.right, bounds.top))
    answering.put_cursor(tuple(place.tolist()))


def mark_at_cursor(answering: Answering) -> None:
    """A line goes on to there. A place that is marked already is taken away."""
    assert answering.question
    before, place = answering.attempt.guess, answering.attempt.cursor
    if place is None or not answering.is_guessing:
        return
    if answering.question.target == "line":
        answering.guess((*before[:-1], (*(before[-1] if before else ()), place)))
    else:
        answering.guess(
            tuple(each for each in before if each != (place,)) if (place,) in before else (*before, (place,))
        )
    answering.jot(guess=answering.attempt.guess)


def take_back(answering: Answering) -> None:
    if before := answering.attempt.guess:
        answering.guess(tuple(filter(None, (*before[:-1], before[-1][:-1]))))
        answering.jot(guess=answering.attempt.guess)
