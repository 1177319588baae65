"""The points on the canvas, as an immutable value."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from playground.core.arrays import Array
from playground.core.errors import PlaygroundError
from playground.core.scales import DATES, MAX_CATEGORIES, Scale, decimal_years, in_order
from playground.core.units import AXIS_UNITS, Units

MAX_POINTS = 200_000
MAX_CLASSES = 20
MAX_COORDINATE = 1e15
UNLABELLED = -1
_UNIT = re.compile(r"\s+[(\[][^()\[\]]*[)\]]$")


class Dataset:
    """Points in the plane, each with a class or none. Row order is time.

    `points` is (n, 2). `labels` is (n,) indices into `classes`, with -1 for an unlabelled point. `ids` name the
    points through edits, so that random draws stay with them. `rows` are the row numbers in the dataset that
    this one was selected from. `axes` are the two axis names, and `scales` say whether each axis stands for
    numbers (None), "dates", or categories (their names). `units` lead back to the axes from points that a model
    is given in standard units. `name_by_id` holds the names of those points that have one.
    """

    points: Array
    labels: Array
    classes: tuple[str, ...]
    ids: Array
    rows: Array
    axes: tuple[str, str]
    scales: tuple[Scale, Scale]
    name_by_id: Mapping[int, str]
    units: Units = AXIS_UNITS

    def __init__(
        self,
        points: ArrayLike = (),
        labels: Iterable[Any] | None = None,
        classes: Sequence[Any] | None = None,
        axes: Sequence[str] | None = None,
        names: Iterable[Any] | None = None,
    ) -> None:
        """Labels are any values; None, NaN and "" are unlabelled. `classes` gives their order, if not sorted.

        A DataFrame's columns name the axes, and may hold dates or categories.
        """
        scales: Sequence[Scale] = (None, None)
        if hasattr(points, "iloc") and len(headings := list(getattr(points, "columns", ()))) == 2:
            columns, scales = zip(*(_frame_column(points.iloc[:, place]) for place in (0, 1)), strict=True)
            points, axes = np.column_stack(columns), headings if axes is None and headings != [0, 1] else axes
        coordinates = _coordinates(points)
        texts = [""] * len(coordinates) if labels is None else _label_texts(labels)
        classes = sorted_names(set(texts) - {""}) if classes is None else [_label_text(name) for name in classes]
        index = {name: place for place, name in enumerate(classes)} | {"": UNLABELLED}
        if strays := set(texts) - index.keys():
            raise PlaygroundError(f"The label “{min(strays)}” is not among the classes. Add it to `classes`.")
        self._fill(
            coordinates,
            [index[text] for text in texts],
            classes,
            ("x", "y") if axes is None else axes,
            None,
            None,
            scales,
        )
        vars(self)["name_by_id"] = self._by_id(names)

    @classmethod
    def indexed(
        cls,
        points: ArrayLike,
        labels: ArrayLike,
        classes: Sequence[str],
        axes: Sequence[str] = ("x", "y"),
        ids: ArrayLike | None = None,
        rows: ArrayLike | None = None,
        scales: Sequence[Scale] = (None, None),
        names: Iterable[Any] | None = None,
    ) -> "Dataset":
        """Build a dataset from labels that are already indices into `classes`."""
        data = cls.__new__(cls)
        data._fill(_coordinates(points), labels, classes, axes, ids, rows, scales)
        vars(data)["name_by_id"] = data._by_id(names)
        return data

    def _by_id(self, names: Iterable[Any] | None) -> dict[int, str]:
        if names is None:
            return {}
        if len(texts := _label_texts(names)) != len(self):
            raise PlaygroundError(f"There are {len(self):,} points but {len(texts):,} names. Give one for each point.")
        return {key: " ".join(text.split()) for key, text in zip(self.ids.tolist(), texts, strict=True) if text.strip()}

    def _fill(
        self,
        points: Array,
        labels: Any,
        classes: Sequence[str],
        axes: Sequence[str],
        ids: Any,
        rows: Any,
        scales: Sequence[Scale],
    ) -> None:
        arrays = {
            "points": points,
            "labels": np.array(labels, dtype=np.int64),
            "ids": np.arange(len(points)) if ids is None else np.array(ids, dtype=np.int64),
            "rows": np.arange(len(points)) if rows is None else np.array(rows, dtype=np.int64),
        }
        for name in ("labels", "ids"):
            if arrays[name].shape != (len(points),):
                raise PlaygroundError(
                    f"There are {len(points):,} points but {arrays[name].size:,} {name}. Give one for each point."
                )
        _check_classes(tuple(classes), arrays["labels"])
        if len(axes) != 2:
            raise PlaygroundError("Give two axis names, one for x and one for y.")
        for array in arrays.values():
            array.setflags(write=False)
        if len(scales) != 2:
            raise PlaygroundError("Give two scales, one for x and one for y.")
        vars(self).update(
            arrays, scales=tuple(map(_scale, scales)), classes=tuple(classes), axes=(str(axes[0]), str(axes[1]))
        )

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("A Dataset cannot be changed. Make a new one.")

    def __len__(self) -> int:
        return len(self.points)

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Dataset)
            and (self.classes, self.axes, self.scales) == (other.classes, other.axes, other.scales)
            and all(np.array_equal(getattr(self, name), getattr(other, name)) for name in ("points", "labels", "ids"))
            and (self.name_by_id == other.name_by_id or self.names == other.names)
        )

    def __hash__(self) -> int:
        return hash((len(self), self.classes, self.axes))

    def __repr__(self) -> str:
        return f"<Dataset of {len(self):,} points, classes {list(self.classes)}>"

    @property
    def x(self) -> Array:
        return self.points[:, 0]

    @property
    def y(self) -> Array:
        return self.points[:, 1]

    @property
    def names(self) -> tuple[str, ...]:
        """Each point's name, which may be empty."""
        return tuple(self.name_by_id.get(key, "") for key in self.ids.tolist())

    def name(self, row: int) -> str:
        """What a point is called in a picture or a table: its name, or else its number from 1."""
        return self.name_by_id.get(int(self.ids[row])) or str(self.rows[row] + 1)

    @property
    def class_counts(self) -> Array:
        return np.bincount(self.labels[self.labels >= 0], minlength=len(self.classes))

    def changed(self, **changes: Any) -> "Dataset":
        """A copy with other `points`, `labels` (as indices), `classes`, `axes`, `ids`, `scales` or `names`."""
        parts = {name: getattr(self, name) for name in ("points", "labels", "classes", "axes", "ids", "scales")}
        data = Dataset.indexed(**(parts | changes))
        if "names" not in changes:
            vars(data)["name_by_id"] = self.name_by_id
        return data

    def in_standard_units(self) -> "Dataset":
        """The axes are named so, and lose their units: "mass (g)" becomes "mass, standardised"."""
        units = Units.standard_for(self.points)
        names = [f"{_UNIT.sub('', name.removesuffix(', standardised'))}, standardised" for name in self.axes]
        data = self.changed(points=units.measured(self.points), axes=names, scales=(None, None), rows=self.rows)
        vars(data)["units"] = units
        return data

    def select(self, rows: Array) -> "Dataset":
        """The points at these row numbers or under this mask, which remember where they came from."""
        return self.changed(
            points=self.points[rows], labels=self.labels[rows], ids=self.ids[rows], rows=self.rows[rows]
        )

    def added(self, points: ArrayLike, labels: ArrayLike = UNLABELLED, before: int | None = None) -> "Dataset":
        """A copy with new points at the end, or before a row. `labels` are indices into `classes`."""
        new = _coordinates(points)
        at = len(self) if before is None else before
        # A new point must not inherit the name of one that was removed.
        first = max(int(self.ids.max(initial=-1)), max(self.name_by_id, default=-1)) + 1
        return self.changed(
            points=np.insert(self.points, at, new, axis=0),
            labels=np.insert(self.labels, at, np.broadcast_to(labels, len(new))),
            ids=np.insert(self.ids, at, first + np.arange(len(new))),
        )


def _scale(given: Any) -> Scale:
    if given is None or given == DATES:
        return given
    if (
        isinstance(given, list | tuple)
        and 0 < len(given) <= MAX_CATEGORIES
        and all(isinstance(name, str) for name in given)
    ):
        return tuple(given)
    raise PlaygroundError(f"An axis's scale is nothing, “dates”, or the names of up to {MAX_CATEGORIES} categories.")


def _frame_column(column: Any) -> tuple[Array, Scale]:
    if getattr(column.dtype, "kind", "") == "M":
        return decimal_years(np.asarray(column, dtype="datetime64[us]")), DATES
    texts = [_label_text(value) for value in column] if np.asarray(column).dtype == object else None
    try:
        return np.array(column if texts is None else [text or "nan" for text in texts], dtype=float), None
    except ValueError:
        # pandas keeps the order of a categorical column.
        known = getattr(column.dtype, "categories", None)
        names = in_order(set(texts or ()) - {""}) if known is None else tuple(map(_label_text, known))
        places = {name: place for place, name in enumerate(names)}
        return np.array([places.get(text, np.nan) for text in texts or ()]), names


def _coordinates(points: ArrayLike) -> Array:
    try:
        array = np.array(points, dtype=float, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise PlaygroundError("The points must be rows of two numbers, x and y.") from error
    if array.size == 0:
        return np.empty((0, 2))
    if array.ndim != 2 or array.shape[1] != 2:
        raise PlaygroundError(f"The points must be rows of two numbers, but their shape is {array.shape}.")
    if len(array) > MAX_POINTS:
        raise PlaygroundError(f"{len(array):,} points are more than the limit of {MAX_POINTS:,}. Take a sample.")
    if not np.abs(array).max() <= MAX_COORDINATE:
        row = int(np.argmin((np.abs(array) <= MAX_COORDINATE).all(axis=1)))
        raise PlaygroundError(
            f"Point {row + 1} is at {tuple(array[row].tolist())}, but coordinates must be numbers between "
            "−10¹⁵ and 10¹⁵. Leave it out, or use larger units."
        )
    return array


def _label_texts(labels: Iterable[Any]) -> list[str]:
    if getattr(labels, "shape", ())[1:] == (1,):
        labels = np.asarray(labels, dtype=object)[:, 0]
    if not isinstance(labels, Iterable) or getattr(labels, "ndim", 1) != 1:
        raise PlaygroundError("The labels must be a flat list with one value for each point.")
    return [_label_text(label) for label in labels]


def _label_text(label: object) -> str:
    if isinstance(label, float | np.floating):
        return "" if math.isnan(label) else str(int(label)) if float(label).is_integer() else str(label)
    # These are pandas' missing values, known by name so that pandas is never needed.
    return "" if label is None or type(label).__name__ in ("NAType", "NaTType") else str(label)


def sorted_names(names: set[str]) -> list[str]:
    try:
        return sorted(sorted(names), key=float)
    except ValueError:
        return sorted(names)


def _check_classes(classes: Sequence[str], labels: Array) -> None:
    if len(classes) > MAX_CLASSES:
        raise PlaygroundError(
            f"{len(classes):,} classes are more than the limit of {MAX_CLASSES}. Merge some, or use other labels."
        )
    if len(set(classes)) < len(classes) or "" in classes:
        raise PlaygroundError("Each class needs a name of its own.")
    if len(labels) and not UNLABELLED <= labels.min() <= labels.max() < len(classes):
        raise PlaygroundError(f"A label points past the {len(classes)} classes. Use -1 for an unlabelled point.")
