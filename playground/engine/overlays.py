"""Marks that set several fits against each other."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from playground.core import Areas, Array, Fact, Lines, Mark, Regions, View
from playground.core.contouring import Tracer
from playground.core.view import decided
from playground.engine.contours import traced
from playground.engine.run import Run


def _decisions(run: Run, model: Any, xs: Array, ys: Array) -> Array:
    return decided(model, xs, ys, run.field_of(model, xs, ys))


def ghosts(fits: Sequence[tuple[Run, Any]], xs: Array, ys: Array, **look: Any) -> Iterator[Mark]:
    """The boundary or the curve of each run's model, faintly."""
    for run, model in fits:
        if run.algorithm.task.predicts_y:
            with np.errstate(over="ignore", invalid="ignore"):
                line = Lines(np.c_[xs, model.predict(xs)])
        else:
            field = _decisions(run, model, xs, ys)
            if run.algorithm.task.finds_outliers:
                field = np.dstack([field, np.full_like(field, model.threshold)])
            line = next(part for part in traced(Regions(xs, ys, field)) if isinstance(part, Lines))
        yield replace(line, role="ghost", **look)


def disagreement(fits: Sequence[tuple[Run, View]]) -> list[Mark | Fact]:
    """Where the classifiers do not all predict the same class."""
    first = fits[0][1]
    winners: list[Array] = []
    for run, view in fits:
        assert run.split.classes is not None
        same_grid = np.array_equal(view.xs, first.xs) and np.array_equal(view.ys, first.ys)
        field = view.decisions if same_grid else _decisions(run, view.step.model, first.xs, first.ys)
        winners.append(run.split.classes[field.argmax(axis=-1)])
    differs = (np.stack(winners) != winners[0]).any(axis=0)
    return [
        Areas(Tracer(first.xs, first.ys, differs.astype(float)).above(0.5), "hatched", legend="They disagree"),
        Fact.share("disagreement", "Disagreement, of the view", differs.mean()),
    ]
