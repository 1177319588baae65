"""A step's calculations, in one form whichever way the model gave them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from numbers import Real

from playground.core import Cell, Chart, Table, View, Working
from playground.core.marks import TableChart
from playground.core.table import RUN
from playground.core.wording import default_id


def as_working(item: Table | Working) -> Working:
    """Each of its tables has a title and an id."""
    working = Working(item.title or "This step", [item]) if isinstance(item, Table) else item
    lines = [
        replace(line, title=(title := line.title or working.title), id=line.id or default_id(title))
        if isinstance(line, Table) and not (line.title and line.id)
        else line
        for line in working.lines
    ]
    return replace(working, lines=lines)


def tables_in(workings: Iterable[Working]) -> list[Table]:
    return [line for working in workings for line in working.lines if isinstance(line, Table)]


def with_run_so_far(workings: Sequence[Working], view: View) -> list[Working]:
    """A model that has no such table of its own gets one from its steps' metrics."""
    names = list(dict.fromkeys(name for step in view.history for name in step.metrics))
    if len(view.steps) < 2 or not names or any(table.id == RUN for table in tables_in(workings)):
        return list(workings)
    rows: list[list[Cell]] = [
        [index, *(float(cell) if isinstance(cell := step.metrics.get(name), Real) else "" for name in names)]
        for index, step in enumerate(view.history)
    ]
    return [*workings, as_working(Table(["Step", *names], rows, title="The run so far", id=RUN, active=[view.index]))]


def table_chart(workings: Sequence[Working], wanted: str, fractions: bool) -> Chart:
    """At a step that has no table of that id, its first table keeps the place."""
    tables = tables_in(workings)
    table = next((each for each in (*(each for each in tables if each.id == wanted), *tables)), Table((), ()))
    return TableChart(table.title, (), axes=False, place="beside", id="table", table=table, fractions=fractions)
