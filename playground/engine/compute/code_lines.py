"""Finds the lines of an algorithm's own code that computed each step, by fitting again under Python's tracer."""

import ast
import linecache
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

from playground.core import FastPath, Step
from playground.engine.run import Run
from playground.engine.training import sample

Line = tuple[str, int]
ALGORITHMS = Path(__file__).parents[2] / "algorithms"
STAND_IN_POINTS, STAND_IN_ADVANCES = 60, 400
"""Where the fast path ran, the plain code is followed on this many points, for this long."""


@dataclass
class CodeLines:
    by_step: dict[tuple[int, str], frozenset[Line]] = field(default_factory=dict)
    by_kind: dict[str, frozenset[Line]] = field(default_factory=dict)
    latest: frozenset[Line] = frozenset()
    """For a kind of step that the plain code was not followed far enough to reach."""

    def of(self, step: Step) -> frozenset[Line]:
        return self.by_step.get((step.iteration, step.kind)) or self.by_kind.get(step.kind, self.latest)


def is_shared_code(path: str) -> bool:
    """Code that a built-in `fit.py` may call, and that then goes into its copy."""
    return ALGORITHMS in Path(path).parents and Path(path).name not in ("params.py", "picture.py", "fast.py")


@contextmanager
def _recording(wanted: Callable[[str], bool], lines: set[Line]) -> Iterator[None]:
    def on_line(frame: FrameType, event: str, _: object) -> Any:
        if event == "line":
            lines.add((frame.f_code.co_filename, frame.f_lineno))
        return on_line

    previous = sys.gettrace()
    sys.settrace(lambda frame, event, _: on_line if wanted(frame.f_code.co_filename) else None)
    try:
        yield
    finally:
        sys.settrace(previous)


@lru_cache(maxsize=16)
def _statements(source: str) -> dict[int, range]:
    """For each line, the lines of its statement. A `yield` computes nothing, so it has none."""
    spans: dict[int, range] = {}
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.stmt) and not hasattr(node, "body"):
            span = range(node.lineno, (node.end_lineno or node.lineno) + 1)
            hands_over = isinstance(node, ast.Expr) and isinstance(node.value, ast.Yield)
            spans |= dict.fromkeys(span, range(0) if hands_over else span)
    return spans


def _computing(lines: frozenset[Line]) -> frozenset[Line]:
    spans = {path: _statements("".join(linecache.getlines(path))) for path in {path for path, _ in lines}}
    return frozenset((path, each) for path, line in lines for each in spans[path].get(line, (line,)))


def _fitted_and_traced(*identity: Any) -> Iterator[CodeLines | None]:
    run = Run.of(identity)
    while not run.done:
        run.advance(captioned=False)
        yield None
    yield from code_lines(run)


def code_lines(run: Run) -> Iterator[CodeLines | None]:
    """It yields None wherever it can be dropped."""
    if run.algorithm.host:
        yield from run.algorithm.host.steps_of(_fitted_and_traced, *run.identity[1:])
        return
    own = run.algorithm.source_file
    wanted = lru_cache(maxsize=None)(lambda path: path == own or is_shared_code(path))
    computing = lru_cache(maxsize=None)(_computing)
    plain = replace(run.algorithm, fast=FastPath())
    if run.took_fast_path:
        few = sample(run.split.train, STAND_IN_POINTS, np.random.default_rng(0))
        again = Run(plain, few, run.values, run.seed)
    else:
        again = Run(plain, run.data, run.values, run.seed, holdout=run.holdout)
    found, lines, newest, advances = CodeLines(), set[Line](), None, 0
    kept = {(step.iteration, step.kind) for step in run.steps}
    while not again.done and not (run.took_fast_path and advances > STAND_IN_ADVANCES):
        with _recording(wanted, lines):
            again.advance(captioned=False)
            if is_new := bool(again.steps) and again.steps[-1] is not newest:
                newest = again.steps[-1]
                if len(run.steps) == 1 and not plain.task.reads_order:
                    # A model of one step does its work when it is asked.
                    again.predict_rows(again.split.train.select(np.arange(1)))
        if is_new and newest:
            # A closing step may compute nothing more, and a plug-in may compute inside its `yield`.
            computed = computing(frozenset(lines)) or (found.latest if newest.kind else frozenset(lines))
            found.by_kind[newest.kind] = found.latest = computed
            if not run.took_fast_path and (newest.iteration, newest.kind) in kept:
                found.by_step[newest.iteration, newest.kind] = computed
            lines.clear()
        advances += 1
        yield None
    yield found
