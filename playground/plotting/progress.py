"""Charts of a run's progress."""

from collections.abc import Mapping, Sequence

import numpy as np

from playground.core import Array, Chart, Lines, Mark, Points, Step, View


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
