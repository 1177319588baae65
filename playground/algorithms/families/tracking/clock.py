"""When each observation was made, in whole steps."""

import numpy as np

from playground.core import Array

MAX_GAP = 1e12


def usual_step(x: Array) -> float:
    """How far x goes in one step: negative if it falls, and 0 if it stands still or turns back, as no clock does."""
    gaps = np.diff(x)
    if (gaps > 0).any() == (gaps < 0).any():
        return 0.0
    sizes = np.sort(np.abs(gaps[gaps != 0]))
    # The shortest gap that is common, since most of the readings may be missing.
    alike = sizes.searchsorted(1.4 * sizes, "right") - np.arange(len(sizes))
    usual = 1.2 * sizes[np.argmax(alike > alike.max() / 2)]
    # Months differ in length, and only their mean counts a long gap rightly.
    for _ in range(3):
        usual = sizes[(sizes > usual / 2) & (sizes < 1.5 * usual)].mean()
    return float(np.copysign(usual, gaps.sum()))


def whole_steps(gaps: Array, usual: float) -> Array:
    """A repeated time is no step, and any other gap is at least one."""
    if not usual:
        return np.ones(len(gaps), dtype=np.int64)
    with np.errstate(over="ignore"):
        return np.where(gaps == 0, 0, np.rint(gaps / usual).clip(1, MAX_GAP)).astype(np.int64)
