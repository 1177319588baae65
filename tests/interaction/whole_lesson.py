"""Plays a lesson with every kind of question, and prints its marks. It is run where Qt cannot be imported."""

import sys
from pathlib import Path

from playground.interaction.commands.model import set_values
from playground.interaction.commands.stages import go_on
from playground.lessons.judging import Judge
from playground.library.sources import of_lesson
from tests.homework import homework
from tests.interaction.headless import Headless

lesson = homework()
user = Headless(of_lesson(lesson), Path(sys.argv[1]))
state, answering = user.state, user.answering


def turn():
    go_on(state)
    user.settle()


user.drag((3, 2), (4, 3))
assert abs(state.data.points[4] - (4, 3)).max() < 1e-9 and "Support vector" in user.painted().words
answering.give(choice=0)
turn()
answering.give(number=2)
turn()
user.drag((0.05, -4.9), (0.05, 4.9))
answering.check_guess()
assert "Your guess" in (user.settle(), user.painted())[1].words
turn()
for guess in ([(-1, 0), (1, 0)], [(-2.3, 0), (2.3, 0)]):
    for place in guess:
        user.click(place)
    answering.check_guess()
    turn()
user.click((0, 3))
assert "does not let you change the points" in user.said[-1]
set_values(state, {"k": 2})
user.settle()
turn()
answering.write("It is so.")
state.finished.connect(lambda: print("finished"))
turn()
print(*(Judge(stage).verdict(answering.sheet.answers[stage.question.id]).right for stage in lesson.stages[:-1]))
