"""A frame is plain data, and the only thing that is ever drawn."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from playground.core import CLASSIFY, Array, Chart, Fact, Mark, Offer, PointStyle, Table, Task, Working
from playground.engine.scene import Scene
from playground.engine.worked.step import tables_in

Drawn = TypeVar("Drawn", "PaneFrame", Chart)


@dataclass(frozen=True, eq=False)
class PaneFrame:
    """One step of one run. Its marks are points, lines, areas, text and shade only: fields are already traced."""

    title: str
    task: Task[Any] = CLASSIFY
    settings: str = ""
    """The hyperparameters in use, in words."""
    caption: str = ""
    problem: str = ""
    """Why there is no model."""
    marks: tuple[Mark, ...] = ()
    charts: tuple[Chart, ...] = ()
    style: PointStyle | None = None
    styled_ids: Array | None = None
    """The ids of the points that the rows of `style` belong to."""
    facts: tuple[Fact, ...] = ()
    scores: tuple[Fact, ...] = ()
    """Those of the facts that every algorithm of the task has."""
    main_facts: tuple[Fact, ...] = ()
    equation: str = ""
    workings: tuple[Working, ...] = ()
    """The probe's, and those of the step if they were asked for."""
    probe_workings: int = 0
    """How many of the workings, from the first, are the probe's."""
    probe_answer: str = ""
    offers: tuple[Offer, ...] = ()
    in_use: Mapping[str, Any] = field(default_factory=dict)
    took_fast_path: bool = False
    code_lines: frozenset[tuple[str, int]] | None = None
    """The files and lines that computed this step. They are worked out after the picture, for the Code tab."""
    fault: BaseException | None = None
    """What the algorithm raised, if that is the problem."""
    printed: str = ""
    """By a plug-in."""
    is_diagnosed: bool = False
    """It has the diagnostics for the side panel, which follow. They arrive after the picture."""
    roc_chart: Chart | None = None
    step_chart: Chart | None = None
    sweep_chart: Chart | None = None
    confusion: Array | None = None
    """Counts of (true class, predicted class), with a last column for "undecided"."""
    judged_part: str = ""
    """The points that it counts."""

    @property
    def tables(self) -> list[Table]:
        return tables_in(self.workings)

    @property
    def values(self) -> dict[str, str]:
        return {fact.id: fact.value for fact in self.facts}


@dataclass(frozen=True, eq=False)
class Frame:
    scene: Scene
    panes: tuple[PaneFrame, ...]
    step: int = 0
    steps: int = 1
    provisional: bool = False
    """A fit was still going."""


def between(before: Frame, after: Frame, share: float) -> Frame:
    """`after`, with its gliding marks only part of the way from where they were."""
    if len(before.panes) != len(after.panes):
        return after
    eased = share * share * (3 - 2 * share)
    panes = []
    for old, new in zip(before.panes, after.panes, strict=True):
        old_charts = {chart.key: chart for chart in old.charts}
        charts = tuple(_glided(old_charts.get(chart.key, chart), chart, eased) for chart in new.charts)
        panes.append(replace(_glided(old, new, eased), charts=charts))
    return replace(after, panes=tuple(panes))


def glides(before: Frame, after: Frame) -> bool:
    """Whether anything moves smoothly from one frame to the other."""
    halfway = between(before, after, 0.5)
    return any(
        moving is not resting
        for one, other in zip(halfway.panes, after.panes, strict=True)
        for moving, resting in zip(_all_marks(one), _all_marks(other), strict=True)
    )


def _all_marks(pane: PaneFrame) -> list[Mark]:
    return [*pane.marks, *(mark for chart in pane.charts for mark in chart.marks)]


def _glided(old: Drawn, new: Drawn, share: float) -> Drawn:
    starts = {mark.glide: getattr(mark, "xy", None) for mark in old.marks if mark.glide}

    def moved(mark: Any) -> Mark:
        start = starts.get(mark.glide)
        if start is None or np.shape(start) != np.shape(mark.xy) or np.array_equal(start, mark.xy, equal_nan=True):
            return mark
        return replace(mark, xy=np.multiply(start, 1 - share) + np.multiply(mark.xy, share))

    return replace(new, marks=tuple(moved(mark) for mark in new.marks))
