"""Where the timeline of a long sequence stops.

This goes into a learner's copy, so it is written at 79 columns.
"""

import numpy as np


def times_shown(T: int) -> set[int]:
    """The first 50 times, and up to 150 evenly spaced others."""
    later = np.linspace(50, T - 1, 150).round().astype(int).tolist()
    return {t for t in (*range(50), *later) if 0 <= t < T}
