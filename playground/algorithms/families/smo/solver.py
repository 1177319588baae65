"""SMO's inner loop, in place. A step's α and E are made only if someone looks, by replaying the moves."""

from dataclasses import replace
from functools import cached_property
from math import inf
from typing import Any

import numpy as np

from playground.algorithms.families.smo.fit import TOLERANCE, meets_kkt_conditions
from playground.algorithms.families.smo.gram import FastMachine
from playground.algorithms.families.smo.optimum import polished
from playground.core import Array

LONGEST_REPLAY = 128
Move = tuple[int, int, float, float, float]
"""i, j, δ, and the new αᵢ and αⱼ."""


class Solver:
    def __init__(self, m: FastMachine) -> None:
        self.m, self.alpha, self.move, self.W = m, m.alpha.copy(), m.move, m.W
        self.moves: list[Move] = []
        """Since `m`."""
        # E twice. An infinity rules out a point whose αy can rise no more, and then one whose αy can fall no more.
        self.low, self.high = np.where(m.can_rise, m.E, inf), np.where(m.can_fall, m.E, -inf)
        size, promise = len(m.gram.points), np.empty(len(m.y))
        # Folded, each has a row for each copy of the points.
        folded = [each if len(each) == size else each.reshape(-1, size) for each in (self.low, self.high, promise)]
        # NumPy is slow with single numbers: it takes an array of no dimensions faster, and a buffer gives them faster.
        buffers = [each.data for each in (self.alpha, np.array(m.y), self.low, self.high)]
        self._parts: list[Any] = [self.low, self.high, promise, np.empty(size), *folded, np.empty(()), *buffers]

    def machine(self) -> FastMachine:
        if self.moves:
            E = np.where(self.low < inf, self.low, self.high)
            self.m, self.moves = replace(self.m, alpha=self.alpha.copy(), E=E, move=self.move), []
        return self.m

    def for_later(self) -> FastMachine:
        """The same as `machine`, at less cost until it is used."""
        if not 0 < len(self.moves) <= LONGEST_REPLAY:
            return self.machine()
        later = object.__new__(_Replayed)
        (parts := vars(later)).update(vars(self.m), move=self.move, since=(self.m, self.moves, len(self.moves)))
        del parts["alpha"], parts["E"]
        return later

    def advance(self, turns: int) -> int:
        """Returns how many turns it took. The one that finds the machine solved is the last."""
        if self.m.solved:
            return 1
        low, high, promise, change, lows, highs, promises, number, alpha, y, E_low, E_high = self._parts
        m, moves, W, size = self.m, self.moves, self.W, len(change)
        row, distances, C, tolerance = m.gram.short_row, m.gram.short_distances, m.C, TOLERANCE * m.unit
        for turn in range(1, turns + 1):
            i = int(low.argmin())
            number[()] = E_i = E_low[i]
            np.subtract(high, number, promise)
            promises /= (distance := distances(i % size))
            j = int(promise.argmax())
            gap = (E_j := E_high[j]) - E_i
            if gap <= tolerance and high.item(high.argmax()) - E_i <= tolerance:
                if self._finishes():
                    return turn
                moves = self.moves
            # `update_pair`, in place.
            eta, alpha_i, alpha_j = distance.item(j % size) ** 2, alpha[i], alpha[j]
            bound_i, room_i = (C, C - alpha_i) if y[i] > 0 else (0.0, alpha_i)
            bound_j, room_j = (0.0, alpha_j) if y[j] > 0 else (C, C - alpha_j)
            if not room_i > (delta := gap / eta) < room_j:
                delta = min(room_i, room_j)
            reach = delta * (1 + 1e-12)
            alpha[i] = alpha_i = bound_i if room_i <= reach else alpha_i + y[i] * delta
            alpha[j] = alpha_j = bound_j if room_j <= reach else alpha_j - y[j] * delta
            E_low[i], E_high[i] = inf if alpha_i == bound_i else E_i, -inf if alpha_i == C - bound_i else E_i
            E_high[j], E_low[j] = -inf if alpha_j == bound_j else E_j, inf if alpha_j == C - bound_j else E_j
            number[()] = delta
            np.subtract(row(i % size), row(j % size), change)
            change *= number
            lows += change
            highs += change
            self.W = W = W + delta * (gap - delta * eta / 2)
            self.move = i, j, gap, eta, delta
            moves.append((i, j, delta, alpha_i, alpha_j))
        return turns

    def _finishes(self) -> bool:
        if meets_kkt_conditions(now := self.machine()):
            self.m = polished(replace(now, solved=True, move=None))
            self.W = self.m.W
        return self.m.solved


class _Replayed(FastMachine):
    since: tuple[FastMachine, list[Move], int]
    """An earlier machine, the moves after it, and how many of them lead here."""

    @cached_property
    def alpha(self) -> Array:
        start, moves, count = self.since
        alpha = start.alpha.copy()
        for i, j, _, alpha_i, alpha_j in moves[:count]:
            alpha[i], alpha[j] = alpha_i, alpha_j
        return alpha

    @cached_property
    def E(self) -> Array:
        start, moves, count = self.since
        E = start.E.copy()
        for i, j, delta, _, _ in moves[:count]:
            E += delta * (self.K(i) - self.K(j))
        return E
