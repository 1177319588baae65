"""What the compute thread does with one request. It takes its clock as an argument, and needs no thread."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from playground.engine.compose import SampleGrid
from playground.engine.compute.run_cache import RunCache
from playground.engine.frame import Frame
from playground.engine.scene import Scene

GRACE = 0.25
"""Seconds that a new fit may go on though superseded. Dropping it at once would show nothing during a drag."""
PROGRESS = 0.3
"""Seconds between the provisional frames of a long fit."""
BURST = 0.0005
"""Seconds of fitting between looks at the inbox, during a drag. A look costs more than a small step."""
DRAFT_CELL = 8
DRAFT_FIT, DRAFT_FIT_A_POINT = 0.003, 4e-6
"""Seconds after which, during a drag, an early step stands in for the fit."""


@dataclass(frozen=True)
class Request:
    serial: int
    scene: Scene
    grids: tuple[SampleGrid, ...]
    draft: bool = False
    """Another request will follow in a moment, so fields are coarse and nothing is studied."""
    diagnosed: int | None = None
    traced: int | None = None
    worked: bool = False
    """The tables are in sight."""
    letter: str = ""


def serve(
    cache: RunCache, request: Request, superseded: Callable[[], bool], clock: Callable[[], float]
) -> Iterator[Frame | None]:
    """Yields frames to publish, and None wherever the thread may pause. It ends when there is no more to do."""
    coarse = [replace(grid, cell=max(grid.cell, DRAFT_CELL)) for grid in request.grids]
    scene, known = request.scene, list(cache.runs)
    cache.open(scene, request.diagnosed, request.traced, request.draft)
    cache.worked, cache.letter = request.worked, request.letter
    is_new = any(run not in known for run in cache.runs)
    started = published = clock()

    def frame(grids: Sequence[SampleGrid], diagnose: bool = False) -> Frame:
        kept = cache.charts.kept_for(scene, request.draft, started)
        return cache.charts.noted(cache.frame(grids, scene.step, diagnose, kept))

    # A fit that goes on from the last request loses nothing by waiting for the next.
    grace = GRACE if is_new else 0
    may_stand_in, stood_in = request.draft and is_new and scene.step is None, False
    budget = min(DRAFT_FIT + DRAFT_FIT_A_POINT * len(scene.data), GRACE)
    for _ in cache.fitting(BURST * request.draft):
        now = clock()
        if superseded() and (stood_in or now - started >= grace):
            yield None if stood_in else frame(coarse)
            return
        stands_in = may_stand_in and not stood_in and now - started > budget and cache.has_stand_ins
        if stands_in or now - published > PROGRESS:
            yield frame(coarse)
            published, stood_in = clock(), stood_in or stands_in
        yield None
    # In a slow drag, a finished fit between two early steps would flicker. It is shown when the mouse rests.
    if request.draft or superseded():
        yield None if stood_in else frame(coarse)
        return
    yield frame(request.grids)
    if request.diagnosed is not None and not superseded():
        yield frame(request.grids, diagnose=True)
    for has_news in cache.studying():
        if superseded():
            return
        yield frame(request.grids, diagnose=True) if has_news else None
