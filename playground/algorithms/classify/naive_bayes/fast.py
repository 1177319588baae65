"""Naive Bayes on a grid, where each feature's factor is needed along one edge only."""

import numpy as np

from playground.algorithms.classify.naive_bayes.fit import Gaussian, NaiveBayes
from playground.algorithms.families.generative.fast import separable_field
from playground.algorithms.families.generative.fit import log, posterior
from playground.algorithms.families.generative.picture import LogJoint
from playground.core import Array


def field(asked: NaiveBayes | LogJoint, xs: Array, ys: Array) -> Array:
    model: NaiveBayes = asked.model if isinstance(asked, LogJoint) else asked
    across, up = (
        model.p[j].log_p(x).T if j in model.p else np.zeros((len(model.prior), len(x))) for j, x in enumerate((xs, ys))
    )
    across = across + log(model.prior)[:, None]
    if model is not asked:
        return np.moveaxis(up[:, :, None] + across[:, None, :], 0, -1)
    if any(isinstance(factor, Gaussian) for factor in model.p.values()):
        return separable_field(across, up)
    # Counts may tie or leave every class impossible, and they repeat along a bin.
    (across, columns), (up, rows) = (np.unique(part, axis=1, return_inverse=True) for part in (across, up))
    cells = posterior(np.moveaxis(up[:, :, None] + across[:, None, :], 0, -1))
    return cells.take(columns.ravel(), axis=1).take(rows.ravel(), axis=0)
