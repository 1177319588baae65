"""A run's working from start to finish."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from playground.core import PlaygroundError, Table, Working
from playground.core.number_kinds import is_whole
from playground.core.table import RUN
from playground.engine.compose import workings_at
from playground.engine.ink import position
from playground.engine.run import Run
from playground.engine.worked.step import tables_in


def step_index(step: Any, steps: int) -> int:
    if not is_whole(step) or not -steps <= step < steps:
        raise PlaygroundError(f"This run has steps 0 to {steps - 1}, not {step}.")
    return int(step) % steps


def _is_of_the_run(working: Working) -> bool:
    return any(table.id == RUN for table in tables_in([working]))


def worked_steps(
    run: Run, steps: Sequence[int], probe: tuple[float, float] | None = None
) -> Iterator[tuple[int, list[Working]]]:
    """The last of them alone has the probe's working and, at its end, the table of the run."""
    memory: dict[Hashable, Any] = {}
    for index in steps:
        found = workings_at(run, index, memory, probe if index == steps[-1] else None)
        of_the_run = list(filter(_is_of_the_run, found)) if index == steps[-1] else []
        yield index, [*(each for each in found if not _is_of_the_run(each)), *of_the_run]


def tables_of(run: Run, step: int | None = None, probe: tuple[float, float] | None = None) -> Iterator[Table]:
    """Over a whole run, each title starts with its step."""
    steps = range(len(run.steps)) if step is None else [step_index(step, len(run.steps))]
    for index, workings in worked_steps(run, steps, None if probe is None else position(probe, "The probe's point")):
        for table in tables_in(workings):
            is_titled = len(steps) == 1 or table.id == RUN
            yield table if is_titled else replace(table, title=f"Step {index}: {table.title}")
