"""Starting from an earlier answer. The dual is convex, so SMO still ends at the same optimum."""

from dataclasses import replace

import numpy as np

from playground.algorithms.families.smo.fit import Machine
from playground.algorithms.families.smo.gram import RbfGram
from playground.core.view import in_blocks

FEW, BLOCK = 30, 512


def carried_over(old: Machine, m: Machine) -> Machine:
    """`m` with the α of an earlier machine of the same signs, scaled to the new C."""
    K, scale = m.K, m.C / old.C
    alpha = np.where(old.alpha == old.C, m.C, np.minimum(old.alpha * scale, m.C))
    signed, moved = alpha * m.y, np.flatnonzero((K.X != old.K.X).any(axis=1)).tolist()
    if not isinstance(K, RbfGram):
        sums = K.features @ (signed @ K.features)
    elif K.k == old.K.k and len(moved) <= FEW:
        sums = (old.E + old.t) * scale + sum(signed[i] * (K[i] - old.K[i]) for i in moved)
        sums[moved] = [K[i] @ signed for i in moved]
    else:
        sums = in_blocks(lambda X: K.k(X, K.X[alpha > 0]) @ signed[alpha > 0], K.X, BLOCK)
    return replace(m, alpha=alpha, E=sums - m.t)
