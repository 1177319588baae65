"""Edits to a dataset. Each returns a new one, in which the points that remain keep their ids."""

from collections.abc import Sequence
from string import ascii_uppercase

import numpy as np
from numpy.random import Generator

from playground.core import Array, Dataset, PlaygroundError


def moved(data: Dataset, rows: Array, positions: Array) -> Dataset:
    points = data.points.copy()
    points[rows] = positions
    return data.changed(points=points)


def removed(data: Dataset, rows: Array) -> Dataset:
    return data.select(np.delete(np.arange(len(data)), rows)).changed()


def relabelled(data: Dataset, rows: Array, label: int | Array) -> Dataset:
    labels = data.labels.copy()
    labels[rows] = label
    return data.changed(labels=labels)


def reordered(data: Dataset, rows: Array, place: int) -> Dataset:
    """The rows taken out and put back together, so that the first of them has the row number `place`."""
    others = np.delete(np.arange(len(data)), rows)
    return data.select(np.insert(others, int(np.clip(place, 0, len(others))), rows)).changed()


def with_classes(data: Dataset, count: int) -> Dataset:
    """At least this many classes, the new ones named by the first free letters."""
    free = [letter for letter in (*ascii_uppercase, *ascii_uppercase.lower()) if letter not in data.classes]
    missing = count - len(data.classes)
    return data.changed(classes=[*data.classes, *free[:missing]]) if missing > 0 else data


def without_class(data: Dataset, label: int) -> Dataset:
    kept = data.select(data.labels != label)
    return kept.changed(
        labels=kept.labels - (kept.labels > label), classes=data.classes[:label] + data.classes[label + 1 :]
    )


def jittered(data: Dataset, rng: Generator) -> Dataset:
    """Each point nudged by about a twentieth of its axis's deviation."""
    if not len(data):
        return data
    deviation = data.points.std(axis=0)
    return data.changed(
        points=data.points + rng.normal(0, 0.05, data.points.shape) * np.where(deviation > 0, deviation, 1)
    )


def flipped(data: Dataset, rng: Generator, share: float = 0.1) -> Dataset:
    """A share of the labelled points, each given another class that is in use."""
    used, labelled = np.flatnonzero(data.class_counts), np.flatnonzero(data.labels >= 0)
    if len(used) < 2:
        raise PlaygroundError("Flipping labels needs points of two classes or more.")
    rows = rng.choice(labelled, max(1, round(share * len(labelled))), replace=False)
    places = np.searchsorted(used, data.labels[rows]) + rng.integers(1, len(used), len(rows))
    return relabelled(data, rows, used[places % len(used)])


def unlabelled(data: Dataset) -> Dataset:
    return relabelled(data, np.arange(len(data)), -1)


def with_other_base(data: Dataset, base: Dataset, other: Dataset) -> Dataset | None:
    """`data` is `base` with points added and names changed. The same is done to `other`; None if more was done."""
    kept, own = (data.select(rows) for rows in (np.arange(len(data)) < len(base), np.arange(len(data)) >= len(base)))
    if not (np.array_equal(kept.points, base.points) and np.array_equal(kept.labels, base.labels)):
        return None
    is_named = data.classes != base.classes
    needed = max(len(other.classes), int(own.labels.max(initial=-1)) + 1, len(data.classes) * is_named)
    names = (
        with_classes(Dataset(classes=data.classes), needed).classes[:needed] if is_named or len(own) else other.classes
    )
    return other.changed(classes=names, axes=data.axes).added(own.points, own.labels)


def runs_in_time(data: Dataset) -> bool:
    """Whether x rises with the rows, so that a new point belongs between two others."""
    return len(data) >= 5 and bool((np.diff(data.x) >= 0).all())


def from_symbols(text: str) -> Dataset:
    """A typed sequence: words between spaces or commas, or else single characters."""
    symbols: Sequence[str] = text.replace(",", " ").split()
    if not symbols:
        raise PlaygroundError("Type some symbols, such as HHTHT, or sun sun rain.")
    if len(symbols) == 1:
        symbols = list(symbols[0])
    data = Dataset(np.zeros((len(symbols), 2)), symbols, axes=("time", "symbol"))
    return data.changed(points=np.c_[np.arange(1, len(data) + 1), data.labels], scales=(None, data.classes))
