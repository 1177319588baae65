"""Drawing or clicking the answer to a prediction."""

from playground.core import Array
from playground.draw.geometry import Plot
from playground.interaction.answering import Answering
from playground.interaction.gestures.reach import REACH, Gesture, nearest, place_at, travel
from playground.lessons.guesses import clicks_of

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
