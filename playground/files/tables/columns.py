"""Picks x, y and the label from a table, as a person would."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.core.dataset import MAX_CLASSES, MAX_POINTS
from playground.core.errors import FileProblem, unknown
from playground.files.tables.reading import Doubt, Reading
from playground.files.tables.table import NAME_HEADING, ROW_NUMBER, Kind, Table, column_names, table_of

OFFERED_SAMPLE = 5000
"""Few enough for every algorithm."""
STAND_INS: tuple[Kind, ...] = ("date", "counter", "code", "category", "identifier", "constant")
"""What serves as an axis when the measurements run short, best first."""
MOST_NAMED = 60
"""Names are taken unasked only where they can all be seen, so that none goes into a file unnoticed."""
_OUTCOME = re.compile(r"(?i)class(es)?|labels?|target|outcome|species|diagnosis|survived|y")


@dataclass(frozen=True)
class Columns:
    x: str
    y: str
    label: str
    """Empty for none."""
    names: str = ""


def require_few_enough(source: str, at_least: int, reading: Reading, about: int) -> None:
    if at_least > MAX_POINTS and reading.sample is None:
        raise Doubt(
            f"“{source}” has about {about:,} rows, more than the limit of {MAX_POINTS:,} points.",
            f"Take a sample: --sample {MAX_POINTS}, or sample={MAX_POINTS} in Python.",
            {f"Open a sample of {OFFERED_SAMPLE:,}": {"sample": OFFERED_SAMPLE}},
        )


def holds_classes(table: Table, name: str) -> bool:
    if name not in table.numeric:
        return 0 < len(table.categories(name)) <= MAX_CLASSES
    values = np.unique(table.numbers(name))
    values = values[~np.isnan(values)]
    return 2 <= len(values) <= MAX_CLASSES and bool((values == np.round(values)).all())


def _beside(table: Table, name: str, cells: Sequence[str], first: bool = False) -> Table:
    """With one more column."""
    rows = list(table.rows(left_out := Counter[str]()))
    names = [name, *table.names] if first else [*table.names, name]
    joined = table_of(
        table.source, names, len(rows), lambda at: [cells[at], *rows[at]] if first else [*rows[at], cells[at]]
    )

    def counted(tally: Counter[str]) -> Iterator[Sequence[str]]:
        tally += left_out
        return joined.rows(tally)

    return replace(table, names=joined.names, sample=joined.sample, rows=counted, length=len(rows))


def with_labels(table: Table, other: Table) -> Table:
    """The last column of another file, row for row. If it holds no classes, it can be an axis."""
    rows, length = list(other.rows(Counter())), sum(1 for _ in table.rows(Counter()))
    cells = list(rows[0]) if len(rows) == 1 and len(rows[0]) == length else [row[-1] for row in rows]
    if len(cells) != length:
        raise FileProblem(
            f"“{table.source}” has {length:,} rows, but “{other.source}” has {len(cells):,} labels. Each row needs one."
        )
    name = other.names[-1] if other.header and not other.names[-1].isdigit() else "label"
    joined = _beside(table, column_names([*table.names, name], len(table.names) + 1)[-1], cells)
    is_class = len(table.names) > 1 and holds_classes(joined, joined.names[-1])
    return replace(joined, marked_class=joined.names[-1] if is_class else table.marked_class)


def with_row_numbers_if_needed(table: Table) -> Table:
    """A column of readings or of states has nothing else to stand on."""
    usable = [name for name, kind in table.kinds.items() if kind != "text"]
    alone = len(usable) == 1 or (0 < len(usable) < 3 and all(table.kinds[name] == "category" for name in usable))
    if not (usable and alone and not table.marked_axes):
        return table
    name = ROW_NUMBER if ROW_NUMBER not in table.names else f"{ROW_NUMBER} number"
    return _beside(table, name, [str(place + 1) for place in range(table.length)], first=True)


def choose(table: Table, reading: Reading) -> Columns:
    """Fill in what was not named."""
    x, y, label = (None if name is None else _known(table, str(name)) for name in (reading.x, reading.y, reading.label))
    if not y and table.target not in ("", x, label) and not holds_classes(table, table.target):
        y = table.target
    if not (x and y):
        free = _axes(table, label, taken=[name for name in (x, y) if name])
        if len(free) < (not x) + (not y):
            raise FileProblem(
                f"“{table.source}” needs two columns of numbers, dates or categories for x and y, but has "
                f"{len(table.possible_axes)}. Its columns are: {', '.join(table.names[:12])}."
            )
        x = x or free.pop(0)
        y = y or free.pop(0)
    label = _label(table, x, y) if label is None else label
    return Columns(x, y, label, _names(table, (x, y, label)) if reading.names is None else _known(table, reading.names))


def _names(table: Table, taken: Sequence[str]) -> str:
    if NAME_HEADING in table.names[3:] and table.marked_axes:
        return NAME_HEADING
    for name in table.names if table.length <= MOST_NAMED and taken[0] != ROW_NUMBER else ():
        is_text = table.kinds[name] == "text" and name not in (*table.numeric, *taken)
        if is_text and len(table.categories(name)) > 0.8 * len(table.sample) and max(map(len, table.cells(name))) <= 40:
            return name
    return ""


def _known(table: Table, name: str) -> str:
    if not name or name in table.names:
        return name
    alike = [known for known in table.names if known.casefold() == name.strip().casefold()]
    if len(alike) != 1:
        raise unknown("column", name, table.names)
    return alike[0]


def _best_codes(table: Table, free: Sequence[str], has_measurement: bool) -> list[str]:
    """Flags and the last column are likelier to be the label. Against a counter, a flag makes the poorer axis."""
    flags = {name for name in free if table.kinds[name] == "code" and len(table.categories(name)) == 2}
    spare = flags if has_measurement and "counter" in table.kinds.values() else set()
    codes = (name for name in free if table.kinds[name] == "code" and name not in spare)
    return sorted(codes, key=lambda name: (name == table.names[-1], name in flags))


def _axes(table: Table, label: str | None, taken: list[str]) -> list[str]:
    """Enough columns to go with those that are taken, x first."""
    if table.marked_axes:
        return [name for name in table.marked_axes if name not in taken]
    kinds, needed = table.kinds, 2 - len(taken)
    free = [name for name in table.names if name not in {*taken, table.marked_class, label}]
    measured = [name for name in free if kinds[name] == "measurement"]
    measured += _best_codes(table, free, bool(measured))[: max(needed - len(measured) - ("date" in kinds.values()), 0)]
    if len(measured) >= needed:
        return sorted(measured, key=table.names.index)
    categories = [name for name in free if kinds[name] == "category"]
    if not measured and len(categories) >= needed + (label is None and not table.marked_class):
        return categories
    stand_ins = [name for kind in STAND_INS for name in free if kinds[name] == kind and name not in measured]
    counters = [name for name in stand_ins if kinds[name] == "counter"]
    if not measured and len(counters) > 2:
        return counters[-2:]
    if not measured and categories and stand_ins[0] not in categories:
        stand_ins = [stand_ins[0], categories[0]]
    chosen = [*measured, *stand_ins][:needed]
    # The states of a sequence are their own y.
    chosen += [
        name for name in (label or table.marked_class,) if name and len(chosen) == 1 and kinds[name] == "category"
    ]
    # Dates and categories go along x. A counter keeps its place among the numbers, as in x = 0, 1, 2… and y.
    along = {"date": 0, "category": 0 if measured else 2}
    return sorted(chosen, key=lambda name: (along.get(kinds[name], 1), table.names.index(name)))


def is_sequence_of_states(table: Table, columns: Columns) -> bool:
    return columns.y == columns.label and table.kinds[columns.x] in ("date", "counter")


def _label(table: Table, x: str, y: str) -> str:
    kinds = table.kinds
    if table.marked_class:
        is_few = (
            table.marked_axes
            or holds_classes(table, table.marked_class)
            or len(table.categories(table.marked_class)) <= MAX_CLASSES
        )
        return table.marked_class if is_few else ""
    few = [name for name, kind in kinds.items() if kind in ("category", "code") and holds_classes(table, name)]
    others, last = [name for name in few if name not in (x, y)], table.names[-1]
    texts = [name for name in others if kinds[name] == "category"]
    leading = next((name for name in table.names if kinds[name] not in ("counter", "identifier")), "")
    is_numbered = last not in (x, y, *table.set_aside) and kinds[last] != "identifier" and last in table.numeric
    for name in (*filter(_OUTCOME.fullmatch, others), last, *texts[:: 1 if table.numeric else -1], leading):
        if name in others:
            return name
    if is_numbered and holds_classes(table, last) and len(table.categories(last)) <= max(len(table.sample) / 2, 3):
        return last
    # One column of a few whole numbers, such as a die's, is states too.
    repeats = (
        table.names == [ROW_NUMBER, y] and holds_classes(table, y) and 2 * len(table.categories(y)) <= len(table.sample)
    )
    return y if ((kinds[y] == "category" and y in few) or repeats) and kinds[x] in ("date", "counter") else ""
