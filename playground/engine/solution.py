"""A run's working from start to finish."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import Any

from playground.core import PlaygroundError, Table, Working
from playground.core.number_kinds import is_whole
from playground.core.table import RUN
from playground.engine.compose import workings_at
from playground.engine.run import Run
from playground.engine.working import tables_in


def step_index(step: Any, steps: int) -> int:
    if not is_whole(step) or not -steps <= step < steps:
        raise PlaygroundError(f"This run has steps 0 to {steps - 1}, not {step}.")
    return int(step) % steps


def is_of_the_run(working: Working) -> bool:
    return any(table.id == RUN for table in tables_in([working]))


def tables_of(run: Run, step: int | None = None) -> Iterator[Table]:
    """Over a whole run, each title starts with its step, and the table of the run comes once, at the end."""
    if step is not None:
        yield from tables_in(workings_at(run, step_index(step, len(run.steps)), {}))
        return
    memory: dict[Hashable, Any] = {}
    for index in range(len(run.steps)):
        for table in tables_in(workings_at(run, index, memory)):
            if table.id != RUN:
                yield replace(table, title=f"Step {index}: {table.title}") if len(run.steps) > 1 else table
            elif index == len(run.steps) - 1:
                yield replace(table, title="The whole run", active=())
