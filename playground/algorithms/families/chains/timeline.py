"""Where the timeline of a long sequence stops.

A saved scene's step counts these stops, so they must not change.
This goes into a learner's copy, so it is written at 79 columns.
"""

import numpy as np


def times_shown(T: int, first: int = 100, others: int = 200) -> set[int]:
    """The first times, and evenly spaced others."""
    later = np.linspace(first, T - 1, others).round().astype(int).tolist()
    return {t for t in (*range(first), *later) if 0 <= t < T}


def times_tracked(T: int) -> set[int]:
    return set(range(T)) if T <= 500 else times_shown(T, 170, 80)
