"""The lines of all the queries so far, which together make the curve."""

import numpy as np

from playground.core import Bounds, Chart, Drawing, Lines, Mark, Points, View


def line_charts(view: View, query: tuple[float, float, float] | None) -> Drawing:
    """`query` is the x, height and slope of the line to pick out."""
    queries = np.array([step.model.query for step in view.steps if step.model.query]).reshape(-1, 3)
    so_far, box = queries[: view.index + 1], Bounds.around(view.data.points)
    ends = np.clip(1.5 * view.params.tau, box.width / 12, box.width / 3) * np.array([-1, 1])
    now = np.array([query] if query else []).reshape(-1, 3)
    if view.shows("all-lines"):
        fan, chosen = (
            np.stack([x[:, None] + ends, np.clip(h[:, None] + slope[:, None] * ends, -1e150, 1e150)], axis=-1)
            for x, h, slope in (so_far.T, now.T)
        )
        marks: list[Mark] = [
            Lines(fan, "thin"), Points(so_far[:, :2], "dot", size=0.7), Lines(chosen, "accent", weight=0.8),
        ]  # fmt: skip
        yield Chart(
            "Each line gives one point of the curve", marks, x_label=view.data.axes[0], x_range=box[:2],
            y_range=box[2:], layer="all-lines", id="all-lines",
        )  # fmt: skip
    if view.shows("slope"):
        slopes = np.r_[0, queries[:, 2]]
        marks = [
            Lines(np.c_[box[:2], [0, 0]], "dashed", weight=0.6),
            Lines(queries[:, ::2], "faint"),
            Lines(so_far[:, ::2], "plain"),
            Points(now[:, ::2], "active"),
        ]
        yield Chart(
            "The slope θ₁ changes with the query", marks, x_label=view.data.axes[0], x_range=box[:2],
            y_range=Bounds.around(np.c_[slopes, slopes])[2:], layer="slope", id="slope",
        )  # fmt: skip
