"""What AdaBoost says when its first round fails. This goes into a copy."""

import numpy as np

from playground.core import Array, CannotFit, Offer

MAX_DEPTH = 8  # the deepest tree that the side panel allows


def nothing_to_boost(X: Array, depth: int) -> CannotFit:
    cause = f"The first tree, of depth {depth}, is no better than guessing, "
    cause += "so there is nothing to boost."
    if depth == MAX_DEPTH or len(np.unique(X, axis=0)) <= depth + 1:
        return CannotFit(f"{cause} Move the classes apart.")
    label, deeper = f"Set the depth to {depth + 1}", {"max_depth": depth + 1}
    mend = Offer(label, params=deeper, id="deepen")
    return CannotFit(f"{cause} Use deeper trees.", mend)
