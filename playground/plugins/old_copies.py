"""Copies from release 0.2 imported the playground's private code, which has changed since."""

import re

import numpy as np

from playground.core import Algorithm, registry
from playground.engine.compose import SampleGrid, compose_pane, view_of
from playground.engine.compute.faults import CodeError
from playground.engine.run import Run
from playground.engine.training import sample
from playground.library.sources import of_example

TRIAL_POINTS = 40


def original_of(text: str) -> str:
    """The id of the built-in algorithm that a file is a copy of, if it is one."""
    found = re.search(r'copy_of\(\s*"([\w-]+)"', text)
    return found[1] if found and registry.is_built_in(found[1]) else ""


def is_outdated(text: str) -> bool:
    return bool(original_of(text) and re.search(r"^from playground\.algorithms\.", text, re.MULTILINE))


def try_out(copy: Algorithm) -> None:
    """Raises what fitting or drawing it would, while that can still be put down to its age."""
    scene = of_example(registry.find(copy.copied_from)).scene
    few = sample(scene.data, TRIAL_POINTS, np.random.default_rng(0))
    if not (run := Run(copy, few, scene.panes[0].params).finish()).problem:
        grid = SampleGrid(scene.shown_viewport.bounds, cell=50)
        shown = [layer.id for layer in copy.layers if layer.on]
        for index in (0, len(run.steps) - 1):
            compose_pane(run, view_of(run, index, grid, shown), scene.probe)


def outdated(text: str, cause: CodeError) -> CodeError:
    why = re.sub(r" \([^()]*\.py\)", "", cause.words)
    return CodeError(
        f"This copy was made by an earlier release, and leans on code that has changed since ({why}). Your file is "
        f"as you left it. Make a fresh copy, in the Code tab or with `playground copy {original_of(text)} -o NEW.py`, "
        "and carry your edit over.",
        cause.line,
    )
