"""The curse of dimension: the error against the number of noise dimensions."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from playground.algorithms.classify.knn import fast
from playground.algorithms.classify.knn.params import Params
from playground.core import Chart, Dataset, Lines, Points, point_order

STUDY_POINTS = 1000


def curse_of_dimension(data: Dataset, params: Params, rng: Generator) -> Iterator[Chart | None]:
    sample, errors = data.select(point_order(data.ids, np.random.default_rng(0))[:STUDY_POINTS]), {}
    for hidden in sorted({0, 1, 2, 3, 5, 10, 20, 35, 50, params.noise_dimensions}):
        for step in fast.fit(
            sample, replace(params, k=min(params.k, len(sample)), noise_dimensions=hidden), deepcopy(rng)
        ):
            if step:
                errors[hidden] = 100 * (1 - step.model.accuracy)
            yield None
    now = np.array([[params.noise_dimensions, errors[params.noise_dimensions]]])
    yield Chart(
        "Leave-one-out error, %" + (f", on {STUDY_POINTS:,} of the points" if len(sample) < len(data) else ""),
        [Lines(np.array(list(errors.items())), "accent"), Points(now, "dot", size=1.4)],
        x_label="noise dimensions",
        y_range=(0, 1.1 * max(10, *errors.values())),
        x_whole=True,
        layer="curse-of-dimension",
    )
