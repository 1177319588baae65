"""Writes the points as CSV that reads back the same."""

import csv
import io
from pathlib import Path

import numpy as np

from playground.core import Array, Dataset, PlaygroundError
from playground.core.scales import DATES, Scale, worded
from playground.engine.run import Run
from playground.files.disk import write_text
from playground.files.tables.cells import as_heading, as_text
from playground.files.tables.table import CLASS_HEADING, NAME_HEADING


def predictions(run: Run) -> list[object]:
    """For each point: the predicted class or y, or the number of its cluster or state, counted from 1."""
    data, model = run.data, run.model
    if run.algorithm.task.predicts_y:
        return run.predict(data.x).tolist()
    if run.algorithm.task.fits_classes:
        return [as_text(data.classes[group]) if group >= 0 else "" for group in run.predict_rows(data).tolist()]
    if run.algorithm.task.finds_outliers:
        return ["outlier" if group < 0 else "inlier" for group in run.predict_rows(data)]
    if not (run.algorithm.task.scores_positions or hasattr(model, "predict_points")):
        raise PlaygroundError(f"{run.algorithm.name} predicts nothing for a point. Save the points alone.")
    return [int(group) + 1 if group >= 0 else "" for group in run.predict_rows(data)]


def _answers(run: Run) -> dict[str, list[object]]:
    if run.algorithm.task.transforms:
        columns = run.transform(run.data.points).T.tolist()
        return {f"component {place}": column for place, column in enumerate(columns, 1)}
    if run.algorithm.task.reads_order and not hasattr(run.model, "predict_points") and "filtered" in run.summary:
        # A tracker's answer is a position, on the axes that it observes.
        track = np.reshape(run.summary["filtered"], (len(run.data), -1)).T.tolist()
        return {f"filtered {axis}": column for axis, column in zip(run.data.axes[-len(track) :], track, strict=True)}
    return {"prediction": predictions(run)}


def _cells(values: Array, scale: Scale) -> list[object]:
    """Dates and categories go out as they came in, unless a point has left the calendar or its category."""
    if isinstance(scale, tuple) and np.isin(values, np.arange(len(scale))).all():
        return [as_text(scale[int(value)]) for value in values]
    if scale == DATES and 1 <= values.min(initial=1) <= values.max(initial=1) < 9999:
        return [worded(value, scale) for value in values.tolist()]
    return values.tolist()


def points_text(data: Dataset, run: Run | None = None, delimiter: str = ",") -> str:
    names = [*map(as_text, data.classes), ""]
    header = list(map(as_heading, data.axes))
    columns = [*map(_cells, data.points.T, data.scales), [names[label] for label in data.labels.tolist()]]
    added = _answers(run) if run else {}
    added |= {NAME_HEADING: list(map(as_text, data.names))} if data.name_by_id else {}
    stream = io.StringIO()
    writer = csv.writer(stream, delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([[*header, CLASS_HEADING, *added], *zip(*columns, *added.values(), strict=True)])
    return stream.getvalue()


def write_points(path: Path, data: Dataset, run: Run | None = None) -> None:
    # Excel reads UTF-8 only after a byte-order mark.
    write_text(path, points_text(data, run), encoding="utf-8-sig")
