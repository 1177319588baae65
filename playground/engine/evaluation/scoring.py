"""How well a step's model does: the facts and marks that every algorithm of a task shares."""

from dataclasses import replace

import numpy as np

from playground.core import Array, Dataset, Drawing, Fact, Points, PointStyle, number
from playground.core.layers import MISTAKES
from playground.engine.evaluation.measures import Judging
from playground.engine.run import Run


def error(run: Run, part: Dataset, step: int = -1) -> float:
    """The share misclassified, or for regression the RMSE."""
    assert run.algorithm.task.scoring
    return run.algorithm.task.scoring.error(run.predict_rows(part, step), run.truth(part))


def scored(run: Run, step: int, judging: Judging) -> Drawing:
    task, missed = run.algorithm.task, []
    if task.scoring is None:
        return
    for name, part in judging.parts(run).items():
        predicted, truth = judging.predicted(run, part, step), run.truth(part)
        yield from task.scoring.facts(name, task.scoring.error(predicted, truth), truth)
        missed.append(part.points[predicted != truth])
    if judging.sealed and len(run.split.test):
        yield replace(next(task.scoring.facts("test", 0.0, run.truth(run.split.test))), value="Sealed", number=None)
    if task.fits_classes:
        yield Points(np.concatenate(missed), "mistake", layer=MISTAKES.id, legend="Mistake")


def agreement(data: Dataset, style: PointStyle | None) -> Drawing:
    """How far the colours of a clustering agree with the labels, where there are any."""
    if style is None:
        return
    groups = style.groups if style.blend is None else style.blend.argmax(axis=1)
    labelled = data.labels >= 0
    if groups is not None and (groups >= 0).any() and np.count_nonzero(data.class_counts) > 1:
        index = adjusted_rand_index(data.labels[labelled], groups[labelled].astype(int) + 1)
        yield Fact(
            "Agreement with the labels (adjusted Rand index)", number(round(index, 3)), id="agreement", number=index
        )


def adjusted_rand_index(first: Array, second: Array) -> float:
    """1 where two groupings are the same, about 0 where they are unrelated."""

    def pairs(codes: Array) -> float:
        sizes = np.bincount(codes).astype(float)
        return float((sizes * (sizes - 1)).sum() / 2)

    both, in_first, in_second = pairs(first * (second.max() + 1) + second), pairs(first), pairs(second)
    expected = in_first * in_second / max(len(first) * (len(first) - 1) / 2, 1)
    most = (in_first + in_second) / 2
    return 1.0 if most == expected else (both - expected) / (most - expected)


def facts(run: Run, sealed: bool = False) -> list[Fact]:
    """The finished fit's scores."""
    return [item for item in scored(run, -1, Judging(sealed)) if isinstance(item, Fact)]
