"""The y that each family allows, and the starts that can be computed with."""

import numpy as np

from playground.algorithms.regress.glm.params import Params
from playground.algorithms.regress.glm.start import typed_scores
from playground.core import Array, CannotFit, Dataset, Offer, number


def nearest_allowed(y: Array, family: str) -> Array:
    if family == "gaussian":
        return y
    return (y >= 0.5).astype(float) if family == "bernoulli" else np.rint(np.maximum(y, 0))


def check(data: Dataset, params: Params) -> None:
    require_allowed(data, params)
    with np.errstate(over="ignore", invalid="ignore"):
        if params.by_hand and not np.abs(typed_scores(data.x, params.start)).max() < 1e32:
            mend = Offer("Start from θ = 0", params={"start": None}, id="start-from-zero")
            raise CannotFit("The starting θ gives scores too large to compute with. Start nearer to 0.", mend)


def require_allowed(data: Dataset, params: Params) -> None:
    y, family = data.y, params.family
    wrong = y[y != nearest_allowed(y, family)]
    if not len(wrong):
        return
    example = number(wrong[0], 4 if abs(wrong[0] - round(wrong[0])) > 5e-4 * abs(wrong[0]) else 16)
    found = (
        f"one point has y = {example}" if len(wrong) == 1 else f"{len(wrong):,} points have others, such as {example}"
    )
    if family == "poisson":
        label = "Round y, and raise negatives to 0" if y.min() < -0.5 else "Round y to whole numbers"
        mend = Offer(label, lambda data, rng: data.changed(points=snap(data.points, params)), id="round-y")
        raise CannotFit(f"Poisson needs y values that are counts (0, 1, 2, …), but {found}. Round them.", mend)
    near_already = y.min() > -0.5 and y.max() < 1.5 and y.min() < 0.5 < y.max()
    cut = 0.5 if near_already else float(np.median(np.unique(y)))
    label = f"Set y to 1 above {number(cut, 4)}, else 0"
    mend = Offer(label, lambda data, rng: data.changed(points=np.c_[data.x, data.y > cut]), id="threshold-y")
    raise CannotFit(f"Bernoulli needs y values of 0 or 1, but {found}. Split them into 0s and 1s.", mend)


def snap(points: Array, params: Params) -> Array:
    return np.c_[points[:, 0], nearest_allowed(points[:, 1], params.family)]
