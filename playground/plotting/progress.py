"""Charts and tables of a run's progress."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from playground.core import Array, Cell, Chart, Lines, Mark, Points, Step, Table, View
from playground.core.table import RUN


def metric_curve(steps: Sequence[Step], metric: str) -> Array:
    """(m, 2) iterations and values, of the steps where the metric is a finite number."""
    pairs = [(step.iteration, step.metrics[metric]) for step in steps if metric in step.metrics]
    curve = np.array(pairs, dtype=float).reshape(-1, 2)
    return curve[np.isfinite(curve[:, 1])]


def progress_chart(
    view: View,
    title: str,
    metrics: str | Mapping[str, str],
    *,
    x_label: str = "step",
    layer: str = "",
    log: bool = False,
) -> Chart:
    """A metric over the run, bold up to the playhead. `metrics` may map two of them to their legend entries."""
    named = {metrics: ""} if isinstance(metrics, str) else metrics
    marks: list[Mark] = []
    for place, (metric, legend) in enumerate(named.items()):
        whole, so_far = metric_curve(view.steps, metric), metric_curve(view.history, metric)
        marks += [
            Lines(whole, "faint"),
            Lines(so_far, "dashed" if place else "accent", legend=legend, weight=1 if place else 0.8),
            Points(so_far[-1:], "dot", size=1.4, glide=f"now {metric}"),
        ]
    first, length = view.steps[0].iteration, max(view.steps[-1].iteration - view.steps[0].iteration, 1)
    span = (first, first + 1.03 * length)  # with room for the last dot
    return Chart(title, marks, x_label=x_label, x_range=span, x_whole=True, y_log=log, layer=layer)


def run_so_far(view: View, row_of: Callable[[Step[Any]], Mapping[str, Cell] | None]) -> Table:
    """A row for each step up to the one on show. `row_of` gives a step's cells by heading, or None to skip it."""
    rows = []
    for index, step in enumerate(view.history):
        # The newest step of a long fit is replaced as the fit goes on, so the step itself is the key.
        if (cells := view.remember((RUN, step), partial(row_of, step))) is not None:
            rows.append({"Step": index, **cells})
    columns = list(dict.fromkeys(heading for row in rows for heading in row)) or ["Step"]
    cells_in_order = [[row.get(heading, "") for heading in columns] for row in rows]
    active = [len(rows) - 1] if rows and rows[-1]["Step"] == view.index else []
    return Table(columns, cells_in_order, title="The run so far", id=RUN, active=active)
