"""Ways to get at a built-in lesson's stages, to test what they claim."""

from dataclasses import replace
from functools import cache

import numpy as np

from playground.engine.compose import SampleGrid
from playground.engine.compute.run_cache import RunCache
from playground.engine.pane_edits import with_values
from playground.lessons.judging import Judge
from playground.lessons.questions import Answer
from playground.library.lessons import lesson


class At:
    """One stage, found by its title or by its question's id."""

    def __init__(self, name, key):
        (self.stage,) = (
            each for each in lesson(name).stages if key in (each.title, each.question and each.question.id)
        )
        self.scene, self.data, self.question = self.stage.scene, self.stage.scene.data, self.stage.question
        self.lines = self.stage.derivation

    @property
    def right(self):
        return next(option.text for option in self.question.options if option.right)

    def _cache(self, data, params, studies=False):
        runs = RunCache()
        runs.worked = True
        runs.open(with_values(replace(self.scene, data=data or self.data, hide_model=False), 0, params))
        list(runs.fitting())
        list(runs.studying() if studies else ())
        return runs

    def run(self, pane=0, data=None, **params):
        return self._cache(data, params).runs[pane]

    def frame(self, step="own", pane=0, data=None, **params):
        """With its tables, and with any charts that take many fits."""
        grids = [SampleGrid(self.scene.shown_viewport.bounds, cell=20)]
        return self._cache(data, params, True).frame(grids, self.scene.step if step == "own" else step).panes[pane]

    def fact(self, key, **options):
        return next(fact.number for fact in self.frame(**options).facts if fact.id == key)

    def column(self, table, heading, **options):
        found = next(each for each in self.frame(**options).tables if each.id == table)
        return np.array([row[list(found.columns).index(heading)] for row in found.rows])

    def takes(self, number):
        return Judge(self.stage).verdict(Answer(number=float(number))).right

    def met_by(self, name, *values):
        judge = Judge(self.stage)
        return [judge.verdict(Answer(scene=with_values(judge.start, 0, {name: value}))).right for value in values]


at = cache(At)


def slope_of(function, place, step=1e-6):
    """The gradient, by central differences."""
    place = np.asarray(place, dtype=float)
    moves = step * np.eye(place.size).reshape(-1, *place.shape)
    return np.reshape([(function(place + move) - function(place - move)) / (2 * step) for move in moves], place.shape)
