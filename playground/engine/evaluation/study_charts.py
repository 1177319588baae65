"""The pictures of the studies: the folds as strips, the learning curves, and the parts of the squared error."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from playground.core import Areas, Array, Chart, Lines, Mark, Points, Text, View, number, percent, superscript
from playground.core.parameters import Number
from playground.engine import overlays
from playground.engine.evaluation.diagnostics import error_chart, scoring_of
from playground.engine.run import Run

BARS_FROM, LONGEST_BAR = 5.3, 1.6
"""In the strips' chart, where a fold is 1 wide."""
LINEAR_PART = 0.7
"""The share of the height that keeps a plain scale, when larger errors need a logarithmic one above it."""


def _box(left: float, right: float, bottom: float, top: float) -> Array:
    return np.array([[left, bottom], [right, bottom], [right, top], [left, top]])


def _fold_group(run: Run, fold: int) -> int | None:
    """Among classes, colours are spoken for."""
    return None if run.algorithm.task.fits_classes else fold


def folds_chart(run: Run, errors: Array, mean: float) -> Chart:
    """A strip of all the folds for each fit, with its error on the held-out one as a bar."""
    worded = percent if run.algorithm.task.fits_classes else number
    unit, folds = LONGEST_BAR / (float(errors.max()) or 1), range(len(errors))
    end = BARS_FROM + LONGEST_BAR
    marks: list[Mark] = [Text((fold + 0.5, 0.72), f"{fold + 1}", "small") for fold in folds]
    marks.append(Text((0, 0.72), "Fold", "small", side="left"))
    marks.append(Text((BARS_FROM + LONGEST_BAR / 2, 0.72), scoring_of(run).error_name, "small"))
    for fit, error in enumerate(errors.tolist()):
        group, is_on_show = _fold_group(run, fit), fit + 1 == run.holdout.fold
        blocks = np.array([_box(fold + 0.04, fold + 0.96, -fit - 0.36, -fit + 0.36) for fold in folds])
        marks += [
            Areas(np.delete(blocks, fit, axis=0), opacity=0.16),
            Areas(blocks[fit], "accent", group, opacity=0.5),
            Areas(_box(BARS_FROM, BARS_FROM + unit * error, -fit - 0.2, -fit + 0.2), "accent", group, opacity=0.8),
            Text((0, -fit), f"Fit {fit + 1}", "strong" if is_on_show else "label", side="left"),
            Text((end, -fit), worded(error), "strong" if is_on_show else "label", side="right"),
            *(Text((fold + 0.5, -fit), "out" if fold == fit else "train", "small") for fold in folds),
        ]
        if is_on_show:
            outline = _box(0, len(folds), -fit - 0.42, -fit + 0.42)
            marks.append(Lines(np.r_[outline, outline[:1]], "main", weight=0.6))
    at, foot = BARS_FROM + unit * mean, 0.55 - len(folds)
    marks.append(Lines(np.array([[at, 0.42], [at, foot]]), "dashed"))
    marks.append(Text((at, foot), f"All folds: {worded(mean)}", "strong", side="below"))
    return Chart("Cross-validation", marks, x_range=(-1.2, end + 1.6), y_range=(foot - 0.75, 1.05), axes=False)


def fold_fits(run: Run, fits: Sequence[Run], view: View) -> Iterator[Mark]:
    """Each fold's curve, in the colour of its strip, or its boundary."""
    stride = 1 if run.algorithm.task.predicts_y else 3
    lines = overlays.ghosts([(fit, fit.model) for fit in fits], view.xs[::stride], view.ys[::stride])
    for fold, line in enumerate(lines):
        assert isinstance(line, Lines)
        if (group := _fold_group(run, fold)) is None:
            yield replace(line, role="accent", weight=0.45, legend="The five fits")
        else:
            yield replace(line, role="plain", group=group, legend=f"Fit {fold + 1}")


def learning_chart(run: Run, curves: Mapping[str, Array]) -> Chart:
    """The two curves in colours that no class has, with the gap between them shaded."""
    chart = error_chart(run, curves, "Learning curves", np.nan, x_label="training points", x_whole=True)
    classes = run.split.classes
    # Groups are renumbered when a class has no training point, and then must be classes.
    first = len(classes) if classes is not None and len(classes) == len(run.data.classes) else 0
    training, held_out = (curve[np.isfinite(curve[:, 1])] for curve in curves.values())
    marks: list[Mark] = [Areas(np.r_[training, held_out[::-1]], opacity=0.1)]
    for group, (name, curve) in enumerate(zip(curves, (training, held_out), strict=True), start=first):
        marks += [Points(curve, "dot", group, size=1.2), Lines(curve, "main", group, legend=name.capitalize())]
    return replace(chart, marks=marks)


def parts_chart(parameter: Number, rows: Array, now: Any, top: float) -> Chart:
    """From rows of a setting, bias², variance and noise. Errors above `top` go on a logarithmic scale."""
    values, *parts = rows.T
    total = np.sum(parts, axis=0)
    decades = np.ceil(np.log10(max(total[np.isfinite(total)].max(initial=0) / top, 1)))
    per_decade = top * (1 / LINEAR_PART - 1) / max(decades, 1)

    def height(errors: Any) -> Array:
        return np.minimum(errors, top) + per_decade * np.log10(np.maximum(errors, top) / top)

    marks: list[Mark] = [Lines(np.c_[values, height(total)], "main", legend="Sum")]
    marks += [
        Lines(np.c_[values, height(part)], "dashed" if group is None else "plain", group, legend=name)
        for part, group, name in zip(parts, (0, 1, None), ("Bias²", "Variance", "Noise"), strict=True)
    ]
    marks.append(Points(np.c_[values, height(total)][(values == now) & np.isfinite(total)], size=1.8))
    ceiling, ticks = 1.04 * (top + per_decade * decades), None
    if decades:
        marks.insert(0, Areas(_box(values.min(), values.max(), top, ceiling), opacity=0.08))
        marks.append(Text((values.min(), ceiling), "log scale", "small", side="right"))
        marked = [0, top / 2, top, *(top * 10.0**power for power in np.unique(np.ceil([decades / 2, decades])))]
        ticks = {float(height(error)): _brief(error) for error in marked}
    return Chart(
        "Bias² + variance + noise", marks, x_label=parameter.label, x_log=parameter.log, x_whole=parameter.whole,
        y_label="squared error", y_range=(-0.02 * ceiling, ceiling), y_ticks=ticks,
    )  # fmt: skip


def _brief(error: float) -> str:
    if error < 1e4:
        return number(error)
    power = int(np.log10(error) + 1e-9)
    return f"{number(error / 10.0**power)}×10{superscript(power)}"
