"""Works out what to draw for one step of one run."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from playground.core import (
    Algorithm,
    Array,
    Bounds,
    Chart,
    Equation,
    Fact,
    InUse,
    Mark,
    Offer,
    PlaygroundError,
    PointStyle,
    Table,
    View,
    Working,
    number,
    registry,
)
from playground.core.layers import BY_THRESHOLD, EVALUATION
from playground.core.models import Item
from playground.core.number_kinds import is_real
from playground.core.parameters import Choice, Flag, Number, applies
from playground.engine.contours import traced
from playground.engine.evaluation.measures import Judging
from playground.engine.evaluation.scoring import agreement, scored
from playground.engine.evaluation.thresholds import Ranked, at_threshold
from playground.engine.frame import PaneFrame
from playground.engine.run import Run
from playground.engine.standard_units import measured_view, offer_on_axes, on_axes
from playground.engine.worked.step import as_working, with_run_so_far

T = TypeVar("T")
BETWEEN_SETTINGS = "  ·  "
PLAINLY = Judging()


@dataclass(frozen=True)
class SampleGrid:
    """The visible part of the plane, its size in logical pixels, and the pixels between a field's samples."""

    bounds: Bounds
    width: float = 800
    height: float = 600
    cell: float = 1.5
    chart_size: tuple[float, float] = (310, 440)

    def axes(self) -> tuple[Array, Array]:
        columns, rows = (int(min(max(size / self.cell, 16), 1024)) for size in (self.width, self.height))
        left, right, bottom, top = self.bounds
        return np.linspace(left, right, columns), np.linspace(bottom, top, rows)


def view_of(
    run: Run, index: int, grid: SampleGrid, layers: Iterable[str], memory: dict[Hashable, Any] | None = None
) -> View:
    pixel = (grid.bounds.width / grid.width, grid.bounds.height / grid.height)
    xs, ys = grid.axes()
    known = run.algorithm.layer_ids
    ids = {known[layer] for layer in layers}
    shown = frozenset(key for key, layer in known.items() if layer in ids)
    return View(
        run.split.train, run.params, tuple(run.steps), index, grid.bounds, xs, ys, pixel, shown, run.seed,
        {} if memory is None else memory, grid.chart_size, run.field_of,
    )  # fmt: skip


def no_model(run: Run, problem: PlaygroundError | None) -> PaneFrame:
    mend = getattr(problem, "mend", None)
    offers = (offer_on_axes(mend, run),) if mend else ()
    return PaneFrame(run.algorithm.name, run.algorithm.task, problem=str(problem or ""), offers=offers)


def compose_pane(
    run: Run,
    view: View | None,
    probe: tuple[float, float] | None = None,
    extras: Sequence[Item] = (),
    judging: Judging = PLAINLY,
    worked: bool = False,
) -> PaneFrame:
    """The frame of the step in `view`. Without a view, it holds only the reason why there is no model.

    Only a frame that is `worked` has the step's tables.
    """
    if view is None:
        return no_model(run, run.problem)

    model, picture, scores = view.step.model, run.algorithm.picture, list(scored(run, view.index, judging))
    measured = measured_view(view, run)
    drawn: Iterable[Item] = (on_axes(item, run) for item in picture.draw(model, measured))
    if run.algorithm.task.fits_classes:
        drawn = drawn if judging.threshold is None else at_threshold(drawn, run, view, judging)
    items = [*scores, *drawn, *extras]
    own, items = _only(Working, items), [item for item in items if not isinstance(item, Working)]
    items += _workings(own, run, measured) if worked else []
    if run.algorithm.task.finds_groups:
        items += agreement(view.data, next(iter(_only(PointStyle, items)), None))
    probe_workings: tuple[Working, ...] = ()
    if probe is not None:
        probed = [on_axes(item, run) for item in picture.probe(model, run.units.measured(np.array(probe)), measured)]
        probe_workings = tuple(map(as_working, _only(Working, probed)))
        items = [*probe_workings, *items, *(item for item in probed if not isinstance(item, Working))]
    items = [_in_scene_groups(item, run) for item in items if _shown(item, view)]

    charted = [each.id for each in BY_THRESHOLD if each in run.algorithm.all_layers.values() and view.shows(each.id)]
    if run.algorithm.task.fits_classes and (charted or judging.threshold is not None):
        ranked = Ranked(run, view.index, judging)
        items += [*ranked.facts(), *map(ranked.chart, charted)]

    in_use = vars(run.params) | {name: value for item in _only(InUse, items) for name, value in item.values.items()}
    # Those that the user has called up to evaluate come first, as a short column may not hold them all.
    by_key, called_up = {chart.key: chart for chart in _only(Chart, items)}, [layer.id for layer in EVALUATION]
    charts = sorted(by_key.values(), key=lambda chart: chart.key not in called_up)
    return PaneFrame(
        run.algorithm.name,
        run.algorithm.task,
        settings=_settings(run, in_use),
        caption=view.step.caption,
        marks=_finished(_only(Mark, items), view),
        charts=tuple(replace(chart, marks=_finished(chart.marks, view)) for chart in charts),
        style=next(reversed(_only(PointStyle, items)), None),
        styled_ids=view.data.ids,
        scores=_only(Fact, scores),
        facts=_only(Fact, items),
        equation=next((each.text for each in _only(Equation, items)), ""),
        workings=_only(Working, items),
        probe_workings=len(probe_workings),
        probe_answer=_at_threshold(run, view, probe, judging)
        or next((each.answer for each in probe_workings if each.answer), "")
        or _answer(run, view, probe),
        main_facts=main_facts(run.algorithm, _only(Fact, scores), _only(Fact, items)),
        offers=_only(Offer, items),
        in_use=in_use,
        took_fast_path=run.took_fast_path,
    )


def _workings(drawn: Sequence[Working], run: Run, measured: View) -> list[Working]:
    """A plug-in may give them as it draws, too."""
    working = getattr(run.algorithm.picture, "working", None)
    found = [*(working(measured.step.model, measured) if working else ()), *drawn]
    return with_run_so_far(list(map(as_working, found)), measured)


def workings_at(
    run: Run, index: int, memory: dict[Hashable, Any], probe: tuple[float, float] | None = None
) -> list[Working]:
    """Without the picture. Those of the probe come last."""
    view = measured_view(view_of(run, index, SampleGrid(Bounds.around(run.data.points), cell=50), (), memory), run)
    drawn = () if registry.is_built_in(run.algorithm.id) else run.algorithm.picture.draw(view.step.model, view)
    found = _workings(_only(Working, drawn), run, view)
    if probe is not None:
        probed = run.algorithm.picture.probe(view.step.model, run.units.measured(np.array(probe)), view)
        found += map(as_working, _only(Working, probed))
    return [_in_scene_groups(each, run) for each in found]


def _at_threshold(run: Run, view: View, probe: tuple[float, float] | None, judging: Judging) -> str:
    if probe is None or judging.threshold is None or not run.algorithm.task.fits_classes:
        return ""
    scores = run.for_every_class(run.asked(view.step.model.scores, np.array([probe])))
    score, group = scores[0, judging.positive_class(run)], judging.decided(run, scores)[0]
    return f"{number(score)} {'≥' if score >= judging.threshold else '<'} threshold: {run.data.classes[group][:20]}"


def _answer(run: Run, view: View, probe: tuple[float, float] | None) -> str:
    """What any model of its task can say at the crosshair."""
    task = run.algorithm.task
    if probe is None or task.reads_order:
        return ""
    if task.transforms:
        return f"z = ({', '.join(map(number, view.step.model.transform(np.array([probe]))[0]))})"
    if task.finds_outliers:
        return "An outlier" if run.predict([probe], view.index)[0] < 0 else "Not an outlier"
    if task.predicts_y:
        with np.errstate(over="ignore", invalid="ignore"):
            value = run.predict([probe[0]], view.index)[0]
        return f"ŷ = {number(value, 4)}" if np.isfinite(value) else ""
    if (group := int(run.predict([probe], view.index)[0])) < 0:
        return "Undecided" if task.fits_classes else "No cluster"
    name = run.data.classes[group][:20] if task.fits_classes else f"cluster {group + 1}"
    if not run.algorithm.probabilities:
        return f"Predicts {name}"
    shares = run.for_every_class(run.asked(view.step.model.scores, np.array([probe])))[0]
    if (share := float(shares[group])) < shares.max() - 1e-6:
        return f"Predicts {name}, at P = {share:.2f}"
    return f"P({name}) {'> 0.99' if 0.995 <= share < 1 else f'= {share:.2f}'}"


def main_facts(algorithm: Algorithm, scores: Sequence[Fact], facts: Sequence[Fact]) -> tuple[Fact, ...]:
    """One or two. Where points are held out, their scores come first."""
    by_id = {fact.id: fact for fact in facts}
    chosen = [by_id[key] for key in algorithm.main_facts if key in by_id] or [
        fact for fact in scores or facts if fact.listed
    ]
    pair = [fact for fact in scores if algorithm.task.scoring and fact.id in algorithm.task.scoring.main]
    return tuple(pair[-2:] if len(pair) > 1 else chosen[:2])


def _only(kind: type[T], items: Iterable[object]) -> tuple[T, ...]:
    return tuple(item for item in items if isinstance(item, kind))


def _shown(item: object, view: View) -> bool:
    layer = getattr(item, "layer", "")
    return not layer or view.shows(layer)


def _finished(marks: Iterable[Mark], view: View) -> tuple[Mark, ...]:
    return tuple(part for mark in marks if _shown(mark, view) for part in traced(mark))


def _in_scene_groups(item: Any, run: Run) -> Any:
    """A classifier numbers only the classes that have training points. Colours follow the scene's numbers."""
    classes = run.split.classes
    if classes is None or len(classes) == len(run.data.classes):
        return item

    def renumbered(group: Any) -> Any:
        if group is None:
            return None
        mapped = np.where(np.asarray(group) < 0, -1, classes[group])
        return mapped if mapped.ndim else int(mapped)

    def widened(columns: Array, fill: float) -> Array:
        full = np.full((*columns.shape[:-1], len(run.data.classes)), fill)
        full[..., classes] = columns
        return full

    match item:
        case Chart():
            return replace(item, marks=[_in_scene_groups(mark, run) for mark in item.marks])
        case Working():
            return replace(item, lines=[_in_scene_groups(line, run) for line in item.lines])
        case Table() if item.groups is not None:
            groups = item.groups
            known = groups if isinstance(groups, np.ndarray) else [-1 if each is None else each for each in groups]
            return replace(item, groups=renumbered(np.asarray(known, dtype=int)))
        case Table():
            return item
        case PointStyle():
            blend = None if item.blend is None else widened(item.blend, 0.0)
            return replace(item, groups=renumbered(item.groups), blend=blend)
    if hasattr(item, "scores"):
        return replace(item, scores=widened(item.scores, -np.inf))
    return replace(item, group=renumbered(item.group)) if hasattr(item, "group") else item


def _settings(run: Run, values: dict[str, Any]) -> str:
    words = []
    for name, parameter in run.algorithm.parameters.items():
        value = values[name]
        if not applies(parameter.when, values):
            continue
        if isinstance(parameter, Choice):
            words.append(f"{parameter.label}: {parameter.options[value]}")
        elif isinstance(parameter, Number):
            words.append(
                f"{parameter.label}: {parameter.none if value is None else number(value) if is_real(value) else value}"
            )
        elif isinstance(parameter, Flag):
            words.append(f"{parameter.label}: {'on' if value else 'off'}")
    return BETWEEN_SETTINGS.join(words)
