"""While points are dragged, the caption and the charts beside the plot follow at a lower rate."""

from dataclasses import replace

from playground.engine.frame import Frame, PaneFrame
from playground.engine.scene import Scene

CHARTS_FOLLOW = 0.15
"""Seconds."""


class LaggingCharts:
    def __init__(self) -> None:
        self._last: Frame | None = None
        self._due: float | None = None

    def kept_for(self, scene: Scene, draft: bool, now: float) -> tuple[PaneFrame, ...]:
        """The panes whose charts may stay as they are, or none."""
        last = self._last
        is_dragged = last and draft and scene.data is not last.scene.data and scene.panes == last.scene.panes
        if not (last and is_dragged) or scene.enlarged or (self._due is not None and now >= self._due):
            self._due = None
            return ()
        self._due = now + CHARTS_FOLLOW if self._due is None else self._due
        return last.panes

    def noted(self, frame: Frame) -> Frame:
        self._last = frame
        return frame


def idle_layers(kept: PaneFrame) -> set[str]:
    """Those that serve only the charts that stay. A strip shares the plot's axis, so it must keep up."""
    busy = {mark.layer for mark in kept.marks} | {chart.layer for chart in kept.charts if chart.place == "strip"}
    return {chart.layer for chart in kept.charts} - busy


def with_charts_of(kept: PaneFrame, pane: PaneFrame) -> PaneFrame:
    if pane.styled_ids is None or kept.styled_ids is None:
        return pane
    strips = {chart.key: chart for chart in pane.charts if chart.place == "strip"}
    return replace(pane, caption=kept.caption, charts=tuple(strips.get(chart.key, chart) for chart in kept.charts))
