"""What a learner has changed in a stage, and whether its question allows that."""

from collections.abc import Iterator
from dataclasses import replace

from playground.core import registry
from playground.core.settings import with_defaults
from playground.engine import automatic, pane_edits
from playground.engine.scene import Scene
from playground.lessons.questions import FREEDOMS, Question

SPLIT = "held-out points or the positive class"


def changes(start: Scene, now: Scene) -> Iterator[str]:
    """Of those that could change the first pane's fit. Views, layers, ink and other panes cannot."""
    own, other = start.panes[0], now.panes[0]
    for name, differs in {
        "points": now.data is not start.data and now.data.changed(axes=start.data.axes) != start.data,
        "seed": now.seed != start.seed,
        SPLIT: now.holdout != start.holdout or now.positive != start.positive,
        "threshold": now.threshold != start.threshold,
        "algorithm": other.algorithm != own.algorithm,
    }.items():
        if differs:
            yield name
    if other.algorithm == own.algorithm and (algorithm := registry.lookup(own.algorithm)):
        before, after = (with_defaults(algorithm, pane.params) for pane in (own, other))
        for name, parameter in algorithm.parameters.items():
            # Answers from before version 3 do not say which values followed the points, or a new split.
            may_follow = before[name] is None or (now.seed != start.seed and now.holdout.holds_any)
            follows = name in own.automatic and (name in other.automatic or after[name] is None)
            if before[name] != after[name] and not (follows or (parameter.settles and may_follow)):
                yield name


def in_words(names: tuple[str, ...], scene: Scene) -> str:
    algorithm = registry.lookup(scene.panes[0].algorithm)
    labels = {name: f"“{each.label}”" for name, each in algorithm.parameters.items()} if algorithm else {}
    return ", ".join((FREEDOMS | labels).get(name, f"the {name}") for name in names)


def objection(question: Question, start: Scene, now: Scene) -> str:
    """Empty if the question allows every change."""
    if not (forbidden := tuple(name for name in changes(start, now) if name not in question.freedoms)):
        return ""
    others = f" You may change {in_words(question.freedoms, start)}." if question.freedoms else ""
    return f"This question does not let you change {in_words(forbidden, start)}.{others}"


def to_judge(start: Scene, now: Scene) -> Scene:
    """The first pane of the learner's fit, with the stage's own step, view and layers."""
    pane = now.panes[0]
    if pane.algorithm == start.panes[0].algorithm:
        pane = replace(start.panes[0], params=pane.params, automatic=pane.automatic)
    judged = replace(now, panes=(pane,), viewport=start.shown_viewport, step=start.step, probe=start.probe)
    bare = replace(judged, remembered={}, ink=(), ghost=None, hide_model=False, resample=False, sealed=start.sealed)
    return automatic.settle(bare)


def with_fit_of(scene: Scene, other: Scene) -> Scene:
    """The scene as it looks, with the other's points and settings."""
    return replace(
        scene, data=other.data, panes=(other.panes[0], *scene.panes[1:]), seed=other.seed, threshold=other.threshold
    )


def carried_to(question: Question, start: Scene, earlier: Scene) -> Scene:
    """What a learner was allowed to change in an earlier version of the stage, done to the stage as it is now."""
    free, pane = question.freedoms, earlier.panes[0]
    taken = {"points": "data", "seed": "seed", "threshold": "threshold"}
    scene = replace(start, **{part: getattr(earlier, part) for name, part in taken.items() if name in free})
    if pane.algorithm != start.panes[0].algorithm:
        return scene.replacing(0, pane)
    return pane_edits.with_values(scene, 0, {name: value for name, value in pane.own_params.items() if name in free})
