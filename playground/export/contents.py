"""The frames of an export: one picture, a whole run, a sweep of one hyperparameter, or a lesson's stages."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import numpy as np

from playground.core import PlaygroundError, number, registry
from playground.core.errors import unknown
from playground.core.number_kinds import is_whole
from playground.draw.figure import Banner
from playground.engine.frame import Frame
from playground.engine.markup import escaped
from playground.engine.run import Run
from playground.engine.scene import Scene
from playground.engine.sweeps import slider_ends, spaced, sweepable, thinned
from playground.export.renderer import Renderer
from playground.lessons.lesson import Lesson

MAX_FRAMES = 1000
DEFAULT_FRAMES = 60
SWEEP_FRAMES, GRID_SIDE = 12, 6


@dataclass(frozen=True)
class Page:
    scene: Scene
    step: int | None
    banner: Banner = field(default_factory=Banner)
    lesson: Lesson | None = None
    stage: int = 0
    is_asking: bool = False
    """Another page of the stage has the answer."""
    aside: str = ""
    """The question or its answer, as markup."""
    settings: tuple[tuple[str, str], ...] = ()
    """The label and the value of each control that leads to it on a live page."""
    opens: bool = False
    """The controls start here."""


def still(scene: Scene) -> list[Page]:
    return [Page(scene, scene.step)]


def whole_run(scene: Scene, renderer: Renderer, most: int = DEFAULT_FRAMES) -> list[Page]:
    if not is_whole(most) or not 2 <= most <= MAX_FRAMES:
        raise PlaygroundError(f"An export has 2 to {MAX_FRAMES:,} frames, not {most}.")
    renderer.fit(scene)
    return [
        Page(scene, step, settings=(("Step", str(step)),)) for step in thinned(renderer.cache.step_count, int(most))
    ]


def sweep(scene: Scene, names: str | Sequence[str], values: Sequence[Any] | None = None, pane: int = 0) -> list[Page]:
    """Of one hyperparameter, or of two with a list of values for each."""
    algorithm, given = registry.find(scene.panes[pane].algorithm), scene.panes[pane].params
    parameters, names = sweepable(algorithm, given), names.split(",") if isinstance(names, str) else names
    if not 1 <= len(set(names)) == len(names) <= 2:
        raise PlaygroundError("A sweep is of one hyperparameter, or of two.")
    for name in set(names) - parameters.keys():
        raise unknown("numeric hyperparameter in use called", name, parameters)
    if values is None:
        train = Run(algorithm, scene.data, given, scene.seed, holdout=scene.holdout).split.train
        size = SWEEP_FRAMES if len(names) == 1 else GRID_SIDE
        lists = [spaced(parameters[name], *slider_ends(algorithm, name, given, train), size) for name in names]
    elif len(lists := [values] if len(names) == 1 else list(values)) != len(names) or not all(map(np.ndim, lists)):  # type: ignore[list-item]
        raise PlaygroundError("A sweep of two hyperparameters takes two lists of values, or none.")
    if not 1 <= (total := math.prod(map(len, lists))) <= MAX_FRAMES:
        raise PlaygroundError(f"A sweep has 1 to {MAX_FRAMES:,} values, not {total:,}.")
    pages = []
    for chosen in product(*lists):
        changes = {name: parameters[name].checked(value) for name, value in zip(names, chosen, strict=True)}
        settings = tuple((parameters[name].label, number(value)) for name, value in changes.items())
        banner = Banner(words=escaped(", ".join(map(" = ".join, settings))))
        pages.append(Page(scene.with_pane(pane, params={**given, **changes}), None, banner, settings=settings))
    return pages


def page_frames(pages: Iterable[Page], renderer: Renderer, with_words: bool = True) -> Iterator[tuple[Page, Frame]]:
    """One frame at a time, so that a long export holds only one."""
    for page in pages:
        renderer.put_words(*((page.banner, page.aside) if with_words else (Banner(), "")))
        renderer.fit(page.scene)
        yield page, renderer.frame(page.step)
