"""Holds the support vector methods' fast fit to their plain one."""

import itertools
import sys
from dataclasses import fields

import numpy as np
import pytest

from playground.algorithms.families.smo.fit import Machine, distances, update_pair


def machines(step):
    return getattr(step.model, "machines", None) or [step.model.machine]


def assert_same_smo_steps(plain, fast):
    """They part only where the fast fit polishes its answer, or hands over to Newton's method."""
    assert fast.took_fast_path and not plain.took_fast_path
    if machines(plain.steps[0])[0].k.name == "rbf":
        _assert_identical(plain, fast)
    _assert_each_step_is_a_plain_one(fast)
    if plain.steps[-1].converged:
        assert plain.steps[-1].metrics["dual"] == pytest.approx(fast.steps[-1].metrics["dual"], rel=1e-3)


def _assert_identical(plain, fast):
    for ours, theirs in zip(fast.steps[:-1], plain.steps, strict=False):
        pairs = list(zip(machines(ours), machines(theirs), strict=True))
        assert ours.caption == theirs.caption or any(one.solved for one, _ in pairs)
        assert ours.metrics == pytest.approx(theirs.metrics) or any(one.solved for one, _ in pairs)
        for one, other in pairs:
            if not one.solved:
                assert one.move == other.move and np.array_equal([one.alpha, one.E], [other.alpha, other.E])
    if not any(m.newton for m in machines(fast.steps[-1])):
        assert fast.steps[-1].iteration == plain.steps[-1].iteration


def _assert_each_step_is_a_plain_one(fast):
    """Centred features round differently, and add the same to every error. So a tie may be broken the other way."""
    worst_pair = sys.modules[fast.algorithm.fit.__module__].worst_pair
    for before, after in itertools.pairwise(fast.steps[:64]):
        for old, new in zip(machines(before), machines(after), strict=True):
            if new.move:
                m = Machine(*(getattr(old, part.name) for part in fields(Machine)))
                (i, j, gap, eta, delta), (own_i, own_j) = new.move, worst_pair(m)
                assert own_i == i and (gap, eta) == pytest.approx((m.E[j] - m.E[i], distances(m, i)[j] ** 2), abs=1e-9)
                if eta > 1e-9:
                    assert gap / eta**0.5 == pytest.approx((m.E[own_j] - m.E[i]) / distances(m, i)[own_j])
                alpha, own_delta = update_pair(m.y, m.C, m.alpha, i, j, gap, eta)
                assert own_delta == delta and np.array_equal(alpha, new.alpha)
                assert np.ptp(m.E + delta * (m.K(i) - m.K(j)) - new.E) < 1e-9 * max(1, delta)
