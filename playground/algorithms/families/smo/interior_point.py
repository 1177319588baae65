"""Newton's method for the soft-margin problem, whose number of steps barely depends on its conditioning.

Minimise ‖w‖²/2C + Σξ + b Σαy/C, where y(w·φ + b) = yt − ξ + s, with slack ξ ≥ 0 and surplus s ≥ 0, and Σαy is fixed.
The multipliers are the share α/C and the room 1 − α/C. Mehrotra's predictor and corrector drive share·surplus and
room·slack to 0 together.
"""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from playground.core import Array

MAX_STEPS = 120
WANTED_ERROR = 1e-11
ACCEPTED_ERROR = 1e-7
OFF_THE_MARGIN = 2e-4


@dataclass(frozen=True, eq=False)
class Solution:
    alpha: Array
    weights: Array
    """Solved for directly: Σαyφ loses them to cancellation when C or the features are large."""
    steps: int


def solve_soft_margin(
    features: Array, y: Array, t: Array, C: float, total: float, unit: float
) -> Generator[None, None, Solution | None]:
    """Yields after each step. The answer is None if rounding errors keep it from the optimum."""
    design, penalty, basis = _whitened(features, y, C / unit)
    to_weights, pull, margins = unit * basis[:-1], total / C * basis[-1], y * t / unit
    yield None
    position = np.zeros(len(penalty))
    positives = np.repeat([[0.5], [0.5], [1.0], [1.0]], len(y), axis=1)
    before, best, least_error = positives, None, ACCEPTED_ERROR
    for steps in range(MAX_STEPS):
        share, room, surplus, slack = positives
        imbalance = penalty @ position - share @ design + pull
        shortfall = design @ position + slack - surplus - margins
        error = max(
            (share @ surplus + room @ slack) / (position @ penalty @ position / 2 + slack.sum()),
            np.abs(imbalance).max() / share.sum(),
            np.abs(shortfall / (1 + surplus + slack)).max(),
        )
        if error < least_error:
            best, least_error = Solution(C * _snapped(positives, before), to_weights @ position, steps), error
        elif best is not None and steps > best.steps + 2:
            break
        if error < WANTED_ERROR:
            break
        try:
            with np.errstate(over="raise", invalid="raise", divide="raise"):
                move, changes = _newton_step(design, penalty, positives, imbalance, shortfall)
        except (np.linalg.LinAlgError, FloatingPointError):
            break
        before, positives, position = positives, positives + changes, position + move
        yield None
    return best


def _whitened(features: Array, y: Array, C: float) -> tuple[Array, Array, Array]:
    """The problem in a basis where the features are orthonormal, since raw powers of x are nearly parallel."""
    size = features.shape[1]
    design = np.c_[features, np.ones(len(y))] * y[:, None]
    basis = np.linalg.inv(np.linalg.qr(np.r_[design, np.eye(size, size + 1) / np.sqrt(C)], mode="r"))
    to_weights = basis[:-1]
    return design @ basis, to_weights.T @ to_weights / C, basis


def _newton_step(
    design: Array, penalty: Array, positives: Array, imbalance: Array, shortfall: Array
) -> tuple[Array, Array]:
    share, room, surplus, slack = positives
    stiffness = 1 / (surplus / share + slack / room)
    weighted = design * np.sqrt(stiffness)[:, None]
    hessian = penalty + weighted.T @ weighted

    def direction(wanted: Array, refinements: int) -> tuple[Array, Array]:
        """The move that changes the two products by `wanted`, to first order."""
        first, second = wanted / positives[:2]
        pull = first - second - shortfall
        move = np.linalg.solve(hessian, (stiffness * pull) @ design - imbalance)
        gain = stiffness * (pull - design @ move)
        for _ in range(refinements):  # Near the optimum, the Hessian is nearly singular.
            correction = np.linalg.solve(hessian, gain @ design - penalty @ move - imbalance)
            move, gain = move + correction, gain - stiffness * (design @ correction)
        return move, np.array([gain, -gain, first - surplus * gain / share, second + slack * gain / room])

    def longest(changes: Array) -> float:
        return 1 / max(1.0, -(changes / positives).min() / 0.995)

    products = positives[:2] * positives[2:]
    _, guess = direction(-products, refinements=0)
    reached = positives + longest(guess) * guess
    centring = (np.vdot(reached[:2], reached[2:]) / products.sum()) ** 3
    move, changes = direction(centring * products.mean() - products - guess[:2] * guess[2:], refinements=1)
    length = longest(changes)
    return length * move, length * changes


def _snapped(positives: Array, before: Array) -> Array:
    """The shares, with exact 0s and 1s. Of each product's two factors, the one that shrinks faster is the zero."""
    share, room, surplus, slack = positives / before
    low, (outside, inside) = positives[0] < 0.5, positives[2:] > OFF_THE_MARGIN
    zero, one = low & (outside | (share < surplus)), ~low & (inside | (room < slack))
    return np.where(zero, 0.0, np.where(one, 1.0, positives[0]))
