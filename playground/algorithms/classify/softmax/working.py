"""Softmax regression, as it is worked on paper."""

from playground.algorithms.classify.softmax.fit import Softmax
from playground.algorithms.families.log_loss import working as family
from playground.core import View, Worked


def working(model: Softmax, view: View) -> Worked:
    groups = list(range(len(model.theta)))
    yield from family.working(model, view, groups)
    yield family.run_table(view, groups)
