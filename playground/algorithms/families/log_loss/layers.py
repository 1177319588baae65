"""The layers, and the study that refits to resamples."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.log_loss.params import Params
from playground.core import REGIONS, SURFACE, Array, Chart, Dataset, Layer, Mark, Points, bootstrap_counts
from playground.numerics import LogLoss, powers_up_to
from playground.numerics.work import Work

RESAMPLES = 30


def layers(own_chart: Layer, baseline: bool) -> list[Layer]:
    study = partial(resampled_weights, baseline=baseline)
    return [
        REGIONS,
        Layer("Contours", on=baseline, id="contours"),
        own_chart,
        Layer("Loss", id="loss"),
        SURFACE,
        Layer("Weight size", on=False, id="weight-size"),
        Layer("Lift", on=False, when={"degree": 2}, id="lift"),
        Layer("Resampled weights", on=False, when={"degree": 1}, study=study, place="beside", id="resampled-weights"),
    ]


def resampled_weights(data: Dataset, params: Params, rng: Generator, baseline: bool) -> Iterator[Chart | None]:
    """The weights of x and y, refitted to bootstrap samples. Collinear axes draw the cloud out into a streak."""

    def slopes(sample: Dataset) -> Work[Array]:
        loss = yield from LogLoss.of(sample, powers_up_to(1), params.penalty, baseline)
        end = yield from loss.minimum()
        coefficients = end.theta @ loss.to_phi @ loss.phi.expansion
        return coefficients[int(baseline) :, 1:] if end.verdict == "minimum" else np.empty((0, 2))

    groups = np.arange(int(baseline), len(data.classes))
    fits = []
    for _ in range(RESAMPLES):
        rows = np.repeat(np.arange(len(data)), bootstrap_counts(data.ids, rng)[0])
        sample = data.select(rows)
        if sample.class_counts.all() and len(weights := (yield from slopes(sample))):
            fits.append(weights)
    marks: list[Mark] = [Points(np.reshape(fits, (-1, 2)), "dot", np.tile(groups, len(fits)))]
    if len(whole := (yield from slopes(data))):
        marks.append(Points(whole, "star", legend="All the points"))
    missing = f" ({RESAMPLES - len(fits)} have no maximum)" if len(fits) < RESAMPLES else ""
    title = f"Weights in {RESAMPLES} resamples{missing}"
    yield Chart(title, marks, x_label="weight of x₁", y_label="weight of x₂", place="beside", layer="resampled-weights")
