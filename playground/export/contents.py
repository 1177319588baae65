"""The frames of an export: one picture, a whole run, a sweep of one hyperparameter, or a lesson's stages."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

import numpy as np

from playground.core import SURFACE, Algorithm, CannotFit, Dataset, PlaygroundError, Table, number, registry
from playground.core.errors import unknown
from playground.core.number_kinds import is_whole
from playground.core.settings import resolve
from playground.draw.figure import Banner
from playground.draw.grid import Grid
from playground.engine.frame import Frame
from playground.engine.markup import escaped
from playground.engine.run import Run
from playground.engine.scene import MAX_PANELS, Scene
from playground.engine.sweeps import slider_ends, spaced, sweepable, thinned
from playground.export.renderer import Renderer
from playground.lessons.derivation import Line, as_markup, lit
from playground.lessons.lesson import Lesson

MAX_FRAMES = 1000
DEFAULT_FRAMES = 60
FRAMES, PANELS = {1: 12, 2: 6}, {1: 6, 2: 3}
"""The values of each hyperparameter, by how many are swept."""
RISING, TURNING = 15, 90
LINES_ON_A_SLIDE = 4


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
    """The label and the value of each control that leads to it in a player."""
    grid: Grid | None = None
    scores: Sequence[str] | None = ()
    """The ids of the facts to print over the plot. None is the main ones."""
    rise: float = 1.0
    lines: int = 0
    """Of the stage's derivation, which stand at the head of its column."""
    ticks: int | None = None
    """For which a film shows it, if it is a frame of a smooth movement."""
    table: Table | None = None
    """One that a question asks for. It takes the place of the charts."""

    @property
    def derived(self) -> tuple[Line, ...]:
        return self.lesson.stages[self.stage].derivation[: self.lines] if self.lesson else ()

    def beside(self, values: Mapping[str, str], accent: str = "") -> str:
        """A question leaves room for the derivation's last line alone."""
        lines = self.derived[-1 if self.aside else -LINES_ON_A_SLIDE :]
        return "\n\n".join(filter(None, (as_markup(lines, values, accent), self.aside)))


def still(scene: Scene) -> list[Page]:
    return [Page(scene, scene.step)]


def whole_run(scene: Scene, renderer: Renderer, most: int = DEFAULT_FRAMES) -> list[Page]:
    if not is_whole(most) or not 2 <= most <= MAX_FRAMES:
        raise PlaygroundError(f"An export has 2 to {MAX_FRAMES:,} frames, not {most}.")
    renderer.fit(scene)
    return [
        Page(scene, step, settings=(("Step", str(step)),)) for step in thinned(renderer.cache.step_count, int(most))
    ]


def _ends_that_fit(algorithm: Algorithm, name: str, given: Mapping[str, Any], train: Dataset) -> tuple[float, float]:
    """The slider's, without such values as more neighbours than there are points."""
    ends, fitting = slider_ends(algorithm, name, given, train), []
    for value in spaced(sweepable(algorithm, given)[name], *ends, 24):
        with suppress(CannotFit):
            algorithm.check(train, resolve(algorithm, {**given, name: value}, train))
            fitting.append(value)
    return (fitting[0], fitting[-1]) if fitting else ends


def sweep(
    scene: Scene, names: str | Sequence[str], values: Sequence[Any] | None = None, pane: int = 0, grid: bool = False
) -> list[Page]:
    """Of one hyperparameter, or of two with a list of values for each. In a `grid`, two make rows and columns."""
    algorithm, given = registry.find(scene.panes[pane].algorithm), scene.panes[pane].params
    parameters, names = sweepable(algorithm, given), names.split(",") if isinstance(names, str) else names
    if not 1 <= len(set(names)) == len(names) <= 2:
        raise PlaygroundError("A sweep is of one hyperparameter, or of two.")
    for name in set(names) - parameters.keys():
        raise unknown("numeric hyperparameter in use called", name, parameters)
    if values is None:
        train = Run(algorithm, scene.data, given, scene.seed, holdout=scene.holdout).split.train
        size = (PANELS if grid else FRAMES)[len(names)]
        lists = [spaced(parameters[name], *_ends_that_fit(algorithm, name, given, train), size) for name in names]
    elif len(lists := [values] if len(names) == 1 else list(values)) != len(names) or not all(map(np.ndim, lists)):  # type: ignore[list-item]
        raise PlaygroundError("A sweep of two hyperparameters takes two lists of values, or none.")
    lists = [list(dict.fromkeys(map(parameters[name].checked, each))) for name, each in zip(names, lists, strict=True)]
    digits = next(
        (
            each
            for each in range(3, 17)
            if all(len({number(value, each) for value in own}) == len(own) for own in lists)
        ),
        17,
    )
    if not 1 <= (total := math.prod(map(len, lists))) <= MAX_FRAMES:
        raise PlaygroundError(f"A sweep has 1 to {MAX_FRAMES:,} values, not {total:,}.")
    if grid and total > MAX_PANELS:
        raise PlaygroundError(f"A grid has up to {MAX_PANELS} panels, not {total:,}.")
    pages = []
    for chosen in product(*lists):
        changes = dict(zip(names, chosen, strict=True))
        settings = tuple((parameters[name].label, number(value, digits)) for name, value in changes.items())
        banner = Banner(words=escaped(", ".join(map(" = ".join, settings))))
        pages.append(Page(scene.with_pane(pane, params={**given, **changes}), None, banner, settings=settings))
    if not grid:
        return pages
    # "Neighbours k" is titled by its symbol.
    symbols = {label: word if len(word := label.split()[-1]) <= 2 else label for label, _ in pages[0].settings}
    titles = tuple(", ".join(f"{symbols[label]} = {value}" for label, value in page.settings) for page in pages)
    panels = replace(scene, panes=tuple(page.scene.panes[pane] for page in pages), ghost=None)
    return [Page(panels, None, grid=Grid(titles, len(lists[1]) if len(lists) > 1 else None))]


def orbit(scene: Scene) -> list[Page]:
    """The surface rises from its floor, and is then turned once round."""
    if SURFACE.id not in (algorithm := registry.find(scene.panes[0].algorithm)).layer_ids:
        raise PlaygroundError(f"{algorithm.name} has no surface to go round.")
    pane = scene.panes[0].with_layers(algorithm, {SURFACE.id: True})
    scene, (azimuth, elevation) = replace(scene, panes=(pane,), enlarged=SURFACE.id), scene.camera
    rising = [Page(scene, scene.step, rise=math.sin(at / RISING * math.pi / 2), ticks=2) for at in range(RISING)]
    turned = (replace(scene, camera=(azimuth + 360 * at / TURNING, elevation)) for at in range(TURNING + 1))
    return [*rising, *(Page(each, scene.step, ticks=2) for each in turned)]


def page_frames(pages: Iterable[Page], renderer: Renderer, with_words: bool = True) -> Iterator[tuple[Page, Frame]]:
    """One frame at a time, so that a long export holds only one."""
    for page in pages:
        renderer.arrange(page.grid, page.scores, page.rise)
        renderer.fit(page.scene)
        renderer.put_words(*((page.banner, page.beside({})) if with_words else (Banner(), "")), wide=bool(page.lines))
        frame = renderer.frame(page.step, page.table)
        if page.lines:
            first, accent = frame.panes[0], renderer.figure.style.theme.accent
            frame = replace(frame, panes=(lit(first, page.derived[-1].lights), *frame.panes[1:]))
            renderer.figure.aside = page.beside(first.values, accent) * with_words
        yield page, frame
