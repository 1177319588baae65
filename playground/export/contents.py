"""The frames of an export: one picture, a whole run, a sweep of one hyperparameter, or a lesson's stages."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from playground.core import PlaygroundError, number, registry
from playground.core.errors import unknown
from playground.core.numbers import is_whole
from playground.draw.figure import Banner
from playground.engine.frame import Frame
from playground.engine.markup import escaped
from playground.engine.run import Run
from playground.engine.scene import Scene
from playground.engine.sweeps import slider_ends, spaced, sweepable
from playground.export.renderer import Renderer
from playground.lessons.following import Following
from playground.lessons.lesson import Lesson

MAX_FRAMES = 1000
DEFAULT_FRAMES = 60
SWEEP_FRAMES = 12


@dataclass(frozen=True)
class Page:
    scene: Scene
    step: int | None
    banner: Banner = field(default_factory=Banner)
    heading: str = ""
    """For a slide that must have a title, where the banner has none: the lesson's."""


def still(scene: Scene) -> list[Page]:
    return [Page(scene, scene.step)]


def thinned(total: int, most: int) -> list[int]:
    """Every step of the opening, where most happens, then ever longer strides to the last."""
    if total <= most:
        return list(range(total))
    opening = most // 2
    later = opening + np.arange(most - opening) + np.geomspace(1, total - most + 1, most - opening) - 1
    return [*range(opening), *np.round(later[:-1]).astype(int).tolist(), total - 1]


def whole_run(scene: Scene, renderer: Renderer, most: int = DEFAULT_FRAMES) -> list[Page]:
    if not is_whole(most) or not 2 <= most <= MAX_FRAMES:
        raise PlaygroundError(f"An export has 2 to {MAX_FRAMES:,} frames, not {most}.")
    renderer.fit(scene)
    return [Page(scene, step) for step in thinned(renderer.cache.step_count, int(most))]


def sweep(scene: Scene, name: str, values: Sequence[float] | None = None, pane: int = 0) -> list[Page]:
    algorithm, given = registry.find(scene.panes[pane].algorithm), scene.panes[pane].params
    parameters = sweepable(algorithm, given)
    if name not in parameters:
        raise unknown("numeric hyperparameter in use called", name, parameters)
    if values is None:
        train = Run(algorithm, scene.data, given, scene.seed, holdout=scene.holdout).split.train
        values = spaced(parameters[name], *slider_ends(algorithm, name, given, train), SWEEP_FRAMES)
    if not 1 <= len(values) <= MAX_FRAMES:
        raise PlaygroundError(f"A sweep has 1 to {MAX_FRAMES:,} values, not {len(values):,}.")
    return [
        Page(
            scene.with_pane(pane, params={**given, name: value}),
            None,
            Banner(words=escaped(f"{parameters[name].label} = {number(value)}")),
        )
        for value in map(parameters[name].checked, values)
    ]


def stages(lesson: Lesson) -> list[Page]:
    """A stage that hides its model is followed by the same stage with the model shown."""
    return [
        Page(
            replace(Following(lesson).scene(index), hide_model=hidden),
            stage.scene.step,
            Banner(stage.title, stage.words),
            lesson.title,
        )
        for index, stage in enumerate(lesson.stages)
        for hidden in ((True, False) if stage.scene.hide_model else (False,))
    ]


def page_frames(pages: Iterable[Page], renderer: Renderer, with_words: bool = True) -> Iterator[tuple[Page, Frame]]:
    """One frame at a time, so that a long export holds only one."""
    for page in pages:
        renderer.figure.banner = page.banner if with_words else Banner()
        renderer.fit(page.scene)
        yield page, renderer.frame(page.step)
