"""The points as a table of texts, to be typed or pasted into."""

import csv
import io
from collections.abc import Sequence
from dataclasses import replace
from string import ascii_uppercase

import numpy as np

from playground.core import Dataset, PlaygroundError
from playground.core.dataset import MAX_POINTS, UNLABELLED, sorted_names
from playground.core.errors import unknown
from playground.core.scales import DATES, MAX_CATEGORIES, Scale, decimal_years, worded
from playground.engine import point_edits
from playground.engine.arithmetic import typed_number
from playground.engine.scene import Viewport
from playground.files.tables.cells import from_text
from playground.interaction.commands.view import view_with
from playground.interaction.state import State

X, Y, CLASS, NAME = COLUMNS = range(4)


def cell_of(data: Dataset, row: int, column: int, digits: int = 6) -> str:
    if column == NAME:
        return data.name_by_id.get(int(data.ids[row]), "")
    if column == CLASS:
        return data.classes[data.labels[row]] if data.labels[row] >= 0 else ""
    value, scale = float(data.points[row, column]), data.scales[column]
    return worded(value, scale) if scale else f"{value:.{digits}g}"


def pasted_cells(text: str) -> list[list[str]]:
    """From a spreadsheet, or from a page where spaces or commas part the numbers."""
    if "\t" in text:
        rows = list(csv.reader(io.StringIO(text), delimiter="\t"))
    else:
        lines = (line.strip("()[] ") for line in text.splitlines())
        rows = [line.replace(", ", " ").split() if " " in line else line.split(",") for line in lines]
    return [[from_text(cell.strip()) for cell in row] for row in rows if any(row)]


def place_typed(data: Dataset, texts: Sequence[str]) -> list[float]:
    """On axes that may hold dates or categories."""
    for text, scale in zip(texts, data.scales, strict=True):
        if isinstance(scale, tuple) and text.strip()[:1].isalpha() and text.strip() not in scale:
            raise unknown("category", text.strip(), scale)
    return [_coordinate(text.strip(), scale, False)[0] for text, scale in zip(texts, data.scales, strict=True)]


def _coordinate(text: str, scale: Scale, is_first: bool) -> tuple[float, Scale]:
    """A word makes a category, on an axis that has them or has no point yet."""
    if isinstance(scale, tuple) and text in scale:
        return scale.index(text), scale
    if scale == DATES and "-" in text[1:]:
        try:
            return float(decimal_years(np.array([text], dtype="datetime64[s]"))[0]), scale
        except ValueError:
            raise PlaygroundError(f"“{text}” is not a date such as 2020-03-31.") from None
    if text[:1].isalpha() and (isinstance(scale, tuple) or is_first):
        known = scale if isinstance(scale, tuple) else ()
        if len(known) >= MAX_CATEGORIES:
            raise PlaygroundError(f"An axis has up to {MAX_CATEGORIES} categories.")
        return len(known), (*known, text)
    return typed_number(text), None if is_first else scale


def _with_labels(data: Dataset, typed: dict[int, str]) -> Dataset:
    """New names make classes. These take the place of letters that no point has, and a sorted list stays sorted."""
    index = {name: place for place, name in enumerate(dict.fromkeys([*data.classes, *filter(None, typed.values())]))}
    labels = data.labels.copy()
    labels[list(typed)] = [index.get(name, UNLABELLED) for name in typed.values()]
    if len(index) == len(data.classes):
        return data.changed(labels=labels)
    used, is_letters = set(labels.tolist()), all(name in ascii_uppercase for name in index)
    kept = [name for name, place in index.items() if place in used or is_letters or name not in ascii_uppercase]
    old = [name for name in kept if name in data.classes]
    kept = sorted_names(set(kept)) if old == sorted_names(set(old)) else kept
    places = np.array([*(kept.index(name) if name in kept else UNLABELLED for name in index), UNLABELLED])
    return data.changed(labels=places[labels], classes=kept)


def set_cells(state: State, top: int, left: int, block: Sequence[Sequence[str]]) -> None:
    """As one edit. Rows past the last are new points, and need both coordinates."""
    data, rows = state.data, range(top, top + len(block))
    if rows.stop > MAX_POINTS:
        raise PlaygroundError(f"A scene holds up to {MAX_POINTS:,} points.")
    if max(map(len, block), default=0) > len(COLUMNS) - left:
        raise PlaygroundError("These cells are wider than the table. To choose among columns, paste them on the plot.")
    if (new := max(rows.stop - len(data), 0)) and (left > X or min(map(len, block[-new:])) <= Y):
        raise PlaygroundError("A new point needs both its x and its y.")
    is_labelled = any(task.fits_classes for task in state.tasks) or (state.uses_classes and data.class_counts.any())
    data = point_edits.with_classes(data, int(is_labelled))
    data = data.added(np.zeros((new, 2)), state.hand.label if is_labelled else UNLABELLED)
    points, scales = data.points.copy(), list(data.scales)
    typed: dict[int, dict[int, str]] = {CLASS: {}, NAME: {}}
    for row, cells in zip(rows, block, strict=True):
        for column, text in enumerate(map(str.strip, cells), start=left):
            if column in typed:
                typed[column][row] = text
                continue
            try:
                is_first = row == 0 and len(state.data) <= len(block)
                points[row, column], scales[column] = _coordinate(text, scales[column], is_first)
            except PlaygroundError as problem:
                raise PlaygroundError(f"Row {row + 1:,}, {data.axes[column]}: {problem}") from None
    data = data.changed(points=points, scales=scales)
    data = _with_labels(data, typed[CLASS]) if typed[CLASS] else data
    if typed[NAME]:
        data = data.changed(names=[typed[NAME].get(row, name) for row, name in enumerate(data.names)])
    scene = replace(state.scene, data=data, show_names=state.scene.show_names or any(typed[NAME].values()))
    is_reframed = data.scales != state.data.scales or (new and len(data) <= 30 and _shows_just_the_points(state))
    viewport = Viewport.around(data, scene.panes) if is_reframed else view_with(state, points[top : rows.stop])
    state.edit(replace(scene, viewport=viewport))
    state.set_view(viewport)


def _shows_just_the_points(state: State) -> bool:
    """Then the view follows what is typed, however small its numbers."""
    return not len(state.data) or state.viewport == Viewport.around(state.data, state.scene.panes)
