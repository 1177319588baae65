"""Bars of the counts, before and after smoothing."""

import numpy as np

from playground.algorithms.classify.naive_bayes.fit import NaiveBayes
from playground.algorithms.classify.naive_bayes.working import added, values_of
from playground.algorithms.families.feature_names import feature_names
from playground.algorithms.families.generative.count_bars import LAYER, count_bars
from playground.core import Array, Drawing, View


def smoothing_charts(view: View, at: Array | None = None) -> Drawing:
    """One for each feature, or one for the words. The bin that holds `at` is picked out."""
    if not view.shows(LAYER):
        return
    model: NaiveBayes = view.steps[-1].model
    names, s = feature_names(view.data), added(view)
    if view.params.model == "multinomial":
        yield count_bars(LAYER, "each word", np.array([word.counts for word in model.p.values()]), names, s, view)
        return
    for axis, factor in model.p.items():
        here = None if at is None else int(factor.bins.index(at[axis]))
        values = values_of(factor, axis, view)
        yield count_bars(f"{LAYER}-{axis + 1}", names[axis], factor.counts, values, s, view, here)
