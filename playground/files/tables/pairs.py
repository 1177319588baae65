"""Finds the pairs of columns that separate the classes best."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

import numpy as np

from playground.core import Array, Dataset, PlaygroundError
from playground.files.tables.columns import Columns
from playground.files.tables.points import to_dataset
from playground.files.tables.reading import Reading
from playground.files.tables.table import Table

POINTS, COLUMNS, VOTERS = 300, 10, 5


def _agreement(points: Array, labels: Array) -> float:
    """The share of the points' nearest neighbours that are of their own class, on standardised axes."""
    points = points / np.maximum(points.std(axis=0), 1e-300)
    gaps = ((points[:, None] - points) ** 2).sum(axis=2)
    np.fill_diagonal(gaps, np.inf)
    # All that tie for the last place vote, since categories coincide in dozens.
    near = gaps <= np.sort(gaps, axis=1)[:, [min(VOTERS, len(points) - 1) - 1]]
    return float(((near & (labels[:, None] == labels)).sum(axis=1) / near.sum(axis=1)).mean())


def best_pairs(table: Table, label: str, reading: Reading, most: int) -> list[tuple[Dataset, float | None]]:
    """Each as a few hundred points, with its agreement. Without classes, they are the first pairs."""
    few = table.sample[:: len(table.sample) // POINTS + 1]

    def rows(_: Counter[str]) -> Iterator[Sequence[str]]:
        return iter(few)

    small = replace(table, rows=rows)
    vars(small).update(kinds=table.kinds, numeric=table.numeric)

    def ranked(pairs: Iterable[tuple[str, str]]) -> list[tuple[Dataset, float | None]]:
        found = []
        for x, y in pairs:
            with suppress(PlaygroundError):
                data, _ = to_dataset(small, Columns(x, y, label), replace(reading, sample=None))
                known = data.select(data.labels >= 0)
                found.append(
                    (data, _agreement(known.points, known.labels) if len(data.classes) > 1 and len(known) > 2 else None)
                )
        return sorted(found, key=lambda pair: -(pair[1] or 0))

    names = [
        name for name, kind in table.kinds.items() if kind in ("measurement", "date", "category") and name != label
    ]
    if len(names) > COLUMNS:
        alone = {data.axes[0] for data, _ in ranked((name, name) for name in names[:100])[:COLUMNS]}
        names = [name for name in names if name in alone]
    return ranked(combinations(names, 2))[:most]
