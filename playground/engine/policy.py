"""What the compute thread does with one request. It takes its clock as an argument, and needs no thread."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from playground.engine.compose import SampleGrid
from playground.engine.frame import Frame
from playground.engine.run_cache import RunCache
from playground.engine.scene import Scene

GRACE = 0.25
"""Seconds that a new fit may go on though superseded. Dropping it at once would show nothing during a drag."""
PROGRESS = 0.3
"""Seconds between the provisional frames of a long fit."""
DRAFT_CELL = 6.5


@dataclass(frozen=True)
class Request:
    serial: int
    scene: Scene
    grids: tuple[SampleGrid, ...]
    draft: bool = False
    """Another request will follow in a moment, so fields are coarse and nothing is studied."""
    diagnosed: int | None = None
    traced: int | None = None


def serve(
    cache: RunCache, request: Request, superseded: Callable[[], bool], clock: Callable[[], float]
) -> Iterator[Frame | None]:
    """Yields frames to publish, and None wherever the thread may pause. It ends when there is no more to do."""
    coarse = [replace(grid, cell=max(grid.cell, DRAFT_CELL)) for grid in request.grids]
    step = request.scene.step
    known = list(cache.runs)
    cache.open(request.scene, request.diagnosed, request.traced)
    # A fit that goes on from the last request loses nothing by waiting for the next.
    grace = GRACE if any(run not in known for run in cache.runs) else 0
    started = published = clock()
    for _ in cache.fitting():
        now = clock()
        if superseded() and now - started >= grace:
            yield cache.frame(coarse, step)
            return
        if now - published > PROGRESS:
            yield cache.frame(coarse, step)
            published = clock()
        yield None
    if request.draft or superseded():
        yield cache.frame(coarse, step)
        return
    yield cache.frame(request.grids, step)
    if request.diagnosed is not None and not superseded():
        yield cache.frame(request.grids, step, diagnose=True)
    for has_news in cache.studying():
        if superseded():
            return
        yield cache.frame(request.grids, step, diagnose=True) if has_news else None
